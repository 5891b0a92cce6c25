// The ways of finding a file's problems. Any thread may call them.
#pragma once

#include "shadergen/language/language.hpp"
#include "tools/kiln/lsp/workspace/cancellation.hpp"
#include "tools/kiln/lsp/workspace/files.hpp"
#include "tools/kiln/lsp/workspace/problems.hpp"
#include "tools/kiln/lsp/workspace/project_shader.hpp"

namespace kiln::lsp {

/// What glslang says of one variant's changed declarations. It makes no code.
[[nodiscard]] Findings check_quickly(const ProjectShader& shader, std::uint32_t variant,
                                     const Snapshot& files);

/// What `kiln bake` says of all the variants. It is incomplete once cancelled.
[[nodiscard]] Findings check_by_baking(const ProjectShader& shader, const Snapshot& files,
                                       const Cancellation& cancellation);

/// Of an include that no shader reads, and so nothing can compile.
[[nodiscard]] Findings check_alone(const std::filesystem::path& file, const language::Analysis& analysis,
                                   const Snapshot& files);

/// In place of a bake that would start another program.
[[nodiscard]] Findings refuse_untrusted(const ProjectShader& shader, const Snapshot& files);

/// With its tests, and the shaders' files that are not there.
[[nodiscard]] Findings check_manifest(const std::filesystem::path& file, const Snapshot& files);

/// Says in `file` that its manifest has these errors.
[[nodiscard]] Findings blame_manifest(const std::filesystem::path& file, Diagnostics errors,
                                      const Snapshot& files);

}  // namespace kiln::lsp
