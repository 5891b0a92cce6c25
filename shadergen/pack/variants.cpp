#include "shadergen/pack/variants.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/base/error.hpp"

namespace kiln::pack {

std::uint64_t combinations_of(std::span<const VariantAxis> axes) {
  std::uint64_t count = 1;
  for (const VariantAxis& axis : axes) count = std::min(count * axis.values.size(), max_combinations + 1);
  return count;
}

std::vector<std::size_t> digits_of(std::span<const VariantAxis> axes, std::uint32_t number) {
  std::vector<std::size_t> digits(axes.size());
  for (std::size_t at = axes.size(); at-- > 0;) {
    digits[at] = number % axes[at].values.size();
    number /= static_cast<std::uint32_t>(axes[at].values.size());
  }
  return digits;
}

std::vector<Define> defines_of(std::span<const VariantAxis> axes, std::uint32_t number) {
  const std::vector<std::size_t> digits = digits_of(axes, number);
  std::vector<Define> defines;
  defines.reserve(axes.size());
  for (std::size_t at = 0; at < axes.size(); ++at) {
    if (const std::optional<std::string>& value = axes[at].values[digits[at]])
      defines.push_back({axes[at].name, *value});
  }
  return defines;
}

Result<std::uint32_t> number_of(const PackedShader& shader, std::span<const Define> variant) {
  const auto last_named = [&](const std::string& name) -> const Define* {
    const auto found = std::ranges::find(variant.rbegin(), variant.rend(), name, &Define::name);
    return found == variant.rend() ? nullptr : &*found;
  };
  for (const Define& define : variant) {
    if (last_named(define.name) != &define || std::ranges::count(shader.defines, define) != 0 ||
        std::ranges::count(shader.axes, define.name, &VariantAxis::name) != 0)
      continue;
    return fail(codes::pack_no_variant,
                fmt::format("{} was not baked with {}={}", shader.name, define.name, define.value));
  }
  std::size_t number = 0;
  for (const VariantAxis& axis : shader.axes) {
    const Define* given = last_named(axis.name);
    const std::optional<std::string> wanted = given != nullptr ? given->value : axis.default_value;
    const auto found = std::ranges::find(axis.values, wanted);
    if (found == axis.values.end()) {
      return fail(codes::pack_no_variant,
                  fmt::format("{} was not baked with {}={}; its values are {}", shader.name, axis.name,
                              *wanted, describe_values(axis)));
    }
    number = number * axis.values.size() + static_cast<std::size_t>(found - axis.values.begin());
  }
  return static_cast<std::uint32_t>(number);
}

std::string describe(std::span<const Define> defines) {
  std::string text;
  for (const auto& [name, value] : defines)
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
  return text;
}

std::string describe_values(const VariantAxis& axis) {
  std::string text;
  for (const std::optional<std::string>& value : axis.values)
    text.append(&value == axis.values.data() ? "" : ", ").append(value.value_or("undefined"));
  return text;
}

}  // namespace kiln::pack
