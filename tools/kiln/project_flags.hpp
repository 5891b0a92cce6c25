// How the compiler's flags meet a kiln.toml.
#pragma once

#include "shadergen/project/sources.hpp"
#include "tools/kiln/command.hpp"

namespace kiln::cli {

/// Leaves out the target and -O unless they were given, since their defaults must not override a [bake]
/// table.
[[nodiscard]] project::Overrides overrides_of(const CompileOptions& options,
                                              std::span<const std::string> command_line);

/// Points out each -D that no shader reads, and that is spelt nearly as an axis is. It may be meant for other
/// shaders, so these are notes, which -Werror lets pass.
[[nodiscard]] Diagnostics find_misspelt_axes(std::span<const Define> defines,
                                             std::span<const project::BakeSource> sources);

/// --project, with which `compile` and `reflect` build a file as `kiln bake` builds its default variant.
class ProjectFlag {
 public:
  [[nodiscard]] Argument argument() {
    return {"--project", "FILE", "Build as this kiln.toml says; other flags override it", &place_};
  }

  /// Reads the manifest, if the flag was given.
  [[nodiscard]] Result<void> open(std::span<const std::string> command_line);

  /// `options`, over what the manifest says of the file.
  [[nodiscard]] Result<CompileOptions> options_for(const std::filesystem::path& file,
                                                   CompileOptions options) const;

  /// Null without the flag.
  [[nodiscard]] const std::filesystem::path* file() const { return manifest_ ? &manifest_->file : nullptr; }

 private:
  std::filesystem::path place_;
  std::span<const std::string> command_line_;
  std::optional<project::Description> manifest_;
};

}  // namespace kiln::cli
