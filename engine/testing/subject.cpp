#include "engine/testing/subject.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/try.hpp"
#include "shadergen/project/discovery.hpp"
#include "shadergen/project/toy_scene.hpp"
#include "shadergen/project/viewer_passes.hpp"

namespace kiln::test_suite {
namespace {

namespace fs = std::filesystem;

project::BakeSource source_named(const FoundTest& test, const fs::path& file) {
  return project::source_for(test.manifest->scene,
                             test.shader && *test.shader != test.input ? *test.shader : file);
}

/// The test's own file has been read already.
Result<project::Project> read_scene_of(const FoundTest& test, const fs::path& file) {
  if (file == test.file) return project::Project{test.manifest->scene};
  if (project::holds_a_scene(file)) return project::read_scene(file);
  return project::Project{project::lone_description(file, project::PassKind::full_screen)};
}

std::vector<StageUnderTest> manifest_stages(const project::Description& scene) {
  std::vector<StageUnderTest> stages;
  const project::ManifestSources baked = project::sources_of(scene);
  for (std::size_t pass = 0; pass < baked.of_passes.size(); ++pass) {
    for (std::size_t position = 0; position < baked.of_passes[pass].size(); ++position)
      stages.push_back(
          {pass, position, baked.sources[baked.of_passes[pass][position]], scene.passes[pass].defines});
  }
  return stages;
}

/// Of a lone shader, or of an export, whose last pass needs no define to choose it.
std::vector<StageUnderTest> stages_of_file(const project::BakeSource& source,
                                           const project::Description& scene) {
  std::vector<StageUnderTest> stages;
  for (const project::PassSpec& pass : scene.passes) {
    const project::BakeSource own =
        &pass == &scene.passes.back() ? source : project::export_pass_source(source, pass.name);
    stages.push_back({.pass = stages.size(), .source = own, .defines = own.record.defines});
  }
  return stages;
}

project::Overrides overrides_for(const FoundTest& test, const TestOptions& options) {
  const CompileOptions& given = options.compile;
  project::Overrides flags{.defines = given.defines,
                           .include_dirs = given.include_dirs,
                           .stage = given.stage,
                           .vulkan = options.vulkan,
                           .spirv = given.target.spirv,
                           .scalar_block_layout = given.target.scalar_block_layout,
                           .optimize = options.optimize,
                           .keep_names = given.keep_names,
                           .source = project::SourceSettings::of(given)};
  if (!flags.vulkan && given.target.vulkan != Target().vulkan) flags.vulkan = given.target.vulkan;
  if (!flags.optimize && given.optimize) flags.optimize = true;
  for (const project::TestedMacro& macro : test.variants) project::erase_named(flags.defines, macro.name);
  return flags;
}

Result<void> load_saved_values(const FoundTest& test, const CompileOptions& options, TestSubject& subject) {
  KILN_TRY(subject.saved, project::read_saved_values(subject.description.saved_values));
  for (auto& [pass, tweaks] : subject.saved.passes) {
    for (const project::ParameterSpec& parameter : test.parameters) tweaks.parameters.erase(parameter.name);
    std::erase_if(tweaks.choices.variants, [&](const auto& chosen) {
      return test.sweeps_variants || project::has_named(test.variants, chosen.first) ||
             project::has_named(options.defines, chosen.first);
    });
  }
  return {};
}

/// Of the entry points in an HLSL or Slang file, a test takes the one that is drawn.
void choose_entry_point(TestSubject& subject, StageUnderTest& stage) {
  project::BakeSource& source = stage.source;
  project::PassSpec& pass = subject.description.passes[stage.pass];
  pass.shaders[stage.position].build.source = source.settings;
  if (!source.settings.is_hlsl_or_slang(source.file, source.compiler)) return;
  if (!subject.description.lone) {
    source.settings = settings_in_pass(pass, stage.position);
  } else if (!source.settings.stage) {
    source.settings.stage = project::drawable_stage(
        source.file, project::compile_options(subject.settings, source, stage.defines));
  }
}

/// A saved variant that fits no axis is left for the scene to report.
void choose_variant(const TestSubject& subject, const project::Overrides& flags, StageUnderTest& stage) {
  project::apply_flags(flags, stage.source);
  define_over(stage.defines, flags.defines);
  const std::vector<VariantAxis>& axes = stage.source.record.axes;
  project::add_default_variant(axes, stage.defines);
  const auto saved = subject.saved.passes.find(subject.description.passes[stage.pass].name);
  if (saved == subject.saved.passes.end()) return;
  for (const auto& [name, value] : saved->second.choices.variants) {
    if (!project::has_axis_value(axes, name, value)) continue;
    project::erase_named(stage.defines, name);
    if (value) stage.defines.push_back({name, *value});
  }
}

/// An OpenGL-style shader may compile only with the defines that its model and its environment bring.
void define_for_viewer(const FoundTest& test, const CompileOptions& options, TestSubject& subject) {
  project::Description staged = subject.description;
  if (staged.lone) {
    staged.environment = test.manifest->scene.environment;
    staged.build = test.manifest->scene.build;
    staged.passes[0].shaders[0].build.source = subject.stages[0].source.settings;
    // `lone_scene` reports a failure.
    if (!project::apply_staging(test.staging, staged)) return;
  }
  project::add_viewer_defines(staged, options);
  for (StageUnderTest& stage : subject.stages) {
    for (const Define& define : staged.passes[stage.pass].defines) {
      const bool is_new = !project::has_named(subject.description.passes[stage.pass].defines, define.name);
      if (is_new && !project::has_named(stage.defines, define.name)) stage.defines.push_back(define);
    }
  }
}

}  // namespace

void define_over(std::vector<Define>& defines, std::span<const Define> later) {
  for (const Define& define : later) {
    project::erase_named(defines, define.name);
    defines.push_back(define);
  }
}

Result<TestSubject> load_subject(const FoundTest& test, const TestOptions& options) {
  // A pack's shaders need no source.
  Result<fs::path> found =
      options.pack && test.shader && !test.error ? test.input : project::find_input(test.input);
  if (!found) {
    const Diagnostic& cause = found.error().front();
    return test.fail(cause.code, fmt::format("cannot test '{}': {}", cause.file, cause.message));
  }
  KILN_TRY(project::Project read, read_scene_of(test, *found));
  TestSubject subject{std::move(read)};
  project::Description& scene = subject.description;
  const bool is_manifest = project::is_scene_file(*found);
  subject.stages = is_manifest || project::is_model_file(*found)
                       ? manifest_stages(scene)
                       : stages_of_file(source_named(test, *found), scene);
  if (scene.passes.empty())
    return test.fail(codes::scene_value, fmt::format("cannot test '{}': it has no passes", to_utf8(*found)));

  if (!scene.lone) KILN_CHECK(project::apply_staging(test.staging, scene));

  const project::Overrides flags = overrides_for(test, options);
  KILN_TRY(subject.settings,
           project::choose_settings({is_manifest ? &scene : &test.manifest->scene, 1}, flags));
  scene.saved_values = project::saved_values_file(*found);
  if (test.draws()) KILN_CHECK(load_saved_values(test, options.compile, subject));
  define_for_viewer(test, options.compile, subject);
  for (StageUnderTest& stage : subject.stages) {
    choose_variant(subject, flags, stage);
    choose_entry_point(subject, stage);
  }
  return subject;
}

}  // namespace kiln::test_suite
