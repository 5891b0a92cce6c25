// What the inspector asks of the runtime: probes, NaN watches, previews and variants.
#include <cmath>

#include <kiln/debug.hpp>
#include <kiln/utf8_path.hpp>

#include "tests/engine/runtime/host.hpp"
#include "tests/support/device.hpp"

namespace kiln::test {
namespace {

using Runs = std::vector<std::vector<long double>>;

WatchReport watched(Host& host, const Watch& watch) {
  const Debugger debugger(host.runtime);
  debugger.watch(watch);
  EXPECT_TRUE(host.until(watch.pipeline, [&] { return debugger.report().ready; }));
  return debugger.report();
}

const ProbedValue& value_at(const ProbeTrace& trace, std::uint32_t line, std::string_view name) {
  for (const ProbedValue& value : trace.values) {
    if (value.line == line && value.name == name) return value;
  }
  throw std::runtime_error("line " + std::to_string(line) + " has no value " + std::string(name));
}

void expect_runs(const ProbedValue& value, const Runs& expected) {
  ASSERT_EQ(value.runs.size(), expected.size()) << value.name;
  for (std::size_t run = 0; run < expected.size(); ++run) {
    ASSERT_EQ(value.runs[run].size(), expected[run].size());
    for (std::size_t at = 0; at < expected[run].size(); ++at)
      EXPECT_LE(std::abs(value.runs[run][at] - expected[run][at]), 1e-5 * std::abs(expected[run][at]))
          << value.name << " in run " << run;
  }
}

constexpr const char* collatz = R"(#version 450
layout(location = 0) out vec4 colour;
struct Walk { int n; vec2 sum; };
int next(int n, inout float odds) {
  if (n % 2 == 0)
    return n / 2;
  odds += 0.25;
  return 3 * n + 1;
}
void main() {
  Walk walk = Walk(6 + int(gl_FragCoord.x), vec2(0));
  float odds = 0.0;
  while (walk.n != 1) {
    walk.n = next(walk.n, odds);
    walk.sum += vec2(sqrt(float(walk.n)), -odds);
  }
  uint many = 0u;
  for (int i = 0; i < 100; ++i) many += 3u;
  if (odds > 100.0) many = 0u;
  colour = vec4(walk.sum.x, many, 0, 1);
})";

TEST(Probe, ValuesEqualTheCpusThroughCallsBranchesAndLoops) {
  Runs evens, halves, triples, steps, sums, odd_counts;
  double sum = 0;
  double minus = 0;
  double odds = 0;
  for (int n = 6; n != 1;) {
    evens.push_back({n % 2 == 0 ? 1.0 : 0.0});
    if (n % 2 != 0) odd_counts.push_back({odds += 0.25});
    Runs& returned = n % 2 == 0 ? halves : triples;
    n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    returned.push_back(steps.emplace_back(1, n));
    sums.push_back({sum += std::sqrt(n), minus -= odds});
  }

  Host host([](RuntimeDesc& desc) { desc.loop_budget = 1000; });
  const Pipeline pipeline = host.load("walk.frag", collatz);
  const float plain = host.red(pipeline);
  const ProbeTrace trace = watched(host, {pipeline}).trace;
  EXPECT_EQ(trace.invocations, 1);
  expect_runs(value_at(trace, 5, "condition"), evens);
  expect_runs(value_at(trace, 6, "return"), halves);
  expect_runs(value_at(trace, 7, "odds"), odd_counts);
  expect_runs(value_at(trace, 8, "return"), triples);
  expect_runs(value_at(trace, 11, "walk.sum"), {{0, 0}});
  expect_runs(value_at(trace, 14, "walk.n"), steps);
  expect_runs(value_at(trace, 15, "walk.sum"), sums);
  expect_runs(value_at(trace, 20, "colour"), {{sum, 300, 0, 1}});
  EXPECT_EQ(value_at(trace, 20, "colour").file, to_utf8(host.dir / "walk.frag"));
  EXPECT_THROW(value_at(trace, 19, "many"), std::runtime_error);

  const ProbedValue& many = value_at(trace, 18, "many");
  EXPECT_EQ(many.run_count, 100);
  ASSERT_EQ(many.runs.size(), max_probed_runs);
  EXPECT_EQ(format_run(many, 63), "192");
  EXPECT_FLOAT_EQ(host.red(pipeline), plain);

  // Another place needs no other pipeline.
  host.settle(pipeline);
  const int created = driver_calls().pipelines_created;
  EXPECT_EQ(watched(host, {pipeline, Watch::Kind::values, {1, 0, 0}}).trace.invocations, 0);
  EXPECT_EQ(driver_calls().pipelines_created, created);
}

TEST(Probe, ShowsWideAndCompoundValuesAndFollowsEdits) {
  Host host;
  const auto shader = [](const std::string& third) {
    return red_shader("f()", "float f() { double d = 1.0lf / " + third +
                                 "; mat2 m = mat2(1, 2, 3, d); bvec2 b = bvec2(d > 0, false); int i = "
                                 "-int(m[1].x); return float(i); }");
  };
  const Pipeline pipeline = host.load("a.frag", shader("3"));
  const ProbeTrace trace = watched(host, {pipeline}).trace;
  EXPECT_EQ(value_at(trace, 3, "d").runs, (Runs{{1.0 / 3}}));
  expect_runs(value_at(trace, 3, "m[1]"), {{3, 1.0 / 3}});
  EXPECT_EQ(format_run(value_at(trace, 3, "b"), 0), "(true, false)");
  EXPECT_EQ(format_run(value_at(trace, 3, "i"), 0), "-3");

  host.dir.write("a.frag", shader("4"));
  EXPECT_TRUE(host.until(pipeline, [&] {
    return value_at(Debugger(host.runtime).report().trace, 3, "d").runs == Runs{{0.25}};
  }));
}

TEST(Probe, PrefersAFragmentThatIsKeptAndShowsEveryDigit) {
  Host host;
  host.before_draw = [&](VkCommandBuffer cmd) { device().vk().CmdDraw(cmd, 3, 1, 0, 1); };
  host.dir.write(
      "a.vert",
      "#version 450\nlayout(location = 0) flat out int layer;\nvoid main() { layer = gl_InstanceIndex; "
      "gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1); }");
  host.dir.write("a.frag", red_shader("f()",
                                      "layout(location = 0) flat in int layer; float f() { if (layer == 0) "
                                      "discard; float param = 1000002.5 + layer; return param; }"));
  const Pipeline pipeline = host.runtime.graphics(
      {.stages = {host.dir / "a.vert", host.dir / "a.frag"}, .colour_formats = {Host::format}});
  const ProbeTrace trace = watched(host, {pipeline}).trace;
  EXPECT_EQ(trace.invocations, 2);
  EXPECT_EQ(format_run(value_at(trace, 3, "param"), 0), "1000003.5");
}

TEST(Probe, FollowsALoopThatLeavesMesa22NoIterationsForBatches) {
  Host host(on_cpu_device);
  const Pipeline pipeline =
      host.load("a.frag", red_shader("f()",
                                     "float f() { vec4 a = vec4(0), b, c; for (int i = 0; i < 40000; ++i) { "
                                     "b = a + 2; c = b - 1; a = c; }\nreturn a.x; }"));
  const ProbeTrace trace = watched(host, {pipeline}).trace;
  EXPECT_EQ(value_at(trace, 3, "c").run_count, 40000);
  EXPECT_EQ(value_at(trace, 4, "return").runs, Runs{{40000}});
  EXPECT_FALSE(trace.truncated);
}

TEST(Probe, GivesItsInvocationTheWholeBudgetOfAnEndlessLoop) {
  Host host([](RuntimeDesc& desc) {
    on_cpu_device(desc);
    desc.loop_budget = 500;
  });
  // The first of these draws reports the loop.
  host.before_draw = [&](VkCommandBuffer cmd) { device().vk().CmdDraw(cmd, 3, 1, 0, 0); };
  const Pipeline pipeline = host.load(
      "a.frag", red_shader("f()", "float f() { float n = 0.0;\nwhile (n >= 0.0) n += 1.0;\nreturn n; }"));
  EXPECT_EQ(value_at(watched(host, {pipeline}).trace, 5, "return").runs, Runs{{500}});
}

TEST(Probe, SaysWhetherANanWasWritten) {
  Host host;
  const Pipeline written = host.load("a.frag", red_shader("sqrt(-gl_FragCoord.x)"));
  const Pipeline dropped = host.load("b.frag", red_shader("isnan(sqrt(-gl_FragCoord.x)) ? 0.25 : 0.5"));
  EXPECT_TRUE(watched(host, {written, Watch::Kind::values, {5, 5, 0}}).wrote_nan);
  EXPECT_FALSE(watched(host, {dropped}).wrote_nan);
}

TEST(LoopReports, StopALoopEarlyAndLetItRecoverWithoutASave) {
  Host host([](RuntimeDesc& desc) {
    on_cpu_device(desc);
    desc.loop_budget = 500;
    desc.instant_numbers = false;
  });
  host.dir.write(
      "a.vert",
      "#version 450\nlayout(location = 0) flat out int stride;\nvoid main() { stride = 1 - gl_InstanceIndex; "
      "gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1); }");
  host.dir.write("a.frag", red_shader("f()",
                                      "layout(location = 0) flat in int stride; float f() { int n = 0; while "
                                      "(n < 20) n += stride; return n; }"));
  const Pipeline pipeline = host.runtime.graphics(
      {.stages = {host.dir / "a.vert", host.dir / "a.frag"}, .colour_formats = {Host::format}});
  ASSERT_TRUE(host.shows(pipeline, 20));

  host.before_draw = [&](VkCommandBuffer cmd) { device().vk().CmdDraw(cmd, 3, 1, 0, 1); };
  EXPECT_EQ(host.complaint(pipeline).code, "loop-budget");
  host.before_draw = {};
  EXPECT_EQ(host.red(pipeline), 1);
  int frames = 0;
  while (host.red(pipeline) != 20) ASSERT_LT(++frames, 40);
}

TEST(NanWatch, SeesAnArrayOfOutputs) {
  Host host;
  const Pipeline pipeline = host.load("a.frag",
                                      "#version 450\nlayout(location = 0) out vec4 o[1];\nvoid main() { o[0] "
                                      "= vec4(sqrt(-gl_FragCoord.x)); }");
  EXPECT_EQ(watched(host, {pipeline, Watch::Kind::nans}).nans.at(0).line, 3);
  EXPECT_EQ(host.red(pipeline), 1);
}

TEST(Reconfiguring, RefusesAConstantThatLeavesAnArrayNoElements) {
  Host host;
  const Pipeline pipeline = host.load(
      "a.frag",
      red_shader(
          "f()",
          "layout(constant_id = 1) const int n = 2; float f() { float a[n]; a[0] = 0.5; return a[0]; }"));
  host.runtime.choose(pipeline, {.constants = {{"n", -1}}});
  EXPECT_EQ(host.complaint(pipeline).code, "bad-specialization");
  EXPECT_EQ(host.red(pipeline), 0.5F);
}

TEST(Probe, SaysWhyItIsOff) {
  Host host(without_device_addresses);
  const Pipeline pipeline = host.load("a.frag", red_shader("0.5"), {.layout = HostLayout{}});
  EXPECT_TRUE(contains(watched(host, {pipeline}).errors.at(0).message, "names no spare set"));
  EXPECT_EQ(host.red(pipeline), 0.5F);
}

TEST(NanWatch, KeepsSayingWhyItIsOffAfterItHasWorked) {
  Host host(without_device_addresses);
  const Pipeline pipeline = host.load("a.frag", red_shader("0.5"), {.layout = HostLayout{.spare_set = 0}});
  EXPECT_TRUE(watched(host, {pipeline, Watch::Kind::nans}).errors.empty());
  host.runtime.set_layout({&pipeline, 1}, {});
  const WatchReport& report = Debugger(host.runtime).report();
  ASSERT_TRUE(host.until(pipeline, [&] { return !report.errors.empty(); }));
  for (int frame = 0; frame < 8; ++frame) {
    host.red(pipeline);
    EXPECT_TRUE(report.ready && report.errors.at(0).code == "probe-off");
  }
}

TEST(NanWatch, HasNoAnswerForAPipelineThatDoesNotDraw) {
  Host host;
  const Pipeline idle = host.load("idle.frag", red_shader("sqrt(-gl_FragCoord.x)"));
  const Pipeline drawn = host.load("drawn.frag", red_shader("0.5"));
  const Debugger debugger(host.runtime);
  debugger.watch(Watch{idle, Watch::Kind::nans});
  host.settle(drawn);
  host.settle(drawn);
  EXPECT_FALSE(debugger.report().ready);
}

TEST(NanWatch, NamesTheFirstLineAndPaintsOnlyWhatIsWritten) {
  Host host;
  const std::string root =
      "float root(float x) {\n  return sqrt(x);\n}\nfloat bad() { return 2.0 * root(-gl_FragCoord.x); }";
  const Pipeline pipeline = host.load("a.frag", red_shader("bad() + 0.25", root));
  const WatchReport report = watched(host, {pipeline, Watch::Kind::nans});
  ASSERT_EQ(report.nans.size(), 1);
  EXPECT_EQ(report.nans[0].line, 4);
  EXPECT_EQ(host.red(pipeline), 1);

  host.dir.write("a.frag", red_shader("isnan(bad()) ? 0.25 : 0.5", root));
  const Debugger debugger(host.runtime);
  EXPECT_TRUE(
      host.until(pipeline, [&] { return debugger.report().ready && debugger.report().nans.empty(); }));
  EXPECT_EQ(host.red(pipeline), 0.25F);
}

TEST(Preview, StandsForTheFileUntilItEndsAndLogsNothing) {
  Host host;
  const Pipeline pipeline = host.load("a.frag", red_shader("0.25"));
  host.runtime.files().preview(host.dir / "./a.frag", red_shader("0.5"));
  EXPECT_TRUE(host.shows(pipeline, 0.5F));
  host.runtime.files().preview(host.dir / "a.frag", red_shader("oops"));
  EXPECT_EQ(host.complaint(pipeline).line, 4);
  EXPECT_TRUE(host.log.empty());
  host.runtime.files().preview(host.dir / "a.frag", std::nullopt);
  EXPECT_TRUE(host.shows(pipeline, 0.25F));
  EXPECT_EQ(host.runtime.history().latest.size(), 4);
}

TEST(Reconfiguring, RebuildsForADefineOrAConstant) {
  Host host;
  const Pipeline pipeline =
      host.load("a.frag", red_shader("A + b", "layout(constant_id = 2) const int b = 1;"),
                {.defines = {{"A", "10"}}, .variants = {{"A", {"10", "20"}}}});
  host.runtime.choose(pipeline, {.constants = {{"b", 5}}});
  EXPECT_TRUE(host.shows(pipeline, 15));
  host.dir.write("a.frag", red_shader("A + 2 * b", "layout(constant_id = 3) const float b = 1;"));
  EXPECT_TRUE(host.shows(pipeline, 20));
  host.runtime.choose(pipeline, {.variants = {{"A", "20"}}});
  EXPECT_TRUE(host.shows(pipeline, 22));
  EXPECT_EQ(host.runtime.options(pipeline).defines.at(0).value, "10");
}

TEST(LateValidation, StillKeepsAnInvalidModuleFromTheDriver) {
  Host host;
  const Pipeline pipeline = host.load("a.frag", red_shader("0.25"));
  // OpIAdd on floats, which glslang lets pass.
  host.settle(pipeline);
  const int created = driver_calls().pipelines_created;
  host.dir.write(
      "a.frag",
      "#version 450\n#extension GL_EXT_spirv_intrinsics : enable\nspirv_instruction(id = 128) float "
      "add(float a, float b);\n"
      "layout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(add(gl_FragCoord.x, 1.0)); }");
  const Diagnostic complaint = host.complaint(pipeline);
  EXPECT_EQ(complaint.code, "validator");
  EXPECT_EQ(complaint.line, 5U);
  EXPECT_EQ(host.red(pipeline), 0.25F);
  EXPECT_EQ(driver_calls().pipelines_created, created);
}

}  // namespace
}  // namespace kiln::test
