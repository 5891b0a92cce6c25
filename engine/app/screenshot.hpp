#pragma once

#include <filesystem>

#include "engine/scene/readback.hpp"

namespace kiln::app {

/// Writes NAME-1.png in the current folder, or the first such name that is free, and returns that.
[[nodiscard]] Result<std::filesystem::path> write_screenshot(const std::filesystem::path& input,
                                                             const scene::ImageCopy& copy);

}  // namespace kiln::app
