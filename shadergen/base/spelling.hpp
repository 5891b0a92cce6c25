#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kiln {

/// Ends a message about a wrong name: "; did you mean 'x'?" if a valid one is close, else the nearest few.
/// Empty when there are none.
[[nodiscard]] std::string suggest(std::string_view wrong, const std::vector<std::string>& valid);

/// Lower case without underscores, so that "timeDelta" and "time_delta" are one name.
[[nodiscard]] std::string fold_name(std::string_view name);

}  // namespace kiln
