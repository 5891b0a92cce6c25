#include "shadergen/project/scene_file.hpp"

#include "shadergen/base/text.hpp"

namespace kiln::scene {

std::filesystem::path scene_file_in(const std::filesystem::path& folder) {
  constexpr std::string_view name = "kiln.toml";
  std::error_code error;
  if (std::filesystem::exists(folder / name, error)) return folder / name;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    if (lower_case(entry->path().filename().string()) == name) return entry->path();
  }
  return folder / name;
}

}  // namespace kiln::scene
