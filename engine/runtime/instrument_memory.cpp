#include "engine/runtime/instrument_memory.hpp"

#include <algorithm>
#include <array>

#include "engine/gpu/objects.hpp"
#include "shadergen/passes/instrument/loop_budget.hpp"
#include "shadergen/passes/instrument/numbers.hpp"
#include "shadergen/passes/instrument/tracing.hpp"

namespace kiln::runtime {
namespace {

/// A typical twin has a few hundred numbers, so this serves thousands of shaders.
constexpr VkDeviceSize numbers_size = 8 << 20;
constexpr VkDeviceSize uniform_range = instrument::max_numbers * sizeof(float);
/// The largest that a device may ask of a uniform buffer's offset.
constexpr VkDeviceSize numbers_alignment = 256;
constexpr VkDeviceSize trace_size = instrument::trace_words * sizeof(std::uint32_t);
constexpr VkDeviceSize reports_size = trace_size + 65536 * sizeof(instrument::LoopReport);

constexpr std::array set_bindings{
    VkDescriptorSetLayoutBinding{instrument::numbers_binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                 VK_SHADER_STAGE_ALL},
    VkDescriptorSetLayoutBinding{instrument::report_binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                 VK_SHADER_STAGE_ALL},
    VkDescriptorSetLayoutBinding{instrument::uniform_numbers_binding,
                                 VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1, VK_SHADER_STAGE_ALL}};

}  // namespace

InstrumentMemory::Range::~Range() { heap_.free(offset_, size_); }
VkBuffer InstrumentMemory::Range::buffer() const { return *heap_.buffer.handle; }
VkDeviceAddress InstrumentMemory::Range::address() const { return heap_.buffer.address + offset_; }

std::span<std::uint32_t> InstrumentMemory::Range::words() const {
  return {reinterpret_cast<std::uint32_t*>(heap_.buffer.bytes.data() + offset_),
          size_ / sizeof(std::uint32_t)};
}

Result<std::unique_ptr<InstrumentMemory>> InstrumentMemory::create(const gpu::Vulkan& vk,
                                                                   bool has_addresses) {
  VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                             VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  if (has_addresses) usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  auto memory = std::make_unique<InstrumentMemory>();
  KILN_TRY(memory->numbers_.buffer,
           gpu::create_buffer(vk, numbers_size + uniform_range, usage | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                              gpu::Memory::upload));
  KILN_TRY(memory->reports_.buffer, gpu::create_buffer(vk, reports_size, usage, gpu::Memory::readback));
  memory->numbers_.free(0, numbers_size);
  memory->reports_.free(0, reports_size);
  memory->trace_ = memory->reports_.allocate(trace_size);

  KILN_TRY(memory->set_layout_, gpu::create_set_layout(vk, set_bindings));
  KILN_TRY(memory->set_, gpu::allocate_set(vk, *memory->set_layout_, set_bindings, memory->pool_));
  gpu::write_buffer(vk, memory->set_, set_bindings[0], {*memory->numbers_.buffer.handle, 0, VK_WHOLE_SIZE});
  gpu::write_buffer(vk, memory->set_, set_bindings[1], {*memory->reports_.buffer.handle, 0, VK_WHOLE_SIZE});
  gpu::write_buffer(vk, memory->set_, set_bindings[2], {*memory->numbers_.buffer.handle, 0, uniform_range});
  return memory;
}

std::span<const VkDescriptorSetLayoutBinding> InstrumentMemory::bindings() { return set_bindings; }

MemoryRange InstrumentMemory::allocate_numbers(std::span<const std::uint32_t> numbers) {
  MemoryRange range = numbers_.allocate((numbers.size_bytes() + numbers_alignment - 1) / numbers_alignment *
                                        numbers_alignment);
  if (!range) return nullptr;
  std::ranges::copy(numbers, range->words().begin());
  range->numbers.assign(numbers.begin(), numbers.end());
  return range;
}

MemoryRange InstrumentMemory::allocate_loop_report() {
  MemoryRange range = reports_.allocate(sizeof(instrument::LoopReport));
  if (range) std::ranges::fill(range->words(), 0);
  return range;
}

MemoryRange InstrumentMemory::Heap::allocate(VkDeviceSize size) {
  const std::lock_guard lock(mutex);
  const auto gap =
      std::ranges::find_if(gaps, [&](const auto& candidate) { return candidate.second >= size; });
  if (gap == gaps.end()) return nullptr;
  const auto [offset, room] = *gap;
  gaps.erase(gap);
  if (room > size) gaps[offset + size] = room - size;
  return std::make_shared<Range>(*this, offset, size);
}

void InstrumentMemory::Heap::free(VkDeviceSize offset, VkDeviceSize size) {
  const std::lock_guard lock(mutex);
  if (const auto after = gaps.extract(offset + size)) size += after.mapped();
  const auto gap = gaps.emplace(offset, size).first;
  if (gap == gaps.begin()) return;
  if (const auto before = std::prev(gap); before->first + before->second == offset) {
    before->second += size;
    gaps.erase(gap);
  }
}

}  // namespace kiln::runtime
