// What may be claimed of a host's fragments on a GPU, which need not run them in order.
#include <gtest/gtest.h>

#include "engine/debug/fragment_fates.hpp"
#include "tests/engine/debug/layers.hpp"

namespace kiln::test {
namespace {

std::string fates_of(std::initializer_list<float> depths, const debug::FateEvidence& evidence) {
  ProbeTrace trace;
  for (const float depth : depths) trace.all.push_back({.depth = depth});
  debug::settle_fates(evidence, trace);
  return fate_initials(trace);
}

constexpr FragmentTests reversed_depth{.depth_compare = VK_COMPARE_OP_GREATER, .writes_depth = true};

TEST(FatesOutOfOrder, FollowDepthsThatDiffer) {
  EXPECT_EQ(fates_of({0.2F, 0.7F, 0.5F}, {.tests = reversed_depth, .tests_early = true}), "hsh");
}

TEST(FatesOutOfOrder, AreUnknownAmongEqualDepths) {
  EXPECT_EQ(fates_of({0.2F, 0.7F, 0.7F}, {.tests = reversed_depth, .tests_early = true}), "huu");
}

TEST(FatesOutOfOrder, AreKnownWithNoDepthTestOnlyForALoneFragment) {
  EXPECT_EQ(fates_of({0.2F}, {.tests = FragmentTests{}}), "s");
  EXPECT_EQ(fates_of({0.2F, 0.7F}, {.tests = FragmentTests{}}), "uu");
}

TEST(FatesOutOfOrder, AreUnknownUnderAlphaToCoverage) {
  EXPECT_EQ(fates_of({0.2F}, {.tests = FragmentTests{.alpha_to_coverage = true}}), "u");
}

TEST(FatesOutOfOrder, FollowTheAttachmentOfIds) {
  FragmentIdRequest::Kept kept{.count = {1}};
  kept.samples[0] = {2, 0, 0, 1};
  EXPECT_EQ(fates_of({0.5F, 0.5F, 0.5F}, {.tests = FragmentTests{}, .kept = &kept}), "hsh");
}

}  // namespace
}  // namespace kiln::test
