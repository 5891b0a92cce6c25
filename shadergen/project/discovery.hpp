// How commands find files. `kiln bake` and `kiln test` search alike, so that both give a file the same name.
#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <span>

#include <kiln/compile.hpp>

namespace kiln::project {

/// "kiln.toml" in the folder, unless it is there only in another letter case.
[[nodiscard]] std::filesystem::path scene_file_in(const std::filesystem::path& folder);

/// The file that an input stands for: itself, or a folder's kiln.toml. Fails unless it can be read.
[[nodiscard]] Result<std::filesystem::path> find_input(const std::filesystem::path& input);

/// Gets a folder and its files, sorted. Returns whether to enter the folders in it.
using FolderVisitor =
    std::function<bool(const std::filesystem::path& folder, std::span<const std::filesystem::path> files)>;

/// Visits `root` and each folder below it once, however many links lead there, and leaves out hidden entries.
/// A folder goes by its own path if it has one below `root`, and otherwise by the first link to it.
/// Returns an error for each folder that cannot be read.
[[nodiscard]] Diagnostics search_folders(const std::filesystem::path& root, const FolderVisitor& visit);

/// Whether the file holds a shader that `kiln compile` takes, rather than an include or something else.
/// `options` gives the include folders, the defines, the stage and the reader.
[[nodiscard]] bool is_shader_file(const std::filesystem::path& file, const CompileOptions& options);

/// Of a file that `is_shader_file` leaves out: whether its name and its text make it a shader in OpenGL's
/// style, unless another includes it. Nothing is compiled, so a broken one is found too.
[[nodiscard]] bool is_opengl_style_file(const std::filesystem::path& file, const CompileOptions& options);

/// The file that an #include in `includer` names, beside it or in one of the folders. Empty if it is absent.
[[nodiscard]] std::filesystem::path find_include(const std::filesystem::path& name,
                                                 const std::filesystem::path& includer,
                                                 std::vector<std::filesystem::path> folders);

/// Adds the real path of each file that `file` includes, at any depth and under whatever condition.
void add_included_files(const std::filesystem::path& file,
                        const std::vector<std::filesystem::path>& include_dirs,
                        std::set<std::filesystem::path>& included);

}  // namespace kiln::project
