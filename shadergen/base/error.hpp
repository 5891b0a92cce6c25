#pragma once

#include <string>
#include <utility>

#include <kiln/result.hpp>

namespace kiln {

/// Converts to a failed Result of any type.
[[nodiscard]] tl::unexpected<Diagnostics> fail(std::string code, std::string message, std::string file = {},
                                               std::uint32_t line = 0);

/// Passes on the errors of a failed Result as those of another type.
template <class T>
[[nodiscard]] tl::unexpected<Diagnostics> errors_of(Result<T>& failed) {
  return tl::unexpected<Diagnostics>(std::move(failed.error()));
}

[[nodiscard]] bool has_errors(const Diagnostics& diagnostics);

/// Blames `file` for every diagnostic that names no file yet.
void blame(Diagnostics& diagnostics, const std::string& file);

}  // namespace kiln
