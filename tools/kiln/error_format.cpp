#include "tools/kiln/error_format.hpp"

#include <utility>

#include <fmt/core.h>

#include "shadergen/base/error.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/platform/system.hpp"
#include "shadergen/platform/this_program.hpp"

namespace kiln::cli {
namespace {

bool for_visual_studio = false;

bool wants_colour() {
  return platform::standard_error_is_terminal() && platform::environment_variable("TERM") != "dumb" &&
         platform::environment_variable("NO_COLOR").value_or("").empty();
}

/// The severity is in bold, and in the colour that GCC gives it.
std::string in_colour(Diagnostic diagnostic) {
  const int colour = diagnostic.severity == Severity::error     ? 31
                     : diagnostic.severity == Severity::warning ? 35
                                                                : 36;
  const std::string message = std::exchange(diagnostic.message, {});
  const std::string severity = fmt::format("{}: ", to_string(diagnostic.severity));
  std::string place = to_string(diagnostic);
  place.resize(place.size() - severity.size());
  return fmt::format("{}\x1b[1;{}m{}\x1b[0m{}\n", place, colour, severity, message);
}

}  // namespace

bool set_error_format(std::string_view name) {
  for_visual_studio = name == "msvc";
  return for_visual_studio || name == "gcc";
}

std::string format_diagnostics(const Diagnostics& diagnostics) {
  std::string text;
  if (!for_visual_studio) {
    if (diagnostics.empty() || !wants_colour()) return to_string(diagnostics);
    for (const Diagnostic& diagnostic : diagnostics) text += in_colour(diagnostic);
    return text;
  }
  for (const auto& [severity, code, message, file, line, column, end_column, source_line] : diagnostics) {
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
