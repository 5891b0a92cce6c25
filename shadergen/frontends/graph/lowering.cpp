#include "shadergen/frontends/graph/lowering.hpp"

#include <algorithm>

#include <kiln/detail/thumbnails.hpp>
#include <kiln/utf8_path.hpp>

namespace kiln::graph {
namespace {

/// Counted over every use of every subgraph.
constexpr std::size_t max_expanded_nodes = 250'000;
constexpr std::size_t max_terms = 1'000'000;
/// As vec4s they leave a quarter of a 64 KiB block to the parameters.
constexpr std::size_t max_tweaks = 3072;
constexpr std::size_t max_parameters = 1024;

class Lowering {
 public:
  Lowering(const Loaded& loaded, std::span<const Define> defines, Lowered& out)
      : loaded_(loaded),
        defines_(defines),
        out_(out),
        terms_(out.terms),
        evaluator_(terms_, out.interface, out.setup) {}

  void run() {
    const Unit& root = loaded_.root;
    out_.values.resize(root.value_count);
    out_.ends.reserve(root.order.size());
    for (const std::uint32_t index : root.order) {
      try {
        lower_step(root, index, {}, out_.values);
      } catch (Refusal& refusal) {
        terms_.abandon_loops();
        out_.faults.emplace_back(index, std::move(refusal.diagnostic));
        if (expanded_ > max_expanded_nodes || terms_.size() > max_terms) return;
      }
      out_.ends.push_back(static_cast<TermId>(terms_.size()));
    }
    if (root.thumbnails) return show(tiles(root));
    if (!root.outputs.empty() && out_.faults.empty())
      show(terms_.as_rgba(out_.values[root.steps[root.outputs[0]].first_value]));
  }

 private:
  using Values = std::vector<TermId>;

  void lower_step(const Unit& unit, std::uint32_t index, std::span<const TermId> arguments, Values& values) {
    const Step& step = unit.steps[index];
    if (step.fault) throw Refusal{*step.fault};
    if (++expanded_ > max_expanded_nodes)
      refuse(codes::graph_limit, "with its subgraphs, the graph has more than {} nodes", max_expanded_nodes);
    if (terms_.size() > max_terms)
      refuse(codes::graph_limit, "the graph has more than {} operations", max_terms);
    const Role role = step.type->role;
    if (role == Role::parameter) {
      values[step.first_value] = parameter(unit.graph.nodes[index], step);
      return;
    }
    std::array<TermId, max_ports> storage;
    const std::span<TermId> inputs(storage.data(), step.inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const InputSource& source = step.inputs[i];
      if (source.node == InputSource::no_link) {
        inputs[i] = literal(source.value, unit.tweakable);
      } else if (inputs[i] = values[unit.steps[source.node].first_value + source.output]; inputs[i] == 0) {
        return;
      }
    }
    if (role == Role::subgraph_input && !arguments.empty() && arguments[step.argument] != 0)
      inputs[0] = arguments[step.argument];

    const std::span<TermId> outputs(&values[step.first_value], step.definition->outputs.size());
    evaluator_.use_settings(step.settings);
    if (step.body == nullptr && role != Role::static_switch)
      return evaluator_.run(*step.definition, inputs, outputs);
    evaluator_.fit_inputs(*step.definition, inputs);
    if (role == Role::static_switch) {
      const std::uint8_t rows = std::max(terms_.shape(inputs[0]).rows, terms_.shape(inputs[1]).rows);
      outputs[0] = terms_.resize(inputs[is_on(step.settings.name) ? 1 : 0], rows);
    } else {
      std::ranges::copy(expand(step, inputs), outputs.begin());
    }
  }

  TermId literal(const LiteralValue& value, bool tweakable) {
    if (!value.exists()) return 0;
    // A tweak makes no constant, not even an unused one, since that could change the order of the others.
    if (!tweakable || tweaks_ == max_tweaks) return terms_.numbers(value.span(), value.shape.scalar);
    return add_uniform({.name = fmt::format("_{}", tweaks_++)}, value);
  }

  TermId add_uniform(ParameterHint hint, const LiteralValue& value) {
    std::vector<Uniform>& uniforms = out_.interface.uniforms;
    for (const double number : value.span()) check_fits(number, value.shape.scalar);
    hint.default_value.assign(value.span().begin(), value.span().end());
    uniforms.push_back({std::move(hint), value.shape});
    return terms_.make(Action::uniform, value.shape, {}, uniforms.size() - 1);
  }

  /// Parameters of one name, in different files, are one uniform.
  TermId parameter(const Node& node, const Step& step) {
    const TermType shape = step.inputs[0].value.shape;
    if (step.settings.as != TermType{} && step.settings.as != shape)
      refuse(codes::graph_type, "it is declared as {}, and its value is {}", a_or_an(step.settings.as),
             a_or_an(shape));
    if (const auto known = parameters_.find(node.id); known != parameters_.end()) {
      if (terms_.shape(known->second) == shape) return known->second;
      refuse(codes::graph_type, "another parameter of this name is {}", a_or_an(terms_.shape(known->second)));
    }
    if (parameters_.size() == max_parameters)
      refuse(codes::graph_limit, "a graph may have {} parameters", max_parameters);
    using enum ParameterHint::Widget;
    const Property* description = find(node.settings, "description");
    ParameterHint hint{.name = node.id,
                       .range = step.range,
                       .widget = step.colour           ? colour
                                 : shape == bool_shape ? toggle
                                                       : numbers,
                       .description = description != nullptr ? description->text : ""};
    return parameters_[node.id] = add_uniform(std::move(hint), step.inputs[0].value);
  }

  [[nodiscard]] bool is_on(const std::string& name) const {
    bool on = loaded_.switches.at(name);
    for (const auto& [defined, value] : defines_) {
      if (defined != name) continue;
      on = value.empty() || value == "1" || value == "true";
      if (!on && value != "0" && value != "false")
        refuse(codes::graph_value, "the define {} must be 0, 1, false or true, and is '{}'", name, value);
    }
    return on;
  }

  /// The outputs of a subgraph or repeat node. The same inputs are expanded once.
  const Values& expand(const Step& step, std::span<const TermId> inputs) {
    const bool repeats = step.type->role == Role::repeat;
    Values key(inputs.begin(), inputs.end());
    key.insert(key.end(), {terms_.open_loop(), repeats ? 1U : 0U});
    std::map<Values, Values>& known = expansions_[step.body];
    if (const auto found = known.find(key); found != known.end()) return found->second;
    Values outputs = repeats ? repeat(step, inputs) : call(step, inputs);
    return known[std::move(key)] = std::move(outputs);
  }

  Values lower_body(const Unit& body, std::span<const TermId> arguments) {
    if (body.fault)
      refuse(DiagnosticCode(body.fault->code), "in {}, {}", to_utf8(body.file), body.fault->message);
    Values values(body.value_count);
    for (const std::uint32_t index : body.order) {
      try {
        lower_step(body, index, arguments, values);
      } catch (Refusal& refusal) {
        const Node& node = body.graph.nodes[index];
        Diagnostic& fault = refusal.diagnostic;
        fault.message = fmt::format("in {}:{}, {}", to_utf8(body.file), node.line, blame_node(node, fault));
        throw;
      }
    }
    return values;
  }

  Values call(const Step& step, std::span<const TermId> inputs) {
    const Values values = lower_body(*step.body, inputs);
    Values outputs;
    for (const std::uint32_t output : step.body->outputs)
      outputs.push_back(values[step.body->steps[output].first_value]);
    return outputs;
  }

  /// The output that an input of a repeated subgraph takes its later values from: "next_x" for "x".
  static const OutputPort* feedback_for(const Step& step, std::string_view input) {
    const auto found =
        std::ranges::find(step.definition->outputs, fmt::format("next_{}", input), &OutputPort::name);
    return found != step.definition->outputs.end() ? &*found : nullptr;
  }

  Values repeat(const Step& step, std::span<const TermId> inputs) {
    const Unit& body = *step.body;
    const std::vector<OutputPort>& ports = step.definition->outputs;
    const TermId index = terms_.begin_loop();
    Values arguments;
    Values carried(ports.size());
    std::size_t next_input = 1;
    for (const std::uint32_t input : body.inputs) {
      const std::string& name = body.graph.nodes[input].id;
      TermId argument = name == "index" ? index : name == "count" ? inputs[0] : inputs[next_input++];
      if (const OutputPort* feedback = feedback_for(step, name)) {
        if (argument == 0 || argument == index) refuse(codes::graph_value, "'{}' needs a first value", name);
        argument = carried[feedback - ports.data()] = terms_.carry(argument);
      }
      arguments.push_back(argument);
    }

    const Values values = lower_body(body, arguments);
    for (std::size_t i = 0; i < ports.size(); ++i)
      carry_on(ports[i].name, carried[i], values[body.steps[ports[i].instruction].first_value]);
    TermId stop = 0;
    for (const std::uint32_t output : body.outputs) {
      if (body.graph.nodes[output].id == "stop") stop = values[body.steps[output].first_value];
    }
    if (stop != 0 && terms_.shape(stop) != bool_shape)
      refuse(codes::graph_type, "its subgraph's 'stop' must be a bool");
    const TermId loop = terms_.end_loop(inputs[0], stop);
    for (TermId& value : carried) value = terms_.result(loop, value);
    return carried;
  }

  /// An output that feeds no input starts at zero.
  void carry_on(const std::string& name, TermId& carried, TermId next) {
    const TermType shape = terms_.shape(carried != 0 ? carried : next);
    if (carried == 0) carried = terms_.carry(terms_.resize(terms_.number(0, shape.scalar), shape.rows));
    const TermId fitted = terms_.coerce(next, shape);
    if (fitted == 0) {
      refuse(codes::graph_type, "'{}' is {}, and the input that it feeds starts as {}", name,
             a_or_an(terms_.shape(next)), a_or_an(shape));
    }
    terms_.set_next(carried, fitted);
  }

  /// Every tile works out all the nodes and picks its own, so that one small shader draws them all.
  TermId tiles(const Unit& root) {
    const auto number = [&](double value) { return terms_.number(value, Scalar::f32); };
    const TermId pixel = terms_.make(Action::shader_input, vec4_shape, {},
                                     static_cast<std::uint64_t>(ShaderInput::frag_coord));
    const TermId place =
        terms_.apply(Op::divide, vec2_shape, {terms_.swizzle(pixel, "xy"), number(thumbnail_side)});
    const TermId tile =
        terms_.apply(Op::dot, float_shape,
                     {terms_.apply(Op::floor, vec2_shape, {place}),
                      terms_.numbers(std::array<double, 2>{1, thumbnails_across}, Scalar::f32)});
    TermId colour = terms_.resize(number(0), 3);
    double tiles = 0;
    for (const std::uint32_t step : *root.thumbnails) {
      const TermId here = terms_.apply(Op::equal, bool_shape, {tile, number(tiles++)});
      const TermId value = step != InputSource::no_link ? out_.values[root.steps[step].first_value] : 0;
      if (value != 0)
        colour =
            terms_.apply(Op::select, vec3_shape, {here, terms_.resize(terms_.as_rgba(value), 3), colour});
    }
    return terms_.as_rgba(colour);
  }

  void show(TermId colour) { out_.interface.effects.push_back(terms_.make(Action::output, {}, {colour})); }

  const Loaded& loaded_;
  std::span<const Define> defines_;
  Lowered& out_;
  Terms& terms_;
  Evaluator evaluator_;
  std::map<std::string_view, TermId> parameters_;
  std::map<const Unit*, std::map<Values, Values>> expansions_;
  std::size_t expanded_ = 0;
  std::size_t tweaks_ = 0;
};

}  // namespace

Lowered lower(const Loaded& loaded, std::span<const Define> defines) {
  const Unit& root = loaded.root;
  const bool thumbnails = root.thumbnails.has_value();
  Lowered lowered{.setup = {thumbnails ? Kind::fragment : root.graph.kind, thumbnails, root.workgroup},
                  .terms = Terms(3 * root.steps.size())};
  Lowering(loaded, defines, lowered).run();
  return lowered;
}

std::string blame_node(const Node& node, const Diagnostic& fault) {
  return fmt::format("node '{}' ({}): {}", node.id, node.type, fault.message);
}

}  // namespace kiln::graph
