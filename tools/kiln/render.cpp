// kiln render: a shader or a scene to a PNG, with no display.
#include <cmath>

#include "tools/kiln/app_flags.hpp"

namespace kiln::cli {
namespace {

class RenderCommand : public Command {
 public:
  Description describe() override {
    std::vector<Argument> arguments = flags_.arguments();
    arguments.insert(arguments.begin() + 1,
                     {{"-o,--output", "OUT.png", "The picture to write", &output_, true},
                      {"--time", "T", "The first frame's time in seconds (default: 0)", &options_.time},
                      {"--frames", "N", "Draw N frames, 1/60 s apart, and write the last (default: 1)",
                       &options_.frames}});
    return {.name = "render",
            .summary = "Draw a shader or a scene to a PNG, with no display",
            .footer =
                "With KILN_VALIDATE=1 it runs under the Vulkan validation layer, and any message is a "
                "failure.\n\n"
                "Examples:\n"
                "  kiln render embers.glsl -o embers.png --time 2.5\n"
                "  kiln render particles/kiln.toml -o particles.png --size 1920x1080 --frames 120",
            .arguments = std::move(arguments)};
  }

  Exit run(const CompileOptions& options) override {
    const Result<AppDesc> desc = flags_.desc(options);
    if (!desc) return misuse(desc.error().front().message);
    if (options_.frames == 0) return misuse("--frames must be at least 1");
    if (!std::isfinite(options_.time)) return misuse("--time must be a finite number of seconds");
    if (std::error_code error; std::filesystem::equivalent(flags_.input, output_, error))
      return misuse("the output would overwrite the input");
    const Result<void> written =
        render(*desc, options_).and_then([&](const Picture& picture) { return write_png(output_, picture); });
    return written ? Exit::success : failure(written.error());
  }

 private:
  AppFlags flags_;
  std::string output_;
  RenderOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace kiln::cli
