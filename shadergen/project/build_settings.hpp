// What a kiln.toml says about how its shaders are built. docs/manifests.md is the manual.
#pragma once

#include <map>

#include "shadergen/project/variants.hpp"

namespace kiln::project {

/// The part of [shaders.NAME] that is not about drawing.
struct ShaderBuild {
  /// By name.
  std::vector<VariantAxis> axes;
  std::vector<Exclusion> exclusions;
  ExternalCompiler compiler;
};

struct BuildSettings {
  std::vector<std::filesystem::path> include_dirs;
  /// By name.
  std::map<std::string, ExternalCompiler> compilers;
  /// These two are from [bake], which `kiln bake` and `kiln test` heed.
  std::optional<Target> target;
  bool optimize = false;
};

class Table;
struct Description;
struct ShaderSpec;

/// Reads include_dirs, [compilers] and [bake].
void read_build_settings(Table& root, Description& scene);

/// Reads a shader's variants, exclude, compiler and arguments, once its defines are read.
void read_shader_build(Table& table, const BuildSettings& settings, ShaderSpec& shader);

/// Adds each axis's default, unless `defines` has that name already.
void add_default_variant(const ShaderBuild& build, std::vector<Define>& defines);

/// Lets the defines of a command line, which a pass's own would override, choose the value of an axis.
void choose_variants(Description& scene, std::span<const Define> given);

}  // namespace kiln::project
