// All that the runtime asks of a compiler. kiln::engine links toolchain.cpp, and kiln::engine_pack_only links
// no_toolchain.cpp instead. The rest of both is the same object files.
#pragma once

#include "shadergen/compile/draft.hpp"
#include "shadergen/passes/instrument/twin/literal_map.hpp"

namespace kiln::runtime::toolchain {

[[nodiscard]] bool is_present();

/// If it is quick, the words must go through `finish` before a driver sees them, and the functions that are
/// never reached are the caller's to check.
[[nodiscard]] QuickCompilation compile(const std::filesystem::path& file, const CompileOptions& options,
                                       bool is_quick);

/// Whether two modules differ at most in their debug text.
[[nodiscard]] bool is_same_code(std::span<const std::uint32_t> one, std::span<const std::uint32_t> other,
                                bool keep_names);

[[nodiscard]] Result<Reflection> reflect(std::span<const std::uint32_t> words, const ReflectOptions& options);

/// Costs one more run of glslang. `shader` is what the tokens compiled to for the target, and `plan` is its
/// twin's. Null if the two cannot be matched, as when the shader is optimized.
[[nodiscard]] std::shared_ptr<const instrument::LiteralMap> map_literals(const glsl::TokenStream& tokens,
                                                                         const Target& target,
                                                                         const Shader& shader,
                                                                         const instrument::LiftPlan& plan);

/// Legalizes and validates a module. One that cannot be optimized is returned as it is.
[[nodiscard]] Result<std::vector<std::uint32_t>> finish(std::span<const std::uint32_t> words,
                                                        const Target& target, bool optimize);

}  // namespace kiln::runtime::toolchain
