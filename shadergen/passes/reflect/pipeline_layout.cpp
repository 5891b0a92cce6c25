#include <algorithm>
#include <array>
#include <map>

#include <fmt/core.h>

#include <kiln/pipeline_layout.hpp>

#include "shadergen/passes/reflect/slots.hpp"

namespace kiln {
namespace {

struct SharedSlot {
  Binding binding;
  /// The first stage to use it.
  Stage user = Stage::vertex;
  StageFlags stages = 0;
};

/// Vulkan allows a stage only one range, and a ray tracing pipeline has many shaders of one stage.
std::vector<PushRange> merge_push_ranges(std::span<const Reflection> stages) {
  using Extent = std::pair<std::uint32_t, std::uint32_t>;
  std::map<Stage, Extent> extents;
  for (const Reflection& stage : stages) {
    const std::optional<PushConstants>& block = stage.push_constants;
    if (!block || block->size == 0) continue;
    const Extent extent{block->offset & ~3U, (block->offset + block->size + 3) & ~3U};
    Extent& hull = extents.try_emplace(stage.stage, extent).first->second;
    hull = {std::min(hull.first, extent.first), std::max(hull.second, extent.second)};
  }
  std::map<Extent, StageFlags> sharers;
  for (const auto& [stage, extent] : extents) sharers[extent] |= stage_flag(stage);
  std::vector<PushRange> ranges;
  ranges.reserve(sharers.size());
  for (const auto& [extent, flags] : sharers)
    ranges.push_back({flags, extent.first, extent.second - extent.first});
  return ranges;
}

}  // namespace

StageFlags stage_flag(Stage stage) {
  constexpr std::array<StageFlags, 14> flags{0x1,  0x2,   0x4,    0x8,   0x10,  0x20,  0x40,
                                             0x80, 0x100, 0x1000, 0x200, 0x400, 0x800, 0x2000};
  static_assert(flags.size() == static_cast<std::size_t>(Stage::callable) + 1);
  return flags[static_cast<std::size_t>(stage)];
}

Result<PipelineLayout> merge_layouts(std::span<const Reflection> stages) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, SharedSlot> slots;
  Diagnostics clashes;
  for (const Reflection& stage : stages) {
    for (const Binding& binding : stage.bindings) {
      const auto [place, is_new] = slots.try_emplace({binding.set, binding.binding});
      SharedSlot& slot = place->second;
      if (!slot.binding.used || is_new) slot.user = stage.stage;
      slot.stages |= stage_flag(stage.stage);
      if (is_new) {
        slot.binding = binding;
      } else if (!reflection::share_slot(slot.binding, binding)) {
        clashes.push_back({.code = codes::layout_clash,
                           .message = fmt::format(
                               "set {}, binding {} is {} in the {} stage, but {} in the {} stage",
                               binding.set, binding.binding, reflection::describe(slot.binding),
                               to_string(slot.user), reflection::describe(binding), to_string(stage.stage))});
      }
    }
  }
  if (!clashes.empty()) return tl::unexpected(std::move(clashes));

  PipelineLayout layout{.push_ranges = merge_push_ranges(stages)};
  for (auto& [place, slot] : slots) {
    layout.bindings.push_back({.set = place.first,
                               .binding = place.second,
                               .name = std::move(slot.binding.name),
                               .type = slot.binding.type,
                               .count = slot.binding.count,
                               .size = slot.binding.size,
                               .stages = slot.stages});
  }
  return layout;
}

}  // namespace kiln
