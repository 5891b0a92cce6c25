// ffmpeg works in a temporary folder, on files of fixed names, and Kiln copies the result to its place. So a
// user's file name never reaches ffmpeg, which would read options, protocols and patterns into it.
#include "engine/app/clip.hpp"

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/platform/fed_process.hpp"
#include "shadergen/platform/temporary_folder.hpp"

namespace kiln::app {
namespace {

constexpr std::string_view encoded_clip_name = "clip";

/// Players guess at the colours of a clip that does not state them. The picture's values are sRGB.
constexpr std::string_view to_video_colours =
    "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,format=yuv420p,"
    "setparams=colorspace=bt709:range=tv:color_primaries=bt709:color_trc=iec61966-2-1";

/// ffmpeg's arguments, between single spaces, for a run that takes the frames and for one that may follow.
struct EncoderRuns {
  std::string first;
  std::string second;
};

EncoderRuns plan_encoding(const ClipDesc& clip) {
  const std::string input =
      fmt::format("-f rawvideo -pixel_format rgb0 -video_size {}x{} -framerate {} -i pipe:0", clip.width,
                  clip.height, clip.frames_per_second);
  if (clip.format == OutputFormat::mp4) {
    // The H.264 that all players know has even sides, so an odd picture repeats its last column or row.
    const std::uint32_t right = clip.width % 2;
    const std::uint32_t bottom = clip.height % 2;
    const std::string even =
        right + bottom == 0
            ? ""
            : fmt::format("pad=iw+{0}:ih+{1},fillborders=right={0}:bottom={1}:mode=smear,", right, bottom);
    return {fmt::format("{} -vf {}{} -c:v h264 -crf 18 -movflags +faststart -f mp4 {}", input, even,
                        to_video_colours, encoded_clip_name)};
  }
  if (clip.format == OutputFormat::webm) {
    return {fmt::format("{} -vf {} -c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 -f webm {}", input,
                        to_video_colours, encoded_clip_name)};
  }
  // The palette suits all frames, so they wait for it: on disk, where a single run would keep them in memory.
  const std::string slower =
      clip.frames_per_second > max_gif_rate ? fmt::format("fps={}:eof_action=pass,", max_gif_rate) : "";
  return {fmt::format("{} -filter_complex format=rgb24,{}split[frames][all];[all]palettegen[palette] "
                      "-map [frames] -c:v ffv1 -f nut frames -map [palette] -c:v png -f image2pipe palette",
                      input, slower),
          fmt::format("-i frames -i palette -filter_complex paletteuse=diff_mode=rectangle -f gif {}",
                      encoded_clip_name)};
}

/// The first lines of its output, in which ffmpeg gives the cause ahead of the consequences.
std::string ffmpeg_reason(std::string_view output) {
  constexpr int most_lines = 3;
  std::string reason;
  for (int lines = 0; lines < most_lines && !output.empty();) {
    const std::string_view line = trimmed(take_line(output));
    if (!line.empty()) reason.append(lines++ == 0 ? ": " : "; ").append(line);
  }
  return reason;
}

class ClipEncoder {
 public:
  ClipEncoder(const std::filesystem::path& file, const ClipDesc& clip, const std::atomic<bool>& stopped)
      : file_(file), clip_(clip), stopped_(stopped) {}

  Result<void> encode(const Append& append) const {
    const platform::Expected<platform::TemporaryFolder> folder = platform::TemporaryFolder::make();
    if (!folder) return refuse("ffmpeg needs a temporary folder: " + folder.error().message());
    const EncoderRuns runs = plan_encoding(clip_);
    KILN_CHECK(run(runs.first, folder->path(), true));
    if (!runs.second.empty()) KILN_CHECK(run(runs.second, folder->path(), false));
    return copy(folder->path() / utf8_path(encoded_clip_name), append);
  }

 private:
  [[nodiscard]] tl::unexpected<Diagnostics> refuse(std::string why) const {
    return fail(codes::clip_encoder, stopped_ ? "it was interrupted" : std::move(why), to_utf8(file_));
  }

  Result<void> run(std::string_view arguments, const std::filesystem::path& folder, bool takes_frames) const {
    std::vector<std::string> command{"ffmpeg", "-nostdin", "-loglevel", "error", ""};
    for (const char letter : arguments) {
      if (letter == ' ') {
        command.emplace_back();
      } else {
        command.back() += letter;
      }
    }
    platform::Expected<platform::FedProcess> ffmpeg = platform::FedProcess::start(command, folder, stopped_);
    if (!ffmpeg) return refuse("ffmpeg cannot be started: " + ffmpeg.error().message());
    bool has_all = !takes_frames;
    while (!has_all && !stopped_) {
      KILN_TRY(const std::optional<Picture> picture, clip_.next_frame());
      has_all = !picture;
      if (picture && !ffmpeg->write(picture->pixels)) break;
    }
    const platform::ProcessEnd end = ffmpeg->finish();
    if (end.fault.empty() && has_all && !stopped_) return {};
    return refuse(fmt::format("ffmpeg {}{}", end.fault.empty() ? "ended before the last frame" : end.fault,
                              ffmpeg_reason(end.output)));
  }

  Result<void> copy(const std::filesystem::path& encoded, const Append& append) const {
    const platform::Expected<platform::File> source = platform::File::open(encoded);
    if (!source || source->status().size == 0) return refuse("ffmpeg wrote nothing");
    std::string block(std::size_t{1} << 20, '\0');
    for (std::uint64_t offset = 0; offset < source->status().size; offset += block.size()) {
      const platform::Expected<std::size_t> size = source->read_at(offset, block);
      if (!size) return refuse("what ffmpeg wrote cannot be read: " + size.error().message());
      append({block.data(), *size});
    }
    return {};
  }

  const std::filesystem::path& file_;
  const ClipDesc& clip_;
  const std::atomic<bool>& stopped_;
};

}  // namespace

std::optional<OutputFormat> clip_format(const std::filesystem::path& file) {
  const std::string extension = lower_case_extension(file);
  if (extension == ".mp4") return OutputFormat::mp4;
  if (extension == ".webm") return OutputFormat::webm;
  return extension == ".gif" ? std::optional(OutputFormat::gif) : std::nullopt;
}

Result<void> check_for_ffmpeg(const std::filesystem::path& file) {
  if (platform::find_program("ffmpeg", {})) return {};
  return fail(codes::clip_encoder, "a clip needs ffmpeg, and there is none on the PATH: install it",
              to_utf8(file));
}

Result<void> write_clip(const std::filesystem::path& file, const ClipDesc& clip,
                        const std::atomic<bool>& stopped) {
  // The draft is opened first, so a file that cannot be written is known before any frame is drawn.
  return save_file(file,
                   [&](const Append& append) { return ClipEncoder(file, clip, stopped).encode(append); });
}

}  // namespace kiln::app
