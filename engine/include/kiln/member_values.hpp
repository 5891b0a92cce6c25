// Reading and writing one scalar, vector or matrix in the bytes of a uniform, push-constant or storage block.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <kiln/reflection.hpp>

namespace kiln {

struct MemberPlace {
  const Member* member = nullptr;
  /// From the start of the block.
  std::size_t offset = 0;
};

/// Between a number and a scalar's bits, zero-extended. An integer is rounded, and clamped to its range.
[[nodiscard]] std::uint64_t encode_scalar(const DataType& type, double value);
[[nodiscard]] double decode_scalar(const DataType& type, std::uint64_t bits);

/// From the start of the member.
[[nodiscard]] std::uint32_t component_offset(const Member& member, std::uint32_t column, std::uint32_t row);

/// Follows a path such as "lights[2].colour". It must end at a scalar, a vector or a matrix.
[[nodiscard]] std::optional<MemberPlace> find_member(std::span<const Member> members, std::string_view path);

/// Values go column by column. They are clamped to an integer type's range. Components that lie outside
/// `bytes`, or have no value, are passed over.
void write_member(MemberPlace place, std::span<const double> values, std::span<std::byte> bytes);

/// Empty unless the whole member lies inside `bytes`.
[[nodiscard]] std::vector<double> read_member(MemberPlace place, std::span<const std::byte> bytes);

}  // namespace kiln
