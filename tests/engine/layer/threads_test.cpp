#include <array>
#include <thread>

#include "tests/engine/layer/program.hpp"

namespace kiln::attach_test {
namespace {

/// Each thread makes and destroys pipelines and records frames in its own way, on one of two devices.
TEST(Threads, EditsReachEveryThreadOfTwoDevices) {
  Program program;
  const std::array code{program.build(compute_stage)};
  std::array<Gpu, 2> gpus{Gpu(program.instance()), Gpu(program.instance())};
  constexpr std::size_t thread_count = 6;
  std::array<std::atomic<float>, thread_count> shown{};

  const auto work = [&](const std::stop_token& stop, std::size_t number) {
    Gpu& gpu = gpus[number % 2];
    VkCommandBuffer cmd = gpu.make_command_buffer();
    while (!stop.stop_requested()) {
      VkPipeline pipeline = create_pipeline(gpu, Scaffold(gpu, code).compute_info());
      for (int frame = 0; frame < 10; ++frame) {
        const std::size_t way = number / 2;
        if (way != 0 || frame == 0)
          gpu.record(cmd, way == 1 ? VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT : 0,
                     dispatch_with(gpu, pipeline));
        shown[number] = gpu.run(cmd);
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
      }
      vkDestroyPipeline(gpu.device, pipeline, nullptr);
    }
  };
  std::vector<std::jthread> threads;
  threads.reserve(thread_count);
  for (std::size_t number = 0; number < thread_count; ++number) threads.emplace_back(work, number);

  const std::pair<const char*, float> saves[] = {{"float x = 2.0; return x + x;", 4},
                                                 {"float x = 3.0; return x + x;", 6},
                                                 {"float x = 3.0; return x * x;", 9},
                                                 {first_body, first_term}};
  for (const auto& [body, sum] : saves) {
    program.save(compute_stage, body);
    for (const std::atomic<float>& one : shown) ASSERT_TRUE(program.shows([&] { return one.load(); }, sum));
  }
}

}  // namespace
}  // namespace kiln::attach_test
