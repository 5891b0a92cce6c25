// The folder where modules with no source are kept as GLSL. No file in it is ever replaced.
#pragma once

#include <map>

#include "engine/layer/sources/candidate.hpp"

namespace kiln::layer {

/// Whether a file is named as `OutFolder` names them: "NAME-1a2b3c4d.frag". The digits identify the module,
/// so the user may change the rest.
[[nodiscard]] bool has_decompiled_name(const std::filesystem::path& file);

/// The first line of each.
inline constexpr std::string_view decompiled_notice =
    "// Decompiled by kiln attach. Save an edit to see it. Delete the file to start afresh in the next "
    "run.\n";

class OutFolder {
 public:
  explicit OutFolder(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// The module's file from an earlier run, if the user has edited it.
  [[nodiscard]] std::optional<Candidate> edited_file(const ModuleDesc& module);

  /// The module's file, which is written unless it exists. `name` starts the name of a new one.
  [[nodiscard]] Result<Candidate> file_for(const ModuleDesc& module, std::string_view name);

 private:
  /// Empty if there is none.
  [[nodiscard]] std::filesystem::path existing_file(const ModuleDesc& module);

  std::filesystem::path folder_;
  /// What the folder held at first, by the digits and the extension that end each name.
  std::optional<std::map<std::string, std::filesystem::path>> earlier_files_;
};

}  // namespace kiln::layer
