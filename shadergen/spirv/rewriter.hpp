// Edits a module through its index.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <unordered_map>
#include <vector>

#include "shadergen/spirv/index.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::spirv {

/// Collects edits and makes them all in `commit`, so a pass can edit as it iterates, and the index stays
/// good until then. Code written at one place keeps the order in which it was written.
///
/// New code may hold terminators and labels, which splits its block. `commit` then mends every OpPhi: a
/// value that came from the block comes from those of its parts that still branch there, a lost edge loses
/// its value, and a new edge brings an OpUndef. A loop header must keep its OpLoopMerge in its first part.
class Rewriter {
  enum class Slot : std::uint8_t { before, instead, after };

 public:
  /// A place to write at. It stays usable while other places are written to.
  class Place {
   public:
    /// As Code::emit.
    template <class... Operands>
    void emit(Op op, const Operands&... operands) const {
      const std::size_t start = rewriter_->written_.size();
      rewriter_->written_.emit(op, operands...);
      rewriter_->edits_.push_back({anchor_, slot_, word(start), word(rewriter_->written_.size() - start)});
    }

    /// Emits an instruction with a type and a new result, and returns that.
    template <class... Operands>
    [[nodiscard]] Id value(Op op, Id type, const Operands&... operands) const {
      const Id result = rewriter_->new_id();
      emit(op, type, result, operands...);
      return result;
    }

   private:
    friend Rewriter;
    Place(Rewriter* rewriter, const Word* anchor, Slot slot)
        : rewriter_(rewriter), anchor_(anchor), slot_(slot) {}

    Rewriter* rewriter_;
    const Word* anchor_;
    Slot slot_;
  };

  Rewriter(Module& module, const Index& index) : module_(module), index_(index) {}

  Id new_id() { return module_.new_id(); }

  /// Before a terminator means before its merge instruction, as nothing may part the two.
  Place before(Instruction instruction);
  Place after(Instruction instruction) { return {this, instruction.data(), Slot::after}; }
  /// Removes the instruction. What is written to the place stands in its stead.
  Place replace(Instruction instruction);
  /// Also removes the names and decorations of its result.
  void remove(Instruction instruction);
  /// Where to compute the operand at a word of `user`: before it, or for an OpPhi at the end of the block
  /// that the value comes from.
  Place before_use(Instruction user, std::uint32_t at);
  /// In a function's entry block, after its variables.
  Place start_of(const Function& function);
  /// The end of a section.
  Code& append(Section section) { return appended_[word(section)]; }

  /// Adds a decoration that has no parameters.
  void decorate(Id target, Decoration decoration, Word member = no_member);

  /// Overwrites a word at once.
  void set_word(Instruction instruction, std::uint32_t at, Word value);

  /// These find an equal, undecorated declaration, or else add one at the end of the globals. Add a type
  /// that you will decorate through `append` instead.
  Id type(Op op, std::initializer_list<Word> operands) { return declare(op, 0, operands); }
  Id type(Op op, Words operands) { return declare(op, 0, operands); }
  Id pointer_type(StorageClass storage, Id pointee) {
    return type(Op::TypePointer, {word(storage), pointee});
  }
  Id constant(Id type, Word bits) { return declare(Op::Constant, type, {&bits, 1}); }
  Id null(Id type) { return declare(Op::ConstantNull, type, {}); }
  Id uint_constant(Word value) { return constant(type(Op::TypeInt, {32, 0}), value); }
  Id true_constant() { return declare(Op::ConstantTrue, type(Op::TypeBool, {}), {}); }
  Id undefined(Id type) { return declare(Op::Undef, type, {}); }

  /// Returns whether anything changed. If so, the index and this rewriter are spent.
  bool commit();

 private:
  struct Edit {
    const Word* anchor;
    Slot slot;
    /// A run of written_.
    std::uint32_t start;
    std::uint32_t size;
  };

  Id declare(Op op, Id type, Words operands);
  void remove_annotations();
  [[nodiscard]] bool edits_control_flow() const;
  [[nodiscard]] Code edited(const Code& section) const;
  [[nodiscard]] Code with_mended_phis(const Code& functions);

  Module& module_;
  const Index& index_;
  Code written_;
  std::vector<Edit> edits_;
  std::array<Code, section_count> appended_;
  std::vector<Id> removed_ids_;
  /// By opcode, type and operands. Filled at the first use.
  std::map<std::vector<Word>, Id> declarations_;
  /// By terminator. Filled at the first use.
  std::unordered_map<const Word*, Instruction> merges_;
  bool merges_listed_ = false;
  bool overwritten_ = false;
  bool retargeted_branch_ = false;
};

}  // namespace kiln::spirv
