// A program on Windows gets one line of text, and splits that into words itself.
#include "shadergen/platform/programs.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/platform/this_program.hpp"
#include "shadergen/platform/windows/calls.hpp"

namespace kiln::platform {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> items_of(const std::string& list) {
  std::vector<std::string> items;
  std::istringstream stream(list);
  for (std::string item; std::getline(stream, item, ';');) {
    std::erase(item, '"');
    if (!item.empty()) items.push_back(item);
  }
  return items;
}

std::string extension_key(const fs::path& file) { return name_key(to_utf8(file.extension())); }

bool is_batch_script(const fs::path& file) {
  return extension_key(file) == ".BAT" || extension_key(file) == ".CMD";
}

/// PATHEXT also lists documents that only a shell can open, such as .js.
bool is_runnable(const fs::path& file) {
  return is_batch_script(file) || extension_key(file) == ".EXE" || extension_key(file) == ".COM";
}

/// Beside code.cmd lies a script for other systems, named `code`. So a bare name is never the program.
std::optional<fs::path> with_runnable_extension(const fs::path& name) {
  std::vector<std::string> extensions =
      items_of(environment_variable("PATHEXT").value_or(".COM;.EXE;.BAT;.CMD"));
  extensions.emplace(extensions.begin());
  for (const std::string& extension : extensions) {
    const fs::path file = absolute_path(name.native() + to_wide(extension));
    // The Store's programs are links that cannot be opened, so only the entry is asked for.
    const DWORD attributes =
        is_runnable(file) ? GetFileAttributesW(extended(file).c_str()) : INVALID_FILE_ATTRIBUTES;
    if ((attributes & FILE_ATTRIBUTE_DIRECTORY) == 0)
      return joined_as_on_disk(file.parent_path(), file.filename());
  }
  return std::nullopt;
}

/// By the C library's rule, backslashes are special only before a quote.
std::string in_quotes(std::string_view word) {
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char c : word) {
    text += c == '"' ? std::string(backslashes, '\\').append("\\\"") : std::string(1, c);
    backslashes = c == '\\' ? backslashes + 1 : 0;
  }
  return text.append(backslashes, '\\') + '"';
}

std::string quoted_for_program(const std::string& word) {
  // MinGW's and Cygwin's programs expand wildcards and braces that stand outside quotes.
  return !word.empty() && word.find_first_of(" \t\n\v\"'*?{[") == std::string::npos ? word : in_quotes(word);
}

/// Within quotes, only a percent sign is special to cmd.exe.
std::string quoted_for_script(const std::string& word) {
  const bool is_plain =
      !word.empty() && word.find_first_of(" \t\v\f\"'*?{}[]()<>|&^%!,;=`~") == std::string::npos;
  if (is_plain) return word;
  std::string text;
  // Nothing escapes a percent sign here. But no variable's name starts within this empty part of %cd%.
  for (const char c : in_quotes(word)) text += c == '%' ? "%%cd:~,%" : std::string(1, c);
  return text;
}

/// No process can start in a folder past 258 characters, but most folders have a short name too.
std::string startable_folder(const fs::path& folder) {
  if (absolute_path(folder).native().size() < MAX_PATH - 1) return path_argument(absolute_path(folder));
  const std::wstring name = extended(folder);
  const fs::path shorter = without_prefix(filled_text(
      [&](wchar_t* buffer, DWORD size) { return GetShortPathNameW(name.c_str(), buffer, size); }));
  return path_argument(shorter.empty() ? folder : shorter);
}

}  // namespace

std::optional<fs::path> find_program(const std::string& name, const fs::path& folder) {
  if (name.find_first_of("/\\:") != std::string::npos) {
    const fs::path file = joined(folder, utf8_path(name));
    return with_runnable_extension(file).value_or(absolute_path(file));
  }
  for (const std::string& place : items_of(environment_variable("PATH").value_or(""))) {
    if (std::optional<fs::path> file = with_runnable_extension(utf8_path(place) / utf8_path(name)))
      return file;
  }
  return std::nullopt;
}

Expected<Launch> plan_launch(std::span<const std::string> command, const fs::path& folder) {
  const std::optional<fs::path> program = find_program(command.front(), folder);
  if (!program || !is_runnable(*program))
    return system_failure(program && is_present(*program) ? ERROR_BAD_FORMAT : ERROR_FILE_NOT_FOUND);
  const bool is_script = is_batch_script(*program);
  const auto quoted = is_script ? quoted_for_script : quoted_for_program;
  Launch launch{path_argument(*program), {quoted(path_argument(*program))}, startable_folder(folder)};
  for (const std::string& word : command.subspan(1)) launch.arguments.push_back(quoted(word));
  if (program->native().size() >= MAX_PATH) launch.file = from_wide(extended(*program));
  if (!is_script) return launch;

  // No spelling of a quote is read alike by cmd.exe and by every program that the script may pass it to.
  for (const std::string& word : command) {
    if (word.find_first_of("\"\r\n") != std::string::npos) return system_failure(ERROR_BAD_ARGUMENTS);
  }
  const std::string line = fmt::format("\"{}\"", fmt::join(launch.arguments, " "));
  launch.file = from_wide(filled_text(GetSystemDirectoryW)) + "\\cmd.exe";
  // No AutoRun command runs first, %cd:~,% is understood, and !NAME! is text.
  launch.arguments = {"cmd.exe", "/d", "/e:on", "/v:off", "/s", "/c", line};
  return launch;
}

// libuv would either end the program along with this one, or take the console from it.
Expected<void> start_process(std::span<const std::string> command) {
  const Expected<Launch> launch = plan_launch(command, {});
  if (!launch) return tl::unexpected(launch.error());
  const std::wstring file = to_wide(launch->file);
  std::wstring line = to_wide(fmt::format("{}", fmt::join(launch->arguments, " ")));
  STARTUPINFOW startup{.cb = sizeof startup};
  PROCESS_INFORMATION process;
  if (!CreateProcessW(file.c_str(), line.data(), nullptr, nullptr, FALSE, 0, nullptr, nullptr, &startup,
                      &process))
    return system_failure();
  CloseHandle(process.hThread);
  CloseHandle(process.hProcess);
  return {};
}

std::string describe_end(std::int64_t exit_code, int /*signal*/) {
  const auto code = static_cast<DWORD>(exit_code);
  if (code >> 28 != 0xC) return fmt::format("exited with code {}", exit_code);
  return fmt::format("was ended by exception {:#010x}{}", code,
                     code == EXCEPTION_ACCESS_VIOLATION ? " (Access violation)"
                     : code == EXCEPTION_STACK_OVERFLOW ? " (Stack overflow)"
                                                        : "");
}

// libuv has put the process in a job that ends with the parent.
void depend_on_parent() { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX); }

std::string default_editor() { return "notepad"; }

}  // namespace kiln::platform
