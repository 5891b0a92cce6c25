#include "shadergen/platform/system.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <span>
#include <thread>

#include <fcntl.h>
#include <link.h>
#include <sched.h>
#include <unistd.h>

#include "shadergen/platform/this_program.hpp"

namespace kiln::platform {
namespace {

/// The notes of a program hold its build id.
int append_notes(dl_phdr_info* object, std::size_t /*size*/, void* notes) {
  // The kernel's own library has no path, and is no part of the program.
  const std::string_view name = object->dlpi_name;
  if (!name.empty() && name.find('/') == std::string_view::npos) return 0;
  for (const ElfW(Phdr) & segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
    const auto* start = reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr);
    static_cast<std::string*>(notes)->append(start, segment.p_memsz);
  }
  return 0;
}

std::filesystem::path user_folder(const char* variable, const char* within_home) {
  if (std::string chosen = environment_variable(variable).value_or(""); !chosen.empty()) return chosen;
  const std::filesystem::path home = environment_variable("HOME").value_or("");
  return home.empty() ? home : home / within_home;
}

}  // namespace

std::size_t usable_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0)
    return static_cast<std::size_t>(CPU_COUNT(&allowed));
  return std::max(1U, std::thread::hardware_concurrency());
}

std::string build_ids() {
  std::string notes;
  dl_iterate_phdr(append_notes, &notes);
  return notes;
}

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) != 0; }

void occupy_standard_streams() {
  // Each new descriptor takes the lowest free number.
  int filler = 0;
  while (filler >= 0 && filler <= STDERR_FILENO) filler = open("/", O_PATH | O_CLOEXEC);
  if (filler >= 0) close(filler);
}

void survive_file_size_limit() {
  // Programs that this one starts would inherit SIG_IGN, but do not inherit a handler.
  std::signal(SIGXFSZ, [](int /*signal*/) {});
}

std::tm local_time(std::time_t time) {
  std::tm date{};
  localtime_r(&time, &date);
  return date;
}

std::filesystem::path user_cache_folder() { return user_folder("XDG_CACHE_HOME", ".cache"); }
std::filesystem::path user_state_folder() { return user_folder("XDG_STATE_HOME", ".local/state"); }

std::filesystem::path system_folder() { return "/usr"; }

std::filesystem::path system_font() { return {}; }
std::filesystem::path system_ui_font() { return {}; }

void set_environment(const char* name, const char* value) { setenv(name, value, 1); }

}  // namespace kiln::platform
