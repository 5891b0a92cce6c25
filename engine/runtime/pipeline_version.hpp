// A worker's part of a reload: from the saves of a pipeline's sources to something that can be bound.
#pragma once

#include "engine/runtime/lazy_pipeline.hpp"
#include "engine/runtime/source_save.hpp"
#include "shadergen/base/stopwatch.hpp"

namespace kiln::runtime {

struct VersionStage {
  /// Its place among the version's sources. Absent for an original, and for the vertex shader that Kiln adds.
  std::optional<std::size_t> source;
  std::shared_ptr<const InstrumentedCode> code;
  /// What the twin loads.
  std::vector<std::uint32_t> numbers;
};

/// One good save of a pipeline.
struct PipelineVersion {
  std::shared_ptr<const PipelineInputs> inputs;
  /// What it was made from, for each of the configuration's stages.
  SourceSaves sources;
  /// Of the last version that had other code. Null if there was none.
  std::shared_ptr<const std::vector<Shader>> previous_shaders;
  Diagnostics diagnostics;
  /// The rest is empty if the host wants only the shaders.
  std::vector<VersionStage> stages;

  /// At least one of these three is built.
  std::shared_ptr<LazyPipeline> plain;
  /// The same shaders as `plain`, built at Pace::hasty. It may draw more slowly.
  std::shared_ptr<LazyPipeline> hasty;
  /// Null until it is made, or if `numbers_off` says why there is none.
  std::shared_ptr<LazyPipeline> twin;
  std::string numbers_off;
  /// What the first good save declared, if the host's layout is only a handle.
  std::shared_ptr<const HostLayout> declared_layout;

  /// A number edit that has yet to be compiled. Its inputs are an earlier save's, and `plain` may be null.
  bool is_ahead_of_compile = false;
};

struct LoadedVersion {
  std::shared_ptr<const PipelineVersion> version;
  Road road = Road::full;
  /// It looks like a number edit, but no twin was ready for it.
  bool outran_twin = false;
};

class TwinTracker;

struct VersionRequest {
  std::shared_ptr<const PipelineConfig> config;
  /// For each of the configuration's stages.
  SourceSaves sources;
  /// Its pipelines are used again where they can be. It may be null.
  const PipelineVersion* previous = nullptr;
  TwinTracker& twins;
  /// Once it returns false, the driver is not called, and the version is not fit to draw.
  std::function<bool()> is_wanted;
  /// For a probe: a position among the sources. That one is compiled even if it has an original, whose code
  /// names no lines.
  std::optional<std::size_t> probed_source;
};

/// It makes the twin only if that is the quickest way to the picture, or is what will draw.
[[nodiscard]] Result<LoadedVersion> build_version(const Environment& environment,
                                                  const VersionRequest& request, Stopwatch& stopwatch);

}  // namespace kiln::runtime
