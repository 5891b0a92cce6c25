#include "tools/kiln/error_format.hpp"

#include <utility>

#include <fmt/core.h>

#include "shadergen/base/error.hpp"
#include "shadergen/base/excerpt.hpp"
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

/// The severity and the caret are in bold, and in the colour that GCC gives that severity.
std::string for_gcc(Diagnostic diagnostic, bool in_colour) {
  const int colour = diagnostic.severity == Severity::error     ? 31
                     : diagnostic.severity == Severity::warning ? 35
                                                                : 36;
  const std::string bold = in_colour ? fmt::format("\x1b[1;{}m", colour) : "";
  const std::string_view plain = in_colour ? "\x1b[0m" : "";
  const std::string message = std::exchange(diagnostic.message, {});
  const std::string severity = fmt::format("{}: ", to_string(diagnostic.severity));
  std::string place = to_string(diagnostic);
  place.resize(place.size() - severity.size());
  return fmt::format("{}{}{}{}{}\n{}", printable(place), bold, severity, plain, printable(message),
                     excerpt_of(diagnostic, bold, plain));
}

std::string for_msvc(const Diagnostic& diagnostic) {
  const std::string heading =
      fmt::format("{}{}: {} {}: {}\n", diagnostic.file.empty() ? "kiln" : diagnostic.file,
                  diagnostic.line == 0 ? "" : fmt::format("({})", diagnostic.line),
                  to_string(diagnostic.severity), diagnostic.code, diagnostic.message);
  return printable(heading) + excerpt_of(diagnostic);
}

}  // namespace

bool set_error_format(std::string_view name) {
  for_visual_studio = name == "msvc";
  return for_visual_studio || name == "gcc";
}

std::string format_diagnostics(const Diagnostics& diagnostics) {
  std::string text;
  const bool in_colour = !diagnostics.empty() && wants_colour();
  for (const Diagnostic& diagnostic : diagnostics)
    text += for_visual_studio ? for_msvc(diagnostic) : for_gcc(diagnostic, in_colour);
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
