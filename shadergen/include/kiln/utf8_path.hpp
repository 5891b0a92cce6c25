// Paths to and from text. Wherever Kiln holds a path as text, as in a diagnostic or a pack, that is UTF-8.
// On Windows, std::filesystem::path's own conversions use the program's code page instead, and throw.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace kiln {

/// Where paths are not bytes, what is not UTF-8 becomes U+FFFD.
[[nodiscard]] std::filesystem::path utf8_path(std::string_view text);

/// With `/` between folders on every system, so that messages and stored names are the same on all.
[[nodiscard]] std::string to_utf8(const std::filesystem::path& path);

}  // namespace kiln
