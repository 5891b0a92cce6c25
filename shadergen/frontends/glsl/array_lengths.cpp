#include "shadergen/frontends/glsl/array_lengths.hpp"

#include <unordered_map>
#include <unordered_set>

namespace kiln::glsl {
namespace {

using namespace spirv;

/// The types of the lengths that functions compute.
std::unordered_map<Id, Id> computed_lengths(Words words) {
  std::unordered_set<Id> lengths;
  std::unordered_map<Id, Id> types;
  bool is_specialized = false;
  for (const Instruction instruction : instructions_of(words)) {
    const Op op = instruction.op();
    is_specialized |= op >= Op::SpecConstantTrue && op <= Op::SpecConstant;
    if (op == Op::TypeArray) lengths.insert(instruction[3]);
    if (op == Op::Function && !is_specialized) break;
    if ((op == Op::Load || op == Op::VectorExtractDynamic) && lengths.contains(instruction[2]))
      types.emplace(instruction[2], instruction[1]);
  }
  return types;
}

}  // namespace

void declare_array_lengths_first(std::vector<Word>& words) {
  const std::unordered_map<Id, Id> types = computed_lengths(words);
  if (types.empty()) return;
  constexpr std::size_t bound_at = 3;
  Id bound = words[bound_at];
  std::unordered_map<Id, Id> constants;
  Code mended;
  mended.append(Words(words).first(header_words));
  for (const Instruction instruction : instructions_of(words)) {
    const Id length = instruction[3];
    if (instruction.op() != Op::TypeArray || !types.contains(length)) {
      mended.append(instruction.words());
      continue;
    }
    Id& constant = constants[length];
    if (constant == 0) {
      constant = bound++;
      mended.emit(Op::SpecConstantOp, types.at(length), constant, Op::BitwiseOr, length, length);
    }
    mended.emit(Op::TypeArray, instruction[1], instruction[2], constant);
  }
  words.assign(mended.words().begin(), mended.words().end());
  words[bound_at] = bound;
}

}  // namespace kiln::glsl
