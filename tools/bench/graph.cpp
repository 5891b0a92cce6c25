// From a loaded graph to final words, legalizing included, beside warm in-process glslang on the GLSL that a
// text generator would make of it: one statement to a node. Neither side validates, optimizes or reflects.
#include <fmt/core.h>

#include <kiln/graph.hpp>

#include "tools/bench/words.hpp"

namespace kiln::bench {
namespace {

/// {0} is the layer's number, {1} the one before, and {2} a number that differs in each layer.
struct LayerNode {
  const char* json;
  const char* glsl;
};

// clang-format off
constexpr LayerNode layer_nodes[]{
    {R"("id": "a{0}", "type": "multiply", "inputs": {{"in1": "uv", "in2": {2}}})", "vec2 a{0} = uv * {2};"},
    {R"("id": "b{0}", "type": "add", "inputs": {{"in1": "a{0}", "in2": "time"}})", "vec2 b{0} = a{0} + time;"},
    {R"("id": "c{0}", "type": "image", "name": "albedo", "inputs": {{"texcoord": "b{0}"}})", "vec4 c{0} = texture(albedo, b{0});"},
    {R"("id": "d{0}", "type": "sin", "inputs": {{"in": "b{0}"}})", "vec2 d{0} = sin(b{0});"},
    {R"("id": "e{0}", "type": "sdcircle", "inputs": {{"texcoord": "d{0}"}})", "float e{0} = distance(d{0}, vec2(0.5)) - 0.25;"},
    {R"("id": "f{0}", "type": "clamp", "inputs": {{"in": "e{0}"}})", "float f{0} = clamp(e{0}, 0.0, 1.0);"},
    {R"("id": "g{0}", "type": "contrast", "inputs": {{"in": "c{0}", "amount": "gain"}})", "vec4 g{0} = (c{0} - 0.5) * gain + 0.5;"},
    {R"("id": "h{0}", "type": "mix", "inputs": {{"fg": "g{0}", "bg": "h{1}", "mix": "f{0}"}})", "vec4 h{0} = mix(h{1}, g{0}, f{0});"},
};
// clang-format on

struct Material {
  /// Four nodes stand outside the layers.
  explicit Material(int nodes) {
    const int layers = (nodes - 4) / static_cast<int>(std::size(layer_nodes));
    for (int layer = 1; layer <= layers; ++layer) {
      for (const LayerNode& node : layer_nodes) {
        json += "{" + fmt::format(fmt::runtime(node.json), layer, layer - 1, layer + 0.5) + "},\n";
        glsl += fmt::format(fmt::runtime(node.glsl), layer, layer - 1, layer + 0.5) + "\n";
      }
    }
    json += fmt::format(R"({{"id": "out", "type": "output", "inputs": {{"color": "h{}"}}}}]}})", layers);
    glsl += fmt::format("result = h{};\n}}\n", layers);
    // The first layer lies over the parameter.
    json.replace(json.find("\"h0\""), 4, "\"gain\"");
  }

  std::string json = R"({"version": 1, "kind": "fragment", "nodes": [
{"id": "uv", "type": "texcoord"}, {"id": "time", "type": "time"}, {"id": "gain", "type": "parameter"},
)";
  std::string glsl = R"(#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;
layout(binding = 0) uniform Frame { float time; };
layout(binding = 1) uniform Parameters { float gain; };
layout(binding = 2) uniform sampler2D albedo;
#define h0 vec4(gain)
void main() {
)";
};

graph::Program load_material(const Material& material) { return {graph::parse(material.json).value(), ""}; }

Words words_of(const graph::Program& program) { return program.emit().value_or(graph::Code{}).words; }

void add_graph_benchmarks(int nodes) {
  const auto add = [&](const char* side, auto run) {
    benchmark::RegisterBenchmark(fmt::format("graph/{}/{}", side, nodes).c_str(),
                                 [=](benchmark::State& state) {
                                   run(state, Material(nodes));
                                   // Growth is linear if items_per_second stays level.
                                   state.SetItemsProcessed(nodes * state.iterations());
                                 })
        ->Unit(benchmark::kMicrosecond);
  };
  add("kiln", [](benchmark::State& state, const Material& material) {
    const graph::Program program = load_material(material);
    time_words(state, [&] { return words_of(program); });
  });
  add("glslang", [](benchmark::State& state, const Material& material) {
    glslang::InitializeProcess();
    time_words(state, [&] { return through_glslang(material.glsl); });
  });
  add("from-text", [](benchmark::State& state, const Material& material) {
    time_words(state, [&] { return words_of(load_material(material)); });
  });
}

[[maybe_unused]] const bool graph_registered = [] {
  for (const int nodes : {100, 1004, 10'004}) add_graph_benchmarks(nodes);
  return true;
}();

}  // namespace
}  // namespace kiln::bench
