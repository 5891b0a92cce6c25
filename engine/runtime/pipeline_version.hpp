// A worker's part of a reload: from the compiled sources of a save to something that can be bound.
#pragma once

#include "engine/runtime/lazy_pipeline.hpp"
#include "engine/runtime/shader_library.hpp"
#include "shadergen/base/stopwatch.hpp"

namespace kiln::runtime {

/// One good save of a pipeline.
struct PipelineVersion {
  std::shared_ptr<const PipelineInputs> inputs;
  /// What it was made from, for each of the configuration's stages.
  std::vector<std::shared_ptr<const CompiledSource>> sources;
  /// Of the last version that had other code. Null if there was none.
  std::shared_ptr<const std::vector<Shader>> previous_shaders;
  /// For each stage. This and all below are empty if the host wants only the shaders.
  std::vector<std::shared_ptr<const InstrumentedCode>> code;
  /// At least one of these is built. The twin is null if there is none, and `numbers_off` says why.
  std::shared_ptr<LazyPipeline> plain;
  std::shared_ptr<LazyPipeline> twin;
  std::string numbers_off;
  /// What the first good save declared, if the host's layout is only a handle.
  std::shared_ptr<const HostLayout> declared_layout;
};

struct LoadedVersion {
  std::shared_ptr<const PipelineVersion> version;
  Road road = Road::full;
  Diagnostics warnings;
};

struct VersionRequest {
  std::shared_ptr<const PipelineConfig> config;
  /// For each of the configuration's stages.
  std::span<const std::shared_ptr<const CompiledSource>> sources;
  /// Its pipelines are used again where they can be. It may be null.
  const PipelineVersion* previous = nullptr;
  /// Once it returns false, the driver is not called.
  std::function<bool()> is_wanted;
};

[[nodiscard]] Result<LoadedVersion> build_version(const Environment& environment,
                                                  const VersionRequest& request, Stopwatch& stopwatch);

}  // namespace kiln::runtime
