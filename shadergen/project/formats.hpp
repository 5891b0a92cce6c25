// The formats of a scene's images, named as GLSL's layout qualifiers are.
#pragma once

#include <array>
#include <string_view>

#include <kiln/reflection.hpp>

// clang-format off
#define KILN_IMAGE_FORMATS(X) \
  X(r8, R8_UNORM, 1) X(rg8, R8G8_UNORM, 2) X(rgba8, R8G8B8A8_UNORM, 4) X(rgba8_srgb, R8G8B8A8_SRGB, 4) \
  X(r16, R16_UNORM, 2) X(rg16, R16G16_UNORM, 4) X(rgba16, R16G16B16A16_UNORM, 8) \
  X(r8_snorm, R8_SNORM, 1) X(rg8_snorm, R8G8_SNORM, 2) X(rgba8_snorm, R8G8B8A8_SNORM, 4) \
  X(r16_snorm, R16_SNORM, 2) X(rg16_snorm, R16G16_SNORM, 4) X(rgba16_snorm, R16G16B16A16_SNORM, 8) \
  X(r16f, R16_SFLOAT, 2) X(rg16f, R16G16_SFLOAT, 4) X(rgba16f, R16G16B16A16_SFLOAT, 8) \
  X(r32f, R32_SFLOAT, 4) X(rg32f, R32G32_SFLOAT, 8) X(rgba32f, R32G32B32A32_SFLOAT, 16) \
  X(r11f_g11f_b10f, B10G11R11_UFLOAT_PACK32, 4) X(rgb10_a2, A2B10G10R10_UNORM_PACK32, 4) \
  X(r8i, R8_SINT, 1) X(rg8i, R8G8_SINT, 2) X(rgba8i, R8G8B8A8_SINT, 4) \
  X(r16i, R16_SINT, 2) X(rg16i, R16G16_SINT, 4) X(rgba16i, R16G16B16A16_SINT, 8) \
  X(r32i, R32_SINT, 4) X(rg32i, R32G32_SINT, 8) X(rgba32i, R32G32B32A32_SINT, 16) \
  X(r8ui, R8_UINT, 1) X(rg8ui, R8G8_UINT, 2) X(rgba8ui, R8G8B8A8_UINT, 4) \
  X(r16ui, R16_UINT, 2) X(rg16ui, R16G16_UINT, 4) X(rgba16ui, R16G16B16A16_UINT, 8) \
  X(r32ui, R32_UINT, 4) X(rg32ui, R32G32_UINT, 8) X(rgba32ui, R32G32B32A32_UINT, 16) \
  X(rgb10_a2ui, A2B10G10R10_UINT_PACK32, 4) X(depth, D32_SFLOAT, 4)
// clang-format on

namespace kiln::project {

/// Only a file can give an array.
enum class ImageKind : std::uint8_t { flat, cube, volume, array, cube_array };

struct Format {
  std::string_view name;
  std::uint32_t texel_bytes = 0;

  [[nodiscard]] constexpr bool is_depth() const { return name == "depth"; }
  /// What a shader reads from it.
  [[nodiscard]] constexpr BaseType texel() const {
    if (name.ends_with("ui")) return BaseType::unsigned_integer;
    return name.ends_with('i') ? BaseType::signed_integer : BaseType::floating;
  }
};

#define KILN_FORMAT(name, vulkan, bytes) Format{#name, bytes},
inline constexpr std::array formats{KILN_IMAGE_FORMATS(KILN_FORMAT)};
#undef KILN_FORMAT

}  // namespace kiln::project
