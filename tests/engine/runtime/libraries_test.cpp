// Kiln's own use of graphics pipeline libraries.
#include "tests/engine/runtime/host.hpp"

namespace kiln::test {
namespace {

std::string vertex_giving(const std::string& value) {
  return "#version 450\nlayout(location = 0) flat out float v;\nvoid main() { v = " + value +
         "; gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1); }";
}

std::string fragment_giving(const std::string& red, const std::string& declarations = "") {
  return red_shader(red, "layout(location = 0) flat in float v;" + declarations);
}

/// It has had one edit, and so has both its libraries.
class Linked {
 public:
  explicit Linked(std::chrono::milliseconds rest,
                  std::function<Result<VkPipeline>(GraphicsRequest)> create = {})
      : host([&](RuntimeDesc& desc) {
          with_pipeline_libraries(desc);
          desc.watch_files = false;
          desc.instant_numbers = false;
          desc.numbers_rest = rest;
        }),
        pipeline(host.runtime.graphics({.stages = {host.dir.write("a.vert", vertex_giving("2.0")),
                                                   host.dir.write("a.frag", fragment_giving("v"))},
                                        .colour_formats = {Host::format},
                                        .create = std::move(create)})) {
    host.runtime.wait();
    pipelines_for("a.frag", fragment_giving("v + v"), 4);
    host.settle(pipeline);
  }

  /// Libraries count as pipelines.
  int pipelines_for(const char* name, const std::string& text, float expected) {
    const int before = driver_calls().pipelines_created;
    host.save(name, text);
    EXPECT_EQ(host.red(pipeline), expected);
    return driver_calls().pipelines_created - before;
  }

  Host host;
  Pipeline pipeline;
};

constexpr std::chrono::hours never(1);

TEST(PipelineLibraries, AnEditCompilesOnlyItsOwnHalf) {
  Linked linked(never);
  EXPECT_EQ(linked.pipelines_for("a.frag", fragment_giving("v * v * v"), 8), 2) << "a library and a link";
  EXPECT_EQ(linked.pipelines_for("a.vert", vertex_giving("3.0"), 27), 2);
}

TEST(PipelineLibraries, AnInputThatKilnOptimizesAwayUpsetsNothing) {
  Host host(with_pipeline_libraries);
  const Pipeline pipeline = host.load("a.frag", red_shader("uv.x", "layout(location = 0) in vec2 uv;"));
  host.save("a.frag", red_shader("five(uv)",
                                 "layout(location = 0) in vec2 uv; float five(vec2 unused) { return 5.0; }"));
  EXPECT_TRUE(host.shows(pipeline, 5));
}

TEST(PipelineLibraries, ANewLayoutCompilesBothHalves) {
  Linked linked(never);
  const std::string text = fragment_giving("v", "layout(push_constant) uniform P { float unused; };");
  EXPECT_EQ(linked.pipelines_for("a.frag", text, 2), 3);
}

TEST(PipelineLibraries, AWholePipelineTakesOverOnceEditsRest) {
  Linked linked({});
  const int objects = driver_calls().objects;
  linked.host.save("a.frag", fragment_giving("v * v * v"));
  VkPipeline hasty = linked.host.runtime.current(linked.pipeline)->pipeline;
  const int before = driver_calls().pipelines_created;
  linked.host.settle(linked.pipeline);
  EXPECT_EQ(driver_calls().pipelines_created, before + 1);
  EXPECT_NE(linked.host.runtime.current(linked.pipeline)->pipeline, hasty);
  EXPECT_EQ(linked.host.red(linked.pipeline), 8);
  EXPECT_EQ(driver_calls().objects, objects);
}

TEST(PipelineLibraries, ServeAHostsStateThroughBuild) {
  Linked linked(never, [](const GraphicsRequest& request) { return request.build(request.info); });
  EXPECT_EQ(linked.pipelines_for("a.frag", fragment_giving("v * v * v"), 8), 2);
}

TEST(PipelineLibraries, AreLeftOutWhereTheHostSetsFlagsAndNothingIsBuiltTwice) {
  Linked linked({}, [](GraphicsRequest request) {
    request.info.flags = VK_PIPELINE_CREATE_ALLOW_DERIVATIVES_BIT;
    return request.build(request.info);
  });
  const int before = driver_calls().pipelines_created;
  linked.pipelines_for("a.frag", fragment_giving("v * v * v"), 8);
  linked.host.settle(linked.pipeline);
  EXPECT_EQ(driver_calls().pipelines_created, before + 1);
}

}  // namespace
}  // namespace kiln::test
