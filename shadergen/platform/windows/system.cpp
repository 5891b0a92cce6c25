#include "shadergen/platform/system.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "shadergen/platform/paths.hpp"
#include "shadergen/platform/this_program.hpp"
#include "shadergen/platform/windows/calls.hpp"

// After <windows.h>.
#include <psapi.h>

namespace kiln::platform {
namespace {

namespace fs = std::filesystem;

fs::path file_of_module(HMODULE module) {
  return without_prefix(
      filled_text([&](wchar_t* buffer, DWORD size) { return GetModuleFileNameW(module, buffer, size); }));
}

std::vector<HMODULE> loaded_modules() {
  std::vector<HMODULE> modules(1024);
  DWORD size = 0;
  K32EnumProcessModules(GetCurrentProcess(), modules.data(),
                        static_cast<DWORD>(std::size(modules) * sizeof(HMODULE)), &size);
  modules.resize(std::min(modules.size(), size / sizeof(HMODULE)));
  return modules;
}

}  // namespace

std::size_t usable_cores() {
  DWORD_PTR allowed = 0;
  DWORD_PTR all = 0;
  // A mask covers one group of at most 64 cores, so it counts only where it has been narrowed.
  if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed != all && allowed != 0)
    return static_cast<std::size_t>(std::popcount(allowed));
  return std::max(1U, std::thread::hardware_concurrency());
}

std::string build_ids() {
  const fs::path windows = system_folder();
  std::string ids;
  for (const HMODULE module : loaded_modules()) {
    // Windows loads and updates its own libraries as it likes.
    const fs::path below_windows = relative_path(file_of_module(module), windows);
    if (!below_windows.empty() && *below_windows.begin() != "..") continue;
    const auto* image = reinterpret_cast<const char*>(module);
    const auto& headers = *reinterpret_cast<const IMAGE_NT_HEADERS*>(
        image + reinterpret_cast<const IMAGE_DOS_HEADER*>(image)->e_lfanew);
    // Microsoft's linker always sets the first, and GNU's the second.
    for (const DWORD mark : {headers.FileHeader.TimeDateStamp, headers.OptionalHeader.CheckSum,
                             headers.OptionalHeader.SizeOfImage})
      ids += std::to_string(mark) + ' ';
  }
  return ids;
}

bool standard_error_is_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0;
}

// Handles are not numbered from 0, and there is no limit on a file's size.
void occupy_standard_streams() {}
void survive_file_size_limit() {}

std::tm local_time(std::time_t time) {
  std::tm date{};
  localtime_s(&date, &time);
  return date;
}

fs::path user_cache_folder() { return to_wide(environment_variable("LOCALAPPDATA").value_or("")); }
fs::path user_state_folder() { return user_cache_folder(); }

fs::path system_folder() { return filled_text(GetSystemWindowsDirectoryW); }

fs::path system_font() { return system_folder() / "Fonts" / "consola.ttf"; }
fs::path system_ui_font() { return system_folder() / "Fonts" / "segoeui.ttf"; }

// This sets the C library's copy as well as the system's.
void set_environment(const char* name, const char* value) {
  _wputenv_s(to_wide(name).c_str(), to_wide(value).c_str());
}

}  // namespace kiln::platform
