// The values of a module's constants, as a driver would specialize them. SPIRV-Cross's own evaluator knows
// only 32-bit scalars, and throws at an expression such as `gl_WorkGroupSize.x * 2`.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <kiln/reflection.hpp>

#include "shadergen/spirv/index.hpp"

namespace kiln::reflection {

struct ScalarConstant {
  /// Zero-extended.
  std::uint64_t bits = 0;
  /// 1 for a boolean.
  std::uint32_t width = 32;

  [[nodiscard]] std::int64_t as_signed() const {
    const std::uint32_t spare = 64 - width;
    return static_cast<std::int64_t>(bits << spare) >> spare;
  }
};

class Constants {
 public:
  Constants(const spirv::Index& index, std::span<const SpecValue> values);

  /// Nothing if it is no scalar constant, or is undefined, as a division by zero is.
  [[nodiscard]] std::optional<ScalarConstant> scalar(spirv::Id id) const { return scalar_at(node_of(id)); }
  [[nodiscard]] std::optional<ScalarConstant> component(spirv::Id id, spirv::Word at) const {
    return scalar_at(part(node_of(id), at));
  }

  /// What a scalar OpConstant or OpSpecConstant of any kind holds, before specialization.
  [[nodiscard]] static ScalarConstant literal(const spirv::Index& index, spirv::Instruction constant);

 private:
  /// A position in nodes_. Composites share their parts, so nesting costs nothing.
  using NodeId = std::uint32_t;
  static constexpr NodeId unknown = 0;
  /// OpConstantNull of any type: its parts are itself.
  static constexpr NodeId zero = 1;

  struct Node {
    ScalarConstant scalar;
    std::vector<NodeId> parts;
  };

  [[nodiscard]] NodeId node_of(spirv::Id id) const { return id < node_ids_.size() ? node_ids_[id] : unknown; }
  [[nodiscard]] NodeId part(NodeId whole, spirv::Word at) const;
  [[nodiscard]] std::optional<ScalarConstant> scalar_at(NodeId node) const;
  NodeId add(Node node);
  NodeId declare(spirv::Instruction constant, std::span<const SpecValue> values);
  NodeId evaluate(spirv::Instruction expression);
  NodeId apply(spirv::Op op, spirv::Id type, NodeId a, NodeId b, NodeId c);
  NodeId insert(NodeId value, NodeId whole, spirv::Id type, spirv::Words path);
  NodeId shuffle(spirv::Instruction expression);

  const spirv::Index& index_;
  std::vector<Node> nodes_;
  std::vector<NodeId> node_ids_;
};

}  // namespace kiln::reflection
