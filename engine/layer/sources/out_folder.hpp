// The folder where modules with no source are kept as GLSL. No file in it is ever replaced.
#pragma once

#include <map>

#include "engine/layer/sources/candidate.hpp"

namespace kiln::layer {

/// Whether a file is named as `OutFolder` names them: "NAME-1a2b3c4d.frag". The digits identify the module,
/// so the user may change the rest.
[[nodiscard]] bool has_decompiled_name(const std::filesystem::path& file);

/// How each starts. A checksum of the text follows, by which an edit is known.
inline constexpr std::string_view decompiled_notice = "// Decompiled by kiln attach";

/// Any thread may call it.
class OutFolder {
 public:
  explicit OutFolder(std::filesystem::path folder);

  /// Whether the module has a file from an earlier run that the user has edited. It is quick.
  [[nodiscard]] bool has_edited_file(const ModuleDesc& module) const;

  /// The module's file, which is written unless it exists. `name` starts the name of a new one.
  [[nodiscard]] Result<Candidate> file_for(const ModuleDesc& module, std::string_view name) const;

 private:
  /// Empty if there is none.
  [[nodiscard]] std::filesystem::path earlier_file(const ModuleDesc& module) const;

  std::filesystem::path folder_;
  /// What the folder held at first, by the digits and the extension that end each name.
  std::map<std::string, std::filesystem::path> earlier_files_;
};

}  // namespace kiln::layer
