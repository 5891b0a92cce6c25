#include "engine/runtime/instrument_set.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "engine/gpu/objects.hpp"
#include "shadergen/passes/instrument/bindings.hpp"
#include "shadergen/passes/instrument/numbers.hpp"

namespace kiln::runtime {
namespace {

constexpr std::uint32_t slice_count = 256;
constexpr std::uint32_t slice_size = instrument::max_numbers * sizeof(float);
/// The largest offset alignment that a device may ask for.
constexpr std::uint32_t report_stride = 256;

constexpr std::array set_bindings{
    VkDescriptorSetLayoutBinding{instrument::numbers_binding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1,
                                 VK_SHADER_STAGE_ALL},
    VkDescriptorSetLayoutBinding{instrument::report_binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 1,
                                 VK_SHADER_STAGE_ALL}};

}  // namespace

InstrumentSet::Slice::~Slice() {
  const std::lock_guard lock(set_.mutex_);
  set_.free_offsets_.push_back(offset_);
}

Result<std::unique_ptr<InstrumentSet>> InstrumentSet::create(const gpu::Vulkan& vk) {
  std::unique_ptr<InstrumentSet> set(new InstrumentSet(vk));
  KILN_TRY(set->numbers_, gpu::create_buffer(vk, slice_count * slice_size, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                                             gpu::Memory::upload));
  KILN_TRY(set->reports_, gpu::create_buffer(vk, report_places * report_stride,
                                             VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, gpu::Memory::readback));
  std::ranges::fill(set->reports_.bytes, std::byte{});
  for (std::uint32_t slice = slice_count; slice-- > 0;) set->free_offsets_.push_back(slice * slice_size);
  KILN_TRY(set->layout_, gpu::create_set_layout(vk, set_bindings));
  KILN_TRY(set->set_,
           set->allocate_set({*set->reports_.handle, 0, sizeof(instrument::LoopReport)}, set->pool_));
  return set;
}

Result<VkDescriptorSet> InstrumentSet::allocate_set(const VkDescriptorBufferInfo& written,
                                                    gpu::Owned<VkDescriptorPool>& pool) const {
  KILN_TRY(VkDescriptorSet set, gpu::allocate_set(vk_, *layout_, set_bindings, pool));
  gpu::write_buffer(vk_, set, set_bindings[0], {*numbers_.handle, 0, slice_size});
  gpu::write_buffer(vk_, set, set_bindings[1], written);
  return set;
}

std::span<const VkDescriptorSetLayoutBinding> InstrumentSet::bindings() { return set_bindings; }

std::shared_ptr<const InstrumentSet::Slice> InstrumentSet::store(std::span<const std::uint32_t> numbers) {
  std::unique_lock lock(mutex_);
  if (free_offsets_.empty()) return nullptr;
  const std::uint32_t offset = free_offsets_.back();
  free_offsets_.pop_back();
  lock.unlock();
  std::ranges::copy(std::as_bytes(numbers), numbers_.bytes.begin() + offset);
  return std::make_shared<Slice>(*this, offset);
}

void InstrumentSet::bind(VkCommandBuffer cmd, VkPipelineBindPoint point, VkPipelineLayout layout,
                         std::uint32_t set, const Slice* numbers, std::uint32_t report_place) const {
  const std::array offsets{numbers != nullptr ? numbers->offset_ : 0, report_place * report_stride};
  vk_.CmdBindDescriptorSets(cmd, point, layout, set, 1, &set_, offsets.size(), offsets.data());
}

instrument::LoopReport InstrumentSet::take_report(std::uint32_t place) const {
  instrument::LoopReport report;
  const std::span<std::byte> bytes = reports_.bytes.subspan(place * report_stride, sizeof report);
  std::memcpy(&report, bytes.data(), sizeof report);
  std::ranges::fill(bytes, std::byte{});
  return report;
}

}  // namespace kiln::runtime
