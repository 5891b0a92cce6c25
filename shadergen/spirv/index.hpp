// Where everything in a module is. Passes share one, and build it anew after a rewrite.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shadergen/spirv/grammar.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::spirv {

/// In place of a member's number: the decoration is on the id itself.
inline constexpr Word no_member = ~Word{0};

/// False for the extended instruction sets whose arguments are all ids.
[[nodiscard]] bool has_literal_arguments(std::string_view instruction_set);

struct Block {
  Id label = 0;
  /// From the OpLabel through the terminator.
  Instructions code;
  /// OpSelectionMerge or OpLoopMerge, if there is one.
  Instruction merge;
  Instruction terminator;
};

struct Function {
  Id id = 0;
  /// From the OpFunction through the OpFunctionEnd.
  Instructions code;
  /// The entry block first. Empty for an import.
  std::span<const Block> blocks;
  /// Its OpFunctionCall instructions.
  std::span<const Instruction> calls;
};

/// An OpEntryPoint's operands.
struct EntryPoint {
  explicit EntryPoint(Instruction instruction)
      : model(instruction.as<ExecutionModel>(1)),
        function(instruction[2]),
        name(instruction.string(3)),
        interface(instruction.words(3 + string_words(name))) {}

  ExecutionModel model;
  Id function;
  std::string_view name;
  Words interface;
};

/// One decoration of an id or a member, however it was applied.
struct Annotation {
  Decoration decoration{};
  Word member = no_member;
  /// The instruction that holds it. For one applied through a group, that is the group's.
  Instruction instruction;
  Words parameters;
};

/// Views into a module that was parsed or built by Kiln. A change to a section voids the views into that
/// section. Any id may be asked about: one that is not defined gives a false Instruction, null or 0.
class Index {
 public:
  explicit Index(const Module& module);
  Index(const Index&) = delete;
  Index& operator=(const Index&) = delete;
  Index(Index&&) = default;
  Index& operator=(Index&&) = default;
  ~Index() = default;

  [[nodiscard]] const Module& module() const { return *module_; }

  [[nodiscard]] Instruction definition(Id id) const { return entry(id).definition; }
  /// The type of a value.
  [[nodiscard]] Id type_of(Id value) const { return result_type_of(definition(value)); }
  /// The type that a pointer value points at.
  [[nodiscard]] Id pointee_of(Id pointer) const;
  [[nodiscard]] StorageClass storage_of(Id pointer) const {
    return definition(type_of(pointer)).as<StorageClass>(2);
  }
  /// A type without its array dimensions.
  [[nodiscard]] Id without_arrays(Id type) const;
  /// The type of a composite type's member, element, column or component.
  [[nodiscard]] Id part_type(Id type, Word part) const;
  /// The scalar type inside a vector or matrix type, or else the type itself.
  [[nodiscard]] Instruction scalar_of(Id type) const;
  /// The bits of an OpConstant or OpConstantNull. Specialization constants have none.
  [[nodiscard]] std::optional<std::uint64_t> constant_value(Id id) const;

  template <class Visit>
  void for_each_annotation(Id target, const Visit& visit) const {
    for (std::uint32_t link = entry(target).annotations; link != 0; link = annotations_[link - 1].next) {
      visit(annotations_[link - 1].annotation);
    }
  }
  [[nodiscard]] const Annotation* find_annotation(Id target, Decoration decoration,
                                                  Word member = no_member) const;
  [[nodiscard]] bool has_decoration(Id target, Decoration decoration, Word member = no_member) const {
    return find_annotation(target, decoration, member) != nullptr;
  }
  /// The decoration's first parameter.
  [[nodiscard]] std::optional<Word> decoration_value(Id target, Decoration decoration,
                                                     Word member = no_member) const;

  /// Its OpName, or empty. This searches, so it is for messages and not for loops.
  [[nodiscard]] std::string_view name(Id id) const;
  /// For messages: "'colour' (%12)", or "%12".
  [[nodiscard]] std::string describe(Id id) const;

  [[nodiscard]] std::span<const Function> functions() const { return functions_; }
  [[nodiscard]] const Function* function(Id id) const;
  [[nodiscard]] const Block* block(Id label) const;
  /// The function and all that it calls, however indirectly, once each.
  [[nodiscard]] std::vector<const Function*> call_tree(Id root) const;

  [[nodiscard]] OperandContext context_of(Instruction instruction) const {
    const Op op = instruction.op();
    return op == Op::Switch || op == Op::ExtInst ? look_up_context(instruction) : OperandContext{};
  }

  /// As the free for_each_id. It reads the definitions of selectors and instruction sets, so renumber a copy.
  template <class Visit>
  bool for_each_id(Instruction instruction, const Visit& visit) const {
    return spirv::for_each_id(instruction, context_of(instruction), visit);
  }

  /// Calls `visit(label)` for each of a terminator's targets, with repeats.
  template <class Visit>
  void for_each_successor(Instruction terminator, const Visit& visit) const {
    const Op op = terminator.op();
    if (op != Op::Branch && op != Op::BranchConditional && op != Op::Switch) return;
    for_each_id(terminator, [&](std::uint32_t at) {
      if (at > 1 || op == Op::Branch) visit(terminator[at]);
    });
  }

 private:
  struct Entry {
    Instruction definition;
    /// One more than the position of its latest annotation.
    std::uint32_t annotations = 0;
    /// A function's or a block's position in its list. For an instruction set, 1 if it has literal arguments.
    std::uint32_t position = 0;
  };
  struct AnnotationLink {
    Annotation annotation;
    std::uint32_t next = 0;
  };

  /// Entry 0 stays empty.
  [[nodiscard]] const Entry& entry(Id id) const { return entries_[id < entries_.size() ? id : 0]; }
  [[nodiscard]] OperandContext look_up_context(Instruction instruction) const;
  void define(Instruction instruction);
  void annotate(Id target, const Annotation& annotation);
  void apply_group(Id group, Id target, Word member);
  void index_annotations();
  void index_functions();

  const Module* module_;
  std::vector<Entry> entries_;
  std::vector<AnnotationLink> annotations_;
  std::vector<Function> functions_;
  std::vector<Block> blocks_;
  std::vector<Instruction> calls_;
};

}  // namespace kiln::spirv
