#include "shadergen/project/project.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/compile/draft.hpp"
#include "shadergen/frontends/glsl/front_end.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/frontends/hlsl/front_end.hpp"
#include "shadergen/project/toy_scene.hpp"
#include "shadergen/project/viewer_passes.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::project {
namespace {

namespace fs = std::filesystem;

Result<PassKind> graph_pass_kind(const fs::path& file) {
  KILN_TRY(const std::string text, read_file(file));
  KILN_TRY(const graph::Graph graph, graph::parse(text, file));
  if (graph.kind == graph::Kind::compute) return PassKind::compute;
  return graph.kind == graph::Kind::surface ? PassKind::draw : PassKind::full_screen;
}

std::optional<Stage> glsl_stage(const fs::path& file, std::string bytes, const CompileOptions& options) {
  Compilation record;
  glsl::Sources sources(options, record);
  const Result<glsl::Input> input = glsl::open_source(sources, file, std::move(bytes));
  if (!input) return std::nullopt;
  const glsl::Outline& outline = sources.outline();
  const bool may_be_toy = outline.has_main_image || (outline.has_includes && !outline.has_main);
  return input->has_stage || may_be_toy ? std::optional(input->stage) : std::nullopt;
}

/// By the file's name, its pragma or its entry point. Nothing is compiled.
std::optional<Stage> stated_stage(const fs::path& file, const CompileOptions& options) {
  const std::string extension = lower_case_extension(file);
  if (extension == ".comp") return Stage::compute;
  if (extension == ".frag") return Stage::fragment;
  std::string bytes = (options.read_file ? options.read_file(file) : read_file(file)).value_or("");
  const SourceKind kind = kind_of_source(file, bytes, options.language);
  if (kind == SourceKind::hlsl_or_slang) return drawable_stage(file, options);
  if (kind == SourceKind::glsl) return glsl_stage(file, std::move(bytes), options);
  const Result<Reflection> module =
      spirv::to_words(bytes).and_then([&](const std::vector<spirv::Word>& words) {
        return reflect(words, {.entry_point = options.entry_point, .stage = options.stage});
      });
  return module ? std::optional(module->stage) : std::nullopt;
}

Result<PassKind> shader_pass_kind(const fs::path& file, CompileOptions options, const DependOn& depend_on) {
  if (graph::is_graph_file(file)) {
    depend_on(file);
    return graph_pass_kind(file);
  }
  // The scene does not depend on a file whose stage is known, since the runtime reloads its shader.
  const std::optional<Stage> stage = stated_stage(file, options);
  if (stage == Stage::fragment || stage == Stage::compute) return lone_pass_kind(file, *stage);
  // The file cannot be drawn. The compiler says why, and a save of anything that it reads may mend that.
  options.read_file = [&](const fs::path& source) {
    depend_on(source);
    return read_file(source);
  };
  KILN_TRY(const Shader shader, compile(file, options).shader);
  return lone_pass_kind(file, shader.reflection.stage);
}

/// Lets the defines of a command line, which a pass's own would override, choose the value of an axis.
void release_axes(PassSpec& pass, std::span<const Define> given) {
  for (const ShaderSpec& shader : pass.shaders) {
    std::erase_if(pass.defines, [&](const Define& define) {
      return has_named(shader.build.axes, define.name) && has_named(given, define.name);
    });
  }
}

}  // namespace

Result<Project> load_project(const fs::path& file, const CompileOptions& options, const DependOn& depend_on,
                             const Staging& staging) {
  Project loaded;
  if (holds_a_scene(file)) {
    depend_on(file);
    KILN_TRY(loaded, read_scene(file));
  } else {
    KILN_TRY(const PassKind kind, shader_pass_kind(file, options, depend_on));
    loaded.description = lone_description(file, kind);
  }
  KILN_CHECK(apply_staging(loaded.description.lone ? with_default_mesh(staging, file) : staging,
                           loaded.description));
  for (PassSpec& pass : loaded.description.passes) release_axes(pass, options.defines);
  SourceSettings stated = SourceSettings::of(options);
  if (!loaded.description.lone) stated.entry_point.clear();
  for (PassSpec& pass : loaded.description.passes) {
    for (ShaderSpec& shader : pass.shaders) shader.build.source = stated.over(std::move(shader.build.source));
  }
  add_viewer_passes(loaded.description, options, depend_on);
  loaded.description.saved_values = saved_values_file(file);
  depend_on(loaded.description.saved_values);
  KILN_TRY(loaded.saved, read_saved_values(loaded.description.saved_values));
  return loaded;
}

bool holds_a_scene(const fs::path& file) {
  return is_scene_file(file) || is_model_file(file) || is_toy_export(file);
}

Staging with_default_mesh(Staging staging, const fs::path& shader) {
  if (staging.mesh.empty() && declares_material(read_file(shader).value_or(""))) staging.mesh = "sphere";
  return staging;
}

Result<Project> read_scene(const fs::path& file) {
  if (is_model_file(file)) return Project{model_description(file)};
  KILN_TRY(const std::string text, read_file(file));
  Project loaded;
  KILN_TRY(loaded.description, is_toy_export(file) ? describe_export(text, file, loaded.warnings)
                                                   : parse_description(text, file));
  return loaded;
}

Result<SavedValues> read_saved_values(const fs::path& file) {
  Result<std::string> text = read_file(file);
  if (text) return parse_saved_values(*text, file);
  if (has_code(text.error(), codes::file_missing)) return SavedValues{};
  return errors_of(text);
}

std::optional<Stage> drawable_stage(const fs::path& file, const CompileOptions& options) {
  const auto found = hlsl::entry_points_in(file, options).value_or(std::vector<hlsl::EntryPoint>());
  for (const Stage stage : {Stage::fragment, Stage::compute}) {
    if (std::ranges::count(found, stage, &hlsl::EntryPoint::stage) != 0) return stage;
  }
  return std::nullopt;
}

Result<PassKind> lone_pass_kind(const fs::path& shader, Stage stage) {
  if (stage == Stage::compute) return PassKind::compute;
  if (stage == Stage::fragment)
    return graph::is_graph_file(shader) ? graph_pass_kind(shader).value_or(PassKind::full_screen)
                                        : PassKind::full_screen;
  return fail(
      codes::not_drawable,
      fmt::format("a {} shader cannot be drawn alone: give a fragment or compute shader, or a kiln.toml",
                  to_string(stage)),
      to_utf8(shader));
}

}  // namespace kiln::project
