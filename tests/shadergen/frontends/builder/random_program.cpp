#include "tests/shadergen/frontends/builder/random_program.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include <kiln/emitter.hpp>

#include "tests/shadergen/frontends/builder/support.hpp"

namespace kiln::test {
namespace {

using emit::Op;
using emit::Scalar;
using emit::Type;
using enum emit::Scalar;

struct Term {
  emit::Operand value;
  std::string text;
};

struct Variable {
  Type type;
  emit::Place place;
  std::string name;
  /// It holds four of `type`.
  bool is_array = false;
};

struct Callable {
  emit::Function function;
  std::string name;
  Type by_value;
  Type inout;
  /// A bound on the loop iterations of one call.
  std::uint32_t iterations;
};

/// An operation with its GLSL, in which {0} is the result's type.
struct Spelling {
  Op op;
  const char* glsl;
};

class Writer {
 public:
  Writer(std::uint32_t seed, const Target& target) : dice_(seed), e_(target, {.lines = seed % 2 == 0}) {}

  RandomProgram write() {
    text_ = R"(#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer In { uvec4 inputs[]; };
layout(binding = 1) buffer Hashes { uint hashes[]; };
layout(binding = 2) buffer Sums { float sums[]; };
uvec4 given; uint hash = 0u; float sum = 0.0;
)";
    const emit::EntryPoint entry = e_.entry_point(Stage::compute);
    e_.set_workgroup_size(entry, random_program_invocations);
    const auto buffer = [&](std::uint32_t binding, Type type) {
      const emit::Place items =
          e_.member(e_.storage_block("Data", {.binding = binding}), {"items", e_.array(type)});
      return e_.index(items, e_.built_in(entry, emit::BuiltIn::local_invocation_index));
    };
    given_ = e_.variable("given", {u32, 4});
    hash_ = e_.variable("hash", {u32});
    sum_ = e_.variable("sum", {f32});
    for (int i = 0; i < 3; ++i) function();

    const Callable& last = functions_.back();
    e_.begin_entry_point(entry);
    e_.store(given_, buffer(0, {u32, 4}));
    text_ += "void main() {\ngiven = inputs[gl_LocalInvocationIndex];\n";
    call(last);
    e_.store(buffer(1, {u32}), hash_);
    e_.store(buffer(2, {f32}), sum_);
    text_ += "hashes[gl_LocalInvocationIndex] = hash;\nsums[gl_LocalInvocationIndex] = sum;\n}\n";
    e_.end();
    return {e_.finish_words(), text_};
  }

 private:
  Type random_type() {
    constexpr Scalar scalars[] = {i32, u32, f32, boolean};
    return {dice_.pick(scalars), random_rows()};
  }
  std::uint8_t random_rows() { return static_cast<std::uint8_t>(dice_.one_in(2) ? 1 : 2 + dice_.below(3)); }
  std::string fresh_name() { return fmt::format("v{}", ++names_); }

  Term number(Type type, double value) {
    const emit::Operand bare = type.scalar == boolean ? emit::Operand(value != 0) : emit::Operand(value);
    return {e_.constant(type, bare),
            fmt::format("{}({}{})", e_.name_of(type), value, type.scalar == u32 ? "u" : "")};
  }

  Term apply(Spelling spelling, const std::vector<Term>& terms) {
    std::vector<emit::Operand> operands;
    std::string texts[3];
    for (const Term& term : terms) {
      texts[operands.size()] = term.text;
      operands.push_back(term.value);
    }
    const emit::Value value = e_.apply(spelling.op, operands);
    return {value, fmt::format(fmt::runtime(spelling.glsl), e_.name_of(e_.type_of(value)), texts[0], texts[1],
                               texts[2])};
  }

  Term convert(Type to, const Term& from) {
    return {e_.convert(to.scalar, from.value), fmt::format("{}({})", e_.name_of(to), from.text)};
  }

  Term masked(Type type, std::uint32_t mask, int depth) {
    return apply({Op::bit_and, "({1} & {2})"}, {term(type, depth), number({type.scalar}, mask)});
  }

  Term swizzle(const Term& whole, std::uint8_t from_rows, std::uint8_t rows) {
    std::string letters;
    while (letters.size() < rows) letters += "xyzw"[dice_.below(from_rows)];
    return {e_.swizzle(whole.value, letters), fmt::format("({}).{}", whole.text, letters)};
  }

  /// The variable itself, or an element that is picked as the shader runs.
  std::pair<emit::Place, std::string> place_in(const Variable& variable, int depth) {
    if (!variable.is_array) return {variable.place, variable.name};
    const Term index = masked({u32}, 3, depth);
    return {e_.index(variable.place, index.value), fmt::format("{}[{}]", variable.name, index.text)};
  }

  Term leaf(Type type) {
    if (!variables_.empty() && !dice_.one_in(4)) {
      const Variable& variable = dice_.pick(variables_);
      if (variable.type.scalar == type.scalar) {
        const auto [place, text] = place_in(variable, 0);
        return swizzle({e_.load(place), text}, variable.type.rows, type.rows);
      }
    }
    if (dice_.one_in(3)) return number(type, dice_.below(type.scalar == boolean ? 2 : 60));
    const Type bits{u32, type.rows};
    const Term raw = apply({Op::bit_xor, "({1} ^ {2})"},
                           {swizzle({e_.load(given_), "given"}, 4, type.rows), {e_.load(hash_), "hash"}});
    if (type.scalar == i32 || type.scalar == u32) return convert(type, raw);
    const Term low = apply({Op::bit_and, "({1} & {2})"}, {raw, number(bits, type.scalar == f32 ? 1023 : 1)});
    if (type.scalar == boolean) return convert(type, low);
    return apply({Op::fma, "fma({1}, {2}, {3})"},
                 {convert(type, low), number(type, 0.0625), number(type, -32)});
  }

  Term integer(Type type, int depth) {
    constexpr Spelling free[] = {{Op::add, "({1} + {2})"},      {Op::subtract, "({1} - {2})"},
                                 {Op::multiply, "({1} * {2})"}, {Op::bit_or, "({1} | {2})"},
                                 {Op::bit_xor, "({1} ^ {2})"},  {Op::min, "min({1}, {2})"},
                                 {Op::max, "max({1}, {2})"}};
    constexpr Spelling unary[] = {
        {Op::negate, "(-{1})"}, {Op::bit_not, "(~{1})"}, {Op::bit_reverse, "bitfieldReverse({1})"}};
    constexpr Spelling shifts[] = {{Op::shift_left, "({1} << {2})"}, {Op::shift_right, "({1} >> {2})"}};
    constexpr Spelling divisions[] = {{Op::divide, "({1} / {2})"}, {Op::remainder, "({1} % {2})"}};
    const Type other = dice_.one_in(3) ? Type{type.scalar} : type;
    switch (dice_.below(7)) {
      case 0:
        return apply(dice_.pick(unary), {term(type, depth)});
      case 1:
        return apply(dice_.pick(shifts), {term(type, depth), masked(other, 31, depth)});
      case 2:
        return apply(dice_.pick(divisions), {masked(type, 0xFFFFF, depth),
                                             apply(free[0], {masked(other, 15, depth), number(other, 1)})});
      case 3:
        return convert(type,
                       convert({i32, type.rows}, term({dice_.one_in(2) ? f32 : boolean, type.rows}, depth)));
      default:
        return apply(dice_.pick(free), {term(type, depth), term(other, depth)});
    }
  }

  Term exact_float(Type type, int depth) {
    constexpr Spelling unary[] = {{Op::floor, "floor({1})"}, {Op::ceil, "ceil({1})"},
                                  {Op::trunc, "trunc({1})"}, {Op::fract, "fract({1})"},
                                  {Op::abs, "abs({1})"},     {Op::sign, "sign({1})"},
                                  {Op::negate, "(-{1})"},    {Op::round_even, "roundEven({1})"}};
    constexpr Spelling binary[] = {{Op::add, "({1} + {2})"},
                                   {Op::subtract, "({1} - {2})"},
                                   {Op::min, "min({1}, {2})"},
                                   {Op::step, "step({1}, {2})"}};
    if (dice_.one_in(3)) return apply(dice_.pick(unary), {term(type, depth)});
    const Term wide =
        dice_.one_in(3)
            ? apply(unary[0], {apply({Op::multiply, "({1} * {2})"}, {term(type, depth), term({f32}, depth)})})
            : apply(dice_.pick(binary), {term(type, depth), term(type, depth)});
    return apply({Op::clamp, "clamp({1}, {2}, {3})"}, {wide, number({f32}, -64), number({f32}, 64)});
  }

  Term truth(Type type, int depth) {
    constexpr Spelling scalar_tests[] = {
        {Op::less, "({1} < {2})"}, {Op::greater_equal, "({1} >= {2})"}, {Op::not_equal, "({1} != {2})"}};
    constexpr Spelling vector_tests[] = {{Op::less_equal, "lessThanEqual({1}, {2})"},
                                         {Op::greater, "greaterThan({1}, {2})"},
                                         {Op::equal, "equal({1}, {2})"}};
    constexpr Spelling connectives[] = {{Op::logical_and, "({1} && {2})"}, {Op::logical_or, "({1} || {2})"}};
    constexpr Spelling reductions[] = {{Op::any, "any({1})"}, {Op::all, "all({1})"}};
    constexpr Scalar numbers[] = {i32, u32, f32};
    if (type.rows == 1 && dice_.one_in(4))
      return apply(dice_.pick(connectives), {term(type, depth), term(type, depth)});
    if (type.rows == 1 && dice_.one_in(4)) return apply(dice_.pick(reductions), {term({boolean, 2}, depth)});
    const Type compared{dice_.pick(numbers), type.rows};
    return apply(dice_.pick(type.rows == 1 ? scalar_tests : vector_tests),
                 {term(compared, depth), term(compared, depth)});
  }

  Term term(Type type, int depth) {
    if (depth-- == 0) return leaf(type);
    if (dice_.one_in(8)) {
      return apply({Op::select, "({1} ? {2} : {3})"},
                   {term({boolean}, depth), term(type, depth), term(type, depth)});
    }
    if (type.rows > 1 && dice_.one_in(5)) {
      const Term head = term({type.scalar, static_cast<std::uint8_t>(type.rows - 1)}, depth);
      const Term tail = term({type.scalar}, depth);
      return {e_.construct(type, {head.value, tail.value}),
              fmt::format("{}({}, {})", e_.name_of(type), head.text, tail.text)};
    }
    if (type.rows == 1 && dice_.one_in(8)) {
      const Term whole = term({type.scalar, 4}, depth);
      const Term index = masked({i32}, 3, 0);
      return {e_.extract(whole.value, index.value), fmt::format("({})[{}]", whole.text, index.text)};
    }
    return type.scalar == boolean ? truth(type, depth)
           : type.scalar == f32   ? exact_float(type, depth)
                                  : integer(type, depth);
  }

  /// Within ±1, and never steep, so that errors of rounding stay small.
  Term inexact(int depth) {
    constexpr Spelling unary[] = {
        {Op::sin, "sin({1})"}, {Op::cos, "cos({1})"}, {Op::tanh, "tanh({1})"}, {Op::atan, "atan({1})"}};
    if (depth == 0) return apply({Op::divide, "({1} / {2})"}, {term({f32}, 1), number({f32}, 70)});
    if (dice_.one_in(2)) return apply(dice_.pick(unary), {inexact(depth - 1)});
    return apply({Op::multiply, "({1} * {2})"}, {inexact(depth - 1), inexact(depth - 1)});
  }

  void assign(emit::Place place, const std::string& name, const Term& value) {
    e_.store(place, value.value);
    e_.mark_line("random", names_);
    text_ += fmt::format("{} = {};\n", name, value.text);
  }

  void observe(const Term& value) {
    const Term scaled = apply({Op::multiply, "({1} * {2})"}, {{e_.load(hash_), "hash"}, number({u32}, 31)});
    assign(hash_, "hash", apply({Op::add, "({1} + {2})"}, {scaled, convert({u32}, value)}));
  }

  Variable declare(Type type, const Term& initial, bool is_array = false) {
    const std::string name = fresh_name();
    const std::string type_name = e_.name_of(type);
    if (!is_array) {
      text_ += fmt::format("{} {} = {};\n", type_name, name, initial.text);
      return {type, e_.variable(name, type, initial.value), name};
    }
    text_ += fmt::format("{0} {1}[4] = {0}[4]({2}, {0}(0), {2}, {0}(1));\n", type_name, name, initial.text);
    const emit::Value all =
        e_.construct(e_.array(type, 4), {initial.value, e_.zero(type), initial.value, number(type, 1).value});
    return {type, e_.variable(name, e_.type_of(all), all), name, true};
  }

  void call(const Callable& callee) {
    const Variable inout = declare(callee.inout, term(callee.inout, 1));
    const Term argument = term(callee.by_value, 1);
    const Variable result =
        declare({i32}, {e_.call(callee.function, {argument.value, inout.place}),
                        fmt::format("{}({}, {})", callee.name, argument.text, inout.name)});
    observe({result.place, result.name});
    observe(convert({i32}, swizzle({inout.place, inout.name}, inout.type.rows, 1)));
    iterations_ += repeats_ * callee.iterations;
    variables_.push_back(inout);
  }

  void branch(int depth) {
    const Term condition = term({boolean}, 2);
    e_.begin_if(condition.value);
    text_ += fmt::format("if ({}) ", condition.text);
    block(depth, true);
    if (dice_.one_in(2)) {
      e_.begin_else();
      text_ += "else ";
      block(depth, true);
    }
    e_.end();
  }

  /// The counter is not among the variables, so that nothing else can change it.
  void loop(int depth) {
    const Variable left = declare({i32}, masked({i32}, 3, 1));
    const std::string outer_flag = std::exchange(leave_flag_, fresh_name());
    const bool outer_switch = std::exchange(in_switch_, false);
    const bool stepped = dice_.one_in(2);
    const auto count_down = [&] { e_.store(left.place, e_.apply(Op::subtract, {left.place, 1})); };
    text_ += fmt::format(fmt::runtime(stepped ? "bool {0} = false;\nfor (; {1} >= 0; --{1}) "
                                              : "bool {0} = false;\nwhile ({1}-- >= 0) "),
                         leave_flag_, left.name);
    e_.begin_loop();
    e_.break_unless(e_.apply(Op::greater_equal, {left.place, 0}));
    if (!stepped) count_down();
    repeats_ *= 4;
    iterations_ += repeats_;
    block(depth, true);
    repeats_ /= 4;
    if (stepped) {
      e_.begin_step();
      count_down();
    }
    e_.end();
    leave_flag_ = outer_flag;
    in_switch_ = outer_switch;
  }

  void choose(int depth) {
    const Term selector = masked({i32}, 7, 1);
    e_.begin_switch(selector.value);
    text_ += fmt::format("switch ({}) {{\n", selector.text);
    const bool outer_switch = std::exchange(in_switch_, true);
    const std::uint32_t default_at = dice_.below(4);
    for (std::uint32_t i = 0; i < 3; ++i) {
      const std::vector<emit::Operand> values{i, i + 4};
      e_.begin_case(std::span(values).first(i == default_at ? 0 : 2));
      text_ += i == default_at ? "default: " : fmt::format("case {}: case {}: ", i, i + 4);
      block(depth, true);
      text_ += "break;\n";
    }
    e_.end();
    in_switch_ = outer_switch;
    // GLSL's break leaves only the switch, so a flag carries it on to the loop.
    text_ += leave_flag_.empty() ? "}\n" : fmt::format("}}\nif ({}) break;\n", leave_flag_);
  }

  void leave() {
    if (leave_flag_.empty() || dice_.one_in(4)) {
      const Term result = term({i32}, 1);
      e_.return_from_function(result.value);
      text_ += fmt::format("return {};\n", result.text);
    } else if (dice_.one_in(2)) {
      e_.continue_loop();
      text_ += "continue;\n";
    } else {
      e_.break_loop();
      text_ += in_switch_ ? leave_flag_ + " = true; break;\n" : "break;\n";
    }
  }

  void statement(int depth) {
    // Old lavapipes cut loops short after 65,535 iterations in all.
    constexpr std::uint32_t iteration_budget = 2000;
    const std::uint32_t kind = dice_.below(depth == 0 ? 5 : 11);
    if (kind == 0) {
      const Type type = random_type();
      variables_.push_back(declare(type, term(type, 2), dice_.one_in(3)));
    } else if (kind == 1) {
      const Variable variable = dice_.pick(variables_);
      const auto [place, name] = place_in(variable, 1);
      assign(place, name, term(variable.type, 2));
    } else if (kind == 2) {
      assign(
          sum_, "sum",
          apply({Op::mix, "mix({1}, {2}, {3})"}, {{e_.load(sum_), "sum"}, inexact(2), number({f32}, 0.25)}));
    } else if (kind == 3 && !functions_.empty() &&
               iterations_ + repeats_ * functions_.back().iterations < iteration_budget && ++calls_ <= 2) {
      call(functions_.back());
    } else if (kind <= 4) {
      observe(term({i32}, 3));
    } else if (kind <= 7) {
      branch(depth - 1);
    } else if (kind <= 9) {
      loop(depth - 1);
    } else {
      choose(depth - 1);
    }
  }

  void block(int depth, bool may_leave) {
    const std::size_t outer = variables_.size();
    text_ += "{\n";
    for (std::uint32_t count = may_leave ? 1 + dice_.below(2) : 5; count > 0 && e_.reachable(); --count)
      statement(depth);
    if (e_.reachable()) observe(term({i32}, 1));
    if (e_.reachable() && (!may_leave || dice_.one_in(leave_flag_.empty() ? 10 : 3))) leave();
    text_ += "}\n";
    variables_.resize(outer);
  }

  void function() {
    Callable made{.name = fresh_name(), .by_value = random_type(), .inout = random_type()};
    made.function = e_.begin_function(made.name, {i32}, {{made.by_value}, {made.inout, true}});
    text_ += fmt::format("int {}({} a, inout {} b) {{\n", made.name, e_.name_of(made.by_value),
                         e_.name_of(made.inout));
    variables_ = {declare(made.by_value, {e_.parameter(0), "a"}), {made.inout, e_.inout_parameter(1), "b"}};
    iterations_ = calls_ = 0;
    block(functions_.size() == 2 ? 3 : 2, false);
    text_ += "return 0;\n}\n";
    e_.end();
    variables_.clear();
    made.iterations = iterations_;
    functions_.push_back(made);
  }

  Dice dice_;
  emit::Emitter e_;
  std::string text_;
  emit::Place given_;
  emit::Place hash_;
  emit::Place sum_;
  std::vector<Variable> variables_;
  std::vector<Callable> functions_;
  std::uint32_t names_ = 0;
  /// Empty outside loops.
  std::string leave_flag_;
  bool in_switch_ = false;
  /// How often the code in hand may run in one call, and the function's totals so far.
  std::uint32_t repeats_ = 1;
  std::uint32_t iterations_ = 0;
  std::uint32_t calls_ = 0;
};

}  // namespace

RandomProgram random_program(std::uint32_t seed, const Target& target) {
  return Writer(seed, target).write();
}

}  // namespace kiln::test
