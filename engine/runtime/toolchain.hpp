// All that the runtime asks of a compiler. kiln::engine links toolchain.cpp, and kiln::engine_pack_only links
// no_toolchain.cpp instead. The rest of both is the same object files.
#pragma once

#include <kiln/compile.hpp>

namespace kiln::runtime::toolchain {

[[nodiscard]] bool is_present();

/// Without `validate`, the words must go through `finish` before a driver sees them.
[[nodiscard]] Compilation compile(const std::filesystem::path& file, const CompileOptions& options,
                                  bool validate);

[[nodiscard]] Result<Reflection> reflect(std::span<const std::uint32_t> words, const ReflectOptions& options);

/// Legalizes and validates a module.
[[nodiscard]] Result<std::vector<std::uint32_t>> finish(std::span<const std::uint32_t> words,
                                                        const Target& target);

}  // namespace kiln::runtime::toolchain
