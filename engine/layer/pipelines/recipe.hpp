// All that it takes to create one of the program's pipelines again, with other code.
#pragma once

#include <variant>

#include "engine/layer/base/deep_copy.hpp"
#include "engine/layer/base/next.hpp"
#include "engine/layer/pipelines/modules.hpp"

namespace kiln::layer {

/// An object of the program's that stays alive for as long as Kiln has a use for it.
struct Outliving {
  Outliving() = default;
  Outliving(const Outliving&) = delete;
  Outliving& operator=(const Outliving&) = delete;
  ~Outliving() {
    if (destroy) destroy();
  }

  /// Set when the program destroys it.
  std::function<void()> destroy;
};

struct SetLayout : Outliving {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
};

struct Layout : Outliving {
  HostLayout description;
  /// A library's may have gaps, which are null.
  std::vector<std::shared_ptr<const SetLayout>> sets;
};

struct RenderPass : Outliving {
  struct Subpass {
    bool has_colour = false;
    bool has_depth = false;
  };

  std::vector<Subpass> subpasses;
};

struct ProgramStage {
  Stage stage = Stage::vertex;
  /// Null if the program did not give its SPIR-V.
  Module* module = nullptr;
  std::map<std::uint32_t, std::uint64_t> specialization;
};

/// A pipeline, a pipeline library, a shader object, or shader objects that were linked.
struct Recipe : Outliving {
  using ShaderInfos = std::vector<const newer::ShaderCreateInfo*>;

  /// It has no modules, and its libraries' handles are the program's. Empty if there is a refusal.
  std::variant<std::monostate, const VkGraphicsPipelineCreateInfo*, const VkComputePipelineCreateInfo*,
               const VkRayTracingPipelineCreateInfoKHR*, ShaderInfos>
      info;
  DeepCopies copies;
  /// Why it cannot be created again. A library without stages never has to be.
  std::string refusal;

  /// Its own, in the order of the info's.
  std::vector<ProgramStage> stages;
  std::vector<std::shared_ptr<const Recipe>> libraries;
  /// Null with descriptor heaps.
  std::shared_ptr<const Layout> layout;
  std::shared_ptr<const RenderPass> render_pass;

  /// These three take its libraries into account. The first is null where vertex input is dynamic.
  const VkPipelineVertexInputStateCreateInfo* vertex_input = nullptr;
  bool discards_primitives = false;
  std::uint32_t group_count = 0;
};

/// A VkPipeline's bits, or the inverse of a VkShaderEXT's, since a driver may number both alike.
using ObjectKey = std::uint64_t;
[[nodiscard]] inline ObjectKey key_of_pipeline(std::uint64_t handle) { return handle; }
[[nodiscard]] inline ObjectKey key_of_shader(std::uint64_t handle) { return ~handle; }

template <class Handle>
[[nodiscard]] std::uint64_t bits_of(Handle* handle) {
  return reinterpret_cast<std::uintptr_t>(handle);
}

/// What the program binds.
struct ProgramPipeline {
  struct LinkedStage : ProgramStage {
    /// Where it is in the recipe, or in one of its libraries'.
    const Recipe* recipe = nullptr;
    std::size_t index = 0;
  };

  std::uint64_t id = 0;
  /// Linked shader objects have several.
  std::vector<ObjectKey> keys;
  std::shared_ptr<const Recipe> recipe;
  /// Its own and its libraries', in pipeline order.
  std::vector<LinkedStage> stages;
  /// Why it is passed through. Empty if it is followed.
  std::string refusal;
  /// What a ray-tracing pipeline's binding tables hold.
  std::vector<std::byte> group_handles;

  std::atomic<bool> is_destroyed = false;
  /// Of the last submission that was seen to use it: the frame, or 0, any replacement, and the queue family.
  std::atomic<std::uint64_t> used_in = 0;
  std::atomic<const void*> used_as = nullptr;
  std::atomic<std::uint32_t> family = 0;
  std::atomic<VkExtent2D> render_area{};
};

}  // namespace kiln::layer
