#include "engine/runtime/packed_shaders.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/stopwatch.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/pack/entry_points.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/target/registry.hpp"
#include "shadergen/target/requirements.hpp"
#include "shadergen/target/stage_stores.hpp"
#include "shadergen/target/workgroup_size.hpp"

namespace kiln::runtime {
namespace {

/// Does what `finish` would have done, had it known the device when the shader was baked.
Result<void> fit_baked_shader(Shader& shader, const Target& baked_for, const Target& target) {
  if (baked_for.vulkan > target.vulkan || shader.reflection.spirv > target.highest_spirv()) {
    return fail(codes::pack_target,
                fmt::format("the pack was baked for Vulkan {} with SPIR-V {}, and the device runs Vulkan {}: "
                            "raise RuntimeDesc::api_version, or bake with --target-env=vulkan{}",
                            to_string(baked_for.vulkan), to_string(shader.reflection.spirv),
                            to_string(target.vulkan), to_string(target.vulkan)));
  }
  KILN_TRY(spirv::Module module, spirv::parse(shader.words));
  // Kiln 0.1 baked LocalSizeId for Vulkan 1.3.
  KILN_TRY(const bool changed, avoid_local_size_id(module, target));
  if (changed) {
    shader.words = module.words();
    std::erase(shader.reflection.required_features, "maintenance4");
  }
  if (!target.device) return {};
  if (avoid_stage_stores(module, target)) shader.words = module.words();
  Requirements needed = requirements_of(spirv::Index(module), target);
  needed.features.insert(needed.features.end(), needed.extensions.begin(), needed.extensions.end());
  for (const std::string& name : needed.features) {
    if (!device_has(target, name))
      return fail(codes::pack_target,
                  fmt::format("the shader needs {}, which the device has not enabled", name));
  }
  return {};
}

std::string name_in_pack(const RuntimeDesc& runtime, const std::filesystem::path& file) {
  const std::filesystem::path name = platform::normal_path(file);
  const std::filesystem::path below_root =
      platform::relative_path(name, platform::normal_path(runtime.pack_root));
  return to_utf8(below_root.empty() || *below_root.begin() == ".." ? name : below_root);
}

bool was_baked_with(const RuntimeDesc& runtime, const ShaderSource& source, const std::string& macro) {
  if (source.file.empty()) return false;
  const Result<std::vector<PackedShader>> found = runtime.pack->shaders(name_in_pack(runtime, source.file));
  return found && std::ranges::any_of(*found, [&](const PackedShader& shader) {
           return std::ranges::count(shader.axes, macro, &VariantAxis::name) != 0 ||
                  std::ranges::count(shader.defines, macro, &Define::name) != 0;
         });
}

Result<Shader> load_baked(const RuntimeDesc& runtime, const PipelineConfig& config,
                          const ShaderSource& source, const Target& target) {
  std::vector<Define> defines = config.defines(runtime.defines, source);
  // A pipeline's defines go to all its stages, though some are meant for one alone.
  std::erase_if(defines, [&](const Define& define) {
    const auto has_it = [&](const ShaderSource& stage) {
      return was_baked_with(runtime, stage, define.name);
    };
    return !has_it(source) && std::ranges::any_of(config.stages, has_it);
  });
  const std::string name = pack::name_for_entry_point(*runtime.pack, name_in_pack(runtime, source.file),
                                                      defines, source.stage, source.entry_point);
  KILN_TRY(Shader shader, runtime.pack->find(name, defines, config.specialization(source, {})));
  // Chosen constants go by names, which only the shader can turn into ids.
  if (!config.choices.constants.empty()) {
    KILN_TRY(shader, runtime.pack->find(name, defines,
                                        config.specialization(source, shader.reflection.spec_constants)));
  }
  KILN_CHECK(fit_baked_shader(shader, runtime.pack->target(), target));
  return shader;
}

}  // namespace

Compilation load_packed(const Environment& environment, const PipelineConfig& config,
                        const ShaderSource& source) {
  Compilation loaded;
  Stopwatch stopwatch(loaded.steps);
  loaded.shader = load_baked(environment.desc, config, source, environment.target);
  if (!loaded.shader) blame(loaded.shader.error(), to_utf8(source.file));
  stopwatch.lap("unpack");
  return loaded;
}

}  // namespace kiln::runtime
