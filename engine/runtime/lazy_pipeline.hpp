// Code for each stage of a pipeline, and the Vulkan object that it becomes when someone needs it.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/runtime/pipeline_config.hpp"
#include "engine/runtime/stage_code.hpp"
#include "engine/runtime/varying_links.hpp"

namespace kiln::runtime {

/// The code that the host had for a stage before Kiln.
struct Original {
  /// Null for most hosts.
  const Shader* shader = nullptr;
  /// The stage is that code, untouched.
  bool is_kept = false;

  bool operator==(const Original&) const = default;
};

/// What a save's plain pipeline and its instrumented copies have in common.
struct PipelineInputs {
  std::shared_ptr<const PipelineConfig> config;
  /// These three have an element for each stage.
  std::vector<Shader> shaders;
  std::vector<std::vector<SpecValue>> specialization;
  std::vector<Original> originals;
  std::shared_ptr<const Layout> layout;
  /// Why its shaders cannot reach the instrument memory. Empty if they can.
  std::string no_memory;
  /// For each stage. `shaders` have had them, and the stages' code has not.
  std::vector<InputMoves> input_moves;
};

/// Whether one's pipelines could stand for the other's. The host's `create` may have looked at any part of
/// the reflection, names included.
[[nodiscard]] bool have_same_interface(const PipelineInputs& one, const PipelineInputs& other);

enum class Pace : std::uint8_t {
  /// The shaders as they are, in one pipeline.
  thorough,
  /// Whatever gets the driver done soonest: pipeline libraries, and code that Kiln has optimized for it.
  hasty,
};

class LazyPipeline {
 public:
  using Stages = std::vector<std::shared_ptr<const StageCode>>;

  LazyPipeline(const Environment& environment, std::shared_ptr<const PipelineInputs> inputs, Stages stages,
               PipelineRequest::Purpose purpose)
      : environment_(environment),
        inputs_(std::move(inputs)),
        stages_(std::move(stages)),
        purpose_(purpose) {}
  ~LazyPipeline();

  [[nodiscard]] const PipelineInputs& inputs() const { return *inputs_; }
  [[nodiscard]] const Stages& stages() const { return stages_; }

  /// Calls the driver the first time. Other callers wait for that, and get the same answer.
  [[nodiscard]] Result<void> build(Pace pace = Pace::thorough);

  /// Validates the code that a thorough build would be given.
  [[nodiscard]] Result<void> validate() const;

  /// Null until `build` has succeeded. It never waits.
  [[nodiscard]] const PipelineObject* object() const { return is_built_ ? &*object_ : nullptr; }

  /// Whether a thorough build would have made anything else.
  [[nodiscard]] bool is_hasty() const { return object() != nullptr && is_hasty_; }

 private:
  [[nodiscard]] Result<PipelineObject> create(Pace pace) const;
  [[nodiscard]] bool optimizes(Pace pace) const;
  [[nodiscard]] Result<std::span<const std::uint32_t>> code_of(std::size_t stage, Pace pace) const;

  const Environment& environment_;
  std::shared_ptr<const PipelineInputs> inputs_;
  Stages stages_;
  PipelineRequest::Purpose purpose_;
  std::once_flag once_;
  Result<PipelineObject> object_;
  bool is_hasty_ = false;
  std::atomic<bool> is_built_ = false;
};

[[nodiscard]] inline bool is_built(const std::shared_ptr<LazyPipeline>& pipeline) {
  return pipeline && pipeline->object() != nullptr;
}

}  // namespace kiln::runtime
