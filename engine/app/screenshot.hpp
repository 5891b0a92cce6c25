// The files that `kiln live` makes of its picture.
#pragma once

#include <filesystem>
#include <string_view>

#include <kiln/picture.hpp>
#include <kiln/result.hpp>

namespace kiln::app {

/// NAME-1 with the extension, or the first such name that is free in the current folder. NAME is the input's,
/// or for a kiln.toml its folder's.
[[nodiscard]] std::filesystem::path free_capture_name(const std::filesystem::path& input,
                                                      std::string_view extension);

/// Opaque, as the window shows it. Returns the file's name.
[[nodiscard]] Result<std::filesystem::path> write_screenshot(const std::filesystem::path& input,
                                                             Picture picture);

}  // namespace kiln::app
