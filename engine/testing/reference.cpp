#include "engine/testing/reference.hpp"

#include "engine/media/picture_files.hpp"
#include "engine/media/textures.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"

namespace kiln::test_suite {
namespace {

constexpr std::string_view driver_keyword = "Driver";
/// Where the signature and the header's chunk end.
constexpr std::size_t png_header_bytes = 33;

/// The chunk's type, and its keyword.
std::string text_chunk_start(std::string_view keyword) { return "tEXt" + std::string(keyword) + '\0'; }

std::string big_endian(std::size_t number) {
  std::string bytes;
  for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(number >> shift);
  return bytes;
}

std::uint32_t png_checksum(std::string_view bytes) {
  std::uint32_t sum = ~0U;
  for (const unsigned char byte : bytes) {
    sum ^= byte;
    for (int bit = 0; bit < 8; ++bit) sum = sum >> 1 ^ (sum & 1) * 0xEDB88320;
  }
  return ~sum;
}

}  // namespace

Result<std::string> encode_png_with(const Picture& picture, const PngText& text) {
  KILN_TRY(std::string png, scene::encode_png(picture));
  const std::string chunk = text_chunk_start(text.keyword).append(text.text);
  png.insert(png_header_bytes, big_endian(chunk.size() - 4) + chunk + big_endian(png_checksum(chunk)));
  return png;
}

std::string text_in(std::string_view png, std::string_view keyword) {
  const std::string start = text_chunk_start(keyword);
  const std::size_t mark = png.find(start, png_header_bytes);
  if (mark == std::string_view::npos) return {};
  std::uint32_t length = 0;
  for (const unsigned char byte : png.substr(mark - 4, 4)) length = length << 8 | byte;
  return std::string(png.substr(mark + start.size(), length + 4 - start.size()));
}

std::string driver_in(std::string_view png) { return text_in(png, driver_keyword); }

Result<Reference> read_reference(const std::filesystem::path& file) {
  KILN_TRY(const std::string png, read_file(file, max_media_file_size));
  if (!png.starts_with("\x89PNG")) {
    return fail("texture-unreadable",
                png.starts_with("version https://git-lfs") ? "it is a Git LFS pointer: run `git lfs pull`"
                                                           : "it is not a PNG",
                file.string());
  }
  KILN_TRY(scene::Texels texels,
           scene::decode_texture({.files = {file}}, [&](const auto&) { return Result<std::string>(png); }));
  if (texels.format == "rgba16") {
    for (std::size_t at = 0; 2 * at < texels.bytes.size(); ++at) texels.bytes[at] = texels.bytes[2 * at + 1];
    texels.bytes.resize(texels.bytes.size() / 2);
  }
  return Reference{{texels.size[0], texels.size[1], std::move(texels.bytes)}, driver_in(png)};
}

Result<void> write_reference(const std::filesystem::path& file, const Reference& reference) {
  KILN_TRY(const std::string png, encode_png_with(reference.picture, {driver_keyword, reference.driver}));
  KILN_CHECK(make_folder_for(file));
  return save_file(file, png);
}

}  // namespace kiln::test_suite
