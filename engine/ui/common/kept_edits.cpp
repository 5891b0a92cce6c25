#include "engine/ui/common/kept_edits.hpp"

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/platform/folders.hpp"

namespace kiln::ui {
namespace {

std::filesystem::path copy_name(const std::filesystem::path& file, int number) {
  return utf8_path(to_utf8(file) + (number > 1 ? '.' + std::to_string(number) : "") + ".unsaved");
}

std::filesystem::path base_name(const std::filesystem::path& copy) {
  return utf8_path(to_utf8(copy) + ".base");
}

/// 0 if there is none. It looks past gaps, since the user may have deleted some.
int newest_copy(const std::filesystem::path& file) {
  constexpr int widest_gap = 16;
  int newest = 0;
  for (int number = 1; number <= newest + widest_gap; ++number) {
    if (platform::is_taken(copy_name(file, number))) newest = number;
  }
  return newest;
}

}  // namespace

Result<std::filesystem::path> keep_edit(const UnsavedEdit& edit) {
  std::filesystem::path copy = copy_name(edit.file, newest_copy(edit.file) + 1);
  KILN_CHECK(make_folder_for(copy));
  KILN_CHECK(save_file(copy, edit.text));
  // Without its base the edit is still whole, and only comes back as a conflict.
  (void)save_file(base_name(copy), edit.base);
  return copy;
}

std::optional<KeptEdit> find_kept_edit(const std::filesystem::path& file) {
  const std::filesystem::path copy = copy_name(file, newest_copy(file));
  Result<std::string> text = read_file(copy);
  if (!text) return std::nullopt;
  return KeptEdit{{file, std::move(*text), read_file(base_name(copy)).value_or("")}, copy};
}

Result<void> remove_kept_edit(const KeptEdit& kept) {
  for (const std::filesystem::path& file : {kept.copy, base_name(kept.copy)}) {
    if (const platform::Expected<bool> removed = platform::remove_entry(file); !removed)
      return fail(codes::file_unwritable, "cannot delete it: " + removed.error().message(), to_utf8(file));
  }
  return {};
}

}  // namespace kiln::ui
