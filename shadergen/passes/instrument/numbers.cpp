#include "shadergen/passes/instrument/numbers.hpp"

#include <bit>
#include <cmath>
#include <set>

#include "shadergen/passes/instrument/block.hpp"
#include "shadergen/passes/instrument/canonical.hpp"

namespace kiln::instrument {
namespace {

using namespace spirv;

/// A larger table would be rebuilt by every invocation, and the twin would crawl.
constexpr std::uint32_t max_numbers_in_a_constant = 64;

enum class Lift : std::uint8_t { nothing, fractions, everything };

class NumberLifter {
 public:
  NumberLifter(Module& module, std::uint32_t set, std::vector<Word>& numbers)
      : index_(module), rewriter_(module, index_), set_(set), numbers_(numbers) {}

  void run() {
    for (const Instruction instruction : index_.module()[Section::functions]) {
      index_.for_each_id(instruction, [&](std::uint32_t at) { lift_use(instruction, at); });
    }
    rewriter_.commit();
  }

 private:
  /// Each use gets numbers of its own, since equal literals share one constant and an edit parts them.
  void lift_use(Instruction user, std::uint32_t at) {
    const Instruction constant = index_.definition(user[at]);
    if (constant.op() != Op::Constant && constant.op() != Op::ConstantComposite) return;
    const Lift lift = what_to_lift(user, at);
    std::uint32_t parts_left = max_numbers_in_a_constant * 2;
    const std::uint32_t count = count_numbers(constant, lift, parts_left);
    if (count == 0 || parts_left == 0 || count > max_numbers_in_a_constant) return;
    if (numbers_.size() + count > max_numbers) return;
    rewriter_.set_word(user, at, rebuild(constant, lift, rewriter_.before_use(user, at)));
  }

  [[nodiscard]] Lift what_to_lift(Instruction user, std::uint32_t at) const {
    if (user.op() == Op::Variable) return Lift::nothing;
    if (user.op() != Op::ExtInst) return Lift::everything;
    // Other instruction sets may demand constants.
    if (index_.definition(user[3]).string(2) != "GLSL.std.450") return Lift::nothing;
    // Drivers multiply out a constant whole exponent, which gives a negative base a result other than NaN.
    constexpr std::uint32_t exponent = 6;
    return user.as<GlslStd450>(4) == GlslStd450::Pow && at == exponent ? Lift::fractions : Lift::everything;
  }

  [[nodiscard]] bool is_lifted(Instruction constant, Lift lift) const {
    const Instruction type = index_.definition(constant[1]);
    if (constant.op() != Op::Constant || type.op() != Op::TypeFloat || type[2] != 32) return false;
    const auto value = std::bit_cast<float>(constant[3]);
    return lift == Lift::everything || (lift == Lift::fractions && value != std::trunc(value));
  }

  /// Gives up, leaving `parts_left` at 0, on a constant with too many parts.
  std::uint32_t count_numbers(Instruction constant, Lift lift, std::uint32_t& parts_left) const {
    if (constant.op() != Op::ConstantComposite) return is_lifted(constant, lift) ? 1 : 0;
    std::uint32_t count = 0;
    for (const Id part : constant.words(3)) {
      if (parts_left == 0) break;
      count += count_numbers(index_.definition(part), lift, --parts_left);
    }
    return count;
  }

  Id rebuild(Instruction constant, Lift lift, const Rewriter::Place& place) {
    if (constant.op() != Op::ConstantComposite)
      return is_lifted(constant, lift) ? load(constant, place) : constant[2];
    std::vector<Id> parts;
    for (const Id part : constant.words(3)) parts.push_back(rebuild(index_.definition(part), lift, place));
    return place.value(Op::CompositeConstruct, constant[1], Words(parts));
  }

  Id load(Instruction constant, const Rewriter::Place& place) {
    const Id type = constant[1];
    if (buffer_.variable == 0) {
      buffer_ = declare_block(rewriter_, index_.module().version,
                              {.element = type,
                               .length = max_numbers,
                               .set = set_,
                               .binding = numbers_binding,
                               .read_only = true});
    }
    const Id member = index_constant(0);
    const Id position = index_constant(word(numbers_.size()));
    numbers_.push_back(constant[3]);
    return place.value(
        Op::Load, type,
        place.value(Op::AccessChain, buffer_.element_pointer, buffer_.variable, member, position));
  }

  Id index_constant(Word value) {
    if (indices_.size() <= value) indices_.resize(value + 1);
    if (indices_[value] == 0) indices_[value] = rewriter_.uint_constant(value);
    return indices_[value];
  }

  const Index index_;
  Rewriter rewriter_;
  std::uint32_t set_;
  std::vector<Word>& numbers_;
  DeclaredBlock buffer_;
  std::vector<Id> indices_;
};

}  // namespace

Result<Module> lift_numbers(Module module, std::uint32_t set, std::vector<std::uint32_t>& numbers,
                            bool keep_names) {
  NumberLifter(module, set, numbers).run();
  return canonical(module, keep_names);
}

void preload_numbers(Module& twin, std::uint32_t set) {
  const Index index(twin);
  std::vector<Instruction> chains;
  for (const Instruction chain : twin[Section::functions]) {
    if (chain.op() == Op::AccessChain && index.decoration_value(chain[3], Decoration::DescriptorSet) == set &&
        index.decoration_value(chain[3], Decoration::Binding) == numbers_binding)
      chains.push_back(chain);
  }
  if (chains.empty()) return;

  Rewriter rewriter(twin, index);
  const Id type = index.pointee_of(chains[0][2]);
  const Id array = rewriter.type(Op::TypeArray, {type, rewriter.uint_constant(word(chains.size()))});
  const Id array_pointer = rewriter.pointer_type(StorageClass::Private, array);
  const Id pointer = rewriter.pointer_type(StorageClass::Private, type);
  const Id copies = rewriter.new_id();
  rewriter.append(Section::globals).emit(Op::Variable, array_pointer, copies, StorageClass::Private);

  std::set<Id> entry_functions;
  for (const Instruction entry : twin[Section::entry_points]) entry_functions.insert(entry[2]);
  for (Word at = 0; at < chains.size(); ++at) {
    const Instruction chain = chains[at];
    const Id position = rewriter.uint_constant(at);
    for (const Id function : entry_functions) {
      const Rewriter::Place start = rewriter.start_of(*index.function(function));
      const Id number = start.value(Op::Load, type, start.value(Op::AccessChain, chain[1], chain.words(3)));
      start.emit(Op::Store, start.value(Op::AccessChain, pointer, copies, position), number);
    }
    rewriter.replace(chain).emit(Op::AccessChain, pointer, chain[2], copies, position);
  }
  rewriter.commit();
}

}  // namespace kiln::instrument
