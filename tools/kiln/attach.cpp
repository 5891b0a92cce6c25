// kiln attach: starts a program under Kiln's Vulkan layer.
#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/app/attach_window.hpp"
#include "engine/layer/sources/settings.hpp"
#include "shadergen/bake/compile_record.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/foreground.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/platform/process.hpp"
#include "shadergen/platform/temporary_folder.hpp"
#include "shadergen/platform/this_program.hpp"
#include "tools/kiln/command.hpp"

namespace kiln::cli {
namespace {

namespace fs = std::filesystem;

// As shells and `env` have them.
constexpr Exit program_not_runnable{126};
constexpr Exit program_not_found{127};

/// The build folder is laid out as an installed tree is, so one path from this program serves both.
Result<fs::path> find_layer_folder() {
  fs::path folder = platform::normal_path(platform::executable_path().parent_path() / "../lib/kiln");
  const fs::path manifest = folder / "VkLayer_kiln.json";
  if (!platform::is_present(manifest)) {
    return fail(codes::attach_failed, "Kiln's Vulkan layer is missing: build or install Kiln again",
                to_utf8(manifest));
  }
  if (to_utf8(folder).find(platform::path_list_separator) == std::string::npos) return folder;
  return fail(codes::attach_failed,
              fmt::format("Vulkan's loader cannot search a folder whose path has a '{}': move Kiln",
                          platform::path_list_separator),
              to_utf8(folder));
}

/// The first layer is the nearest to the program. Some loaders go by the order of the names, and others by
/// that of the folders, so Kiln's leads both.
platform::Variables layer_variables(const fs::path& layer_folder) {
  const auto led_by = [](const char* variable, const std::string& first) {
    const std::string users = platform::environment_variable(variable).value_or("");
    return std::pair(std::string(variable),
                     users.empty() ? first : first + platform::path_list_separator + users);
  };
  // VK_LAYER_PATH replaces the system's folders, and makes the loader ignore VK_ADD_LAYER_PATH.
  const bool is_replaced = platform::environment_variable("VK_LAYER_PATH").has_value();
  return {led_by(is_replaced ? "VK_LAYER_PATH" : "VK_ADD_LAYER_PATH", platform::path_argument(layer_folder)),
          led_by("VK_INSTANCE_LAYERS", layer::layer_name)};
}

Exit cannot_start(const std::string& name, std::error_code error) {
  const bool is_missing = error == std::errc::no_such_file_or_directory;
  std::string message = "cannot start it: " + error.message();
  if (is_missing && !utf8_path(name).has_parent_path()) {
    message = "there is no such program on the PATH";
    if (platform::is_plain_file(utf8_path(name))) message += "; for the one in this folder, write ./" + name;
  }
  report({{.code = codes::attach_failed, .message = std::move(message), .file = name}});
  return is_missing ? program_not_found : program_not_runnable;
}

/// Without it the program runs all the same, as with --no-ui.
class InspectorWindow final : public platform::Companion {
 public:
  explicit InspectorWindow(std::string program) : program_(std::move(program)) {}

  std::string open() override {
    Result<std::unique_ptr<app::AttachWindow>> opened =
        app::AttachWindow::open({.program = program_,
                                 .validate = platform::environment_variable("KILN_VALIDATE") == "1",
                                 .log = [](const Diagnostic& diagnostic) { report({diagnostic}); }});
    if (opened) return (window_ = std::move(*opened))->channel();
    report({{Severity::warning, codes::attach_window,
             "going on with no inspector, as with --no-ui: " + opened.error().front().message}});
    return {};
  }

  void run() override {
    if (!window_) return;
    if (const Result<void> shown = window_->run(); !shown) report(shown.error());
  }

  void end() override {
    if (window_) window_->end();
  }

  void close() override { window_.reset(); }

 private:
  std::string program_;
  std::unique_ptr<app::AttachWindow> window_;
};

class AttachCommand final : public Command {
 public:
  Usage describe() override {
    return {
        .name = "attach",
        .summary = "Run any Vulkan program, and show each save of its shaders",
        .footer =
            "The program needs no change. Its exit code and signals pass through. A shader whose source is\n"
            "not found is written to --out as GLSL, and followed from there.\n\n"
            "Examples:\n"
            "  kiln attach -- vkcube\n"
            "  kiln attach --sources ../shaders --no-ui -- ./game --level 2",
        .arguments = {{"PROGRAM", "", "The program and its arguments, after --", &command_, true},
                      {"--sources", "DIR", "Search this folder for shaders (default: the current one)",
                       &sources_},
                      {"--out", "DIR", "Where to write shaders that have no source (default: kiln-attach)",
                       &out_},
                      {"--no-ui", "", "Open no inspector: reloads and errors go to the terminal", &no_ui_}},
        .compiles = false};
  }

  Exit run(const CompileOptions& /*options*/) override {
    Result<layer::Settings> settings = read_settings();
    if (!settings) return misuse(settings.error());
    const Result<fs::path> layer_folder = find_layer_folder();
    if (!layer_folder) return failure(layer_folder.error());
    const std::optional<fs::path> program = platform::find_program(command_.front(), {});
    if (!program || !platform::is_present(*program))
      return cannot_start(command_.front(), std::make_error_code(std::errc::no_such_file_or_directory));

    const platform::Expected<platform::ProgramEnd> end = run_program(*program, *layer_folder, *settings);
    if (!end) return cannot_start(command_.front(), end.error());
    platform::exit_like(*end);
  }

 private:
  [[nodiscard]] Result<layer::Settings> read_settings() const {
    std::error_code error;
    layer::Settings settings{.current_folder = fs::current_path(error),
                             .record_folder = bake::default_record_folder(),
                             .start = std::chrono::system_clock::now()};
    if (error) return fail(codes::usage, "cannot find the current folder: " + error.message());
    for (const std::string& name : sources_.empty() ? std::vector<std::string>{"."} : sources_) {
      if (!platform::is_folder(utf8_path(name)))
        return fail(codes::usage, fmt::format("--sources takes a folder, and \"{}\" is none", name));
      settings.source_folders.push_back(platform::real_path(utf8_path(name)));
    }
    settings.out_folder = platform::real_path(platform::absolute_path(utf8_path(out_)));
    if (out_.empty() ||
        (platform::is_taken(settings.out_folder) && !platform::is_folder(settings.out_folder)))
      return fail(codes::usage, fmt::format("--out takes a folder, and \"{}\" is none", out_));
    return settings;
  }

  platform::Expected<platform::ProgramEnd> run_program(const fs::path& program, const fs::path& layer_folder,
                                                       layer::Settings& settings) const {
    // Without this folder, all that is lost is the warning below.
    const platform::Expected<platform::TemporaryFolder> session = platform::TemporaryFolder::make();
    if (session) settings.session_folder = session->path();
    const auto variables = [&](const std::string& channel) {
      settings.channel = channel;
      platform::Variables all = layer_variables(layer_folder);
      all.push_back(layer::to_environment(settings));
      return all;
    };
    InspectorWindow window(to_utf8(program.filename()));
    const platform::Expected<platform::ProgramEnd> end =
        platform::run_in_foreground({.program = program,
                                     .command = command_,
                                     .companion = no_ui_ ? nullptr : &window,
                                     .variables = variables});
    if (end && session && !layer::was_layer_loaded(settings)) {
      report({{Severity::warning, codes::attach_failed,
               "it ended without using Vulkan, or it ran where Kiln's layer could not be loaded",
               command_.front()}});
    }
    return end;
  }

  std::vector<std::string> command_;
  std::vector<std::string> sources_;
  std::string out_ = "kiln-attach";
  bool no_ui_ = false;
};

}  // namespace

std::unique_ptr<Command> make_attach_command() { return std::make_unique<AttachCommand>(); }

}  // namespace kiln::cli
