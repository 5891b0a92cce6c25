#pragma once

#include <optional>

#include <kiln/reflection.hpp>

#include "shadergen/spirv/instruction.hpp"

namespace kiln::spirv {

/// Empty for a model that Vulkan has no stage for.
[[nodiscard]] inline std::optional<Stage> stage_of_model(ExecutionModel model) {
  using enum ExecutionModel;
  // clang-format off
  switch (model) {
    case Vertex: return Stage::vertex;
    case TessellationControl: return Stage::tessellation_control;
    case TessellationEvaluation: return Stage::tessellation_evaluation;
    case Geometry: return Stage::geometry;
    case Fragment: return Stage::fragment;
    case GLCompute: return Stage::compute;
    case TaskNV: case TaskEXT: return Stage::task;
    case MeshNV: case MeshEXT: return Stage::mesh;
    case RayGenerationKHR: return Stage::ray_generation;
    case IntersectionKHR: return Stage::intersection;
    case AnyHitKHR: return Stage::any_hit;
    case ClosestHitKHR: return Stage::closest_hit;
    case MissKHR: return Stage::miss;
    case CallableKHR: return Stage::callable;
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace kiln::spirv
