#include "shadergen/passes/instrument/probe.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/shadergen/passes/instrument/source.hpp"
#include "tests/support/gpu.hpp"

namespace kiln::test {
namespace {

using Numbers = std::vector<std::uint32_t>;

/// The code starts on line 2, and sees `zero`, which the compiler cannot know.
spirv::Module shader_to_probe(const std::string& code, const CompileOptions& options = {}) {
  return module_of(
      "a.comp", "layout(local_size_x = 4) in; layout(binding = 0) buffer B { uint zero, result; }; " + code,
      options);
}

/// `count` lines, each of which gives `n` a new value.
std::string lines_of_steps(int count) {
  std::string code;
  for (int line = 0; line < count; ++line) code += fmt::format("\nn = n * 3u + {}u;", line);
  return code;
}

/// The first component of each run that was recorded, for the line's first value of that name.
Numbers runs_at(const ProbeTrace& trace, std::uint32_t line, std::string_view name) {
  Numbers runs;
  const auto value = std::ranges::find_if(
      trace.values, [&](const ProbedValue& one) { return one.line == line && one.name == name; });
  if (value == trace.values.end()) return runs;
  for (const auto& run : value->runs) runs.push_back(static_cast<std::uint32_t>(run[0]));
  return runs;
}

instrument::ProbeReading run_probed(const instrument::ProbeMap& map, const spirv::Module& module,
                                    const Target& target = {}) {
  const Bytes trace(instrument::trace_words * sizeof(std::uint32_t));
  const std::vector<Bytes> buffers = run_compute(
      finished(module, target), {.resources = {{.binding = 0, .bytes = Bytes(8)},
                                               {.binding = instrument::report_binding, .bytes = trace}}});
  return instrument::read_probe(map, from_bytes<std::uint32_t>(buffers[1]));
}

struct ProbedBatches : testing::TestWithParam<bool> {
  static ProbeTrace trace_of(const std::string& code, const CompileOptions& options = {}) {
    spirv::Module module = shader_to_probe(code, options);
    const instrument::ProbeMap map = must(instrument::add_probe(
        module, {.entry_point = "main", .stage = Stage::compute}, {.large_batches = GetParam()}));
    const instrument::ProbeReading reading = run_probed(map, module, options.target);
    EXPECT_FALSE(reading.is_broken_off);
    EXPECT_EQ(reading.trace.invocations, 1);
    return reading.trace;
  }
};

TEST_P(ProbedBatches, HoldEveryValueOfAShaderThatFillsSeveral) {
  const int lines = GetParam() ? 600 : 80;
  const ProbeTrace trace = trace_of("void main() { uint n = zero;" + lines_of_steps(lines) + "}");
  ASSERT_EQ(trace.values.size(), 1 + lines);
  std::uint32_t n = 0;
  for (int line = 0; line < lines; ++line)
    ASSERT_EQ(trace.values[1 + line].runs.at(0).at(0), n = n * 3 + line) << line;
}

TEST_P(ProbedBatches, KeepTheOrderOfRunsThroughCallsBranchesAndEarlyExits) {
  const std::string code = R"(uint note(uint n) { return n; }
    uint find(uint n) { for (uint i = 0;; ++i) { if (i == n) return note(100 + i); note(i); } }
    void main() {
      for (uint k = zero; k < 5; ++k) {
        switch (k) { case 0: note(10); case 1: note(11); break; case 2: continue; default: find(k - 2); }
        if (k == 1) note(20); else if (k == 4) break; else note(21);
      }
      do note(30); while (zero != 0);
    })";
  const Numbers expected{10, 11, 21, 11, 20, 0, 101, 21, 0, 1, 102, 30};
  EXPECT_EQ(runs_at(trace_of(code), 2, "return"), expected);
  EXPECT_EQ(runs_at(trace_of(code, {.target = {.vulkan = {1, 0}}}), 2, "return"), expected);
}

TEST_P(ProbedBatches, CountTheRunsInAndOutOfLoopsTogether) {
  const ProbeTrace trace = trace_of(R"(uint note(uint n) { return n; }
    void main() { note(7); for (uint i = zero; i < 5000; ++i) note(i); note(8); })");
  const ProbedValue& noted = trace.values.at(0);
  EXPECT_EQ(noted.run_count, 5002);
  ASSERT_EQ(noted.runs.size(), max_probed_runs);
  EXPECT_EQ(noted.runs.front()[0], 7);
  EXPECT_EQ(noted.runs.back()[0], max_probed_runs - 2);
}

TEST_P(ProbedBatches, HoldABranchThatALongLoopTakesLate) {
  const ProbeTrace trace =
      trace_of("void main() { for (uint i = zero; i < 9000; ++i) if (i % 4000 == 3999)\nresult = i; }");
  EXPECT_EQ(runs_at(trace, 3, "result"), (Numbers{3999, 7999}));
  EXPECT_FALSE(trace.truncated);
}

INSTANTIATE_TEST_SUITE_P(SmallAndLarge, ProbedBatches, testing::Bool());

/// Those that the driver will compile, once it has inlined every call.
std::size_t buffer_stores_in(const spirv::Index& index, spirv::Id function) {
  std::size_t stores = 0;
  for (const spirv::Instruction instruction : index.function(function)->code) {
    if (instruction.op() == spirv::Op::FunctionCall) stores += buffer_stores_in(index, instruction[3]);
    if (instruction.op() == spirv::Op::Store &&
        index.storage_of(instruction[1]) == spirv::StorageClass::StorageBuffer)
      ++stores;
  }
  return stores;
}

TEST(ProbeGrowth, LargeBatchesTakeOneStoreForHundredsOfValues) {
  spirv::Module module = shader_to_probe("uint steps(uint n) {" + lines_of_steps(999) +
                                         "return n; }\nvoid main() { steps(steps(steps(zero))); }");
  must(instrument::add_probe(module, {.entry_point = "main", .stage = Stage::compute},
                             {.large_batches = true}));
  const spirv::Index index(module);
  EXPECT_LE(buffer_stores_in(index, module[spirv::Section::entry_points].at(0)[2]), 3000 / 200);
}

TEST(ProbeGrowth, AFullLogKeepsItsStartAndItsCounts) {
  spirv::Module module =
      shader_to_probe("void main() { uint n = zero; for (uint i = 0; i < 50; ++i)\nn += i;\nresult = n; }");
  instrument::ProbeMap map =
      must(instrument::add_probe(module, {.entry_point = "main", .stage = Stage::compute}, {}));
  // Filling a real log would take a shader that is slow to compile.
  const spirv::Index index(module);
  spirv::Rewriter rewriter(module, index);
  for (const spirv::Instruction global : module[spirv::Section::globals]) {
    if (global.op() == spirv::Op::Constant && global[3] == map.usable_rows) rewriter.set_word(global, 3, 20);
  }
  map.usable_rows = 20;
  const ProbeTrace trace = run_probed(map, module).trace;
  EXPECT_TRUE(trace.truncated);
  const Numbers sums = runs_at(trace, 3, "n");
  ASSERT_GT(sums.size(), 3);
  for (std::uint32_t i = 0; i < sums.size(); ++i) EXPECT_EQ(sums[i], i * (i + 1) / 2);
  EXPECT_EQ(std::ranges::find(trace.values, 3U, &ProbedValue::line)->run_count, 50);
  EXPECT_EQ(runs_at(trace, 4, "result"), Numbers{});
}

}  // namespace
}  // namespace kiln::test
