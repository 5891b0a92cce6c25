// kiln render: a shader or a scene to pictures, with no display.
#include <cmath>

#include <kiln/utf8_path.hpp>

#include "engine/app/probe.hpp"
#include "engine/media/png.hpp"
#include "tools/kiln/app_flags.hpp"

namespace kiln::cli {
namespace {

class RenderCommand : public Command {
 public:
  Usage describe() override {
    std::vector<Argument> arguments = flags_.arguments();
    arguments.insert(
        arguments.begin() + 1,
        {{"-o,--output", "OUT.png",
          "A .png, .exr or .hdr; with %04d in its name, every frame; - for a PNG on standard output",
          &output_},
         {"--time", "T", "The first frame's time in seconds (default: 0)", &options_.time},
         {"--frames", "N", "Draw N frames, and write the last (default: 1)", &options_.frames},
         {"--fps", "N", "Frames in each second of the clock (default: 60)", &options_.frames_per_second},
         {"--probe", "X,Y",
          "Print what each line computes at a pixel from the top left, or at an invocation X,Y,Z", &probe_},
         {"--pass", "NAME", "The pass to probe (default: the last)", &request_.pass}});
    return {.name = "render",
            .summary = "Draw a shader or a scene to pictures, with no display",
            .footer =
                "With KILN_VALIDATE=1 it runs under the Vulkan validation layer, and any message is a "
                "failure.\n\n"
                "Examples:\n"
                "  kiln render embers.glsl -o embers.png --time 2.5\n"
                "  kiln render particles/kiln.toml -o particles.png --size 1920x1080 --frames 120\n"
                "  kiln render bloom -o frames/%04d.exr --frames 240 --fps 24\n"
                "  kiln render embers.glsl --probe 640,360",
            .arguments = std::move(arguments)};
  }

  Exit run(const CompileOptions& options) override {
    const Result<AppDesc> desc = flags_.desc(options);
    if (!desc) return misuse(desc.error().front().message);
    if (options_.frames == 0) return misuse("--frames must be at least 1");
    if (!std::isfinite(options_.time)) return misuse("--time must be a finite number of seconds");
    if (!std::isnormal(options_.frames_per_second) || options_.frames_per_second < 0)
      return misuse("--fps must be above 0");
    if (output_ == "-" && !probe_.empty())
      return misuse("--probe prints, so the picture cannot go to standard output too");
    if (output_.empty() && probe_.empty()) return misuse("--output is required (see `kiln render --help`)");
    if (!probe_.empty() && !read_place())
      return misuse("--probe takes two or three whole numbers, such as 640,360");
    if (probe_.empty() && !request_.pass.empty()) return misuse("--pass goes with --probe");

    if (output_ == "-") {
      const Result<std::string> png = render(*desc, options_).and_then(media::encode_png);
      return png ? print(*png) : failure(png.error());
    }
    if (const Result<void> written =
            output_.empty() ? Result<void>() : render_to_files(*desc, utf8_path(output_), options_);
        !written)
      return failure(written.error());
    if (probe_.empty()) return Exit::success;
    const Result<std::string> found = app::probe(*desc, options_, request_);
    return found ? print(*found) : failure(found.error());
  }

 private:
  bool read_place() {
    const char* at = probe_.c_str();
    for (std::uint32_t& coordinate : request_.place) {
      const auto [end, error] = std::from_chars(at, probe_.c_str() + probe_.size(), coordinate);
      if (error != std::errc() || *end != ',')
        return error == std::errc() && *end == '\0' && at != probe_.c_str();
      at = end + 1;
    }
    return false;
  }

  std::string probe_;
  app::ProbeRequest request_;
  AppFlags flags_;
  std::string output_;
  RenderOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace kiln::cli
