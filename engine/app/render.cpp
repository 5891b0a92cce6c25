// `kiln render`: to a picture in memory, or to files in the format that their names ask for.
#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/app/clip.hpp"
#include "engine/app/offline_run.hpp"
#include "engine/media/picture_formats.hpp"
#include "engine/media/png.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/platform/stop_signals.hpp"

namespace kiln {
namespace {

namespace fs = std::filesystem;

void require_picture(project::Description& scene) { scene.needs_picture = true; }

/// Puts the number in the place of "%d" or "%0Nd". A name with neither stays as it is.
fs::path numbered(const fs::path& pattern, std::uint32_t frame) {
  std::string name = to_utf8(pattern.filename());
  for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
    const bool padded = name[at + 1] == '0' && name[at + 2] >= '1' && name[at + 2] <= '9';
    const std::size_t length = padded ? 4 : 2;
    if (name[at + length - 1] != 'd') continue;
    return pattern.parent_path() /
           utf8_path(name.replace(at, length, fmt::format("{:0{}}", frame, padded ? name[at + 2] - '0' : 1)));
  }
  return pattern;
}

Result<void> write_encoded(const fs::path& file, Result<std::string> bytes) {
  if (bytes) return write_file(file, *bytes);
  blame(bytes.error(), to_utf8(file));
  return errors_of(bytes);
}

Result<std::string> encode_frame(app::OfflineRun& run, const media::PictureWriter& writer) {
  if (writer.encode_bytes != nullptr) return run.offscreen().read().and_then(writer.encode_bytes);
  scene::SceneImage* picture = run.scene().resources().picture();
  if (picture == nullptr) return fail(codes::scene_no_picture, "no pass writes the picture");
  KILN_TRY(const scene::ImageCopy copy, run.offscreen().read(*picture));
  return writer.encode_floats(
      {copy.width, copy.height, [&](std::uint32_t x, std::uint32_t y) { return copy.at(x, y); }});
}

Result<void> write_frames(app::OfflineRun& run, const fs::path& output, const media::PictureWriter& writer,
                          std::uint32_t frames) {
  const bool is_sequence = numbered(output, 0) != output;
  const std::uint32_t first_written = is_sequence ? 0 : frames - 1;
  OutputGuard guard(run.scene().files());
  for (std::uint32_t frame = first_written; frame < frames; ++frame)
    KILN_CHECK(guard.claim(numbered(output, frame), writer.format));

  for (std::uint32_t frame = 0; frame < frames; ++frame) {
    KILN_CHECK(run.draw_next());
    if (is_sequence && frame == 0) KILN_CHECK(make_folder_for(output));
    if (frame >= first_written) KILN_CHECK(write_encoded(numbered(output, frame), encode_frame(run, writer)));
  }
  return {};
}

Result<void> render_clip(const AppDesc& desc, const fs::path& output, OutputFormat format,
                         const RenderOptions& options) {
  if (Result<void> found = app::check_for_ffmpeg(output); !found) {
    found.error().front().message += ", or write the frames as pictures, with a name such as frames/%04d.png";
    return found;
  }
  if (format == OutputFormat::gif && options.frames_per_second > app::max_gif_rate && desc.log) {
    desc.log({Severity::warning, codes::render_options,
              fmt::format("a GIF shows at most {} frames a second, so some are left out", app::max_gif_rate),
              to_utf8(output)});
  }
  const auto write = [&](app::OfflineRun& run) -> Result<void> {
    KILN_CHECK(OutputGuard(run.scene().files()).claim(output, format));
    std::uint32_t drawn = 0;
    const auto next_frame = [&]() -> Result<std::optional<Picture>> {
      if (drawn++ == options.frames) return std::nullopt;
      KILN_CHECK(run.draw_next());
      return run.offscreen().read();
    };
    // A signal is put off until ffmpeg has been stopped and its files are gone.
    std::atomic<bool> stopped = false;
    const platform::StopSignals signals([&stopped] { stopped = true; });
    return app::write_clip(output, {format, desc.width, desc.height, options.frames_per_second, next_frame},
                           stopped);
  };
  return app::with_offline_run({.app = desc, .clock = options, .adjust = require_picture}, write);
}

}  // namespace

Result<Picture> render(const AppDesc& desc, const RenderOptions& options) {
  Picture picture;
  const auto read_last = [&](app::OfflineRun& run) -> Result<void> {
    KILN_CHECK(run.draw_rest());
    KILN_TRY(picture, run.offscreen().read());
    return {};
  };
  KILN_CHECK(app::with_offline_run({.app = desc, .clock = options, .adjust = require_picture}, read_last));
  return picture;
}

Result<void> render_to_files(const AppDesc& desc, const fs::path& output, const RenderOptions& options) {
  if (const std::optional<OutputFormat> format = app::clip_format(output))
    return render_clip(desc, output, *format, options);
  KILN_TRY(const media::PictureWriter writer, media::writer_for(output));
  return app::with_offline_run(
      {.app = desc, .clock = options, .precise = writer.encode_floats != nullptr, .adjust = require_picture},
      [&](app::OfflineRun& run) { return write_frames(run, output, writer, options.frames); });
}

Result<void> write_png(const fs::path& file, const Picture& picture) {
  return write_encoded(file, media::encode_png(picture));
}

}  // namespace kiln
