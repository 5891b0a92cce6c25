// Which files a compile of HLSL or Slang may read. Kiln follows includes and imports itself, since DXC writes
// either a depfile or a module, and neither compiler writes a depfile when it fails.
#pragma once

#include <kiln/compile_options.hpp>

namespace kiln::hlsl {

struct InputFile {
  /// As it was reached.
  std::filesystem::path path;
  std::string bytes;
};

struct InputFiles {
  /// The main file, then the parts of the preamble, then all that they may bring in under any #if.
  std::vector<InputFile> files;
  std::size_t preamble_count = 0;
  /// False if a macro names an include, or one that must be read was not found.
  bool is_complete = true;
};

/// The name under which CompileOptions::preamble is among the files.
[[nodiscard]] std::filesystem::path preamble_text_path(const std::filesystem::path& main);

/// Notes in `record` every path that it tries.
[[nodiscard]] Result<InputFiles> read_input_files(InputFile main, const CompileOptions& options,
                                                  Compilation& record);

/// The files, without a folder, that Slang's `import` and `__include` declarations in the text may mean.
[[nodiscard]] std::vector<std::filesystem::path> imported_names(std::string_view text);

}  // namespace kiln::hlsl
