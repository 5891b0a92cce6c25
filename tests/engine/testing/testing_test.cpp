// The default tolerances against small faults, and the API as a GoogleTest user has it.
#include <algorithm>
#include <random>

#include <gtest/gtest.h>

#include <kiln/testing.hpp>

#include "engine/testing/reference.hpp"
#include "shadergen/base/files.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

/// Each byte is `level(x, y, channel)`.
Picture painted(std::uint32_t width, std::uint32_t height, const std::function<int(int, int, int)>& level) {
  Picture picture{width, height};
  for (std::uint32_t at = 0; at < 4 * width * height; ++at)
    picture.pixels.push_back(std::clamp(
        level(static_cast<int>(at / 4 % width), static_cast<int>(at / 4 / width), static_cast<int>(at % 4)),
        0, 255));
  return picture;
}

TEST(DefaultTolerance, CatchesFaultsInEachSampleAndForgivesNoise) {
  int samples = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("assets"))) {
    if (entry.path().parent_path().filename() != "references") continue;
    SCOPED_TRACE(entry.path());
    ++samples;
    const Picture sample = must(test_suite::read_reference(entry.path())).picture;
    const auto at = [&](int x, int y, int channel) -> int {
      return sample.pixels[4 * (y * sample.width + x) + channel];
    };
    const auto passes = [&](const std::function<int(int, int, int)>& level) {
      return compare_pictures(sample, painted(sample.width, sample.height, level)).matches;
    };
    const int bottom = static_cast<int>(sample.height) - 1;
    std::minstd_rand random(1);
    EXPECT_TRUE(
        passes([&](int x, int y, int c) { return at(x, y, c) + static_cast<int>(random() % 5) - 2; }));
    EXPECT_FALSE(passes([&](int x, int y, int c) { return at(x, bottom - y, c); }));
    EXPECT_FALSE(passes([&](int x, int y, int c) { return at(x, y, c == 3 ? c : 2 - c); }));
    EXPECT_FALSE(passes([&](int x, int y, int c) { return at(std::max(x - 1, 0), y, c); }));
  }
  EXPECT_GE(samples, 10);
}

// These touch far fewer pixels than may be outliers, so only the perceptual measure can see them.
TEST(DefaultTolerance, CatchesAShiftedEdgeAndASmallMissingObject) {
  const auto scene = [](int edge, int dot) {
    return painted(256, 256, [=](int x, int y, int channel) {
      const bool lit =
          (x >= 40 && x < edge && y >= 40 && y < 52) || (x >= 200 && x < 200 + dot && y >= 9 && y < 9 + dot);
      return channel == 3 ? 255 : lit ? 140 : 100;
    });
  };
  for (const Picture& faulty : {scene(61, 2), scene(60, 0)}) {
    const PictureComparison measured = compare_pictures(scene(60, 2), faulty);
    EXPECT_FALSE(measured.matches);
    EXPECT_LT(measured.outliers, 0.001);
    EXPECT_TRUE(compare_pictures(scene(60, 2), faulty, {.perceptual = 0.1}).matches);
  }
}

TEST(DefaultTolerance, CatchesAFaintTintAndAnotherSize) {
  const Picture grey = painted(8, 8, [](int, int, int) { return 100; });
  const PictureComparison tinted =
      compare_pictures(grey, painted(8, 8, [](int, int, int c) { return c == 0 ? 105 : 100; }));
  EXPECT_TRUE(!tinted.matches && tinted.outliers == 1 && tinted.perceptual < 0.04);
  EXPECT_FALSE(compare_pictures(grey, painted(4, 16, [](int, int, int) { return 100; })).matches);
  EXPECT_FALSE(compare_pictures({}, {}).matches);
}

TEST(TestRunner, RunsTestsInThisProcess) {
  const TempDir dir;
  dir.write("sky/a.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime, 0, 0, 1); }");
  const std::string test = "[[tests]]\nshader = 'a.glsl'\nsize = [2, 2]\nreference = 'a.png'\n";
  const std::string first = "version = 1\n" + test + "name = 'dawn'\n";
  dir.write("sky/kiln.toml", first);
  TestRunner runner({.validation = TestValidation::required, .update = true});
  const TestResult dawn = runner.run(find_tests(dir.path()).at(0));
  EXPECT_TRUE(dawn.passed()) << to_string(dawn.diagnostics);
  EXPECT_EQ(must(test_suite::read_reference(dir / "sky/a.png")).driver, dawn.driver);

  dir.write("sky/kiln.toml", first + test + "name = 'noon'\ntime = 1\n");
  const std::vector<ShaderTest> tests = find_tests(dir.path());
  ASSERT_EQ(tests.size(), 2U);
  EXPECT_EQ(tests[1].name, "sky/noon");
  const TestResult noon = runner.run(tests[1]);
  ASSERT_FALSE(noon.passed());
  EXPECT_EQ(noon.expected.pixels.at(0), 0);
  EXPECT_EQ(noon.actual.pixels.at(0), 255);
  EXPECT_FALSE(runner.run(find_tests(dir / "absent").at(0)).passed());
}

TEST(TestRunner, BuildsAsTheBakeTableSaysUnlessTheOptionsOverrideIt) {
  const TempDir dir;
  dir.write("a.comp", "#version 450\nvoid main() {}");
  dir.write("kiln.toml",
            "version = 1\nbake.target_env = 'vulkan1.1'\n"
            "tests = [{ name = 'a', shader = 'a.comp', reflection.spirv = '1.3' }]");
  const ShaderTest test = find_tests(dir.path()).at(0);
  EXPECT_TRUE(TestRunner().run(test).passed());
  EXPECT_FALSE(TestRunner({.vulkan = Version{1, 3}}).run(test).passed());
  EXPECT_FALSE(TestRunner({.compile = {.target = {.vulkan = {1, 2}}}}).run(test).passed());
}

class Isolated : public testing::Test {
 protected:
  Isolated() {
    dir.write("a.comp", "#version 450\nlayout(local_size_x = WIDTH) in;\nvoid main() {}");
    dir.write(
        "kiln.toml",
        "version = 1\ntests = [{ name = 'a', shader = 'a.comp', reflection.workgroup_size = [4, 1, 1] },\n"
        "{ name = 'b', shader = 'a.comp', reflection.workgroup_size = [8, 1, 1] }]");
    tests = find_tests(dir.path());
  }

  const TempDir dir;
  std::vector<ShaderTest> tests;
  TestOptions options{.compile = {.defines = {{"WIDTH", "4"}}}};
};

TEST_F(Isolated, TestsRunInTheCallersOrderAndAsTheyWereFound) {
  dir.write("kiln.toml", "changed since");
  const std::vector<TestResult> results = run_isolated(
      std::array{tests[1], find_tests(dir.path()).at(0), tests[0], ShaderTest{}}, options, {.jobs = 2});
  ASSERT_EQ(results.size(), 4U);
  EXPECT_TRUE(contains(to_string(results[0].diagnostics), "workgroup_size"))
      << to_string(results[0].diagnostics);
  EXPECT_FALSE(results[1].passed());
  EXPECT_TRUE(results[2].passed()) << to_string(results[2].diagnostics);
  EXPECT_TRUE(has_code(results[3].diagnostics, codes::test_none));
}

TEST_F(Isolated, TestsTakeAPackFromMemory) {
  const std::string bytes = must(read_file(source_path("tests/formats/1/all.kpack")));
  options.pack = must(Pack::from_memory(std::as_bytes(std::span(bytes))));
  const std::string in_this_process = to_string(TestRunner(options).run(tests[0]).diagnostics);
  EXPECT_TRUE(contains(in_this_process, "pack")) << in_this_process;
  EXPECT_EQ(to_string(run_isolated(tests, options).at(0).diagnostics), in_this_process);
}

TEST_F(Isolated, TestsFailIfTheCommandIsMissing) {
  for (const TestResult& result : run_isolated(tests, options, {.command = dir / "absent"}))
    EXPECT_TRUE(contains(to_string(result.diagnostics), "cannot start " + to_utf8(dir / "absent")));
}

TEST_F(Isolated, TestsRefuseACallbackThatCannotReachThem) {
  options.compile.read_file = [](const std::filesystem::path& file) { return read_file(file); };
  EXPECT_TRUE(has_code(run_isolated(tests, options).at(0).diagnostics, codes::usage));
}

}  // namespace
}  // namespace kiln::test
