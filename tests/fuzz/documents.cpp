// What users write in JSON and TOML.
#include <kiln/graph.hpp>

#include "engine/media/model.hpp"
#include "engine/testing/definition.hpp"
#include "shadergen/project/saved_values.hpp"
#include "shadergen/project/tests.hpp"
#include "shadergen/project/toy_scene.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/modules.hpp"
#include "tests/support/results.hpp"

namespace kiln::fuzz {
namespace {

bool emits(graph::Graph graph) {
  static const Seeds subgraphs =
      files_ending_in({"subgraph.graph.json", "stir.graph.json", "fringes.graph.json"});
  const graph::Program program(std::move(graph), "a.graph.json",
                               {.read_file = [](const std::filesystem::path& file) {
                                 return subgraphs[file.native().size() % subgraphs.size()];
                               }});
  (void)program.describe();
  const Result<graph::Code> code = program.emit();
  if (!code) return false;
  const testing::AssertionResult valid = test::is_valid(code->words);
  require(valid, valid.message());
  return true;
}

bool read_graph(const std::string& bytes) {
  Result<graph::Graph> graph = graph::parse(bytes);
  if (!graph) return false;
  const std::string text = graph::format(*graph);
  require(graph::format(test::must(graph::parse(text))) == text, "a graph does not read back");
  return emits(std::move(*graph));
}

Seeds formula_seeds() {
  Seeds seeds{"a = vec3(1, 2.5e1, -x).zyx; out2 = 7 % 2 << 1; !(a.x <= pi) && true ? a.rr : texcoord()"};
  for (const std::string& text : files_ending_in({".graph.json"})) {
    for (const graph::Node& node : test::must(graph::parse(text)).nodes) {
      if (const graph::Property* formula = graph::find(node.settings, "formula"))
        seeds.push_back(formula->text);
    }
  }
  return seeds;
}

bool read_formula(const std::string& bytes) {
  constexpr auto text = graph::Property::Form::text;
  return emits({.nodes = {{"it", "expression", {{"formula", text, {}, bytes}}},
                          {"out", "output", {}, {{"color", text, {}, "it"}}}}});
}

bool read_export(const std::string& bytes) {
  Diagnostics warnings;
  return project::describe_export(bytes, "absent/a.json", warnings).has_value();
}

Seeds scene_seeds() {
  Seeds seeds = files_ending_in({".toml"});
  seeds.emplace_back(R"(version = 1
include_dirs = ['lib\common']
compilers.dxc.command = ["dxc", "{input}", "-Fo", "{output}"]
bake = { optimize = true, target_env = "vulkan1.1", target_spv = "spv1.3" }
images.sky = { file = ["a", "b", "c", "d", "e", "f"], srgb = true }
[shaders.lit]
file = "lit.frag"
variants = { FOG = { optional = true }, LIGHTS = { values = [1, 2.5, "x"], default = 1 } }
exclude = [{ FOG = true, LIGHTS = [1] }]
[[tests]]
name = "a"
shader = "lit"
sweep = ["variants", "spirv"]
variants.N = [1, 2]
keys = [32]
pixels = [{ at = [0, 0], size = [2, 2], mean = [1, 0], within = 0.1 }]
reflection.bindings.Frame.size = 16
[[tests]]
name = "b"
scene = "b"
error = { code = "x", line = 3 }
)");
  return seeds;
}

/// The scene and its variants are read on the way to the tests.
bool read_scene(const std::string& bytes) { return project::parse_manifest(bytes, "kiln.toml").has_value(); }

bool read_values(const std::string& bytes) {
  const Result<project::SavedValues> values = project::parse_saved_values(bytes, "a.values.toml");
  if (!values) return false;
  const Result<project::SavedValues> again =
      project::parse_saved_values(project::format_saved_values(*values), "a.values.toml");
  require(again.has_value(), "saved values do not read back");
  return true;
}

Seeds gltf_seeds() {
  Seeds seeds = files_ending_in({".gltf"});
  const std::string json = R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],
"nodes":[{"children":[1],"scale":[1,-1,1],"rotation":[0,0,0,1]},{"mesh":0,"translation":[1,2,3],"skin":0,
"weights":[0.5],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0}}}}],
"skins":[{"joints":[0]}],"images":[{"bufferView":0,"mimeType":"image/png"},{"uri":"a+b"}],"textures":[{"source":0}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0,"NORMAL":0,"COLOR_0":1,"JOINTS_0":1,"WEIGHTS_0":1},
"targets":[{"POSITION":3}],"indices":2,"mode":5,"material":0}]}],
"materials":[{"normalTexture":{"index":0,"texCoord":1}}],"bufferViews":[{"buffer":0,"byteLength":48}],"buffers":[{"byteLength":48}],
"accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"},
{"bufferView":0,"byteOffset":4,"componentType":5123,"normalized":true,"count":4,"type":"VEC4"},
{"bufferView":0,"componentType":5121,"count":4,"type":"SCALAR"},
{"componentType":5126,"count":4,"type":"VEC3","sparse":{"count":1,"values":{"bufferView":0},
"indices":{"bufferView":0,"componentType":5121}}}]})";
  const auto sized = [](std::size_t size) {
    return std::string{static_cast<char>(size), static_cast<char>(size >> 8), 0, 0};
  };
  const std::string padded = json + std::string(-json.size() % 4, ' ');
  const std::string chunks =
      sized(padded.size()) + "JSON" + padded + sized(48) + "BIN" + std::string(49, '\0');
  seeds.push_back("glTF" + sized(2) + sized(12 + chunks.size()) + chunks);
  return seeds;
}

/// Every file that the model names has the same bytes.
bool read_model(const char* name, const std::string& bytes) {
  const Result<media::Model> model =
      media::load_model(name, [&](const std::filesystem::path&) { return bytes; });
  if (!model) return false;
  for (const std::uint32_t index : model->geometry.indices)
    require(index < model->geometry.vertices.size(), "an index has no vertex");
  for (const media::Part& part : model->parts) {
    require(part.material < model->materials.size(), "a part has no material");
    require(part.first_index + part.index_count <= model->geometry.indices.size(), "a part has no indices");
  }
  return true;
}

Seeds obj_seeds() {
  return {
      "mtllib a.mtl\nnewmtl a b\nKd 1 0 0\nd 0.5\nmap_Kd -s 2 2 a.png\nv 0 0 0 1 0 0\nv 1 0 0\nv 1 1 0\n"
      "v 0 1 0\nv -1 0.5 0\nvt 0 1\nvn 0 0 1\ns 1\nf 1 2 3 4 5\ng b\nusemtl a b\nf 1/1/1 2/1/1 -1/-1/-1\n"};
}

}  // namespace

std::vector<Parser> document_parsers() {
  return {{"graph", [] { return files_ending_in({".graph.json"}); }, read_graph},
          {"formula", formula_seeds, read_formula},
          {"export", [] { return files_ending_in({"ripples.json"}); }, read_export},
          {"scene", scene_seeds, read_scene},
          {"values",
           [] {
             return Seeds{
                 "version = 1\n[passes.main]\ngain = 0.5\non = true\n\"Frame.tint\" = [[1, -2e10], 3]\n"};
           },
           read_values},
          {"gltf", gltf_seeds, [](const std::string& bytes) { return read_model("a.gltf", bytes); }},
          {"obj", obj_seeds, [](const std::string& bytes) { return read_model("a.obj", bytes); }}};
}

}  // namespace kiln::fuzz
