// Carries the origin of each NaN beside it, without touching the value itself.
//
// Every value, variable and parameter that holds floats gets a shadow of the same type. Where a component is
// a NaN, the shadow's is the mark of the line that made it; elsewhere the shadow means nothing. Since the
// types are equal, an instruction that only moves values moves their shadows when it is repeated on them. And
// a value can serve as its own shadow: a NaN is no mark, and so says that the line is unknown.
#pragma once

#include <functional>
#include <unordered_map>

#include "shadergen/spirv/rewriter.hpp"

namespace kiln::instrument {

/// Marks are the floats from 1 up that a 16-bit float can hold, so they survive any conversion.
struct Mark {
  static constexpr spirv::Word first_bits = 0x3F800000;
  static constexpr spirv::Word unused_bits = 13;
  static constexpr spirv::Word count = 1U << 14;

  [[nodiscard]] static constexpr spirv::Word bits(spirv::Word number) {
    return first_bits + (number << unused_bits);
  }
};

class Shadows {
 public:
  using Place = spirv::Rewriter::Place;

  /// `line_here` numbers the line of the instruction that is being followed. Unless `in_shared_memory`, a NaN
  /// that is read from there starts at its reader, as one from a buffer or an image does.
  Shadows(const spirv::Index& index, spirv::Rewriter& rewriter, bool in_shared_memory,
          std::function<spirv::Word()> line_here)
      : index_(index),
        rewriter_(rewriter),
        in_shared_memory_(in_shared_memory),
        line_here_(std::move(line_here)) {}

  /// Call it with each instruction of an entry point's call tree.
  void follow(const spirv::Function& function, spirv::Instruction instruction);
  /// For a call into that tree from outside it.
  void mend_foreign_call(spirv::Instruction call);

  /// The shadow of a value that can be used at the place.
  [[nodiscard]] spirv::Id of(const Place& place, spirv::Id value);
  /// The shadow of what a pointer points at.
  [[nodiscard]] spirv::Id behind(const Place& place, spirv::Id pointer);

  /// A boolean for each component of a scalar or vector.
  [[nodiscard]] spirv::Id is_nan(const Place& place, spirv::Id value, spirv::Id type);
  /// Of a float scalar or vector, as 32-bit floats.
  [[nodiscard]] spirv::Id as_float32(const Place& place, spirv::Id value, spirv::Id type);

  /// Whether values of the type have shadows. A pointer has one if its memory does.
  [[nodiscard]] bool covers(spirv::Id type);

 private:
  void repeat(spirv::Instruction instruction);
  void derive(spirv::Instruction instruction);
  void widen_signature(spirv::Instruction function);
  void widen_call(spirv::Instruction call, const std::function<spirv::Id(spirv::Id)>& shadow);

  spirv::Id id_for(spirv::Id value);
  spirv::Id type_for(spirv::Id type);
  spirv::Id result_slot(spirv::Id function);
  spirv::Id mark_here();
  spirv::Id filled(const Place& place, spirv::Id type, spirv::Id mark);
  spirv::Id first_origin(const Place& place, spirv::Id value, spirv::Id shadow, spirv::Id type,
                         spirv::Id otherwise);
  /// A scalar or vector type with as many components as `type`.
  spirv::Id shaped_like(spirv::Id type, spirv::Id scalar);

  const spirv::Index& index_;
  spirv::Rewriter& rewriter_;
  bool in_shared_memory_;
  std::function<spirv::Word()> line_here_;
  const spirv::Id bool_type_ = rewriter_.type(spirv::Op::TypeBool, {});
  const spirv::Id float_type_ = rewriter_.type(spirv::Op::TypeFloat, {32});
  /// By value. For a function, the variable through which it returns its result's shadow.
  std::unordered_map<spirv::Id, spirv::Id> ids_;
  std::unordered_map<spirv::Id, bool> covered_;
};

}  // namespace kiln::instrument
