// The steps of reading a kiln.toml.
#pragma once

#include "shadergen/project/table.hpp"
#include "shadergen/project/tests.hpp"

namespace kiln::project {

/// After an image's name, these name images that exist without being declared.
inline constexpr std::string_view previous_suffix = ".previous";
inline constexpr std::string_view depth_suffix = ".depth";

/// Reads include_dirs, preamble, language, [compilers] and [bake].
void read_build_settings(Table& root, Description& scene);

/// Reads a shader's variants, exclude, compiler and arguments, once its defines are read.
void read_shader_build(Table& table, const Description& scene, ShaderSpec& shader);

/// Reads one [[tests]] table, once the scene's tables are read.
void read_test(Table& table, Manifest& manifest);

/// Checks what each name refers to, adds the images that are implied, and completes paths and passes' names.
void resolve(Description& scene, Faults& faults);

}  // namespace kiln::project
