#include "tests/shadergen/frontends/builder/random_calls.hpp"

#include <memory>
#include <string>

#include <kiln/emitter.hpp>

#include "tests/shadergen/frontends/builder/support.hpp"

namespace kiln::test {
namespace {
namespace untyped {

using namespace emit;
// The typed builder, which the tests beside this one use, has these names too.
using emit::Block, emit::Field, emit::Function, emit::Value;

/// An emitter, and all that it has handed out, in or out of scope.
class Caller {
 public:
  Caller(const Target& target, std::uint32_t seed)
      : e_(target, {.lines = true}),
        last_built_in_(target.spirv < Version{1, 3} ? BuiltIn::num_workgroups : BuiltIn::subgroup_lt_mask) {
    constexpr Stage stages[] = {Stage::fragment, Stage::compute, Stage::vertex};
    entries_ = {e_.entry_point(stages[seed % 3]), e_.entry_point(stages[seed / 3 % 3])};
    values_ = {e_.zero({Scalar::f32})};
    places_ = images_ = {e_.variable("first", {Scalar::i32, 2})};
    blocks_ = {e_.storage_block("First", {})};
    functions_ = {e_.begin_function("first", {}, {})};
    e_.end();
    e_.begin_entry_point(entries_[1], "second");
    e_.begin_entry_point(entries_[0]);
  }

  /// Returns whether the call was accepted.
  bool call(std::uint32_t seed) {
    dice_ = Dice(seed);
    name_ = "n" + std::to_string(seed);
    switch (dice_.below(8)) {
      case 0:
        declare();
        break;
      case 1:
        access();
        break;
      case 2:
        use_image();
        break;
      case 3:
        steer();
        break;
      case 4:
        reshape();
        break;
      default:
        keep(e_.apply(any(Op::quad_swap_diagonal), operands(dice_.one_in(8) ? 4 : 2)));
    }
    e_.mark_line("random", seed);
    return e_.error() == nullptr;
  }

  Result<Words> finish() {
    while (!results_.empty()) {
      if (e_.reachable() && results_.back() != Type{}) e_.return_from_function(e_.zero(results_.back()));
      results_.pop_back();
      e_.end();
    }
    return e_.finish_words();
  }

 private:
  template <class Enum>
  Enum any(Enum last) {
    return static_cast<Enum>(dice_.below(static_cast<std::size_t>(last) + 1));
  }
  std::uint8_t up_to(std::size_t most) { return static_cast<std::uint8_t>(dice_.below(most + 1)); }

  /// Recent things are likelier to be in scope.
  template <class T>
  T recent(const std::vector<T>& items) {
    return items[items.size() - 1 -
                 dice_.below(dice_.one_in(2) ? items.size() : std::min<std::size_t>(items.size(), 3))];
  }

  Type type() {
    if (!types_.empty() && dice_.one_in(5)) return dice_.pick(types_);
    constexpr Scalar usual[] = {Scalar::f32, Scalar::i32, Scalar::u32};
    return {dice_.one_in(2) ? dice_.pick(usual) : any(Scalar::address),
            static_cast<std::uint8_t>(dice_.one_in(2) ? 1 : 1 + up_to(3)),
            static_cast<std::uint8_t>(dice_.one_in(6) ? 1 + up_to(3) : 1)};
  }

  Operand operand() {
    if (dice_.one_in(4)) return dice_.one_in(4) ? Operand(dice_.one_in(2)) : Operand(up_to(5) - 1);
    return dice_.one_in(4) ? Operand(recent(places_)) : Operand(recent(values_));
  }
  Operand maybe() { return dice_.one_in(4) ? operand() : Operand(); }
  /// Often a number, which suits any coordinates.
  Operand likely() { return dice_.one_in(3) ? operand() : Operand(1); }
  std::vector<Operand> operands(std::size_t most) {
    std::vector<Operand> all(dice_.one_in(16) ? 0 : 1 + dice_.below(most));
    for (Operand& one : all) one = operand();
    return all;
  }

  Field field() {
    return {name_, type(), {dice_.one_in(5) ? 4U * up_to(20) : MemberOptions::next_offset, dice_.one_in(2)}};
  }
  Slot slot() { return {0, up_to(30), any(Access::write_only), dice_.one_in(2), dice_.one_in(2)}; }
  Count count() { return {dice_.one_in(4), up_to(2)}; }
  Varying varying() {
    if (dice_.one_in(2)) return {};
    return {any(Interpolation::no_perspective), any(SamplePoint::sample), up_to(3), dice_.one_in(6)};
  }

  void keep(Value value) {
    if (value.index != 0) values_.push_back(value);
  }
  void keep(Place place) { (e_.type_of(place) == Type{} ? images_ : places_).push_back(place); }

  void declare() {
    constexpr const char* formats[] = {"", "", "", "r32ui", "r32f", "rg8"};
    const EntryPoint entry = dice_.pick(entries_);
    switch (dice_.below(18)) {
      case 0:
        return types_.push_back(dice_.one_in(3) ? e_.array(type(), recent(values_))
                                                : e_.array(type(), up_to(3)));
      case 1:
        return types_.push_back(e_.structure(name_, {field(), field()}, any(Packing::packed)));
      case 2:
        return keep(e_.input(entry, name_, type(), up_to(5), varying()));
      case 3:
        return keep(e_.output(entry, name_, type(), up_to(5), varying()));
      case 4:
        return keep(e_.built_in(entry, any(last_built_in_), 1 + up_to(3) / 3));
      case 5:
        return e_.set_mode(entry, any(Mode::invariant_position));
      case 6:
        return blocks_.push_back(e_.uniform_block(name_, slot(), any(Layout::scalar), count()));
      case 7:
        return blocks_.push_back(e_.storage_block(name_, slot(), any(Layout::scalar), count()));
      case 8:
        return blocks_.push_back(e_.push_constants(name_, any(Layout::scalar)));
      case 9:
        return keep(e_.spec_constant(name_, type().scalar, up_to(9), operand()));
      case 10:
        return keep(e_.workgroup_variable(name_, type()));
      case 11:
        return keep(e_.input_attachment(name_, type().scalar, up_to(3), slot()));
      case 12:
      case 13:
      case 14:
        return keep(e_.member(recent(blocks_), field()));
      default:
        return keep(e_.descriptor(name_, any(DescriptorType::storage_texel_buffer),
                                  {any(ImageDimension::buffer), any(BaseType::floating), dice_.one_in(3),
                                   dice_.one_in(6), dice_.one_in(4), dice_.pick(formats)},
                                  slot(), count()));
    }
  }

  void access() {
    const Place place = recent(places_);
    switch (dice_.below(9)) {
      case 0:
        return keep(e_.variable(name_, type(), maybe()));
      case 1:
        return keep(e_.dereference(dice_.one_in(2) ? operand() : e_.zero({Scalar::address}), type(),
                                   any(Layout::scalar)));
      case 2:
        return keep(e_.index(place, operand()));
      case 3:
        return keep(e_.load(place));
      case 4:
        return e_.store(place, operand());
      case 5:
        return e_.store(place, e_.zero(e_.type_of(place)));
      case 6:
        return keep(e_.array_length(place));
      case 7:
        return keep(e_.atomic(any(Atomic::bit_xor), place, dice_.one_in(5) ? Operand() : likely(), maybe()));
      default:
        return e_.barrier(any(Barrier::memory), any(Memory::all));
    }
  }

  void use_image() {
    const Place image = recent(images_);
    switch (dice_.below(8)) {
      case 0:
        return keep(e_.combine(image, dice_.pick(images_)));
      case 1:
        return keep(e_.index(image, operand()));
      case 2:
        return keep(e_.sample(image, likely(), {maybe(), maybe(), {}, {}, maybe(), maybe()}));
      case 3:
        return keep(e_.gather(image, likely(), up_to(1), {.offset = maybe(), .compare = maybe()}));
      case 4:
        return keep(e_.fetch(image, dice_.one_in(5) ? Operand() : likely(), maybe()));
      case 5:
        return e_.write(image, likely(), likely(), maybe());
      case 6:
        return keep(e_.texel(image, likely(), maybe()));
      default:
        return keep(e_.query(any(ImageQuery::lod), image, maybe()));
    }
  }

  void reshape() {
    switch (dice_.below(7)) {
      case 0:
        return keep(e_.zero(type()));
      case 1:
        return keep(e_.construct(type(), operands(3)));
      case 2:
        return keep(e_.extract(operand(), operand()));
      case 3:
        return keep(e_.swizzle(operand(), std::string_view("xxyzw").substr(up_to(2), up_to(4))));
      case 4:
        return keep(e_.convert(type().scalar, operand()));
      case 5:
        return keep(e_.bit_cast(type(), operand()));
      default:
        return keep(e_.subgroup_fold(any(Fold::bit_xor), operand(), any(Scan::exclusive), up_to(2)));
    }
  }

  void begin_function() {
    const Type result = dice_.one_in(2) ? Type{} : type();
    functions_.push_back(e_.begin_function(name_, result, {{type()}, {type(), true}}));
    keep(e_.parameter(0));
    keep(e_.inout_parameter(1));
    results_.push_back(result);
  }

  /// Long functions test more than short ones, so the entry points are never left outside a construct.
  void steer() {
    const bool nested = results_.size() > 2;
    const auto opened = [&] { results_.emplace_back(); };
    switch (dice_.below(nested ? 17 : 6)) {
      case 0:
        return e_.begin_if(operand()), opened();
      case 1:
        return e_.begin_loop(), e_.break_unless(true), opened();
      case 2:
        return e_.begin_switch(operand()), opened();
      case 3:
        return begin_function();
      case 4:
        return keep(e_.call(recent(functions_), std::vector{likely(), Operand(recent(places_))}));
      case 5:
        return e_.demote();
      case 6:
        return e_.begin_else();
      case 7:
        return e_.begin_step();
      case 8:
        return e_.begin_case(operands(2));
      case 9:
        return e_.break_loop();
      case 10:
        return e_.continue_loop();
      case 11:
        return e_.return_from_function(maybe());
      case 12:
        return e_.discard();
      default:
        e_.end();
        results_.pop_back();
        if (results_.size() == 2 && !e_.reachable()) e_.fail("test", "the entry point would end too soon");
    }
  }

  Emitter e_;
  /// Legalizing refuses those of subgroups on an old target.
  BuiltIn last_built_in_;
  Dice dice_{1};
  std::string name_;
  std::vector<EntryPoint> entries_;
  std::vector<Type> types_;
  std::vector<Value> values_;
  std::vector<Place> places_;
  std::vector<Place> images_;
  std::vector<Block> blocks_;
  std::vector<Function> functions_;
  /// For each open function its result, and void for each other open construct.
  std::vector<Type> results_{2};
};

}  // namespace untyped
}  // namespace

Result<Words> random_calls(std::uint32_t seed, const Target& target) {
  using untyped::Caller;
  Dice dice(seed);
  std::vector<std::uint32_t> accepted;
  // An error sticks, so after each one the accepted calls are made again on a new emitter.
  const auto replay = [&] {
    auto caller = std::make_unique<Caller>(target, seed);
    for (const std::uint32_t call : accepted) caller->call(call);
    return caller;
  };
  std::unique_ptr<Caller> caller = replay();
  for (int attempt = 0; attempt < 600; ++attempt) {
    const std::uint32_t call = dice.bits();
    if (caller->call(call)) {
      accepted.push_back(call);
    } else {
      caller = replay();
    }
  }
  // A switch with a repeated case fails only as it ends.
  Result<Words> words = caller->finish();
  while (!words && contains(words.error()[0].message, "twice")) {
    accepted.pop_back();
    words = replay()->finish();
  }
  return words;
}

}  // namespace kiln::test
