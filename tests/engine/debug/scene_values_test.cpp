// Inputs, vertices, and values that are painted over the picture.
#include "tests/engine/debug/probed_scene.hpp"

namespace kiln::test {
namespace {

using SceneValues = ProbedScene;

constexpr const char* ramps = R"(#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
  float column = floor(gl_FragCoord.x);
  if (column > 3) {
    vec2 root = sqrt(vec2(6 - column, 0));
  }
  colour = vec4(0, 1, 0, 1);
})";
constexpr const char* one_pass = "[[passes]]\nfragment = 'a.frag'\n";

TEST_F(SceneValues, IncludeVaryingsAndBuiltIns) {
  dir.write("a.frag", ramps);
  open_paused(one_pass);
  const ProbeTrace trace = probe();
  EXPECT_EQ(format_run(value_named(trace.inputs, "uv"), 0), "(0.4375, 0.5625)");
  EXPECT_EQ(format_run(value_named(trace.inputs, "gl_FragCoord"), 0), "(3.5, 4.5, 0, 1)");
}

TEST_F(SceneValues, OfAVertexEqualTheCpus) {
  write_layers("0.125 * layer");
  open_paused(layers_pass(5));
  const ProbeTrace trace = answer_to({.kind = Watch::Kind::vertex, .place = {2, 3}}).trace;
  EXPECT_EQ(format_run(value_named(trace.inputs, "gl_VertexIndex"), 0), "2");
  EXPECT_EQ(format_run(value_named(trace.values, "gl_Position"), 0), "(-1, 3, 0.375, 1)");
  EXPECT_EQ(answer_to({.kind = Watch::Kind::vertex, .place = {3, 0}}).trace.invocations, 0);
}

TEST_F(SceneValues, OfARepeatedDispatchAreTheLastOnesUnlessChosen) {
  dir.write("a.comp",
            compute("layout(binding = 0) buffer Counter { uint count; };", "if (i == 0) count += 1;"));
  dir.write("a.frag", ramps);
  open_paused(
      std::string("[buffers.Counter]\n[[passes]]\nname = 'count'\ncompute = 'a.comp'\nrepeat = 20\n") +
      one_pass);
  EXPECT_EQ(value_named(answer_to({}).trace.values, "count").runs[0][0], 20);
  EXPECT_EQ(value_named(answer_to({.invocation = 3}).trace.values, "count").runs[0][0], 3);
}

TEST_F(SceneValues, ArePaintedWithinTheirRangeAndNoLaterPassChangesThem) {
  dir.write("a.frag", ramps);
  dir.write("show.frag", fragment("layout(binding = 0) uniform sampler2D early;", "texture(early, uv).rbga"));
  open_paused(std::string("[images.early]\n") + one_pass +
              "targets = 'early'\n[[passes]]\nfragment = 'show.frag'\n");
  answer_to({.painted = value_named(probe().values, "column").place(), .paint_range = {1, 6}});
  for (int x = 1; x <= 6; ++x) EXPECT_EQ(pixel(x, 0), (Rgba{51 * (x - 1), 51 * (x - 1), 51 * (x - 1), 255}));
  answer_to({});
  EXPECT_EQ(pixel(), blue);
}

TEST_F(SceneValues, ArePaintedMagentaIfNanAndChequeredIfMissing) {
  dir.write("a.frag", ramps);
  open_paused(one_pass);
  answer_to({.painted = value_named(answer_to({.place = {5, 0}}).trace.values, "root").place()});
  EXPECT_EQ(pixel(5, 0), (Rgba{255, 0, 0, 255}));
  EXPECT_EQ(pixel(7, 0), (Rgba{255, 0, 255, 255}));
  EXPECT_NEAR(pixel(0, 0)[1], 0.1 * 255, 1);
}

TEST_F(SceneValues, StayPaintedWhenAnEditMovesTheirLine) {
  dir.write("a.frag", ramps);
  open_paused(one_pass);
  answer_to({.painted = value_named(probe().values, "column").place()});
  dir.write("a.frag", std::string(ramps).insert(std::string_view("#version 450\n").size(), "\n\n"));
  const WatchReport& report = Debugger(*runtime).report();
  EXPECT_TRUE(until([&] { return report.ready && report.painted && report.painted->line == 7; }));
  EXPECT_EQ(pixel(1, 0), (Rgba{255, 255, 255, 255}));
}

TEST_F(SceneValues, ArePaintedInAComputeShadersImage) {
  dir.write("a.comp", compute("layout(binding = 0, rgba8) writeonly uniform image2D picture;",
                              "imageStore(picture, at, vec4(0));"));
  open_paused("[[passes]]\ncompute = 'a.comp'\n");
  answer_to({.painted = value_named(probe().values, "at").place(), .paint_range = {0, 255}});
  EXPECT_EQ(pixel(5, 6), (Rgba{5, 6, 0, 255}));
}

TEST(ValueSummaries, RoundFloatsAndCountTheRest) {
  EXPECT_EQ(summarize({.name = "d", .runs = {{1}, {1.0F / 3}, {123456.7F}, {4}}, .run_count = 40}),
            "d = 1 | 0.3333 | 123457 ... (40 runs)");
  EXPECT_EQ(summarize({.name = "p", .runs = {{0.123456F, 1e-9F}}, .run_count = 1}), "p = (0.123, 1e-09)");
}

}  // namespace
}  // namespace kiln::test
