#include "engine/scene/pass_timer.hpp"

namespace kiln::scene {
namespace {

/// Any queue with timestamps has at least 36 valid bits, whose differences are right across a wrap.
double ticks_between(std::uint64_t start, std::uint64_t end) {
  constexpr std::uint64_t period = std::uint64_t{1} << 36;
  const std::uint64_t elapsed = (end - start) % period;
  return elapsed < period / 2 ? static_cast<double>(elapsed) : 0;
}

}  // namespace

Result<void> PassTimer::start(const Recording& recording, std::int64_t completed, std::size_t passes) {
  const gpu::Vulkan& vk = recording.vk;
  if (vk.properties.limits.timestampComputeAndGraphics == VK_FALSE) return {};
  FrameQueries queries;
  for (; !pending_.empty() && pending_.front().frame <= completed; pending_.pop_front()) {
    read(vk, pending_.front());
    queries = std::move(pending_.front());
  }
  if (queries.capacity <= passes) {
    queries.capacity = static_cast<std::uint32_t>(passes + 1);
    KILN_TRY(queries.pool, vk.create(vk.CreateQueryPool, vk.DestroyQueryPool,
                                     {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                      .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                      .queryCount = queries.capacity}));
  }
  queries.frame = recording.frame;
  queries.names.clear();
  vk.CmdResetQueryPool(recording.cmd, *queries.pool, 0, queries.capacity);
  vk.CmdWriteTimestamp(recording.cmd, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, *queries.pool, 0);
  pending_.push_back(std::move(queries));
  return {};
}

void PassTimer::end_pass(const Recording& recording, const std::string& name) {
  if (pending_.empty() || pending_.back().frame != recording.frame) return;
  FrameQueries& queries = pending_.back();
  queries.names.push_back(name);
  recording.vk.CmdWriteTimestamp(recording.cmd, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, *queries.pool,
                                 gpu::count(queries.names));
}

void PassTimer::read(const gpu::Vulkan& vk, const FrameQueries& queries) {
  std::vector<std::uint64_t> ticks(queries.names.size() + 1);
  if (vk.GetQueryPoolResults(vk.device, *queries.pool, 0, gpu::count(ticks), ticks.size() * sizeof ticks[0],
                             ticks.data(), sizeof ticks[0], VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
    return;
  latest_.clear();
  for (std::size_t pass = 0; pass < queries.names.size(); ++pass) {
    latest_[queries.names[pass]] =
        ticks_between(ticks[pass], ticks[pass + 1]) * vk.properties.limits.timestampPeriod / 1e6;
  }
}

}  // namespace kiln::scene
