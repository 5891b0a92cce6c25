#include "engine/layer/base/terminal.hpp"

#include <atomic>
#include <cstdio>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/excerpt.hpp"
#include "shadergen/platform/console.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::layer {

void Terminal::print(Diagnostic diagnostic) const {
  if (!diagnostic.file.empty()) diagnostic.file = name_of(utf8_path(diagnostic.file));
  // Editors take a line that starts with a place for a link.
  std::string line = diagnostic.file.empty() ? "kiln: " : "";
  line += diagnostic.file.empty() && diagnostic.severity == Severity::note ? diagnostic.message
                                                                           : to_string(diagnostic);
  (void)platform::write_stream(platform::Stream::error, printable(line) + '\n' + excerpt_of(diagnostic));
}

void Terminal::print_unless_just_said(const Diagnostic& diagnostic) {
  constexpr std::chrono::milliseconds memory{300};
  const auto now = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  std::erase_if(just_said_, [&](const auto& said) { return now - said.second > memory; });
  const bool is_new = just_said_.insert_or_assign(to_string(diagnostic), now).second;
  lock.unlock();
  if (is_new) print(diagnostic);
}

void Terminal::note_once(const std::string& message) {
  std::unique_lock lock(mutex_);
  const bool is_new = noted_.insert(message).second;
  lock.unlock();
  if (is_new) print({Severity::note, codes::attach_not_followed, message});
}

std::string Terminal::name_of(const std::filesystem::path& file) const {
  const std::filesystem::path relative = platform::relative_path(file, folder_);
  return to_utf8(relative.empty() || *relative.begin() == ".." ? file : relative);
}

void report_failure(const char* cause) noexcept {
  static std::atomic<bool> is_reported = false;
  if (is_reported.exchange(true)) return;
  std::fprintf(stderr, "kiln: error: the layer failed, so edits may not show. The program goes on. (%s)\n",
               cause);
}

}  // namespace kiln::layer
