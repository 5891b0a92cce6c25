#include <algorithm>

#include <fmt/core.h>

#include "shadergen/base/error.hpp"
#include "shadergen/base/spelling.hpp"

namespace kiln {

std::string to_string(const Diagnostic& diagnostic) {
  std::string place = diagnostic.file;
  if (!place.empty()) place += diagnostic.line == 0 ? ": " : fmt::format(":{}: ", diagnostic.line);
  return fmt::format("{}{}: {}", place, to_string(diagnostic.severity), diagnostic.message);
}

std::string to_string(const Diagnostics& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += to_string(diagnostic) + '\n';
  return text;
}

tl::unexpected<Diagnostics> fail(std::string code, std::string message, std::string file,
                                 std::uint32_t line) {
  return tl::unexpected<Diagnostics>(Diagnostics{
      {.code = std::move(code), .message = std::move(message), .file = std::move(file), .line = line}});
}

bool has_code(const Diagnostics& diagnostics, DiagnosticCode code) {
  return std::ranges::any_of(diagnostics,
                             [&](const Diagnostic& diagnostic) { return diagnostic.code == code; });
}

bool has_errors(const Diagnostics& diagnostics) {
  return std::ranges::find(diagnostics, Severity::error, &Diagnostic::severity) != diagnostics.end();
}

void blame(Diagnostics& diagnostics, const std::string& file) {
  for (Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.file.empty()) diagnostic.file = file;
  }
}

}  // namespace kiln
