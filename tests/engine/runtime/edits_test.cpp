// What each kind of edit asks of the driver.
#include <algorithm>
#include <future>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "tests/engine/runtime/host.hpp"

namespace kiln::test {
namespace {

using Purpose = PipelineRequest::Purpose;

/// Saves, waits for the pixel, and returns how many pipelines were created before it was seen.
int pipelines_for(Host& host, Pipeline pipeline, const std::string& text, float expected) {
  const int before = driver_calls().pipelines_created;
  const std::uint64_t revision = host.status(pipeline).revision;
  must(write_file(host.dir / host.status(pipeline).name, text));
  while (host.status(pipeline).revision == revision && host.status(pipeline).diagnostics.empty())
    host.runtime.wait();
  EXPECT_EQ(host.red(pipeline), expected);
  return driver_calls().pipelines_created - before;
}

TEST(Edits, ANumberEditCreatesNoPipeline) {
  Host host;
  const Pipeline pipeline = host.load("a.frag", red_shader("gl_FragCoord.x * 2.0 + 2.0"));
  host.settle(pipeline);
  EXPECT_EQ(pipelines_for(host, pipeline, red_shader("gl_FragCoord.x * 2.0 + 5.0"), 6), 0);
  EXPECT_EQ(host.status(pipeline).road, Road::numbers);
  EXPECT_EQ(pipelines_for(host, pipeline, red_shader("gl_FragCoord.x * -8.0 + 5.0"), 1), 0);
  EXPECT_EQ(pipelines_for(host, pipeline, red_shader("gl_FragCoord.x * -8.0 + 5.0", "// a comment"), 1), 0);
  EXPECT_EQ(host.status(pipeline).road, Road::unchanged);
}

TEST(Edits, AnyOtherEditCreatesOnePipelineAndThenItsTwin) {
  Host host;
  const Pipeline pipeline = host.load("a.frag", red_shader("gl_FragCoord.x * 2.0"));
  host.settle(pipeline);
  EXPECT_EQ(pipelines_for(host, pipeline, red_shader("gl_FragCoord.x + 2.0"), 2.5), 1);
  EXPECT_EQ(host.status(pipeline).road, Road::full);
  host.settle(pipeline);
  EXPECT_EQ(pipelines_for(host, pipeline, red_shader("gl_FragCoord.x + 3.0"), 3.5), 0);
}

/// A pipeline whose objects are the purposes that they were made for.
Pipeline add_custom(Host& host, const std::function<void(Purpose)>& on_create) {
  const auto create = [on_create](const PipelineRequest& request) -> Result<PipelineObject> {
    on_create(request.purpose);
    return PipelineObject{.data = request.purpose};
  };
  const Pipeline pipeline =
      host.runtime.custom({.stages = {host.dir.write("a.frag", red_shader("0.5"))}, .create = create});
  host.runtime.wait();
  return pipeline;
}

Purpose drawn_with(Host& host, Pipeline pipeline) {
  return std::any_cast<Purpose>(host.runtime.current(pipeline)->data);
}

TEST(Edits, OneThatOutrunsTheTwinDoesNotWaitForItAndTheNextHasIt) {
  Host host([](RuntimeDesc& desc) { desc.watch_files = false; });
  std::promise<void> shown;
  const Pipeline pipeline = add_custom(host, [is_shown = shown.get_future().share()](Purpose purpose) {
    if (purpose == Purpose::twin) is_shown.wait();
  });
  host.runtime.file_changed(host.dir.write("a.frag", red_shader("1.5")));
  EXPECT_TRUE(host.until({}, [&] { return host.status(pipeline).revision == 2; }));
  EXPECT_EQ(drawn_with(host, pipeline), Purpose::plain);
  shown.set_value();
  host.runtime.wait();

  host.save("a.frag", red_shader("2.5"));
  EXPECT_EQ(host.status(pipeline).road, Road::numbers);
  EXPECT_EQ(drawn_with(host, pipeline), Purpose::twin);
}

TEST(Edits, ABurstThatOvertakesEveryPipelineEndsOnATwin) {
  Host host([](RuntimeDesc& desc) { desc.watch_files = false; });
  std::atomic<int> saves = 0;
  const auto save = [&] {
    must(write_file(host.dir / "a.frag", red_shader(std::to_string(++saves) + ".5 * gl_FragCoord.x")));
    host.runtime.file_changed(host.dir / "a.frag");
  };
  const Pipeline pipeline = add_custom(host, [&](Purpose purpose) {
    if (purpose == Purpose::plain && saves > 0 && saves < 1000) save();
  });
  save();
  host.runtime.wait();
  EXPECT_EQ(host.status(pipeline).revision, 2);
  EXPECT_EQ(drawn_with(host, pipeline), Purpose::twin);
}

TEST(Edits, OnACpuTheTwinIsTheOnlyPipeline) {
  Host host([](RuntimeDesc& desc) {
    on_cpu_device(desc);
    desc.numbers_rest = {};
  });
  const int before = driver_calls().pipelines_created;
  const Pipeline pipeline = host.load("a.frag", red_shader("gl_FragCoord.x * 3.0"));
  EXPECT_EQ(pipelines_for(host, pipeline, red_shader("gl_FragCoord.x * 5.0"), 2.5), 0);
  host.settle(pipeline);
  EXPECT_EQ(pipelines_for(host, pipeline, red_shader("gl_FragCoord.x + 5.0"), 5.5), 1);
  EXPECT_EQ(pipelines_for(host, pipeline, red_shader("gl_FragCoord.x + 7.0"), 7.5), 0);
  host.settle(pipeline);
  EXPECT_EQ(driver_calls().pipelines_created, before + 2);
}

TEST(Edits, ACommentBuildsNothingEvenWithoutATwin) {
  Host host;
  const Pipeline pipeline = host.load("a.frag", red_shader("1.5"));
  EXPECT_EQ(pipelines_for(host, pipeline, red_shader("1.5", "// two\n// lines"), 1.5), 0);
  EXPECT_EQ(host.status(pipeline).road, Road::unchanged);
}

TEST(Edits, OnceEditsRestThePlainPipelineReturns) {
  Host host([](RuntimeDesc& desc) { desc.numbers_rest = {}; });
  const Pipeline pipeline = host.load("a.frag", red_shader("1.0"));
  host.settle(pipeline);
  const int before = driver_calls().pipelines_created;
  must(write_file(host.dir / "a.frag", red_shader("2.0")));
  ASSERT_TRUE(host.shows(pipeline, 2));
  host.settle(pipeline);
  EXPECT_EQ(driver_calls().pipelines_created, before + 1);
  EXPECT_EQ(host.red(pipeline), 2);
}

TEST(Edits, HundredsInARowSkipTheDriver) {
  Host host;
  const Pipeline pipeline = host.load("a.frag", red_shader("0.5"));
  host.settle(pipeline);
  for (int value = 0; value < 300; ++value) {
    ASSERT_EQ(pipelines_for(host, pipeline, red_shader(std::to_string(value)), static_cast<float>(value)), 0);
  }
}

TEST(Edits, WithoutAddressesOrASpareSetNumberEditsBuildAPipelineAndSayWhy) {
  Host host(without_device_addresses);
  const Pipeline pipeline = host.load("a.frag", red_shader("1.0"), {.layout = HostLayout{}});
  host.settle(pipeline);
  EXPECT_TRUE(contains(host.status(pipeline).numbers_off, "no spare set"));
  EXPECT_EQ(pipelines_for(host, pipeline, red_shader("2.0"), 2), 1);
}

TEST(Edits, TheStepsRunFromTheSaveToTheFrame) {
  Host host;
  const Pipeline pipeline = host.load("a.frag", red_shader("1.0"));
  host.settle(pipeline);
  const std::vector<StepTime>& steps = host.status(pipeline).steps;
  EXPECT_EQ(steps.front().step, "queue");
  EXPECT_EQ(std::ranges::count(steps, "pipeline", &StepTime::step), 1);
  EXPECT_EQ(steps.back().step, "first frame");
}

TEST(Edits, AnEndlessLoopIsCutShortAndReportedUntilItIsMended) {
  Host host([](RuntimeDesc& desc) { desc.loop_budget = 500; });
  const auto counting_while = [](const std::string& condition) {
    return red_shader("count()", "float count() { float n = 0.0;\nwhile (" + condition +
                                     ") n += gl_FragCoord.w;\nreturn n; }");
  };
  const Pipeline pipeline = host.load("a.frag", counting_while("n < 10.0"));
  host.settle(pipeline);
  EXPECT_TRUE(host.shows(pipeline, 10));

  // A number edit, so the twin must have the budget too.
  EXPECT_EQ(pipelines_for(host, pipeline, counting_while("n < 1e30"), 500), 0);
  const Diagnostic report = host.complaint(pipeline);
  EXPECT_EQ(report.code, "loop-budget");
  EXPECT_EQ(report.file, to_utf8(host.dir / "a.frag"));
  EXPECT_EQ(report.line, 4);
  host.settle(pipeline);
  EXPECT_EQ(host.log.size(), 1);

  must(write_file(host.dir / "a.frag", counting_while("n <= 20.0")));
  EXPECT_TRUE(host.shows(pipeline, 21));
  host.settle(pipeline);
  EXPECT_EQ(to_string(host.status(pipeline).diagnostics), "");
}

}  // namespace
}  // namespace kiln::test
