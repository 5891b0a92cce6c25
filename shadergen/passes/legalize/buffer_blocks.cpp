// SPIR-V 1.4 removed BufferBlock. One Uniform pointer type may serve both a storage buffer and a real uniform
// block, so it is values that move to StorageBuffer, and not types.
#include <unordered_map>

#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr const char* spirv_decorations = "SPIR-V: Decoration";
constexpr Rule buffer_block{codes::buffer_block, spirv_decorations, "use Block and StorageBuffer"};
constexpr Rule buffer_block_mixed{codes::buffer_block_mixed, spirv_decorations};

bool derives_pointer(Op op) {
  return op == Op::AccessChain || op == Op::InBoundsAccessChain || op == Op::PtrAccessChain ||
         op == Op::InBoundsPtrAccessChain || op == Op::CopyObject;
}

class BufferMover {
 public:
  explicit BufferMover(Legalizer& legalizer)
      : legalizer_(legalizer),
        index_(legalizer.index()),
        edit_(legalizer.edit()),
        moved_(legalizer.module.bound) {}

  void move_all() {
    for (const Instruction global : legalizer_.module[Section::globals]) {
      if (global.op() == Op::Variable && is_uniform_pointer(global[1]) &&
          index_.has_decoration(index_.without_arrays(index_.pointee_of(global[2])),
                                Decoration::BufferBlock)) {
        move_variable(global);
      }
    }
    for (const Function& function : index_.functions()) trace_flows(function);
    spread();
    for (const Flow& flow : merges_) {
      if (moved_[flow.to]) join(flow);
    }
    for (const Function& function : index_.functions()) retype(function);
  }

 private:
  /// The operand at a word of `user` becomes the pointer `to`. A function's id stands for what it returns.
  struct Flow {
    Instruction user;
    std::uint32_t at;
    Id to;
  };

  [[nodiscard]] bool is_uniform_pointer(Id type) const {
    const Instruction pointer = index_.definition(type);
    return pointer.op() == Op::TypePointer && pointer.as<StorageClass>(2) == StorageClass::Uniform;
  }

  void mark(Id value) {
    if (moved_[value]) return;
    moved_[value] = true;
    pending_.push_back(value);
  }

  void move_variable(Instruction variable) {
    Id& type = new_types_[variable[1]];
    if (type == 0) {
      type = edit_.new_id();
      edit_.before(variable).emit(Op::TypePointer, type, StorageClass::StorageBuffer,
                                  index_.pointee_of(variable[2]));
    }
    edit_.replace(variable).emit(Op::Variable, type, variable[2], StorageClass::StorageBuffer,
                                 variable.words(4));
    mark(variable[2]);
  }

  Id moved_type(Id old_type) {
    Id& type = new_types_[old_type];
    if (type == 0) type = edit_.pointer_type(StorageClass::StorageBuffer, index_.definition(old_type)[3]);
    return type;
  }

  [[nodiscard]] static std::vector<Instruction> parameters_of(const Function& function) {
    std::vector<Instruction> parameters;
    for (const Instruction instruction : function.code) {
      if (instruction.op() == Op::Label) break;
      if (instruction.op() == Op::FunctionParameter) parameters.push_back(instruction);
    }
    return parameters;
  }

  void add_flow(const Flow& flow, bool merges) {
    if (!is_uniform_pointer(index_.type_of(flow.to))) return;
    flows_.emplace(flow.user[flow.at], flow.to);
    if (merges) merges_.push_back(flow);
  }

  void trace_flows(const Function& function) {
    for (const Instruction user : function.code) {
      const Op op = user.op();
      if (derives_pointer(op) || op == Op::FunctionCall) add_flow({user, 3, user[2]}, false);
      if (op == Op::ReturnValue) add_flow({user, 1, function.id}, true);
      if (op == Op::Select || op == Op::Phi) {
        for (std::uint32_t at = op == Op::Phi ? 3 : 4; at < user.size(); at += op == Op::Phi ? 2 : 1)
          add_flow({user, at, user[2]}, true);
      }
      if (const Function* callee = op == Op::FunctionCall ? index_.function(user[3]) : nullptr) {
        std::uint32_t at = 4;
        for (const Instruction parameter : parameters_of(*callee)) add_flow({user, at++, parameter[2]}, true);
      }
    }
  }

  void spread() {
    while (!pending_.empty()) {
      const auto [first, last] = flows_.equal_range(pending_.back());
      pending_.pop_back();
      for (auto flow = first; flow != last; ++flow) mark(flow->second);
    }
  }

  /// Where pointers meet, all must move.
  void join(const Flow& flow) {
    // Choosing or passing a pointer into StorageBuffer takes this.
    if (!declares(legalizer_.module, Capability::VariablePointersStorageBuffer) &&
        !std::exchange(declared_, true)) {
      edit_.append(Section::capabilities).emit(Op::Capability, Capability::VariablePointersStorageBuffer);
    }
    const Id from = flow.user[flow.at];
    if (moved_[from]) return;
    const Op source = index_.definition(from).op();
    if (source == Op::Undef || source == Op::ConstantNull) {
      const Id type = moved_type(index_.type_of(flow.to));
      edit_.set_word(flow.user, flow.at, source == Op::Undef ? edit_.undefined(type) : edit_.null(type));
      // There is no such thing as a null pointer into a uniform block.
      if (source == Op::ConstantNull) edit_.remove(index_.definition(from));
    } else {
      legalizer_.report(buffer_block_mixed, flow.to,
                        "{0} may point into a uniform block or a storage buffer, which from SPIR-V 1.4 are "
                        "separate storage classes");
    }
  }

  void retype(const Function& function) {
    for (const Instruction instruction : function.code) {
      if (moved_[result_of(instruction)]) edit_.set_word(instruction, 1, moved_type(instruction[1]));
    }
    const Instruction header = index_.definition(function.id);
    bool changed = moved_[function.id];
    std::vector<Word> signature{header[1]};
    for (const Instruction parameter : parameters_of(function)) {
      changed |= moved_[parameter[2]];
      signature.push_back(parameter[1]);
    }
    if (changed && signature.size() + 2 <= max_instruction_words)
      edit_.set_word(header, 4, edit_.type(Op::TypeFunction, signature));
  }

  Legalizer& legalizer_;
  const Index& index_;
  Rewriter& edit_;
  /// By id.
  std::vector<bool> moved_;
  std::vector<Id> pending_;
  std::unordered_multimap<Id, Id> flows_;
  std::vector<Flow> merges_;
  /// By the Uniform pointer type.
  std::unordered_map<Id, Id> new_types_;
  bool declared_ = false;
};

}  // namespace

void move_buffer_blocks(Legalizer& legalizer) {
  if (legalizer.below(4)) return;
  bool found = false;
  for (const Instruction annotation : legalizer.module[Section::annotations]) {
    if (!applies(annotation, Decoration::BufferBlock)) continue;
    legalizer.report(buffer_block, annotation[1], "{0} is a BufferBlock, which SPIR-V 1.4 removed");
    legalizer.edit().replace(annotation).emit(Op::Decorate, annotation[1], Decoration::Block);
    found = true;
  }
  if (found) BufferMover(legalizer).move_all();
}

}  // namespace kiln::passes
