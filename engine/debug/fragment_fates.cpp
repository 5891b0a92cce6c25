#include "engine/debug/fragment_fates.hpp"

#include <algorithm>

#include "shadergen/passes/instrument/tracing.hpp"

namespace kiln::debug {
namespace {

using Fragments = std::vector<ProbedInvocation>;

bool prefers_less(VkCompareOp op) { return op == VK_COMPARE_OP_LESS || op == VK_COMPARE_OP_LESS_OR_EQUAL; }
bool prefers_greater(VkCompareOp op) {
  return op == VK_COMPARE_OP_GREATER || op == VK_COMPARE_OP_GREATER_OR_EQUAL;
}

/// VkCompareOp has a bit each for less, equal and greater.
bool passes_depth_test(VkCompareOp op, float depth, float stored) {
  const VkCompareOp relation = depth < stored    ? VK_COMPARE_OP_LESS
                               : depth == stored ? VK_COMPARE_OP_EQUAL
                                                 : VK_COMPARE_OP_GREATER;
  return (op & relation) != 0;
}

float tested_depth(const ProbedInvocation& fragment) {
  return std::clamp(fragment.depth.value_or(0), 0.0F, 1.0F);
}

/// The last to pass, if each that passes writes its depth and the first passes. If all were discarded, the
/// one that would have been. With none, the last of all.
std::size_t last_to_pass(const Fragments& fragments, VkCompareOp op) {
  const bool any_ended =
      std::ranges::count(fragments, Fate::discarded, &ProbedInvocation::fate) != std::ssize(fragments);
  std::optional<std::size_t> last;
  for (std::size_t at = 0; at < fragments.size(); ++at) {
    const ProbedInvocation& fragment = fragments[at];
    if (fragment.fate == Fate::discarded && any_ended) continue;
    if (!fragment.depth && op != VK_COMPARE_OP_ALWAYS) continue;
    if (!last || passes_depth_test(op, tested_depth(fragment), tested_depth(fragments[*last]))) last = at;
  }
  return last.value_or(fragments.size() - 1);
}

/// One sample of the attachment of ids. Positions count from 0, and are past the end if it took no fragment.
struct KeptSample {
  explicit KeptSample(const std::array<float, 4>& texel) : has_blended(texel[2] != 0) {
    top = static_cast<std::size_t>(texel[has_blended ? 3 : 0]) - 1;
    bottom = has_blended ? instrument::max_fragment_id - static_cast<std::size_t>(texel[2]) - 1 : top;
    greatest_depth = texel[1];
  }

  bool has_blended;
  /// The last fragment that it took, and the earliest to run of those that it took and has not replaced.
  std::size_t top = 0;
  std::size_t bottom = 0;
  /// Of those two, and of any that it took between them.
  float greatest_depth = 0;
};

/// The attachment names two of the stack. Others are in it if they passed the depth test, which depends on
/// their order if they write their depths.
void mark_blended(const KeptSample& sample, const FragmentTests& tests, bool covers_pixel, bool runs_in_order,
                  Fragments& fragments) {
  const bool is_tested = tests.depth_compare != VK_COMPARE_OP_ALWAYS;
  const bool can_tell =
      covers_pixel && !tests.has_other_tests && (!is_tested || prefers_less(tests.depth_compare));
  float stored = std::min(sample.greatest_depth, 1.0F);
  for (std::size_t at = sample.bottom; at < fragments.size(); ++at) {
    ProbedInvocation& fragment = fragments[at];
    if (fragment.fate == Fate::discarded) continue;
    Fate fate = Fate::blended;
    if (at != sample.bottom && at != sample.top) {
      const bool can_compare = can_tell && fragment.depth;
      if (can_compare && is_tested && tested_depth(fragment) > stored) continue;
      if (!can_compare || (is_tested && tests.writes_depth && !runs_in_order)) fate = Fate::unknown;
    }
    if (fragment.fate != Fate::blended) fragment.fate = fate;
    if (tests.writes_depth && runs_in_order) stored = std::min(stored, tested_depth(fragment));
  }
}

std::size_t settle_by_ids(const FateEvidence& evidence, ProbeTrace& trace) {
  const FragmentIdRequest::Kept& kept = *evidence.kept;
  const FragmentTests tests = evidence.tests.value_or(FragmentTests{.has_other_tests = true});
  Fragments& fragments = trace.all;
  const auto samples =
      std::span(kept.samples).first(std::min<std::size_t>(kept.count[0], kept.samples.size()));
  trace.samples = static_cast<std::uint32_t>(samples.size());
  for (ProbedInvocation& fragment : fragments) {
    if (fragment.fate != Fate::discarded) fragment.fate = Fate::hidden;
  }
  const bool are_alike = std::ranges::count(samples, samples[0]) == std::ssize(samples);
  for (const std::array<float, 4>& texel : samples) {
    const KeptSample sample(texel);
    if (evidence.runs_in_order ? sample.bottom != sample.top : sample.has_blended)
      mark_blended(sample, tests, are_alike, evidence.runs_in_order, fragments);
  }
  for (const std::array<float, 4>& texel : samples) {
    const KeptSample sample(texel);
    if (sample.top >= fragments.size()) continue;
    ++fragments[sample.top].samples;
    fragments[sample.top].fate = kept.texel_after == kept.texel_at_end ? Fate::seen : Fate::overdrawn;
  }
  if (std::ranges::count(fragments, Fate::unknown, &ProbedInvocation::fate) != 0)
    trace.caveat = "Those marked unknown may lie blended under the others, or be hidden.";

  const auto widest = std::ranges::max_element(fragments, {}, &ProbedInvocation::samples);
  if (widest->samples != 0) return static_cast<std::size_t>(widest - fragments.begin());
  return last_to_pass(fragments, tests.depth_compare);
}

/// With no attachment to ask, there are only the pipeline's state and the order in which fragments ran.
class FateReasoner {
 public:
  FateReasoner(const FateEvidence& evidence, ProbeTrace& trace) : evidence_(evidence), trace_(trace) {}

  std::size_t run() {
    const std::size_t front = last_to_pass(fragments_, order());
    if (fragments_[front].fate == Fate::discarded) return front;
    if (fragments_.size() > 1 && !fragments_.back().depth && !(all_passed_ && evidence_.runs_in_order)) {
      trace_.caveat = "There are too many to tell which is on top.";
      return front;
    }

    std::size_t rivals = 0;
    for (ProbedInvocation& fragment : fragments_) {
      if (&fragment == &fragments_[front] || fragment.fate == Fate::discarded || !fragment.depth) continue;
      if (!is_behind(fragment, fragments_[front])) {
        ++rivals;
      } else if (tests_ && tests_->samples == 1 && (all_passed_ || !tests_->blends)) {
        fragment.fate = tests_->blends ? Fate::blended : Fate::hidden;
      }
    }
    if (all_passed_ && rivals == 0) {
      fragments_[front].fate = Fate::seen;
      fragments_[front].samples = 1;
    }
    trace_.caveat = caveat(rivals != 0);
    return front;
  }

 private:
  /// Whether the pipeline's own depths decide among its fragments.
  [[nodiscard]] bool sorts_by_depth() const {
    return tests_ && tests_->writes_depth &&
           (prefers_less(tests_->depth_compare) || prefers_greater(tests_->depth_compare));
  }

  /// The test that finds the front fragment, or the likeliest.
  [[nodiscard]] VkCompareOp order() const {
    if (all_passed_ && evidence_.runs_in_order) return VK_COMPARE_OP_ALWAYS;
    if (sorts_by_depth()) return tests_->depth_compare;
    return tests_ || all_passed_ ? VK_COMPARE_OP_ALWAYS : VK_COMPARE_OP_LESS_OR_EQUAL;
  }

  [[nodiscard]] bool is_behind(const ProbedInvocation& fragment, const ProbedInvocation& front) const {
    if (all_passed_ && evidence_.runs_in_order) return true;
    if (!sorts_by_depth() || may_cover_nothing_ || (!all_passed_ && tests_->has_other_tests)) return false;
    return tested_depth(fragment) != tested_depth(front);
  }

  [[nodiscard]] std::string caveat(bool has_rivals) const {
    if (may_cover_nothing_) return "Kiln cannot see which samples a fragment's mask or alpha left it.";
    if (!all_passed_ && !tests_)
      return "Kiln does not know this pipeline's depth test, so it cannot tell which fragments passed.";
    if (!all_passed_) return "Kiln cannot see the depth and stencil buffers, so it cannot tell which passed.";
    const std::string unlisted =
        evidence_.tests_early ? "Fragments that failed the depth or stencil test are not listed. " : "";
    return unlisted +
           (has_rivals ? "This device may run fragments in any order, so Kiln cannot tell which is on top."
                       : "Kiln cannot see what other pipelines draw over it.");
  }

  const FateEvidence& evidence_;
  ProbeTrace& trace_;
  Fragments& fragments_ = trace_.all;
  const std::optional<FragmentTests>& tests_ = evidence_.tests;
  const bool may_cover_nothing_ = evidence_.masks_samples || (tests_ && tests_->alpha_to_coverage);
  /// The pixel has taken each fragment that was not discarded.
  const bool all_passed_ =
      !may_cover_nothing_ &&
      (evidence_.tests_early ||
       (tests_ && tests_->depth_compare == VK_COMPARE_OP_ALWAYS && !tests_->has_other_tests));
};

bool is_transparent(const ProbedInvocation& fragment, Transparency transparency) {
  if (!fragment.colour || transparency == Transparency::none) return false;
  if (transparency == Transparency::all_zero) return *fragment.colour == std::array<float, 4>{};
  return (*fragment.colour)[3] == 0 && !fragment.wrote_nan;
}

/// The corner of one sprite often lies over the middle of another, which is then what the pixel shows.
std::size_t look_through(const FateEvidence& evidence, std::size_t top, ProbeTrace& trace) {
  const Fragments& fragments = trace.all;
  if (!is_transparent(fragments[top], evidence.transparency)) return top;
  std::vector<std::size_t> showing;
  for (std::size_t at = fragments.size(); at-- > 0;) {
    if (fragments[at].fate == Fate::blended && !is_transparent(fragments[at], evidence.transparency))
      showing.push_back(at);
  }
  if (showing.empty()) return top;
  if (evidence.runs_in_order || showing.size() == 1) return showing.front();
  trace.caveat += trace.caveat.empty() ? "" : " ";
  trace.caveat +=
      "This device may run fragments in any order, so this is the nearest that shows, and may not be the "
      "topmost.";
  return std::ranges::min(showing, {}, [&](std::size_t at) { return tested_depth(fragments[at]); });
}

}  // namespace

std::size_t settle_fates(const FateEvidence& evidence, ProbeTrace& trace) {
  const bool has_ids = evidence.kept != nullptr && evidence.kept->count[0] != 0;
  return look_through(evidence,
                      has_ids ? settle_by_ids(evidence, trace) : FateReasoner(evidence, trace).run(), trace);
}

}  // namespace kiln::debug
