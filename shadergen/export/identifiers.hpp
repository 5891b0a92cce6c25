// Turns a user's names into ones that C++ takes.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace kiln {

/// Each run of other characters becomes one underscore. A keyword or a well-known macro gets one at its end.
[[nodiscard]] std::string cpp_identifier(std::string_view name);

/// With its quotes.
[[nodiscard]] std::string cpp_string(std::string_view text);

class CppScope {
 public:
  /// `cpp_identifier(name)`, with a number if the scope has that already.
  std::string declare(std::string_view name);

 private:
  std::set<std::string> taken_;
};

}  // namespace kiln
