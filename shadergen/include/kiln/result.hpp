// How Kiln reports trouble. Nothing in its libraries throws at a caller, prints or exits.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <tl/expected.hpp>

#include <kiln/codes.hpp>

namespace kiln {

enum class Severity : std::uint8_t { note, warning, error };

struct Diagnostic {
  Severity severity = Severity::error;
  /// Stable across releases, unlike the message: compare it with one of `codes`.
  std::string code;
  std::string message;
  /// Empty when no file is to blame.
  std::string file;
  /// From 1, or 0 when the whole file is meant.
  std::uint32_t line = 0;
  /// From 1, in bytes, or 0 when the whole line is meant.
  std::uint32_t column = 0;
  /// One past the last byte that is meant, on the same line. 0 when `column` is.
  std::uint32_t end_column = 0;
  /// That line as the compiler read it, without its end, for a caret to stand under. It may be empty.
  std::string source_line;

  bool operator==(const Diagnostic&) const = default;
};

using Diagnostics = std::vector<Diagnostic>;

/// A value, or diagnostics of which at least one is an error.
template <class T>
using Result = tl::expected<T, Diagnostics>;

[[nodiscard]] bool has_code(const Diagnostics& diagnostics, DiagnosticCode code);

/// `file:line: error: message`, without the parts that are unknown and without a newline.
[[nodiscard]] std::string to_string(const Diagnostic& diagnostic);

/// One diagnostic to a line, each ending in a newline.
[[nodiscard]] std::string to_string(const Diagnostics& diagnostics);

}  // namespace kiln
