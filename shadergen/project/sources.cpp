#include "shadergen/project/sources.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/frontends/dialects/toy_export.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/frontends/hlsl/front_end.hpp"
#include "shadergen/pack/variants.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::project {
namespace {

namespace fs = std::filesystem;

void forget_macro(PackedShader& shader, const std::string& name) {
  erase_named(shader.defines, name);
  erase_named(shader.axes, name);
}

void set_axis(PackedShader& shader, const VariantAxis& axis) {
  forget_macro(shader, axis.name);
  shader.axes.push_back(axis);
}

/// An axis stays one, with a single value, so that its exclusions still apply.
void set_define(PackedShader& shader, const Define& define) {
  if (has_named(shader.axes, define.name))
    return set_axis(shader, {define.name, {define.value}, define.value});
  forget_macro(shader, define.name);
  shader.defines.push_back(define);
}

/// Each switch that nobody has mentioned becomes an axis. A graph at fault is left for the bake to report.
void add_switch_axes(BakeSource& source) {
  if (!graph::is_graph_file(source.file)) return;
  Compilation record;
  const auto switches = graph::switches_of(source.file, {.include_dirs = source.include_dirs}, record);
  for (const graph::Switch& toggle : switches.value_or(std::vector<graph::Switch>())) {
    if (!has_named(source.record.axes, toggle.name) && !has_named(source.record.defines, toggle.name))
      source.record.axes.push_back({toggle.name, {"0", "1"}, toggle.on ? "1" : "0"});
  }
}

/// A pass compiles each of its stages with the defines of all, so each gets the axes of all.
void build_as_in_pass(const PassSpec& pass, BakeSource& source) {
  for (const ShaderSpec& stage : pass.shaders) {
    for (const VariantAxis& axis : stage.build.axes) set_axis(source.record, axis);
    source.exclusions.insert(source.exclusions.end(), stage.build.exclusions.begin(),
                             stage.build.exclusions.end());
  }
  for (const Define& define : pass.defines) {
    if (!has_axis_value(source.record.axes, define.name, define.value)) set_define(source.record, define);
  }
}

BakeSource source_of(const Description& manifest, const ShaderSpec& shader, const PackNamer& name_of) {
  const std::string file = name_of(shader.file);
  return {
      .record = {.name = shader.name.empty() ? file
                                             : name_of(manifest.file.parent_path() / utf8_path(shader.name)),
                 .file = file},
      .file = shader.file,
      .include_dirs = manifest.build.include_dirs,
      .compiler = shader.build.compiler,
      .settings = shader.build.source};
}

/// Returns its position. An earlier source serves if it is built alike.
std::size_t add_pass_source(const PassSpec& pass, BakeSource source, std::vector<BakeSource>& sources) {
  build_as_in_pass(pass, source);
  const PackedShader& wanted = source.record;
  const auto same_name =
      std::ranges::find(sources, wanted.name, [](const BakeSource& other) { return other.record.name; });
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
    return fail(codes::bake_settings,
                fmt::format("its [bake] differs from that of {}: settle it with {}",
                            to_utf8(wishes.front().first), flag),
                to_utf8(manifest));
  }
  return {};
}

}  // namespace

CompileOptions compile_options(const CodeSettings& settings, const BakeSource& source,
                               std::vector<Define> defines) {
  std::ranges::sort(defines, {}, &Define::name);
  CompileOptions options{.target = settings.target,
                         .include_dirs = source.include_dirs,
                         .defines = std::move(defines),
                         .stage = source.compiler.command.empty() ? settings.stage : std::nullopt,
                         .optimize = settings.optimize,
                         .strip = settings.optimize,
                         .compiler = source.compiler,
                         .keep_names = settings.keep_names};
  source.settings.copy_to(options);
  return options;
}

Result<CodeSettings> choose_settings(std::span<const Description> manifests, const Overrides& flags) {
  std::vector<std::pair<fs::path, Target>> targets;
  std::vector<std::pair<fs::path, bool>> optimize;
  bool scalar_block_layout = flags.scalar_block_layout;
  bool keep_names = flags.keep_names;
  for (const Description& manifest : manifests) {
    const BuildSettings& build = manifest.build;
    if (build.target) targets.emplace_back(manifest.file, *build.target);
    scalar_block_layout |= build.target && build.target->scalar_block_layout;
    keep_names |= build.keep_names;
    if (build.optimize || !manifest.shaders.empty() || !manifest.passes.empty())
      optimize.emplace_back(manifest.file, build.optimize);
  }
  Target wished;
  if (!flags.vulkan) KILN_CHECK(adopt(targets, wished, "--target-env"));
  const std::optional<Version> spirv = flags.spirv ? flags.spirv : wished.spirv;
  CodeSettings settings{
      .optimize = flags.optimize.value_or(false), .stage = flags.stage, .keep_names = keep_names};
  KILN_TRY(settings.target, parse_target("vulkan" + to_string(flags.vulkan.value_or(wished.vulkan)),
                                         spirv ? "spv" + to_string(*spirv) : ""));
  settings.target.scalar_block_layout = scalar_block_layout;
  if (!flags.optimize) KILN_CHECK(adopt(optimize, settings.optimize, "-O or -O0"));
  return settings;
}

std::string absolute_name(const fs::path& path) {
  return to_utf8(platform::normal_path(platform::absolute_path(path)));
}

ManifestSources sources_of(const Description& manifest, const PackNamer& name_of) {
  ManifestSources found;
  for (const ShaderSpec& shader : manifest.shaders) {
    BakeSource& source = found.sources.emplace_back(source_of(manifest, shader, name_of));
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

BakeSource source_for(const Description& manifest, const fs::path& name_or_file) {
  const std::vector<BakeSource> sources = sources_of(manifest).sources;
  const std::string name = absolute_name(name_or_file);
  const auto best = std::ranges::min_element(sources, {}, [&](const BakeSource& source) {
    return std::tuple(source.record.name != name, source.record.file != name, source.record.defines.size());
  });
  if (best != sources.end() && (best->record.name == name || best->record.file == name)) return *best;
  return source_of(manifest, {.file = name_or_file, .build = {.source = manifest.build.source}},
                   absolute_name);
}

BakeSource pass_source(BakeSource source, const std::string& pass, const Define& define) {
  source.record.name += '@' + pass;
  set_define(source.record, define);
  return source;
}

BakeSource export_pass_source(BakeSource source, const std::string& pass) {
  return pass_source(std::move(source), pass, {std::string(glsl::toy_pass_define), pass});
}

std::vector<BakeSource> entry_point_sources(const CodeSettings& settings, const BakeSource& source) {
  std::vector<BakeSource> parts;
  const std::vector<VariantAxis>& axes = source.record.axes;
  if (!source.settings.is_hlsl_or_slang(source.file, source.compiler) ||
      pack::combinations_of(axes) > pack::max_combinations)
    return parts;
  for (std::uint32_t variant = 0; variant < pack::combinations_of(axes); ++variant) {
    std::vector<Define> defines = pack::defines_of(axes, variant);
    defines.insert(defines.end(), source.record.defines.begin(), source.record.defines.end());
    const auto found =
        hlsl::entry_points_in(source.file, compile_options(settings, source, std::move(defines)));
    if (!found || (variant == 0 && found->size() == 1)) return {};
    for (const hlsl::EntryPoint& entry_point : variant == 0 ? *found : std::vector<hlsl::EntryPoint>()) {
      BakeSource& part = parts.emplace_back(source);
      part.record.name += '@' + entry_point.name;
      part.settings.entry_point = entry_point.name;
    }
    std::erase_if(parts, [&](const BakeSource& part) {
      return find_named(*found, part.settings.entry_point) == nullptr;
    });
  }
  return parts;
}

void apply_flags(const Overrides& flags, BakeSource& source) {
  SourceSettings stated = flags.source;
  // GLSL's entry point is always main, whatever the other files of a bake call theirs.
  if (!stated.over(source.settings).is_hlsl_or_slang(source.file, source.compiler) &&
      lower_case_extension(source.file) != ".spv")
    stated.entry_point.clear();
  source.settings = stated.over(std::move(source.settings));
  for (const Define& define : flags.defines) set_define(source.record, define);
  for (const VariantAxis& axis : flags.axes) set_axis(source.record, axis);
  source.exclusions.insert(source.exclusions.end(), flags.exclusions.begin(), flags.exclusions.end());
  source.include_dirs.insert(source.include_dirs.begin(), flags.include_dirs.begin(),
                             flags.include_dirs.end());
  add_switch_axes(source);
}

}  // namespace kiln::project
