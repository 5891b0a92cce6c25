// A second run of a test, with shaders that report what their results cannot show.
#pragma once

#include "engine/app/offline_run.hpp"
#include "engine/testing/definition.hpp"
#include "shadergen/passes/instrument/result_watch.hpp"

namespace kiln::test_suite {

class WatchedScene {
 public:
  /// Instruments each shader of the scene, which must all be built, and gives it a buffer to report in.
  /// `texels` asks for NaNs and infinities. Loops are watched where the device may cut them short.
  [[nodiscard]] static Result<WatchedScene> create(project::Description scene, const app::Device& device,
                                                   bool texels);

  /// If so, there is no need to draw it.
  [[nodiscard]] bool watches_nothing() const { return stages_.empty(); }
  [[nodiscard]] const project::Description& scene() const { return scene_; }

  /// The failures that a run of `scene` has reported, over all its frames.
  [[nodiscard]] Result<Diagnostics> failures(const FoundTest& test, app::OfflineRun& run) const;

 private:
  struct WatchedStage {
    std::size_t pass = 0;
    std::filesystem::path file;
    std::string buffer;
    instrument::ResultWatch watch;
  };

  Result<void> watch_pass(std::size_t pass, const Target& target, instrument::ResultWatchOptions options);

  project::Description scene_;
  std::vector<WatchedStage> stages_;
};

/// Legalizes and validates words for a device, in the SPIR-V version that they have.
[[nodiscard]] Result<std::vector<std::uint32_t>> finish_for_device(std::span<const std::uint32_t> words,
                                                                   const Reflection& reflection,
                                                                   Target device);

}  // namespace kiln::test_suite
