#pragma once

#include <string>
#include <utility>

#include "shadergen/base/error.hpp"

namespace kiln::scene {

/// Collects what is wrong with one file, so that a user sees it all at once.
struct Faults {
  static constexpr std::size_t most = 50;

  void add(std::string code, std::uint32_t line, std::string message, Severity severity = Severity::error) {
    if (found.size() < most) found.push_back({severity, std::move(code), std::move(message), file, line});
  }

  /// `value`, unless there was an error.
  template <class T>
  [[nodiscard]] Result<T> unless_any(T value) {
    if (has_errors(found)) return tl::unexpected(std::move(found));
    return value;
  }

  std::string file;
  Diagnostics found;
};

}  // namespace kiln::scene
