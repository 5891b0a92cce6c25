// What a save does to a running program.
#include <array>
#include <bit>

#include "shadergen/base/files.hpp"
#include "tests/engine/layer/program.hpp"

namespace kiln::attach_test {
namespace {

namespace fs = std::filesystem;

constexpr const char* doubled_two = "float x = 2.0; return x + x;";

class GraphicsEdits : public testing::Test {
 protected:
  /// The save is refused with that text, and the edit before it goes on drawing.
  void expect_refusal(const StageText& stage, const std::string& body, const std::string& globals,
                      std::string_view text) {
    program_.save(stage, doubled_two);
    ASSERT_TRUE(program_.shows(frame_, 5.5));
    program_.save(stage, body, globals);
    EXPECT_TRUE(program_.says(text));
    EXPECT_EQ(frame_(), 5.5);
  }

  Program program_;
  std::array<StageCode, 2> code_{program_.build(vertex_stage), program_.build(fragment_stage)};
  Gpu gpu_{program_.instance()};
  std::function<float()> frame_ = recorded_anew(gpu_, make_graphics(gpu_, code_));
};

TEST_F(GraphicsEdits, ABrokenSaveKeepsTheLastGoodPipeline) {
  expect_refusal(fragment_stage, "return misspelt;", "", "a.frag:5: error: ");
}

TEST_F(GraphicsEdits, ABindingThatTheLayoutLacksIsRefused) {
  expect_refusal(fragment_stage, "return extra;", "layout(binding = 3) uniform Extra { float extra; };",
                 "a.frag: error: 'Extra' is at set 0, binding 3");
}

TEST_F(GraphicsEdits, PushConstantsThatTheLayoutLacksAreRefused) {
  expect_refusal(vertex_stage, "return extra;", "layout(push_constant) uniform Extra { float extra; };",
                 "a.vert: error: 'Extra' takes bytes 0 to 4 of the push constants");
}

TEST_F(GraphicsEdits, AVertexInputThatTheProgramLacksIsRefused) {
  expect_refusal(
      vertex_stage, "return extra;", "layout(location = 2) in float extra;",
      "a.vert: error: the vertex stage reads 'float extra' at location 2, but the program has no vertex");
}

TEST_F(GraphicsEdits, AnInputThatTheOtherStageDoesNotWriteIsRefused) {
  expect_refusal(fragment_stage, "return extra;", "layout(location = 1) in float extra;",
                 "a.frag: error: the fragment stage reads 'float extra' at location 1");
}

TEST_F(GraphicsEdits, ABrokenFirstSaveKeepsTheProgramsOwnPipeline) {
  program_.save(fragment_stage, "return misspelt;");
  EXPECT_TRUE(program_.says("a.frag:5: error: "));
  EXPECT_EQ(frame_(), 3);
}

TEST_F(GraphicsEdits, APipelineThatTheDriverRefusesKeepsTheLastGoodOne) {
  program_.save(fragment_stage, doubled_two);
  ASSERT_TRUE(program_.shows(frame_, 5.5));
  program_.spy.refuses_pipelines = true;
  program_.save(fragment_stage, "float x = 2.0; return x * x * x;");
  EXPECT_TRUE(program_.says("the device is out of memory"));
  EXPECT_EQ(frame_(), 5.5);
}

TEST_F(GraphicsEdits, UndoingAnEditFreesAllThatItMade) {
  ASSERT_TRUE(program_.says("a.frag: note: followed"));
  const int alive = program_.spy.alive;
  program_.save(fragment_stage, doubled_two);
  ASSERT_TRUE(program_.shows(frame_, 5.5));
  EXPECT_TRUE(program_.says("kiln: reloaded a.frag in "));
  program_.save(fragment_stage, first_body);
  EXPECT_TRUE(program_.says("kiln: a.frag is no longer edited"));
  EXPECT_TRUE(eventually([&] { return program_.spy.alive == alive; }));
  EXPECT_EQ(frame_(), 3);
}

TEST_F(GraphicsEdits, ANewPipelineHasTheEditInItsFirstFrame) {
  program_.save(fragment_stage, doubled_two);
  ASSERT_TRUE(program_.shows(frame_, 5.5));
  EXPECT_EQ(recorded_anew(gpu_, make_graphics(gpu_, code_))(), 5.5);
}

TEST_F(GraphicsEdits, APipelineThatIsCreatedInTheMiddleOfACommandBufferHasTheEdit) {
  const auto frame = recorded_anew(gpu_, [&](VkCommandBuffer cmd) {
    program_.save(fragment_stage, doubled_two);
    EXPECT_TRUE(program_.says("reloaded"));
    make_graphics(gpu_, code_)(cmd);
  });
  // Kiln looks at every bind in the first few frames.
  for (int at = 0; at < 32; ++at) EXPECT_EQ(frame_(), 3);
  EXPECT_EQ(frame(), 5.5);
}

TEST_F(GraphicsEdits, AnEndlessLoopIsCutShortAndNamed) {
  program_.save(fragment_stage, "float x = gl_FragCoord.x;\n  while (x > 0.0) x = abs(x);\n  return 4.0;");
  ASSERT_TRUE(program_.shows(frame_, 5.5));
  EXPECT_TRUE(eventually([&] {
    (void)frame_();
    return program_.terminal().find("a.frag:6: warning: this loop was cut short") != std::string::npos;
  }));
}

class EachVersion : public testing::TestWithParam<std::uint32_t> {};

TEST_P(EachVersion, ANumberEditSkipsTheDriver) {
  Program program({.api_version = VK_MAKE_API_VERSION(0, 1, GetParam(), 0)});
  const std::array code{program.build(compute_stage)};
  Gpu gpu(program.instance());
  const auto frame = recorded_once(gpu, make_compute(gpu, code));
  program.save(compute_stage, doubled_two);
  ASSERT_TRUE(program.shows(frame, 4));
  const int created = program.spy.pipelines_created;
  const int pools = program.spy.command_pools_created;
  program.save(compute_stage, "float x = 3.5; return x + x;");
  ASSERT_TRUE(program.shows(frame, 7));
  EXPECT_TRUE(program.says("(numbers only)"));
  EXPECT_EQ(program.spy.pipelines_created, created);
  EXPECT_EQ(program.spy.command_pools_created, pools) << "nothing is recorded again";
}

INSTANTIATE_TEST_SUITE_P(Layer, EachVersion, testing::Values(0, 1, 3));

TEST(Edits, WithNoEditKilnBuildsNothingAndTheBitsAreTheSame) {
  const auto run = [](bool is_attached) {
    Program program({.is_attached = is_attached});
    const std::array code{program.build(vertex_stage, "return sin(gl_VertexIndex + 0.7) / 3.0;"),
                          program.build(fragment_stage, "return pow(gl_FragCoord.x, 2.2) * 0.1 + 0.3;")};
    std::uint32_t bits = 0;
    {
      Gpu gpu(program.instance());
      const auto frame = recorded_once(gpu, make_graphics(gpu, code));
      if (is_attached) {
        EXPECT_TRUE(program.says("a.frag"));
      }
      bits = std::bit_cast<std::uint32_t>(frame());
    }
    return std::tuple(bits, program.spy.pipelines_created.load(), program.spy.command_pools_created.load());
  };
  EXPECT_EQ(run(true), run(false));
}

TEST(Edits, TheProgramsSpecializationHoldsForAnEdit) {
  const StageText scaled{VK_SHADER_STAGE_COMPUTE_BIT, "a.comp", R"(
layout(local_size_x = 1) in;
layout(constant_id = 7) const float scale = 1.0;
layout(binding = 0) buffer Result { float sum; };
void main() { sum = term() * scale; })"};
  Program program;
  const std::array code{program.build(scaled)};
  Gpu gpu(program.instance());
  const auto with_scale = [&](float scale) {
    Scaffold scaffold(gpu, code);
    const VkSpecializationMapEntry entry{7, 0, sizeof scale};
    const VkSpecializationInfo constants{1, &entry, sizeof scale, &scale};
    scaffold.stages[0].pSpecializationInfo = &constants;
    return recorded_anew(
        gpu, dispatch_with(gpu, gpu.own(vkDestroyPipeline, create_pipeline(gpu, scaffold.compute_info()))));
  };
  const auto tenfold = with_scale(10);
  const auto halved = with_scale(0.5);
  program.save(scaled, doubled_two);
  EXPECT_TRUE(program.shows(tenfold, 40));
  EXPECT_TRUE(program.shows(halved, 2));
}

// The program breaks Vulkan's rules, so there is no validation.
TEST(Edits, AStageIsEditedBesideAnInvalidOne) {
  const StageText reads_more{VK_SHADER_STAGE_FRAGMENT_BIT, "a.frag", R"(
layout(location = 0) flat in float sum;
layout(location = 1) flat in float never_written;
layout(location = 0) out float colour;
void main() { colour = gl_FragCoord.x < 0.0 ? never_written : sum + term(); })"};
  Program program({.validates = false});
  std::array code{program.build(vertex_stage), program.build(reads_more)};
  // OpCapability Float64, which the device has not enabled.
  code[0].words.insert(code[0].words.begin() + 5, {2U << 16 | 17, 10});
  fs::remove(program.folder / "sources/a.vert");
  Gpu gpu(program.instance());
  const auto frame = recorded_anew(gpu, make_graphics(gpu, code));
  program.save(reads_more, doubled_two);
  EXPECT_TRUE(program.shows(frame, 5.5));
}

TEST(Edits, AnEditOfAnEarlierRunReachesAShaderThatRunsOnce) {
  Program program;
  const std::array code{program.build(compute_stage)};
  fs::remove(program.folder / "sources/a.comp");
  const auto run = [&] {
    program.restart();
    Gpu gpu(program.instance());
    return recorded_anew(gpu, make_compute(gpu, code))();
  };
  ASSERT_EQ(run(), first_term);
  // The program ended before its module was decompiled, and Kiln has finished that.
  fs::path file;
  for (const fs::path& each : fs::directory_iterator(program.folder / "out")) {
    if (each.extension() == ".comp") file = each;
  }
  std::string text = read_file(file).value();
  program.folder.write(file, text.replace(text.rfind("1.5"), 3, "8.0"));
  EXPECT_EQ(run(), 8);
}

TEST(Edits, ShowOnADeviceThatRefusesKilnsFeatures) {
  Program program;
  program.spy.refuses_addresses = true;
  const std::array code{program.build(compute_stage)};
  Gpu gpu(program.instance());
  const auto frame = recorded_anew(gpu, make_compute(gpu, code));
  program.save(compute_stage, doubled_two);
  EXPECT_TRUE(program.shows(frame, 4));
}

// The validation layer would report the structure.
TEST(Edits, APipelineWithAnUnknownStructureIsPassedThroughWithTheReason) {
  Program program({.validates = false});
  const std::array code{program.build(compute_stage)};
  Gpu gpu(program.instance());
  const Scaffold scaffold(gpu, code);
  const VkBaseInStructure from_the_future{static_cast<VkStructureType>(1000999000)};
  VkComputePipelineCreateInfo info = scaffold.compute_info();
  info.pNext = &from_the_future;
  const auto frame =
      recorded_anew(gpu, dispatch_with(gpu, gpu.own(vkDestroyPipeline, create_pipeline(gpu, info))));
  EXPECT_TRUE(program.says("a pipeline is not followed: Kiln does not know structures of type 1000999000"));
  EXPECT_EQ(frame(), first_term);
}

}  // namespace
}  // namespace kiln::attach_test
