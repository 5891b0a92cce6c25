#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <kiln/result.hpp>

namespace kiln::cli {

/// Each path with its bytes.
using NewFiles = std::vector<std::pair<std::filesystem::path, std::string>>;

/// Makes all the files and their folders, or none, so that the command can be tried again. If one exists, it
/// fails with "file-exists" and the `refusal`.
[[nodiscard]] Result<void> write_new_files(const NewFiles& files, std::string_view refusal);

/// One path to a line.
[[nodiscard]] std::string list_paths(const NewFiles& files);

}  // namespace kiln::cli
