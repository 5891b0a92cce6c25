#include "engine/runtime/layout_fit.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/pipeline_layout.hpp>

#include "engine/gpu/descriptor_types.hpp"
#include "engine/runtime/stage_limits.hpp"

namespace kiln::runtime {
namespace {

bool serves(const VkDescriptorSetLayoutBinding& slot, DescriptorType type) {
  switch (slot.descriptorType) {
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK:
      return type == DescriptorType::uniform_buffer;
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
      return type == DescriptorType::storage_buffer;
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
      return type == DescriptorType::combined_image_sampler || type == DescriptorType::sampled_image ||
             type == DescriptorType::sampler;
    case VK_DESCRIPTOR_TYPE_MUTABLE_EXT:
      return true;
    default:
      return slot.descriptorType == gpu::to_vulkan(type);
  }
}

/// Empty if it fits.
std::string misfit(const Binding& binding, Stage stage, const HostLayout& layout) {
  if (binding.set >= layout.sets.size()) return "has no such set";
  const auto& slots = layout.sets[binding.set].bindings;
  const auto slot = std::ranges::find(slots, binding.binding, &VkDescriptorSetLayoutBinding::binding);
  if (slot == slots.end()) return "has no such binding";
  if (!serves(*slot, binding.type)) return fmt::format("has no {} there", to_string(binding.type));
  if ((slot->stageFlags & stage_flag(stage)) == 0)
    return fmt::format("hides it from the {} stage", to_string(stage));
  if (slot->descriptorCount < std::max(binding.count, 1U)) {
    return fmt::format("has {} descriptors there, not {}", slot->descriptorCount, binding.count);
  }
  return {};
}

bool covers(const HostLayout& layout, Stage stage, const PushConstants& block) {
  return std::ranges::any_of(layout.push_constants, [&](const VkPushConstantRange& range) {
    return (range.stageFlags & stage_flag(stage)) != 0 && range.offset <= block.offset &&
           block.offset + block.size <= range.offset + range.size;
  });
}

/// Of the stage with that original. Without one it is empty, which blames the pipeline as a whole.
std::string file_of(const PipelineInputs& inputs, const Shader* original) {
  for (const ShaderSource& source : inputs.config->stages) {
    if (original != nullptr && source.original.get() == original) return to_utf8(source.file);
  }
  return {};
}

bool uses_too(const Shader* original, const Binding& binding) {
  return original != nullptr && std::ranges::any_of(original->reflection.bindings, [&](const Binding& own) {
           return own.used && own.set == binding.set && own.binding == binding.binding &&
                  own.type == binding.type && own.count == binding.count;
         });
}

bool declares_too(const Shader* original, const PushConstants& block) {
  if (original == nullptr) return false;
  const std::optional<PushConstants>& own = original->reflection.push_constants;
  return own && own->offset <= block.offset && block.offset + block.size <= own->offset + own->size;
}

}  // namespace

Result<HostLayout> reflected_layout(std::span<const Shader> shaders, const VkPhysicalDeviceLimits& limits,
                                    std::uint32_t unsized_array_length) {
  std::vector<Reflection> reflections;
  for (const Shader& shader : shaders) reflections.push_back(shader.reflection);
  KILN_TRY(const PipelineLayout merged, merge_layouts(reflections));

  HostLayout layout;
  for (const LayoutBinding& binding : merged.bindings) {
    KILN_CHECK(check_limit("descriptor sets", binding.set + 1ULL, limits.maxBoundDescriptorSets));
    const std::uint32_t count = binding.count != 0 ? binding.count : unsized_array_length;
    if (count == 0) {
      return fail(
          codes::layout_mismatch,
          fmt::format("the array '{}' has no length, so it needs a layout from the host", binding.name));
    }
    layout.sets.resize(binding.set + 1);
    layout.sets.back().bindings.push_back(
        {binding.binding, gpu::to_vulkan(binding.type), count, binding.stages});
  }
  for (const PushRange& range : merged.push_ranges) {
    KILN_CHECK(
        check_limit("bytes of push constants", range.offset + range.size, limits.maxPushConstantsSize));
    layout.push_constants.push_back({range.stages, range.offset, range.size});
  }
  KILN_CHECK(check_descriptor_limits(layout, {}, limits));
  return layout;
}

Result<void> check_fit(const PipelineInputs& inputs, const HostLayout& layout) {
  Diagnostics errors;
  for (std::size_t at = 0; at < inputs.shaders.size(); ++at) {
    const Shader& shader = inputs.shaders[at];
    const Shader* original = inputs.originals[at].shader;
    const Stage stage = shader.reflection.stage;
    const auto mismatch = [&](std::string message) {
      errors.push_back(
          {.code = codes::layout_mismatch, .message = std::move(message), .file = file_of(inputs, original)});
    };
    for (const Binding& binding : shader.reflection.bindings) {
      const std::string cause = binding.used ? misfit(binding, stage, layout) : "";
      if (cause.empty() || uses_too(original, binding)) continue;
      mismatch(fmt::format("'{}' is at set {}, binding {}, but the host's layout {}", binding.name,
                           binding.set, binding.binding, cause));
    }
    const std::optional<PushConstants>& block = shader.reflection.push_constants;
    if (block && !covers(layout, stage, *block) && !declares_too(original, *block)) {
      mismatch(
          fmt::format("'{}' takes bytes {} to {} of the push constants, which the host's layout does not "
                      "give the {} stage",
                      block->name, block->offset, block->offset + block->size, to_string(stage)));
    }
  }
  if (!errors.empty()) return tl::unexpected(std::move(errors));
  return {};
}

HostLayout declared_layout(std::span<const Shader> shaders) {
  HostLayout layout;
  for (const Shader& shader : shaders) {
    const VkShaderStageFlags stage = stage_flag(shader.reflection.stage);
    for (const Binding& binding : shader.reflection.bindings) {
      // No device has so many sets, so check_fit refuses it.
      if (binding.set > UINT8_MAX) continue;
      layout.sets.resize(std::max<std::size_t>(layout.sets.size(), binding.set + 1));
      auto& slots = layout.sets[binding.set].bindings;
      const auto slot = std::ranges::find(slots, binding.binding, &VkDescriptorSetLayoutBinding::binding);
      if (slot != slots.end()) {
        slot->stageFlags |= stage;
      } else {
        slots.push_back({binding.binding, gpu::to_vulkan(binding.type),
                         binding.count == 0 ? UINT32_MAX : binding.count, stage});
      }
    }
    if (const auto& block = shader.reflection.push_constants)
      layout.push_constants.push_back({stage, block->offset, block->size});
  }
  return layout;
}

Result<void> check_descriptor_limits(const HostLayout& layout,
                                     std::span<const VkDescriptorSetLayoutBinding> extra,
                                     const VkPhysicalDeviceLimits& limits) {
  struct Limit {
    const char* what;
    std::vector<VkDescriptorType> types;
    std::uint32_t in_a_stage;
    std::uint32_t in_all;
  };
  std::vector<Limit> table{
      {"samplers",
       {VK_DESCRIPTOR_TYPE_SAMPLER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
       limits.maxPerStageDescriptorSamplers,
       limits.maxDescriptorSetSamplers},
      {"sampled images",
       {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
        VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER},
       limits.maxPerStageDescriptorSampledImages,
       limits.maxDescriptorSetSampledImages},
      {"storage images",
       {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER},
       limits.maxPerStageDescriptorStorageImages,
       limits.maxDescriptorSetStorageImages},
      {"uniform buffers",
       {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC},
       limits.maxPerStageDescriptorUniformBuffers,
       limits.maxDescriptorSetUniformBuffers},
      {"storage buffers",
       {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC},
       limits.maxPerStageDescriptorStorageBuffers,
       limits.maxDescriptorSetStorageBuffers},
      {"input attachments",
       {VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT},
       limits.maxPerStageDescriptorInputAttachments,
       limits.maxDescriptorSetInputAttachments},
      {"dynamic uniform buffers",
       {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC},
       UINT32_MAX,
       limits.maxDescriptorSetUniformBuffersDynamic},
      {"dynamic storage buffers",
       {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC},
       UINT32_MAX,
       limits.maxDescriptorSetStorageBuffersDynamic},
  };
  if (extra.empty()) {
    Limit& resources = table.emplace_back(Limit{"resources", {}, limits.maxPerStageResources, UINT32_MAX});
    for (int type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER; type <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
         ++type)
      resources.types.push_back(static_cast<VkDescriptorType>(type));
  }
  std::vector<VkDescriptorSetLayoutBinding> slots(extra.begin(), extra.end());
  for (const HostLayout::Set& set : layout.sets)
    slots.insert(slots.end(), set.bindings.begin(), set.bindings.end());

  for (const Limit& limit : table) {
    const auto counted = [&](const VkDescriptorSetLayoutBinding& slot) {
      return std::ranges::count(limit.types, slot.descriptorType) != 0;
    };
    // A host's bindless arrays answer to other limits, so only the kinds that `extra` adds to are its
    // concern.
    if (!extra.empty() && std::ranges::none_of(extra, counted)) continue;
    const auto check = [&](VkShaderStageFlags stages, std::uint32_t most) -> Result<void> {
      std::uint64_t needed = 0;
      for (const VkDescriptorSetLayoutBinding& slot : slots) {
        if (counted(slot) && (slot.stageFlags & stages) != 0) needed += slot.descriptorCount;
      }
      return check_limit(limit.what, needed, most);
    };
    for (VkShaderStageFlags stage = 1; stage <= VK_SHADER_STAGE_MESH_BIT_EXT; stage <<= 1)
      KILN_CHECK(check(stage, limit.in_a_stage));
    KILN_CHECK(check(VK_SHADER_STAGE_ALL, limit.in_all));
  }
  return {};
}

}  // namespace kiln::runtime
