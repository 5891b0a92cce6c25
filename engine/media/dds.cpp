// DirectDraw Surface files, with Direct3D 9's header alone or with Direct3D 10's after it.
#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/core.h>

#include "engine/media/byte_reader.hpp"
#include "engine/media/stored_texture.hpp"
#include "shadergen/base/text.hpp"

namespace kiln::media {
namespace {

using project::ImageKind;

constexpr std::uint32_t four_cc(std::string_view code) {
  return static_cast<std::uint32_t>(code[0] | code[1] << 8 | code[2] << 16 | code[3] << 24);
}

struct DdsPixelFormat {
  static constexpr std::uint32_t has_alpha = 0x1;
  static constexpr std::uint32_t only_alpha = 0x2;
  static constexpr std::uint32_t has_code = 0x4;
  static constexpr std::uint32_t rgb = 0x40;
  static constexpr std::uint32_t luminance = 0x20000;

  std::uint32_t size, flags, code, texel_bits;
  std::array<std::uint32_t, 4> masks;
};

struct DdsHeader {
  static constexpr std::uint32_t cube = 0x200;
  static constexpr std::uint32_t all_faces = 0xFC00;
  static constexpr std::uint32_t volume = 0x200000;

  std::uint32_t signature, size, flags, height, width, pitch, depth, levels;
  std::array<std::uint32_t, 11> reserved;
  DdsPixelFormat format;
  std::uint32_t caps, shape_caps;
  std::array<std::uint32_t, 3> unused;
};

struct Dx10Header {
  static constexpr std::uint32_t three_dimensions = 4;
  static constexpr std::uint32_t cube = 0x4;

  std::uint32_t format, dimension, flags, layers, alpha_mode;
};

/// Direct3D 9 names a format by four characters or by a number. Each stands beside its DXGI_FORMAT.
constexpr auto dxgi_of_codes = std::to_array<std::array<std::uint32_t, 2>>({{four_cc("DXT1"), 71},
                                                                            {four_cc("DXT2"), 74},
                                                                            {four_cc("DXT3"), 74},
                                                                            {four_cc("DXT4"), 77},
                                                                            {four_cc("DXT5"), 77},
                                                                            {four_cc("ATI1"), 80},
                                                                            {four_cc("BC4U"), 80},
                                                                            {four_cc("BC4S"), 81},
                                                                            {four_cc("ATI2"), 83},
                                                                            {four_cc("BC5U"), 83},
                                                                            {four_cc("BC5S"), 84},
                                                                            {36, 11},
                                                                            {110, 13},
                                                                            {111, 54},
                                                                            {112, 34},
                                                                            {113, 10},
                                                                            {114, 41},
                                                                            {115, 16},
                                                                            {116, 2}});

tl::unexpected<Diagnostics> unread_dds_format(std::string_view name) {
  return fail(
      codes::texture_unreadable,
      fmt::format("Kiln does not read DDS files of {}; save it as BC1 to BC7, or as plain RGBA", name));
}

Result<TexelCoding> direct3d9_coding(const DdsPixelFormat& format) {
  if ((format.flags & DdsPixelFormat::has_code) != 0) {
    for (const auto [code, dxgi] : dxgi_of_codes) {
      if (code == format.code) return *find_dxgi_coding(dxgi);
    }
    const std::string_view letters(reinterpret_cast<const char*>(&format.code), sizeof format.code);
    return unread_dds_format(std::ranges::all_of(letters, is_word_character)
                                 ? fmt::format("the format {}", letters)
                                 : fmt::format("the format {}", format.code));
  }
  const bool is_grey = (format.flags & DdsPixelFormat::luminance) != 0;
  if (!is_grey && (format.flags & (DdsPixelFormat::rgb | DdsPixelFormat::only_alpha)) == 0)
    return unread_dds_format("palettes, YUV or signed bumps");
  std::array masks = format.masks;
  // Pillow writes grey with masks that lie outside the texel.
  if (is_grey && std::cmp_greater(std::bit_width(masks[0] | masks[3]), format.texel_bits))
    masks = {0xFF, 0, 0, 0xFF00};
  if (is_grey) masks[1] = masks[2] = masks[0];
  if ((format.flags & (DdsPixelFormat::has_alpha | DdsPixelFormat::only_alpha)) == 0) masks[3] = 0;
  if (format.texel_bits == 0 || format.texel_bits > 32 || format.texel_bits % 8 != 0 ||
      masks == decltype(masks){})
    return damaged_picture();
  return masked_coding(format.texel_bits / 8, masks);
}

Result<StoredTexture> take_dds_headers(ByteReader& file) {
  const auto header = file.take<DdsHeader>();
  const bool has_dx10 =
      (header.format.flags & DdsPixelFormat::has_code) != 0 && header.format.code == four_cc("DX10");
  const Dx10Header dx10 = has_dx10 ? file.take<Dx10Header>() : Dx10Header{};
  if (file.ran_out()) return damaged_picture();

  StoredTexture texture;
  if (!has_dx10) {
    KILN_TRY(texture.coding, direct3d9_coding(header.format));
  } else if (const TexelCoding* coding = find_dxgi_coding(dx10.format)) {
    texture.coding = *coding;
  } else {
    return unread_dds_format(fmt::format("DXGI_FORMAT {}", dx10.format));
  }

  TextureShape& shape = texture.shape;
  shape = {.size = {header.width, header.height, 1},
           .layers = std::max(dx10.layers, 1U),
           .levels = std::max(header.levels, 1U)};
  if (dx10.dimension == Dx10Header::three_dimensions || (header.shape_caps & DdsHeader::volume) != 0) {
    if (shape.layers > 1) return damaged_picture();
    shape.kind = ImageKind::volume;
    shape.size[2] = header.depth;
  } else if ((dx10.flags & Dx10Header::cube) != 0 || (header.shape_caps & DdsHeader::cube) != 0) {
    if (!has_dx10 && (header.shape_caps & DdsHeader::all_faces) != DdsHeader::all_faces)
      return fail(codes::texture_unreadable, "the cube lacks some of its six faces");
    shape.kind = shape.layers > 1 ? ImageKind::cube_array : ImageKind::cube;
  } else if (shape.layers > 1) {
    shape.kind = ImageKind::array;
  }
  return texture;
}

}  // namespace

Result<Texels> decode_dds(std::string_view bytes, const DecodeOptions& options) {
  ByteReader file(bytes);
  KILN_TRY(const StoredTexture texture, take_dds_headers(file));
  KILN_CHECK(texture.check(options));
  // Each face or layer has all of its levels together.
  std::vector<std::uint64_t> starts{0};
  for (std::uint32_t level = 0; level < texture.shape.levels; ++level)
    starts.push_back(starts.back() + texture.stored_bytes(level));
  const std::string_view stored =
      file.take_bytes(starts.back() * texture.shape.layers * texture.shape.faces());
  if (file.ran_out()) return damaged_picture();
  const auto fetch = [&](std::uint32_t level, std::uint32_t picture) {
    return stored.substr(picture * starts.back() + starts[level], texture.stored_bytes(level));
  };
  return texture.decode(fetch, options);
}

}  // namespace kiln::media
