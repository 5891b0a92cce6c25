#include "shadergen/frontends/graph/evaluator.hpp"

#include <algorithm>
#include <limits>

#include "shadergen/base/refusal.hpp"

namespace kiln::graph {
namespace {

constexpr std::size_t max_resources = 256;

Resource::Is resource_kind(Action action) {
  if (action == Action::sample || action == Action::texture_size) return Resource::Is::texture;
  const bool image =
      action == Action::image_read || action == Action::image_size || action == Action::image_write;
  return image ? Resource::Is::image : Resource::Is::buffer;
}

}  // namespace

TermId Evaluator::fit(const InputPort& port, TermId value) {
  using enum InputPort::Takes;
  const TermType from = terms_.shape(value);
  TermType to{Scalar::f32, from.rows};
  if (port.takes == fixed) to = port.shape;
  if (port.takes == colour && from.rows != 4) to = vec3_shape;
  if (port.takes == declared && settings_->as != TermType{}) {
    to = settings_->as;
  } else if (port.takes == declared || port.takes == anything) {
    return as_output(value);
  }
  if (const TermId fitted = terms_.coerce(value, to); fitted != 0) return fitted;
  refuse(codes::graph_type, "the input '{}' takes {}, and is given {}", port.name,
         port.takes == numbers  ? "a float or a vector"
         : port.takes == colour ? "a vec3 or a vec4"
                                : a_or_an(to),
         a_or_an(from));
}

void Evaluator::fit_inputs(const Definition& node, std::span<TermId> inputs) {
  std::size_t vector = inputs.size();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const InputPort& port = node.inputs[i];
    TermId& input = inputs[i];
    if (input == 0 && port.implied != nullptr) input = call_node(*port.implied, {});
    if (input == 0 && port.fallback.exists())
      input = terms_.numbers(port.fallback.span(), port.fallback.shape.scalar);
    if (input == 0) continue;
    input = fit(port, input);
    if (port.takes != InputPort::Takes::numbers || terms_.shape(input).rows == 1) continue;
    if (vector < i && terms_.shape(inputs[vector]) != terms_.shape(input)) {
      refuse(codes::graph_type, "the input '{}' is given {}, which does not go with {} at '{}'", port.name,
             a_or_an(terms_.shape(input)), a_or_an(terms_.shape(inputs[vector])), node.inputs[vector].name);
    }
    vector = i;
  }
}

void Evaluator::run(const Definition& node, std::span<TermId> inputs, std::span<TermId> outputs) {
  fit_inputs(node, inputs);
  if (node.body) {
    outputs[0] = terms_.call(node, node.body->shape(node.body_result), inputs);
  } else if (node.text.emit) {
    outputs[0] = call_host(node, inputs);
  } else {
    run_formula(node, inputs, outputs);
  }
}

TermId Evaluator::call_node(const Definition& node, std::span<const TermId> given) {
  std::array<TermId, max_ports> inputs{};
  std::ranges::copy(given, inputs.begin());
  TermId output = 0;
  run(node, std::span(inputs).first(node.inputs.size()), {&output, 1});
  return output;
}

TermId Evaluator::call_host(const Definition& node, std::span<TermId> inputs) {
  const auto is_untyped = [&](std::size_t i) { return node.inputs[i].takes == InputPort::Takes::numbers; };
  TermType widest = float_shape;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (is_untyped(i)) widest.rows = std::max(widest.rows, terms_.shape(inputs[i]).rows);
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (is_untyped(i)) inputs[i] = terms_.resize(inputs[i], widest.rows);
  }
  return terms_.call(node, node.text.result == Type::any ? widest : shape_of(node.text.result), inputs);
}

void Evaluator::run_formula(const Definition& node, std::span<const TermId> inputs,
                            std::span<TermId> outputs) {
  const std::size_t base = values_.size();
  for (const FormulaStep& instruction : node.formula) {
    std::array<TermId, max_ports> operands;
    const std::size_t count = instruction.operands.size();
    for (std::size_t i = 0; i < count; ++i) operands[i] = values_[base + instruction.operands[i]];
    const TermId value = instruction.does == FormulaStep::Does::input
                             ? inputs[instruction.input]
                             : execute(instruction, {operands.data(), count});
    values_.push_back(value);
  }
  for (std::size_t i = 0; i < outputs.size(); ++i)
    outputs[i] = as_output(values_[base + node.outputs[i].instruction]);
  values_.resize(base);
}

TermId Evaluator::as_output(TermId value) {
  const TermType shape = terms_.shape(value);
  if (shape.scalar == Scalar::f32 || shape == bool_shape) return value;
  return terms_.convert(value, shape.rows > 1 || shape.scalar == Scalar::none ? Scalar::f32 : Scalar::i32);
}

TermId Evaluator::execute(const FormulaStep& instruction, std::span<TermId> operands) {
  using enum FormulaStep::Does;
  if (instruction.does == function) {
    const Intrinsic& callee = *instruction.function;
    if (callee.rule == Intrinsic::Rule::derivative && setup_.kind == Kind::compute)
      refuse(codes::graph_stage, "it needs derivatives, which a compute graph does not have");
    return callee.rule <= Intrinsic::Rule::construct ? call_function(terms_, callee, operands)
                                                     : call_private(callee, operands);
  }
  if (instruction.does == number)
    return terms_.number(instruction.literal.numbers[0], instruction.literal.shape.scalar);
  if (instruction.does == node) return call_node(*instruction.node, operands);
  if (instruction.does == swizzle) return terms_.swizzle(operands[0], instruction.letters);
  if (instruction.does == index) return terms_.begin_loop();
  return fold(instruction.does == sum, operands[1], operands[2]);
}

TermId Evaluator::fold(bool sums, TermId count, TermId value) {
  const TermType shape = terms_.shape(value);
  const TermId first = terms_.number(sums ? 0 : std::numeric_limits<float>::max(), Scalar::f32);
  const TermId total = terms_.carry(terms_.resize(first, shape.rows));
  terms_.set_next(total, terms_.apply(sums ? Op::add : Op::min, shape, {total, value}));
  return terms_.result(terms_.end_loop(terms_.convert(count, Scalar::i32)), total);
}

TermId Evaluator::call_private(const Intrinsic& function, std::span<const TermId> operands) {
  using enum Intrinsic::Rule;
  switch (function.rule) {
    case float_bits:
      return terms_.make(Action::bit_cast, {Scalar::u32, terms_.shape(operands[0]).rows}, {operands[0]});
    case rgba:
      return terms_.as_rgba(operands[0]);
    case with_rgb:
      if (terms_.shape(operands[0]).rows != 4) return operands[1];
      return terms_.make(Action::construct, vec4_shape, {operands[1], terms_.swizzle(operands[0], "a")});
    case resize_as_declared: {
      const TermType to = settings_->as != TermType{} ? settings_->as : float_shape;
      return terms_.convert(terms_.resize(operands[0], to.rows), to.scalar);
    }
    case shader_input:
      return terms_.make(Action::shader_input, function.shape, {}, function.detail);
    case in_kind:
      return terms_.number(setup_.kind == static_cast<Kind>(function.detail) ? 1 : 0, Scalar::boolean);
    case in_thumbnail:
      return terms_.number(setup_.thumbnails ? 1 : 0, Scalar::boolean);
    case workgroup: {
      const auto [x, y, z] = setup_.workgroup;
      return terms_.numbers(std::array<double, 3>{1.0 * x, 1.0 * y, 1.0 * z}, Scalar::u32);
    }
    default:
      return act(function, operands);
  }
}

TermId Evaluator::act(const Intrinsic& function, std::span<const TermId> operands) {
  const auto action = static_cast<Action>(function.detail);
  std::array<TermId, 4> all{};
  std::ranges::copy(operands, all.begin());
  if (function.name.starts_with("_environment_")) {
    // A scene binds these maps by their names.
    const bool is_cube = terms_.shape(operands[0]) == vec3_shape;
    return terms_.make(
        action, function.shape, all,
        resource_for(function.name.substr(1), is_cube ? Resource::Is::cube : Resource::Is::texture, {}));
  }
  if (action < Action::output) {
    const TermType element =
        action == Action::buffer_read && settings_->as == TermType{} ? float_shape : settings_->as;
    return terms_.make(action, action == Action::buffer_read ? element : function.shape, all,
                       resource_for(settings_->name, resource_kind(action), element));
  }
  // A sink's own value is what its thumbnail shows.
  if (setup_.thumbnails) return operands[0];
  const bool writes = action >= Action::image_write;
  if (writes != (setup_.kind == Kind::compute) || setup_.kind == Kind::subgraph)
    refuse(codes::graph_stage, "it belongs in a {} graph", writes ? "compute" : "fragment or surface");
  const TermType element = action == Action::buffer_write ? terms_.shape(operands[0]) : TermType{};
  const std::size_t detail =
      writes ? resource_for(settings_->name, resource_kind(action), element) : settings_->location;
  for (const TermId effect : interface_.effects) {
    if (action == Action::output && terms_[effect].action == action && terms_[effect].detail == detail)
      refuse(codes::graph_output, "another output has the location {}", detail);
  }
  interface_.effects.push_back(terms_.make(action, {}, all, detail));
  return operands[0];
}

std::size_t Evaluator::resource_for(std::string_view name, Resource::Is kind, TermType element) {
  std::vector<Resource>& resources = interface_.resources;
  auto resource = std::ranges::find(resources, name, &Resource::name);
  if (resource == resources.end()) {
    if (resources.size() == max_resources)
      refuse(codes::graph_limit, "a graph may have {} resources", max_resources);
    resource = resources.insert(resource, {name, kind});
  }
  if (element == bool_shape) refuse(codes::graph_type, "a buffer cannot hold bools");
  if (resource->format.empty()) resource->format = settings_->format;
  if (resource->element == TermType{}) resource->element = element;
  if (resource->is != kind)
    refuse(codes::graph_resource, "another node uses '{}' as another kind of resource", name);
  if (!settings_->format.empty() && resource->format != settings_->format)
    refuse(codes::graph_resource, "another node gives '{}' the format {}", name, resource->format);
  if (element != TermType{} && resource->element != element) {
    refuse(codes::graph_resource, "an element of '{}' is {} here, and {} in another node", name,
           a_or_an(element), a_or_an(resource->element));
  }
  return static_cast<std::size_t>(resource - resources.begin());
}

}  // namespace kiln::graph
