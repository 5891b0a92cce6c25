#include "engine/testing/sweep.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/scene/description/saved_values.hpp"
#include "engine/scene/scene.hpp"
#include "shadergen/base/files.hpp"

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

/// Each variant of each shader, but for those that the test's own `variants` rule out.
Result<std::vector<Variant>> declared_variants(const Definition& test) {
  const auto is_allowed = [&](const Define& define) {
    const Axis* axis = scene::find_named(test.variants, define.name);
    return axis == nullptr || std::ranges::count(axis->values, define.value) != 0;
  };
  KILN_TRY(const std::vector<scene::ShaderSpec> shaders, shaders_under_test(test));
  std::vector<Variant> variants;
  for (const scene::ShaderSpec& shader : shaders) {
    for (Variant& variant : scene::variants_of(shader.build)) {
      if (shader.build.axes.empty() || !std::ranges::all_of(variant, is_allowed)) continue;
      if (variants.size() > max_settings) return too_many_settings(test);
      if (std::ranges::count(variants, variant) == 0) variants.push_back(std::move(variant));
    }
  }
  if (!variants.empty()) return variants;
  if (!test.variants.empty() && shaders.size() == 1 && shaders[0].name.empty())
    return std::vector<Variant>(1);
  return tl::unexpected(Diagnostics{
      test.failure("scene-value", "the test sweeps variants, and its shaders have none that it allows")});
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

}  // namespace

Result<std::vector<Setting>> settings_of(const Definition& test, const CompileOptions& base) {
  KILN_TRY(const std::vector<Variant> variants, variants_to_run(test));
  std::vector<Setting> settings;
  for (const Variant& variant : variants) {
    Setting setting{.compile = base, .variant = variant};
    if (test.shader) define_over(setting.compile.defines, test.shader->defines);
    define_over(setting.compile.defines, variant);
    for (const Define& define : variant)
      setting.label += fmt::format("{}{}={}", setting.label.empty() ? "" : ", ", define.name, define.value);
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
        swept.label +=
            fmt::format("{}SPIR-V 1.{}{}", variant.empty() ? "" : ", ", minor, optimize ? ", optimized" : "");
      }
    }
    if (settings.size() > max_settings) return too_many_settings(test);
  }
  return settings;
}

}  // namespace kiln::test_suite
