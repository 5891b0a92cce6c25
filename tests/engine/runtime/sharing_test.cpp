// Many pipelines on one source, and many threads on one runtime.
#include <barrier>
#include <thread>

#include "shadergen/base/files.hpp"
#include "tests/engine/runtime/host.hpp"
#include "tests/support/device.hpp"

namespace kiln::test {
namespace {

std::string storing(const std::string& value) {
  return "#version 450\nlayout(binding = 0) buffer B { float x; };\nvoid main() { x = " + value + "; }\n";
}

class Sharing : public testing::Test {
 protected:
  Pipeline add(std::vector<ShaderSource> stages, PipelineOptions options = {}) {
    return host_.runtime.graphics(
        {.stages = std::move(stages), .colour_formats = {Host::format}, .options = std::move(options)});
  }

  std::atomic<int> reads_ = 0;
  Host host_{[this](RuntimeDesc& desc) {
    desc.watch_files = false;
    desc.read_file = [this](const std::filesystem::path& file) {
      ++reads_;
      return read_file(file);
    };
  }};
};

TEST_F(Sharing, AThousandPipelinesReadAnEditOnceAndNumberEditsBuildNothing) {
  const std::filesystem::path file = host_.dir.write("a.comp", storing("0.5"));
  std::atomic<int> built = 0;
  const auto count = [&](const PipelineRequest&) -> Result<PipelineObject> {
    return PipelineObject{.data = ++built};
  };
  for (int made = 0; made < 1000; ++made) (void)host_.runtime.custom({.stages = {file}, .create = count});
  for (int frame = 0; frame < 3; ++frame) {
    host_.runtime.wait();
    host_.runtime.begin_frame(VK_NULL_HANDLE, frame, frame - 1);
    for (const Pipeline pipeline : host_.runtime.pipelines()) ASSERT_TRUE(host_.runtime.current(pipeline));
  }
  ASSERT_EQ(built, 2000) << "a plain pipeline and a twin each";

  for (const char* number : {"1.5", "2.5", "3.5"}) {
    reads_ = 0;
    host_.save("a.comp", storing(number));
    EXPECT_EQ(reads_, 1);
    for (const Pipeline pipeline : host_.runtime.pipelines())
      ASSERT_EQ(host_.status(pipeline).road, Road::numbers);
  }
  EXPECT_EQ(built, 2000);
}

TEST(UndrawnPipelines, AreNotBuiltForANumberEditOrAfterIt) {
  std::atomic<int> built = 0;
  const auto count = [&](const PipelineRequest&) -> Result<PipelineObject> {
    return PipelineObject{.data = ++built};
  };
  Host host([](RuntimeDesc& desc) { desc.numbers_rest = {}; });
  const Pipeline drawn = host.load("a.frag", red_shader("0.5"));
  for (int made = 0; made < 10; ++made)
    (void)host.runtime.custom({.stages = {host.dir / "a.frag"}, .create = count});
  (void)host.runtime.custom({.stages = {host.dir.write("b.frag", red_shader("0.5"))}, .create = count});
  host.settle(drawn);
  EXPECT_EQ(built, 21) << "a plain pipeline each, and a twin for those that share the drawn shader";

  built = 0;
  host.save("a.frag", red_shader("1.5"));
  host.settle(drawn);
  EXPECT_EQ(host.red(drawn), 1.5);
  EXPECT_EQ(built, 0);
}

TEST_F(Sharing, EachPipelineKeepsItsOwnDefinesAndSpecialization) {
  const std::filesystem::path file =
      host_.dir.write("a.frag", red_shader("A + n + 0.25", "layout(constant_id = 0) const int n = 0;"));
  const Pipeline first = add({file}, {.defines = {{"A", "10"}}, .specialization = {{0, 1}}});
  const Pipeline second = add({file}, {.defines = {{"A", "10"}}, .specialization = {{0, 2}}});
  const Pipeline third = add({file}, {.defines = {{"A", "20"}}});
  host_.runtime.wait();
  host_.save("a.frag", red_shader("A + n + 0.5", "layout(constant_id = 0) const int n = 0;"));
  EXPECT_EQ(host_.red(first), 11.5);
  EXPECT_EQ(host_.red(second), 12.5);
  EXPECT_EQ(host_.red(third), 20.5);
}

TEST_F(Sharing, AnErrorIsLoggedOnceForAll) {
  const std::filesystem::path file = host_.dir.write("a.frag", red_shader("1.0"));
  const std::array pipelines{add({file}), add({file})};
  host_.runtime.wait();
  host_.save("a.frag", red_shader("oops"));
  EXPECT_EQ(host_.log, host_.status(pipelines[0]).diagnostics);
  EXPECT_EQ(host_.log, host_.status(pipelines[1]).diagnostics);
}

TEST_F(Sharing, ANewPipelineSeesAChangeThatNobodyAnnounced) {
  host_.load("a.frag", red_shader("1.0"));
  EXPECT_EQ(host_.red(host_.load("a.frag", red_shader("2.0"))), 2);
}

TEST_F(Sharing, ASourceOutlivesThePipelineThatFirstAskedForIt) {
  const Pipeline first = add({host_.dir.write("a.frag", red_shader("1.0"))});
  const Pipeline second = add({host_.dir / "a.frag"});
  host_.runtime.remove(first);
  host_.runtime.wait();
  host_.save("a.frag", red_shader("2.0"));
  EXPECT_EQ(host_.red(second), 2);
}

/// Binds every pipeline in a command buffer of its own, once in each frame. Returns the binds that succeeded.
int record_frames(Runtime& runtime, app::Frames& frames, std::span<const Pipeline> pipelines, int count,
                  std::barrier<>& barrier) {
  const gpu::Frame frame = must(frames.begin());
  int bound = 0;
  for (int number = 0; number < count; ++number) {
    barrier.arrive_and_wait();
    for (const Pipeline pipeline : pipelines) {
      const bool is_whole = runtime.current(pipeline) && runtime.status(pipeline).shaders.size() == 1;
      bound += is_whole && runtime.bind(frame.cmd, pipeline) ? 1 : 0;
    }
    (void)runtime.status(runtime.pipelines().back());
    barrier.arrive_and_wait();
  }
  return bound;
}

TEST(Threads, BindWhileOthersAddRemoveAndSave) {
  constexpr int frame_count = 40;
  constexpr int recorders = 4;
  Host host([](RuntimeDesc& desc) { desc.numbers_rest = {}; });
  Runtime& runtime = host.runtime;
  const std::filesystem::path file = host.dir.write("a.comp", storing("0.5"));
  std::vector<Pipeline> pipelines(8);
  for (Pipeline& pipeline : pipelines) pipeline = runtime.compute(file);
  runtime.wait();

  std::array<std::unique_ptr<app::Frames>, recorders> pools;
  for (auto& pool : pools) pool = must(app::Frames::create(device(), 1));
  std::barrier barrier(recorders + 1);
  std::atomic<int> bound = 0;
  {
    std::vector<std::jthread> threads;
    threads.reserve(recorders + 2);
    for (const auto& pool : pools)
      threads.emplace_back([&] { bound += record_frames(runtime, *pool, pipelines, frame_count, barrier); });
    while (threads.size() < recorders + 2) {
      threads.emplace_back([&](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(5)))
          runtime.remove(runtime.compute(file));
      });
    }
    for (int frame = 0; frame < frame_count; ++frame) {
      if (frame % 4 == 0)
        host.save("a.comp", storing(std::to_string(frame) + (frame % 8 == 0 ? ".5 * x" : ".5")));
      // No frame completes, since the command buffers are still being recorded.
      runtime.begin_frame(VK_NULL_HANDLE, frame, -1);
      barrier.arrive_and_wait();
      barrier.arrive_and_wait();
    }
  }
  EXPECT_EQ(bound, frame_count * recorders * std::ssize(pipelines));
  EXPECT_TRUE(std::ranges::equal(runtime.pipelines(), pipelines));
}

}  // namespace
}  // namespace kiln::test
