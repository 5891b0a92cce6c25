#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <kiln/compile.hpp>

#include "tests/support/results.hpp"

namespace kiln::test {

using Words = std::vector<std::uint32_t>;

/// Each Vulkan version with each SPIR-V version that it allows.
inline std::vector<Target> all_targets() {
  constexpr std::uint8_t highest[] = {0, 4, 5, 6, 6};
  std::vector<Target> targets;
  for (std::uint8_t vulkan = 0; vulkan <= 4; ++vulkan) {
    for (std::uint8_t spirv = 0; spirv <= highest[vulkan]; ++spirv) {
      targets.push_back({.vulkan = {1, vulkan}, .spirv = Version{1, spirv}});
    }
  }
  return targets;
}

inline std::string name_of(const Target& target) {
  return "Vulkan " + to_string(target.vulkan) + ", SPIR-V " +
         to_string(target.spirv.value_or(target.highest_spirv()));
}

/// glslang's answer. The file's extension gives the stage.
inline Shader from_glsl(const char* file, const std::string& text, const Target& target = {}) {
  return must(
      compile(file, {.target = target, .read_file = [&](const auto&) -> Result<std::string> { return text; }})
          .shader);
}

}  // namespace kiln::test
