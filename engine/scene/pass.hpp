// A pass of a scene, joined to its pipeline in the runtime.
#pragma once

#include <memory>
#include <mutex>

#include <kiln/debug.hpp>

#include "engine/scene/loaded_scene.hpp"
#include "engine/scene/mesh.hpp"
#include "engine/scene/plan.hpp"

namespace kiln::scene {

/// All that goes into a pipeline. A pass keeps its pipeline through any edit that leaves this the same.
struct PipelineKey {
  PipelineKey(const LoadedScene& loaded, const PassSpec& pass);
  bool operator==(const PipelineKey&) const = default;
  /// Whether the pass, or any part of its mesh, may.
  [[nodiscard]] bool blends() const;

  std::string name;
  PassKind kind;
  std::vector<std::filesystem::path> files;
  /// These two have one for each file.
  std::vector<ExternalCompiler> compilers;
  std::vector<project::SourceSettings> sources;
  std::vector<std::filesystem::path> include_dirs;
  std::vector<Define> defines;
  std::vector<VariantAxis> axes;
  std::vector<VkFormat> colour_formats;
  VkFormat depth_format = VK_FORMAT_UNDEFINED;
  DrawState state;
  bool has_mesh;
  /// Each of these takes one more Vulkan pipeline.
  std::set<PartStyle> part_styles;
  std::uint32_t unsized_length;
};

/// Owns a pipeline, which refuses any save that the pass cannot serve.
class PassPipeline {
 public:
  PassPipeline(const gpu::Vulkan& vk, Runtime& runtime, const std::shared_ptr<const LoadedScene>& loaded,
               const PassSpec& pass);
  ~PassPipeline();
  PassPipeline(const PassPipeline&) = delete;
  PassPipeline& operator=(const PassPipeline&) = delete;

  /// Checks later saves against a newer version of the scene.
  void check_against(const std::shared_ptr<const LoadedScene>& loaded, const PassSpec& pass);
  /// Whether the newest save compiled but did not fit the scene, so that it might fit a newer version.
  [[nodiscard]] bool was_refused() const;
  /// What such a save declared. Empty if there is none.
  [[nodiscard]] std::vector<Binding> refused_bindings() const;

  [[nodiscard]] const PipelineKey& key() const { return key_; }
  [[nodiscard]] Pipeline handle() const { return handle_; }
  [[nodiscard]] const PipelineStatus& status() const { return runtime_.status(handle_); }
  [[nodiscard]] Parameters& tweaks() const { return runtime_.parameters(handle_); }
  [[nodiscard]] const Choices& choices() const { return runtime_.choices(handle_); }
  void choose(Choices choices) const { runtime_.choose(handle_, std::move(choices)); }
  [[nodiscard]] std::optional<Watch::Kind> watch() const { return Debugger(runtime_).watch_on(handle_); }
  [[nodiscard]] bool paints_value() const { return Debugger(runtime_).paints_value(handle_); }
  [[nodiscard]] std::optional<FragmentIdRequest> fragment_ids() const {
    return Debugger(runtime_).fragment_ids(handle_);
  }
  bool bind(VkCommandBuffer cmd) const { return runtime_.bind(cmd, handle_); }
  /// After `bind`, switches to the pipeline for such parts of the mesh. Returns false if there is none.
  [[nodiscard]] bool bind_style(const gpu::Vulkan& vk, VkCommandBuffer cmd, PartStyle style) const;

 private:
  /// What saves are checked against. The runtime's workers read it.
  struct NewestPass {
    std::mutex mutex;
    std::shared_ptr<const Description> scene;
    const PassSpec* pass = nullptr;
    /// Of the last save that did not fit.
    std::vector<Binding> refused;
  };

  void describe_to_probe(const gpu::Vulkan& vk) const;

  Runtime& runtime_;
  PipelineKey key_;
  std::shared_ptr<NewestPass> newest_ = std::make_shared<NewestPass>();
  Pipeline handle_;
};

struct Pass {
  const PassSpec* spec = nullptr;
  std::shared_ptr<PassPipeline> pipeline;
  /// The scene's parameters, with the pass's own over them.
  Parameters given;

  /// For the pipeline's `revision`. Absent until that is built, or if `errors` say why the pass cannot run.
  std::optional<Plan> plan;
  std::uint64_t revision = 0;
  Diagnostics errors;

  /// The frame in which it last ran, and the pipeline's revision then.
  std::int64_t last_run = -1;
  std::uint64_t last_run_revision = 0;
};

/// Null if none of them has that pipeline.
[[nodiscard]] const Pass* pass_of(std::span<const Pass> passes, Pipeline pipeline);

}  // namespace kiln::scene
