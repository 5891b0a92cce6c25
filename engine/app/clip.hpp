// Clips, which the ffmpeg on the PATH encodes.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <optional>

#include <kiln/picture.hpp>
#include <kiln/result.hpp>

#include "shadergen/base/outputs.hpp"

namespace kiln::app {

/// The most frames in a second that a GIF shows. Browsers slow down one that has more.
inline constexpr double max_gif_rate = 50;

/// By the file's extension. Nothing, unless that is a clip's.
[[nodiscard]] std::optional<OutputFormat> clip_format(const std::filesystem::path& file);

/// Fails with "clip-encoder", naming the clip, if there is no ffmpeg.
[[nodiscard]] Result<void> check_for_ffmpeg(const std::filesystem::path& file);

struct ClipDesc {
  OutputFormat format = OutputFormat::mp4;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  double frames_per_second = 0;
  /// Gives each frame in turn, and then nothing. Alpha is ignored.
  std::function<Result<std::optional<Picture>>()> next_frame;
};

/// Holds one frame at a time, and replaces the file whole or leaves it alone. Setting `stopped` makes it
/// clean up and fail.
[[nodiscard]] Result<void> write_clip(const std::filesystem::path& file, const ClipDesc& clip,
                                      const std::atomic<bool>& stopped);

}  // namespace kiln::app
