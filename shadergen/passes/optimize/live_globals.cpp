// Finds the types, constants and variables that the output still needs.
#include <algorithm>

#include "shadergen/passes/optimize/program.hpp"
#include "shadergen/spirv/grammar.hpp"

namespace kiln::ssa {
namespace {

using spirv::BuiltIn;
using spirv::Decoration;
using spirv::StorageClass;

/// Whether the host or the pipeline notices a global with this decoration, even if no code uses it.
bool is_noticed(const Node& decoration) {
  if (decoration.op != Op::Decorate) return false;
  const auto kind = static_cast<Decoration>(decoration[0]);
  if (kind != Decoration::BuiltIn)
    return kind == Decoration::SpecId || kind == Decoration::PassthroughNV || kind == Decoration::Sample;
  // The last two, like Sample, make the shader run once for each sample.
  const auto built_in = static_cast<BuiltIn>(decoration[1]);
  return built_in == BuiltIn::WorkgroupSize || built_in == BuiltIn::SampleId ||
         built_in == BuiltIn::SamplePosition;
}

/// NVIDIA's ray tracing instructions find their variables by location, and not by id.
bool finds_payloads_by_location(const spirv::Module& module) {
  for (const spirv::Instruction declaration : module[spirv::Section::capabilities]) {
    const auto capability = declaration.as<spirv::Capability>(1);
    if (capability == spirv::Capability::RayTracingNV ||
        capability == spirv::Capability::RayTracingMotionBlurNV)
      return true;
  }
  return false;
}

bool is_always_live(const Program& program, const Node& global) {
  if (std::ranges::any_of(program.globals.decorations(global), is_noticed)) return true;
  if (!spirv::is_variable(global.op))
    return global.op == Op::String || spirv::calls_instruction_set(global.op);
  // The next stage may read an output that this one never writes.
  const auto storage = static_cast<StorageClass>(global[0]);
  return storage == StorageClass::Output ||
         ((storage == StorageClass::RayPayloadKHR || storage == StorageClass::CallableDataKHR) &&
          finds_payloads_by_location(program.input));
}

}  // namespace

std::vector<bool> find_live_globals(const Program& program) {
  const Globals& globals = program.globals;
  std::vector<bool> live(globals.bound());
  std::vector<Id> pending;
  const auto mark = [&](Id id) {
    if (is_local(id) || id == 0 || live[id]) return;
    live[id] = true;
    pending.push_back(id);
  };
  const auto mark_uses = [&](const Node& node) {
    mark(node.type);
    node.for_each_id(mark);
    for (const Node& decoration : globals.decorations(node)) decoration.for_each_id(mark);
  };

  for (const Node& mode : program.execution_modes) mark_uses(mode);
  for (const std::unique_ptr<Function>& function : program.functions) {
    mark(function->id);
    function->for_each_node([&](Id, const Node& node) { mark_uses(node); });
  }
  for (const Id id : globals.in_order()) {
    if (is_always_live(program, globals[id])) mark(id);
  }
  while (!pending.empty()) {
    const Id id = pending.back();
    pending.pop_back();
    mark_uses(globals[id]);
  }
  // What has no result, such as OpTypeForwardPointer, goes with the type that it is about.
  for (const Id id : globals.in_order()) {
    const Node& node = globals[id];
    if (!spirv::find_op(node.op)->has_result) live[id] = node.op != Op::TypeForwardPointer || live[node[0]];
  }
  return live;
}

}  // namespace kiln::ssa
