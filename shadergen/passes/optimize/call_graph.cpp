#include <unordered_map>

#include "shadergen/passes/optimize/program.hpp"

namespace kiln::ssa {
namespace {

/// Not only OpFunctionCall names a function: an operation on a cooperative matrix may too.
std::vector<Id> functions_named_by(const Function& function) {
  std::vector<Id> named;
  function.for_each_node([&](Id, const Node& node) {
    node.for_each_id([&](Id operand) {
      // Debug information names the function that it is in.
      const bool is_other = operand != function.id || node.op == Op::FunctionCall;
      if (function.globals[operand].op == Op::Function && is_other) named.push_back(operand);
    });
  });
  return named;
}

}  // namespace

bool order_functions(Program& program) {
  if (program.functions.size() == 1 && functions_named_by(*program.functions[0]).empty()) return true;
  struct Vertex {
    std::unique_ptr<Function> function;
    std::vector<Id> callees{};
    bool is_visited = false;
  };
  std::unordered_map<Id, Vertex> vertices;
  std::vector<Id> roots;
  for (std::unique_ptr<Function>& function : program.functions) {
    const Id id = function->id;
    if (function->is_root) roots.push_back(id);
    vertices[id].function = std::move(function);
  }
  program.functions.clear();

  std::vector<Vertex*> path;
  // A vertex that has been visited keeps its function only while it is on the path.
  const auto enter = [&](Vertex& vertex) {
    if (vertex.is_visited || !vertex.function) return !vertex.function;
    vertex.is_visited = true;
    vertex.callees = functions_named_by(*vertex.function);
    path.push_back(&vertex);
    return true;
  };
  for (const Id root : roots) {
    for (enter(vertices[root]); !path.empty();) {
      Vertex& vertex = *path.back();
      if (vertex.callees.empty()) {
        program.functions.push_back(std::move(vertex.function));
        path.pop_back();
        continue;
      }
      const Id callee = vertex.callees.back();
      vertex.callees.pop_back();
      if (!enter(vertices[callee])) return false;
    }
  }
  return true;
}

}  // namespace kiln::ssa
