// What the layer lets the inspector see and do.
#include <algorithm>
#include <array>

#include <kiln/debug.hpp>

#include "tests/engine/layer/program.hpp"

namespace kiln::attach_test {
namespace {

using layer::Highlight;
using layer::InspectedDevice;

/// The parameter says whether the frame is recorded once. The program has made a compute pipeline too, as its
/// second, but never uses it.
class Inspection : public testing::TestWithParam<bool> {
 protected:
  Inspection() { (void)make_compute(gpu_, compute_); }

  /// Runs frames until the step, on Kiln's thread, has returned true.
  bool inspect(std::function<bool(InspectedDevice&)> step) {
    const auto exchange = [&](std::function<bool(InspectedDevice&)> other) {
      const std::lock_guard lock(script_.mutex);
      script_.step = std::move(other);
    };
    exchange(std::move(step));
    const bool is_done = eventually([&] {
      (void)frame_();
      const std::lock_guard lock(script_.mutex);
      return !script_.step;
    });
    exchange(nullptr);
    return is_done;
  }

  bool highlight(Highlight highlight) {
    return inspect([&](InspectedDevice& device) {
      device.highlight(1, highlight);
      return true;
    });
  }

  /// Returns it once the runtime has both its files.
  Pipeline select() {
    Pipeline pipeline;
    EXPECT_TRUE(inspect([&](InspectedDevice& device) {
      device.follow(1);
      pipeline = device.pipelines()[0].pipeline;
      return device.runtime().status(pipeline).files.size() == 2;
    }));
    return pipeline;
  }

  Script script_;
  Program program_{{.script = &script_}};
  std::array<StageCode, 2> code_{program_.build(vertex_stage), program_.build(fragment_stage)};
  std::array<StageCode, 1> compute_{program_.build(compute_stage)};
  Gpu gpu_{program_.instance()};
  Commands commands_ = make_graphics(gpu_, code_);
  std::function<float()> frame_ =
      GetParam() ? recorded_once(gpu_, commands_) : recorded_anew(gpu_, commands_);
};

TEST_P(Inspection, ListsWhatIsUsedWithItsTimeAndItsFiles) {
  std::vector<layer::InspectedPipeline> list;
  ASSERT_TRUE(inspect([&](InspectedDevice& device) {
    device.time_pipelines(true);
    const auto pipelines = device.pipelines();
    list.assign(pipelines.begin(), pipelines.end());
    return list[0].gpu_milliseconds && !list[0].stages[1].file.empty();
  }));
  ASSERT_EQ(list.size(), 2U);
  EXPECT_TRUE(list[0].is_used);
  EXPECT_GT(*list[0].gpu_milliseconds, 0);
  EXPECT_EQ(list[0].size, (std::array{1U, 1U}));
  EXPECT_EQ(list[0].stages[1].file.filename(), "a.frag");
  EXPECT_FALSE(list[1].is_used);
  EXPECT_EQ(frame_(), 3);
}

TEST_P(Inspection, AHiddenPipelineDrawsNothing) {
  ASSERT_TRUE(highlight(Highlight::hidden));
  EXPECT_TRUE(program_.shows(frame_, 0));
  ASSERT_TRUE(highlight(Highlight::none));
  EXPECT_TRUE(program_.shows(frame_, 3));
}

TEST_P(Inspection, ATintFollowsEdits) {
  ASSERT_TRUE(highlight(Highlight::tinted));
  EXPECT_TRUE(program_.shows(frame_, 3 * 0.25 + 0.75));
  program_.save(fragment_stage, "return 6.5;");
  EXPECT_TRUE(program_.shows(frame_, 8 * 0.25 + 0.75));
  ASSERT_TRUE(highlight(Highlight::none));
  EXPECT_TRUE(program_.shows(frame_, 8));
}

TEST_P(Inspection, ATintReachesAnArrayOfOutputs) {
  program_.save({fragment_stage.stage, fragment_stage.file, R"(
layout(location = 0) flat in float sum;
layout(location = 0) out vec4 colours[1];
void main() { colours[0] = vec4(sum + term()); })"},
                "return 6.5;");
  ASSERT_TRUE(program_.shows(frame_, 8));
  ASSERT_TRUE(highlight(Highlight::tinted));
  EXPECT_TRUE(program_.shows(frame_, 8 * 0.25 + 0.75));
}

TEST_P(Inspection, SelectingAPipelineBuildsNothing) {
  select();
  EXPECT_EQ(frame_(), 3);
  EXPECT_EQ(program_.spy.pipelines_created, 2);
}

TEST_P(Inspection, APreviewShowsUntilItIsDropped) {
  select();
  const auto preview = [&](const std::optional<std::string>& text) {
    return inspect([&](InspectedDevice& device) {
      device.runtime().files().preview(program_.folder / "sources/a.frag", text);
      return true;
    });
  };
  ASSERT_TRUE(preview("#version 460\nfloat term() { return 9.0; }" + std::string(fragment_stage.text)));
  EXPECT_TRUE(program_.shows(frame_, 10.5));
  ASSERT_TRUE(preview(std::nullopt));
  EXPECT_TRUE(program_.shows(frame_, 3));
}

TEST_P(Inspection, TheProbeReadsOneFrameOfAnUneditedShader) {
  const Pipeline pipeline = select();
  ProbeTrace trace;
  ASSERT_TRUE(inspect([&](InspectedDevice& device) {
    const Debugger debugger(device.runtime());
    debugger.watch(Watch{pipeline});
    trace = debugger.report().trace;
    return debugger.report().ready;
  }));
  EXPECT_EQ(trace.invocations, 1U);
  const auto colour = std::ranges::find(trace.values, "colour", &ProbedValue::name);
  ASSERT_NE(colour, trace.values.end());
  EXPECT_EQ(colour->runs, (std::vector<std::vector<long double>>{{3}}));
}

TEST_P(Inspection, TheNanFinderNamesTheLineOfAnEdit) {
  const Pipeline pipeline = select();
  program_.save(fragment_stage, "return sqrt(-gl_FragCoord.x);");
  std::vector<NanSource> nans;
  ASSERT_TRUE(inspect([&](InspectedDevice& device) {
    const Debugger debugger(device.runtime());
    debugger.watch(Watch{pipeline, Watch::Kind::nans});
    nans = debugger.report().nans;
    return !nans.empty();
  }));
  EXPECT_EQ(nans[0].line, 5U);
}

INSTANTIATE_TEST_SUITE_P(Layer, Inspection, testing::Bool());

}  // namespace
}  // namespace kiln::attach_test
