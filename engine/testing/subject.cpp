#include "engine/testing/subject.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/scene/scene.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/project/toy_scene.hpp"

namespace kiln::test_suite {
namespace {

namespace fs = std::filesystem;

std::string absolute_name(const fs::path& path) {
  std::error_code error;
  return absolute(path, error).lexically_normal().generic_string();
}

bake::Source undeclared_source(const fs::path& file, const scene::Description& manifest) {
  const std::string name = absolute_name(file);
  return {.record = {.name = name, .file = name}, .file = file, .include_dirs = manifest.build.include_dirs};
}

/// As a pack finds it: by its name, else by its file, with the fewest defines.
bake::Source source_named(const Definition& test, const fs::path& file) {
  const std::vector<bake::Source> sources = scene::sources_of(*test.manifest, absolute_name).sources;
  const std::string name = absolute_name(
      test.shader && !test.shader->name.empty() ? test.file.parent_path() / test.shader->name : file);
  const auto rank = [&](const bake::Source& source) {
    const PackedShader& record = source.record;
    return std::tuple(record.name != name, record.file != name, record.defines.size());
  };
  const auto best = std::ranges::min_element(sources, {}, rank);
  const bool found = best != sources.end() && (best->record.name == name || best->record.file == name);
  return found ? *best : undeclared_source(file, *test.manifest);
}

void load_lone_shader(const Definition& test, const fs::path& file, Subject& subject) {
  subject.scene = scene::lone_description(file, scene::PassKind::full_screen);
  bake::Source source = source_named(test, file);
  std::vector<Define> defines = source.record.defines;
  subject.stages.push_back({.source = std::move(source), .defines = std::move(defines)});
}

Result<void> load_manifest(const fs::path& file, Subject& subject) {
  KILN_TRY(const std::string text, read_file(file));
  KILN_TRY(subject.scene, scene::parse_description(text, file));
  const scene::ManifestSources baked = scene::sources_of(subject.scene, absolute_name);
  for (std::size_t pass = 0; pass < baked.of_passes.size(); ++pass) {
    for (std::size_t position = 0; position < baked.of_passes[pass].size(); ++position) {
      subject.stages.push_back({pass, position, baked.sources[baked.of_passes[pass][position]],
                                subject.scene.passes[pass].defines});
    }
  }
  return {};
}

/// A bake takes only an export's last pass, its Image, which needs no define to choose it.
Result<void> load_export(const Definition& test, const fs::path& file, Subject& subject) {
  KILN_TRY(const std::string text, read_file(file));
  KILN_TRY(subject.scene, scene::describe_export(text, file, subject.warnings));
  for (const scene::PassSpec& pass : subject.scene.passes) {
    StageUnderTest stage{.pass = subject.stages.size(), .source = source_named(test, file)};
    stage.defines = stage.source.record.defines;
    if (&pass != &subject.scene.passes.back()) {
      stage.source.record.name += '@' + pass.name;
      define_over(stage.defines, pass.defines);
    }
    subject.stages.push_back(std::move(stage));
  }
  return {};
}

scene::BakeFlags bake_flags_of(const TestOptions& options) {
  const Target& target = options.compile.target;
  scene::BakeFlags flags{options.vulkan, target.spirv, target.scalar_block_layout, options.optimize};
  if (!flags.vulkan && target.vulkan != Target().vulkan) flags.vulkan = target.vulkan;
  if (!flags.optimize && options.compile.optimize) flags.optimize = true;
  return flags;
}

Result<void> load_saved_values(const Definition& test, const CompileOptions& options, Subject& subject) {
  const fs::path& file = subject.scene.saved_values;
  Result<std::string> text = read_file(file);
  if (!text) return text.error().front().code == "file-missing" ? Result<void>() : errors_of(text);
  KILN_TRY(subject.saved, scene::parse_saved_values(*text, file));
  for (auto& [pass, tweaks] : subject.saved) {
    for (const scene::Parameter& parameter : test.parameters) tweaks.parameters.erase(parameter.name);
    std::erase_if(tweaks.choices.variants, [&](const auto& chosen) {
      return test.sweeps_variants || scene::find_named(test.variants, chosen.first) != nullptr ||
             scene::find_named(options.defines, chosen.first) != nullptr;
    });
  }
  return {};
}

/// A saved variant that fits no axis is left for the scene to report.
void choose_variant(const Subject& subject, const scene::VariantFlags& flags, StageUnderTest& stage) {
  scene::apply_flags(flags, stage.source);
  define_over(stage.defines, flags.defines);
  const std::vector<VariantAxis>& axes = stage.source.record.axes;
  scene::add_default_variant({.axes = axes}, stage.defines);
  const auto saved = subject.saved.find(subject.scene.passes[stage.pass].name);
  if (saved == subject.saved.end()) return;
  for (const auto& chosen : saved->second.choices.variants) {
    const VariantAxis* axis = scene::find_named(axes, chosen.first);
    if (axis == nullptr || std::ranges::count(axis->values, chosen.second) == 0) continue;
    std::erase_if(stage.defines, [&](const Define& define) { return define.name == chosen.first; });
    if (chosen.second) stage.defines.push_back({chosen.first, *chosen.second});
  }
}

}  // namespace

void define_over(std::vector<Define>& defines, std::span<const Define> later) {
  for (const Define& define : later) {
    std::erase_if(defines, [&](const Define& earlier) { return earlier.name == define.name; });
    defines.push_back(define);
  }
}

Result<Subject> load_subject(const Definition& test, const TestOptions& options) {
  // A pack's shaders need no source.
  Result<fs::path> found =
      options.pack && test.shader && !test.error ? test.input : scene::find_input(test.input);
  if (!found) {
    const Diagnostic& cause = found.error().front();
    return test.fail(cause.code, fmt::format("cannot test '{}': {}", cause.file, cause.message));
  }
  Subject subject;
  const bool is_manifest = scene::is_scene_file(*found);
  if (is_manifest) {
    KILN_CHECK(load_manifest(*found, subject));
  } else if (scene::is_toy_export(*found)) {
    KILN_CHECK(load_export(test, *found, subject));
  } else {
    load_lone_shader(test, *found, subject);
  }
  if (subject.stages.empty())
    return test.fail("scene-value", fmt::format("cannot test '{}': it has no passes", found->string()));

  scene::BakeTables tables;
  tables.add(is_manifest ? subject.scene : *test.manifest);
  KILN_CHECK(scene::choose_settings(tables, bake_flags_of(options), subject.settings));
  subject.settings.stage = options.compile.stage;

  subject.scene.saved_values = scene::saved_values_file(*found);
  if (test.draws()) KILN_CHECK(load_saved_values(test, options.compile, subject));
  scene::VariantFlags flags{.defines = options.compile.defines, .include_dirs = options.compile.include_dirs};
  std::erase_if(flags.defines, [&](const Define& define) {
    return scene::find_named(test.variants, define.name) != nullptr;
  });
  for (StageUnderTest& stage : subject.stages) choose_variant(subject, flags, stage);
  return subject;
}

}  // namespace kiln::test_suite
