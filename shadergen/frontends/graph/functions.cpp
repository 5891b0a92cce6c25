#include "shadergen/frontends/graph/functions.hpp"

#include <algorithm>

#include <kiln/graph.hpp>

#include "shadergen/base/refusal.hpp"

namespace kiln::graph {
namespace {

using Rule = Intrinsic::Rule;

constexpr Intrinsic row(std::string_view name, std::uint8_t arity, Rule rule, auto detail,
                        TermType shape = {}) {
  return {name, arity, rule, static_cast<std::uint16_t>(detail), shape};
}
constexpr Intrinsic on_floats(std::string_view name, Op op, std::uint8_t arity = 1) {
  return row(name, arity, Rule::floats, op);
}
constexpr Intrinsic constructor(std::string_view name, Scalar scalar, std::uint8_t rows) {
  return row(name, 0, Rule::construct, 0, {scalar, rows});
}
constexpr Intrinsic input_row(std::string_view name, ShaderInput input, TermType shape) {
  return row(name, 0, Rule::shader_input, input, shape);
}

// clang-format off
constexpr Intrinsic function_table[]{
    row("+", 2, Rule::numbers, Op::add), row("-", 2, Rule::numbers, Op::subtract),
    row("-", 1, Rule::numbers, Op::negate), row("*", 2, Rule::numbers, Op::multiply),
    on_floats("/", Op::divide, 2), row("%", 2, Rule::numbers, Op::mod),
    row("&", 2, Rule::bits, Op::bit_and), row("|", 2, Rule::bits, Op::bit_or), row("^", 2, Rule::bits, Op::bit_xor),
    row("<<", 2, Rule::bits, Op::shift_left), row(">>", 2, Rule::bits, Op::shift_right),
    row("<", 2, Rule::ordering, Op::less), row("<=", 2, Rule::ordering, Op::less_equal),
    row(">", 2, Rule::ordering, Op::greater), row(">=", 2, Rule::ordering, Op::greater_equal),
    row("==", 2, Rule::equality, Op::equal), row("!=", 2, Rule::equality, Op::not_equal),
    row("&&", 2, Rule::logic, Op::logical_and), row("||", 2, Rule::logic, Op::logical_or),
    row("!", 1, Rule::logic, Op::logical_not), row("?:", 3, Rule::select, Op::select),
    row("any", 1, Rule::any_or_all, Op::any), row("all", 1, Rule::any_or_all, Op::all),

    row("min", 2, Rule::numbers, Op::min), row("max", 2, Rule::numbers, Op::max),
    row("clamp", 3, Rule::numbers, Op::clamp),
    on_floats("abs", Op::abs), on_floats("sign", Op::sign), on_floats("floor", Op::floor),
    on_floats("ceil", Op::ceil), on_floats("trunc", Op::trunc), on_floats("round", Op::round_even),
    on_floats("fract", Op::fract), on_floats("mod", Op::mod, 2), on_floats("mix", Op::mix, 3),
    on_floats("step", Op::step, 2), on_floats("smoothstep", Op::smoothstep, 3),
    on_floats("radians", Op::radians), on_floats("degrees", Op::degrees),
    on_floats("sin", Op::sin), on_floats("cos", Op::cos), on_floats("tan", Op::tan), on_floats("tanh", Op::tanh),
    on_floats("asin", Op::asin), on_floats("acos", Op::acos), on_floats("atan", Op::atan),
    on_floats("atan", Op::atan2, 2), on_floats("pow", Op::pow, 2), on_floats("exp", Op::exp),
    on_floats("log", Op::log), on_floats("exp2", Op::exp2), on_floats("log2", Op::log2),
    on_floats("sqrt", Op::sqrt), on_floats("inversesqrt", Op::inverse_sqrt),
    on_floats("normalize", Op::normalize), on_floats("reflect", Op::reflect, 2),
    row("refract", 3, Rule::refract, Op::refract), row("cross", 2, Rule::cross, Op::cross),
    row("dot", 2, Rule::to_scalar, Op::dot), row("length", 1, Rule::to_scalar, Op::length),
    row("distance", 2, Rule::to_scalar, Op::distance),
    row("dFdx", 1, Rule::derivative, Op::dfdx), row("dFdy", 1, Rule::derivative, Op::dfdy),
    row("fwidth", 1, Rule::derivative, Op::fwidth),

    constructor("bool", Scalar::boolean, 1), constructor("int", Scalar::i32, 1), constructor("uint", Scalar::u32, 1),
    constructor("float", Scalar::f32, 1), constructor("vec2", Scalar::f32, 2), constructor("vec3", Scalar::f32, 3),
    constructor("vec4", Scalar::f32, 4), constructor("_ivec3", Scalar::i32, 3), constructor("_uvec3", Scalar::u32, 3),

    row("_bits", 1, Rule::float_bits, 0), row("_rgba", 1, Rule::rgba, 0), row("_with_rgb", 2, Rule::with_rgb, 0),
    row("_as_declared", 1, Rule::resize_as_declared, 0), row("_workgroup", 0, Rule::workgroup, 0),
    row("_in_surface", 0, Rule::in_kind, Kind::surface), row("_in_compute", 0, Rule::in_kind, Kind::compute),
    row("_in_thumbnail", 0, Rule::in_thumbnail, 0),
    input_row("_position", ShaderInput::position, vec3_shape), input_row("_normal", ShaderInput::normal, vec3_shape),
    input_row("_uv", ShaderInput::uv, vec2_shape), input_row("_colour", ShaderInput::colour, vec4_shape),
    input_row("_screen_uv", ShaderInput::screen_uv, vec2_shape), input_row("_frag_coord", ShaderInput::frag_coord, vec4_shape),
    input_row("_invocation", ShaderInput::invocation, {Scalar::u32, 3}), input_row("_groups", ShaderInput::groups, {Scalar::u32, 3}),
    input_row("_time", ShaderInput::time, float_shape), input_row("_time_delta", ShaderInput::time_delta, float_shape),
    input_row("_frame", ShaderInput::frame, int_shape), input_row("_resolution", ShaderInput::resolution, vec2_shape),
    input_row("_mouse", ShaderInput::mouse, vec4_shape), input_row("_camera", ShaderInput::camera_position, vec3_shape),
    row("_sample", 1, Rule::action, Action::sample, vec4_shape), row("_sample", 2, Rule::action, Action::sample, vec4_shape),
    row("_environment_specular", 2, Rule::action, Action::sample, vec4_shape),
    row("_environment_irradiance", 2, Rule::action, Action::sample, vec4_shape),
    row("_environment_brdf", 2, Rule::action, Action::sample, vec4_shape),
    row("_texture_size", 0, Rule::action, Action::texture_size, vec2_shape),
    row("_image_read", 1, Rule::action, Action::image_read, vec4_shape),
    row("_image_size", 0, Rule::action, Action::image_size, vec2_shape),
    row("_buffer_read", 1, Rule::action, Action::buffer_read),
    row("_buffer_length", 0, Rule::action, Action::buffer_length, int_shape),
    row("_output", 1, Rule::action, Action::output), row("_discard", 1, Rule::action, Action::discard),
    row("_image_write", 2, Rule::action, Action::image_write), row("_buffer_write", 2, Rule::action, Action::buffer_write),
};
// clang-format on

/// One call of a function.
class Call {
 public:
  Call(Terms& terms, const Intrinsic& function, std::span<TermId> operands)
      : terms_(terms), function_(function), operands_(operands) {}

  TermId make() {
    switch (function_.rule) {
      case Rule::ordering:
      case Rule::equality:
        return apply({Scalar::boolean, unify(operands_).rows});
      case Rule::to_scalar:
        unify(operands_);
        return apply(float_shape);
      case Rule::cross:
        if (unify(operands_) != vec3_shape) mismatch();
        return apply(vec3_shape);
      case Rule::refract:
        if (unify(operands_.last(1)) != float_shape) mismatch();
        return apply(unify(operands_.first(2)));
      case Rule::any_or_all:
        return unify(operands_).rows == 1 ? operands_[0] : apply(bool_shape);
      case Rule::select:
        return select();
      case Rule::construct:
        return construct();
      default:
        return apply(unify(operands_));
    }
  }

 private:
  [[noreturn]] void mismatch() const {
    std::string given;
    for (const TermId operand : operands_)
      given += (given.empty() ? "" : " and ") + a_or_an(terms_.shape(operand));
    refuse(codes::graph_type, "'{}' cannot take {}", function_.name, given);
  }

  TermId apply(TermType shape) {
    std::array<TermId, 4> all{};
    std::ranges::copy(operands_, all.begin());
    return terms_.apply(static_cast<Op>(function_.detail), shape, all);
  }

  /// What the rule makes of operands whose widest component is `widest`.
  [[nodiscard]] Scalar component_for(Scalar widest) const {
    const Rule rule = function_.rule;
    const bool needs_bools = rule == Rule::logic || rule == Rule::any_or_all;
    const bool takes_bools = needs_bools || rule == Rule::equality || rule == Rule::select;
    if (widest == Scalar::boolean ? !takes_bools : needs_bools) mismatch();
    if (rule == Rule::bits && widest == Scalar::f32) mismatch();
    if (widest == Scalar::none) return rule == Rule::bits ? Scalar::i32 : Scalar::f32;
    const bool keeps_type =
        takes_bools || rule == Rule::numbers || rule == Rule::bits || rule == Rule::ordering;
    return keeps_type ? widest : Scalar::f32;
  }

  /// Converts them to one type of component. Scalars stay scalars, since the emitter widens them.
  TermType unify(std::span<TermId> run) {
    TermType common;
    for (const TermId operand : run) {
      const TermType shape = terms_.shape(operand);
      if (shape.rows != common.rows && shape.rows != 1 && common.rows != 1) mismatch();
      if ((shape.scalar == Scalar::boolean) != (terms_.shape(run[0]).scalar == Scalar::boolean)) mismatch();
      common = {std::max(common.scalar, shape.scalar), std::max(common.rows, shape.rows)};
    }
    common.scalar = component_for(common.scalar);
    for (TermId& operand : run) operand = terms_.convert(operand, common.scalar);
    return common;
  }

  TermId select() {
    const Term condition = terms_[operands_[0]];
    TermType shape = unify(operands_.last(2));
    if (shape.rows == 1) shape.rows = condition.shape.rows;
    if (condition.shape != bool_shape && condition.shape != TermType{Scalar::boolean, shape.rows}) mismatch();
    if (condition.action != Action::number) return apply(shape);
    return terms_.resize(operands_[condition.number() != 0 ? 1 : 2], shape.rows);
  }

  TermId construct() {
    const TermType shape = function_.shape;
    std::array<TermId, 4> parts{};
    int rows = 0;
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      parts[i] = terms_.convert(operands_[i], shape.scalar);
      rows += terms_.shape(parts[i]).rows;
    }
    if (operands_.size() == 1 && (rows == 1 || rows >= shape.rows))
      return terms_.resize(parts[0], shape.rows);
    if (rows != shape.rows) mismatch();
    return terms_.make(Action::construct, shape, parts);
  }

  Terms& terms_;
  const Intrinsic& function_;
  std::span<TermId> operands_;
};

}  // namespace

const Intrinsic* find_function(std::string_view name, std::size_t arity) {
  const Intrinsic* found = nullptr;
  for (const Intrinsic& function : function_table) {
    if (function.name == name && (found == nullptr || function.arity == arity)) found = &function;
  }
  return found;
}

std::vector<std::string> public_function_names() {
  std::vector<std::string> names;
  for (const Intrinsic& function : function_table) {
    if (function.name[0] >= 'a' && function.name[0] <= 'z') names.emplace_back(function.name);
  }
  return names;
}

TermId call_function(Terms& terms, const Intrinsic& function, std::span<TermId> operands) {
  return Call(terms, function, operands).make();
}

}  // namespace kiln::graph
