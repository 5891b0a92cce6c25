// Splits glslang's info log into its messages.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/result.hpp>

namespace kiln::glsl {

/// From "ERROR: SOURCE:LINE: 'subject' : text".
struct LogEntry {
  Severity severity = Severity::error;
  /// In the text that glslang was given, or 0.
  std::uint32_t line = 0;
  /// A token, a term of glslang's such as "assign", or empty.
  std::string subject;
  std::string text;

  [[nodiscard]] bool mentions(std::string_view part) const { return text.find(part) != std::string::npos; }
  /// The text between the first `before` and the next `after`, or up to the end. Empty without a `before`.
  [[nodiscard]] std::string_view between(std::string_view before, std::string_view after) const;
};

/// Without its summaries.
[[nodiscard]] std::vector<LogEntry> read_log_entries(std::string_view log);

}  // namespace kiln::glsl
