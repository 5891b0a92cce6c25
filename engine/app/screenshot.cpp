
#include <cmath>

#include <kiln/utf8_path.hpp>

#include "engine/app/live_ui.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::app {

Result<std::filesystem::path> write_screenshot(const std::filesystem::path& input,
                                               const scene::ImageCopy& copy) {
  Picture picture{copy.width, copy.height};
  picture.pixels.reserve(std::size_t{4} * copy.width * copy.height);
  for (std::uint32_t y = 0; y < copy.height; ++y) {
    for (std::uint32_t x = 0; x < copy.width; ++x) {
      // As the window shows it: opaque, with NaN as black.
      std::array<double, 4> texel = copy.at(x, y);
      texel[3] = 1;
      for (const double channel : texel)
        picture.pixels.push_back(
            static_cast<std::uint8_t>(std::lround(255 * std::fmin(std::fmax(channel, 0.0), 1.0))));
    }
  }
  const std::filesystem::path named =
      input.filename() == "kiln.toml" ? platform::absolute_path(input).parent_path() : input;
  std::filesystem::path file;
  for (int number = 1; file.empty() || platform::is_taken(file); ++number)
    file = utf8_path(to_utf8(named.stem()) + '-' + std::to_string(number) + ".png");
  KILN_CHECK(write_png(file, picture));
  return file;
}

}  // namespace kiln::app
