#include "engine/layer/commands/binding_tables.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include <kiln/compile.hpp>

#include "engine/gpu/objects.hpp"

namespace kiln::layer {
namespace {

/// At the start of the scratch buffer, where the old and then the new handles follow it. It counts in words.
struct CopyJob {
  struct Table {
    VkDeviceAddress from = 0;
    VkDeviceAddress to = 0;
    std::uint32_t stride = 0;
    std::uint32_t size = 0;
  };

  std::array<Table, 4> tables;
  std::uint32_t handle_size = 0;
  std::uint32_t all_handles_size = 0;
};

constexpr std::uint32_t copy_group_size = 64;
constexpr const char* copy_shader = R"(#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
layout(local_size_x = 64) in;
layout(constant_id = 0) const uint job_low = 0;
layout(constant_id = 1) const uint job_high = 0;

layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };
struct Table { uvec2 from; uvec2 to; uint stride; uint size; };
layout(buffer_reference, std430, buffer_reference_align = 8) readonly buffer Job {
  Table tables[4];
  uint handle_size;
  uint all_handles_size;
  uint handles[];
};

void main() {
  Job job = Job(uvec2(job_low, job_high));
  uint table = gl_WorkGroupID.y;
  Words from = Words(job.tables[table].from);
  uint size = job.tables[table].size;
  uint length = job.handle_size;
  for (uint word = gl_GlobalInvocationID.x; word < size; word += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
    uint value = from.at[word];
    uint within = word % job.tables[table].stride;
    uint record = word - within;
    bool is_in_handle = within < length && record + length <= size;
    for (uint handle = 0; is_in_handle && handle < job.all_handles_size; handle += length) {
      uint same = 0;
      while (same < length && job.handles[handle + same] == from.at[record + same]) ++same;
      if (same == length) {
        value = job.handles[job.all_handles_size + handle + within];
        break;
      }
    }
    Words(job.tables[table].to).at[word] = value;
  }
})";

std::uint32_t in_words(VkDeviceSize bytes) {
  return static_cast<std::uint32_t>(bytes / sizeof(std::uint32_t));
}

void order_all_memory(const gpu::Vulkan& vk, VkCommandBuffer cmd) {
  const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vk.CmdPipelineBarrier(cmd, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1,
                        &barrier, 0, nullptr, 0, nullptr);
}

}  // namespace

Result<std::unique_ptr<BindingTables>> BindingTables::create(const gpu::Vulkan& vk, std::uint32_t handle_size,
                                                             std::uint32_t table_alignment) {
  std::unique_ptr<BindingTables> tables(new BindingTables(vk));
  tables->handle_size_ = handle_size;
  tables->table_alignment_ = table_alignment;
  const CompileOptions options{.target = {.vulkan = {1, 1}},
                               .read_file = [](const auto&) -> Result<std::string> { return copy_shader; }};
  KILN_TRY(const Shader shader, compile("binding_tables.comp", options).shader);
  KILN_TRY(tables->module_, gpu::create_shader_module(vk, shader.words));
  KILN_TRY(tables->layout_, gpu::create_pipeline_layout(vk, {}, {}));
  return tables;
}

Result<BindingTables::Copy> BindingTables::record_copy(VkCommandBuffer cmd, const Regions& regions,
                                                       Handles handles) {
  const VkDeviceSize header_size = sizeof(CopyJob) + 2 * handles.from.size();
  VkDeviceSize size = header_size;
  for (const VkStridedDeviceAddressRegionKHR& region : regions)
    size += region.deviceAddress != 0 ? region.size + table_alignment_ : 0;
  KILN_TRY(const std::shared_ptr<Scratch> scratch, borrow(size));

  Copy copy{regions, scratch};
  CopyJob job{.handle_size = in_words(handle_size_), .all_handles_size = in_words(handles.from.size())};
  VkDeviceAddress end = scratch->buffer.address + header_size;
  std::uint32_t longest = 1;
  for (std::size_t at = 0; at < regions.size(); ++at) {
    const auto [address, stride, bytes] = regions[at];
    if (address == 0 || bytes == 0) continue;
    const VkDeviceAddress start = (end + table_alignment_ - 1) / table_alignment_ * table_alignment_;
    job.tables[at] = {address, start, in_words(stride != 0 ? stride : bytes), in_words(bytes)};
    copy.regions[at].deviceAddress = start;
    end = start + bytes;
    longest = std::max(longest, in_words(bytes));
  }
  std::byte* header = scratch->buffer.bytes.data();
  std::memcpy(header, &job, sizeof job);
  std::ranges::copy(handles.to, std::ranges::copy(handles.from, header + sizeof job).out);

  constexpr std::uint32_t most_groups = 4096;
  order_all_memory(vk_, cmd);
  vk_.CmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_COMPUTE, *scratch->pipeline);
  vk_.CmdDispatch(cmd, std::min((longest + copy_group_size - 1) / copy_group_size, most_groups),
                  gpu::count(regions), 1);
  order_all_memory(vk_, cmd);
  return copy;
}

Result<std::shared_ptr<BindingTables::Scratch>> BindingTables::borrow(VkDeviceSize size) {
  std::unique_ptr<Scratch> scratch;
  std::unique_lock lock(mutex_);
  const auto found = std::ranges::find_if(unused_, [&](const auto& one) { return one->buffer.size >= size; });
  if (found != unused_.end()) {
    scratch = std::move(*found);
    unused_.erase(found);
  }
  lock.unlock();
  if (!scratch) {
    KILN_TRY(scratch, make_scratch(std::bit_ceil(size)));
  }
  return std::shared_ptr<Scratch>(scratch.release(), [this](Scratch* returned) {
    const std::lock_guard again(mutex_);
    unused_.emplace_back(returned);
  });
}

Result<std::unique_ptr<BindingTables::Scratch>> BindingTables::make_scratch(VkDeviceSize size) const {
  constexpr VkBufferUsageFlags usage =
      VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR;
  auto scratch = std::make_unique<Scratch>();
  KILN_TRY(scratch->buffer, gpu::create_buffer(vk_, size, usage, gpu::Memory::upload));

  constexpr std::array<VkSpecializationMapEntry, 2> halves{{{0, 0, 4}, {1, 4, 4}}};
  const VkSpecializationInfo address{gpu::count(halves), halves.data(), sizeof(VkDeviceAddress),
                                     &scratch->buffer.address};
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = *module_,
                .pName = "main",
                .pSpecializationInfo = &address},
      .layout = *layout_};
  KILN_TRY(VkPipeline pipeline, gpu::create_pipeline(vk_, info));
  scratch->pipeline = {vk_.device, pipeline, vk_.DestroyPipeline};
  return scratch;
}

}  // namespace kiln::layer
