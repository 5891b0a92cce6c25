// Which calls to inline is planned from the leaves up, by sizes alone. The copying then goes from the top
// down, so each instruction of the result is copied once, however deep the calls are.
#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "shadergen/passes/optimize/block_copier.hpp"
#include "shadergen/passes/optimize/control_flow.hpp"
#include "shadergen/passes/optimize/effects.hpp"
#include "shadergen/passes/optimize/passes.hpp"

namespace kiln::ssa {
namespace {

/// In instructions, with all that the function calls.
constexpr std::uint64_t small_function = 32;
/// The validator's time grows by the square of a function's blocks, and by the cube of their nesting.
constexpr std::uint64_t max_blocks = 4096;
constexpr std::uint32_t max_depth = 32;

/// Of a function, with all that is to be inlined into it.
struct Extent {
  std::uint64_t instructions = 0;
  std::uint64_t blocks = 0;
  std::uint32_t depth = 0;
  /// Some path ends without returning, as with OpKill.
  bool may_not_return = false;
};

struct Callee {
  explicit Callee(Function& own) : function(own), copier(own) {}

  Function& function;
  BlockCopier copier;
  bool is_inlinable = false;
  std::size_t calls = 0;
  Extent extent;
  bool stays = false;
};

class Inliner {
 public:
  explicit Inliner(Program& program) : program_(program) {
    for (const std::unique_ptr<Function>& function : program.functions) {
      callees_.try_emplace(function->id, *function).first->second.is_inlinable =
          function->has_one_exit && can_be_inlined(*function);
      for_each_call(*function, [](const Block&, Node&, Callee& callee) { ++callee.calls; });
    }
  }

  bool run(std::size_t max_instructions) {
    if (plan(false) > max_instructions) plan(true);
    // Callers first, so that what they copy is still as it was.
    for (const std::unique_ptr<Function>& function : std::views::reverse(program_.functions)) {
      if (callees_.at(function->id).stays) expand(*function);
    }
    return changed_;
  }

 private:
  template <class Visit>
  void for_each_call(const Function& function, const Visit& visit) {
    for (const Block& block : function.blocks) {
      for (const Id id : block.code) {
        Node& node = function[id];
        if (node.op != Op::FunctionCall) continue;
        if (const auto callee = callees_.find(node[0]); callee != callees_.end())
          visit(block, node, callee->second);
      }
    }
  }

  static bool agrees(const Function& caller, const Node& call, const Function& callee) {
    const auto type_in = [](const Function& function) { return [&](Id id) { return function[id].type; }; };
    return call.type == callee[callee.id].type &&
           std::ranges::equal(call.from(1), callee.parameters, {}, type_in(caller), type_in(callee));
  }

  static bool fits(const Block& block, const Extent& caller, const Extent& callee) {
    // A loop's header cannot be split, and a continue construct must reach its back edge.
    if (block.is_loop_header() || (block.is_in_continue_construct && callee.may_not_return)) return false;
    return callee.blocks == 1 ||
           (caller.blocks + callee.blocks <= max_blocks && block.depth + callee.depth <= max_depth);
  }

  static Extent own_extent(const Function& function) {
    Extent extent{function.size(), function.blocks.size()};
    for (const Block& block : function.blocks) {
      const Op op = function[block.terminator].op;
      extent.depth = std::max(extent.depth, block.depth);
      extent.may_not_return |= block.targets.empty() && op != Op::Return && op != Op::ReturnValue;
    }
    return extent;
  }

  /// Marks the calls to inline, and returns how many instructions the program would have.
  std::uint64_t plan(bool is_frugal) {
    for (const std::unique_ptr<Function>& function : program_.functions) {
      Callee& self = callees_.at(function->id);
      self.stays = function->is_root;
      Extent& extent = self.extent = own_extent(*function);
      for_each_call(*function, [&](const Block& block, Node& call, Callee& callee) {
        const Extent& added = callee.extent;
        call.is_to_be_inlined = callee.is_inlinable && agrees(*function, call, callee.function) &&
                                fits(block, extent, added) &&
                                (!is_frugal || callee.calls == 1 || added.instructions <= small_function);
        callee.stays |= !call.is_to_be_inlined;
        if (!call.is_to_be_inlined) return;
        extent.instructions = std::min(extent.instructions + added.instructions, std::uint64_t{1} << 40);
        extent.blocks += added.blocks - 1;
        extent.depth = std::max(extent.depth, block.depth + added.depth);
        extent.may_not_return |= added.may_not_return;
      });
    }
    std::uint64_t total = 0;
    for (const auto& [id, callee] : callees_) total += callee.stays ? callee.extent.instructions : 0;
    return total;
  }

  void expand(Function& caller) {
    // By block, the part that ends up with its terminator.
    std::vector<Label> last_parts;
    // The copies join the list, and are expanded in their turn.
    for (Label label = 0; label < caller.block_count(); ++label) {
      last_parts.push_back(label);
      // From the last call to the first, so that each instruction moves once.
      for (std::size_t at = caller.blocks[label].code.size(); at-- > 0;) {
        const Id call = caller.blocks[label].code[at];
        if (!caller[call].is_to_be_inlined) continue;
        const Label rest = split_after(caller, label, at);
        if (last_parts[label] == label) last_parts[label] = rest;
        inline_call(caller, call, label, rest);
      }
    }
    rename_phi_parents(caller, last_parts);
    caller.commit();
    analyze_control_flow(caller);
  }

  static Label split_after(Function& function, Label label, std::size_t at) {
    const Label rest = function.add_block();
    Block& first = function.blocks[label];
    Block& second = function.blocks[rest];
    second.code.assign(first.code.begin() + static_cast<std::ptrdiff_t>(at) + 1, first.code.end());
    first.code.resize(at);
    std::swap(first.terminator, second.terminator);
    std::swap(first.targets, second.targets);
    std::swap(first.merge, second.merge);
    second.control = first.control;
    return rest;
  }

  static void copy_variables(Function& caller, Callee& callee, Block& before) {
    for (const Id original : callee.function.variables) {
      Node node = callee.function[original];
      // An initializer takes effect at each call, which matters only if the variable may be written.
      const Id initializer = caller.globals.has_trait(node, access_limit) ? 0 : node[1];
      node.operands = caller.globals.keep(node.operands.first(initializer != 0 ? 1 : node.operands.size()));
      const Id variable = caller.variables.emplace_back(caller.add(node));
      callee.copier.substitute(original, variable);
      if (initializer != 0)
        before.code.push_back(caller.add(Op::Store, 0, std::array{variable, initializer}, node.line));
    }
  }

  void inline_call(Function& caller, Id call_id, Label before, Label after) {
    Node& call = caller[call_id];
    call.is_to_be_inlined = false;
    changed_ = true;
    Callee& callee = callees_.at(call[0]);
    for (std::size_t at = 0; at < callee.function.parameters.size(); ++at)
      callee.copier.substitute(callee.function.parameters[at], call[1 + at]);
    copy_variables(caller, callee, caller.blocks[before]);
    const Label entry = callee.copier.copy(0, callee.function.block_count(), caller);
    caller.branch(caller.blocks[before], entry);

    Id result = 0;
    for (Block& block : std::span(caller.blocks).subspan(entry)) {
      const Node& terminator = caller[block.terminator];
      if (terminator.op != Op::Return && terminator.op != Op::ReturnValue) continue;
      result = terminator[0];
      caller.branch(block, after);
    }
    if (result == 0 || !caller.globals.is_pinned(call))
      return caller.replace(call_id, result != 0 ? result : caller.globals.undefined(call.type));
    caller.rewrite(call, Op::CopyObject, std::array{result});
    caller.blocks[after].code.insert(caller.blocks[after].code.begin(), call_id);
  }

  Program& program_;
  std::unordered_map<Id, Callee> callees_;
  bool changed_ = false;
};

}  // namespace

bool can_be_inlined(const Function& function) {
  const Globals& globals = function.globals;
  bool can = !function.is_root && (function[function.id][0] & word(spirv::FunctionControl::DontInline)) == 0;
  for (const Id id : function.parameters) {
    // Loads from a variable say for themselves that they are not uniform.
    const bool is_variable =
        globals.pointee(function[id].type) != 0 && storage_of(function, id) == spirv::StorageClass::Function;
    can &= !globals.has_trait(function[id],
                              changes_unseen | other_trait | (is_variable ? 0U : word(non_uniform)));
  }
  for (const Id id : function.variables) can &= function[id].op == Op::Variable;
  // Debug information ties scopes and variables to the function that they are in.
  function.for_each_node([&](Id, const Node& node) {
    if (node.op != Op::ExtInst || node[0] == globals.glsl_set) return;
    const std::string_view set = spirv::to_bytes(globals[node[0]].operands);
    can &= set.find("DebugInfo") == std::string_view::npos;
  });
  return can;
}

bool inline_calls(Program& program, std::size_t max_instructions) {
  const bool changed = Inliner(program).run(max_instructions);
  order_functions(program);
  return changed;
}

}  // namespace kiln::ssa
