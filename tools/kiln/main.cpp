// Parses the command line and runs one subcommand.
#include <algorithm>

#include <CLI/CLI.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/glsl/front_end.hpp"
#include "shadergen/glsl/stages.hpp"
#include "tools/kiln/command.hpp"

namespace kiln::cli {
namespace {

/// The flags that every command takes.
struct SharedFlags {
  std::string environment = "vulkan1.3";
  std::string spirv;
  std::string stage;
  std::vector<std::string> include_dirs;
  std::vector<std::string> defines;
  bool optimize = false;
  bool scalar_block_layout = false;

  std::vector<Argument> arguments() {
    return {
        {"--target-env", "ENV", "vulkan1.0 to vulkan1.4 (default: vulkan1.3)", &environment},
        {"--target-spv", "SPV", "spv1.0 to spv1.6 (default: the highest, or a .spv's own)", &spirv},
        {"--scalar-block-layout", "", "Accept scalar block layout in a .spv", &scalar_block_layout},
        {"--stage", "STAGE", "vert, frag, comp and so on (default: by the file)", &stage},
        {"-I", "DIR", "Search a folder for includes", &include_dirs},
        {"-D", "NAME[=VALUE]", "Define a macro, as empty if there is no value", &defines},
        {"-O", "", "Optimize; -O0 turns it off again", &optimize},
    };
  }

  [[nodiscard]] Result<CompileOptions> options() const {
    Result<Target> target = parse_target(environment, spirv);
    if (!target) return errors_of(target);
    target->scalar_block_layout = scalar_block_layout;
    CompileOptions result{.target = std::move(*target),
                          .include_dirs = {include_dirs.begin(), include_dirs.end()},
                          .stage = glsl::stage_named(stage),
                          .optimize = optimize};
    if (!stage.empty() && !result.stage) {
      return fail("unknown-stage", "\"" + stage + "\" is no stage; name one by its extension, such as frag");
    }
    for (const std::string& define : defines) {
      const std::size_t equals = define.find('=');
      result.defines.push_back(
          {define.substr(0, equals), equals == std::string::npos ? "" : define.substr(equals + 1)});
    }
    if (Result<std::string> text = glsl::define_directives(result.defines); !text) return errors_of(text);
    return result;
  }
};

struct ArgumentAdder {
  CLI::App& app;
  const Argument& argument;

  CLI::Option* operator()(bool* flag) const { return app.add_flag(argument.names, *flag, argument.help); }

  CLI::Option* operator()(std::vector<std::string>* values) const {
    // "-I a b" must leave b to be the input.
    return app.add_option(argument.names, *values, argument.help)
        ->allow_extra_args(!argument.names.starts_with('-'));
  }

  template <class T>
  CLI::Option* operator()(T* value) const {
    CLI::Option* option = app.add_option(argument.names, *value, argument.help);
    // As with compilers, a later flag overrides one that a build system put first.
    return argument.names.starts_with('-') ? option->take_last() : option;
  }
};

void add_arguments(CLI::App& app, const std::vector<Argument>& arguments, const std::string& group) {
  for (const Argument& argument : arguments) {
    CLI::Option* option = std::visit(ArgumentAdder{app, argument}, argument.value);
    option->required(argument.required)->group(group)->type_name(argument.value_name);
    // The default help adds "..." and "REQUIRED", which the usage line says already.
    if (!argument.value_name.empty()) option->option_text(argument.value_name);
  }
}

/// Rewrites those of glslc's spellings that CLI11 cannot read, and reverses the order, as CLI11 wants.
std::vector<std::string> parser_words(std::span<char*> given) {
  std::vector<std::string> words;
  bool flags_ended = false;
  for (std::string word : given) {
    flags_ended |= word == "--";
    if (!flags_ended && word == "-O0") {
      std::erase(words, "-O");
      continue;
    }
    if (!flags_ended && word == "-Os") word = "-O";
    if (!flags_ended && word.starts_with("-fshader-stage=")) word.replace(0, word.find('='), "--stage");
    words.push_back(std::move(word));
  }
  std::ranges::reverse(words);
  return words;
}

Exit run_kiln(std::span<char*> given) {
  CLI::App app("Kiln compiles, inspects, repairs and live-edits Vulkan shaders.", "kiln");
  app.set_version_flag("--version", "kiln " KILN_VERSION);
  app.footer(
      "`kiln COMMAND --help` describes a command.\n"
      "Exit codes: 0 success, 1 a fault in the input, 2 wrong usage, 3 no usable device or display.");
  app.require_subcommand(0, 1);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");

  SharedFlags flags;
  const std::vector<std::unique_ptr<Command>> commands = make_commands();
  Command* chosen = nullptr;
  std::string help_command = "kiln --help";
  for (const std::unique_ptr<Command>& command : commands) {
    const Command::Description description = command->describe();
    CLI::App* parser = app.add_subcommand(description.name, description.summary);
    parser->group("Commands")->footer(description.footer);
    parser->preparse_callback([&, parser, command = command.get()](std::size_t) {
      chosen = command;
      help_command = "kiln " + parser->get_name() + " --help";
    });
    add_arguments(*parser, description.arguments, "Options");
    add_arguments(*parser, flags.arguments(), "Compiler options");
  }

  try {
    app.parse(parser_words(given));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::success;
  } catch (const CLI::ParseError& error) {
    const bool bad_command = chosen == nullptr && !given.empty() && given[0][0] != '-';
    const std::string cause =
        bad_command ? std::string("there is no command \"") + given[0] + '"' : error.what();
    return misuse(cause + " (see `" + help_command + "`)");
  }
  if (chosen == nullptr) {
    std::cerr << app.help();
    return Exit::usage;
  }
  const Result<CompileOptions> options = flags.options();
  return options ? chosen->run(*options) : misuse(options.error().front().message);
}

}  // namespace
}  // namespace kiln::cli

int main(int argc, char** argv) { return static_cast<int>(kiln::cli::run_kiln({argv + 1, argv + argc})); }
