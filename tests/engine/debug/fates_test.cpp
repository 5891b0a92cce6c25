// What may be claimed of a host's fragments on a GPU, which need not run them in order.
#include <gtest/gtest.h>

#include "engine/debug/fragment_fates.hpp"
#include "shadergen/passes/instrument/tracing.hpp"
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

/// The first to run is on top, and the farthest that was taken has this depth.
FragmentIdRequest::Kept blended_under_the_first(float greatest_depth) {
  FragmentIdRequest::Kept kept{.count = {1}};
  kept.samples[0] = {0, greatest_depth, instrument::max_fragment_id - 1, 1};
  return kept;
}

TEST(FatesOutOfOrder, MayBeBlendedUnderOneThatRanEarlier) {
  const FragmentIdRequest::Kept kept = blended_under_the_first(0.6F);
  const FragmentTests tests{.depth_compare = VK_COMPARE_OP_LESS_OR_EQUAL};
  EXPECT_EQ(fates_of({0.2F, 0.6F, 0.7F, 0.4F}, {.tests = tests, .kept = &kept}), "sbhb");
}

TEST(FatesOutOfOrder, AreUnknownWhereBlendedOnesWriteTheirDepths) {
  const FragmentIdRequest::Kept kept = blended_under_the_first(0.6F);
  const FragmentTests tests{.depth_compare = VK_COMPARE_OP_LESS_OR_EQUAL, .writes_depth = true};
  EXPECT_EQ(fates_of({0.2F, 0.7F, 0.4F}, {.tests = tests, .kept = &kept}), "shu");
}

TEST(FatesOutOfOrder, AreLookedThroughToOneThatRanLater) {
  const FragmentIdRequest::Kept kept = blended_under_the_first(0.5F);
  ProbeTrace trace;
  for (const float light : {0.0F, 0.0F, 1.0F})
    trace.all.push_back({.depth = 0.5F, .colour = std::array{light, light, light, light}});
  EXPECT_EQ(debug::settle_fates(
                {.tests = FragmentTests{}, .kept = &kept, .transparency = Transparency::all_zero}, trace),
            2);
}

}  // namespace
}  // namespace kiln::test
