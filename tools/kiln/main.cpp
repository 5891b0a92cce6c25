// Parses the command line and runs one subcommand.
#include <algorithm>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/testing/worker.hpp"
#include "shadergen/base/error.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/frontends/glsl/front_end.hpp"
#include "shadergen/frontends/hlsl/names.hpp"
#include "shadergen/passes/legalize/spirv_tools.hpp"
#include "shadergen/platform/system.hpp"
#include "shadergen/platform/this_program.hpp"
#include "tools/kiln/command.hpp"
#include "tools/kiln/error_format.hpp"

namespace kiln::cli {
namespace {

/// The flags that the commands share.
struct SharedFlags {
  std::string environment = "vulkan1.3";
  std::string spirv;
  std::string stage;
  std::string entry_point;
  std::string language;
  std::filesystem::path preamble;
  std::string error_format = "gcc";
  std::vector<std::filesystem::path> include_dirs;
  std::vector<std::string> defines;
  bool optimize = false;
  bool keep_names = false;
  bool scalar_block_layout = false;

  Argument error_format_argument() {
    return {"--error-format", "STYLE", "gcc (the default), or msvc for Visual Studio", &error_format};
  }

  std::vector<Argument> compiler_arguments() {
    return {
        {"--target-env", "ENV", "vulkan1.0 to vulkan1.4 (default: vulkan1.3)", &environment},
        {"--target-spv", "SPV", "spv1.0 to spv1.6 (default: the highest, or a .spv's own)", &spirv},
        {"--scalar-block-layout", "", "Accept scalar block layout in a .spv", &scalar_block_layout},
        {"--stage,-fshader-stage", "STAGE", "vert, frag, comp and so on (default: by the file)", &stage},
        {"-e,--entry-point,-fentry-point", "NAME", "Choose one in HLSL, Slang or a .spv", &entry_point},
        {"-x", "LANGUAGE", "glsl, vulkan, opengl, hlsl or slang (default: by the file)", &language},
        {"--preamble", "FILE", "Put this source before each shader, after its #version", &preamble},
        {"-I", "DIR", "Search a folder for includes", &include_dirs},
        {"-D", "NAME[=VALUE]", "Define a macro, as empty if there is no value", &defines},
        {"-O,--optimize", "", "Optimize, as -Os does too; -O0 turns it off again", &optimize},
        {"--keep-names", "", "Let -O keep the names of variables and members", &keep_names},
    };
  }

  [[nodiscard]] Result<CompileOptions> options(bool takes_variants) const {
    if (!set_error_format(error_format)) return fail(codes::usage, "--error-format takes gcc or msvc");
    Result<Target> target = parse_target(environment, spirv);
    if (!target) return errors_of(target);
    target->scalar_block_layout = scalar_block_layout;
    CompileOptions result{.target = std::move(*target),
                          .include_dirs = include_dirs,
                          .stage = hlsl::stage_of_word(stage),
                          .entry_point = entry_point,
                          .optimize = optimize,
                          .preamble_file = preamble,
                          .keep_names = keep_names,
                          .language = hlsl::language_named(language)};
    if (!language.empty() && !result.language)
      return fail(codes::usage, "-x takes glsl, vulkan, opengl, hlsl or slang");
    if (!stage.empty() && !result.stage) {
      return fail(codes::unknown_stage,
                  "\"" + stage + "\" is no stage; name one by its extension, such as frag");
    }
    for (const std::string& define : defines) {
      const std::size_t equals = define.find('=');
      result.defines.push_back(
          {define.substr(0, equals), equals == std::string::npos ? "" : define.substr(equals + 1)});
    }
    if (takes_variants) return result;
    if (Result<std::string> text = glsl::define_directives(result.defines); !text) return errors_of(text);
    return result;
  }
};

struct ArgumentAdder {
  CLI::App& app;
  const std::string& names;
  const std::string& help;

  CLI::Option* operator()(bool* flag) const { return app.add_flag(names, *flag, help); }

  CLI::Option* operator()(std::vector<std::string>* values) const {
    return repeatable(app.add_option(names, *values, help));
  }

  CLI::Option* operator()(std::vector<std::filesystem::path>* paths) const {
    const auto take = [paths](const std::vector<std::string>& words) {
      std::ranges::transform(words, std::back_inserter(*paths), utf8_path);
    };
    return repeatable(app.add_option_function<std::vector<std::string>>(names, take, help));
  }

  CLI::Option* operator()(std::filesystem::path* path) const {
    const auto take = [path](const std::string& word) { *path = utf8_path(word); };
    return single(app.add_option_function<std::string>(names, take, help));
  }

  template <class T>
  CLI::Option* operator()(T* value) const {
    return single(app.add_option(names, *value, help));
  }

  /// "-I a b" must leave b to be the input.
  CLI::Option* repeatable(CLI::Option* option) const {
    return option->allow_extra_args(!names.starts_with('-'));
  }

  /// As with compilers, a later flag overrides one that a build system put first.
  CLI::Option* single(CLI::Option* option) const {
    return names.starts_with('-') ? option->take_last() : option;
  }
};

/// Laid out as glslc's.
std::string versions() {
  return fmt::format("kiln " KILN_VERSION "\nspirv-tools {}\nglslang {}\n\nTarget: SPIR-V {}\n",
                     spirv_tools_version(), glsl::glslang_version(), to_string(Target().highest_spirv()));
}

/// CLI11 takes no long name with one dash, as glslc's are. So it is shown those with two.
class ArgumentParser {
 public:
  ArgumentParser(std::string program, const Command::Usage& description, SharedFlags& flags)
      : app_(description.summary, std::move(program)) {
    // On Windows, CLI11 would take a path that starts with a slash for an option.
    app_.allow_windows_style_options(false);
    app_.footer(description.footer);
    app_.set_version_flag("--version", KILN_VERSION, "Print the versions of Kiln and its libraries");
    for (const Argument& argument : description.arguments) add(argument, "Options");
    add(flags.error_format_argument(), "Options");
    if (!description.compiles) return;
    for (const Argument& argument : flags.compiler_arguments()) add(argument, "Compiler options");
  }

  /// Nothing if the command is to run.
  std::optional<Exit> parse(std::vector<std::string> words) {
    for (auto word = words.begin(); word != words.end() && *word != "--"; ++word) respell(*word);
    std::ranges::reverse(words);
    try {
      app_.parse(std::move(words));
      return std::nullopt;
    } catch (const CLI::CallForVersion&) {
      return print(versions());
    } catch (const CLI::Success&) {
      return print(as_glslc_spells(app_.help()));
    } catch (const CLI::ParseError& error) {
      return misuse(as_glslc_spells(error.what()) + " (see `" + app_.get_name() + " --help`)");
    }
  }

 private:
  void add(const Argument& argument, const std::string& group) {
    std::string names;
    for (const std::string& name : CLI::detail::split(argument.names, ',')) {
      const bool has_one_dash = name.size() > 2 && name[0] == '-' && name[1] != '-';
      if (has_one_dash) one_dash_names_.push_back(name);
      names += (names.empty() ? "" : ",") + (has_one_dash ? '-' + name : name);
    }
    CLI::Option* option = std::visit(ArgumentAdder{app_, names, argument.help}, argument.value);
    option->required(argument.required)->group(group)->type_name(argument.value_name);
    // The default help adds "..." and "REQUIRED", which the usage line says already.
    if (!argument.value_name.empty()) option->option_text(argument.value_name);
  }

  void respell(std::string& word) const {
    if (word == "-O0") word = "--optimize=false";
    if (word == "-Os") word = "-O";
    if ((word.starts_with("-MF") || word.starts_with("-MT")) && word.size() > 3) word.insert(3, "=");
    if (std::ranges::count(one_dash_names_, word.substr(0, word.find('='))) != 0) word.insert(0, "-");
  }

  /// A blank after the name makes up for the dash, and keeps the columns.
  [[nodiscard]] std::string as_glslc_spells(std::string text) const {
    for (const std::string& name : one_dash_names_) {
      const std::size_t at = text.find('-' + name + ' ');
      if (at == std::string::npos) continue;
      text.erase(at, 1);
      if (const std::size_t gap = text.find("  ", at); gap < text.find('\n', at)) text.insert(gap, " ");
    }
    return text;
  }

  CLI::App app_;
  std::vector<std::string> one_dash_names_;
};

std::string overview(const std::vector<std::unique_ptr<Command>>& commands) {
  std::string text =
      "Kiln compiles, inspects, repairs, bakes and live-edits Vulkan shaders.\n"
      "Usage: kiln COMMAND [OPTIONS]\n\nCommands:\n";
  for (const std::unique_ptr<Command>& command : commands) {
    const Command::Usage description = command->describe();
    text += fmt::format("  {:10}{}\n", description.name, description.summary);
  }
  return text +
         "\n`kiln COMMAND --help` describes a command, and `kiln --version` gives the version.\n"
         "Exit codes: 0 success, 1 a fault in the input, 2 wrong usage, 3 no usable device or display,\n"
         "4 a module that this build cannot check.\n";
}

/// Only the chosen command's parser is built, since a build may start this program thousands of times.
Exit run_kiln(std::vector<std::string> words) {
  const std::vector<std::unique_ptr<Command>> commands = make_commands();
  if (words.empty()) {
    print_error(overview(commands));
    return Exit::usage;
  }
  const std::string name = words.front();
  words.erase(words.begin());
  if (name == "--help" || name == "-h") return print(overview(commands));
  if (name == "--version") return print("kiln " KILN_VERSION "\n");
  if (name == test_suite::worker_subcommand && words.size() == 1) {
    const Result<void> served = test_suite::serve_tests(words.front());
    return served ? Exit::success : failure(served.error());
  }

  for (const std::unique_ptr<Command>& command : commands) {
    const Command::Usage description = command->describe();
    if (description.name != name) continue;
    SharedFlags flags;
    if (const std::optional<Exit> exit = ArgumentParser("kiln " + name, description, flags).parse(words))
      return *exit;
    command->command_line = std::move(words);
    const Result<CompileOptions> options = flags.options(description.takes_variants);
    return options ? command->run(*options) : misuse(options.error().front().message);
  }
  return misuse("there is no command \"" + name + "\" (see `kiln --help`)");
}

}  // namespace
}  // namespace kiln::cli

int main(int argc, char** argv) {
  kiln::platform::survive_file_size_limit();
  std::vector<std::string> words = kiln::platform::program_arguments(argc, argv);
  // A link or a copy by that name serves the build systems that take only the path of a compiler.
  const std::string name = kiln::lower_case(kiln::to_utf8(kiln::utf8_path(words.front()).filename()));
  words.erase(words.begin());
  if (name == "glslc" || name == "glslc.exe") words.insert(words.begin(), "compile");
  return static_cast<int>(kiln::cli::run_kiln(std::move(words)));
}
