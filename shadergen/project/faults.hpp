#pragma once

#include <algorithm>
#include <string>
#include <utility>

#include "shadergen/base/add_once.hpp"
#include "shadergen/base/error.hpp"
#include "shadergen/project/description.hpp"

namespace kiln::project {

/// Collects what is wrong with one file, so that a user sees it all at once.
struct Faults {
  static constexpr std::size_t most = 50;

  void add(std::string code, std::uint32_t line, std::string message) {
    if (found.size() < most)
      found.push_back({Severity::error, std::move(code), std::move(message), file, line});
  }

  /// At the place that gives the parameter, which may be in another file.
  void add(std::string code, const ParameterSpec& parameter, std::string message) {
    if (found.size() >= most) return;
    add(std::move(code), parameter.line, std::move(message));
    if (!parameter.file.empty()) found.back().file = parameter.file;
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

}  // namespace kiln::project
