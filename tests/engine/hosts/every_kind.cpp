// What a host can count on, whatever it builds. Each test goes through all the stages of the kind.
#include <algorithm>

#include <kiln/debug.hpp>
#include <kiln/utf8_path.hpp>

#include "tests/engine/hosts/host.hpp"
#include "tests/support/results.hpp"

namespace kiln::hosts {

TEST_P(EveryKind, AStructuralEditReplacesTheOldObjects) {
  Host host(GetParam());
  if (host.is_refused()) return;
  const int alive = Gpu::driver_objects().alive;
  float sum = host.first_sum();
  for (std::size_t stage = 0; stage < GetParam().stages.size(); ++stage) {
    host.save(stage, "float x = 1.5; return x * x;");
    ASSERT_TRUE(host.shows(sum += 0.75F));
    EXPECT_EQ(host.runtime().history().latest.back().road, Road::full);
  }
  host.settle();
  EXPECT_EQ(Gpu::driver_objects().alive, alive);
}

TEST_P(EveryKind, ANumberEditBuildsNothing) {
  Host host(GetParam());
  if (host.is_refused()) return;
  const int created = Gpu::driver_objects().created;
  float sum = host.first_sum();
  for (std::size_t stage = 0; stage < GetParam().stages.size(); ++stage) {
    for (const std::string number : {"3.5", "5.5"}) {
      host.save(stage, "float x = " + number + "; return x;");
      ASSERT_TRUE(host.shows(sum += 2));
      EXPECT_EQ(host.runtime().history().latest.back().road, Road::numbers);
    }
  }
  EXPECT_EQ(Gpu::driver_objects().created, created);
}

TEST_P(EveryKind, ABrokenSaveLeavesTheLastGoodOneDrawing) {
  Host host(GetParam());
  if (host.is_refused()) return;
  float sum = host.first_sum();
  for (std::size_t stage = 0; stage < GetParam().stages.size(); ++stage) {
    host.log.clear();
    host.save(stage, "return misspelt;");
    ASSERT_TRUE(host.shows(sum));
    ASSERT_FALSE(host.log.empty());
    EXPECT_EQ(host.log[0].file, to_utf8(host.term_file(stage)));
    EXPECT_EQ(host.log[0].line, 2U);

    host.save(stage, "float x = 1.5; return x + x;");
    ASSERT_TRUE(host.shows(sum += 1.5F));
  }
  EXPECT_EQ(to_string(host.runtime().status(host.pipeline).diagnostics), "");
}

TEST_P(EveryKind, TheProbeReadsAFragmentOrComputeShaderAndRefusesOthers) {
  Host host(GetParam());
  if (host.is_refused()) return;
  const int alive = Gpu::driver_objects().alive;
  const std::size_t last = GetParam().stages.size() - 1;
  const float sum = host.first_sum() + 0.75F;
  host.save(last, "float x = 1.5; float squared = x * x; return squared;");
  ASSERT_TRUE(host.shows(sum));

  const Debugger debugger(host.runtime());
  debugger.watch(Watch{host.pipeline});
  ASSERT_TRUE(host.shows(sum));
  const WatchReport& report = debugger.report();
  ASSERT_TRUE(report.ready);
  if (const std::string_view stage = GetParam().stages[last].stage; stage == "frag" || stage == "comp") {
    const auto squared = std::ranges::find(report.trace.values, "squared", &ProbedValue::name);
    ASSERT_NE(squared, report.trace.values.end()) << to_string(report.errors);
    EXPECT_EQ(squared->runs, (std::vector<std::vector<long double>>{{2.25}}));
  } else {
    EXPECT_TRUE(test::contains(to_string(report.errors), "fragment")) << to_string(report.errors);
  }

  debugger.watch(std::nullopt);
  EXPECT_TRUE(host.shows(sum));
  host.settle();
  EXPECT_EQ(Gpu::driver_objects().alive, alive);
}

}  // namespace kiln::hosts
