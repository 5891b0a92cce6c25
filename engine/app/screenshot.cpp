#include "engine/app/screenshot.hpp"

#include <fmt/core.h>

#include <kiln/app.hpp>
#include <kiln/utf8_path.hpp>

#include "shadergen/base/try.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::app {

std::filesystem::path free_capture_name(const std::filesystem::path& input, std::string_view extension) {
  const std::filesystem::path whole = platform::normal_path(platform::absolute_path(input));
  const bool is_manifest = platform::name_key(to_utf8(whole.filename())) == platform::name_key("kiln.toml");
  std::string name = to_utf8(is_manifest ? whole.parent_path().filename() : whole.stem());
  // A leading dot would hide the file.
  name.erase(0, name.find_first_not_of('.'));
  if (name.empty()) name = "kiln";
  for (int number = 1;; ++number) {
    std::filesystem::path file = utf8_path(fmt::format("{}-{}{}", name, number, extension));
    if (!platform::is_taken(file)) return file;
  }
}

Result<std::filesystem::path> write_screenshot(const std::filesystem::path& input, Picture picture) {
  for (std::size_t alpha = 3; alpha < picture.pixels.size(); alpha += 4) picture.pixels[alpha] = 255;
  std::filesystem::path file = free_capture_name(input, ".png");
  KILN_CHECK(write_png(file, picture));
  return file;
}

}  // namespace kiln::app
