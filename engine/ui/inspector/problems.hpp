// Gathers errors and warnings into one list. It needs no ImGui context.
#pragma once

#include <span>
#include <vector>

#include <kiln/runtime.hpp>

namespace kiln::inspector {

/// It points into the runtime and the host's diagnostics, so it lasts for one frame.
struct Problem {
  const Diagnostic* diagnostic = nullptr;
  /// Those that followed it.
  std::span<const Diagnostic> notes;
  /// One of the pipelines that have it. Null for the host's own.
  Pipeline pipeline;
};

/// Each once, however many pipelines share it, and errors first. `selected` is the first to claim one.
[[nodiscard]] std::vector<Problem> gather_problems(Runtime& runtime, Pipeline selected,
                                                   const Diagnostics& hosts);

/// "a.frag:3:7", without the parts that are unknown.
[[nodiscard]] std::string short_place(const Diagnostic& diagnostic);

}  // namespace kiln::inspector
