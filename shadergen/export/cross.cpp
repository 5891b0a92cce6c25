#include "shadergen/export/cross.hpp"

#include <algorithm>
#include <array>

#include <spirv_hlsl.hpp>
#include <spirv_msl.hpp>

#include "shadergen/base/error.hpp"

namespace kiln {
namespace {

/// The lowest that has what the shader uses, since WebGL 2 stops at 3.00.
std::uint32_t essl_version(const Reflection& reflection, const spirv_cross::Compiler& compiler) {
  std::uint32_t version = reflection.stage == Stage::compute ? 310 : 300;
  for (const Binding& binding : reflection.bindings) {
    if (binding.type == DescriptorType::storage_buffer || binding.type == DescriptorType::storage_image ||
        (binding.image && binding.image->multisampled))
      version = 310;
  }
  constexpr std::array newest{spv::CapabilityGeometry,         spv::CapabilityTessellation,
                              spv::CapabilitySampledCubeArray, spv::CapabilitySampledBuffer,
                              spv::CapabilityImageBuffer,      spv::CapabilitySampleRateShading};
  const auto& declared = compiler.get_declared_capabilities();
  return std::ranges::find_first_of(declared, newest) != declared.end() ? 320 : version;
}

void choose_entry_point(spirv_cross::Compiler& compiler, const Reflection& reflection) {
  // The first six stages are numbered as SPIR-V's execution models are.
  const auto model = static_cast<spv::ExecutionModel>(reflection.stage);
  for (const spirv_cross::EntryPoint& entry : compiler.get_entry_points_and_stages()) {
    if (entry.name == reflection.entry_point &&
        (reflection.stage > Stage::compute || entry.execution_model == model))
      return compiler.set_entry_point(entry.name, entry.execution_model);
  }
}

std::string to_essl(const Shader& shader, std::uint32_t least_version) {
  spirv_cross::CompilerGLSL compiler(shader.words);
  choose_entry_point(compiler, shader.reflection);
  spirv_cross::CompilerGLSL::Options options;
  options.es = true;
  options.version = std::max(least_version, essl_version(shader.reflection, compiler));
  options.fragment.default_float_precision = spirv_cross::CompilerGLSL::Options::Highp;
  compiler.set_common_options(options);

  // OpenGL has no separate samplers.
  compiler.build_dummy_sampler_for_combined_images();
  compiler.build_combined_image_samplers();
  for (const spirv_cross::CombinedImageSampler& pair : compiler.get_combined_image_samplers())
    compiler.set_name(pair.combined_id,
                      compiler.get_name(pair.image_id) + "_" + compiler.get_name(pair.sampler_id));
  return compiler.compile();
}

std::string to_essl(const Shader& shader) {
  try {
    std::string text = to_essl(shader, 300);
    // SPIRV-Cross writes these without asking for the version that has them.
    constexpr std::array later{"bitCount(", "findMSB(", "findLSB(",   "bitfield",    "norm4x8(",
                               "ldexp(",    "frexp(",   "uaddCarry(", "usubBorrow(", "mulExtended("};
    const bool needs_later =
        std::ranges::any_of(later, [&](const char* call) { return text.find(call) != std::string::npos; });
    return needs_later && text.starts_with("#version 300") ? to_essl(shader, 310) : text;
  } catch (const spirv_cross::CompilerError&) {
    // Only SPIRV-Cross knows every function that needs a later version.
    return to_essl(shader, 320);
  }
}

std::string to_hlsl(const Shader& shader) {
  spirv_cross::CompilerHLSL compiler(shader.words);
  choose_entry_point(compiler, shader.reflection);
  spirv_cross::CompilerHLSL::Options options;
  options.shader_model = shader.reflection.stage == Stage::mesh ? 65 : 60;
  options.point_size_compat = true;
  options.point_coord_compat = true;
  compiler.set_hlsl_options(options);
  compiler.remap_num_workgroups_builtin();
  return compiler.compile();
}

std::string to_msl(const Shader& shader) {
  spirv_cross::CompilerMSL compiler(shader.words);
  choose_entry_point(compiler, shader.reflection);
  spirv_cross::CompilerMSL::Options options;
  options.set_msl_version(2, 4);
  compiler.set_msl_options(options);
  return compiler.compile();
}

/// SPIRV-Cross writes something for any stage, whether or not the language has it.
bool has_stage(CrossLanguage language, Stage stage) {
  if (stage == Stage::vertex || stage == Stage::fragment || stage == Stage::compute) return true;
  if (language == CrossLanguage::hlsl) return stage == Stage::mesh;
  return stage < Stage::fragment && (language == CrossLanguage::essl || stage != Stage::geometry);
}

}  // namespace

Result<std::string> cross_compile(const Shader& shader, CrossLanguage language) {
  constexpr std::array names{"GLSL ES", "HLSL", "MSL"};
  const std::string refusal =
      std::string("cannot write it as ") + names[static_cast<std::size_t>(language)] + ": ";
  if (!has_stage(language, shader.reflection.stage))
    return fail(codes::cross_compile,
                refusal + "its stage is " + std::string(to_string(shader.reflection.stage)));
  // SPIRV-Cross asserts on these rather than throwing.
  const auto unsized = std::ranges::find(shader.reflection.bindings, 0U, &Binding::count);
  if (language == CrossLanguage::msl && unsized != shader.reflection.bindings.end())
    return fail(codes::cross_compile, refusal + "the descriptor array '" + unsized->name + "' needs a size");
  try {
    if (language == CrossLanguage::essl) return to_essl(shader);
    return language == CrossLanguage::hlsl ? to_hlsl(shader) : to_msl(shader);
  } catch (const std::exception& error) {
    return fail(codes::cross_compile, refusal + error.what());
  }
}

}  // namespace kiln
