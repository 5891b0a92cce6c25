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
  Sheet sheet;
  for (; !sheets_.empty() && sheets_.front().frame <= completed; sheets_.pop_front()) {
    read(vk, sheets_.front());
    sheet = std::move(sheets_.front());
  }
  if (sheet.capacity <= passes) {
    sheet.capacity = static_cast<std::uint32_t>(passes + 1);
    KILN_TRY(sheet.pool, vk.create(vk.CreateQueryPool, vk.DestroyQueryPool,
                                   {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                    .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                    .queryCount = sheet.capacity}));
  }
  sheet.frame = recording.frame;
  sheet.names.clear();
  vk.CmdResetQueryPool(recording.cmd, *sheet.pool, 0, sheet.capacity);
  vk.CmdWriteTimestamp(recording.cmd, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, *sheet.pool, 0);
  sheets_.push_back(std::move(sheet));
  return {};
}

void PassTimer::end_pass(const Recording& recording, const std::string& name) {
  if (sheets_.empty() || sheets_.back().frame != recording.frame) return;
  Sheet& sheet = sheets_.back();
  sheet.names.push_back(name);
  recording.vk.CmdWriteTimestamp(recording.cmd, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, *sheet.pool,
                                 gpu::count(sheet.names));
}

void PassTimer::read(const gpu::Vulkan& vk, const Sheet& sheet) {
  std::vector<std::uint64_t> ticks(sheet.names.size() + 1);
  if (vk.GetQueryPoolResults(vk.device, *sheet.pool, 0, gpu::count(ticks), ticks.size() * sizeof ticks[0],
                             ticks.data(), sizeof ticks[0], VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
    return;
  latest_.clear();
  for (std::size_t pass = 0; pass < sheet.names.size(); ++pass) {
    latest_[sheet.names[pass]] =
        ticks_between(ticks[pass], ticks[pass + 1]) * vk.properties.limits.timestampPeriod / 1e6;
  }
}

}  // namespace kiln::scene
