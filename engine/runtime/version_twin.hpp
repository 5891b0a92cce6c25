// A version's twin, and the number edits that it serves.
#pragma once

#include "engine/runtime/pipeline_version.hpp"

namespace kiln::runtime {

/// Hands a pipeline's newest twin on, past saves that were overtaken or had no time for one. Any thread may
/// call it.
class TwinTracker {
 public:
  [[nodiscard]] std::shared_ptr<LazyPipeline> latest() const;
  /// Returns the one that it has, if that can stand for this. Otherwise it keeps this, which may be null.
  [[nodiscard]] std::shared_ptr<LazyPipeline> share(std::shared_ptr<LazyPipeline> twin);
  /// Notes a save that goes to the driver with no twin, and returns the one before. That may be null.
  [[nodiscard]] std::shared_ptr<const PipelineInputs> note_twinless(
      std::shared_ptr<const PipelineInputs> inputs);
  /// Lets go of all that earlier saves left.
  void settle_on(const PipelineVersion& version);

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<LazyPipeline> twin_;
  std::shared_ptr<const PipelineInputs> twinless_;
};

/// Makes the twin's code, if that has not been tried. It does not call the driver.
void add_twin(const Environment& environment, PipelineVersion& version, TwinTracker& twins,
              const PipelineVersion* previous = nullptr);

/// Whether the twin draws from the start, and no plain pipeline takes over from it.
[[nodiscard]] bool stays_on_twin(const Environment& environment, const PipelineConfig& config);

/// Nothing, unless the saves only give new numbers to the twin that the previous version has built.
[[nodiscard]] std::optional<LoadedVersion> renumber_version(const VersionRequest& request);

}  // namespace kiln::runtime
