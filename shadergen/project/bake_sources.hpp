// From a kiln.toml and a command line to what is compiled, and how. `kiln bake` and `kiln test` both go by
// this, so that a test draws with what ships.
#pragma once

#include "shadergen/bake/bake.hpp"
#include "shadergen/project/description.hpp"

namespace kiln::scene {

/// What the command line says of every shader. It overrides a manifest.
struct VariantFlags {
  std::vector<Define> defines;
  std::vector<VariantAxis> axes;
  std::vector<bake::Exclusion> exclusions;
  std::vector<std::filesystem::path> include_dirs;
};

/// What the command line says in place of [bake]. What is absent is left to the manifests.
struct BakeFlags {
  std::optional<Version> vulkan;
  std::optional<Version> spirv;
  bool scalar_block_layout = false;
  std::optional<bool> optimize;
};

/// What the [bake] tables of some manifests ask for, with the manifest that asks.
struct BakeTables {
  void add(const Description& manifest);

  std::vector<std::pair<std::filesystem::path, Target>> targets;
  std::vector<std::pair<std::filesystem::path, bool>> optimize;
};

/// Sets the target and `optimize`. Fails with "bake-settings" where manifests disagree and no flag settles
/// it.
[[nodiscard]] Result<void> choose_settings(const BakeTables& tables, const BakeFlags& flags,
                                           bake::Settings& settings);

struct ManifestSources {
  /// The declared shaders in order, then those that passes add.
  std::vector<bake::Source> sources;
  /// For each stage of each pass, its position in `sources`.
  std::vector<std::vector<std::size_t>> of_passes;
};

/// Turns a path into a name in the pack.
using PackNamer = std::function<std::string(const std::filesystem::path&)>;

[[nodiscard]] ManifestSources sources_of(const Description& manifest, const PackNamer& name_of);

/// Puts the flags over the source's own settings. A graph's switches that neither mentions become axes.
void apply_flags(const VariantFlags& flags, bake::Source& source);

}  // namespace kiln::scene
