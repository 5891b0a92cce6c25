#pragma once

#include <string>
#include <string_view>

#include <kiln/result.hpp>

namespace kiln::cli {

/// "gcc" or "msvc". Returns false for any other.
[[nodiscard]] bool set_error_format(std::string_view name);

/// A line for each, in the format that was set, and under it the source with a caret if it has a column.
[[nodiscard]] std::string format_diagnostics(const Diagnostics& diagnostics);

/// glslc's -w and -Werror.
struct WarningFlags {
  bool silent = false;
  bool fatal = false;

  /// Returns whether an error is left.
  bool apply(Diagnostics& diagnostics) const;
};

}  // namespace kiln::cli
