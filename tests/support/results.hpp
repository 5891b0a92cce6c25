#pragma once

#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#include <kiln/result.hpp>

namespace kiln::test {

/// The value. On an error it throws the diagnostics, which GoogleTest reports as the test's failure.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(to_string(result.error()));
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// The first error. It throws if there is none.
template <class T>
Diagnostic error_of(const Result<T>& result) {
  if (!result) {
    for (const Diagnostic& diagnostic : result.error()) {
      if (diagnostic.severity == Severity::error) return diagnostic;
    }
  }
  throw std::runtime_error("an error was expected");
}

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

}  // namespace kiln::test
