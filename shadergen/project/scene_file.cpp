#include "shadergen/project/scene_file.hpp"

#include <algorithm>
#include <cctype>

namespace kiln::scene {

std::filesystem::path scene_file_in(const std::filesystem::path& folder) {
  constexpr std::string_view name = "kiln.toml";
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  std::error_code error;
  if (std::filesystem::exists(folder / name, error)) return folder / name;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    if (std::ranges::equal(entry->path().filename().string(), name, {}, lower)) return entry->path();
  }
  return folder / name;
}

}  // namespace kiln::scene
