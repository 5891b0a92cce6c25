// A variant's number has a digit for each axis, the last axis lowest. Axes and their values are sorted, so
// the number does not depend on the order in which anyone wrote them.
#pragma once

#include <span>

#include <kiln/pack.hpp>

namespace kiln::pack {

/// Of one shader, before exclusions.
inline constexpr std::uint64_t max_combinations = 1 << 20;

/// It stops counting just past `max_combinations`.
[[nodiscard]] std::uint64_t combinations_of(std::span<const VariantAxis> axes);

/// Each axis's position among its values.
[[nodiscard]] std::vector<std::size_t> digits_of(std::span<const VariantAxis> axes, std::uint32_t number);

/// Leaves out the axes that are undefined.
[[nodiscard]] std::vector<Define> defines_of(std::span<const VariantAxis> axes, std::uint32_t number);

/// Fails with "pack-no-variant" unless each define is a value of an axis, or one of the shader's fixed ones.
/// Of two with one name the later counts, as in a compile.
[[nodiscard]] Result<std::uint32_t> number_of(const PackedShader& shader, std::span<const Define> variant);

/// "FOG=1 QUALITY=2"
[[nodiscard]] std::string describe(std::span<const Define> defines);

/// "undefined, 1, 2"
[[nodiscard]] std::string describe_values(const VariantAxis& axis);

}  // namespace kiln::pack
