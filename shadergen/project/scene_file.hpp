// The kiln.toml of a folder. Its name may have any letter case, as it may on the system that it came from.
#pragma once

#include <filesystem>

namespace kiln::scene {

/// "kiln.toml" in the folder, unless only another spelling of that is there.
[[nodiscard]] std::filesystem::path scene_file_in(const std::filesystem::path& folder);

}  // namespace kiln::scene
