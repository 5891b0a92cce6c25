// An instruction, as the optimizer holds it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "shadergen/spirv/instruction.hpp"

namespace kiln::ssa {

using spirv::Id;
using spirv::Op;
using spirv::Word;
using spirv::word;
using spirv::Words;

/// Each function numbers its own instructions from 0, with this bit set. A table over them is then a plain
/// array, whose size is the function's and not the module's.
inline constexpr Id local_bit = Id{1} << 31;

constexpr bool is_local(Id id) { return (id & local_bit) != 0; }

/// Every instruction has an id here, whether or not it has a result.
struct Node {
  /// OpNop once it has been removed.
  Op op = Op::Nop;
  /// Of an OpFunctionCall. Its copies inherit the plan with it.
  bool is_to_be_inlined = false;
  Id type = 0;
  /// What follows the type and the result.
  std::span<Word> operands{};
  /// A bit for each operand that is no id. The last two bits repeat, in turn, for all further operands.
  std::uint32_t literals = 0;
  /// For Globals::decorations. Equal lists have equal numbers, and the empty one has 0.
  std::uint32_t decorations = 0;
  /// A place in Program::lines, or 0.
  std::uint32_t line = 0;
  /// The id that it had in the input, which finds its name.
  Id original = 0;
  /// The value that stands for it once it has been removed.
  Id replacement = 0;

  /// Operands past the end read as 0, and id 0 is an OpNop, so following the ids of an invalid module is
  /// safe.
  Word operator[](std::size_t at) const { return at < operands.size() ? operands[at] : 0; }
  [[nodiscard]] Words from(std::size_t at) const {
    return at < operands.size() ? operands.subspan(at) : Words();
  }
  [[nodiscard]] bool is_literal(std::size_t at) const {
    return (literals >> (at < 32 ? at : 30 + at % 2) & 1) != 0;
  }

  /// Calls `visit(operand)` for each that is an id, by reference.
  template <class Visit>
  void for_each_id(const Visit& visit) const {
    for (std::size_t at = 0; at < operands.size(); ++at) {
      if (!is_literal(at)) visit(operands[at]);
    }
  }
};

/// Node::literals, for the instructions that passes make.
constexpr std::uint32_t literals_of(Op op) {
  switch (op) {
    case Op::Constant:
    case Op::TypeInt:
    case Op::Decorate:
      return ~0U;
    case Op::CompositeExtract:
    case Op::TypeVector:
    case Op::Switch:
      return ~1U;
    case Op::CompositeInsert:
    case Op::VectorShuffle:
      return ~3U;
    case Op::Phi:
      return 0xAAAAAAAA;
    case Op::Variable:
    case Op::TypePointer:
      return 1;
    default:
      return 0;
  }
}

/// Nodes never move, so a pass may add some while it holds others.
class NodeList {
 public:
  [[nodiscard]] std::uint32_t size() const { return size_; }
  Node& operator[](std::uint32_t at) const { return (*chunks_[at / chunk_size])[at % chunk_size]; }

  std::uint32_t add(const Node& node) {
    if (size_ % chunk_size == 0) chunks_.push_back(std::make_unique<std::array<Node, chunk_size>>());
    (*this)[size_] = node;
    return size_++;
  }

 private:
  static constexpr std::uint32_t chunk_size = 32;
  std::vector<std::unique_ptr<std::array<Node, chunk_size>>> chunks_;
  std::uint32_t size_ = 0;
};

}  // namespace kiln::ssa
