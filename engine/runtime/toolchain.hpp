// All that the runtime asks of a compiler. kiln::engine links toolchain.cpp, and kiln::engine_pack_only links
// no_toolchain.cpp instead. The rest of both is the same object files.
#pragma once

#include <kiln/compile.hpp>

#include "shadergen/passes/instrument/twin/literal_map.hpp"

namespace kiln::glsl {
struct TokenStream;
}

namespace kiln::runtime::toolchain {

[[nodiscard]] bool is_present();

/// Without `validate`, the words must go through `finish` before a driver sees them.
[[nodiscard]] Compilation compile(const std::filesystem::path& file, const CompileOptions& options,
                                  bool validate);

[[nodiscard]] Result<Reflection> reflect(std::span<const std::uint32_t> words, const ReflectOptions& options);

/// Costs one more run of glslang. `shader` is what the tokens compiled to for the target, and `plan` is its
/// twin's. Null if the two cannot be matched, as when the shader is optimized.
[[nodiscard]] std::shared_ptr<const instrument::LiteralMap> map_literals(const glsl::TokenStream& tokens,
                                                                         const Target& target,
                                                                         const Shader& shader,
                                                                         const instrument::LiftPlan& plan);

/// Legalizes and validates a module.
[[nodiscard]] Result<std::vector<std::uint32_t>> finish(std::span<const std::uint32_t> words,
                                                        const Target& target);

}  // namespace kiln::runtime::toolchain
