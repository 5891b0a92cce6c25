#include "shadergen/platform/paths.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "shadergen/platform/windows/calls.hpp"

namespace kiln {

std::filesystem::path utf8_path(std::string_view text) { return platform::to_wide(text); }

std::string to_utf8(const std::filesystem::path& path) {
  std::string text = platform::from_wide(path.native());
  std::ranges::replace(text, '\\', '/');
  return text;
}

namespace platform {
namespace {

namespace fs = std::filesystem;

std::wstring with_backslashes(const fs::path& path) {
  std::wstring text = path.native();
  std::ranges::replace(text, L'/', L'\\');
  return text.starts_with(LR"(\\?\)") ? without_prefix(text).native() : text;
}

struct RootAndRest {
  std::wstring root;
  fs::path rest;
};

RootAndRest split_at_root(const fs::path& path) {
  const std::wstring text = with_backslashes(path);
  std::size_t end = text.size() >= 2 && text[1] == L':' ? 2 : 0;
  const bool is_share = text.starts_with(LR"(\\)") && text.find_first_not_of(L'\\') == 2;
  if (is_share) {
    const std::size_t server_end = std::min(text.find(L'\\', 2), text.size());
    end = std::min(text.find(L'\\', server_end + 1), text.size());
  }
  const std::size_t rest = std::min(text.find_first_not_of(L'\\', end), text.size());
  return {text.substr(0, end) + (is_share || rest != end ? L"\\" : L""), text.substr(rest)};
}

/// As file systems do it: letter by letter, and alike in every locale.
std::wstring upper_case(std::wstring text) {
  const auto size = static_cast<int>(text.size());
  LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_UPPERCASE, text.data(), size, text.data(), size, nullptr,
                nullptr, 0);
  return text;
}

/// The last part of `path`, in the letter case that its entry has.
fs::path name_on_disk(const fs::path& path) {
  WIN32_FIND_DATAW entry;
  const HANDLE search =
      FindFirstFileExW(extended(path).c_str(), FindExInfoBasic, &entry, FindExSearchNameMatch, nullptr, 0);
  if (search == INVALID_HANDLE_VALUE) return path.filename();
  FindClose(search);
  // A wildcard, a short name or ".." finds an entry of another name.
  return upper_case(entry.cFileName) == upper_case(path.filename().native()) ? entry.cFileName
                                                                             : path.filename();
}

}  // namespace

fs::path root_of(const fs::path& path) { return split_at_root(path).root; }

fs::path below_root(const fs::path& path) { return split_at_root(path).rest; }

fs::path normal_path(const fs::path& path) {
  const auto [root, rest] = split_at_root(path);
  if (!root.ends_with(L'\\')) return root + rest.lexically_normal().native();
  return root + (L"\\" / rest).lexically_normal().relative_path().native();
}

fs::path absolute_path(const fs::path& path) {
  const std::wstring text = with_backslashes(path);
  std::wstring full = filled_text(
      [&](wchar_t* buffer, DWORD size) { return GetFullPathNameW(text.c_str(), size, buffer, nullptr); });
  if (full.find(L':') == 1) full[0] = upper_case({full[0]})[0];
  // As elsewhere, a path that ends in a dot names a folder.
  if (!full.empty() && !full.ends_with(L'\\') && (path.filename() == "." || path.filename() == ".."))
    full += L'\\';
  return full;
}

fs::path real_path(const fs::path& path) {
  const auto [root, rest] = split_at_root(absolute_path(path));
  if (root.empty() || root.starts_with(LR"(\\.\)")) return path;
  for (fs::path present = rest;; present = present.parent_path()) {
    if (const Handle entry = open_shared(root + present.native(), 0)) {
      const fs::path real = without_prefix(filled_text([&](wchar_t* buffer, DWORD size) {
        return GetFinalPathNameByHandleW(raw(entry), buffer, size, 0);
      }));
      // Some RAM disks and virtual file systems cannot tell.
      if (real.empty()) break;
      return present == rest ? real : real / rest.lexically_relative(present);
    }
    if (present.empty()) break;
  }
  return joined_as_on_disk(root, rest);
}

fs::path relative_path(const fs::path& path, const fs::path& folder) {
  const auto [root, rest] = split_at_root(path);
  const auto [folder_root, folder_rest] = split_at_root(folder);
  if (upper_case(root) != upper_case(folder_root)) return {};
  // The folder takes the path's letter case, as far as the two agree.
  fs::path base;
  auto own = rest.begin();
  for (const fs::path& part : folder_rest) {
    if (own != rest.end() && upper_case(own->native()) != upper_case(part.native())) own = rest.end();
    base /= own != rest.end() ? *own++ : part;
  }
  return rest.lexically_relative(base);
}

fs::path joined(const fs::path& folder, const fs::path& name) {
  const std::wstring root = split_at_root(name).root;
  if (root.starts_with(LR"(\\)")) return name;
  const fs::path folder_root = root_of(folder);
  return root == L"\\" && folder_root.has_root_directory() ? folder_root / below_root(name) : folder / name;
}

fs::path joined_as_on_disk(const fs::path& folder, const fs::path& name) {
  const auto [root, rest] = split_at_root(name);
  fs::path path = root.empty() ? folder : joined(folder, root);
  for (const fs::path& part : rest) path /= name_on_disk(path / part);
  return path;
}

std::string name_key(std::string name) { return from_wide(upper_case(to_wide(name))); }

std::string path_argument(const fs::path& path) { return from_wide(with_backslashes(path)); }

std::string path_for_library(const fs::path& path) { return from_wide(extended(path)); }

}  // namespace platform
}  // namespace kiln
