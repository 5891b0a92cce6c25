// What std::filesystem does with a path's text, but alike with every standard library: MinGW's takes
// \\server\share for a folder of the current drive, and none allows for letter case. These never throw.
#pragma once

#include <filesystem>
#include <string>

namespace kiln::platform {

/// Such as `/`, `C:\` or `\\server\share\`. Empty for a relative path.
[[nodiscard]] std::filesystem::path root_of(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path below_root(const std::filesystem::path& path);

/// As `lexically_normal`.
[[nodiscard]] std::filesystem::path normal_path(const std::filesystem::path& path);

/// Empty if `path` is, or if the current folder is gone.
[[nodiscard]] std::filesystem::path absolute_path(const std::filesystem::path& path);

/// As `weakly_canonical`: one spelling for each file. It is `path` itself if that fails.
[[nodiscard]] std::filesystem::path real_path(const std::filesystem::path& path);

/// As `lexically_relative`. Empty if there is no way from `folder`, as to another drive.
[[nodiscard]] std::filesystem::path relative_path(const std::filesystem::path& path,
                                                  const std::filesystem::path& folder);

/// `folder / name`, for a name that may have a root of its own.
[[nodiscard]] std::filesystem::path joined(const std::filesystem::path& folder,
                                           const std::filesystem::path& name);

/// The same, but where the system ignores letter case, `name` takes that of the entries which it finds.
[[nodiscard]] std::filesystem::path joined_as_on_disk(const std::filesystem::path& folder,
                                                      const std::filesystem::path& name);

/// Equal for two names, in UTF-8, that the system does not tell apart.
[[nodiscard]] std::string name_key(std::string name);

/// As the system's own programs take it on a command line.
[[nodiscard]] std::string path_argument(const std::filesystem::path& path);

/// For a library that opens files by names in UTF-8, such as libuv. It may be of any length.
[[nodiscard]] std::string path_for_library(const std::filesystem::path& path);

}  // namespace kiln::platform
