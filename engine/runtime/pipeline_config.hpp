#pragma once

#include <cstdint>

#include <kiln/choices.hpp>
#include <kiln/runtime.hpp>

namespace kiln::runtime {

/// What the host asked for. It never changes, so workers share it freely.
struct PipelineConfig {
  enum class Kind : std::uint8_t { compute, graphics, shaders_only };

  [[nodiscard]] VkPipelineBindPoint bind_point() const {
    return kind == Kind::compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
  }

  /// Whether validation waits until a pipeline is built. A number edit then needs none: its twin has passed.
  [[nodiscard]] bool validates_late(const RuntimeDesc& runtime) const {
    return kind != Kind::shaders_only && runtime.instant_numbers;
  }

  /// These two are the options' with the choices over them. `shared` are the runtime's.
  [[nodiscard]] std::vector<Define> defines(std::span<const Define> shared) const;
  [[nodiscard]] std::vector<SpecValue> specialization(std::span<const SpecConstant> constants) const;

  Kind kind = Kind::compute;
  /// The stages and options of every kind. The other fields are for graphics.
  GraphicsDesc desc;
  /// Tells this pipeline's loop reports from those of others. Not 0.
  std::uint16_t tag = 1;
  Choices choices;
};

}  // namespace kiln::runtime
