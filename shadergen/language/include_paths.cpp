#include "shadergen/language/include_paths.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/frontends/glsl/stages.hpp"
#include "shadergen/frontends/glsl/vocabulary.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::language {
namespace {

constexpr glsl::WordSet header_extensions(".h", ".hh", ".hpp", ".inc", ".incl", ".inl", ".def", ".sh",
                                          ".shader", ".slang");

bool may_be_source(const std::filesystem::path& file) {
  const std::string extension = lower_case_extension(file);
  const std::string name = to_utf8(file.filename());
  return extension.find("glsl") != std::string::npos || header_extensions.contains(extension) ||
         glsl::stage_of_file(name) || glsl::stage_of_opengl_file(name);
}

}  // namespace

std::vector<Completion> list_include_paths(std::string_view typed, const std::filesystem::path& file,
                                           const CompileOptions& options) {
  std::vector<std::filesystem::path> folders = options.include_dirs;
  if (typed.starts_with('"')) folders.insert(folders.begin(), file.parent_path());
  std::string below(typed.substr(1));
  std::ranges::replace(below, '\\', '/');
  below.erase(below.rfind('/') + 1);

  std::vector<Completion> paths;
  for (const std::filesystem::path& folder : folders) {
    const auto entries =
        platform::list_folder(platform::joined(folder, utf8_path(below.empty() ? "." : below)));
    if (!entries) continue;
    for (const platform::FolderEntry& entry : *entries) {
      std::string name = to_utf8(entry.path.filename());
      const bool is_itself =
          entry.path.filename() == file.filename() && platform::is_same_file(entry.path, file);
      if (name.starts_with('.') || is_itself || !(entry.is_folder || may_be_source(entry.path))) continue;
      paths.push_back({std::move(name), entry.is_folder ? SymbolKind::folder : SymbolKind::file});
    }
  }
  std::ranges::sort(paths, {}, &Completion::label);
  return paths;
}

}  // namespace kiln::language
