// Gives each id a hash of how it is computed. A vector's is made from its components', so a swizzle, a
// constructor and an access chain that name the same components come to the same.
#pragma once

#include <set>
#include <unordered_map>

#include "engine/layer/sources/fingerprint.hpp"
#include "engine/layer/sources/value_hash.hpp"

namespace kiln::layer {

/// It numbers strictly. LooseNumbering overrides what optimizers change.
class ValueNumbering {
 public:
  explicit ValueNumbering(const spirv::Index& index) : index_(index), values_(index.module().bound) {}
  virtual ~ValueNumbering() = default;

  /// Once. The lists are left unsorted, and the names empty.
  [[nodiscard]] Fingerprint run(spirv::Id entry);

 protected:
  using Instruction = spirv::Instruction;
  static constexpr Hash undefined = mix(spirv::Op::Undef);

  virtual Hash scalar_constant(spirv::Id type, spirv::Words bits);
  virtual Hash merged(Instruction phi);
  /// Any operation that does more than move components about.
  virtual Hash computed(Instruction instruction);
  virtual void add_effect(Hash effect);
  virtual void add_branch(Hash selector) { add_effect(mix(spirv::Op::BranchConditional, selector)); }
  /// At its function's end, when the values that come round a loop are known.
  virtual void close_phi(Instruction phi) { print_.effects.push_back(merged(phi)); }

  [[nodiscard]] const spirv::Index& index() const { return index_; }
  /// The hash of an id that a function refers to.
  Hash use(spirv::Id id);
  [[nodiscard]] static Hash operation(spirv::Op op, Hashes operands);
  Hash compose(Hashes parts);
  [[nodiscard]] Hash part(Hash whole, Hash at) const;
  /// A vector's components or a matrix's columns. 0 for any other type.
  [[nodiscard]] spirv::Word part_count(spirv::Id type) const;
  Hash in_parts(Hash whole, spirv::Id type);
  void add_store(Hash place, Hash value, spirv::Id type);
  [[nodiscard]] bool is_numbered(spirv::Id label) const { return numbered_.contains(label); }
  [[nodiscard]] Fingerprint& print() { return print_; }

 private:
  [[nodiscard]] Hash decorations_of(spirv::Id id) const;
  Hashes operands_of(Instruction instruction, std::uint32_t first);
  Hash zero_of(spirv::Id type);
  void number_global(Instruction instruction);
  void add_mode(Instruction mode);
  void note_lengths(spirv::Id type);
  void note_constant(Instruction constant);
  void add_literal(std::string text);

  void number_function(const spirv::Function& function);
  void pass_conditions(const spirv::Block& block);
  void number_instruction(Instruction instruction);
  Hash value_of(Instruction instruction);
  [[nodiscard]] Hash step_into(spirv::Id type, spirv::Word at) const;
  Hash extracted(Instruction instruction);
  Hash place_of(Instruction chain);
  Hash inserted(Hash whole, spirv::Id type, spirv::Words path, Hash value);
  void append_components(spirv::Id value, Hashes& components);
  Hash constructed(Instruction instruction);
  Hash shuffled(Instruction instruction);

  const spirv::Index& index_;
  Hashes values_;
  std::unordered_map<Hash, Hashes> composites_;
  /// Of each struct with offsets.
  std::unordered_map<spirv::Id, Hash> layouts_;
  std::set<spirv::Id> used_;
  std::unordered_map<Hash, spirv::Word> variable_counts_;
  /// By label, for each block that has been reached: the nearest branch that decides whether it runs.
  std::unordered_map<spirv::Id, Hash> conditions_;
  /// The labels of the blocks that are done.
  std::set<spirv::Id> numbered_;
  Hash condition_ = 0;
  bool is_in_function_ = false;
  Fingerprint print_;
};

}  // namespace kiln::layer
