// Structured control flow: ifs, loops, switches, and the ways out of them.
#include <algorithm>
#include <ranges>

#include "shadergen/frontends/builder/codegen.hpp"

namespace kiln::emit {
namespace {

using Part = Construct::Part;

Id resolve_condition(Codegen& c, const Operand& condition) {
  return c.resolve_as(condition, {Scalar::boolean}, "a condition").id;
}

void terminate(Codegen& c, Spv op, const auto&... operands) {
  c.code().emit(op, operands...);
  c.open.reachable = false;
}

/// Ends the block in hand with a branch, unless it has ended already. Returns whether it did.
bool fall_through(Codegen& c, Id label) {
  if (!c.open.reachable) return false;
  terminate(c, Spv::Branch, label);
  return true;
}

void push(Codegen& c, Construct construct) {
  check_limit(c.open.constructs.size(), max_nesting, "nested branches and loops");
  construct.scope = c.open_scope();
  c.open.constructs.push_back(std::move(construct));
}

/// Moves on to the construct's next part, where nothing made in the last one can be used.
void next_part(Codegen& c, Construct& construct, Part part, Id label) {
  c.scope_owners[construct.scope] = Codegen::closed;
  construct.scope = c.open_scope();
  construct.part = part;
  c.start_block(label);
}

Construct& innermost(Codegen& c, std::initializer_list<Part> parts, const char* otherwise) {
  if (c.open.constructs.empty() || std::ranges::find(parts, c.open.constructs.back().part) == parts.end()) {
    refuse(codes::builder_control_flow, "{}", otherwise);
  }
  return c.open.constructs.back();
}

Construct& loop_to_leave(Codegen& c, const char* what) {
  for (Construct& construct : std::views::reverse(c.open.constructs)) {
    if (construct.part == Part::loop) return construct;
    if (construct.part == Part::step) refuse(codes::builder_control_flow, "a loop's step cannot {}", what);
  }
  refuse(codes::builder_control_flow, "there is no loop to {}", what);
}

/// Every path through a step must come to its end, from where it branches back.
void check_outside_steps(const Codegen& c, const char* what) {
  if (std::ranges::find(c.open.constructs, Part::step, &Construct::part) != c.open.constructs.end()) {
    refuse(codes::builder_control_flow, "a loop's step cannot {}", what);
  }
}

void start_step(Codegen& c, Construct& loop) {
  fall_through(c, loop.step);
  next_part(c, loop, Part::step, loop.step);
}

/// The OpSwitch is written last, when all its cases are known.
void end_switch(Codegen& c, Construct& construct) {
  construct.merge_reached |= fall_through(c, construct.merge) || construct.default_label == 0;
  const bool wide = bits_of(construct.selector.type.scalar) == 64;
  std::ranges::sort(construct.cases);
  c.scratch.clear();
  for (std::size_t i = 0; i < construct.cases.size(); ++i) {
    const auto [value, label] = construct.cases[i];
    if (i > 0 && value == construct.cases[i - 1].first) {
      refuse(codes::builder_control_flow, "a switch has the case {} twice", static_cast<std::int64_t>(value));
    }
    c.scratch.push_back(static_cast<Word>(value));
    if (wide) c.scratch.push_back(static_cast<Word>(value >> 32));
    c.scratch.push_back(label);
  }
  c.open.splices.push_back({construct.branch_at, c.open.spliced.size()});
  c.open.spliced.emit(Spv::Switch, construct.selector.id,
                      construct.default_label != 0 ? construct.default_label : construct.merge,
                      spirv::Words(c.scratch));
}

}  // namespace

void Codegen::start_block(Id label) {
  open.body.emit(Spv::Label, label);
  open.reachable = true;
  if (options.lines) open.unmarked.push_back(open.body.size());
}

void Emitter::begin_if(Operand condition) {
  codegen_->run([&](Codegen& c) {
    const Id test = resolve_condition(c, condition);
    const Id then = c.module.new_id();
    const Id merge = c.module.new_id();
    c.code().emit(Spv::SelectionMerge, merge, spirv::SelectionControl::None);
    terminate(c, Spv::BranchConditional, test, then, merge);
    push(c, {.part = Part::then, .merge = merge, .branch_at = c.open.body.size() - 1});
    c.start_block(then);
  });
}

void Emitter::begin_else() {
  codegen_->run([&](Codegen& c) {
    Construct& branch = innermost(c, {Part::then}, "an else must follow the first part of an if");
    branch.merge_reached = fall_through(c, branch.merge);
    const Id label = c.module.new_id();
    c.open.body.words()[branch.branch_at] = label;
    next_part(c, branch, Part::otherwise, label);
  });
}

void Emitter::begin_loop() {
  codegen_->run([&](Codegen& c) {
    const Id header = c.module.new_id();
    const Id body = c.module.new_id();
    const Id step = c.module.new_id();
    const Id merge = c.module.new_id();
    terminate(c, Spv::Branch, header);
    c.open.body.emit(Spv::Label, header);
    c.open.body.emit(Spv::LoopMerge, merge, step, spirv::LoopControl::None);
    c.open.body.emit(Spv::Branch, body);
    push(c, {.part = Part::loop, .merge = merge, .header = header, .step = step});
    c.start_block(body);
  });
}

void Emitter::begin_step() {
  codegen_->run([&](Codegen& c) {
    start_step(c, innermost(c, {Part::loop}, "a step must follow the body of a loop"));
  });
}

void Emitter::begin_switch(Operand selector) {
  codegen_->run([&](Codegen& c) {
    const Computed value = c.resolve(selector);
    if (!is_integer(value.type.scalar) || value.type.rows != 1) {
      refuse(codes::builder_type, "a switch takes an integer, not {}", c.name(value.type));
    }
    const Id merge = c.module.new_id();
    terminate(c, Spv::SelectionMerge, merge, spirv::SelectionControl::None);
    push(c, {.part = Part::before_cases, .merge = merge, .branch_at = c.open.body.size(), .selector = value});
  });
}

void Emitter::begin_case(List<Operand> values) {
  codegen_->run([&](Codegen& c) {
    Construct& construct =
        innermost(c, {Part::before_cases, Part::a_case}, "a case must be directly inside a switch");
    const Id label = c.module.new_id();
    if (values.empty() && std::exchange(construct.default_label, label) != 0) {
      refuse(codes::builder_control_flow, "a switch has two defaults");
    }
    for (const Operand& operand : values) {
      const Computed value = c.resolve_as(operand, construct.selector.type, "a case");
      if (value.constancy != Constancy::constant) refuse(codes::builder_type, "a case must be a constant");
      construct.cases.emplace_back(value.bits, label);
    }
    check_limit(construct.cases.size(), max_parts, "cases in a switch");
    construct.merge_reached |= fall_through(c, construct.merge);
    next_part(c, construct, Part::a_case, label);
  });
}

void Emitter::end() {
  codegen_->run([&](Codegen& c) {
    if (c.open.constructs.empty()) refuse(codes::builder_control_flow, "there is nothing to end");
    Construct& construct = c.open.constructs.back();
    switch (construct.part) {
      case Part::function:
        c.end_function();
        return;
      case Part::then:
      case Part::otherwise:
        construct.merge_reached |= fall_through(c, construct.merge) || construct.part == Part::then;
        break;
      case Part::loop:
        start_step(c, construct);
        [[fallthrough]];
      case Part::step:
        terminate(c, Spv::Branch, construct.header);
        break;
      case Part::before_cases:
      case Part::a_case:
        end_switch(c, construct);
        break;
    }
    c.start_block(construct.merge);
    if (!construct.merge_reached) terminate(c, Spv::Unreachable);
    c.scope_owners[construct.scope] = Codegen::closed;
    c.open.constructs.pop_back();
    c.open.scope = c.open.constructs.back().scope;
  });
}

void Emitter::break_loop() {
  codegen_->run([&](Codegen& c) {
    Construct& loop = loop_to_leave(c, "break");
    terminate(c, Spv::Branch, loop.merge);
    loop.merge_reached = true;
  });
}

void Emitter::break_unless(Operand condition) {
  codegen_->run([&](Codegen& c) {
    Construct& loop = loop_to_leave(c, "break");
    const Id test = resolve_condition(c, condition);
    const Id rest = c.module.new_id();
    terminate(c, Spv::BranchConditional, test, rest, loop.merge);
    loop.merge_reached = true;
    c.start_block(rest);
  });
}

void Emitter::continue_loop() {
  codegen_->run([&](Codegen& c) { terminate(c, Spv::Branch, loop_to_leave(c, "continue").step); });
}

void Emitter::return_from_function(Operand value) {
  codegen_->run([&](Codegen& c) {
    if (!c.open.reachable) c.refuse_code();
    check_outside_steps(c, "return");
    const FunctionRecord& function = c.functions[c.open.record];
    if (function.result != Type{}) {
      terminate(c, Spv::ReturnValue, c.resolve_as(value, function.result, "the value returned").id);
    } else if (value) {
      refuse(codes::builder_type, "'{}' returns nothing", function.name);
    } else {
      terminate(c, Spv::Return);
    }
  });
}

void Emitter::discard() {
  codegen_->run([&](Codegen& c) {
    c.require_stage(in_fragment, "discard");
    check_outside_steps(c, "discard");
    terminate(c, c.module.version >= Version{1, 6} ? Spv::TerminateInvocation : Spv::Kill);
  });
}

void Emitter::demote() {
  codegen_->run([&](Codegen& c) {
    c.require_stage(in_fragment, "demote");
    c.code().emit(Spv::DemoteToHelperInvocation);
  });
}

bool Emitter::reachable() const { return codegen_->open.reachable; }

}  // namespace kiln::emit
