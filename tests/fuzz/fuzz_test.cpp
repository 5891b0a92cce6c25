// A short, seeded run of every fuzz target, which needs no libFuzzer.
#include <algorithm>

#include <gtest/gtest.h>

#include "tests/fuzz/targets.hpp"

namespace kiln::fuzz {
namespace {

void splice(std::string& bytes, std::minstd_rand& random) {
  const std::string piece = bytes.substr(random() % (bytes.size() + 1), 1 + random() % 12);
  const std::size_t at = random() % (bytes.size() + 1);
  const std::size_t removed = random() % 3 == 0 ? 0 : piece.size();
  const std::string choices[] = {piece, "", std::string(1, static_cast<char>(random()))};
  bytes.replace(at, removed, choices[random() % 3]);
}

class Fuzz : public testing::TestWithParam<Parser> {};

TEST_P(Fuzz, TakesSeedsAndSurvivesMutants) {
  const Parser& parser = GetParam();
  const Seeds seeds = parser.seeds();
  ASSERT_TRUE(std::ranges::any_of(seeds, parser.run));
  std::minstd_rand random(1);
  int refused = 0;
  for (int round = 0; round < 400; ++round) {
    std::string mutant = seeds[random() % seeds.size()];
    for (int edits = 1 + round % 3; edits > 0; --edits)
      parser.mutate(mutant, random, [&](std::string& bytes) { splice(bytes, random); });
    SCOPED_TRACE(mutant);
    EXPECT_NO_THROW(refused += parser.run(mutant) ? 0 : 1);
  }
  EXPECT_LT(refused, 400);
}

INSTANTIATE_TEST_SUITE_P(Parsers, Fuzz, testing::ValuesIn(all_parsers()),
                         [](const auto& tested) { return std::string(tested.param.name); });

}  // namespace
}  // namespace kiln::fuzz
