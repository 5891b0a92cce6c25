// The one exception that Kiln throws. It unwinds deep recursion within a front end, which catches it and
// returns a Result. No caller of the libraries ever sees it.
#pragma once

#include <fmt/core.h>

#include <kiln/result.hpp>

namespace kiln {

struct Refusal {
  Diagnostic diagnostic;
};

template <class... Arguments>
[[noreturn, gnu::cold]] void refuse(DiagnosticCode code, fmt::format_string<Arguments...> format,
                                    Arguments&&... arguments) {
  throw Refusal{{.code = code, .message = fmt::vformat(format, fmt::make_format_args(arguments...))}};
}

}  // namespace kiln
