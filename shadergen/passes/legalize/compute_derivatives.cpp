// GL_NV_compute_shader_derivatives defines derivatives as 0 in a shader that declares no derivative group.
// glslang emits the instructions all the same, which SPIR-V forbids.
#include "shadergen/passes/legalize/glslang_faults.hpp"

namespace kiln::passes {
namespace {

bool lacks_derivative_group(const Module& module, const EntryPoint& entry) {
  using enum ExecutionModel;
  const Code& modes = module[Section::execution_modes];
  return (entry.model == GLCompute || entry.model == MeshEXT || entry.model == TaskEXT) &&
         !find_mode(modes, entry.function, ExecutionMode::DerivativeGroupQuadsKHR) &&
         !find_mode(modes, entry.function, ExecutionMode::DerivativeGroupLinearKHR);
}

}  // namespace

void zero_ungrouped_derivatives(Legalizer& legalizer) {
  if (legalizer.provenance != Provenance::compiled || !is_from_glslang(legalizer.module)) return;
  for (const Instruction entry : legalizer.module[Section::entry_points]) {
    if (!lacks_derivative_group(legalizer.module, EntryPoint(entry))) return;
  }
  for (const Instruction instruction : legalizer.module[Section::functions]) {
    if (instruction.op() < Op::DPdx || instruction.op() > Op::FwidthCoarse) continue;
    const Id zero = legalizer.edit().null(instruction[1]);
    legalizer.edit().replace(instruction).emit(Op::CopyObject, instruction[1], instruction[2], zero);
  }
}

}  // namespace kiln::passes
