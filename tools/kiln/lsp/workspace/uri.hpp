#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace kiln::lsp {

/// Nothing unless it is a `file:` URI of an absolute path.
[[nodiscard]] std::optional<std::filesystem::path> path_of_uri(std::string_view uri);

/// The path must be absolute.
[[nodiscard]] std::string uri_of_path(const std::filesystem::path& path);

}  // namespace kiln::lsp
