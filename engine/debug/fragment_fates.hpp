// Works out what became of the fragments that ran at a pixel. What cannot be known stays unknown.
#pragma once

#include <kiln/debug.hpp>

namespace kiln::debug {

struct FateEvidence {
  std::optional<FragmentTests> tests;
  /// Only fragments that passed the depth and stencil tests have run.
  bool tests_early = false;
  /// The shader writes gl_SampleMask.
  bool masks_samples = false;
  /// Fragments run in the order of their primitives. Vulkan promises only that they are written in it.
  bool runs_in_order = false;
  /// Null, or with no samples, unless the host has an attachment for ids.
  const FragmentIdRequest::Kept* kept = nullptr;
  Transparency transparency = Transparency::none;
};

/// Settles the fates of the trace's fragments, and sets its samples and its caveat. Returns the position,
/// from 0, of the topmost fragment that shows, or else of the likeliest. There must be one at least.
std::size_t settle_fates(const FateEvidence& evidence, ProbeTrace& trace);

}  // namespace kiln::debug
