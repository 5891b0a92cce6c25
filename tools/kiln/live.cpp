// kiln live: a window that follows edits.
#include "tools/kiln/app_flags.hpp"

namespace kiln::cli {
namespace {

class LiveCommand : public Command {
 public:
  Usage describe() override {
    std::vector<Argument> arguments = flags_.arguments("window");
    arguments.push_back({"--no-ui", "", "Give the picture the whole window; errors still show", &no_ui_});
    arguments.push_back({"--loop-budget", "N",
                         "Loop iterations that one invocation may make; 0 for no limit (default: 50000)",
                         &options_.loop_budget});
    return {.name = "live",
            .summary = "Show a shader, a model or a scene in a window, and follow each save",
            .footer =
                "Keys: F1 picture alone, F2 code, F3 graphs, F5 pause, F6 step, F7 restart, F12 screenshot, "
                "Ctrl+S save.\n\n"
                "Examples:\n"
                "  kiln live embers.glsl\n"
                "  kiln live model.glb\n"
                "  kiln live material.frag --mesh model.glb --environment sky.hdr\n"
                "  kiln live particles/ --size 1920x1080",
            .arguments = std::move(arguments)};
  }

  Exit run(const CompileOptions& options) override {
    const Result<AppDesc> desc = flags_.desc(options);
    if (!desc) return misuse(desc.error().front().message);
    options_.inspector = !no_ui_;
    const Result<void> ended = live(*desc, options_);
    return ended ? Exit::success : failure(ended.error());
  }

 private:
  AppFlags flags_;
  LiveOptions options_;
  bool no_ui_ = false;
};

}  // namespace

std::unique_ptr<Command> make_live_command() { return std::make_unique<LiveCommand>(); }

}  // namespace kiln::cli
