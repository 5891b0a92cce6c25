// The one exception that Kiln throws. It unwinds deep recursion within a front end, which catches it and
// returns a Result. No caller of the libraries ever sees it.
#pragma once

#include <type_traits>
#include <utility>

#include <fmt/core.h>

#include <kiln/result.hpp>

namespace kiln {

struct Refusal {
  Diagnostic diagnostic;
};

template <class... Arguments>
[[noreturn, gnu::cold]] void refuse(const char* code, fmt::format_string<Arguments...> format,
                                    Arguments&&... arguments) {
  throw Refusal{{.code = code, .message = fmt::vformat(format, fmt::make_format_args(arguments...))}};
}

/// The value, or else it throws the first error.
template <class T>
T or_refuse(Result<T> result) {
  if (!result) throw Refusal{std::move(result.error().front())};
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

}  // namespace kiln
