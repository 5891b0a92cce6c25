#include "shadergen/passes/instrument/numbers.hpp"

#include <algorithm>
#include <map>

#include "shadergen/passes/instrument/block.hpp"
#include "shadergen/passes/instrument/helper_invocations.hpp"
#include "shadergen/passes/instrument/twin/constant_uses.hpp"

namespace kiln::instrument {
namespace {

using namespace spirv;

/// The function of each entry point, and whether it serves fragment shaders alone.
std::map<Id, bool> entry_functions(const Index& index) {
  std::map<Id, bool> functions;
  for (const Instruction entry : index.module()[Section::entry_points])
    functions.try_emplace(entry[2], true).first->second &=
        entry.as<ExecutionModel>(1) == ExecutionModel::Fragment;
  return functions;
}

std::vector<Rewriter::Place> entry_starts(const Index& index, Rewriter& rewriter) {
  std::vector<Rewriter::Place> starts;
  for (const auto& [function, is_fragment] : entry_functions(index))
    starts.push_back(rewriter.start_of(*index.function(function)));
  return starts;
}

class NumberLifter {
 public:
  NumberLifter(Module& module, const LiftPlan& plan, std::uint32_t set)
      : index_(module), rewriter_(module, index_), numbers_(numbers_of(index_)), plan_(plan), set_(set) {}

  std::vector<Word> run() {
    for (std::size_t first = 0, end = 0; first < numbers_.size(); first = end) {
      const Number& use = numbers_[first];
      bool is_lifted = false;
      for (; end < numbers_.size() && numbers_[end].user == use.user && numbers_[end].at == use.at; ++end) {
        slots_.push_back(word(words_.size()));
        if (!plan_[end].is_lifted) continue;
        is_lifted = true;
        words_.push_back(numbers_[end].bits());
      }
      if (is_lifted) lift_use(first);
    }
    rewriter_.commit();
    return std::move(words_);
  }

 private:
  void lift_use(std::size_t first) {
    const Instruction user = numbers_[first].user;
    const std::uint32_t at = numbers_[first].at;
    const auto rebuilt = [&](const Rewriter::Place& place) {
      std::size_t next = first;
      return rebuild(index_.definition(user[at]), next, place);
    };
    if (user.op() != Op::Variable)
      return rewriter_.set_word(user, at, rebuilt(rewriter_.before_use(user, at)));
    // An initializer must be constant, so it becomes a store.
    for (const Rewriter::Place& start : starts_of_life(user)) start.emit(Op::Store, user[2], rebuilt(start));
    rewriter_.replace(user).emit(Op::Variable, user.words(1).first(3));
  }

  std::vector<Rewriter::Place> starts_of_life(Instruction variable) {
    if (variable.as<StorageClass>(3) != StorageClass::Function) return entry_starts(index_, rewriter_);
    return {
        rewriter_.start_of(*std::ranges::partition_point(index_.functions(), [&](const Function& function) {
          return function.code.words.data() + function.code.words.size() <= variable.data();
        }))};
  }

  /// `next` is the position of the constant's first number, and moves past its last.
  Id rebuild(Instruction constant, std::size_t& next, const Rewriter::Place& place) {
    if (constant.op() != Op::ConstantComposite && constant.op() != Op::SpecConstantComposite) {
      const std::size_t number = next++;
      return plan_[number].is_lifted ? load(constant[1], number, place) : constant[2];
    }
    std::vector<Id> parts;
    for (const Id part : constant.words(3)) parts.push_back(rebuild(index_.definition(part), next, place));
    return place.value(Op::CompositeConstruct, constant[1], Words(parts));
  }

  Id load(Id type, std::size_t number, const Rewriter::Place& place) {
    const Op type_op = index_.definition(type).op();
    const bool as_float = type_op == Op::TypeFloat && !plan_[number].steers;
    const Id element = as_float ? type : rewriter_.type(Op::TypeInt, {32, 0});
    DeclaredBlock& buffer = as_float ? floats_ : integers_;
    if (buffer.variable == 0) {
      buffer = declare_block(rewriter_, index_.module().version,
                             {.element = element,
                              .length = max_numbers,
                              .set = set_,
                              .binding = numbers_binding,
                              .read_only = true});
    }
    const Id zero = index_constant(0);
    const Id slot = index_constant(slots_[number]);
    const Id loaded = place.value(
        Op::Load, element, place.value(Op::AccessChain, buffer.element_pointer, buffer.variable, zero, slot));
    if (type_op == Op::TypeBool) return place.value(Op::INotEqual, type, loaded, zero);
    return type == element ? loaded : place.value(Op::Bitcast, type, loaded);
  }

  Id index_constant(Word value) {
    if (indices_.size() <= value) indices_.resize(value + 1);
    if (indices_[value] == 0) indices_[value] = rewriter_.uint_constant(value);
    return indices_[value];
  }

  const Index index_;
  Rewriter rewriter_;
  const std::vector<Number> numbers_;
  const LiftPlan& plan_;
  std::uint32_t set_;
  /// By number.
  std::vector<Word> slots_;
  std::vector<Word> words_;
  DeclaredBlock floats_;
  DeclaredBlock integers_;
  std::vector<Id> indices_;
};

std::vector<Op> opcodes_in_functions(Words binary) {
  std::vector<Op> opcodes;
  for (const Instruction instruction : instructions_of(binary)) {
    const Op op = instruction.op();
    if (op == Op::Function || (!opcodes.empty() && op != Op::Line && op != Op::NoLine)) opcodes.push_back(op);
  }
  return opcodes;
}

}  // namespace

std::vector<Word> lift_numbers(Module& module, const LiftPlan& plan, std::uint32_t set) {
  return NumberLifter(module, plan, set).run();
}

bool may_share_twin(Words one, Words other) {
  return opcodes_in_functions(one) == opcodes_in_functions(other);
}

void preload_numbers(Module& twin, std::uint32_t set, Preload which) {
  const Index index(twin);
  Rewriter rewriter(twin, index);
  const std::map<Id, bool> entries = entry_functions(index);
  const bool needs_helpers = reads_across_quads(twin);
  Id broadcast = 0;
  const auto for_whole_quad = [&](const Rewriter::Place& place, Id type, Id number) {
    if (broadcast == 0) broadcast = add_quad_broadcast(rewriter);
    const Id bits = rewriter.type(Op::TypeInt, {32, 0});
    if (type == bits) return place.value(Op::FunctionCall, bits, broadcast, number);
    return place.value(
        Op::Bitcast, type,
        place.value(Op::FunctionCall, bits, broadcast, place.value(Op::Bitcast, bits, number)));
  };
  for (const Instruction chain : twin[Section::functions]) {
    if (chain.op() != Op::AccessChain || index.decoration_value(chain[3], Decoration::DescriptorSet) != set ||
        index.decoration_value(chain[3], Decoration::Binding) != numbers_binding)
      continue;
    const Id type = index.pointee_of(chain[2]);
    if (which == Preload::integers && index.definition(type).op() == Op::TypeFloat) continue;
    // The variable takes the chain's id, so the chain's user needs no change.
    const Id pointer = rewriter.pointer_type(StorageClass::Private, type);
    rewriter.append(Section::globals).emit(Op::Variable, pointer, chain[2], StorageClass::Private);
    rewriter.replace(chain);
    for (const auto& [function, is_fragment] : entries) {
      const Rewriter::Place start = rewriter.start_of(*index.function(function));
      const Id number = start.value(Op::Load, type, start.value(Op::AccessChain, chain[1], chain.words(3)));
      start.emit(Op::Store, chain[2],
                 is_fragment && needs_helpers ? for_whole_quad(start, type, number) : number);
    }
  }
  rewriter.commit();
}

}  // namespace kiln::instrument
