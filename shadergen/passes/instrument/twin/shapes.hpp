// How `trace_flow` lays a type's scalars in a row, and in what order it walks a function's blocks.
#pragma once

#include <unordered_map>

#include "shadergen/spirv/index.hpp"

namespace kiln::instrument {

class Shapes {
 public:
  struct Part {
    std::uint32_t first = 0;
    std::uint32_t width = 0;
    /// False if it lies within a large or unsized composite, which counts as one scalar.
    bool is_exact = true;
  };

  explicit Shapes(const spirv::Index& index) : index_(index), widths_(index.module().bound) {}

  /// How many scalars stand for a value of the type: at least one.
  std::uint32_t width(spirv::Id type);
  /// Where the indices lead, among the scalars of a type.
  Part part(spirv::Id type, spirv::Words indices);

  /// Whether it is a float, or a vector or matrix of them.
  [[nodiscard]] bool is_float(spirv::Id type) const {
    return index_.scalar_of(type).op() == spirv::Op::TypeFloat;
  }
  [[nodiscard]] bool holds_position(spirv::Id variable) const;

  /// Each construct's blocks come before its continue block, and that before its merge block.
  const std::vector<const spirv::Block*>& structured_order(const spirv::Function& function);

 private:
  /// 0 if it counts as one scalar though it has parts.
  std::uint32_t count_scalars(spirv::Instruction type);

  const spirv::Index& index_;
  /// By id: one more than `count_scalars`, or 0 until it is asked for.
  std::vector<std::uint32_t> widths_;
  std::unordered_map<spirv::Id, std::vector<const spirv::Block*>> orders_;
};

}  // namespace kiln::instrument
