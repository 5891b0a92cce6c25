// Gives types their offsets and strides.
#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include <kiln/target.hpp>

#include "shadergen/frontends/builder/type_table.hpp"

namespace kiln::emit {

/// With nothing set, std430.
struct AlignmentRule {
  /// Arrays, matrices and structs align to at least 16 bytes, as in std140.
  bool extended = false;
  bool relaxed = false;
  /// Overrides the other two.
  bool scalar = false;

  auto operator<=>(const AlignmentRule&) const = default;
};

[[nodiscard]] AlignmentRule rule_for(Layout layout, bool uniform_block);

/// Indexes LayoutTable from 1. 0 means no layout.
using LayoutId = std::uint32_t;

struct MemberPlacement {
  std::uint32_t offset = 0;
  LayoutId layout = 0;
};

struct TypeLayout {
  Type type;
  /// Without the elements of a runtime array.
  std::uint32_t size = 0;
  std::uint32_t scalar_alignment = 1;
  std::uint32_t base_alignment = 1;
  /// Between an array's elements.
  std::uint32_t array_stride = 0;
  /// Of a matrix, or of the matrices in an array.
  std::uint32_t matrix_stride = 0;
  bool row_major = false;
  /// It holds a relaxed vector that could straddle 16 bytes if the whole had only its base alignment.
  bool needs_sixteen = false;
  LayoutId element = 0;
  std::vector<MemberPlacement> members;

  [[nodiscard]] std::uint32_t alignment(AlignmentRule rule) const;
};

/// Lays each type out once for each rule. Both calls refuse with "layout-offset" for an explicit offset that
/// no layout allows, and with "layout-size" at 2 GiB.
class LayoutTable {
 public:
  explicit LayoutTable(const TypeTable& types) : types_(types) {}

  LayoutId lay_out(Type type, AlignmentRule rule, bool row_major = false);
  /// Puts a member after the `previous` one of its struct or block. The first follows MemberPlacement{}.
  MemberPlacement place(const Field& field, MemberPlacement previous, AlignmentRule rule);

  /// Valid until something else is laid out.
  const TypeLayout& operator[](LayoutId id) const { return layouts_[id - 1]; }
  [[nodiscard]] const TypeTable& types() const { return types_; }

 private:
  TypeLayout lay_out_array(Type type, AlignmentRule rule, bool row_major);
  TypeLayout lay_out_struct(Type type, AlignmentRule rule);

  const TypeTable& types_;
  std::vector<TypeLayout> layouts_;
  std::map<std::tuple<Scalar, int, int, std::uint32_t, AlignmentRule, bool>, LayoutId> known_;
};

/// `block` is the rule that the block was laid out by. Without a device, asking for the scalar layout by name
/// is enough to get it. Refuses with "layout-forbidden", naming the innermost member at fault and the least
/// feature that would allow it.
void check_member(const LayoutTable& layouts, const Field& field, MemberPlacement member,
                  MemberPlacement previous, AlignmentRule block, bool is_uniform, const Target& target);

}  // namespace kiln::emit
