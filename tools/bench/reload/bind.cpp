// What `Runtime::bind` costs, beside the call that it makes.
#include <fmt/core.h>

#include "engine/app/frames.hpp"
#include "tools/bench/reload/bench.hpp"

namespace kiln::bench {
namespace {

constexpr std::size_t binds_per_frame = 10'000;

/// The time of one call, in nanoseconds, over a frame that goes round the items.
template <class Item>
double time_frame(Runtime& runtime, app::Frames& frames, const std::vector<Item>& items, const auto& bind) {
  const gpu::Frame frame = must(frames.begin());
  runtime.begin_frame(frame.cmd, frame.number, frame.completed);
  const double milliseconds = milliseconds_of([&] {
    for (std::size_t round = 0; round < binds_per_frame / items.size(); ++round) {
      for (const Item item : items) bind(frame.cmd, item);
    }
  });
  must(frames.submit());
  return milliseconds * 1e6 / binds_per_frame;
}

}  // namespace

void measure_bind(const Setup& setup) {
  Runtime runtime(setup.device.runtime_desc());
  const auto frames = must(app::Frames::create(setup.device, 1));
  // The driver's own entry point, with no loader in between.
  const PFN_vkCmdBindPipeline bind_pipeline = setup.device.vk().CmdBindPipeline;
  const ShaderSource source = ShaderSource::from_text("empty.comp", "#version 450\nvoid main() {}\n");
  std::vector<Pipeline> pipelines;
  std::vector<VkPipeline> handles;

  fmt::print("pipelines  vkCmdBindPipeline (ns)  Runtime::bind (ns)  ratio\n");
  for (const std::size_t count : {2, 100, 1000}) {
    while (pipelines.size() < count) pipelines.push_back(runtime.compute(source));
    runtime.wait();
    while (handles.size() < count) handles.push_back(runtime.current(pipelines[handles.size()])->pipeline);

    std::vector<double> bare;
    std::vector<double> through_kiln;
    while (bare.size() < 101) {
      bare.push_back(time_frame(runtime, *frames, handles, [&](VkCommandBuffer cmd, VkPipeline handle) {
        bind_pipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, handle);
      }));
      through_kiln.push_back(
          time_frame(runtime, *frames, pipelines,
                     [&](VkCommandBuffer cmd, Pipeline pipeline) { runtime.bind(cmd, pipeline); }));
    }
    fmt::print("{:>9}  {:>22.1f}  {:>18.1f}  {:>5.2f}\n", count, median(bare), median(through_kiln),
               median(through_kiln) / median(bare));
  }
}

}  // namespace kiln::bench
