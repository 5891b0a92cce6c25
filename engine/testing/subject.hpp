// What a test runs: a scene, and each stage of its passes as `kiln bake` makes it.
#pragma once

#include "engine/testing/definition.hpp"
#include "shadergen/project/project.hpp"
#include "shadergen/project/sources.hpp"

namespace kiln::test_suite {

struct StageUnderTest {
  /// Its pass in the scene, and its place among that pass's shaders.
  std::size_t pass = 0;
  std::size_t position = 0;
  /// Its record has absolute paths for names, since only a pack has a root.
  project::BakeSource source;
  /// All that it has where the test names no variant.
  std::vector<Define> defines;
  /// Set if it comes from a pack.
  std::optional<PackedShader> packed;
};

/// A lone shader's description has one pass, which `lone_scene` completes once the shader is built. The saved
/// values lack those that the test or the command line overrides.
struct TestSubject : project::Project {
  std::vector<StageUnderTest> stages;
  project::CodeSettings settings;
};

[[nodiscard]] Result<TestSubject> load_subject(const FoundTest& test, const TestOptions& options);

/// The scene of one shader, with the parameters, images, buffers and camera of the test's file.
[[nodiscard]] Result<project::Description> lone_scene(const FoundTest& test, const TestSubject& subject,
                                                      const Reflection& shader,
                                                      const CompileOptions& options);

/// Adds `later`, in the place of any defines of the same names.
void define_over(std::vector<Define>& defines, std::span<const Define> later);

}  // namespace kiln::test_suite
