// kiln render: a shader or a scene to pictures or a clip, with no display.
#include <algorithm>
#include <cmath>

#include <kiln/utf8_path.hpp>

#include "engine/app/clip.hpp"
#include "engine/app/probe.hpp"
#include "engine/media/png.hpp"
#include "shadergen/base/try.hpp"
#include "tools/kiln/app_flags.hpp"
#include "tools/kiln/progress_bar.hpp"

namespace kiln::cli {
namespace {

constexpr double usual_clip_seconds = 5;
/// A GIF counts time in hundredths of a second, and grows with every frame.
constexpr double usual_gif_rate = 25;

class RenderCommand : public Command {
 public:
  Usage describe() override {
    std::vector<Argument> arguments = flags_.arguments("picture");
    arguments.insert(
        arguments.begin() + 1,
        {{"-o,--output", "OUT.png",
          "A .png, .exr or .hdr, and with %04d in its name every frame; a .mp4, .webm or .gif clip; - for a "
          "PNG on standard output",
          &output_},
         {"--time", "T", "The first frame's time in seconds (default: 0)", &options_.time},
         {"--frames", "N",
          "Draw N frames, and write the last, or a clip of all (default: 1; 5 seconds for a clip)",
          &options_.frames},
         {"--duration", "S", "As --frames, in seconds", &seconds_},
         {"--warm-up", "N", "Draw N more frames first, and write none of them", &options_.warm_up},
         {"--fps", "N", "Frames in each second of the clock (default: 60; 25 for a GIF)",
          &options_.frames_per_second},
         {"--probe", "X,Y",
          "Print what each line computes at a pixel from the top left, or at an invocation X,Y,Z. One more "
          "number chooses among those that ran there",
          &probe_},
         {"--probe-vertex", "INDEX", "The same for a vertex, or for one of an instance as INDEX,INSTANCE",
          &vertex_},
         {"--pass", "NAME", "The pass to probe (default: the last)", &request_.pass}});
    return {.name = "render",
            .summary = "Draw a shader or a scene to pictures or a clip, with no display",
            .footer =
                "With KILN_VALIDATE=1 it runs under the Vulkan validation layer, and any message is a "
                "failure.\n\n"
                "Examples:\n"
                "  kiln render embers.glsl -o embers.png --time 2.5\n"
                "  kiln render particles/kiln.toml -o particles.png --size 1920x1080 --frames 120\n"
                "  kiln render bloom -o frames/%04d.exr --frames 240 --fps 24\n"
                "  kiln render particles -o particles.mp4 --duration 10 --warm-up 300\n"
                "  kiln render embers.glsl --probe 640,360",
            .arguments = std::move(arguments)};
  }

  Exit run(const CompileOptions& options) override {
    Result<AppDesc> desc = flags_.desc(options);
    if (!desc) return misuse(desc.error().front().message);
    if (const std::string fault = set_clock(); !fault.empty()) return misuse(fault);
    if (!probe_.empty() && !vertex_.empty()) return misuse("give --probe or --probe-vertex, not both");
    request_.is_vertex = !vertex_.empty();
    if (request_.is_vertex) probe_ = vertex_;
    if (output_ == "-" && !probe_.empty())
      return misuse("--probe prints, so the picture cannot go to standard output too");
    if (output_.empty() && probe_.empty()) return misuse("--output is required (see `kiln render --help`)");
    if (request_.is_vertex && !read_place(1, 3))
      return misuse("--probe-vertex takes one to three whole numbers, such as 17 or 17,2");
    if (!request_.is_vertex && !probe_.empty() && !read_place(2, 4))
      return misuse("--probe takes two to four whole numbers, such as 640,360");
    if (probe_.empty() && !request_.pass.empty()) return misuse("--pass goes with --probe");

    const Result<std::string> printed = draw(*std::move(desc));
    if (!printed) return failure(printed.error());
    return printed->empty() ? Exit::success : print(*printed);
  }

 private:
  [[nodiscard]] bool is_given(std::string_view option) const {
    return std::ranges::any_of(
        command_line, [&](std::string_view word) { return word.substr(0, word.find('=')) == option; });
  }

  /// Returns what is wrong with the options, if anything is.
  std::string set_clock() {
    const std::optional<OutputFormat> clip = app::clip_format(utf8_path(output_));
    double& rate = options_.frames_per_second;
    if (clip == OutputFormat::gif && !is_given("--fps")) rate = usual_gif_rate;
    if (!std::isnormal(rate) || rate < 0) return "--fps must be above 0";
    if (!std::isfinite(options_.time)) return "--time must be a finite number of seconds";
    if (is_given("--frames") && is_given("--duration")) return "give --frames or --duration, not both";
    if (is_given("--duration") || (clip && !is_given("--frames"))) {
      const double frames = std::max(std::round(seconds_ * rate), 1.0);
      if (!(seconds_ > 0) || frames > UINT32_MAX)
        return "--duration must be above 0, and make under 2^32 frames";
      options_.frames = static_cast<std::uint32_t>(frames);
    }
    return options_.frames == 0 ? "--frames must be at least 1" : "";
  }

  /// Returns what goes to standard output.
  Result<std::string> draw(AppDesc desc) const {
    ProgressBar bar;
    desc.log = [&bar, log = desc.log](const Diagnostic& diagnostic) {
      bar.erase();
      log(diagnostic);
    };
    RenderOptions options = options_;
    if (options.frames > 1 || options.warm_up > 0)
      options.progress = [&](std::uint64_t done, std::uint64_t total) { bar.show(done, total); };
    if (output_ == "-") return render(desc, options).and_then(media::encode_png);
    if (!output_.empty()) KILN_CHECK(render_to_files(desc, utf8_path(output_), options));
    return probe_.empty() ? std::string() : app::probe(desc, options, request_);
  }

  bool read_place(std::size_t fewest, std::size_t most) {
    for (const char* at = probe_.c_str(); request_.place.size() < most;) {
      const auto [end, error] =
          std::from_chars(at, probe_.c_str() + probe_.size(), request_.place.emplace_back());
      if (error != std::errc() || *end != ',')
        return error == std::errc() && *end == '\0' && request_.place.size() >= fewest;
      at = end + 1;
    }
    return false;
  }

  std::string vertex_;
  std::string probe_;
  app::ProbeRequest request_;
  AppFlags flags_;
  std::string output_;
  RenderOptions options_;
  double seconds_ = usual_clip_seconds;
};

}  // namespace

std::unique_ptr<Command> make_render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace kiln::cli
