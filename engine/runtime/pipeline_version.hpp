// A worker's part of a reload: from the shaders of a save to something that can be bound.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/runtime/lazy_pipeline.hpp"
#include "shadergen/base/stopwatch.hpp"

namespace kiln::runtime {

/// One good save. At least one of its pipelines is built, unless the config wants no pipeline.
struct PipelineVersion {
  std::shared_ptr<const PipelineConfig> config;
  std::shared_ptr<const std::vector<Shader>> shaders;
  std::shared_ptr<const Layout> layout;
  std::shared_ptr<LazyPipeline> plain;
  /// Shared by all saves that differ only in `numbers`. Null if there is none, and `numbers_off` says why.
  std::shared_ptr<LazyPipeline> twin;
  std::vector<std::uint32_t> numbers;
  std::string numbers_off;
  /// The loops under a budget. A report's number is the config's tag in the high half, and a position here.
  std::vector<instrument::LoopPlace> loops;
  bool reports_loops = false;
};

struct LoadedVersion {
  std::shared_ptr<const PipelineVersion> build;
  Road road = Road::full;
  /// Holds the numbers when the plain pipeline is not built.
  std::shared_ptr<const InstrumentSet::Slice> slice;
  Diagnostics warnings;
};

/// Whether instrumented code may write to a buffer. Only a device's word will do, since storing without the
/// feature is undefined.
[[nodiscard]] bool may_store(const Target& target, Stage stage);

/// Takes the least work from the `previous` build, which may be null. It fails without calling the driver
/// if the save is no longer `wanted`.
[[nodiscard]] Result<LoadedVersion> build(const Environment& environment,
                                          const std::shared_ptr<const PipelineConfig>& config,
                                          std::vector<Shader> shaders, const PipelineVersion* previous,
                                          const std::function<bool()>& wanted, Stopwatch& stopwatch);

}  // namespace kiln::runtime
