// All that functions share: types, constants, global variables and decorations.
#pragma once

#include <cstdint>
#include <map>
#include <memory_resource>
#include <optional>
#include <unordered_map>
#include <vector>

#include <kiln/target.hpp>

#include "shadergen/passes/optimize/evaluate.hpp"
#include "shadergen/passes/optimize/node.hpp"

namespace kiln::ssa {

/// What the decorations of one id amount to, as bits.
enum Trait : std::uint32_t {
  relaxed_precision = 1,
  /// NoContraction, NoSignedWrap and NoUnsignedWrap, which say nothing once the instruction is gone.
  arithmetic_hint = 2,
  non_uniform = 4,
  /// Aliased and Restrict, with their forms for pointers.
  aliasing = 8,
  /// NonWritable and NonReadable.
  access_limit = 16,
  /// Volatile, Coherent, or a built-in that changes as the shader runs.
  changes_unseen = 32,
  buffer_block = 64,
  other_trait = 128,
};

/// What passes ask of a type. One that they do not know, such as a cooperative matrix, has the defaults.
struct Shape {
  /// Members, elements, columns or components. 0 if a specialization constant decides it.
  std::uint32_t parts = 0;
  /// The scalars and vectors in it, at any depth. It saturates.
  std::uint32_t leaves = 1;
  /// Made of nothing but numbers, booleans and device addresses, so that it may go through an OpPhi.
  bool is_data = false;
  /// Some member has the trait `changes_unseen`.
  bool is_volatile = false;
};

class Globals {
 public:
  Globals();

  Version version;
  /// The import of GLSL.std.450, if there is one.
  Id glsl_set = 0;
  /// The module may ask for another rounding, or for subnormals to be flushed.
  bool has_float_controls = false;
  /// Some memory is Volatile or Coherent, so a pointer of unknown origin may lead there.
  bool has_volatile_memory = false;

  /// Anything but a global gives an OpNop.
  Node& operator[](Id id) const { return nodes_[id < bound() ? id : 0]; }
  /// Every global's id is below it.
  [[nodiscard]] Id bound() const { return nodes_.size(); }
  /// Each comes after what it is made of.
  [[nodiscard]] const std::vector<Id>& in_order() const { return order_; }

  /// Words that last as long as this object. All nodes keep their operands here.
  std::span<Word> allocate(std::size_t count);
  std::span<Word> keep(Words words);

  /// An id for `define`.
  Id reserve();
  void define(Id id, const Node& node);
  /// An equal type or constant that has no decorations, or 0.
  [[nodiscard]] Id find(Op op, Id type, Words operands) const;
  /// The same, added if there is none.
  Id declare(Op op, Id type, Words operands = {});

  Id undefined(Id type) { return declare(Op::Undef, type); }
  Id bool_type() { return declare(Op::TypeBool, 0); }
  Id pointer_type(spirv::StorageClass storage, Id pointee);
  Id constant(Id scalar_type, std::uint64_t bits);

  [[nodiscard]] Shape shape(Id type) const { return shapes_[type < bound() ? type : 0]; }
  /// 0 unless the type is a vector.
  [[nodiscard]] std::uint32_t lanes(Id type) const {
    return (*this)[type].op == Op::TypeVector ? shape(type).parts : 0;
  }
  /// 0 if there is no such part.
  [[nodiscard]] Id part_type(Id type, Word part) const;
  /// 0 unless the type is a typed pointer.
  [[nodiscard]] Id pointee(Id type) const {
    return (*this)[type].op == Op::TypePointer ? (*this)[type][1] : 0;
  }
  [[nodiscard]] Id without_arrays(Id type) const;
  /// Nothing for numbers of fewer than 32 bits, of which a module may be unable to have constants.
  [[nodiscard]] std::optional<spirv::ScalarType> scalar_type(Id type) const;

  /// Specialization constants and OpUndef do not count, here or below.
  [[nodiscard]] bool is_constant(Id id) const;
  [[nodiscard]] std::optional<spirv::Scalar> scalar(Id id) const;
  /// A member, element, column or component of a constant, or 0.
  Id constant_part(Id id, Word part);

  /// The number of a list of decorations, each without its target.
  std::uint32_t add_decorations(const std::vector<Node>& list);
  std::uint32_t only(spirv::Decoration decoration);
  [[nodiscard]] std::span<const Node> decorations(const Node& node) const {
    return decorations_[node.decorations].list;
  }
  [[nodiscard]] bool has_trait(const Node& node, std::uint32_t traits) const {
    return (decorations_[node.decorations].traits & traits) != 0;
  }
  /// Whether its decorations mean something that would be lost if another value stood for it.
  [[nodiscard]] bool is_pinned(const Node& node) const {
    return has_trait(node, ~std::uint32_t{relaxed_precision | arithmetic_hint});
  }
  /// The decorations for a value that is to be as precise as this one.
  std::uint32_t precision_of(const Node& node);

 private:
  struct Decorations {
    std::vector<Node> list;
    std::uint32_t traits = 0;
  };

  [[nodiscard]] Shape measure(const Node& type) const;

  std::pmr::monotonic_buffer_resource arena_;
  NodeList nodes_;
  std::vector<Shape> shapes_;
  std::vector<Id> order_;
  /// By hash.
  std::unordered_multimap<std::uint64_t, Id> declarations_;
  std::vector<Decorations> decorations_;
  std::map<std::vector<Word>, std::uint32_t> decoration_numbers_;
  std::uint32_t relaxed_ = 0;
};

[[nodiscard]] inline std::uint64_t hash_of(Op op, Id type, Words operands) {
  std::uint64_t hash = std::uint64_t{type} << 16 | word(op);
  for (const Word operand : operands) hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15 + operand;
  return (hash ^ hash >> 29) * 0x9E3779B97F4A7C15 >> 16;
}

}  // namespace kiln::ssa
