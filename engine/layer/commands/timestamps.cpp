#include "engine/layer/commands/timestamps.hpp"

namespace kiln::layer {
namespace {

constexpr std::uint32_t queries_in_a_pool = 512;

}  // namespace

void Timestamps::start(VkCommandBuffer cmd, ObjectKey key, std::uint32_t views) {
  stop(cmd);
  if (pools_.empty() || pools_.back().used + 2 * views > queries_in_a_pool) {
    Result<gpu::Owned<VkQueryPool>> pool = next_.create(next_.CreateQueryPool, next_.DestroyQueryPool,
                                                        {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                                         .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                                         .queryCount = queries_in_a_pool});
    if (!pool) return;
    pools_.push_back({std::move(*pool)});
  }
  Pool& pool = pools_.back();
  pool.runs.push_back({key, pool.used, pool.used + views});
  pool.used += 2 * views;
  next_.CmdWriteTimestamp(cmd, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, *pool.handle, pool.runs.back().start);
  is_running_ = true;
}

void Timestamps::stop(VkCommandBuffer cmd) {
  if (!std::exchange(is_running_, false)) return;
  const Pool& pool = pools_.back();
  next_.CmdWriteTimestamp(cmd, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, *pool.handle, pool.runs.back().end);
}

void Timestamps::reset(VkCommandBuffer cmd) const {
  for (const Pool& pool : pools_) next_.CmdResetQueryPool(cmd, *pool.handle, 0, pool.used);
}

void Timestamps::read(std::vector<GpuTime>& times) const {
  struct Query {
    std::uint64_t ticks = 0;
    std::uint64_t is_available = 0;
  };
  const std::uint64_t valid_bits = ~std::uint64_t{0} >> (64 - next_.families[family_].timestampValidBits);
  const double milliseconds_per_tick = next_.properties.limits.timestampPeriod * 1e-6;
  for (const Pool& pool : pools_) {
    std::vector<Query> queries(pool.used);
    if (next_.GetQueryPoolResults(
            next_.device, *pool.handle, 0, pool.used, std::span(queries).size_bytes(), queries.data(),
            sizeof(Query), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT) < VK_SUCCESS)
      return;
    for (const auto& [key, start, end] : pool.runs) {
      if (queries[start].is_available == 0 || queries[end].is_available == 0) continue;
      const std::uint64_t ticks = (queries[end].ticks - queries[start].ticks) & valid_bits;
      times.push_back({key, static_cast<double>(ticks) * milliseconds_per_tick});
    }
  }
}

}  // namespace kiln::layer
