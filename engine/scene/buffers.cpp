#include "engine/scene/buffers.hpp"

#include <algorithm>

#include "engine/gpu/objects.hpp"
#include "engine/scene/assets.hpp"

namespace kiln::scene {
namespace {

constexpr std::uint32_t migration_group_size = 64;

// Scalars narrower than a word share one, so each is ORed into the zeroed target.
constexpr std::string_view migration_shader = R"(#version 450
layout(local_size_x = GROUP_SIZE) in;
struct Move { uint from, to, from_stride, to_stride, count, bytes, from_type, to_type; };
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Target { uint target[]; };
layout(binding = 2) readonly buffer Moves { Move moves[]; };

uint convert(uint bits, uint from, uint to) {
  if (from == to) return bits;
  if (to == FLOATING) return floatBitsToUint(from == SIGNED ? float(int(bits)) : float(bits));
  if (from != FLOATING) return bits;
  float value = uintBitsToFloat(bits);
  return to == SIGNED ? uint(int(value)) : uint(max(value, 0.0));
}

void main() {
  Move move = moves[gl_WorkGroupID.y];
  for (uint at = gl_GlobalInvocationID.x; at < move.count; at += gl_NumWorkGroups.x * GROUP_SIZE) {
    uint from = move.from + at * move.from_stride;
    uint to = move.to + at * move.to_stride;
    uint bits = source[from / 4] >> from % 4 * 8 & ~0u >> 32 - move.bytes * 8;
    atomicOr(target[to / 4], convert(bits, move.from_type, move.to_type) << to % 4 * 8);
  }
}
)";

constexpr gpu::Access compute_read{VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, VK_ACCESS_2_SHADER_READ_BIT};
constexpr gpu::Access compute_update{VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                                     VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT};

constexpr std::array<VkDescriptorSetLayoutBinding, 3> migration_bindings{
    {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
     {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
     {2, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT}}};

}  // namespace

void StorageBuffer::clear(const Recording& recording) {
  Barriers().buffer(history, gpu::transfer_write).record(recording.vk, recording.cmd);
  recording.vk.CmdFillBuffer(recording.cmd, *memory->handle, 0, VK_WHOLE_SIZE, 0);
  last_reset = recording.frame;
}

void copy_contents(const Recording& recording, StorageBuffer& from, StorageBuffer& to) {
  Barriers()
      .buffer(from.history, gpu::transfer_read)
      .buffer(to.history, gpu::transfer_write)
      .record(recording.vk, recording.cmd);
  const VkBufferCopy region{.size = std::min(from.memory->size, to.memory->size)};
  recording.vk.CmdCopyBuffer(recording.cmd, *from.memory->handle, *to.memory->handle, 1, &region);
}

Result<std::shared_ptr<const gpu::Buffer>> BufferMigrator::allocate(const gpu::Vulkan& vk,
                                                                    const StorageBuffer& buffer,
                                                                    const BufferLayout& layout,
                                                                    VkDeviceSize bytes, bool with_address) {
  bytes = std::max<VkDeviceSize>((bytes + 3) / 4 * 4, 4);
  if (buffer.memory && buffer.memory->size == bytes && buffer.layout == layout &&
      (!with_address || buffer.has_address()))
    return nullptr;
  const VkBufferUsageFlags address =
      with_address ? VkBufferUsageFlags{VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT} : 0;
  KILN_TRY(gpu::Buffer memory,
           gpu::create_buffer(vk, bytes,
                              VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                  VK_BUFFER_USAGE_TRANSFER_DST_BIT | address,
                              gpu::Memory::device));
  return std::make_shared<const gpu::Buffer>(std::move(memory));
}

Result<void> BufferMigrator::reshape(const Recording& recording, StorageBuffer& buffer, BufferLayout layout,
                                     std::shared_ptr<const gpu::Buffer> memory) {
  const gpu::Vulkan& vk = recording.vk;
  if (!memory) return {};
  if (!build_job_) build_job_.emplace(1).run([this, &vk] { pipeline_ = create_move_pipeline(vk, target_); });

  StorageBuffer old = std::exchange(buffer, {std::move(memory), std::move(layout)});
  recording.retire(old.memory);
  buffer.clear(recording);
  if (!old.memory) return {};

  if (old.layout.members == buffer.layout.members) {
    copy_contents(recording, old, buffer);
  } else {
    const std::optional<std::vector<Move>> moves = plan_migration(old.layout, buffer.layout);
    if (!moves || moves->empty()) return {};
    KILN_CHECK(migrate(recording, old, buffer, *moves));
  }
  // A buffer that gains elements counts as reset, so that the passes that run once fill them. New members do
  // not count, since those passes would overwrite the others too.
  if (buffer.layout.elements() <= old.layout.elements()) buffer.last_reset = old.last_reset;
  return {};
}

Result<void> BufferMigrator::refill(const Recording& recording, StorageBuffer& buffer, StorageBuffer source) {
  buffer.clear(recording);
  const std::optional<std::vector<Move>> moves = plan_migration(source.layout, buffer.layout);
  return moves && !moves->empty() ? migrate(recording, source, buffer, *moves) : Result<void>();
}

Result<BufferMigrator::MovePipeline> BufferMigrator::create_move_pipeline(const gpu::Vulkan& vk,
                                                                          const Target& target) {
  const auto number = [](auto value) { return std::to_string(static_cast<int>(value)); };
  KILN_TRY(const Shader shader,
           compile("migrate.comp", {.target = target,
                                    .defines = {{"GROUP_SIZE", number(migration_group_size)},
                                                {"SIGNED", number(BaseType::signed_integer)},
                                                {"FLOATING", number(BaseType::floating)}},
                                    .read_file = [](const auto&) { return std::string(migration_shader); }})
               .shader);
  MovePipeline made;
  KILN_TRY(made.set_layout, gpu::create_set_layout(vk, migration_bindings));
  KILN_TRY(made.layout, gpu::create_pipeline_layout(vk, {&*made.set_layout, 1}, {}));
  KILN_TRY(made.pipeline, gpu::create_compute_pipeline(vk, shader.words, *made.layout));
  return made;
}

Result<void> BufferMigrator::migrate(const Recording& recording, StorageBuffer& from, StorageBuffer& to,
                                     std::span<const Move> moves) {
  const gpu::Vulkan& vk = recording.vk;
  build_job_->wait_until_idle();
  if (!pipeline_) return tl::unexpected(pipeline_.error());
  KILN_TRY(gpu::Buffer table, upload(vk, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, {std::as_bytes(moves)}));
  const std::array buffers{*from.memory->handle, *to.memory->handle, *table.handle};
  recording.retire(std::make_shared<gpu::Buffer>(std::move(table)));

  KILN_TRY(VkDescriptorSet set, descriptors_.allocate(*pipeline_->set_layout, gpu::count(buffers)));
  for (const VkDescriptorSetLayoutBinding& slot : migration_bindings)
    gpu::write_buffer(vk, set, slot, {buffers[slot.binding], 0, VK_WHOLE_SIZE});
  Barriers().buffer(from.history, compute_read).buffer(to.history, compute_update).record(vk, recording.cmd);
  vk.CmdBindPipeline(recording.cmd, VK_PIPELINE_BIND_POINT_COMPUTE, *pipeline_->pipeline);
  vk.CmdBindDescriptorSets(recording.cmd, VK_PIPELINE_BIND_POINT_COMPUTE, *pipeline_->layout, 0, 1, &set, 0,
                           nullptr);
  const std::uint32_t longest = std::ranges::max(moves, {}, &Move::count).count;
  vk.CmdDispatch(recording.cmd, std::min(longest / migration_group_size + 1, 4096U), gpu::count(moves), 1);
  return {};
}

}  // namespace kiln::scene
