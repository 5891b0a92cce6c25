#include "shadergen/passes/optimize/strip.hpp"

#include <algorithm>
#include <unordered_set>

#include "shadergen/spirv/grammar.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln {
namespace {

using spirv::Instruction;
using spirv::Op;

bool is_debug_text(Op op) {
  constexpr std::array text{Op::SourceContinued, Op::Source,         Op::SourceExtension, Op::Line,
                            Op::NoLine,          Op::ModuleProcessed};
  return std::ranges::find(text, op) != text.end();
}

bool is_debug_name(Op op) { return op == Op::Name || op == Op::MemberName; }

}  // namespace

std::vector<spirv::Word> without_debug_text(spirv::Words words, bool keep_names) {
  const spirv::Instructions body = spirv::instructions_of(words);
  std::unordered_set<spirv::Id> debug_sets;
  std::unordered_set<spirv::Id> unused_strings;
  bool has_unknown_operands = false;
  for (const Instruction instruction : body) {
    const Op op = instruction.op();
    if (op == Op::String) unused_strings.insert(instruction[1]);
    if (op == Op::ExtInstImport && instruction.string(2).find("DebugInfo") != std::string_view::npos)
      debug_sets.insert(instruction[1]);
    if (calls_instruction_set(op) && !debug_sets.contains(instruction[3])) {
      for (const spirv::Word argument : instruction.words(5)) unused_strings.erase(argument);
    }
    has_unknown_operands |= spirv::find_op(op) == nullptr;
  }
  if (has_unknown_operands) unused_strings.clear();

  std::vector<spirv::Word> kept(words.begin(), words.begin() + spirv::header_words);
  kept.reserve(words.size());
  for (const Instruction instruction : body) {
    const Op op = instruction.op();
    const bool dropped = is_debug_text(op) || (is_debug_name(op) && !keep_names) ||
                         (op == Op::String && unused_strings.contains(instruction[1])) ||
                         (op == Op::ExtInstImport && debug_sets.contains(instruction[1])) ||
                         (calls_instruction_set(op) && debug_sets.contains(instruction[3]));
    if (!dropped) kept.insert(kept.end(), instruction.data(), instruction.data() + instruction.size());
  }
  return kept;
}

}  // namespace kiln
