// What the layer says on the program's standard error.
#pragma once

#include <chrono>
#include <exception>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>

#include <kiln/result.hpp>

namespace kiln::layer {

/// Any thread may call it.
class Terminal {
 public:
  /// Files are named from that folder.
  explicit Terminal(std::filesystem::path folder) : folder_(std::move(folder)) {}

  void print(Diagnostic diagnostic) const;
  /// For a fault of a save, which each pipeline with that source reports in its turn.
  void print_unless_just_said(const Diagnostic& diagnostic);
  /// For a limit that the program runs into again and again.
  void note_once(const std::string& message);

  [[nodiscard]] std::string name_of(const std::filesystem::path& file) const;

 private:
  std::filesystem::path folder_;
  std::mutex mutex_;
  std::map<std::string, std::chrono::steady_clock::time_point> just_said_;
  std::set<std::string> noted_;
};

/// Says so the first time. It allocates nothing.
void report_failure(const char* cause) noexcept;

/// Runs Kiln's part of a call. The program must go on whatever happens, so this returns false in place of any
/// exception.
template <class Work>
bool guarded(const Work& work) noexcept {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    report_failure(error.what());
  } catch (...) {
    report_failure("an unknown exception");
  }
  return false;
}

}  // namespace kiln::layer
