#pragma once

#include <cstdint>
#include <mutex>

#include <kiln/fragment_tests.hpp>
#include <kiln/runtime.hpp>
#include <kiln/utf8_path.hpp>

namespace kiln::runtime {

/// Those that a graphics pipeline was last built with, for the probe. Any thread may call it.
class NotedFragmentTests {
 public:
  void note(const VkGraphicsPipelineCreateInfo& info) {
    const std::lock_guard lock(mutex_);
    tests_ = fragment_tests_of(info);
  }
  [[nodiscard]] std::optional<FragmentTests> latest() const {
    const std::lock_guard lock(mutex_);
    return tests_;
  }

 private:
  mutable std::mutex mutex_;
  std::optional<FragmentTests> tests_;
};

/// What the host asked for. It never changes, so workers share it freely.
struct PipelineConfig {
  /// It decides which stages belong together.
  enum class Kind : std::uint8_t { compute, graphics, custom, shaders_only };

  /// These two are the options', with the stage's own and then the choices over them.
  [[nodiscard]] std::vector<Define> defines(std::span<const Define> of_runtime,
                                            const ShaderSource& stage = {}) const;
  [[nodiscard]] std::vector<SpecValue> specialization(const ShaderSource& stage,
                                                      std::span<const SpecConstant> constants) const;

  /// The file to blame for what is wrong with the pipeline as a whole.
  [[nodiscard]] std::string main_file() const;

  /// Whether the stage is its source's `original`.
  [[nodiscard]] bool keeps_original(const ShaderSource& stage, bool is_previewed) const {
    return stage.original &&
           (stage.file.empty() || (!stage.is_edited && !is_previewed && choices == Choices{}));
  }

  Kind kind = Kind::shaders_only;
  std::vector<ShaderSource> stages;
  PipelineOptions options;
  /// For every kind but shaders_only, which has `on_load` instead.
  std::function<Result<PipelineObject>(const PipelineRequest&)> create;
  /// The same from pipeline libraries, which the object's `data` holds if it could use them. It may be empty.
  std::function<Result<PipelineObject>(const PipelineRequest&)> link;
  /// The same with more flags, for the kinds that Kiln creates itself.
  StatisticsBuilder create_with_flags;
  std::function<void(std::span<const Shader>)> on_load;
  bool without_layout = false;
  Choices choices;
  /// How often the host has replaced `options.layout`.
  std::uint64_t layout_changes = 0;
  /// Null for any kind but graphics.
  std::shared_ptr<NotedFragmentTests> fragment_tests;
};

}  // namespace kiln::runtime
