// glslang compares vectors of specialization constants with OpAll and OpAny, which no constant may use.
#include "shadergen/passes/legalize/glslang_faults.hpp"
#include "shadergen/passes/legalize/number_writer.hpp"

namespace kiln::passes {
namespace {

constexpr Rule constant_reduction{codes::constant_reduction, "SPIR-V: OpSpecConstantOp",
                                  "do it component by component"};

}  // namespace

void expand_constant_reductions(Legalizer& legalizer) {
  const Index& index = legalizer.index();
  for (const Instruction constant : legalizer.module[Section::globals]) {
    const Op op = constant.as<Op>(3);
    if (constant.op() != Op::SpecConstantOp || (op != Op::All && op != Op::Any)) continue;
    const std::optional<NumberType> vector = number_type(index, index.type_of(constant[4]));
    if (!vector || vector->components < 2) continue;
    legalizer.report(constant_reduction, constant, "{0} is an {1}, which a constant cannot be", name_of(op));
    const Rewriter::Place place = legalizer.edit().replace(constant);
    const auto component = [&](Word number) {
      return place.value(Op::SpecConstantOp, constant[1], Op::CompositeExtract, constant[4], number);
    };
    Id so_far = component(0);
    for (Word number = 1; number < vector->components; ++number) {
      const Id next = component(number);
      const Id result = number + 1 == vector->components ? constant[2] : legalizer.edit().new_id();
      place.emit(Op::SpecConstantOp, constant[1], result, op == Op::All ? Op::LogicalAnd : Op::LogicalOr,
                 so_far, next);
      so_far = result;
    }
  }
}

}  // namespace kiln::passes
