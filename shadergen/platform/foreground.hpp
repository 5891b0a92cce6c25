// Runs a program in this one's place: it has the terminal, and its signals and its end pass through.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "shadergen/platform/expected.hpp"

namespace kiln::platform {

/// Names and values, in UTF-8.
using Variables = std::vector<std::pair<std::string, std::string>>;

/// Work that goes on beside the program, such as a window. Where the system allows, it runs in a copy of this
/// process, so that its crash costs neither the program nor its exit code.
class Companion {
 public:
  virtual ~Companion() = default;

  /// Before the program starts. Returns what the program needs to know of it.
  virtual std::string open() = 0;
  /// On the thread that called `open`, until it is done or `end` is called.
  virtual void run() = 0;
  /// The program has ended. It is called from another thread, before, during or after `run`.
  virtual void end() = 0;
  /// The last call, on the thread that called `open`.
  virtual void close() = 0;
};

struct ForegroundDesc {
  std::filesystem::path program;
  /// Its arguments, the first being its name.
  std::vector<std::string> command;
  /// May be null.
  Companion* companion = nullptr;
  /// What to set in the program's environment, given what the companion's `open` returned.
  std::function<Variables(const std::string& from_companion)> variables;
};

struct ProgramEnd {
  std::int64_t exit_code = 0;
  /// 0 unless one ended it.
  int signal = 0;
};

/// Waits for the program. Each signal that is sent to this process, to its group or from the terminal reaches
/// the program once, and the program does not outlive this process. There must be no other threads.
[[nodiscard]] Expected<ProgramEnd> run_in_foreground(const ForegroundDesc& desc);

/// Ends this process as the program ended.
[[noreturn]] void exit_like(ProgramEnd end);

}  // namespace kiln::platform
