#include "shadergen/passes/instrument/twin/constant_uses.hpp"

#include <algorithm>

namespace kiln::instrument {
namespace {

using namespace spirv;

/// Appends the scalars of `part.scalar`. Returns false if it holds anything else, or would pass `limit`.
bool append_scalars(const Index& index, Number part, std::size_t limit, std::vector<Number>& numbers) {
  switch (part.scalar.op()) {
    case Op::Constant:
    case Op::ConstantTrue:
    case Op::ConstantFalse:
    case Op::SpecConstant:
    case Op::SpecConstantTrue:
    case Op::SpecConstantFalse:
      numbers.push_back(part);
      return numbers.size() <= limit;
    case Op::ConstantComposite:
    case Op::SpecConstantComposite:
      return part.scalar.size() > 3 && std::ranges::all_of(part.scalar.words(3), [&](Id id) {
               return append_scalars(index, {part.user, part.at, index.definition(id)}, limit, numbers);
             });
    default:
      return false;
  }
}

}  // namespace

std::vector<Number> numbers_of(const Index& index) {
  std::vector<Number> numbers;
  const auto list = [&](Instruction user, std::uint32_t at) {
    const std::size_t start = numbers.size();
    if (!append_scalars(index, {user, at, index.definition(user[at])}, start + max_numbers_in_a_constant,
                        numbers))
      numbers.resize(start);
  };
  for (const Instruction global : index.module()[Section::globals]) {
    if (global.op() == Op::Variable) list(global, 4);
  }
  for (const Instruction instruction : index.module()[Section::functions])
    index.for_each_id(instruction, [&](std::uint32_t at) { list(instruction, at); });
  return numbers;
}

}  // namespace kiln::instrument
