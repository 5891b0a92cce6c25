// From kiln.toml files and a command line to what is compiled, and how. `bake`, `test`, and `compile` and
// `reflect` with --project all go by this, so that they make the same words.
#pragma once

#include <functional>

#include "shadergen/project/description.hpp"

namespace kiln::project {

/// A shader with all its variants.
struct BakeSource {
  /// Its defines and axes may come in any order, but no name twice.
  PackedShader record;
  std::filesystem::path file;
  std::vector<std::filesystem::path> include_dirs;
  ExternalCompiler compiler;
  std::vector<Exclusion> exclusions;
  SourceSettings settings;
};

/// What is the same for every source.
struct CodeSettings {
  Target target;
  /// And strip.
  bool optimize = false;
  /// For sources that no external compiler takes.
  std::optional<Stage> stage;
  /// Exempts names from stripping.
  bool keep_names = false;
};

/// How one variant is compiled. `defines` are all of its own: the source's fixed ones, and its axes' values.
[[nodiscard]] CompileOptions compile_options(const CodeSettings& settings, const BakeSource& source,
                                             std::vector<Define> defines);

/// What the command line says. It overrides a manifest, and what is absent is left to the manifest.
struct Overrides {
  std::vector<Define> defines;
  std::vector<VariantAxis> axes;
  std::vector<Exclusion> exclusions;
  std::vector<std::filesystem::path> include_dirs;
  std::optional<Stage> stage;
  std::optional<Version> vulkan;
  std::optional<Version> spirv;
  bool scalar_block_layout = false;
  std::optional<bool> optimize;
  bool keep_names = false;
  SourceSettings source;
};

/// From the [bake] tables. Fails with "bake-settings" where they disagree and no flag settles it.
[[nodiscard]] Result<CodeSettings> choose_settings(std::span<const Description> manifests,
                                                   const Overrides& flags);

/// Puts the flags over the source's own settings. A graph's switches that neither mentions become axes.
void apply_flags(const Overrides& flags, BakeSource& source);

struct ManifestSources {
  /// The declared shaders in order, then those that passes add.
  std::vector<BakeSource> sources;
  /// For each stage of each pass, its position in `sources`.
  std::vector<std::vector<std::size_t>> of_passes;
};

/// Turns a path into a name in the pack.
using PackNamer = std::function<std::string(const std::filesystem::path&)>;

/// Serves as a name where there is no pack, and so no root.
[[nodiscard]] std::string absolute_name(const std::filesystem::path& path);

[[nodiscard]] ManifestSources sources_of(const Description& manifest,
                                         const PackNamer& name_of = absolute_name);

/// The manifest's shader of that name, else of that file and with the fewest defines, as a pack finds it. Any
/// other file gets the manifest's include folders.
[[nodiscard]] BakeSource source_for(const Description& manifest, const std::filesystem::path& name_or_file);

/// One pass of a Shadertoy export, as a shader named EXPORT@PASS. The export's own name stands for its Image.
[[nodiscard]] BakeSource export_pass_source(BakeSource source, const std::string& pass);

/// The same for any pass of a file that a define chooses.
[[nodiscard]] BakeSource pass_source(BakeSource source, const std::string& pass, const Define& define);

/// Each entry point of an HLSL or Slang source that has several, as a shader named NAME@ENTRY. One that some
/// variant lacks is left out.
[[nodiscard]] std::vector<BakeSource> entry_point_sources(const CodeSettings& settings,
                                                          const BakeSource& source);

struct FoundSources {
  /// With the flags applied.
  std::vector<BakeSource> sources;
  /// Where their names start.
  std::filesystem::path root;
  std::vector<Description> manifests;
  /// The manifests, and the folders that were searched.
  std::vector<std::filesystem::path> dependencies;
};

/// Takes shaders, manifests and folders, which it searches, except for `output_folder`. An empty `root`
/// stands for the deepest folder that holds all the inputs.
[[nodiscard]] Result<FoundSources> find_sources(std::span<const std::filesystem::path> inputs,
                                                const Overrides& flags, const std::filesystem::path& root,
                                                const std::filesystem::path& output_folder);

}  // namespace kiln::project
