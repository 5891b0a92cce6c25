#pragma once

#include <string>

#include <fmt/core.h>

namespace kiln::graph {

/// What is wrong with the node in hand. It unwinds as far as the loop over nodes, and never leaves the
/// folder.
struct Fault {
  std::string code;
  std::string message;
};

template <class... Arguments>
[[noreturn, gnu::cold]] void reject(const char* code, fmt::format_string<Arguments...> text,
                                    Arguments&&... arguments) {
  throw Fault{code, fmt::vformat(text, fmt::make_format_args(arguments...))};
}

}  // namespace kiln::graph
