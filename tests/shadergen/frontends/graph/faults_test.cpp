// What is said of graphs that are wrong.
#include <random>

#include "tests/shadergen/frontends/graph/support.hpp"

namespace kiln::test {
namespace {

MemoryFiles faulty_subgraphs() {
  return {{"self.graph.json",
           graph_text({node("again", "subgraph", "", "'file': './self.graph.json'")}, "subgraph")},
          {"typo.graph.json", graph_text({node("inner", "sinn")}, "subgraph")},
          {"cut.graph.json", "{\n\"version\": 1,"},
          {"whole.graph.json", graph_text({output_of("out")})},
          {"grow.graph.json",
           graph_text({node("x", "subgraph_input"), node("next_x", "subgraph_output", "'in': [1, 2]")},
                      "subgraph")}};
}

TEST(GraphFaults, NameTheNodeItsLineAndTheCause) {
  struct Case {
    std::string node;
    const char* code;
    const char* cause;
  };
  const Case cases[]{
      {node("it", "multipy"), "graph-unknown-node", "did you mean 'multiply'"},
      {node("it", "_hash"), "graph-unknown-node", "no such type"},
      {node("it", "sin", "'in': 'vu'"), "graph-unknown-node", "no node has that id"},
      {node("it", "sin", "'inn': 1"), "graph-unknown-port", "did you mean 'in'"},
      {node("it", "sin", "'in': 'uv.x'"), "graph-unknown-port", "no such output"},
      {node("it", "sin", "'in': 'out'"), "graph-unknown-port", "no such output"},
      {node("it", "sin", "'in': 'after'"), "graph-cycle", "it -> after -> it"},
      {node("it", "sin", "'in': 'it'"), "graph-cycle", "it -> it"},
      {node("it", "add", "'in1': 'uv', 'in2': [1, 2, 3]"), "graph-type",
       "'in2' is given a vec3, which does not go with a vec2"},
      {node("it", "noise3d", "'position': 'uv'"), "graph-type", "takes a vec3, and is given a vec2"},
      {node("it", "not", "'in': 1"), "graph-type", "takes a bool"},
      {node("it", "sin", "'in': true"), "graph-type", "is given a bool"},
      {node("it", "sin", "'in': [1, 2, 3, 4, 5]"), "graph-value", "2 to 4 numbers"},
      {node("it", "sin", "'in': 1e39"), "graph-value", "does not fit"},
      {node("it", "extract", "'index': 0.5"), "graph-value", "whole number"},
      {node("it", "parameter", "'value': 'uv'"), "graph-value", "not a link"},
      {node("it", "parameter", "", "'range': [1, 0]"), "graph-setting", "[least, most]"},
      {node("it", "sin", "", "'in': 1"), "graph-setting", "goes in \"inputs\""},
      {node("it", "convert", "", "'as': 'mat4'"), "graph-setting", "'mat4' is not"},
      {node("it", "image", "", "'name': 'a b'"), "graph-setting", "cannot be its name"},
      {node("it", "imageread", "", "'name': 'tex'"), "graph-resource", "another kind"},
      {node("it", "imagewrite"), "graph-stage", "compute graph"},
      {node("it", "subgraph_input"), "graph-stage", "in a subgraph"},
      {formula("it", "1 +"), "graph-formula", "ends where a value"},
      {formula("it", "sine(1)"), "graph-formula", "did you mean"},
      {formula("it", "_time()"), "graph-formula", "no function"},
      {formula("it", "a.z", "'a': 'uv'"), "graph-type", "a vec2 has no component 'z'"},
      {formula("it", std::string(99, '(')), "graph-limit", "nest"},
      {node("it", "subgraph"), "graph-setting", "'file'"},
      {node("it", "subgraph", "", "'file': 'gone.graph.json'"), "graph-subgraph",
       "no subgraph 'gone.graph.json'"},
      {node("it", "subgraph", "", "'file': 'cut.graph.json'"), "graph-subgraph", "cut.graph.json:2"},
      {node("it", "subgraph", "", "'file': 'whole.graph.json'"), "graph-subgraph", "\"subgraph\""},
      {node("it", "subgraph", "", "'file': 'self.graph.json'"), "graph-cycle", "contains itself"},
      {node("it", "subgraph", "", "'file': 'typo.graph.json'"), "graph-unknown-node",
       "typo.graph.json:2, node 'inner'"},
      {node("it", "repeat", "'count': 1025", "'file': 'grow.graph.json'"), "graph-limit", "1024"},
      {node("it", "repeat", "", "'file': 'grow.graph.json'"), "graph-type", "starts as a float"},
  };
  for (const Case& one : cases) {
    SCOPED_TRACE(one.node);
    const std::string after = one.node.find("imagewrite") == std::string::npos ? "'in': 'it'" : "";
    const Result<Shader> shader =
        compile_graph(graph_text({node("uv", "texcoord"), one.node, node("after", "dot", after),
                                  node("tex", "image"), output_of("tex")}),
                      faulty_subgraphs());
    const Diagnostic error = error_of(shader);
    EXPECT_EQ(shader.error().size(), 1) << to_string(shader.error());
    EXPECT_EQ(error.code, one.code);
    EXPECT_TRUE(to_string(error).starts_with("main.graph.json:3: error: node 'it' (")) << to_string(error);
    EXPECT_TRUE(contains(error.message, one.cause)) << error.message;
  }
}

TEST(GraphFaults, OfTheWholeFile) {
  const std::pair<std::string, const char*> cases[]{
      {"", "graph-syntax"},
      {std::string("\xFF\xFE{\0", 4), "source-encoding"},
      {std::string(100'000, '['), "graph-limit"},
      {R"({"version": 1, "version": 1})", "graph-syntax"},
      {"[]", "graph-format"},
      {R"({"version": 3})", "graph-version"},
      {R"({"version": 2, "kind": "fragment", "nodes": [], "frames": {}})", "graph-format"},
      {R"({"version": 2, "kind": "fragment", "nodes": [], "frames": [{"at": [0, 0]}]})", "graph-format"},
      {R"({"version": 2, "kind": "fragment", "nodes": [], "frames": [{"at": [0, 0], "size": [9, -1]}]})",
       "graph-format"},
      {graph_text({node("a", "output")}, "surface", R"("preview": 1,)"), "graph-setting"},
      {graph_text({}, "vertex"), "graph-format"},
      {graph_text({"1"}), "graph-format"},
      {graph_text({node("a.b", "time")}), "graph-format"},
      {graph_text({node("a", "time"), node("a", "time")}), "graph-format"},
      {graph_text({node("a", "time")}), "graph-output"},
      {graph_text({node("a", "output"), node("b", "output")}), "graph-output"},
      {graph_text({node("a", "output")}, "compute"), "graph-stage"},
      {graph_text({node("a", "bump"), node("b", "imagewrite")}, "compute"), "graph-stage"},
      {graph_text({node("a", "imagewrite")}, "compute", R"("workgroup": [0, 1],)"), "graph-setting"},
  };
  for (const auto& [text, code] : cases)
    EXPECT_EQ(error_of(compile_graph(text)).code, code) << text.substr(0, 200);
}

TEST(GraphFaults, ATypeFromAnotherProgramGetsItsNameHere) {
  EXPECT_TRUE(contains(error_of(compile_graph(graph_text({node("a", "one_minus"), output_of("a")}))).message,
                       "did you mean 'invert'?"));
}

TEST(GraphFaults, SubgraphsThatDoubleAtEachLevelAreRefused) {
  MemoryFiles files{{"0.graph.json", graph_text({node("x", "subgraph_input"), node("s", "sin", "'in': 'x'"),
                                                 node("y", "subgraph_output", "'in': 's'")},
                                                "subgraph")}};
  for (int level = 1; level < 40; ++level) {
    const std::string file = fmt::format("'file': '{}.graph.json'", level - 1);
    files[fmt::format("{}.graph.json", level)] =
        graph_text({node("x", "subgraph_input"), node("a", "subgraph", "'x': 'x'", file),
                    node("b", "subgraph", "'x': 'a'", file), node("y", "subgraph_output", "'in': 'b'")},
                   "subgraph");
  }
  EXPECT_TRUE(contains(error_of(compile_in_memory("30.graph.json", files).shader).message, "250000 nodes"));
  EXPECT_TRUE(contains(error_of(compile_in_memory("39.graph.json", files).shader).message, "32 deep"));
}

TEST(GraphFaults, AnyFormulaGivesAValidModuleOrItsNodesError) {
  constexpr std::array leaves{"a",    "b",       "c",          "i",    "2",      "0.5",
                              "true", "uint(i)", "4000000000", "b.yx", "(c < a)"};
  constexpr std::array forms{
      "({} + {})",   "({} * {})",     "({} % {})",          "({} >> {})",  "({} == {})",  "({} && {})",
      "({} < {})",   "(-{} & {})",    "vec3({}, {})",       "dot({}, {})", "min({}, {})", "cross({}, {})",
      "bool({}).xx", "({} ? {} : 1)", "refract({}, {}, a)", "any({})",     "int({})",     "extract({}, {})"};
  std::mt19937 random(1);
  const auto grow = [&](const auto& self, int depth) -> std::string {
    if (depth == 0) return leaves[random() % leaves.size()];
    const char* form = forms[random() % forms.size()];
    const std::string left = self(self, depth - 1);
    return fmt::format(fmt::runtime(form), left, self(self, 0));
  };
  int sound = 0;
  for (int i = 0; i < 600; ++i) {
    const std::string text =
        "a = time(); b = texcoord(); c = position(); i = frame(); " + grow(grow, 1 + i % 2);
    const Result<Shader> shader = compile_graph(graph_text(
        {formula("it", text), node("wide", "convert", "'in': 'it'", "'as': 'vec4'"), output_of("wide")}));
    sound += shader ? 1 : 0;
    EXPECT_TRUE(shader || error_of(shader).message.starts_with("node 'it'"))
        << text << ": " << error_of(shader).message;
  }
  EXPECT_GT(sound, 100);
}

TEST(GraphFaults, OfAHostsNodes) {
  const auto library = std::make_shared<graph::Library>();
  for (const graph::NodeDefinition& bad :
       std::vector<graph::NodeDefinition>{{.name = "image", .formula = "1"},
                                          {.name = "a b", .formula = "1"},
                                          {.name = "empty"},
                                          {.name = "stray", .formula = "x"},
                                          {.name = "port", .inputs = "mat4 m", .formula = "1"},
                                          {.name = "size", .inputs = "vec3 v = 1 2", .formula = "v"}}) {
    EXPECT_EQ(error_of(library->add(bad)).code, "graph-definition") << bad.name;
  }
  must(library->add({.name = "liar", .emit = [](emit::Emitter& e, auto) { return e.load(true); }}));
  const Diagnostic error = error_of(
      compile_graph(graph_text({node("it", "liar"), output_of("it")}), {}, {.graph_nodes = library}));
  EXPECT_TRUE(contains(error.message, "'liar'")) << error.message;
}

}  // namespace
}  // namespace kiln::test
