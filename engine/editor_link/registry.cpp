#include "engine/editor_link/registry.hpp"

#include <array>

#include <uv.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/pipes.hpp"
#include "shadergen/platform/system.hpp"
#include "shadergen/platform/temporary_folder.hpp"

namespace kiln::editor_link {
namespace {

/// The number is the version of the messages, so that two releases which differ in them never meet.
constexpr std::string_view entry_extension = ".link1";

/// Machines may share a home, and would take each other's entries for stale. On Windows the state is local.
std::string machine_suffix() {
  std::array<char, UV_MAXHOSTNAMESIZE> name{};
  std::size_t size = name.size();
  if (platform::is_windows || uv_os_gethostname(name.data(), &size) != 0) return {};
  return '-' + std::string(name.data(), size);
}

/// Empty if the user has no home.
std::filesystem::path registry_folder() {
  const std::filesystem::path state = platform::user_state_folder();
  return state.empty() ? state : state / "kiln" / utf8_path("editors" + machine_suffix());
}

}  // namespace

Result<std::filesystem::path> add_entry(const std::string& channel) {
  const std::filesystem::path folder = registry_folder();
  if (folder.empty()) return fail(codes::editor_link, "the user has no home folder");
  const platform::Expected<void> made = platform::make_folder(folder.parent_path()).and_then([&] {
    return platform::make_private_folder(folder);
  });
  if (!made && !platform::is_folder(folder))
    return fail(codes::editor_link, "cannot make the folder: " + made.error().message(), to_utf8(folder));
  std::filesystem::path entry = folder / platform::unused_name("");
  entry += utf8_path(entry_extension);
  return write_file(entry, channel).map([&] { return entry; });
}

std::vector<std::filesystem::path> list_entries() {
  std::vector<std::filesystem::path> entries;
  const std::filesystem::path folder = registry_folder();
  if (folder.empty()) return entries;
  for (const platform::FolderEntry& entry :
       platform::list_folder(folder).value_or(std::vector<platform::FolderEntry>())) {
    if (to_utf8(entry.path.extension()) == entry_extension) entries.push_back(entry.path);
  }
  return entries;
}

void remove_stale_entry(const std::filesystem::path& entry, const std::string& channel) {
  (void)platform::remove_entry(entry);
  platform::remove_pipe_remains(channel);
}

Diagnostics as_link_warnings(Diagnostics errors) {
  for (Diagnostic& error : errors) {
    error.severity = Severity::warning;
    error.code = codes::editor_link;
    error.message = "an editor's unsaved text cannot be previewed: " + error.message;
  }
  return errors;
}

}  // namespace kiln::editor_link
