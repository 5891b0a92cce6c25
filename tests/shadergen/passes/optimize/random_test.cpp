#include <random>

#include "tests/shadergen/passes/optimize/execution.hpp"
#include "tests/shadergen/passes/optimize/random_shader.hpp"

namespace kiln::test {
namespace {

/// With --gtest_random_seed=N and --gtest_repeat, it tries other shaders.
TEST(RandomShaders, GiveTheSameBitsOptimized) {
  constexpr std::uint32_t shaders = 30;
  static std::uint32_t next = static_cast<std::uint32_t>(GTEST_FLAG_GET(random_seed));
  for (const std::uint32_t end = next + shaders; next < end; ++next) {
    const std::string source = random_shader(next);
    SCOPED_TRACE("seed " + std::to_string(next) + "\n" + source);
    std::minstd_rand random(next + 1);
    std::vector<std::uint32_t> words(random_shader_words);
    for (std::uint32_t& word : words) word = static_cast<std::uint32_t>(random() >> random() % 31);

    const CompileOptions options{.target = {.vulkan = {1, static_cast<std::uint8_t>(next % 4)}}};
    ASSERT_EQ(results_of(optimized("a.comp", source, options), words),
              results_of(must(compile_text("a.comp", source, options)).words, words));
  }
}

}  // namespace
}  // namespace kiln::test
