#include "shadergen/export/cross.hpp"

#include <algorithm>
#include <array>

#include <spirv_hlsl.hpp>
#include <spirv_msl.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/export/binding_points.hpp"
#include "shadergen/export/essl_compiler.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln {
namespace {

/// The lowest that has the shader's stage and resources.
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
  assign_opengl_bindings(compiler, shader.reflection);
  return compiler.compile();
}

/// In the lowest version that compiles, since WebGL 2 stops at 3.00. SPIRV-Cross writes much that the version
/// which it is asked for lacks, so only a compiler can tell.
Result<std::string> to_essl(const Shader& shader) {
  std::string cause;
  for (const std::uint32_t version : {300, 310, 320}) {
    try {
      std::string text = to_essl(shader, version);
      const std::optional<std::string> error = find_essl_error(text, shader.reflection.stage);
      if (!error) return text;
      cause = *error;
    } catch (const spirv_cross::CompilerError& error) {
      cause = error.what();
    }
  }
  return fail(codes::cross_compile, cause);
}

bool has_capability(const spirv_cross::Compiler& compiler, spv::Capability capability) {
  return std::ranges::count(compiler.get_declared_capabilities(), capability) != 0;
}

Result<std::string> to_hlsl(const Shader& shader) {
  spirv_cross::CompilerHLSL compiler(shader.words);
  if (has_capability(compiler, spv::CapabilityPhysicalStorageBufferAddresses))
    return fail(codes::cross_compile, "the language has no buffer references");
  choose_entry_point(compiler, shader.reflection);
  spirv_cross::CompilerHLSL::Options options;
  options.shader_model = shader.reflection.stage == Stage::mesh ? 65 : 60;
  options.point_size_compat = true;
  options.point_coord_compat = true;
  compiler.set_hlsl_options(options);
  KILN_CHECK(assign_hlsl_registers(compiler, shader.reflection));
  compiler.remap_num_workgroups_builtin();
  return compiler.compile();
}

Result<std::string> to_msl(const Shader& shader) {
  // SPIRV-Cross asserts on these rather than throwing.
  const auto unsized = std::ranges::find(shader.reflection.bindings, 0U, &Binding::count);
  if (unsized != shader.reflection.bindings.end())
    return fail(codes::cross_compile, "the descriptor array '" + unsized->name + "' needs a size");
  spirv_cross::CompilerMSL compiler(shader.words);
  if (has_capability(compiler, spv::CapabilityFloat64))
    return fail(codes::cross_compile, "the language has no doubles");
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

/// Where SPIRV-Cross has no translation, it often carries on with a mark in the text, or with GLSL's
/// function.
Result<std::string> unless_incomplete(std::string text, const Shader& shader, CrossLanguage language) {
  std::vector<std::string_view> marks{"// unimplemented ", "gl_BuiltIn_",    "???",
                                      "unsupported-",      "unsupported_",   "unknown_type",
                                      "unknown_depth",     "unknown_texture"};
  if (language != CrossLanguage::essl) marks.insert(marks.end(), {"AMD(", "ARB(", "EXT(", "INTEL(", "NV("});
  if (language == CrossLanguage::hlsl) marks.insert(marks.end(), {"min3(", "mid3(", "max3("});
  for (const std::string_view mark : marks) {
    const std::size_t at = text.find(mark);
    // What the module itself spells is the user's own name.
    if (at == std::string::npos || spirv::to_bytes(shader.words).find(mark) != std::string_view::npos)
      continue;
    const std::size_t start = text.find_first_not_of(' ', text.rfind('\n', at) + 1);
    return fail(codes::cross_compile, "SPIRV-Cross has no translation for a part of it: " +
                                          text.substr(start, text.find('\n', at) - start));
  }
  return text;
}

Result<std::string> translate_to(CrossLanguage language, const Shader& shader) {
  if (!has_stage(language, shader.reflection.stage))
    return fail(codes::cross_compile, "its stage is " + std::string(to_string(shader.reflection.stage)));
  try {
    if (language == CrossLanguage::essl) return to_essl(shader);
    return language == CrossLanguage::hlsl ? to_hlsl(shader) : to_msl(shader);
  } catch (const std::exception& error) {
    return fail(codes::cross_compile, error.what());
  }
}

}  // namespace

Result<std::string> cross_compile(const Shader& shader, CrossLanguage language) {
  constexpr std::array names{"GLSL ES", "HLSL", "MSL"};
  Result<std::string> text = translate_to(language, shader);
  if (text) text = unless_incomplete(std::move(*text), shader, language);
  if (text) return text;
  return fail(codes::cross_compile, std::string("cannot write it as ") +
                                        names[static_cast<std::size_t>(language)] + ": " +
                                        text.error().front().message);
}

}  // namespace kiln
