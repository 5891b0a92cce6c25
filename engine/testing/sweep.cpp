#include "engine/testing/sweep.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/scene/scene.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/project/saved_values.hpp"

namespace kiln::test_suite {
namespace {

using Variant = std::vector<Define>;

constexpr std::size_t max_settings = 4096;

tl::unexpected<Diagnostics> too_many_settings(const Definition& test) {
  return tl::unexpected(
      Diagnostics{test.failure("scene-limit", fmt::format("a test may sweep {} runs", max_settings))});
}

Result<std::vector<scene::ShaderSpec>> shaders_under_test(const Definition& test) {
  if (test.shader) return std::vector{*test.shader};
  KILN_TRY(const std::filesystem::path file, scene::find_input(test.input));
  std::vector<scene::ShaderSpec> shaders;
  if (!scene::is_scene_file(file)) return shaders;
  KILN_TRY(const std::string text, read_file(file));
  KILN_TRY(const scene::Description description, scene::parse_description(text, file));
  for (const scene::PassSpec& pass : description.passes)
    shaders.insert(shaders.end(), pass.shaders.begin(), pass.shaders.end());
  return shaders;
}

/// Whether the variant has one of the test's values for each axis that both the test and the shader name.
bool is_allowed(const Definition& test, const scene::ShaderBuild& build, const Variant& variant) {
  return std::ranges::all_of(test.variants, [&](const Axis& axis) {
    const Define* define = scene::find_named(variant, axis.name);
    return define != nullptr ? std::ranges::count(axis.values, define->value) != 0
                             : scene::find_named(build.axes, axis.name) == nullptr;
  });
}

/// A graph that cannot be read has none, and says why when it is compiled.
void add_graph_switches(const Definition& test, scene::ShaderSpec& shader) {
  if (!graph::is_graph_file(shader.file)) return;
  Compilation record;
  const auto switches = graph::switches_of(shader.file, {.include_dirs = test.include_dirs}, record);
  for (const graph::Switch& toggle : switches.value_or(std::vector<graph::Switch>())) {
    if (scene::find_named(shader.build.axes, toggle.name) == nullptr)
      shader.build.axes.push_back({toggle.name, {"0", "1"}, toggle.on ? "1" : "0"});
  }
  std::ranges::sort(shader.build.axes, {}, &VariantAxis::name);
}

/// Each shader's variants in turn. The other shaders' axes keep their defaults meanwhile.
Result<std::vector<Variant>> declared_variants(const Definition& test) {
  KILN_TRY(std::vector<scene::ShaderSpec> shaders, shaders_under_test(test));
  std::vector<Variant> variants;
  for (scene::ShaderSpec& shader : shaders) {
    add_graph_switches(test, shader);
    if (shader.build.axes.empty()) continue;
    for (Variant& variant : scene::variants_of(shader.build)) {
      if (!is_allowed(test, shader.build, variant) || std::ranges::count(variants, variant) != 0) continue;
      if (variants.size() == max_settings) return too_many_settings(test);
      variants.push_back(std::move(variant));
    }
  }
  if (!variants.empty()) return variants;
  return tl::unexpected(Diagnostics{
      test.failure("scene-value", "the test sweeps variants, and its shaders declare none that it allows")});
}

Result<std::vector<Variant>> variants_to_run(const Definition& test) {
  KILN_TRY(std::vector<Variant> variants,
           test.sweeps_variants ? declared_variants(test) : std::vector<Variant>(1));
  for (const Axis& axis : test.variants) {
    std::vector<Variant> longer;
    for (const Variant& variant : variants) {
      if (scene::find_named(variant, axis.name) != nullptr) {
        longer.push_back(variant);
        continue;
      }
      for (const std::string& value : axis.values) longer.emplace_back(variant).push_back({axis.name, value});
      if (longer.size() > max_settings) return too_many_settings(test);
    }
    variants = std::move(longer);
  }
  return variants;
}

void define_over(std::vector<Define>& defines, const std::vector<Define>& later) {
  std::erase_if(defines,
                [&](const Define& define) { return scene::find_named(later, define.name) != nullptr; });
  defines.insert(defines.end(), later.begin(), later.end());
}

/// A shader is built as it would be in a pass of the file's scene.
CompileOptions options_for(const Definition& test, CompileOptions options) {
  if (!test.shader) return options;
  options.compiler = test.shader->build.compiler;
  options.include_dirs.insert(options.include_dirs.end(), test.include_dirs.begin(), test.include_dirs.end());
  std::vector<Define> given = std::move(options.defines);
  options.defines = test.shader->defines;
  // The command line may choose an axis's value, but the shader's own defines win over it.
  std::erase_if(given, [&](const Define& define) {
    return scene::find_named(options.defines, define.name) != nullptr &&
           scene::find_named(test.shader->build.axes, define.name) == nullptr;
  });
  define_over(options.defines, given);
  return options;
}

}  // namespace

Result<std::vector<Setting>> settings_of(const Definition& test, const CompileOptions& base) {
  KILN_TRY(const std::vector<Variant> variants, variants_to_run(test));
  std::vector<Setting> settings;
  for (const Variant& variant : variants) {
    Setting setting{.compile = options_for(test, base), .variant = variant};
    define_over(setting.compile.defines, variant);
    for (const Define& define : variant)
      setting.label += fmt::format("{}{}={}", setting.label.empty() ? "" : ", ", define.name, define.value);
    if (variant.empty() && variants.size() > 1) setting.label = "no variant's macro defined";
    if (!test.sweeps_spirv) {
      settings.push_back(std::move(setting));
      continue;
    }
    // From the newest, so that the first picture is the one that the test draws without a sweep.
    for (int minor = base.target.highest_spirv().minor; minor >= 0; --minor) {
      for (const bool optimize : {false, true}) {
        Setting& swept = settings.emplace_back(setting);
        swept.compile.target.spirv = Version{1, static_cast<std::uint8_t>(minor)};
        swept.compile.optimize = optimize;
        swept.label += fmt::format("{}SPIR-V 1.{}{}", setting.label.empty() ? "" : ", ", minor,
                                   optimize ? ", optimized" : "");
      }
    }
    if (settings.size() > max_settings) return too_many_settings(test);
  }
  return settings;
}

}  // namespace kiln::test_suite
