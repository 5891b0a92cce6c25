// The tests that stand in kiln.toml files, from C++. docs/testing.md is the manual. With GoogleTest:
//
//   TEST(Shaders, DrawAsTheyShould) {
//     kiln::TestRunner runner;
//     for (const kiln::ShaderTest& test : kiln::find_tests("shaders")) {
//       const kiln::TestResult result = runner.run(test);
//       EXPECT_TRUE(result.passed()) << kiln::to_string(result.diagnostics);
//     }
//   }
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <kiln/app.hpp>
#include <kiln/pack.hpp>
#include <kiln/utf8_path.hpp>

// The CMake target kiln::testing defines this as the command that came with it.
#ifndef KILN_COMMAND
#define KILN_COMMAND "kiln"
#endif

namespace kiln {

/// Two pictures match if they are within both `outliers` and `perceptual`.
struct Tolerance {
  /// The most by which a pixel's channels may differ, of 255, before it counts as an outlier.
  double pixel = 4;
  /// The share of the pixels that may be outliers.
  double outliers = 0.01;
  /// The most by which any place may differ in Oklab, where black to white is 1, after a blur of one pixel.
  double perceptual = 0.04;
};

struct PictureComparison {
  bool matches = false;
  /// As measured. Both are 1 if the sizes differ.
  double outliers = 1;
  double perceptual = 1;
  /// The expected picture in dim grey, with outliers in yellow and perceptible differences in red.
  Picture difference;
};

[[nodiscard]] PictureComparison compare_pictures(const Picture& expected, const Picture& actual,
                                                 const Tolerance& tolerance = {});

namespace test_suite {
struct FoundTest;
}

struct ShaderTest {
  /// Its folder below the one that was searched, then its own name: "bloom/lit".
  std::string name;
  std::filesystem::path file;
  std::uint32_t line = 0;
  /// What `find_tests` read, for the runner alone.
  std::shared_ptr<const test_suite::FoundTest> definition;
};

/// The tests of a kiln.toml, or of each one in and below a folder, in a fixed order. A file that cannot be
/// read, and a search that finds nothing, give one test that fails with the cause.
[[nodiscard]] std::vector<ShaderTest> find_tests(const std::filesystem::path& place);

enum class TestValidation : std::uint8_t { off, if_installed, required };

struct TestOptions {
  /// Tests draw with the words that `kiln bake` makes from their kiln.toml. These are as that command's
  /// flags: the include folders, defines and stage, and a target or `optimize` that is not the default.
  CompileOptions compile;
  std::string device;
  TestValidation validation = TestValidation::if_installed;
  /// Write the references of tests that pass otherwise, instead of comparing with them.
  bool update = false;
  /// Keep the pictures of tests that pass too.
  bool keep_pictures = false;
  /// These override a [bake] table whatever their value, as --target-env and -O or -O0 do.
  std::optional<Version> vulkan;
  std::optional<bool> optimize;
  /// Take every shader from this pack, and compile none. One that it lacks is a failure.
  std::optional<Pack> pack;
  /// The folder where the pack's names start. When empty, it is the one that holds the pack's sources.
  std::filesystem::path pack_root;
};

struct TestResult {
  [[nodiscard]] bool passed() const;

  ShaderTest test;
  /// Each error is a failure.
  Diagnostics diagnostics;
  double seconds = 0;
  /// Empty if nothing was drawn.
  std::string driver;
  /// Of the first comparison that failed, else of the last. Any may be empty.
  Picture expected;
  Picture actual;
  Picture difference;
};

/// Runs tests in this process, on one device that it opens when first needed. No timeout applies.
class TestRunner {
 public:
  explicit TestRunner(TestOptions options = {});
  ~TestRunner();

  [[nodiscard]] TestResult run(const ShaderTest& test);

 private:
  class State;
  std::unique_ptr<State> state_;
};

struct Isolation {
  /// Processes that run tests at once.
  std::uint32_t jobs = 1;
  /// In seconds, for each test that states none.
  double timeout = 120;
  /// Hears of each result as it arrives.
  std::function<void(const TestResult&)> on_result;
  /// The kiln command of this version, which runs the tests. A bare name is sought on the PATH.
  std::filesystem::path command = utf8_path(KILN_COMMAND);
};

/// Runs tests in child processes, so that one which hangs or crashes fails alone. The options cannot bring
/// them a `read_file` or `graph_nodes`. The results are in the tests' order.
[[nodiscard]] std::vector<TestResult> run_isolated(std::span<const ShaderTest> tests,
                                                   const TestOptions& options = {},
                                                   const Isolation& isolation = {});

[[nodiscard]] std::string junit_report(std::span<const TestResult> results);
/// One file that holds its pictures, and has no script.
[[nodiscard]] std::string html_report(std::span<const TestResult> results);

}  // namespace kiln
