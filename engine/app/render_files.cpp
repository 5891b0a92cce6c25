// Rendering to files, in the format that their names ask for.
#include <fmt/core.h>

#include "engine/app/render.hpp"
#include "engine/media/picture_files.hpp"
#include "engine/scene/resources.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/outputs.hpp"

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// Puts the number in the place of "%d" or "%0Nd". A name with neither stays as it is.
fs::path numbered(const fs::path& pattern, std::uint32_t frame) {
  std::string name = pattern.filename().string();
  for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
    const bool padded = name[at + 1] == '0' && name[at + 2] >= '1' && name[at + 2] <= '9';
    const std::size_t length = padded ? 4 : 2;
    if (name[at + length - 1] != 'd') continue;
    return pattern.parent_path() /
           name.replace(at, length, fmt::format("{:0{}}", frame, padded ? name[at + 2] - '0' : 1));
  }
  return pattern;
}

Result<OutputFormat> picture_format_of(const fs::path& output) {
  const std::string extension = lower_case_extension(output);
  if (extension == ".exr") return OutputFormat::exr;
  if (extension == ".hdr") return OutputFormat::hdr;
  // The name of a device or a pipe, such as /dev/null, promises no format.
  if (std::error_code absent; extension == ".png" || (extension.empty() && fs::is_other(output, absent)))
    return OutputFormat::png;
  return fail("render-options",
              "Kiln writes .png, .exr and .hdr pictures, by the name's ending; for a video's frames, give a "
              "name such as frames/%04d.png",
              output.string());
}

Result<void> write_frame(app::Take& take, const fs::path& file, OutputFormat format) {
  if (format == OutputFormat::png)
    return take.offscreen().read().and_then([&](const Picture& picture) { return write_png(file, picture); });
  scene::Image* picture = take.session().scene().resources().picture();
  if (picture == nullptr) return fail("scene-no-picture", "no pass writes the picture", file.string());
  KILN_TRY(const scene::ImageCopy copy, take.offscreen().read(*picture));
  const scene::FloatPicture floats{copy.width, copy.height,
                                   [&](std::uint32_t x, std::uint32_t y) { return copy.at(x, y); }};
  return write_file(file,
                    format == OutputFormat::exr ? scene::encode_exr(floats) : scene::encode_hdr(floats));
}

Result<void> write_frames(app::Take& take, const fs::path& output, OutputFormat format,
                          std::uint32_t frames) {
  const bool is_sequence = numbered(output, 0) != output;
  const std::uint32_t first_written = is_sequence ? 0 : frames - 1;
  OutputGuard guard(take.session().scene().files());
  for (std::uint32_t frame = first_written; frame < frames; ++frame)
    KILN_CHECK(guard.claim(numbered(output, frame), format));

  for (std::uint32_t frame = 0; frame < frames; ++frame) {
    KILN_CHECK(take.draw_next());
    if (is_sequence && frame == 0) KILN_CHECK(make_folder_for(output));
    if (frame >= first_written) KILN_CHECK(write_frame(take, numbered(output, frame), format));
  }
  return {};
}

}  // namespace

Result<void> render_to_files(const AppDesc& desc, const fs::path& output, const RenderOptions& options) {
  KILN_TRY(const OutputFormat format, picture_format_of(output));
  return app::with_take(
      {.app = desc, .clock = options, .precise = format != OutputFormat::png, .adjust = app::require_picture},
      [&](app::Take& take) { return write_frames(take, output, format, options.frames); });
}

Result<void> write_png(const fs::path& file, const Picture& picture) {
  Result<std::string> png = scene::encode_png(picture);
  if (png) return write_file(file, *png);
  blame(png.error(), file.string());
  return errors_of(png);
}

}  // namespace kiln
