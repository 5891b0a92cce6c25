// The list of subcommands, and how they all answer.
#include <algorithm>

#include "shadergen/base/error.hpp"
#include "shadergen/platform/console.hpp"
#include "tools/kiln/command.hpp"
#include "tools/kiln/error_format.hpp"

namespace kiln::cli {

// Each is defined in the file of its name.
std::unique_ptr<Command> make_attach_command();
std::unique_ptr<Command> make_new_command();
std::unique_ptr<Command> make_live_command();
std::unique_ptr<Command> make_render_command();
std::unique_ptr<Command> make_test_command();
std::unique_ptr<Command> make_import_command();
std::unique_ptr<Command> make_compile_command();
std::unique_ptr<Command> make_bake_command();
std::unique_ptr<Command> make_merge_command();
std::unique_ptr<Command> make_reflect_command();
std::unique_ptr<Command> make_check_command();
std::unique_ptr<Command> make_fix_command();
std::unique_ptr<Command> make_lsp_command();

std::vector<std::unique_ptr<Command>> make_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(make_new_command());
  commands.push_back(make_live_command());
  commands.push_back(make_attach_command());
  commands.push_back(make_render_command());
  commands.push_back(make_test_command());
  commands.push_back(make_import_command());
  commands.push_back(make_compile_command());
  commands.push_back(make_bake_command());
  commands.push_back(make_merge_command());
  commands.push_back(make_reflect_command());
  commands.push_back(make_check_command());
  commands.push_back(make_fix_command());
  commands.push_back(make_lsp_command());
  return commands;
}

Exit print(std::string_view text) {
  const platform::Expected<void> written = platform::write_stream(platform::Stream::output, text);
  if (written) return Exit::success;
  return failure({{.code = codes::file_unwritable,
                   .message = "cannot write to standard output: " + written.error().message()}});
}

void print_error(std::string_view text) { (void)platform::write_stream(platform::Stream::error, text); }

void report(const Diagnostics& diagnostics) { print_error(format_diagnostics(diagnostics)); }

Exit failure(const Diagnostics& errors) {
  report(errors);
  if (has_code(errors, codes::output_refused)) return Exit::usage;
  return has_code(errors, codes::no_device) || has_code(errors, codes::no_display) ? Exit::no_device
                                                                                   : Exit::fault;
}

Exit misuse(std::string message) {
  return misuse(Diagnostics{{.code = codes::usage, .message = std::move(message)}});
}

Exit misuse(Diagnostics errors) {
  blame(errors, "kiln");
  report(errors);
  return Exit::usage;
}

}  // namespace kiln::cli
