#include "shadergen/passes/instrument/source_lines.hpp"

namespace kiln::instrument {
namespace {

using namespace spirv;

constexpr Word debug_line = 103;
constexpr Word debug_no_line = 104;

}  // namespace

bool SourceLines::is_marker(Instruction instruction) const {
  if (instruction.op() != Op::ExtInst) return instruction.op() == Op::Line || instruction.op() == Op::NoLine;
  return (instruction[4] == debug_line || instruction[4] == debug_no_line) &&
         index_.definition(instruction[3]).string(2).starts_with("NonSemantic.Shader.DebugInfo.");
}

void SourceLines::follow(Instruction instruction) {
  const Op op = instruction.op();
  if (op != Op::FunctionEnd && !is_marker(instruction)) return;
  file_ = line_ = 0;
  if (op == Op::Line) {
    file_ = instruction[1];
    line_ = instruction[2];
  } else if (op == Op::ExtInst && instruction[4] == debug_line) {
    const Instruction debug_source = index_.definition(instruction[5]);
    file_ = debug_source[5];
    line_ = word(index_.constant_value(instruction[6]).value_or(0));
  }
}

}  // namespace kiln::instrument
