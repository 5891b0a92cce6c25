#include "tools/kiln/project_flags.hpp"

#include <algorithm>
#include <set>

#include "shadergen/base/error.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/project/discovery.hpp"
#include "shadergen/project/source_names.hpp"

namespace kiln::cli {

project::Overrides overrides_of(const CompileOptions& options, std::span<const std::string> command_line) {
  const auto was_given = [&](std::string_view start) {
    return std::ranges::any_of(command_line,
                               [&](const std::string& word) { return word.starts_with(start); });
  };
  project::Overrides flags{.defines = options.defines,
                           .include_dirs = options.include_dirs,
                           .stage = options.stage,
                           .spirv = options.target.spirv,
                           .scalar_block_layout = options.target.scalar_block_layout,
                           .keep_names = options.keep_names,
                           .source = project::SourceSettings::of(options)};
  if (was_given("--target-env")) flags.vulkan = options.target.vulkan;
  if (was_given("-O") || was_given("--optimize")) flags.optimize = options.optimize;
  return flags;
}

Diagnostics find_misspelt_axes(std::span<const Define> defines,
                               std::span<const project::BakeSource> sources) {
  std::set<std::string> axes;
  for (const project::BakeSource& source : sources) {
    for (const VariantAxis& axis : source.record.axes) axes.insert(axis.name);
  }
  Diagnostics notes;
  for (const Define& define : defines) {
    // Any two short names are near each other.
    const auto is_meant = [&](const std::string& axis) {
      return is_near_miss(define.name, axis) &&
             2 * edit_distance(fold_name(define.name), fold_name(axis)) < axis.size();
    };
    const auto passes_it_on = [&](const Define& other) {
      return other.value.find(define.name) != std::string::npos;
    };
    // A graph reads its switches, which have no text.
    const auto may_read_it = [&](const project::BakeSource& source) {
      return graph::is_graph_file(source.file) || std::ranges::any_of(source.record.defines, passes_it_on) ||
             project::source_mentions(source, define.name, {});
    };
    if (axes.contains(define.name) || std::ranges::none_of(axes, is_meant) ||
        std::ranges::any_of(sources, may_read_it))
      continue;
    notes.push_back({Severity::note, codes::bad_variant,
                     "no variant or macro of the shaders is named '" + define.name + '\'' +
                         suggest(define.name, {axes.begin(), axes.end()}),
                     "kiln"});
  }
  return notes;
}

Result<void> ProjectFlag::open(std::span<const std::string> command_line) {
  // An empty name, as from a variable that is not set, is an error.
  if (std::ranges::none_of(command_line,
                           [](const std::string& word) { return word.starts_with("--project"); }))
    return {};
  command_line_ = command_line;
  KILN_TRY(const std::filesystem::path file, project::find_input(place_));
  KILN_TRY(const std::string text, read_file(file));
  KILN_TRY(manifest_, project::parse_description(text, file));
  return {};
}

Result<CompileOptions> ProjectFlag::options_for(const std::filesystem::path& file,
                                                CompileOptions options) const {
  if (!manifest_) return options;
  const project::Overrides flags = overrides_of(options, command_line_);
  KILN_TRY(const project::CodeSettings settings, project::choose_settings({&*manifest_, 1}, flags));
  project::BakeSource source = project::source_for(*manifest_, file);
  project::apply_flags(flags, source);
  project::add_default_variant(source.record.axes, source.record.defines);
  CompileOptions baked = project::compile_options(settings, source, source.record.defines);
  baked.glsl = std::move(options.glsl);
  baked.debug_lines = options.debug_lines;
  baked.read_file = std::move(options.read_file);
  return baked;
}

}  // namespace kiln::cli
