// From the files, folders and manifests on a command line to the shaders of a bake.
#pragma once

#include "shadergen/project/bake_sources.hpp"

namespace kiln::cli {

struct BakeInputs {
  std::vector<bake::Source> sources;
  /// Where names start.
  std::filesystem::path root;
  scene::BakeTables tables;
  /// The manifests, and the folders that were searched.
  std::vector<std::filesystem::path> dependencies;
};

/// An empty `root` stands for the deepest folder that holds all the inputs. Folders are searched for shaders,
/// except for `output_folder`.
[[nodiscard]] Result<BakeInputs> gather_inputs(std::span<const std::string> inputs,
                                               const scene::VariantFlags& flags, std::optional<Stage> stage,
                                               const std::filesystem::path& root,
                                               const std::filesystem::path& output_folder);

/// The options that were given in so many words. The others' defaults must not override a [bake] table.
[[nodiscard]] scene::BakeFlags bake_flags(const CompileOptions& options,
                                          std::span<const std::string> command_line);

}  // namespace kiln::cli
