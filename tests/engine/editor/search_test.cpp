// Finding a node by the names that other programs give it.
#include "engine/ui/editor/search.hpp"

#include "tests/engine/editor/editing.hpp"

namespace kiln::test {
namespace {

std::vector<std::string> found_by(std::string_view query, const graph::Library& library = {}) {
  std::vector<std::string> names;
  for (const editor::Match& match : editor::find_nodes(library, query)) names.push_back(match.type->name);
  return names;
}

void expect_first(std::initializer_list<std::pair<const char*, const char*>> cases) {
  for (const auto& [query, type] : cases) {
    const std::vector<std::string> names = found_by(query);
    EXPECT_EQ(names.empty() ? "" : names[0], type) << query;
  }
}

TEST(NodeSearch, KnowsUnitysNames) {
  expect_first({{"lerp", "mix"},
                {"Sample Texture 2D", "image"},
                {"UV", "texcoord"},
                {"one minus", "invert"},
                {"Tiling And Offset", "place2d"},
                {"split", "separate2"},
                {"branch", "select"},
                {"fresnel effect", "fresnel"},
                {"custom function", "expression"},
                {"ddxy", "fwidth"},
                {"simple noise", "perlin2d"},
                {"sticky note", "comment frame"}});
}

TEST(NodeSearch, KnowsBlendersNames) {
  expect_first({{"texture", "image"},
                {"Texture Coordinate", "texcoord"},
                {"texcoord", "texcoord"},
                {"map range", "remap"},
                {"Voronoi Texture", "voronoi2d"},
                {"principled", "gltf_pbr"},
                {"RGB to BW", "luminance"},
                {"Ping-Pong", "pingpong"},
                {"hue saturation value", "hsvadjust"},
                {"reroute", "dot"},
                {"Colour Ramp", "colorramp"},
                {"Separate XYZ", "separate3"}});
}

TEST(NodeSearch, KnowsOperatorsByTheirSigns) {
  expect_first({{"+", "add"}, {"-", "subtract"}, {"*", "multiply"}, {"/", "divide"}});
}

TEST(NodeSearch, OffersBothWhereANameMeansAnotherThingElsewhere) {
  std::vector<std::string> names = found_by("saturate");
  names.resize(2);
  EXPECT_EQ(names, (std::vector<std::string>{"saturate", "clamp"}));
}

TEST(NodeSearch, TakesWordsInAnyOrder) {
  expect_first({{"noise perlin", "perlin2d"}, {"no such thing zz", ""}});
}

TEST(NodeSearch, FindsAHostsNodeByItsAliases) {
  graph::Library library;
  must(library.add({.name = "fur", .formula = "1", .aliases = "Hair, Pelt"}));
  EXPECT_EQ(found_by("pelt", library), std::vector<std::string>{"fur"});
}

TEST_F(Editing, EnterAddsTheFirstNodeFound) {
  open(edited_graph);
  mouse({500, 450}, false);
  press(ImGuiKey_Space);
  type("lerp");
  EXPECT_EQ(saved().nodes.back().type, "mix");
}

}  // namespace
}  // namespace kiln::test
