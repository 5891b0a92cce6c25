#include "shadergen/passes/instrument/helper_invocations.hpp"

namespace kiln::instrument {

using namespace spirv;

bool reads_across_quads(const Module& module) {
  for (const Instruction instruction : module[Section::functions]) {
    const OpInfo* info = find_op(instruction.op());
    if (info == nullptr) continue;
    const std::string_view name = info->name;
    if (info->op_class == OpClass::Derivative || name.ends_with("ImplicitLod") ||
        name.ends_with("QueryLod") || name.find("Quad") != std::string_view::npos)
      return true;
  }
  return false;
}

// Derivatives are the one way across a quad that every device has. Each half of the word is exact as a float.
Id add_quad_broadcast(Rewriter& rewriter) {
  const Id whole = rewriter.type(Op::TypeInt, {32, 0});
  const Id halves = rewriter.type(Op::TypeVector, {whole, 2});
  const Id floats = rewriter.type(Op::TypeVector, {rewriter.type(Op::TypeFloat, {32}), 2});
  const Id booleans = rewriter.type(Op::TypeVector, {rewriter.type(Op::TypeBool, {}), 2});
  const Id signature = rewriter.type(Op::TypeFunction, {whole, whole});
  const Id sixteen = rewriter.uint_constant(16);
  const Id low_bits = rewriter.uint_constant(0xFFFF);

  Code& code = rewriter.append(Section::functions);
  const auto value = [&](Op op, Id type, const auto&... operands) {
    const Id result = rewriter.new_id();
    code.emit(op, type, result, operands...);
    return result;
  };
  const auto larger = [&](Id one, Id other) {
    return value(Op::Select, floats, value(Op::FOrdLessThan, booleans, one, other), other, one);
  };
  const Id function = value(Op::Function, whole, 0, signature);
  const Id given = value(Op::FunctionParameter, whole);
  code.emit(Op::Label, rewriter.new_id());
  const Id given_low = value(Op::BitwiseAnd, whole, given, low_bits);
  const Id given_high = value(Op::ShiftRightLogical, whole, given, sixteen);
  Id known = value(Op::ConvertUToF, floats, value(Op::CompositeConstruct, halves, given_low, given_high));
  for (const Op derivative : {Op::DPdxFine, Op::DPdyFine}) {
    const Id step = value(derivative, floats, known);
    known = larger(known, larger(step, value(Op::FNegate, floats, step)));
  }
  const Id found = value(Op::ConvertFToU, halves, known);
  const Id low = value(Op::CompositeExtract, whole, found, 0);
  const Id high = value(Op::ShiftLeftLogical, whole, value(Op::CompositeExtract, whole, found, 1), sixteen);
  code.emit(Op::ReturnValue, value(Op::BitwiseOr, whole, low, high));
  code.emit(Op::FunctionEnd);
  return function;
}

}  // namespace kiln::instrument
