// The spellings of the public enumerations.
#include <array>

#include <fmt/core.h>

#include <kiln/reflection.hpp>

#include "shadergen/base/spelling.hpp"

namespace kiln {

std::string to_string(Version version) { return fmt::format("{}.{}", version.major, version.minor); }

std::string_view to_string(Severity severity) {
  constexpr std::array names{"note", "warning", "error"};
  return names[static_cast<std::size_t>(severity)];
}

std::string_view to_string(Stage stage) {
  constexpr std::array names{"vertex",
                             "tessellation_control",
                             "tessellation_evaluation",
                             "geometry",
                             "fragment",
                             "compute",
                             "task",
                             "mesh",
                             "ray_generation",
                             "intersection",
                             "any_hit",
                             "closest_hit",
                             "miss",
                             "callable"};
  static_assert(names.size() == static_cast<std::size_t>(Stage::callable) + 1);
  return names[static_cast<std::size_t>(stage)];
}

std::string_view to_string(DescriptorType type) {
  constexpr std::array names{"sampler",
                             "combined_image_sampler",
                             "sampled_image",
                             "storage_image",
                             "uniform_texel_buffer",
                             "storage_texel_buffer",
                             "uniform_buffer",
                             "storage_buffer",
                             "input_attachment",
                             "acceleration_structure"};
  static_assert(names.size() == static_cast<std::size_t>(DescriptorType::acceleration_structure) + 1);
  return names[static_cast<std::size_t>(type)];
}

}  // namespace kiln
