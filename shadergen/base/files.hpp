#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include <kiln/result.hpp>

#include "shadergen/platform/file.hpp"

namespace kiln {

inline constexpr std::size_t max_file_size = std::size_t{64} << 20;
/// For pictures and meshes.
inline constexpr std::size_t max_media_file_size = std::size_t{1} << 30;

/// With its dot.
[[nodiscard]] std::string lower_case_extension(const std::filesystem::path& file);

/// To read a regular file in parts. Fails with "file-missing" or "file-unreadable".
[[nodiscard]] Result<platform::File> open_file(const std::filesystem::path& path);

/// Fails with "file-missing", "file-unreadable" or "file-too-large".
[[nodiscard]] Result<std::string> read_file(const std::filesystem::path& path,
                                            std::size_t max_size = max_file_size);

/// Replaces the file whole or leaves it alone, through a symbolic link if it is one.
/// Fails with "file-unwritable", also for a file that is marked read-only.
[[nodiscard]] Result<void> write_file(const std::filesystem::path& path, std::string_view bytes);

/// `write_file` for packs and for a user's own work. It waits for the disk, so that even a power cut leaves
/// the old file or the new one.
[[nodiscard]] Result<void> save_file(const std::filesystem::path& path, std::string_view bytes);

/// The same, for a file too large to hold in memory. If `produce` fails, that is the result.
using Append = std::function<void(std::string_view bytes)>;
[[nodiscard]] Result<void> save_file(const std::filesystem::path& path,
                                     const std::function<Result<void>(const Append&)>& produce);

/// Makes the folders on the way to a file. Fails with "file-unwritable".
[[nodiscard]] Result<void> make_folder_for(const std::filesystem::path& file);

}  // namespace kiln
