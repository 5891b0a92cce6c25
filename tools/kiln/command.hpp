// What the subcommands share. They describe their arguments as data, so that one file alone pays for
// compiling the parser.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <kiln/compile.hpp>

namespace kiln::cli {

enum class Exit : std::uint8_t { success = 0, fault = 1, usage = 2, no_device = 3, unchecked = 4 };

struct Argument {
  /// "-o,--output", a long name with one dash such as "-MD", or a bare word for a positional argument.
  std::string names;
  /// Stands for the value in --help, as in "OUT.spv".
  std::string value_name;
  std::string help;
  /// A bool makes a flag. A vector takes the option many times.
  std::variant<bool*, std::string*, std::vector<std::string>*, std::filesystem::path*,
               std::vector<std::filesystem::path>*, std::uint32_t*, double*>
      value;
  bool required = false;
};

class Command {
 public:
  struct Usage {
    std::string name;
    std::string summary;
    /// Ends the --help text: details and examples.
    std::string footer;
    std::vector<Argument> arguments;
    /// -D may declare a variant axis, so the command checks the defines itself.
    bool takes_variants = false;
    /// If not, the compiler's flags are refused.
    bool compiles = true;
  };

  virtual ~Command() = default;

  /// The arguments point into this object, and are filled before `run`.
  virtual Usage describe() = 0;

  /// `options` holds the flags that the commands share: the target, -I, -D and -O.
  virtual Exit run(const CompileOptions& options) = 0;

  /// The command line as it was given, for where a flag's presence or place matters.
  std::vector<std::string> command_line;
};

/// In the order that --help lists them.
[[nodiscard]] std::vector<std::unique_ptr<Command>> make_commands();

/// Writes to standard output. It is a fault if that fails, as on a full disk.
[[nodiscard]] Exit print(std::string_view text);

/// Prints to standard error.
void print_error(std::string_view text);
void report(const Diagnostics& diagnostics);

/// Reports the errors and returns the exit code that they call for.
[[nodiscard]] Exit failure(const Diagnostics& errors);

/// Reports wrong usage.
[[nodiscard]] Exit misuse(std::string message);
[[nodiscard]] Exit misuse(Diagnostics errors);

}  // namespace kiln::cli
