#include "tools/kiln/error_format.hpp"

#include <fmt/core.h>

#include "shadergen/base/error.hpp"
#include "shadergen/base/spelling.hpp"

namespace kiln::cli {
namespace {

bool for_visual_studio = false;

}  // namespace

bool set_error_format(std::string_view name) {
  for_visual_studio = name == "msvc";
  return for_visual_studio || name == "gcc";
}

std::string format_diagnostics(const Diagnostics& diagnostics) {
  if (!for_visual_studio) return to_string(diagnostics);
  std::string text;
  for (const auto& [severity, code, message, file, line, column] : diagnostics) {
    text += fmt::format("{}{}: {} {}: {}\n", file.empty() ? "kiln" : file,
                        line == 0 ? "" : fmt::format("({})", line), to_string(severity), code, message);
  }
  return text;
}

bool WarningFlags::apply(Diagnostics& diagnostics) const {
  // A note belongs to what stands before it.
  Diagnostics kept;
  bool after_error = false;
  for (Diagnostic& diagnostic : diagnostics) {
    if (fatal && !silent && diagnostic.severity == Severity::warning) diagnostic.severity = Severity::error;
    if (diagnostic.severity != Severity::note) after_error = diagnostic.severity == Severity::error;
    if (!silent || after_error) kept.push_back(std::move(diagnostic));
  }
  diagnostics = std::move(kept);
  return has_errors(diagnostics);
}

}  // namespace kiln::cli
