#include "shadergen/project/variants.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/base/text.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/frontends/glsl/front_end.hpp"
#include "shadergen/pack/variants.hpp"

namespace kiln::project {
namespace {

/// Splits at the commas outside brackets, so that vec2(0, 1) stays one value.
std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> items(1);
  int depth = 0;
  for (const char c : text) {
    depth += (c == '(' || c == '{') - (c == ')' || c == '}');
    if (c == ',' && depth == 0) {
      items.emplace_back();
    } else {
      items.back() += c;
    }
  }
  for (std::string& item : items) item = std::string(trimmed(item));
  return items;
}

Result<std::vector<std::string>> parse_values(std::string_view name, std::string_view text) {
  if (!text.starts_with('{')) return std::vector{std::string(text)};
  if (text.ends_with('}') && !trimmed(text.substr(1, text.size() - 2)).empty())
    return split_list(text.substr(1, text.size() - 2));
  return fail(codes::bad_variant,
              fmt::format("the values of {} must be a list such as {{0,1,2}}, not {}", name, text));
}

bool holds(const Condition& condition, std::span<const VariantAxis> axes,
           std::span<const std::size_t> digits) {
  const auto axis = std::ranges::find(axes, condition.axis, &VariantAxis::name);
  if (axis == axes.end()) return false;
  const std::optional<std::string>& value =
      axis->values[digits[static_cast<std::size_t>(axis - axes.begin())]];
  return (condition.if_defined && value) || std::ranges::count(condition.values, value) != 0;
}

}  // namespace

Result<VariantAxis> make_axis(std::string name, std::vector<std::string> values, bool optional,
                              std::optional<std::string> default_value) {
  const auto fault = [&](std::string_view cause) {
    return fail(codes::bad_variant, fmt::format("the variant axis {} {}", name, cause));
  };
  if (optional && default_value) return fault("is optional, so its default is to be undefined");
  if (optional && values.empty()) values = {"1"};
  if (values.empty()) return fault("has no values");
  if (!optional && !default_value) default_value = values.front();

  VariantAxis axis{.name = name, .default_value = std::move(default_value)};
  if (optional) axis.values.emplace_back();
  // The shorter first, which puts whole numbers in order.
  std::ranges::sort(
      values, {}, [](const std::string& value) { return std::pair(value.size(), std::string_view(value)); });
  for (const std::string& value : values) {
    KILN_CHECK(glsl::define_directives(std::vector<Define>{{name, value}}));
    if (!axis.values.empty() && axis.values.back() == value)
      return fault(fmt::format("has the value {} twice", value));
    axis.values.emplace_back(value);
  }
  if (std::ranges::count(axis.values, axis.default_value) == 0)
    return fault(fmt::format("has no value {} to be its default", *axis.default_value));
  return axis;
}

bool has_axis_value(std::span<const VariantAxis> axes, std::string_view name,
                    const std::optional<std::string>& value) {
  const auto axis = std::ranges::find(axes, name, &VariantAxis::name);
  return axis != axes.end() && std::ranges::count(axis->values, value) != 0;
}

void add_default_variant(std::span<const VariantAxis> axes, std::vector<Define>& defines) {
  for (const VariantAxis& axis : axes) {
    if (axis.default_value && std::ranges::count(defines, axis.name, &Define::name) == 0)
      defines.push_back({axis.name, *axis.default_value});
  }
}

bool declares_axis(const Define& define) {
  return define.name.ends_with('?') || trimmed(define.value).starts_with('{');
}

Result<VariantAxis> parse_axis(const Define& define) {
  const bool optional = define.name.ends_with('?');
  std::string name = define.name.substr(0, define.name.size() - (optional ? 1 : 0));
  std::vector<std::string> values;
  if (!define.value.empty()) {
    KILN_TRY(values, parse_values(name, trimmed(define.value)));
  }
  return make_axis(std::move(name), std::move(values), optional);
}

Result<Exclusion> parse_exclusion(std::string_view text) {
  Exclusion rule;
  for (const std::string_view item : split_list(text)) {
    const std::size_t equals = item.find('=');
    if (equals != std::string_view::npos) {
      const std::string_view name = trimmed(item.substr(0, equals));
      KILN_TRY(const std::vector<std::string> values, parse_values(name, trimmed(item.substr(equals + 1))));
      rule.push_back({.axis = std::string(name), .values = {values.begin(), values.end()}});
    } else if (item.starts_with('!')) {
      rule.push_back({.axis = std::string(item.substr(1)), .values = {std::nullopt}});
    } else {
      rule.push_back({.axis = std::string(item), .if_defined = true});
    }
  }
  return rule;
}

Result<void> check_exclusion(const Exclusion& rule, std::span<const VariantAxis> axes) {
  if (rule.empty()) return fail(codes::bad_variant, "an exclusion must name an axis");
  for (const Condition& condition : rule) {
    const auto axis = std::ranges::find(axes, condition.axis, &VariantAxis::name);
    if (axis == axes.end())
      return fail(codes::bad_variant,
                  fmt::format("an exclusion names '{}', which is no variant axis", condition.axis));
    for (const std::optional<std::string>& value : condition.values) {
      if (std::ranges::count(axis->values, value) != 0) continue;
      return fail(codes::bad_variant,
                  fmt::format("an exclusion has {} as {}, but its values are {}", axis->name,
                              value.value_or("undefined"), pack::describe_values(*axis)));
    }
  }
  return {};
}

bool is_excluded(std::span<const VariantAxis> axes, std::span<const Exclusion> rules, std::uint32_t number) {
  if (rules.empty()) return false;
  const std::vector<std::size_t> digits = pack::digits_of(axes, number);
  return std::ranges::any_of(rules, [&](const Exclusion& rule) {
    return std::ranges::all_of(rule,
                               [&](const Condition& condition) { return holds(condition, axes, digits); });
  });
}

std::vector<std::uint32_t> included_variants(std::span<const VariantAxis> axes,
                                             std::span<const Exclusion> rules, std::size_t most) {
  std::vector<std::uint32_t> numbers;
  const std::uint64_t count = pack::combinations_of(axes);
  for (std::uint32_t number = 0; number < count && numbers.size() < most; ++number) {
    if (!is_excluded(axes, rules, number)) numbers.push_back(number);
  }
  return numbers;
}

}  // namespace kiln::project
