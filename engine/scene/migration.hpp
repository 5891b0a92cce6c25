// Works out where each value of a storage buffer goes when its block changes.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <kiln/reflection.hpp>

namespace kiln::scene {

/// A block, with a length for its unsized array.
struct BufferLayout {
  [[nodiscard]] std::uint64_t bytes() const;
  /// The length of the array that ends the block, or 1.
  [[nodiscard]] std::uint32_t elements() const;
  /// The stride of the unsized array, or 0.
  [[nodiscard]] std::uint32_t stride() const;

  bool operator==(const BufferLayout&) const = default;

  std::vector<Member> members;
  std::uint32_t count = 0;
};

/// Evenly spaced scalars that move together. The migrating shader reads this struct as it stands.
struct Move {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint32_t from_stride = 0;
  std::uint32_t to_stride = 0;
  std::uint32_t count = 1;
  /// 1, 2 or 4. A wider scalar moves as two.
  std::uint32_t bytes = 4;
  /// BaseType values. They differ only for scalars of 4 bytes, which are converted.
  std::uint32_t from_type = 0;
  std::uint32_t to_type = 0;

  bool operator==(const Move&) const = default;
};

inline constexpr std::size_t max_moves = 65535;

/// Members match by name, at any depth. Arrays, vectors and matrices keep the elements that both have.
/// Returns nothing if that takes more than `max_moves`.
[[nodiscard]] std::optional<std::vector<Move>> plan_migration(const BufferLayout& from,
                                                              const BufferLayout& to);

/// Whether the members that two blocks share lie in the same places.
[[nodiscard]] bool layouts_agree(const std::vector<Member>& one, const std::vector<Member>& other);

}  // namespace kiln::scene
