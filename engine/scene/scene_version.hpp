#pragma once

#include <algorithm>

#include "engine/scene/pass.hpp"

namespace kiln::scene {

/// The scene as one load of its files gave it, with a pipeline for each pass.
struct SceneVersion {
  /// Null until a load has succeeded.
  std::shared_ptr<const LoadedScene> loaded;
  std::vector<Pass> passes;
  /// Why its images and buffers cannot be made, for its present shaders and size.
  Diagnostics resource_errors;

  [[nodiscard]] const Pass* pass_named(std::string_view name) const {
    const auto found =
        std::ranges::find(passes, name, [](const Pass& pass) { return std::string_view(pass.spec->name); });
    return found != passes.end() ? &*found : nullptr;
  }
  /// Every pipeline has been built or has failed.
  [[nodiscard]] bool is_settled() const {
    return std::ranges::all_of(passes, [](const Pass& pass) {
      const PipelineStatus& status = pass.pipeline->status();
      return !status.shaders.empty() || has_errors(status.diagnostics);
    });
  }
  /// Every pass can run.
  [[nodiscard]] bool is_complete() const {
    return loaded && std::ranges::all_of(passes, [](const Pass& pass) { return pass.plan.has_value(); });
  }
};

}  // namespace kiln::scene
