// The program's objects that pipelines are made of, and its pipelines.
#pragma once

#include <unordered_map>

#include "engine/layer/pipelines/recipe.hpp"

namespace kiln::layer {

/// Objects of one type, by their handles. A driver may give equal objects the same one. Any thread may call
/// it.
template <class Object>
class ObjectTable {
 public:
  void add(std::uint64_t handle, std::shared_ptr<Object> object) {
    const std::lock_guard lock(mutex_);
    objects_.emplace(handle, std::move(object));
  }

  void replace(std::uint64_t handle, std::shared_ptr<Object> object) {
    const std::lock_guard lock(mutex_);
    if (const auto found = objects_.find(handle); found != objects_.end()) found->second = std::move(object);
  }

  /// These two return null for a handle that names nothing, so garbage is safe to pass.
  [[nodiscard]] std::shared_ptr<Object> find(std::uint64_t handle) const {
    const std::lock_guard lock(mutex_);
    const auto found = objects_.find(handle);
    return found != objects_.end() ? found->second : nullptr;
  }
  std::shared_ptr<Object> take(std::uint64_t handle) {
    const std::lock_guard lock(mutex_);
    auto node = objects_.extract(handle);
    return node ? std::move(node.mapped()) : nullptr;
  }

 private:
  mutable std::mutex mutex_;
  std::unordered_multimap<std::uint64_t, std::shared_ptr<Object>> objects_;
};

struct ShaderModule {
  std::shared_ptr<const ModuleCode> code;
  std::string name;
};

/// Any thread may call it.
class ProgramObjects {
 public:
  ProgramObjects(const Next& next, Modules& modules, Terminal& terminal)
      : next_(next), modules_(modules), terminal_(terminal) {}

  void add(VkShaderModule handle, const VkShaderModuleCreateInfo& info);
  void add(VkDescriptorSetLayout handle, const VkDescriptorSetLayoutCreateInfo& info);
  void add(VkPipelineLayout handle, const VkPipelineLayoutCreateInfo& info);
  void add(VkRenderPass handle, const VkRenderPassCreateInfo& info);
  void add(VkRenderPass handle, const VkRenderPassCreateInfo2& info);

  /// Of anything but a library.
  std::shared_ptr<ProgramPipeline> add_pipeline(std::shared_ptr<Recipe> recipe, std::vector<ObjectKey> keys);
  /// Call it before the driver destroys the object, and can give its handle to another. Returns whether it
  /// was there.
  bool remove_pipeline(ObjectKey key);
  void name(VkObjectType type, std::uint64_t handle, const std::string& name);

  /// Of sets that the program has made. `handle` may be null.
  [[nodiscard]] std::shared_ptr<Layout> describe_layout(
      VkPipelineLayout handle, std::span<const VkDescriptorSetLayout> sets,
      std::span<const VkPushConstantRange> push_constants) const;

  /// These two return null if there is none.
  [[nodiscard]] std::shared_ptr<ProgramPipeline> pipeline_with_key(ObjectKey key) const;
  [[nodiscard]] std::shared_ptr<ProgramPipeline> pipeline_with_id(std::uint64_t id) const;
  /// Ordered by id.
  [[nodiscard]] std::vector<std::shared_ptr<ProgramPipeline>> pipelines() const;
  [[nodiscard]] std::string name_of(const ProgramPipeline& pipeline) const;
  /// Goes up when a pipeline comes or goes.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }

  /// The most views that any pass may render. A timestamp takes a query for each.
  [[nodiscard]] std::uint32_t most_views() const { return most_views_; }
  void note_view_mask(std::uint32_t mask);

  [[nodiscard]] Modules& modules() const { return modules_; }

  ObjectTable<ShaderModule> shader_modules;
  ObjectTable<SetLayout> set_layouts;
  ObjectTable<Layout> layouts;
  ObjectTable<RenderPass> render_passes;
  ObjectTable<Recipe> libraries;

 private:
  const Next& next_;
  Modules& modules_;
  Terminal& terminal_;
  mutable std::mutex mutex_;
  std::unordered_map<ObjectKey, std::shared_ptr<ProgramPipeline>> by_key_;
  std::map<std::uint64_t, std::shared_ptr<ProgramPipeline>> by_id_;
  std::unordered_map<std::uint64_t, std::string> names_;
  std::uint64_t last_id_ = 0;
  std::atomic<std::uint64_t> revision_ = 0;
  std::atomic<std::uint32_t> most_views_ = 1;
};

}  // namespace kiln::layer
