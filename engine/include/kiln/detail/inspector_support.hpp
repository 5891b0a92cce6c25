// What the inspector's sources need beyond the runtime. Like all of kiln/detail, it may change in any
// release.
#pragma once

#include <kiln/shader.hpp>

namespace kiln::detail {

enum class Language : std::uint8_t { glsl, hlsl, msl };

[[nodiscard]] Result<std::string> translate(const Shader& shader, Language language);

/// The components of a scalar, vector or matrix at `offset`. Empty unless all lie within `bytes`.
[[nodiscard]] std::vector<double> read_value(const Member& member, std::size_t offset,
                                             std::span<const std::byte> bytes);

}  // namespace kiln::detail
