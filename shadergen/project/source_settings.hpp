#pragma once

#include <kiln/compile_options.hpp>

namespace kiln::project {

/// How a shader's file is read, as a kiln.toml or a command line says. What is empty is not stated.
struct SourceSettings {
  std::filesystem::path preamble_file;
  std::string preamble;
  std::optional<SourceLanguage> language;
  std::optional<Stage> stage;
  std::string entry_point;

  bool operator==(const SourceSettings&) const = default;

  /// All but the stage, which a command line gives for every file alike.
  [[nodiscard]] static SourceSettings of(const CompileOptions& options);

  /// These, with what they leave open taken from `base`.
  [[nodiscard]] SourceSettings over(SourceSettings base) const;

  /// Whether dxc or slangc compiles the file, which may then have several entry points.
  [[nodiscard]] bool is_hlsl_or_slang(const std::filesystem::path& file,
                                      const ExternalCompiler& compiler) const;

  /// Into a CompileOptions or a ShaderSource.
  void copy_to(auto& options) const {
    options.preamble_file = preamble_file;
    options.preamble = preamble;
    options.language = language;
    if (stage) options.stage = stage;
    options.entry_point = entry_point;
  }
};

}  // namespace kiln::project
