// A mesh shader's outputs can only be written.
#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr Rule mesh_output_read{codes::interface_invalid, "VUID-StandaloneSpirv-MeshEXT-07107"};

}  // namespace

void check_mesh_outputs(Legalizer& legalizer) {
  for (const Instruction entry : legalizer.module[Section::entry_points]) {
    if (entry.as<ExecutionModel>(1) != ExecutionModel::MeshEXT) continue;
    for (const Function* function : legalizer.index().call_tree(entry[2])) {
      for (const Instruction read : function->code) {
        const Id source = read.op() == Op::Load ? read[3] : read.op() == Op::CopyMemory ? read[2] : 0;
        if (legalizer.index().storage_of(source) != StorageClass::Output) continue;
        legalizer.report(
            mesh_output_read, read,
            "{0} reads an output, which a mesh shader may only write; keep the value in a variable");
      }
    }
  }
}

}  // namespace kiln::passes
