#pragma once

#include <cstdint>
#include <cstdlib>
#include <random>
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

/// The seeds of a random test: `usual` of them from 1, unless KILN_RANDOM_COUNT and KILN_RANDOM_SEED say
/// otherwise.
inline std::vector<std::uint32_t> seeds(std::uint32_t usual) {
  const auto setting = [](const char* name, std::uint32_t otherwise) {
    const char* text = std::getenv(name);
    return text != nullptr ? static_cast<std::uint32_t>(std::stoul(text)) : otherwise;
  };
  std::vector<std::uint32_t> all(setting("KILN_RANDOM_COUNT", usual));
  std::uint32_t next = setting("KILN_RANDOM_SEED", 1);
  for (std::uint32_t& seed : all) seed = next++;
  return all;
}

/// Gives the same numbers with every standard library, which the distributions do not.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  std::uint32_t bits() { return static_cast<std::uint32_t>(engine_() ^ engine_() << 16); }
  std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(bits() % limit); }
  bool one_in(std::size_t count) { return below(count) == 0; }
  const auto& pick(const auto& items) { return items[below(std::size(items))]; }

 private:
  std::minstd_rand engine_;
};

/// glslang's answer. The file's extension gives the stage.
inline Shader from_glsl(const char* file, const std::string& text, const Target& target = {}) {
  return must(
      compile(file, {.target = target, .read_file = [&](const auto&) -> Result<std::string> { return text; }})
          .shader);
}

}  // namespace kiln::test
