// Which fragment the probe shows in a scene, against the pixel that the plain pipeline drew.
#include <bit>
#include <cmath>

#include "tests/engine/debug/probed_scene.hpp"

namespace kiln::test {
namespace {

struct Stack {
  const char* name;
  int layers;
  const char* depth;
  const char* statements = "";
  const char* state = "depth = true";
  const char* declarations = "";
};
void PrintTo(const Stack& stack, std::ostream* out) { *out << stack.name; }

class SceneStacks : public ProbedScene, public testing::WithParamInterface<Stack> {};

TEST_P(SceneStacks, ShowTheFragmentThatThePictureHas) {
  const Stack& stack = GetParam();
  dir.write("a.vert", layer_vertices(stack.depth));
  dir.write("a.frag", layer_fragments(stack.statements, stack.declarations));
  open_paused(layers_pass(stack.layers, stack.state));
  const int drawn = drawn_layer();
  const ProbeTrace trace = probe();
  EXPECT_EQ(probed_layer(trace), drawn);
  EXPECT_EQ(chosen_fate(trace), Fate::seen);
  EXPECT_EQ(std::ranges::count(trace.all, Fate::seen, &ProbedInvocation::fate), 1);
  EXPECT_EQ(drawn_layer(), drawn);
}

constexpr const char* shuffled = "0.1 + (layer * 7 + 5) % 23 / 32.0";
constexpr const char* short_loop = "for (int i = 0; i < layer % 3; ++i) colour.a = sqrt(colour.a);";

INSTANTIATE_TEST_SUITE_P(
    Drawn, SceneStacks,
    testing::Values(Stack{"BackToFront", 12, "0.9 - 0.05 * layer"},
                    Stack{"FrontToBack", 12, "0.1 + 0.05 * layer"},
                    Stack{"ThousandsWithEqualDepths", 5000, shuffled, short_loop},
                    Stack{"NoDepthTest", 20, shuffled, "", ""},
                    Stack{"NoDepthWrite", 20, shuffled, "", "depth = true\ndepth_write = false"},
                    Stack{"OwnDepth", 20, shuffled, "gl_FragDepth = abs(layer - 13) / 32.0;"},
                    Stack{"OwnDepthPastTheNearPlane", 20, "0.5", "gl_FragDepth = -0.1 * layer;"},
                    Stack{"NearestDiscarded", 12, "0.9 - 0.05 * layer", "if (layer > 9) discard;"},
                    Stack{"EarlyTestsWithDiscard", 20, shuffled,
                          "if (layer == 9) discard; gl_FragDepth = layer / 32.0;", "depth = true",
                          "layout(early_fragment_tests) in;"},
                    Stack{"SampleMask", 12, "0.9 - 0.05 * layer", "gl_SampleMask[0] = layer < 10 ? -1 : 0;",
                          "depth = true\nsamples = 4"}),
    testing::PrintToStringParamName());

using SceneFragments = ProbedScene;

TEST_F(SceneFragments, AreFoundPastTheEndOfTheCensus) {
  write_layers("0.5", "colour.r = layer == 69999 ? 1.0 : 0.0;");
  input.size = {1, 1};
  open_paused(layers_pass(70'000));
  ASSERT_EQ(pixel()[0], 255);
  const ProbeTrace trace = answer_to({}).trace;
  EXPECT_EQ(probed_layer(trace), 69'999);
  EXPECT_EQ(chosen_fate(trace), Fate::seen);
}

TEST_F(SceneFragments, AreListedWithTheirFatesDepthsAndColours) {
  write_layers("0.5 + 0.125 * abs(layer - 2)", "if (layer == 1) discard;");
  open_paused(layers_pass(4));
  const ProbeTrace trace = probe();
  EXPECT_EQ(fate_initials(trace), "hdsh");
  EXPECT_EQ(trace.all[3].depth, 0.625F);
  EXPECT_FLOAT_EQ(trace.all[3].colour.value()[0], 3 / 255.0F);
}

TEST_F(SceneFragments, CanEachBeChosen) {
  write_layers(shuffled, short_loop);
  open_paused(layers_pass(2000));
  for (const int number : {1, 2000, 777})
    EXPECT_EQ(probed_layer(answer_to({.place = {3, 4}, .invocation = std::uint32_t(number)}).trace),
              number - 1);
}

TEST_F(SceneFragments, AreAllHiddenBehindAnEarlierPass) {
  write_layers("0.25", "", "wall");
  write_layers("0.9 - 0.05 * layer");
  open_paused(layers_pass(1, "depth = true", "wall") + layers_pass(5));
  ASSERT_EQ(drawn_layer(), 0);
  const ProbeTrace trace = probe(1);
  EXPECT_EQ(fate_initials(trace), "hhhhh");
  EXPECT_TRUE(contains(describe_choice(trace), "kept none"));
}

TEST_F(SceneFragments, AreOverdrawnOnlyWhereALaterPassIsNearer) {
  write_layers("0.5");
  write_layers("gl_VertexIndex == 1 ? 0.9 : 0.3", "colour.b = 0;", "slope");
  open_paused(layers_pass(2) + layers_pass(1, "depth = true", "slope"));
  ASSERT_EQ(pixel(0, 4)[2], 0);
  ASSERT_EQ(pixel(7, 4)[2], 255);
  EXPECT_EQ(fate_initials(answer_to({.place = {0, 4}}).trace), "ho");
  EXPECT_EQ(fate_initials(answer_to({.place = {7, 4}}).trace), "hs");
}

TEST_F(SceneFragments, ThatAreBlendedAddUpToThePixel) {
  write_layers("0.6", "colour = vec4(0);", "wall");
  write_layers("0.1 + (layer * 3 + 6) % 8 / 10.0", "colour.r = (1 << layer) / 255.0;");
  for (const std::string writes : {"true", "false"}) {
    open_paused(layers_pass(1, "depth = true", "wall") +
                layers_pass(8, "depth = true\nblend = 'add'\ndepth_write = " + writes));
    const int drawn = pixel(3, 4)[0];
    const ProbeTrace trace = probe(1);
    int sum = 0;
    for (const ProbedInvocation& layer : trace.all)
      sum += layer.fate == Fate::hidden ? 0 : static_cast<int>(std::lround(255 * layer.colour.value()[0]));
    EXPECT_EQ(sum, drawn) << fate_initials(trace);
    EXPECT_EQ(probed_layer(trace), std::bit_width(unsigned(drawn)) - 1);
  }
}

TEST_F(SceneFragments, ThatAreTransparentAreLookedThrough) {
  write_layers("0.5", "colour.a = layer > 2 ? 0 : 1;");
  open_paused(layers_pass(6, "blend = 'alpha'"));
  ASSERT_EQ(drawn_layer(), 2);
  EXPECT_EQ(probed_layer(probe()), 2);
}

TEST_F(SceneFragments, ThatAddLightNeedNoAlpha) {
  write_layers("0.5", "colour = layer == 3 ? vec4(colour.rgb, 0) : vec4(0);");
  open_paused(layers_pass(6, "blend = 'add'"));
  ASSERT_EQ(drawn_layer(), 3);
  EXPECT_EQ(probed_layer(probe()), 3);
}

TEST_F(SceneFragments, ThatAreAllDiscardedShowTheNearest) {
  write_layers("0.5 + 0.125 * abs(layer - 2)", "if (layer >= 0) discard;");
  open_paused(layers_pass(5));
  EXPECT_EQ(probed_layer(probe()), 2);
}

TEST_F(SceneFragments, ShareAPixelBySamples) {
  // The nearer layer ends a third of the way into column 3.
  dir.write("a.vert", layer_vertices("0.5 - 0.25 * layer", "corner.x + layer * (3.3 / 4), corner.y"));
  dir.write("a.frag", layer_fragments("colour.r = layer;"));
  open_paused(layers_pass(2, "depth = true\nsamples = 4"));
  const int red = pixel(3, 4)[0];
  const ProbeTrace trace = probe();
  ASSERT_EQ(fate_initials(trace), "ss");
  EXPECT_NEAR(255.0 * trace.all[1].samples / trace.samples, red, 1);
  EXPECT_EQ(probed_layer(trace), 1);
}

TEST_F(SceneFragments, OfAnEarlierRepeatMayBeTheOnesThatAreSeen) {
  dir.write("a.vert", layer_vertices("0.5"));
  dir.write("a.frag", layer_fragments("int round = iteration; colour.r = round / 255.0;"
                                      "gl_FragDepth = abs(iteration - 9) / 32.0;",
                                      "layout(push_constant) uniform P { int iteration; };"));
  open_paused(layers_pass(1, "depth = true\nrepeat = 14"));
  EXPECT_EQ(value_named(probe().values, "round").runs[0][0], drawn_layer());
  EXPECT_EQ(drawn_layer(), 9);
}

TEST_F(SceneFragments, AreSeenOnEachFaceOfACube) {
  dir.write("a.frag", fragment("", "vec4(uv, 0, 1)"));
  open_paused(
      "[images.sky]\ncube = true\nsize = [8, 8]\n[[passes]]\nfragment = 'a.frag'\ntargets = 'sky'\n"
      "[[passes]]\nname = 'show'\nfragment = 'a.frag'\n");
  EXPECT_EQ(fate_initials(probe()), "ssssss");
}

TEST_F(SceneFragments, AreSeenInAPassThatDrawsOnlyDepth) {
  write_layers("0.5 + 0.125 * abs(layer - 2)");
  dir.write("show.frag", fragment("layout(binding = 0) uniform sampler2D shadow;", "texture(shadow, uv)"));
  dir.write("a.frag", "#version 450\nvoid main() {}");
  open_paused("images.shadow = { format = 'depth', filter = 'nearest' }\n" +
              layers_pass(4, "targets = []\ndepth = 'shadow'") + "[[passes]]\nfragment = 'show.frag'\n");
  ASSERT_EQ(errors(), "");
  const ProbeTrace trace = probe();
  EXPECT_EQ(std::ranges::count(trace.all, Fate::hidden, &ProbedInvocation::fate), 3);
  EXPECT_EQ(chosen_fate(trace), Fate::seen);
  EXPECT_NEAR(255 * trace.all[trace.chosen - 1].depth.value(), pixel()[0], 1);
}

using SceneNans = ProbedScene;

TEST_F(SceneNans, LeadToTheHiddenFragmentThatMadeThem) {
  write_layers("0.9 - 0.001 * layer",
               "float root = sqrt(layer == 321 ? -1.0 * layer : 1.0); colour.a = root;");
  open_paused(layers_pass(500));
  const NanSource source = answer_to({.kind = Watch::Kind::nans}).nans.at(0);
  EXPECT_EQ(source.line, 6);
  const ProbeTrace trace = answer_to({.place = source.example}).trace;
  EXPECT_EQ(probed_layer(trace), 321);
  EXPECT_EQ(chosen_fate(trace), Fate::hidden);
  EXPECT_EQ(format_run(value_named(trace.values, "root"), 0), "NaN");
}

TEST_F(SceneNans, HaveTheirExampleWhereTheyAreSeen) {
  write_layers("0.9 - 0.1 * layer",
               "if (layer == 2 && ivec2(gl_FragCoord) != ivec2(5, 2)) return; if (layer == 2) discard;"
               "colour.a = sqrt(-1.0 * layer);");
  for (const std::string samples : {"1", "4"}) {
    open_paused(layers_pass(3, "depth = true\nsamples = " + samples));
    const NanSource source = answer_to({.kind = Watch::Kind::nans}).nans.at(0);
    EXPECT_EQ(pixel(source.example[0], source.example[1]), (Rgba{255, 0, 255, 255}));
    EXPECT_EQ(probed_layer(answer_to({.place = source.example}).trace), 1);
  }
}

}  // namespace
}  // namespace kiln::test
