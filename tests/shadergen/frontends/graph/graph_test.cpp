// The file format, and what compiling makes of sound graphs.
#include <cstdlib>
#include <random>

#include "shadergen/base/files.hpp"
#include "shadergen/frontends/graph/node_aliases.hpp"
#include "tests/shadergen/frontends/graph/support.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

std::size_t occurrences(const Shader& shader, std::string_view word) {
  const std::string text = must(disassemble(shader.words));
  std::size_t count = 0;
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

TEST(GraphFormat, SavingKeepsWhatThisBuildDoesNotKnow) {
  const std::string text = R"({
  "version": 1,
  "kind": "surface",
  "studio": {"owner": "Zoë", "tags": [null, "a\"b"]},
  "nodes": [
    {"id": "ünknown", "type": "hair", "curves": [[1.50, 2], []], "uid": 18446744073709551615, "inputs": {"a": {"b": true}, "c": "x.y"}},
    {"id": "out", "type": "output", "description": "two\nlines", "inputs": {"color": [0.1, 1e-07, 3], "on": false}, "at": [10.5, -20]}
  ]
}
)";
  EXPECT_EQ(graph::format(must(graph::parse(text))), text);

  std::string windows = "\xEF\xBB\xBF";
  for (const char c : text) windows += c == '\n' ? "\r\n" : std::string(1, c);
  EXPECT_EQ(graph::format(must(graph::parse(windows))), text);
}

TEST(GraphFormat, FramesAreKeptWithWhatThisBuildDoesNotKnow) {
  const std::string text = R"({
  "version": 2,
  "kind": "fragment",
  "nodes": [
  ],
  "frames": [
    {"title": "\"Rüst\"", "tint": [1, 0, 0], "at": [-16, 0.5], "size": [400, 300]}
  ]
}
)";
  EXPECT_EQ(graph::format(must(graph::parse(text))), text);
}

TEST(GraphFormat, VersionTwoIsWrittenOnlyForWhatNeedsIt) {
  const auto is_second = [](const graph::Graph& graph) {
    return contains(graph::format(graph), R"("version": 2)");
  };
  EXPECT_FALSE(
      is_second(must(graph::parse(R"({"version": 2, "kind": "surface", "nodes": [], "frames": []})"))));
  EXPECT_TRUE(is_second({.frames = {{.size = {1, 1}}}}));
  EXPECT_TRUE(is_second({.settings = {{"preview", graph::Property::Form::text, {}, "cube"}}}));
}

TEST(GraphFormat, AForeignKeyCalledFramesIsKeptInVersionOne) {
  const graph::Graph graph = must(graph::parse(graph_text({}, "fragment", R"("frames": 24,)")));
  EXPECT_TRUE(contains(graph::format(graph), R"("frames": 24)"));
}

TEST(GraphFormat, AGraphThatCouldNotBeReadBackIsNotWritten) {
  const TempDir folder;
  const std::filesystem::path file = folder.path() / "a.graph.json";
  graph::Graph graph{.nodes = {{"a", "time"}}};
  must(graph::write(file, graph));
  graph.nodes.push_back({"a", "frame"});
  EXPECT_EQ(error_of(graph::write(file, graph)).code, "graph-format");
  EXPECT_EQ(must(graph::read(file)).nodes.size(), 1);
}

TEST(GraphCode, UnusedNodesAndTheOrderOfNodesChangeNothing) {
  std::vector<std::string> nodes{node("tex", "image"), node("t", "time"),
                                 node("sum", "add", "'in1': 'tex', 'in2': 't'"), output_of("sum")};
  const Shader plain = must(compile_graph(graph_text(nodes)));
  nodes.insert(nodes.end(), {node("albedo", "image"), node("gain", "parameter"), node("m", "mouse"),
                             node("noise", "fractal3d", "'amplitude': 't'"), node("pbr", "gltf_pbr")});
  std::ranges::reverse(nodes);
  EXPECT_EQ(must(compile_graph(graph_text(nodes))).words, plain.words);
}

TEST(GraphCode, RepeatedWorkIsEmittedOnce) {
  const MemoryFiles files{
      {"wave.graph.json",
       graph_text(
           {node("x", "subgraph_input"), node("s", "sin", "'in': 'x'"), node("c", "cos", "'in': 'x'"),
            node("next_x", "subgraph_output", "'in': 's'"), node("idle", "subgraph_output", "'in': 'c'")},
           "subgraph")}};
  const char* wave = "'file': 'wave.graph.json'";
  const Shader shader = must(compile_graph(
      graph_text({node("t", "time"), node("u", "time"), node("a", "sin", "'in': 't'"),
                  formula("b", "sin(time())"), node("c", "subgraph", "'x': 'u'", wave),
                  node("d", "repeat", "'x': 't'", wave), node("e", "repeat", "'x': 'u'", wave),
                  node("f", "image", "", "'name': 'tex'"), node("tex", "image"),
                  formula("all", "a + b + c + d + e + f + g",
                          "'a': 'a', 'b': 'b', 'c': 'c', 'd': 'd', 'e': 'e', 'f': 'f', 'g': 'tex'"),
                  output_of("all")}),
      files));
  EXPECT_EQ(occurrences(shader, " Sin "), 2) << "one in the loop, and one outside";
  EXPECT_EQ(occurrences(shader, "OpLoopMerge"), 1);
  EXPECT_EQ(occurrences(shader, "OpImageSample"), 1);
  EXPECT_EQ(occurrences(shader, " Cos "), 0);
}

TEST(GraphCode, DebugLinesAreThoseOfTheNodes) {
  const Shader shader =
      must(compile_graph(graph_text({node("t", "time"), node("wave", "sin", "'in': 't'"), output_of("wave")}),
                         {}, {.debug_lines = true}));
  EXPECT_EQ(occurrences(shader, " 3 0\n"), 1);
  EXPECT_EQ(occurrences(shader, "%wave = OpExtInst"), 1);
}

TEST(GraphCode, ParametersAreReflectedWithHints) {
  const Shader shader = must(compile_graph(graph_text(
      {node("tint", "parameter", "'value': [1, 0.5, 0]", "'as': 'color3', 'description': 'Paint'"),
       node("gain", "parameter", "'value': 2", "'range': [0, 4]"), node("lit", "parameter", "'value': true"),
       node("it", "select", "'condition': 'lit', 'in1': 'tint', 'in2': 'gain'"), output_of("it")})));
  using enum ParameterHint::Widget;
  EXPECT_EQ(shader.hints, (std::vector<ParameterHint>{{"gain", {2}, {{0, 4}}},
                                                      {"lit", {1}, {}, toggle},
                                                      {"tint", {1, 0.5, 0}, {}, colour, "Paint"}}));
  const Binding& block = shader.reflection.bindings.at(0);
  EXPECT_EQ(block.name, "Parameters");
  EXPECT_EQ(block.members.at(2).name, "tint");
  EXPECT_EQ(block.members.at(2).type.name, "vec3");
}

TEST(GraphCode, ADefineSetsAStaticSwitch) {
  const std::string text =
      graph_text({node("tex", "image"), node("TEXTURED", "static_switch", "'on': 'tex', 'off': 0.5"),
                  output_of("TEXTURED")});
  const auto bindings = [&](std::vector<Define> defines) {
    return must(compile_graph(text, {}, {.defines = std::move(defines)})).reflection.bindings.size();
  };
  EXPECT_EQ(bindings({}), 0);
  EXPECT_EQ(bindings({{"TEXTURED", ""}}), 1);
  EXPECT_EQ(bindings({{"TEXTURED", "1"}, {"OTHER", "x"}}), 1);
  EXPECT_EQ(bindings({{"TEXTURED", "0"}}), 0);
  EXPECT_EQ(error_of(compile_graph(text, {}, {.defines = {{"TEXTURED", "maybe"}}})).code, "graph-value");
  EXPECT_EQ(graph::Program(must(graph::parse(text)), "").switches(),
            (std::vector<graph::Switch>{{"TEXTURED", false}}));
}

TEST(GraphCode, SubgraphsAreDependencies) {
  const MemoryFiles files{
      {"fx/a.graph.json",
       graph_text({node("it", "subgraph", "", "'file': 'grey.graph.json'"), output_of("it")})},
      {"lib/grey.graph.json", graph_text({node("out", "subgraph_output", "'in': 0.5")}, "subgraph")}};
  const Compilation compiled = compile_in_memory("fx/a.graph.json", files, {.include_dirs = {"lib"}});
  must(compiled.shader);
  EXPECT_EQ(compiled.dependencies,
            (std::vector<std::filesystem::path>{"fx/a.graph.json", "lib/grey.graph.json"}));
  EXPECT_EQ(compiled.missing, std::vector<std::filesystem::path>{"fx/grey.graph.json"});
  EXPECT_EQ(must(compile_in_memory("lib/grey.graph.json", files).shader).reflection.stage, Stage::fragment);
}

TEST(GraphCode, AChainOfTenThousandNodesNeedsNoDeepStack) {
  graph::Graph graph{.nodes = {{"out", "output", {}, {{"color", graph::Property::Form::text, {}, "0"}}}}};
  for (int i = 0; i < 10'000; ++i)
    graph.nodes.push_back(
        {std::to_string(i), "sin", {}, {{"in", graph::Property::Form::text, {}, std::to_string(i + 1)}}});
  EXPECT_EQ(error_of(graph::Program(graph, "").emit()).code, "graph-unknown-node");
  graph.nodes.back().inputs[0].text = "0";
  EXPECT_EQ(error_of(graph::Program(graph, "").emit()).code, "graph-cycle");
  graph.nodes.back() = {"9999", "time"};
  EXPECT_EQ(occurrences(must(graph::Program(graph, "").build()), " Sin "), 9'999);
}

/// Adds nodes of every type with random links and values, and keeps those that have no fault.
class RandomGraph {
 public:
  explicit RandomGraph(unsigned seed) : random_(seed) {
    graph.kind = static_cast<graph::Kind>(seed % 3);
    const std::vector<const graph::NodeDefinition*> types = library_.nodes();
    for (int i = 0; i < 30; ++i) try_node(types[pick(types.size())]->name);
    // Whatever can be summed is, so that most nodes are used.
    std::string total = "0";
    for (const std::string& link : std::vector(links_)) {
      add({"", "convert", {text("as", "vec4")}, {text("in", link)}});
      add({"", "add", {}, {text("in1", graph.nodes.back().id), text("in2", total)}});
      if (total == "0") graph.nodes.back().inputs.pop_back();
      total = graph.nodes.back().id;
    }
    add({"", graph.kind == graph::Kind::compute ? "imagewrite" : "output", {}, {text("color", total)}});
    if (graph.kind != graph::Kind::compute) graph.nodes.back().settings.push_back({"location", {}, {1}});
  }

  graph::Graph graph;

 private:
  static graph::Property text(std::string name, std::string value) {
    return {std::move(name), graph::Property::Form::text, {}, std::move(value)};
  }

  std::size_t pick(std::size_t count) { return random_() % count; }

  void add(graph::Node node) {
    node.id = fmt::format("n{}", graph.nodes.size());
    graph.nodes.push_back(std::move(node));
  }

  [[nodiscard]] graph::NodeReport last_report() const { return graph::Program(graph, "").describe().back(); }

  void try_node(const std::string& type) {
    add({"", type});
    for (const graph::Port& port : last_report().inputs) {
      std::vector<graph::Property>& inputs = graph.nodes.back().inputs;
      if (!links_.empty() && pick(3) != 0) {
        inputs.push_back(text(port.name, links_[pick(links_.size())]));
      } else {
        inputs.push_back({port.name, {}, std::vector<double>(1 + pick(4), static_cast<double>(pick(9)) - 4)});
      }
      if (!last_report().error.empty()) inputs.pop_back();
    }
    const graph::NodeReport report = last_report();
    if (!report.error.empty()) return graph.nodes.pop_back();
    for (const graph::Port& port : report.outputs) links_.push_back(graph.nodes.back().id + "." + port.name);
  }

  graph::Library library_;
  std::mt19937 random_;
  std::vector<std::string> links_;
};

unsigned random_graph_count() {
  const char* count = std::getenv("KILN_RANDOM_COUNT");
  return count != nullptr ? static_cast<unsigned>(std::stoul(count)) : 24;
}

TEST(GraphCode, RandomGraphsValidateOnEveryTarget) {
  constexpr std::array<std::array<const char*, 2>, 7> targets{{{"vulkan1.0", "spv1.0"},
                                                               {"vulkan1.1", "spv1.1"},
                                                               {"vulkan1.1", "spv1.2"},
                                                               {"vulkan1.1", "spv1.3"},
                                                               {"vulkan1.2", "spv1.4"},
                                                               {"vulkan1.2", "spv1.5"},
                                                               {"vulkan1.3", "spv1.6"}}};
  for (unsigned seed = 0; seed < random_graph_count(); ++seed) {
    const graph::Program program(RandomGraph(seed).graph, "");
    for (const auto& [environment, version] : targets) {
      const Target target = must(parse_target(environment, version));
      ASSERT_TRUE(is_valid(must(program.emit({.target = target})).words, target))
          << seed << " for " << version;
    }
  }
}

TEST(GraphCode, NoValueOfATweakableGraphChangesItsCode) {
  for (unsigned seed = 0; seed < random_graph_count(); ++seed) {
    graph::Graph graph = RandomGraph(seed).graph;
    graph.settings.push_back({"tweakable", graph::Property::Form::boolean, {1}});
    if (seed % 2 == 0)
      graph.settings.push_back({"thumbnails", graph::Property::Form::text, {}, "n1.n2.n5.n9.n14"});
    const graph::Program program(graph, "");
    const graph::Code before = must(program.emit());
    ASSERT_TRUE(is_valid(before.words));

    // As an editor does: whatever value a port shows, given or default, is set to another of that size.
    const std::vector<graph::NodeReport> reports = program.describe();
    for (std::size_t i = 0; i < reports.size(); ++i) {
      for (const graph::Port& port : reports[i].inputs) {
        if (port.value.empty()) continue;
        std::erase_if(graph.nodes[i].inputs,
                      [&](const graph::Property& input) { return input.name == port.name; });
        const bool is_bool = port.type == graph::Type::boolean;
        graph.nodes[i].inputs.push_back(
            {port.name, is_bool ? graph::Property::Form::boolean : graph::Property::Form::numbers,
             std::vector<double>(port.value.size(), 1)});
      }
    }
    const graph::Code after = must(graph::Program(graph, "").emit());
    EXPECT_TRUE(after.words == before.words) << seed;
    EXPECT_EQ(after.hints == before.hints, before.hints.empty()) << seed;
  }
}

std::string nodes_page() {
  std::string page =
      "# Graph nodes\n\n"
      "The standard nodes of [shader graphs](graphs.md). An input without a type takes a float or any "
      "vector, and one\n"
      "without a default starts at zero. A default that is a name is that node's output. `color` takes a "
      "vec3 or a vec4,\n"
      "`declared` what the setting `as` says, and `anything` any type. The editor's search also finds a node "
      "by the\n"
      "names in the last column, which are those of Blender, Unity and the shading languages for the same "
      "job.\n\n"
      "This page is made from `shadergen/frontends/graph/standard_nodes.cpp` by `KILN_UPDATE=1 "
      "build/bin/test-graph`.\n";
  std::string category;
  const graph::Library library;
  for (const graph::NodeDefinition* type : library.nodes()) {
    if (std::exchange(category, type->category) != type->category)
      page += "\n## " + category +
              "\n\n| Node | Inputs | Outputs | Settings | | Also found as |\n|---|---|---|---|---|---|\n";
    const graph::NodeReport report = graph::Program({.nodes = {{"it", type->name}}}, "").describe()[0];
    std::string outputs;
    for (const graph::Port& port : report.outputs) outputs += (outputs.empty() ? "" : ", ") + port.name;
    std::string settings;
    for (const std::string& name : report.settings) settings += (settings.empty() ? "" : ", ") + name;
    page += fmt::format("| `{}` | {} | {} | {} | {} | {} |\n", type->name, type->inputs, outputs, settings,
                        type->summary, type->aliases);
  }
  return page;
}

TEST(GraphManual, EveryRowOfAliasesIsOfANode) {
  const graph::Library library;
  const auto has_aliases = [](const graph::NodeDefinition* type) { return !type->aliases.empty(); };
  EXPECT_EQ(std::ranges::count_if(library.nodes(), has_aliases), graph::standard_aliases().size());
}

TEST(GraphManual, ListsTheNodesAsTheyAre) {
  if (std::getenv("KILN_UPDATE") != nullptr) must(write_file(KILN_NODES_PAGE, nodes_page()));
  EXPECT_TRUE(must(read_file(KILN_NODES_PAGE)) == nodes_page()) << "run this test with KILN_UPDATE=1";
}

}  // namespace
}  // namespace kiln::test
