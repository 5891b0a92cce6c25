// The -D and -I flags that build files and kiln.toml give to shaders. They are only worth a try: no variable
// is expanded, and nothing is run.
#pragma once

#include <set>

#include <kiln/runtime.hpp>

#include "engine/layer/sources/source_tree.hpp"

namespace kiln::layer {

class BuildFlags {
 public:
  explicit BuildFlags(SourceTree& tree);

  /// The ways in which commands and manifests that name the file compile it.
  [[nodiscard]] std::vector<ShaderSource> named(const std::filesystem::path& file) const;
  /// The file with the flags of each command that names none, as a pattern rule or a loop does.
  [[nodiscard]] std::vector<ShaderSource> general(const std::filesystem::path& file) const;
  /// Those that the macro is given anywhere.
  [[nodiscard]] std::vector<std::string> values_of(const std::string& macro) const;

 private:
  void read_manifest(const std::filesystem::path& file, std::string_view text);
  void read_script(const std::filesystem::path& file, std::string text);
  void read_line(std::string_view line, std::filesystem::path folder);
  void read_command(std::span<const std::string> words, std::filesystem::path& folder);

  SourceTree& tree_;
  std::map<std::filesystem::path, std::vector<ShaderSource>> named_;
  std::vector<ShaderSource> general_;
  std::map<std::string, std::set<std::string>> values_;
};

/// The source and include folders that the depfile beside a .spv gives.
[[nodiscard]] std::vector<ShaderSource> sources_by_depfile(const std::filesystem::path& module_file,
                                                           SourceTree& tree);

}  // namespace kiln::layer
