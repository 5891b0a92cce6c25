// What the most used built-in names are for. Glslang knows their types, but not this.
#pragma once

#include <string_view>
#include <vector>

namespace kiln::language {

struct BuiltInDoc {
  /// "mix(x, y, a)", or a variable's name.
  std::string_view usage;
  std::string_view summary;
};

/// Both parts are empty for a name that has none.
[[nodiscard]] BuiltInDoc doc_of_built_in(std::string_view name);

/// For the overload with so many parameters. None if they are not known.
[[nodiscard]] std::vector<std::string_view> parameter_names(std::string_view function, std::size_t count);

}  // namespace kiln::language
