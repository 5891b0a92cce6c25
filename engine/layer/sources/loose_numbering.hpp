// Value numbering for optimized code. It works on components, obeys the laws of algebra, and sees which
// values a branch chooses among, but not the branch.
#pragma once

#include "engine/layer/sources/algebra.hpp"
#include "engine/layer/sources/value_numbering.hpp"

namespace kiln::layer {

class LooseNumbering final : public ValueNumbering {
 public:
  using ValueNumbering::ValueNumbering;

 private:
  Hash scalar_constant(spirv::Id type, spirv::Words bits) override;
  Hash merged(Instruction phi) override;
  Hash computed(Instruction instruction) override;
  void add_effect(Hash effect) override { print().effects.push_back(effect); }
  void add_branch(Hash /*selector*/) override {}
  void close_phi(Instruction phi) override;

  Hash chosen(const Hashes& values, spirv::Id type);
  Hashes incoming_values(Instruction phi);
  [[nodiscard]] bool works_on_components(Instruction instruction) const;
  Hash scalar_result(Instruction instruction, Hashes x);

  Algebra algebra_;
  std::unordered_map<Hash, std::set<Hash>> choices_;
  /// The hash of each phi that a later block feeds.
  std::unordered_map<spirv::Id, Hash> loop_variables_;
};

}  // namespace kiln::layer
