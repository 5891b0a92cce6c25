#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/try.hpp"
#include "shadergen/frontends/graph/lowering.hpp"
#include "shadergen/passes/finish.hpp"

namespace kiln::graph {
namespace {

constexpr std::size_t max_reported_faults = 50;

Diagnostics errors_in(const Unit& root, Lowered& lowered) {
  Diagnostics errors;
  const auto add = [&](std::string code, std::string message, std::uint32_t line = 0) {
    errors.push_back({Severity::error, std::move(code), std::move(message), to_utf8(root.file), line});
  };
  if (root.fault) add(root.fault->code, root.fault->message);
  std::ranges::sort(lowered.faults, {}, [](const auto& entry) { return entry.first; });
  for (const auto& [index, fault] : lowered.faults) {
    const Node& node = root.graph.nodes[index];
    if (errors.size() < max_reported_faults) add(fault.code, blame_node(node, fault), node.line);
  }
  if (errors.empty() && lowered.interface.effects.empty()) {
    add(codes::graph_output, fmt::format("the graph does nothing: add {} node",
                                         root.graph.kind == Kind::compute ? "an imagewrite or a bufferwrite"
                                         : root.graph.kind == Kind::subgraph ? "a subgraph_output"
                                                                             : "an output"));
  }
  return errors;
}

Port describe_input(const InputPort& port, const InputSource& source, const Step& step) {
  const bool declared = port.takes == InputPort::Takes::declared;
  const std::span<const double> value = source.value.span();
  const TermType shape = source.value.shape == bool_shape ? bool_shape
                         : declared                       ? step.settings.as
                                                          : port.shape;
  return {.name = port.name,
          .type = type_of(shape),
          .colour = declared ? step.colour : port.colour,
          .linkable = step.type->role != Role::parameter,
          .value = {value.begin(), value.end()},
          .implied = port.implied != nullptr ? port.implied->text.name : ""};
}

}  // namespace

Program::Program(Graph graph, const std::filesystem::path& file, const CompileOptions& options) {
  const auto loaded = std::make_shared<Loaded>(
      Loaded{.definitions = options.graph_nodes ? options.graph_nodes->definitions_ : standard_definitions(),
             .root = {file, std::move(graph)}});
  load(*loaded, options);
  loaded_ = loaded;
}

Result<Code> Program::emit(const CompileOptions& options) const {
  const Unit& root = loaded_->root;
  Lowered lowered = lower(*loaded_, options.defines);
  // The sound nodes of a broken graph keep their thumbnails.
  if (!root.thumbnails || lowered.interface.effects.empty()) {
    if (Diagnostics errors = errors_in(root, lowered); !errors.empty())
      return tl::unexpected(std::move(errors));
  }
  Result<Code> code = write_module(root, lowered, options);
  if (!code) blame(code.error(), to_utf8(root.file));
  return code;
}

Result<Shader> Program::build(const CompileOptions& options) const {
  KILN_TRY(Code code, emit(options));
  KILN_TRY(Shader shader,
           finish(code.words, options.target,
                  {.provenance = Provenance::built, .optimize = options.optimize, .strip = options.strip}));
  shader.hints = std::move(code.hints);
  return shader;
}

std::vector<Switch> Program::switches() const {
  std::vector<Switch> switches;
  for (const auto& [name, on] : loaded_->switches) switches.push_back({name, on});
  return switches;
}

std::vector<NodeReport> Program::describe() const {
  const Lowered lowered = lower(*loaded_, {});
  std::vector<NodeReport> reports;
  for (const Step& step : loaded_->root.steps) {
    NodeReport& report = reports.emplace_back();
    if (step.type != nullptr) report = {&step.type->text, step.type->settings};
    for (std::size_t i = 0; i < step.inputs.size(); ++i)
      report.inputs.push_back(describe_input(step.definition->inputs[i], step.inputs[i], step));
    for (std::size_t i = 0; has_outputs(step) && i < step.definition->outputs.size(); ++i) {
      report.outputs.push_back({.name = step.definition->outputs[i].name,
                                .type = type_of(lowered.terms.shape(lowered.values[step.first_value + i]))});
    }
  }
  for (const auto& [index, fault] : lowered.faults) reports[index].error = fault.message;
  return reports;
}

}  // namespace kiln::graph
