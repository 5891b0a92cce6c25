#include "engine/runtime/load_source.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/runtime/toolchain.hpp"
#include "shadergen/base/stopwatch.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/target/registry.hpp"
#include "shadergen/target/requirements.hpp"

namespace kiln::runtime {
namespace {

void copy_names(std::span<const Member> from, std::span<Member> to) {
  for (std::size_t at = 0; at < std::min(from.size(), to.size()); ++at) {
    to[at].name = from[at].name;
    copy_names(from[at].members, to[at].members);
  }
}

/// Stripped words have no names, so reflecting them again loses those that the shader came with.
void copy_names(const Reflection& from, Reflection& to) {
  const auto slot = [](const Binding& binding) { return std::pair(binding.set, binding.binding); };
  for (Binding& binding : to.bindings) {
    const auto named = std::ranges::find(from.bindings, slot(binding), slot);
    if (named == from.bindings.end()) continue;
    binding.name = named->name;
    copy_names(named->members, binding.members);
  }
  if (from.push_constants && to.push_constants) {
    to.push_constants->name = from.push_constants->name;
    copy_names(from.push_constants->members, to.push_constants->members);
  }
  to.spec_constants = from.spec_constants;
  to.inputs = from.inputs;
  to.outputs = from.outputs;
}

/// What `legalize` would have refused, had it known the device when the shader was baked.
Result<void> check_baked_shader(const Shader& shader, const Target& baked_for, const Target& target) {
  if (baked_for.vulkan > target.vulkan || shader.reflection.spirv > target.highest_spirv()) {
    return fail("pack-target",
                fmt::format("the pack was baked for Vulkan {} with SPIR-V {}, and the device runs Vulkan {}: "
                            "raise RuntimeDesc::api_version, or bake with --target-env=vulkan{}",
                            to_string(baked_for.vulkan), to_string(shader.reflection.spirv),
                            to_string(target.vulkan), to_string(target.vulkan)));
  }
  if (!target.device) return {};
  KILN_TRY(const spirv::Module module, spirv::parse(shader.words));
  Requirements needed = requirements_of(spirv::Index(module), target);
  needed.features.insert(needed.features.end(), needed.extensions.begin(), needed.extensions.end());
  for (const std::string& name : needed.features) {
    if (!device_has(target, name))
      return fail("pack-target", fmt::format("the shader needs {}, which the device has not enabled", name));
  }
  return {};
}

std::string name_in_pack(const RuntimeDesc& runtime, const std::filesystem::path& file) {
  const std::filesystem::path name = file.lexically_normal();
  const std::filesystem::path below_root = name.lexically_relative(runtime.pack_root.lexically_normal());
  return (below_root.empty() || *below_root.begin() == ".." ? name : below_root).generic_string();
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
                          const ShaderSource& source, CompileOptions options) {
  // A pipeline's defines go to all its stages, though some are meant for one alone.
  std::erase_if(options.defines, [&](const Define& define) {
    const auto has_it = [&](const ShaderSource& stage) {
      return was_baked_with(runtime, stage, define.name);
    };
    return !has_it(source) && std::ranges::any_of(config.desc.stages, has_it);
  });
  const std::string name = name_in_pack(runtime, source.file);
  KILN_TRY(Shader shader, runtime.pack->find(name, options.defines, config.specialization({})));
  // Chosen constants go by names, which only the shader can turn into ids.
  if (!config.choices.constants.empty()) {
    KILN_TRY(shader, runtime.pack->find(name, options.defines,
                                        config.specialization(shader.reflection.spec_constants)));
  }
  KILN_CHECK(check_baked_shader(shader, runtime.pack->target(), options.target));
  return shader;
}

/// Array lengths and workgroup sizes can depend on the values.
Result<Shader> specialized(Shader shader, const Target& target, std::vector<SpecValue> values) {
  KILN_TRY(Reflection sized, toolchain::reflect(shader.words, {.target = target,
                                                               .entry_point = shader.reflection.entry_point,
                                                               .stage = shader.reflection.stage,
                                                               .specialization = std::move(values)}));
  const auto overlap = std::ranges::find(sized.warnings, "array-overlap", &Diagnostic::code);
  if (overlap != sized.warnings.end()) return fail(overlap->code, overlap->message);

  // Optimized words lack what is unused, and the host's layout must not depend on optimizing.
  Reflection& whole = shader.reflection;
  const auto slot = [](const Binding& binding) { return std::pair(binding.set, binding.binding); };
  for (Binding& binding : whole.bindings) {
    const auto same = std::ranges::find(sized.bindings, slot(binding), slot);
    if (same != sized.bindings.end()) binding = std::move(*same);
  }
  sized.bindings = std::move(whole.bindings);
  if (!sized.push_constants) sized.push_constants = std::move(whole.push_constants);
  if (sized.inputs.size() < whole.inputs.size()) sized.inputs = std::move(whole.inputs);
  if (sized.outputs.size() < whole.outputs.size()) sized.outputs = std::move(whole.outputs);
  whole = std::move(sized);
  return shader;
}

}  // namespace

void suit_to_sources(RuntimeDesc& desc) {
  if (!toolchain::is_present()) desc.loop_budget = 0;
  if (toolchain::is_present() && !desc.pack) return;
  desc.watch_files = false;
  desc.instant_numbers = false;
}

Compilation load_source(const RuntimeDesc& runtime, const PipelineConfig& config, const ShaderSource& source,
                        CompileOptions options, bool validate) {
  Compilation loaded;
  if (source.built) {
    loaded.shader = *source.built;
  } else if (runtime.pack) {
    Stopwatch stopwatch(loaded.steps);
    loaded.shader = load_baked(runtime, config, source, std::move(options));
    if (!loaded.shader) blame(loaded.shader.error(), source.file.string());
    stopwatch.lap("unpack");
    return loaded;
  } else {
    options.compiler = source.compiler;
    options.include_dirs.insert(options.include_dirs.end(), source.include_dirs.begin(),
                                source.include_dirs.end());
    loaded = toolchain::compile(source.file, options, validate);
  }
  if (!loaded.shader) return loaded;
  std::vector values = config.specialization(loaded.shader->reflection.spec_constants);
  if (values.empty()) return loaded;
  loaded.shader = specialized(std::move(*loaded.shader), options.target, std::move(values));
  if (loaded.shader && source.built) copy_names(source.built->reflection, loaded.shader->reflection);
  return loaded;
}

}  // namespace kiln::runtime
