// Explains and repairs SPIR-V from any compiler. Any words are safe to pass, from any number of threads.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <kiln/result.hpp>
#include <kiln/target.hpp>

namespace kiln {

struct Finding {
  /// An error is a fault. A warning says what went unchecked, or what may go wrong later.
  Severity severity = Severity::error;
  /// Stable across releases. docs/diagnostics.md lists them.
  std::string code;
  /// The VUID, or else the part of a specification.
  std::string rule;
  /// What is at fault, such as "'colour' (%12)" or an extension's name. Empty for the whole module.
  std::string object;
  std::string message;
  /// What `fix` does about it. Empty when it cannot be repaired.
  std::string repair;

  bool operator==(const Finding&) const = default;
};

enum class Verdict : std::uint8_t {
  legal,
  /// No fault was found, but the module is newer than Kiln's tables or its SPIRV-Tools, so it may have one.
  /// A warning says which newer library would tell.
  unchecked,
  faulty,
};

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
