#pragma once

#include <algorithm>

#include <kiln/result.hpp>

namespace kiln {

/// Appends those that the list does not have yet.
inline void add_once(Diagnostics& list, const Diagnostics& more) {
  for (const Diagnostic& diagnostic : more) {
    if (std::ranges::count(list, diagnostic) == 0) list.push_back(diagnostic);
  }
}

}  // namespace kiln
