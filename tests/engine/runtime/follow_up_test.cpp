// What a save leaves for after its picture, and that the host finds all in order once that is done.
#include <algorithm>
#include <future>
#include <random>
#include <shared_mutex>

#include <kiln/debug.hpp>
#include <kiln/utf8_path.hpp>

#include "tests/engine/runtime/host.hpp"

namespace kiln::test {
namespace {

std::string scaled_by(const std::string& gain, const std::string& more = "") {
  return red_shader("gl_FragCoord.x * GAIN + bias",
                    "#define GAIN " + gain + "\nlayout(constant_id = 0) const float bias = 0.0;\n" + more);
}

/// A function on line 5 that nothing calls.
constexpr const char* broken_and_unreached = "float unreached() { return oops; }";

class FollowUp : public testing::Test {
 protected:
  FollowUp() { host_.settle(pipeline_); }

  /// Unlike Host::save, it does not wait.
  void save(const std::string& text) { host_.runtime.file_changed(host_.dir.write("a.frag", text)); }
  [[nodiscard]] const PipelineStatus& status() const { return host_.status(pipeline_); }
  [[nodiscard]] testing::AssertionResult draws(float red) {
    return host_.until(pipeline_, [&] { return host_.red(pipeline_) == red; });
  }

  /// Each compile of the pipeline passes through it.
  std::shared_mutex gate_;
  Host host_{[](RuntimeDesc& desc) { desc.watch_files = false; }};
  Pipeline pipeline_ = host_.load("a.frag", scaled_by("3.0"), {.accept = [this](std::span<const Shader>) {
                                    const std::shared_lock passing(gate_);
                                    return Result<void>();
                                  }});
};

TEST_F(FollowUp, NumberEditsShowWithNoCompile) {
  const std::unique_lock closed(gate_);
  for (const int gain : {5, 7, 3}) {
    save(scaled_by(std::to_string(gain) + ".0"));
    EXPECT_TRUE(draws(static_cast<float>(gain) / 2));
    EXPECT_EQ(status().road, Road::numbers);
  }
  EXPECT_EQ(status().revision, 4);
  EXPECT_EQ(status().words_revision, 1);
}

TEST_F(FollowUp, TheShadersCatchUpWithinTheSameRevision) {
  const std::vector<std::uint32_t> before = status().shaders.back().words;
  std::unique_lock closed(gate_);
  save(scaled_by("5.0"));
  EXPECT_TRUE(draws(2.5));
  closed.unlock();
  ASSERT_TRUE(host_.until(pipeline_, [&] { return status().words_revision == 2; }));
  EXPECT_EQ(status().revision, 2);
  EXPECT_EQ(status().road, Road::numbers);
  EXPECT_EQ(host_.runtime.history().count, 2);
  EXPECT_EQ(status().previous_shaders.back().words, before);
  EXPECT_EQ(std::ranges::count(status().shaders.back().words, std::bit_cast<std::uint32_t>(5.0F)), 1);
}

TEST_F(FollowUp, OtherPipelinesOfTheSourceGetTheNewNumbers) {
  host_.save("a.frag", scaled_by("5.0"));
  EXPECT_EQ(host_.red(host_.load("a.frag")), 2.5);
  host_.runtime.choose(pipeline_, {.constants = {{"bias", 10}}});
  EXPECT_TRUE(host_.shows(pipeline_, 12.5));
}

TEST_F(FollowUp, TheProbeSeesTheNewNumbers) {
  const Debugger debugger(host_.runtime);
  debugger.watch(Watch{pipeline_});
  ASSERT_TRUE(host_.until(pipeline_, [&] { return debugger.report().ready; }));
  std::unique_lock closed(gate_);
  save(scaled_by("5.0"));
  EXPECT_TRUE(draws(2.5));
  EXPECT_FALSE(debugger.report().ready);
  closed.unlock();
  ASSERT_TRUE(host_.until(pipeline_, [&] { return debugger.report().ready; }));
  EXPECT_EQ(format_run(debugger.report().trace.values.at(0), 0), "(2.5, 0, 0, 1)");
}

TEST_F(FollowUp, ANumberEditMendsABrokenSave) {
  host_.save("a.frag", scaled_by("oops"));
  const std::unique_lock closed(gate_);
  save(scaled_by("5.0"));
  EXPECT_TRUE(host_.shows(pipeline_, 2.5));
}

TEST_F(FollowUp, AnErrorInAnUnreachedFunctionIsReportedBesideTheNewPicture) {
  save(scaled_by("(gl_FragCoord.y * 8.0)", broken_and_unreached));
  const Diagnostic error = host_.complaint(pipeline_);
  EXPECT_EQ(error.severity, Severity::error);
  EXPECT_EQ(error.file, to_utf8(host_.dir / "a.frag"));
  EXPECT_EQ(error.line, 5);
  EXPECT_EQ(host_.log, status().diagnostics);
  EXPECT_EQ(host_.red(pipeline_), 2);
}

TEST_F(FollowUp, SuchAnErrorLastsThroughNumberEditsUntilItIsMended) {
  host_.save("a.frag", scaled_by("3.0", broken_and_unreached));
  std::unique_lock closed(gate_);
  save(scaled_by("5.0", broken_and_unreached));
  EXPECT_TRUE(draws(2.5));
  EXPECT_TRUE(has_errors(status().diagnostics));
  closed.unlock();
  host_.runtime.wait();
  EXPECT_TRUE(has_errors(status().diagnostics));
  host_.save("a.frag", scaled_by("5.0"));
  EXPECT_EQ(to_string(status().diagnostics), "");
}

TEST_F(FollowUp, SuchAnErrorDoesNotCountAsARefusal) {
  host_.save("a.frag", scaled_by("oops"));
  EXPECT_TRUE(status().is_refused);
  host_.save("a.frag", scaled_by("3.0", broken_and_unreached));
  host_.save("a.frag", scaled_by("5.0", broken_and_unreached));
  EXPECT_TRUE(has_errors(status().diagnostics));
  EXPECT_FALSE(status().is_refused);
  EXPECT_EQ(host_.runtime.history().latest.back().road, Road::numbers);
}

TEST_F(FollowUp, ABrokenSaveKeepsItsErrorThroughAnEarlierSavesFollowUp) {
  std::unique_lock closed(gate_);
  save(scaled_by("5.0"));
  EXPECT_TRUE(draws(2.5));
  save(scaled_by("oops"));
  const Diagnostic error = host_.complaint(pipeline_);
  closed.unlock();
  host_.settle(pipeline_);
  EXPECT_EQ(status().diagnostics.at(0), error);
  EXPECT_TRUE(status().is_refused);
  EXPECT_EQ(host_.red(pipeline_), 2.5);
}

TEST_F(FollowUp, APipelineMayBeRemovedBeforeItsFollowUp) {
  const Pipeline other = host_.load("a.frag");
  host_.settle(other);
  std::unique_lock closed(gate_);
  save(scaled_by("5.0"));
  EXPECT_TRUE(draws(2.5));
  host_.runtime.remove(pipeline_);
  closed.unlock();
  host_.settle(other);
  EXPECT_EQ(host_.red(other), 2.5);
  EXPECT_EQ(host_.status(other).words_revision, 2);
}

TEST_F(FollowUp, AfterAnyBurstOfSavesTheLastOneShows) {
  std::mt19937 random(1);
  for (int burst = 0; burst < 12; ++burst) {
    int gain = 0;
    bool is_doubled = false;
    bool has_error = false;
    for (int edit = 0; edit < 4; ++edit) {
      if (random() % 4 == 0) save(scaled_by("oops"));
      gain = static_cast<int>(random() % 4);
      is_doubled ^= random() % 4 == 0;
      has_error ^= random() % 4 == 0;
      save(scaled_by(std::to_string(gain) + (is_doubled ? ".0 / gl_FragCoord.y" : ".0"),
                     has_error ? broken_and_unreached : ""));
      if (random() % 2 == 0) host_.runtime.wait();
      host_.draw(pipeline_);
    }
    host_.settle(pipeline_);
    EXPECT_FLOAT_EQ(host_.red(pipeline_), static_cast<float>(gain) / (is_doubled ? 1 : 2)) << burst;
    EXPECT_EQ(has_errors(status().diagnostics), has_error) << burst;
    EXPECT_EQ(status().words_revision, status().revision) << burst;
  }
}

TEST(Background, ASlowTwinHoldsUpNeitherEditsNorTheirErrors) {
  std::promise<void> entered;
  std::promise<void> release;
  std::once_flag once;
  Host host([](RuntimeDesc& desc) { desc.watch_files = false; });
  const auto create = [&](const PipelineRequest& request) -> Result<PipelineObject> {
    if (request.purpose != PipelineRequest::Purpose::twin) return PipelineObject{.data = 0};
    std::call_once(once, [&] {
      entered.set_value();
      release.get_future().wait();
    });
    return PipelineObject{.data = 1};
  };
  const Pipeline pipeline =
      host.runtime.custom({.stages = {host.dir.write("a.frag", scaled_by("3.0"))}, .create = create});
  host.runtime.wait();
  const std::future<void> is_entered = entered.get_future();
  EXPECT_TRUE(host.until({}, [&] {
    return host.runtime.current(pipeline) &&
           is_entered.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }));

  host.runtime.file_changed(host.dir.write("a.frag", scaled_by("gl_FragCoord.y", broken_and_unreached)));
  EXPECT_TRUE(host.until({}, [&] { return has_errors(host.status(pipeline).diagnostics); }));
  EXPECT_EQ(host.status(pipeline).revision, 2);
  release.set_value();
  host.runtime.wait();
}

}  // namespace
}  // namespace kiln::test
