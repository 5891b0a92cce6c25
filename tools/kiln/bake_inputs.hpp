// From the files, folders and manifests on a command line to the shaders of a bake.
#pragma once

#include "shadergen/bake/bake.hpp"

namespace kiln::cli {

/// What the command line says of every shader. It overrides a manifest.
struct VariantFlags {
  std::vector<Define> defines;
  std::vector<VariantAxis> axes;
  std::vector<bake::Exclusion> exclusions;
  std::vector<std::filesystem::path> include_dirs;
};

struct BakeInputs {
  std::vector<bake::Source> sources;
  /// Where names start.
  std::filesystem::path root;
  /// What the manifests' [bake] tables ask for, with the manifest of each target.
  std::vector<std::pair<std::filesystem::path, Target>> targets;
  std::vector<std::pair<std::filesystem::path, bool>> optimize;
  /// The manifests, and the folders that were searched.
  std::vector<std::filesystem::path> dependencies;
};

/// An empty `root` stands for the deepest folder that holds all the inputs. Folders are searched for shaders,
/// except for `output_folder`.
[[nodiscard]] Result<BakeInputs> gather_inputs(std::span<const std::string> inputs, const VariantFlags& flags,
                                               const std::filesystem::path& root,
                                               const std::filesystem::path& output_folder);

}  // namespace kiln::cli
