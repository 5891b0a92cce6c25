// What a VkPipelineLayout must hold for a group of stages.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <kiln/reflection.hpp>
#include <kiln/result.hpp>

namespace kiln {

/// The bits of VkShaderStageFlags.
using StageFlags = std::uint32_t;

[[nodiscard]] StageFlags stage_flag(Stage stage);

struct LayoutBinding {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  std::string name;
  DescriptorType type = DescriptorType::uniform_buffer;
  /// The most that any stage declares, or 0 if one has a runtime array.
  std::uint32_t count = 1;
  /// The largest block that any stage declares.
  std::uint32_t size = 0;
  StageFlags stages = 0;

  bool operator==(const LayoutBinding&) const = default;
};

struct PushRange {
  StageFlags stages = 0;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;

  bool operator==(const PushRange&) const = default;
};

struct PipelineLayout {
  /// Ordered by set, then binding. Either number may have gaps.
  std::vector<LayoutBinding> bindings;
  /// Ordered by offset, in multiples of 4 bytes. Ranges may overlap, but no stage is in two.
  std::vector<PushRange> push_ranges;

  bool operator==(const PipelineLayout&) const = default;
};

/// Fails with a "layout-clash" for each slot that two stages use as different types of descriptor. A
/// binding that is declared but unused is kept, unless it would clash.
[[nodiscard]] Result<PipelineLayout> merge_layouts(std::span<const Reflection> stages);

}  // namespace kiln
