#include "engine/runtime/loop_reports.hpp"

namespace kiln::runtime {

void show_writes_to_host(const gpu::Vulkan& vk, VkCommandBuffer cmd) {
  // Frames write to different places, but older validation layers overlook dynamic offsets, so the writes
  // are ordered too.
  const VkMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_HOST_READ_BIT | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
  vk.CmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                        VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &barrier, 0,
                        nullptr, 0, nullptr);
}

std::vector<LoopReports::Report> LoopReports::begin_frame(const DeviceObjects& device, VkCommandBuffer cmd,
                                                          std::int64_t frame, std::int64_t last_completed) {
  std::vector<Report> reports;
  while (!pending_.empty() && pending_.front().visible_after &&
         *pending_.front().visible_after <= last_completed) {
    const instrument::LoopReport report = device.instruments->take_report(pending_.front().place);
    const std::uint32_t number = report.culprit != 0 ? report.culprit : report.any_loop;
    if (number != 0) reports.push_back({pending_.front().frame, number});
    pending_.pop_front();
  }

  if (!pending_.empty() && !pending_.back().visible_after) {
    show_writes_to_host(device.vk, cmd);
    pending_.back().visible_after = frame;
  }
  return reports;
}

std::uint32_t LoopReports::place_for(std::int64_t frame) {
  if (pending_.empty() || pending_.back().frame != frame) {
    pending_.push_back({frame, next_place_++ % InstrumentSet::report_places});
  }
  return pending_.back().place;
}

}  // namespace kiln::runtime
