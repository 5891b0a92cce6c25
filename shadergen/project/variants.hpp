// How a shader's variants are declared.
#pragma once

#include <span>

#include <kiln/pack.hpp>

namespace kiln::project {

/// Holds for a variant whose axis has one of the values.
struct Condition {
  std::string axis;
  std::vector<std::optional<std::string>> values;
  /// It holds for every value but undefined, too.
  bool if_defined = false;
};

/// Leaves out the variants for which all its conditions hold.
using Exclusion = std::vector<Condition>;

/// With `optional` the macro may also be undefined, which is then its default. Otherwise the default is the
/// first value, unless one is given. The values come out sorted. Fails with "bad-variant" or "bad-define".
[[nodiscard]] Result<VariantAxis> make_axis(std::string name, std::vector<std::string> values, bool optional,
                                            std::optional<std::string> default_value = {});

/// Whether one of the axes has that name, and the value among its own.
[[nodiscard]] bool has_axis_value(std::span<const VariantAxis> axes, std::string_view name,
                                  const std::optional<std::string>& value);

/// Adds each axis's default, unless `defines` has that name already.
void add_default_variant(std::span<const VariantAxis> axes, std::vector<Define>& defines);

/// Whether -D was given NAME={A,B}, NAME?=A, NAME?={A,B} or NAME?.
[[nodiscard]] bool declares_axis(const Define& define);
[[nodiscard]] Result<VariantAxis> parse_axis(const Define& define);

/// Reads "A=0,B={1,2},C,!D": A is 0, B is 1 or 2, C is defined and D is not.
[[nodiscard]] Result<Exclusion> parse_exclusion(std::string_view text);

/// Fails with "bad-variant" if the rule names an axis or a value that is not there.
[[nodiscard]] Result<void> check_exclusion(const Exclusion& rule, std::span<const VariantAxis> axes);

/// A rule on an absent axis excludes nothing.
[[nodiscard]] bool is_excluded(std::span<const VariantAxis> axes, std::span<const Exclusion> rules,
                               std::uint32_t number);

/// The numbers of the first `most` variants that no rule excludes, in order.
[[nodiscard]] std::vector<std::uint32_t> included_variants(std::span<const VariantAxis> axes,
                                                           std::span<const Exclusion> rules,
                                                           std::size_t most);

}  // namespace kiln::project
