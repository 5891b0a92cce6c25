// Rendering with no display, and writing the result.
#include <cmath>
#include <limits>

#include <stb_image_write.h>

#include "engine/app/offscreen.hpp"
#include "engine/app/session.hpp"
#include "shadergen/base/files.hpp"

namespace kiln {
namespace {

constexpr double frame_seconds = 1.0 / 60;

Result<void> check_scene(const scene::Scene& scene) {
  if (Diagnostics errors = scene.errors(); !errors.empty()) return tl::unexpected(std::move(errors));
  return {};
}

Result<Picture> draw_frames(app::Session& session, VkExtent2D size, const RenderOptions& options) {
  session.runtime().wait();
  KILN_CHECK(check_scene(session.scene()));
  KILN_TRY(auto offscreen, app::Offscreen::create(session.device(), session.runtime(), session.scene(), 2));
  for (std::uint32_t frame = 0; frame < options.frames; ++frame) {
    scene::FrameInput input{
        .size = size, .time = options.time + frame * frame_seconds, .time_delta = frame_seconds};
    input.date[3] = static_cast<float>(input.time);
    KILN_CHECK(offscreen.draw(input));
    KILN_CHECK(check_scene(session.scene()));
  }
  return offscreen.read();
}

}  // namespace

Result<Picture> render(const AppDesc& desc, const RenderOptions& options) {
  if (desc.width == 0 || desc.height == 0) return fail("picture-size", "a picture needs at least one pixel");
  if (options.frames == 0 || !std::isfinite(options.time))
    return fail("render-options", "rendering needs at least one frame, and a finite time");
  const auto offline = [&](RuntimeDesc& runtime) {
    runtime.watch_files = runtime.instant_numbers = false;
    // The run outlives no error, so errors are returned instead.
    runtime.log = [&](const Diagnostic& diagnostic) {
      if (desc.log && diagnostic.severity != Severity::error) desc.log(diagnostic);
    };
  };
  KILN_TRY(const auto session, app::Session::open(desc, {}, offline));
  Result<Picture> picture = draw_frames(*session, {desc.width, desc.height}, options);
  KILN_CHECK(session->close());
  return picture;
}

Result<void> write_png(const std::filesystem::path& file, const Picture& picture) {
  const auto append = [](void* png, void* bytes, int size) {
    static_cast<std::string*>(png)->append(static_cast<const char*>(bytes), size);
  };
  // stb counts bytes in an int, and needs room to grow.
  const std::uint64_t pixels = std::uint64_t{picture.width} * picture.height;
  if (pixels == 0 || pixels > std::numeric_limits<int>::max() / 7 || picture.pixels.size() != 4 * pixels)
    return fail("picture-size", "the picture is empty, too large for a PNG, or not 4 bytes a pixel",
                file.string());
  std::string png;
  if (stbi_write_png_to_func(append, &png, static_cast<int>(picture.width), static_cast<int>(picture.height),
                             4, picture.pixels.data(), 0) == 0) {
    return fail("file-unwritable", "there is not enough memory to encode it", file.string());
  }
  return write_file(file, png);
}

}  // namespace kiln
