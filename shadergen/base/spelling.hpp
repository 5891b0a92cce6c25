#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <kiln/result.hpp>

namespace kiln {

[[nodiscard]] std::string_view to_string(Severity severity);

/// The fewest letters to insert, delete or replace.
[[nodiscard]] std::size_t edit_distance(std::string_view from, std::string_view to);

/// Ends a message about a wrong name: "; did you mean 'x'?" if a valid one is close, else the nearest few.
/// Empty when there are none.
[[nodiscard]] std::string suggest(std::string_view wrong, const std::vector<std::string>& valid);

/// Whether the name is close enough to the valid one to be a slip of the pen.
[[nodiscard]] bool is_near_miss(std::string_view wrong, std::string_view valid);

/// Lower case without underscores, so that "timeDelta" and "time_delta" are one name.
[[nodiscard]] std::string fold_name(std::string_view name);

}  // namespace kiln
