#include "shadergen/project/bake_sources.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/base/try.hpp"
#include "shadergen/frontends/graph/front_end.hpp"

namespace kiln::scene {
namespace {

namespace fs = std::filesystem;

void forget_macro(PackedShader& shader, const std::string& name) {
  std::erase_if(shader.defines, [&](const Define& define) { return define.name == name; });
  std::erase_if(shader.axes, [&](const VariantAxis& axis) { return axis.name == name; });
}

void set_axis(PackedShader& shader, const VariantAxis& axis) {
  forget_macro(shader, axis.name);
  shader.axes.push_back(axis);
}

/// An axis stays one, with a single value, so that its exclusions still apply.
void set_define(PackedShader& shader, const Define& define) {
  if (find_named(shader.axes, define.name) != nullptr)
    return set_axis(shader, {define.name, {define.value}, define.value});
  forget_macro(shader, define.name);
  shader.defines.push_back(define);
}

/// Each switch that nobody has mentioned becomes an axis. A graph at fault is left for the bake to report.
void add_switch_axes(bake::Source& source) {
  if (!graph::is_graph_file(source.file)) return;
  Compilation record;
  const auto switches = graph::switches_of(source.file, {.include_dirs = source.include_dirs}, record);
  for (const graph::Switch& toggle : switches.value_or(std::vector<graph::Switch>())) {
    if (find_named(source.record.axes, toggle.name) == nullptr &&
        find_named(source.record.defines, toggle.name) == nullptr)
      source.record.axes.push_back({toggle.name, {"0", "1"}, toggle.on ? "1" : "0"});
  }
}

/// A pass compiles each of its stages with the defines of all, so each gets the axes of all.
void build_as_in_pass(const PassSpec& pass, bake::Source& source) {
  for (const ShaderSpec& stage : pass.shaders) {
    for (const VariantAxis& axis : stage.build.axes) set_axis(source.record, axis);
    source.exclusions.insert(source.exclusions.end(), stage.build.exclusions.begin(),
                             stage.build.exclusions.end());
  }
  for (const Define& define : pass.defines) {
    const VariantAxis* axis = find_named(source.record.axes, define.name);
    if (axis == nullptr || std::ranges::count(axis->values, define.value) == 0)
      set_define(source.record, define);
  }
}

bake::Source source_of(const Description& manifest, const ShaderSpec& shader, const PackNamer& name_of) {
  const std::string file = name_of(shader.file);
  return {.record = {.name = shader.name.empty() ? file : name_of(manifest.file.parent_path() / shader.name),
                     .file = file},
          .file = shader.file,
          .include_dirs = manifest.build.include_dirs,
          .compiler = shader.build.compiler};
}

/// Returns its position. An earlier source serves if it is built alike.
std::size_t add_pass_source(const PassSpec& pass, bake::Source source, std::vector<bake::Source>& sources) {
  build_as_in_pass(pass, source);
  const PackedShader& wanted = source.record;
  const auto same_name =
      std::ranges::find(sources, wanted.name, [](const bake::Source& other) { return other.record.name; });
  if (same_name != sources.end()) {
    if (std::ranges::is_permutation(same_name->record.defines, wanted.defines) &&
        std::ranges::is_permutation(same_name->record.axes, wanted.axes))
      return static_cast<std::size_t>(same_name - sources.begin());
    source.record.name += "@" + pass.name;
  }
  sources.push_back(std::move(source));
  return sources.size() - 1;
}

/// What the manifests say, if they agree.
template <class T>
Result<void> adopt(const std::vector<std::pair<fs::path, T>>& wishes, T& setting, std::string_view flag) {
  for (const auto& [manifest, wish] : wishes) {
    setting = wish;
    if (wish == wishes.front().second) continue;
    return fail("bake-settings",
                fmt::format("its [bake] differs from that of {}: settle it with {}",
                            wishes.front().first.string(), flag),
                manifest.string());
  }
  return {};
}

}  // namespace

void BakeTables::add(const Description& manifest) {
  if (manifest.build.target) targets.emplace_back(manifest.file, *manifest.build.target);
  if (manifest.build.optimize || !manifest.shaders.empty() || !manifest.passes.empty())
    optimize.emplace_back(manifest.file, manifest.build.optimize);
}

Result<void> choose_settings(const BakeTables& tables, const BakeFlags& flags, bake::Settings& settings) {
  Target wished;
  if (flags.vulkan) {
    wished.vulkan = *flags.vulkan;
    wished.scalar_block_layout = std::ranges::any_of(
        tables.targets, [](const auto& asked) { return asked.second.scalar_block_layout; });
  } else {
    KILN_CHECK(adopt(tables.targets, wished, "--target-env"));
  }
  const std::optional<Version> spirv = flags.spirv ? flags.spirv : wished.spirv;
  KILN_TRY(settings.target,
           parse_target("vulkan" + to_string(wished.vulkan), spirv ? "spv" + to_string(*spirv) : ""));
  settings.target.scalar_block_layout = wished.scalar_block_layout || flags.scalar_block_layout;
  settings.optimize = flags.optimize.value_or(false);
  return flags.optimize ? Result<void>() : adopt(tables.optimize, settings.optimize, "-O or -O0");
}

ManifestSources sources_of(const Description& manifest, const PackNamer& name_of) {
  ManifestSources found;
  for (const ShaderSpec& shader : manifest.shaders) {
    bake::Source& source = found.sources.emplace_back(source_of(manifest, shader, name_of));
    source.record.defines = shader.defines;
    source.record.axes = shader.build.axes;
    source.exclusions = shader.build.exclusions;
  }
  for (const PassSpec& pass : manifest.passes) {
    std::vector<std::size_t>& stages = found.of_passes.emplace_back();
    for (const ShaderSpec& shader : pass.shaders)
      stages.push_back(add_pass_source(pass, source_of(manifest, shader, name_of), found.sources));
  }
  return found;
}

void apply_flags(const VariantFlags& flags, bake::Source& source) {
  for (const Define& define : flags.defines) set_define(source.record, define);
  for (const VariantAxis& axis : flags.axes) set_axis(source.record, axis);
  source.exclusions.insert(source.exclusions.end(), flags.exclusions.begin(), flags.exclusions.end());
  source.include_dirs.insert(source.include_dirs.begin(), flags.include_dirs.begin(),
                             flags.include_dirs.end());
  add_switch_axes(source);
}

}  // namespace kiln::scene
