// The decoder and encoder of each picture format, and what the decoders share. No diagnostic names a file.
#pragma once

#include <span>

#include "engine/media/picture_formats.hpp"
#include "shadergen/base/try.hpp"

namespace kiln::media {

/// PNG, JPEG, and the other formats that stb_image knows.
[[nodiscard]] Result<Texels> decode_with_stb(std::string_view bytes, const DecodeOptions& options);
[[nodiscard]] Result<Texels> decode_radiance(std::string_view bytes, const DecodeOptions& options);
[[nodiscard]] Result<Texels> decode_exr(std::string_view bytes, const DecodeOptions& options);
[[nodiscard]] Result<Texels> decode_dds(std::string_view bytes, const DecodeOptions& options);
[[nodiscard]] Result<Texels> decode_ktx2(std::string_view bytes, const DecodeOptions& options);
/// Shadertoy's format for 3D textures.
[[nodiscard]] Result<Texels> decode_toy_volume(std::string_view bytes);

/// Four channels of 32-bit floats, uncompressed, and exactly as they were drawn.
[[nodiscard]] Result<std::string> encode_exr(const FloatPicture& picture);
/// There is no alpha, and what is negative or not a number becomes 0.
[[nodiscard]] Result<std::string> encode_radiance(const FloatPicture& picture);

inline constexpr std::uint32_t max_texture_side = 16384;
/// As many as desktop devices allow. Each face of a cube counts.
inline constexpr std::uint32_t max_texture_layers = 2048;
inline constexpr std::uint64_t max_texture_bytes = std::uint64_t{1} << 30;

/// `name` must be one of `project::formats`.
[[nodiscard]] const project::Format& texel_format(std::string_view name);

/// From 16-bit RGBA. No device has a 16-bit sRGB format, and 16 linear bits would lose the darkest steps.
[[nodiscard]] std::vector<float> srgb_to_linear(std::span<const std::uint16_t> levels);

/// Fails if the file is cut short, or holds deep data.
[[nodiscard]] Result<void> check_exr_structure(std::string_view bytes);

/// What makes stored rows upright: first they may become columns, and then the result may be mirrored.
struct Orientation {
  bool transposed = false;
  bool mirrored_x = false;
  bool mirrored_y = false;
};

/// Upright if the JPEG has no EXIF data.
[[nodiscard]] Orientation exif_orientation(std::string_view jpeg);

/// A picture's texels in the order that its file has them.
struct StoredPicture {
  std::string_view format;
  std::size_t texel_bytes = 0;
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  Orientation orientation;

  [[nodiscard]] std::size_t texels() const { return std::size_t{columns} * rows; }
  /// Call it before decoding, so that a small file cannot ask for all the memory.
  [[nodiscard]] Result<void> check_size(const DecodeOptions& options) const;
  [[nodiscard]] Texels upright(const void* stored, const DecodeOptions& options) const;
};

[[nodiscard]] inline tl::unexpected<Diagnostics> damaged_picture() {
  return fail(codes::texture_unreadable, "the picture is damaged or cut short");
}

}  // namespace kiln::media
