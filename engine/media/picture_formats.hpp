// Pictures to and from the bytes of files. A format is one file in this folder, which codecs.hpp declares,
// and one row in a table of picture_formats.cpp.
#pragma once

#include <array>
#include <functional>
#include <string>

#include <kiln/picture.hpp>
#include <kiln/result.hpp>

#include "shadergen/base/outputs.hpp"
#include "shadergen/project/formats.hpp"

namespace kiln::media {

struct TextureShape {
  std::array<std::uint32_t, 3> size{};
  project::ImageKind kind = project::ImageKind::flat;
  /// The length of an array, in which a cube counts once.
  std::uint32_t layers = 1;
  std::uint32_t levels = 1;

  [[nodiscard]] std::uint32_t faces() const;
  [[nodiscard]] std::array<std::uint32_t, 3> size_of_level(std::uint32_t level) const;
  /// In all of its layers and faces.
  [[nodiscard]] std::uint64_t texels_in_level(std::uint32_t level) const;
};

struct Texels {
  /// One of project/formats.hpp.
  std::string_view format;
  std::array<std::uint32_t, 3> size{};
  /// Tightly packed, top row first, layer after layer, and then the same for each smaller level.
  std::vector<std::uint8_t> bytes;
  project::ImageKind kind = project::ImageKind::flat;
  std::uint32_t layers = 1;
  std::uint32_t levels = 1;

  [[nodiscard]] TextureShape shape() const { return {size, kind, layers, levels}; }
};

/// The first level's first layer or slice, as a shader would read it: RGBA, with sRGB made linear.
[[nodiscard]] std::vector<float> rgba_floats(const Texels& texels);

struct DecodeOptions {
  bool srgb = false;
  /// Takes the values as they are stored, even from a file that says they are sRGB.
  bool linear = false;
  /// Turns the picture upside down.
  bool flip = false;
  /// Keeps only the high byte of a 16-bit channel.
  bool eight_bits = false;
  /// How many such pictures make one texture. The limit on size is for all of them together.
  std::size_t layers = 1;
};

/// Tells the format from the first bytes. The diagnostics name no file.
[[nodiscard]] Result<Texels> decode_picture(std::string_view bytes, const DecodeOptions& options);

struct FloatPicture {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// RGBA, from the top left.
  std::function<std::array<double, 4>(std::uint32_t x, std::uint32_t y)> at;
};

/// A format that Kiln writes. One of its two functions is null.
struct PictureWriter {
  std::string_view extension;
  OutputFormat format;
  Result<std::string> (*encode_bytes)(const Picture&);
  Result<std::string> (*encode_floats)(const FloatPicture&);
};

/// Chooses by the file's extension, and fails if that names no such format.
[[nodiscard]] Result<PictureWriter> writer_for(const std::filesystem::path& file);

}  // namespace kiln::media
