#pragma once

#include <vector>

#include "shadergen/spirv/rewriter.hpp"

namespace kiln::instrument {

/// Appends a function that returns nothing. Instrumentation keeps its branches in such functions, so that it
/// need not split the blocks of the code that it watches. Finish one before starting the next.
class FunctionWriter {
 public:
  /// Give `id` if code that calls the function has been written already.
  FunctionWriter(spirv::Rewriter& rewriter, std::initializer_list<spirv::Id> parameter_types,
                 spirv::Id id = 0)
      : rewriter_(rewriter),
        code_(rewriter.append(spirv::Section::functions)),
        id_(id != 0 ? id : rewriter.new_id()) {
    using spirv::Op;
    std::vector<spirv::Id> signature{rewriter.type(Op::TypeVoid, {})};
    signature.insert(signature.end(), parameter_types);
    code_.emit(Op::Function, signature[0], id_, 0, rewriter.type(Op::TypeFunction, signature));
    for (const spirv::Id type : parameter_types) parameters_.push_back(value(Op::FunctionParameter, type));
    code_.emit(Op::Label, rewriter.new_id());
  }

  [[nodiscard]] spirv::Id parameter(std::size_t position) const { return parameters_[position]; }
  [[nodiscard]] spirv::Id constant(spirv::Word value) { return rewriter_.uint_constant(value); }

  template <class... Operands>
  spirv::Id value(spirv::Op op, spirv::Id type, const Operands&... operands) {
    const spirv::Id result = rewriter_.new_id();
    code_.emit(op, type, result, operands...);
    return result;
  }

  void store(spirv::Id pointer, spirv::Id object) { code_.emit(spirv::Op::Store, pointer, object); }

  void call(spirv::Id function) {
    value(spirv::Op::FunctionCall, rewriter_.type(spirv::Op::TypeVoid, {}), function);
  }
  /// For any other instruction that has no result.
  [[nodiscard]] spirv::Code& code() { return code_; }

  template <class Body>
  void when(spirv::Id condition, const Body& body) {
    using spirv::Op;
    const spirv::Id inside = rewriter_.new_id();
    const spirv::Id after = rewriter_.new_id();
    code_.emit(Op::SelectionMerge, after, 0);
    code_.emit(Op::BranchConditional, condition, inside, after);
    code_.emit(Op::Label, inside);
    body();
    code_.emit(Op::Branch, after);
    code_.emit(Op::Label, after);
  }

  /// Runs `body`, and again as long as the condition that it returns holds.
  template <class Body>
  void repeat(const Body& body) {
    using spirv::Op;
    const spirv::Id header = rewriter_.new_id();
    const spirv::Id inside = rewriter_.new_id();
    const spirv::Id latch = rewriter_.new_id();
    const spirv::Id after = rewriter_.new_id();
    code_.emit(Op::Branch, header);
    code_.emit(Op::Label, header);
    code_.emit(Op::LoopMerge, after, latch, 0);
    code_.emit(Op::Branch, inside);
    code_.emit(Op::Label, inside);
    const spirv::Id again = body();
    code_.emit(Op::Branch, latch);
    code_.emit(Op::Label, latch);
    code_.emit(Op::BranchConditional, again, header, after);
    code_.emit(Op::Label, after);
  }

  /// Returns the function's id.
  spirv::Id finish() {
    code_.emit(spirv::Op::Return);
    code_.emit(spirv::Op::FunctionEnd);
    return id_;
  }

 private:
  spirv::Rewriter& rewriter_;
  spirv::Code& code_;
  spirv::Id id_;
  std::vector<spirv::Id> parameters_;
};

}  // namespace kiln::instrument
