// Explains and repairs SPIR-V from any compiler. Any words are safe to pass, from any number of threads.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <kiln/finding.hpp>
#include <kiln/target.hpp>

namespace kiln {

/// From the result of `check`.
[[nodiscard]] Verdict verdict_of(std::span<const Finding> findings);

/// From Fixed::notes, Shader::warnings, or the errors of a compile.
[[nodiscard]] Verdict verdict_of(std::span<const Diagnostic> diagnostics);

/// Everything that keeps the module from the target, with SPIRV-Tools' complaint last. That it lists no error
/// does not make the module legal: ask `verdict_of`.
[[nodiscard]] std::vector<Finding> check(std::span<const std::uint32_t> words, const Target& target = {});

struct Fixed {
  std::vector<std::uint32_t> words;
  /// A note for each repair, and any warnings.
  Diagnostics notes;
};

/// Repairs and retargets without changing results or host-visible offsets, or else fails. The result is
/// legal, unless `verdict_of(notes)` is `unchecked`. A clean module comes back word for word.
[[nodiscard]] Result<Fixed> fix(std::span<const std::uint32_t> words, const Target& target = {});

}  // namespace kiln
