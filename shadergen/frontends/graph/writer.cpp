// Gives the builder the terms that a graph's effects need, and no others.
#include <algorithm>

#include <kiln/emitter.hpp>
#include <kiln/utf8_path.hpp>

#include "shadergen/base/try.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/frontends/graph/lowering.hpp"

namespace kiln::graph {
namespace {

using emit::Operand;
using emit::Place;
using emit::Value;

constexpr std::uint32_t frame_binding = 0;
constexpr std::uint32_t parameters_binding = 1;
constexpr std::uint32_t first_resource_binding = 2;

/// In the order of ShaderInput.
constexpr std::array<std::string_view, 14> input_names{
    "position", "normal", "uv",         "colour", "uv",         "",      "",
    "",         "time",   "time_delta", "frame",  "resolution", "mouse", "camera_position"};

emit::Type emitted(TermType shape) { return {shape.scalar, shape.rows}; }

/// The terms of one function, and what has been made of them.
struct Body {
  Body(const Terms& all, std::span<const TermId> roots)
      : terms(all), by_loop(all.loop_count() + 1), values(all.size()), indices(all.loop_count() + 1) {
    std::vector<std::uint8_t> needed(terms.size());
    std::vector<TermId> pending(roots.begin(), roots.end());
    needed[0] = 1;
    while (!pending.empty()) {
      const TermId id = pending.back();
      pending.pop_back();
      for (const TermId operand : terms[id].operands) {
        if (std::exchange(needed[operand], 1) == 0) pending.push_back(operand);
      }
    }
    for (const TermId root : roots) needed[root] = 1;
    by_loop[0].reserve(terms.size());
    for (TermId id = 1; id < terms.size(); ++id) {
      if (needed[id] != 0) by_loop[terms[id].loop].push_back(id);
    }
  }

  const Terms& terms;
  /// The needed terms in order: those outside all loops, then each loop's own.
  std::vector<std::vector<TermId>> by_loop;
  std::vector<Operand> values;
  std::vector<Value> indices;
  /// Of carried values.
  std::map<TermId, Place> variables;
};

class ModuleWriter {
 public:
  ModuleWriter(const Unit& root, const Lowered& lowered, const CompileOptions& options)
      : e_(options.target, {.lines = options.debug_lines}),
        root_(root),
        lowered_(lowered),
        marks_lines_(options.debug_lines) {}

  Result<Code> run() {
    entry_ = e_.entry_point(computes() ? Stage::compute : Stage::fragment);
    if (const auto [x, y, z] = lowered_.setup.workgroup; computes()) e_.set_workgroup_size(entry_, x, y, z);
    Body body(lowered_.terms, interface_.effects);
    declare(body);
    e_.begin_entry_point(entry_);
    write_terms(body, 0);
    // Effects come last, so every read sees memory as it was before this invocation wrote.
    for (const TermId effect : interface_.effects) {
      write_effect(body, body.terms[effect]);
      if (marks_lines_) mark(body, effect);
    }
    e_.end();
    if (!failed_node_.empty())
      return fail(codes::graph_definition, fmt::format("the code of the node '{}' is at fault: {}",
                                                       failed_node_, e_.error()->message));
    KILN_TRY(code_.words, e_.finish_words());
    return std::move(code_);
  }

 private:
  struct Use {
    bool needed = false;
    bool read = false;
    bool written = false;
    Place place;
  };

  [[nodiscard]] bool computes() const { return lowered_.setup.kind == Kind::compute; }

  void declare(const Body& body) {
    std::array<TermType, input_names.size()> inputs{};
    std::vector<std::size_t> uniforms;
    resources_.resize(interface_.resources.size());
    for (const std::vector<TermId>& ids : body.by_loop) {
      for (const TermId id : ids) {
        const Term& term = body.terms[id];
        if (term.action == Action::shader_input) inputs[term.detail] = term.shape;
        if (term.action == Action::uniform) uniforms.push_back(term.detail);
        const bool writes = term.action >= Action::image_write;
        if (!writes && (term.action < Action::sample || term.action > Action::buffer_length)) continue;
        Use& use = resources_[term.detail];
        use = {true, use.read || term.action == Action::image_read || term.action == Action::buffer_read,
               use.written || writes};
      }
    }
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i] != TermType{})
        inputs_[i] = declare_input(static_cast<ShaderInput>(i), emitted(inputs[i]));
    }
    if (!uniforms.empty()) declare_uniforms(uniforms);
    declare_resources();
  }

  Place declare_input(ShaderInput input, emit::Type type) {
    const auto index = static_cast<std::uint32_t>(input);
    if (input <= ShaderInput::screen_uv)
      return e_.input(entry_, input_names[index], type, input == ShaderInput::screen_uv ? 0 : index);
    if (input == ShaderInput::frag_coord) return e_.built_in(entry_, emit::BuiltIn::frag_coord);
    if (input == ShaderInput::invocation) return e_.built_in(entry_, emit::BuiltIn::global_invocation_id);
    if (input == ShaderInput::groups) return e_.built_in(entry_, emit::BuiltIn::num_workgroups);
    if (!frame_) frame_ = e_.uniform_block("Frame", {root_.set, frame_binding});
    return e_.member(*frame_, {input_names[index], type});
  }

  /// Uniforms and resources go in the order of their names, which rewiring the graph does not change.
  void declare_uniforms(std::vector<std::size_t>& needed) {
    std::ranges::sort(needed, {},
                      [&](std::size_t i) { return std::string_view(interface_.uniforms[i].hint.name); });
    const emit::Block block = e_.uniform_block("Parameters", {root_.set, parameters_binding});
    uniforms_.resize(interface_.uniforms.size());
    for (const std::size_t i : needed) {
      const auto& [hint, shape] = interface_.uniforms[i];
      uniforms_[i] = e_.member(block, {hint.name, emitted(shape)});
      code_.hints.push_back(hint);
    }
  }

  void declare_resources() {
    std::map<std::string_view, std::size_t> needed;
    for (std::size_t i = 0; i < resources_.size(); ++i) {
      if (resources_[i].needed) needed[interface_.resources[i].name] = i;
    }
    std::uint32_t binding = first_resource_binding;
    for (const auto& [name, i] : needed)
      resources_[i].place = declare_resource(interface_.resources[i], resources_[i], {root_.set, binding++});
  }

  Place declare_resource(const Resource& resource, const Use& use, emit::Slot slot) {
    if (resource.is == Resource::Is::texture || resource.is == Resource::Is::cube) {
      const ImageType image{resource.is == Resource::Is::cube ? ImageDimension::cube : ImageDimension::d2};
      return e_.descriptor(resource.name, DescriptorType::combined_image_sampler, image, slot);
    }
    if (!use.written) slot.access = emit::Access::read_only;
    if (use.written && !use.read) slot.access = emit::Access::write_only;
    if (resource.is == Resource::Is::image) {
      const ImageType image{.format = std::string(resource.format.empty() ? "rgba8" : resource.format)};
      return e_.descriptor(resource.name, DescriptorType::storage_image, image, slot);
    }
    const TermType element = resource.element != TermType{} ? resource.element : float_shape;
    return e_.member(e_.storage_block(resource.name, slot), {resource.name, e_.array(emitted(element))});
  }

  void write_terms(Body& body, std::uint32_t loop) {
    for (const TermId id : body.by_loop[loop]) {
      if (body.terms[id].action >= Action::output) continue;
      body.values[id] = write_term(body, id);
      if (marks_lines_ && &body.terms == &lowered_.terms) mark(body, id);
    }
  }

  /// Gives a term the line of the node that first needed it, and that node's result its id.
  void mark(const Body& body, TermId id) {
    const auto place =
        static_cast<std::size_t>(std::ranges::upper_bound(lowered_.ends, id) - lowered_.ends.begin());
    if (place == lowered_.ends.size()) return;
    const std::uint32_t step = root_.order[place];
    const Node& node = root_.graph.nodes[step];
    if (node.line != 0) e_.mark_line(to_utf8(root_.file), node.line);
    if (lowered_.values[root_.steps[step].first_value] == id) e_.set_name(e_.load(body.values[id]), node.id);
  }

  Operand write_term(Body& body, TermId id) {
    const Term& term = body.terms[id];
    std::array<Operand, 4> operands;
    std::size_t count = 0;
    for (; count < 4 && term.operands[count] != 0; ++count)
      operands[count] = body.values[term.operands[count]];
    const std::span<const Operand> all(operands.data(), count);
    switch (term.action) {
      case Action::number:
        return e_.constant(emitted(term.shape),
                           term.shape == bool_shape ? Operand(term.number() != 0) : term.number());
      case Action::apply:
        return e_.apply(static_cast<Op>(term.detail), all);
      case Action::construct:
        return e_.construct(emitted(term.shape), all);
      case Action::swizzle: {
        std::array<char, 4> letters{};
        for (std::size_t i = 0; i < 4; ++i) letters[i] = "xyzw"[term.detail >> (2 * i) & 3];
        return e_.swizzle(operands[0], {letters.data(), term.shape.rows});
      }
      case Action::convert:
        return e_.convert(term.shape.scalar, operands[0]);
      case Action::bit_cast:
        return e_.bit_cast(emitted(term.shape), operands[0]);
      case Action::shader_input:
        return e_.load(inputs_[term.detail]);
      case Action::uniform:
        return e_.load(uniforms_[term.detail]);
      case Action::argument:
        return e_.parameter(static_cast<std::uint32_t>(term.detail));
      case Action::list:
        return {};
      case Action::call:
        return write_call(body, term);
      case Action::index:
        return body.indices[term.loop];
      case Action::carried:
        return e_.load(body.variables[id]);
      case Action::loop:
        write_loop(body, term);
        return {};
      case Action::result:
        return e_.load(body.variables[term.operands[1]]);
      default:
        return write_read(term, operands[0], operands[1]);
    }
  }

  Value write_call(const Body& body, const Term& term) {
    const Definition& callee = *body.terms.callees()[term.detail];
    std::vector<Operand> arguments;
    for (TermId list = term.operands[0]; list != 0; list = body.terms[list].operands[1])
      arguments.push_back(body.values[body.terms[list].operands[0]]);
    if (callee.body) return e_.call(helper(callee), arguments);

    std::vector<Value> values;
    values.reserve(arguments.size());
    for (const Operand& argument : arguments) values.push_back(e_.load(argument));
    if (e_.error() != nullptr) return {};
    const Value result = e_.load(callee.text.emit(e_, values), emitted(term.shape));
    if (e_.error() != nullptr) failed_node_ = callee.text.name;
    return result;
  }

  emit::Function helper(const Definition& callee) {
    if (const auto known = helpers_.find(&callee); known != helpers_.end()) return known->second;
    std::vector<emit::Parameter> parameters;
    parameters.reserve(callee.inputs.size());
    for (const InputPort& port : callee.inputs) parameters.push_back({emitted(port.shape), false, port.name});
    Body body(*callee.body, {&callee.body_result, 1});
    const emit::Function function =
        e_.begin_function(std::string_view(callee.text.name).substr(1),
                          emitted(body.terms.shape(callee.body_result)), parameters);
    write_terms(body, 0);
    e_.return_from_function(body.values[callee.body_result]);
    e_.end();
    return helpers_[&callee] = function;
  }

  void write_loop(Body& body, const Term& loop) {
    std::vector<TermId> carried;
    for (const TermId id : body.by_loop[loop.detail]) {
      const Term& term = body.terms[id];
      if (term.action != Action::carried) continue;
      body.variables[id] = e_.variable({}, emitted(term.shape), body.values[term.operands[0]]);
      carried.push_back(id);
    }
    const Place counter = e_.variable("index", emitted(int_shape), 0);
    e_.begin_loop();
    const Value index = body.indices[loop.detail] = e_.load(counter);
    e_.break_unless(e_.apply(Op::less, {index, body.values[loop.operands[0]]}));
    write_terms(body, static_cast<std::uint32_t>(loop.detail));
    for (const TermId id : carried) e_.store(body.variables[id], body.values[body.terms[id].operands[1]]);
    if (loop.operands[1] != 0) e_.break_unless(e_.apply(Op::logical_not, {body.values[loop.operands[1]]}));
    e_.begin_step();
    e_.store(counter, e_.apply(Op::add, {counter, 1}));
    e_.end();
  }

  Value write_read(const Term& term, Operand where, Operand level) {
    const Place place = resources_[term.detail].place;
    if (term.action == Action::sample)
      return e_.sample(place, where, {.lod = !level && computes() ? Operand(0.0) : level});
    if (term.action == Action::texture_size)
      return e_.convert(Scalar::f32, e_.query(emit::ImageQuery::size, place, 0));
    if (term.action == Action::image_size)
      return e_.convert(Scalar::f32, e_.query(emit::ImageQuery::size, place));
    if (term.action == Action::buffer_length) return e_.convert(Scalar::i32, e_.array_length(place));
    if (term.action == Action::image_read) {
      const Value last = e_.apply(Op::subtract, {e_.query(emit::ImageQuery::size, place), 1});
      return e_.fetch(place, e_.apply(Op::clamp, {texel_at(where), 0, last}));
    }
    const Place element = e_.variable({}, emitted(term.shape));
    e_.begin_if(in_buffer(place, where));
    e_.store(element, e_.index(place, unknown_index(where)));
    e_.end();
    return e_.load(element);
  }

  Value texel_at(Operand pixel) { return e_.convert(Scalar::i32, e_.apply(Op::floor, {pixel})); }

  /// As an unsigned number, a negative index is too large.
  Value as_unsigned(Operand index) { return e_.convert(Scalar::u32, index); }
  Value in_buffer(Place buffer, Operand index) {
    return e_.apply(Op::less, {as_unsigned(index), e_.array_length(buffer)});
  }
  /// The builder refuses a constant index that is negative, even where it is never reached.
  Value unknown_index(Operand index) { return e_.apply(Op::max, {index, 0}); }

  void write_effect(const Body& body, const Term& effect) {
    const Operand value = body.values[effect.operands[0]];
    const Operand where = body.values[effect.operands[1]];
    if (effect.action == Action::output) {
      const auto location = static_cast<std::uint32_t>(effect.detail);
      const std::string name = location == 0 ? "result" : fmt::format("result{}", location);
      return e_.store(e_.output(entry_, name, emitted(vec4_shape), location), value);
    }
    if (effect.action == Action::discard) {
      e_.begin_if(value);
      e_.discard();
    } else if (const Place place = resources_[effect.detail].place; effect.action == Action::buffer_write) {
      e_.begin_if(in_buffer(place, where));
      e_.store(e_.index(place, unknown_index(where)), value);
    } else {
      const Value texel = texel_at(where);
      const Value size = as_unsigned(e_.query(emit::ImageQuery::size, place));
      e_.begin_if(e_.apply(Op::all, {e_.apply(Op::less, {as_unsigned(texel), size})}));
      e_.write(place, texel, value);
    }
    e_.end();
  }

  emit::Emitter e_;
  const Unit& root_;
  const Lowered& lowered_;
  const Interface& interface_ = lowered_.interface;
  bool marks_lines_;
  emit::EntryPoint entry_;
  std::optional<emit::Block> frame_;
  std::array<Place, input_names.size()> inputs_;
  std::vector<Place> uniforms_;
  std::vector<Use> resources_;
  std::map<const Definition*, emit::Function> helpers_;
  /// The type of a host's node whose code the builder refused.
  std::string failed_node_;
  Code code_;
};

constexpr std::array<std::pair<std::string_view, TermType>, 6> mesh_attributes{{{"position", vec3_shape},
                                                                                {"normal", vec3_shape},
                                                                                {"uv", vec2_shape},
                                                                                {"colour", vec4_shape},
                                                                                {"tangent", vec4_shape},
                                                                                {"uv1", vec2_shape}}};

/// Hands on the first `count` attributes, each at its own location.
Result<Shader> forwarding_vertex_shader(const Target& target, std::size_t count) {
  emit::Emitter e(target);
  const emit::EntryPoint entry = e.entry_point(Stage::vertex);
  const Place view_projection =
      e.member(e.push_constants("Camera"), {"view_projection", {Scalar::f32, 4, 4}});
  e.begin_entry_point(entry);
  if (count == mesh_attributes.size()) e.store(e.built_in(entry, emit::BuiltIn::point_size), 2.0);
  std::uint32_t location = 0;
  for (const auto& [name, shape] : std::span(mesh_attributes).first(count)) {
    const Value attribute = e.load(e.input(entry, name, emitted(shape), location));
    e.store(e.output(entry, fmt::format("surface_{}", name), emitted(shape), location), attribute);
    if (location++ != 0) continue;
    e.store(e.built_in(entry, emit::BuiltIn::position),
            e.apply(Op::multiply, {view_projection, e.construct(emitted(vec4_shape), {attribute, 1.0})}));
  }
  e.end();
  return e.finish();
}

}  // namespace

Result<Code> write_module(const Unit& root, const Lowered& lowered, const CompileOptions& options) {
  return ModuleWriter(root, lowered, options).run();
}

Result<Shader> surface_vertex_shader(const Target& target) { return forwarding_vertex_shader(target, 4); }

Result<Shader> mesh_vertex_shader(const Target& target) {
  return forwarding_vertex_shader(target, mesh_attributes.size());
}

}  // namespace kiln::graph
