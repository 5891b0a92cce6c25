#include "shadergen/passes/instrument/loop_budget.hpp"

#include <gtest/gtest.h>

#include "shadergen/passes/instrument/bindings.hpp"
#include "tests/shadergen/passes/instrument/source.hpp"
#include "tests/support/device.hpp"
#include "tests/support/gpu.hpp"

namespace kiln::test {
namespace {

using Values = std::vector<std::uint32_t>;

/// Well below the 65,535 iterations at which an old lavapipe ends loops by itself.
constexpr std::uint32_t budget = 1000;

struct Limited {
  Values results;
  /// Of the reported loop, or 0.
  std::uint32_t line = 0;
};

struct LimitedRun {
  std::uint32_t iterations = budget;
  bool stops_early = false;
  /// As another invocation has left it.
  instrument::LoopReport report;
  std::uint32_t workgroups = 1;
};

/// The code starts on line 2. It sees `results[4]`, and `zero`, which the compiler cannot know.
Limited run_limited(const std::string& code, const CompileOptions& options = {}, const LimitedRun& how = {}) {
  if (device().vk().properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) {
    throw std::runtime_error(
        "these shaders never end if the budget is broken, so they run on a CPU device only");
  }
  spirv::Module module = module_of(
      "a.comp",
      "layout(local_size_x = 4) in; layout(binding = 2) buffer B { uint results[4]; uint zero; }; " + code,
      options);
  std::vector<instrument::LoopPlace> places;
  must(instrument::limit_loops(module,
                               {.iterations = how.iterations,
                                .report_set = 0,
                                .stops_early = how.stops_early,
                                .shared_memory_bytes = 16384},
                               places));
  const std::vector<Bytes> buffers = run_compute(
      finished(std::move(module), options.target),
      {.resources = {{.binding = instrument::report_binding, .bytes = to_bytes(std::vector{how.report})},
                     {.binding = 2, .bytes = Bytes(20)}},
       .size = {how.workgroups, 1, 1}});

  Limited run{from_bytes<std::uint32_t>(buffers[1])};
  run.results.pop_back();
  const auto report = from_bytes<instrument::LoopReport>(buffers[0]).front();
  if (const std::uint32_t number = report.culprit != 0 ? report.culprit : report.any_loop; number != 0) {
    EXPECT_EQ(places.at(number - 1).file, "a.comp");
    run.line = places.at(number - 1).line;
  }
  return run;
}

/// Each body counts in `n`, which becomes the invocation's result.
Limited run_counting(const std::string& body, const CompileOptions& options = {},
                     const LimitedRun& how = {}) {
  return run_limited(
      "void main() { uint me = gl_LocalInvocationIndex, n = 0;" + body + "\nresults[me] = n; }", options,
      how);
}

TEST(LoopBudget, OnlyLoopsThatPlainlyEndSoonGetNoExit) {
  const auto exits = [](const std::string& body) {
    spirv::Module module = module_of("a.comp",
                                     "int n; void set(out int i) { i = 0; } void ten() { for (int k = 0; k < "
                                     "10; ++k) ++n; }\nvoid main() {" +
                                         body + "}");
    std::vector<instrument::LoopPlace> places;
    must(instrument::limit_loops(module, {.iterations = budget}, places));
    finished(std::move(module));
    return places.size();
  };
  for (const char* body : {"for (int i = 0; i < 200; ++i) if (n > 3) break;",
                           "for (float x = 1.0; x >= -1.0; x -= 0.125) ten();",
                           "for (uint i = 0; i <= 8; i += 2) for (int j = -3; j < 3; j++) continue;"})
    EXPECT_EQ(exits(body), 0) << body;
  for (const char* body : {"for (int i = 0; i < 300; ++i);", "for (int i = 0; i < 50; ++i) ten();",
                           "for (int i = 0; i < 5; --i);", "for (int i = 0; i < 5; i += 0);",
                           "for (int i = 0; i < 5; ++i) i = 0;", "for (int i = 0; i < 5; ++i) set(i);",
                           "for (int i = 0; i < n; ++i);", "for (uint i = 5; i >= 0; --i);",
                           "for (uint i = 0; i <= ~0u; ++i);", "for (n = 0; n < 5; ++n);",
                           "for (float x = 1e6; x <= 1e6; x += 0.01);", "for (int i = 0; i != 5; i += 2);"})
    EXPECT_EQ(exits(body), 1) << body;
}

TEST(LoopBudget, LoopsWithinItAreUnchangedAndUnreported) {
  const Limited run = run_counting("for (uint i = 0; i < me + zero; ++i) do n += 2; while (n % 3 != 0);");
  EXPECT_EQ(run.results, (Values{0, 6, 12, 18}));
  EXPECT_EQ(run.line, 0);
}

TEST(LoopBudget, EveryFormOfLoopEndsAtTheBudget) {
  for (const char* loop : {"\nwhile (zero == 0) ++n;", "\nfor (; zero == 0; ++n) continue;",
                           "\ndo ++n; while (zero == 0);", "\nfor (;;) { ++n; if (zero != 0) break; }"}) {
    // Optimizing may move the count to either side of the last exit, and drops the lines.
    EXPECT_NEAR(run_counting(loop, {.optimize = true}).results[0], budget, 1) << loop;
    const Limited run = run_counting(loop);
    EXPECT_EQ(run.results, Values(4, budget)) << loop;
    EXPECT_EQ(run.line, 3) << loop;
  }
}

TEST(LoopBudget, WorksOnVulkan10) {
  EXPECT_EQ(run_counting("while (zero == 0) ++n;", {.target = {.vulkan = {1, 0}}}).results,
            Values(4, budget));
}

TEST(LoopBudget, ALoopWithNoExitReturns) {
  const Limited run = run_limited(
      "uint spin() {\nfor (;;) results[gl_LocalInvocationIndex] += 1;\nreturn 0;\n}\nvoid main() { spin(); "
      "}");
  EXPECT_EQ(run.results, Values(4, budget));
  EXPECT_EQ(run.line, 3);
}

TEST(LoopBudget, BlamesTheEndlessLoopAndNotItsNeighbours) {
  EXPECT_EQ(run_counting("\nwhile (zero == 0)\nfor (uint i = 0; i < 70 + zero; ++i) ++n;").line, 3);
  EXPECT_EQ(
      run_counting("\nfor (uint i = 0; i < 70; ++i)\nwhile (zero == 0) ++n;\nwhile (n % 7 != 0) ++n;").line,
      4);
}

TEST(LoopBudget, ALoopAroundABarrierIsLeftByAllInvocationsTogether) {
  // Invocation 0 spends its whole budget in the first round. The barrier is two calls away.
  const Limited run = run_limited(R"(
    void inner() { barrier(); }
    void outer() { inner(); }
    void main() {
      uint me = gl_LocalInvocationIndex, rounds = 0;
      while (zero == 0) {
        for (uint i = 0; i < me || (me == 0 && zero == 0); ++i) results[me] = i;
        outer();
        ++rounds;
      }
      results[me] = rounds;
    })");
  EXPECT_EQ(run.results, Values(4, budget));
}

TEST(LoopBudget, AValueMadeOnTheWayToABreakStillArrives) {
  const Limited run = run_counting(
      "for (uint i = 0;; ++i) { if (i > me + zero) { n = results[me] + i * 10; if (n > 15) break; } }",
      {.optimize = true});
  EXPECT_EQ(run.results, (Values{20, 20, 30, 40}));
}

TEST(EarlyStop, LeavesHonestLongLoopsAlone) {
  std::string body = "for (uint i = zero; i < 900; ++i) ++n;";
  // Together these are over the budget, but each plainly ends.
  for (int loop = 0; loop < 3; ++loop) body += "for (uint i = 0; i < 200; ++i) ++n;";
  const Limited run = run_counting(body, {}, {.stops_early = true});
  EXPECT_EQ(run.results, Values(4, 1500));
  EXPECT_EQ(run.line, 0);
}

TEST(EarlyStop, GivesEachLongLoopOneIterationAfterAReport) {
  for (const char* loop : {"\nwhile (zero == 0) ++n;", "\nfor (int i = 0; i < 2000000000; ++i) ++n;",
                           "\nwhile (zero == 0) for (uint i = 0; i < 200; ++i) ++n;",
                           "\nwhile (zero == 0) { barrier(); ++n; }"}) {
    const Limited run = run_counting(loop, {}, {.stops_early = true, .report = {.culprit = 1}});
    EXPECT_EQ(run.results, Values(4, 1)) << loop;
  }
}

TEST(EarlyStop, SparesMostOfADispatchAndBlamesTheEndlessLoop) {
  constexpr std::uint32_t workgroups = 4096;
  for (const char* in_loop : {"", "barrier();"}) {
    const Limited run = run_limited(
        std::string(
            "void main() { uint n = 0; for (uint i = 0; i < 3 + zero; ++i) ++n;\nwhile (zero == 0) { ++n;") +
            in_loop + "}\natomicAdd(results[0], n); }",
        {}, {.stops_early = true, .workgroups = workgroups});
    // Each of the driver's threads may have started a workgroup before the first report.
    EXPECT_LT(run.results[0], workgroups * 4 * budget / 10) << in_loop;
    EXPECT_EQ(run.line, 3) << in_loop;
  }
}

TEST(EarlyStop, ReportsALoopThatTheDriverEndsBeforeTheBudget) {
  // Mesa 22 counts the inner loop's iterations, though its branch is never taken.
  const Limited run =
      run_counting("\nwhile (zero == 0) { ++n; if (results[me] != 0)\nwhile (results[me] > n) n += 2; }", {},
                   {.iterations = 50'000, .stops_early = true});
  EXPECT_EQ(run.line, 3);
}

}  // namespace
}  // namespace kiln::test
