#include "engine/testing/sweep.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "shadergen/base/files.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/frontends/glsl/lexer.hpp"
#include "shadergen/pack/entry_points.hpp"
#include "shadergen/pack/variants.hpp"
#include "shadergen/project/source_names.hpp"

namespace kiln::test_suite {
namespace {

using Variant = std::vector<Define>;

constexpr std::size_t max_runs = 4096;

tl::unexpected<Diagnostics> too_many_runs(const FoundTest& test) {
  return test.fail(codes::scene_limit, fmt::format("a test may sweep {} runs", max_runs));
}

const VariantAxis* axis_of(const StageUnderTest& stage, std::string_view name) {
  return project::find_named(stage.source.record.axes, name);
}

/// Sorted, and with only the values that the test's `variants` allow.
std::vector<VariantAxis> allowed_axes(const FoundTest& test, std::vector<VariantAxis> axes) {
  std::ranges::sort(axes, {}, &VariantAxis::name);
  for (VariantAxis& axis : axes) {
    const project::TestedMacro* allowed = project::find_named(test.variants, axis.name);
    std::erase_if(axis.values, [&](const std::optional<std::string>& value) {
      return allowed != nullptr && std::ranges::count(allowed->values, value) == 0;
    });
  }
  return axes;
}

/// Each shader's variants in turn. The other shaders' axes keep their defaults meanwhile.
Result<std::vector<Variant>> declared_variants(const FoundTest& test, const TestSubject& subject) {
  std::vector<Variant> variants;
  std::set<std::string> listed;
  for (const StageUnderTest& stage : subject.stages) {
    const std::vector<VariantAxis> axes = allowed_axes(test, stage.source.record.axes);
    if (axes.empty()) continue;
    if (pack::combinations_of(axes) > pack::max_combinations) return too_many_runs(test);
    for (const std::uint32_t number :
         project::included_variants(axes, stage.source.exclusions, max_runs + 1)) {
      Variant variant = pack::defines_of(axes, number);
      if (listed.insert(pack::describe(variant)).second) variants.push_back(std::move(variant));
    }
    if (variants.size() > max_runs) return too_many_runs(test);
  }
  if (!variants.empty()) return variants;
  return test.fail(codes::scene_value,
                   "the test sweeps variants, and its shaders declare none that it allows");
}

Result<void> check_each_value_runs(const FoundTest& test, std::span<const Variant> variants) {
  for (const project::TestedMacro& axis : test.variants) {
    for (const std::string& value : axis.values) {
      const Define wanted{axis.name, value};
      const auto has_it = [&](const Variant& variant) { return std::ranges::count(variant, wanted) != 0; };
      if (std::ranges::any_of(variants, has_it)) continue;
      return test.fail(codes::scene_unused_name,
                       fmt::format("the sweep has no variant in which {} is {}", axis.name, value),
                       axis.line);
    }
  }
  return {};
}

Result<std::vector<Variant>> variants_to_run(const FoundTest& test, const TestSubject& subject) {
  KILN_TRY(std::vector<Variant> variants,
           test.sweeps_variants ? declared_variants(test, subject) : std::vector<Variant>(1));
  for (const project::TestedMacro& axis : test.variants) {
    std::vector<Variant> longer;
    for (Variant& variant : variants) {
      const bool has_axis = project::has_named(variant, axis.name);
      if (longer.size() + (has_axis ? 1 : axis.values.size()) > max_runs) return too_many_runs(test);
      if (has_axis) {
        longer.push_back(std::move(variant));
        continue;
      }
      for (const std::string& value : axis.values) longer.emplace_back(variant).push_back({axis.name, value});
    }
    variants = std::move(longer);
  }
  KILN_CHECK(check_each_value_runs(test, variants));
  return variants;
}

/// The configuration that ships comes first, so that the others are compared with its picture.
std::vector<Configuration> spirv_configurations(const FoundTest& test, const TestSubject& subject) {
  const project::CodeSettings& shipped = subject.settings;
  if (!test.sweeps_spirv || subject.stages.empty() || subject.stages[0].packed)
    return {{.settings = shipped}};
  std::vector<Configuration> configurations;
  for (int minor = shipped.target.highest_spirv().minor; minor >= 0; --minor) {
    for (const bool optimize : {shipped.optimize, !shipped.optimize}) {
      configurations.push_back({fmt::format("SPIR-V 1.{}{}", minor, optimize ? ", optimized" : ""),
                                {},
                                {shipped.target, optimize, shipped.stage, shipped.keep_names}});
      configurations.back().settings.target.spirv = Version{1, static_cast<std::uint8_t>(minor)};
    }
  }
  std::ranges::stable_partition(
      configurations, [&](const Configuration& one) { return one.settings.target == shipped.target; });
  return configurations;
}

bool is_built_with(const StageUnderTest& stage, std::string_view macro) {
  return axis_of(stage, macro) != nullptr || project::has_named(stage.defines, macro) ||
         (stage.packed && project::has_named(stage.packed->defines, macro));
}

/// As in a bake, an axis belongs to the shaders that declare it. Any other macro goes to all.
bool takes(const FoundTest& test, const TestSubject& subject, const StageUnderTest& stage,
           const Define& define) {
  if (!project::has_named(test.variants, define.name))
    return project::has_axis_value(stage.source.record.axes, define.name, define.value);
  const auto owns_it = [&](const StageUnderTest& other) {
    return other.packed ? is_built_with(other, define.name) : axis_of(other, define.name) != nullptr;
  };
  return is_built_with(stage, define.name) || std::ranges::none_of(subject.stages, owns_it);
}

std::vector<Define> defines_for(const FoundTest& test, const TestSubject& subject,
                                const StageUnderTest& stage, const Variant& variant) {
  std::vector<Define> defines = stage.defines;
  std::erase_if(defines, [&](const Define& define) {
    const VariantAxis* axis = axis_of(stage, define.name);
    return test.sweeps_variants && axis != nullptr && !axis->default_value;
  });
  for (const Define& define : variant) {
    if (takes(test, subject, stage, define)) define_over(defines, {&define, 1});
  }
  if (!test.sweeps_variants) return defines;
  // Another shader's variant may come to one that this shader excludes.
  const PackedShader& record = stage.source.record;
  const Result<std::uint32_t> number = pack::number_of(record, defines);
  return number && project::is_excluded(record.axes, stage.source.exclusions, *number) ? stage.defines
                                                                                       : defines;
}

bool mentions(std::string_view text, std::string_view word) {
  glsl::Lexer lexer(text);
  while (const glsl::Token token = lexer.next()) {
    if (token.text == word) return true;
  }
  return false;
}

bool reads_macro(const FoundTest& test, const TestSubject& subject, const StageUnderTest& stage,
                 const project::TestedMacro& axis, const TestOptions& options) {
  const std::string_view macro = std::string_view(axis.name).substr(0, axis.name.find('('));
  const auto in_value = [&](const Define& define) { return mentions(define.value, macro); };
  // A pack refuses a macro that it was not baked with.
  if (stage.packed || axis_of(stage, macro) != nullptr || std::ranges::any_of(stage.defines, in_value) ||
      project::source_mentions(stage.source, macro, options.compile))
    return true;
  // The name may be pasted together, or stand in a file that only another compiler knows of.
  const auto words_with = [&](Variant variant) {
    const Result<Shader> shader =
        build_stage(test, subject, stage, {.variant = std::move(variant), .settings = subject.settings},
                    options)
            .shader;
    return shader ? shader->words : std::vector<std::uint32_t>();
  };
  const std::vector<std::uint32_t> without = words_with({});
  const auto changes_code = [&](const std::string& value) {
    const Define define{axis.name, value};
    return words_with({define}) != without;
  };
  return changes_code(axis.values.front()) || changes_code(axis.values.back());
}

}  // namespace

Result<std::vector<Configuration>> configurations_of(const FoundTest& test, const TestSubject& subject) {
  KILN_TRY(const std::vector<Variant> variants, variants_to_run(test, subject));
  const std::vector<Configuration> forms = spirv_configurations(test, subject);
  if (variants.size() * forms.size() > max_runs) return too_many_runs(test);
  std::vector<Configuration> configurations;
  for (const Variant& variant : variants) {
    std::string label = variant.empty() && variants.size() > 1 ? "no variant's macro defined" : "";
    for (const Define& define : variant)
      label += fmt::format("{}{}={}", label.empty() ? "" : ", ", define.name, define.value);
    for (const Configuration& form : forms) {
      const std::string_view comma = label.empty() || form.label.empty() ? "" : ", ";
      configurations.push_back({fmt::format("{}{}{}", label, comma, form.label), variant, form.settings});
    }
  }
  return configurations;
}

Result<void> check_variant_names(const FoundTest& test, const TestSubject& subject,
                                 const TestOptions& options) {
  std::vector<std::string> axes;
  for (const StageUnderTest& stage : subject.stages)
    std::ranges::copy(project::names_of(stage.source.record.axes), std::back_inserter(axes));
  Diagnostics failures;
  for (const project::TestedMacro& axis : test.variants) {
    const auto reads_it = [&](const StageUnderTest& stage) {
      return reads_macro(test, subject, stage, axis, options);
    };
    if (std::ranges::any_of(subject.stages, reads_it)) continue;
    failures.push_back(test.failure(codes::scene_unused_name,
                                    fmt::format("no variant axis or macro of the shaders is named '{}'{}",
                                                axis.name, suggest(axis.name, axes)),
                                    axis.line));
  }
  if (failures.empty()) return {};
  return tl::unexpected(std::move(failures));
}

Compilation build_stage(const FoundTest& test, const TestSubject& subject, const StageUnderTest& stage,
                        const Configuration& configuration, const TestOptions& options) {
  std::vector<Define> defines = defines_for(test, subject, stage, configuration.variant);
  if (stage.packed && !configuration.keeps_lines) {
    // Asked for a variant that this record lacks, the pack would try others of the same file.
    Result<std::uint32_t> number = pack::number_of(*stage.packed, defines);
    if (!number) return {test.fail(number.error().front().code, number.error().front().message)};
    const project::SourceSettings& wanted = stage.source.settings;
    const std::string name = pack::name_for_entry_point(*options.pack, stage.packed->name, defines,
                                                        wanted.stage, wanted.entry_point);
    return {options.pack->find(name, defines), {stage.source.file}};
  }
  CompileOptions baked = project::compile_options(configuration.settings, stage.source, std::move(defines));
  baked.read_file = options.compile.read_file;
  baked.graph_nodes = options.compile.graph_nodes;
  baked.debug_lines |= configuration.keeps_lines;
  if (configuration.keeps_lines) baked.optimize = baked.strip = false;
  return compile(stage.source.file, baked);
}

}  // namespace kiln::test_suite
