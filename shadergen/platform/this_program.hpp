// Where this process's program is, and what its environment holds.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace kiln::platform {

/// Between the entries of a variable such as PATH.
inline constexpr char path_list_separator = std::filesystem::path::preferred_separator == '/' ? ':' : ';';

/// With links resolved. Empty if the system does not say.
[[nodiscard]] std::filesystem::path executable_path();

/// The words that `main` was given, in UTF-8, which on Windows its own are not.
[[nodiscard]] std::vector<std::string> program_arguments(int count, const char* const* words);

/// In UTF-8.
[[nodiscard]] std::optional<std::string> environment_variable(const char* name);

}  // namespace kiln::platform
