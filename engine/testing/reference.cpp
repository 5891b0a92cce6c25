#include "engine/testing/reference.hpp"

#include "engine/media/picture_files.hpp"
#include "engine/media/textures.hpp"
#include "shadergen/base/files.hpp"

namespace kiln::test_suite {
namespace {

using namespace std::string_view_literals;

/// The chunk's type, and its keyword.
constexpr std::string_view driver_mark = "tEXtDriver\0"sv;
/// Where the signature and the header's chunk end.
constexpr std::size_t png_header_bytes = 33;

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

std::string driver_in(std::string_view png) {
  const std::size_t mark = png.find(driver_mark, png_header_bytes);
  if (mark == std::string_view::npos) return {};
  std::uint32_t length = 0;
  for (const unsigned char byte : png.substr(mark - 4, 4)) length = length << 8 | byte;
  return std::string(png.substr(mark + driver_mark.size(), length + 4 - driver_mark.size()));
}

Result<Reference> read_reference(const std::filesystem::path& file) {
  KILN_TRY(const std::string png, read_file(file, max_media_file_size));
  if (!png.starts_with("\x89PNG")) {
    return fail("texture-unreadable",
                png.starts_with("version https://git-lfs") ? "it is a Git LFS pointer: run `git lfs pull`"
                                                           : "it is not a PNG",
                file.string());
  }
  KILN_TRY(scene::Texels texels, scene::decode_texture({.files = {file}, .srgb = true}, [&](const auto&) {
             return Result<std::string>(png);
           }));
  return Reference{{texels.size[0], texels.size[1], std::move(texels.bytes)}, driver_in(png)};
}

Result<void> write_reference(const std::filesystem::path& file, const Reference& reference) {
  KILN_TRY(std::string png, scene::encode_png(reference.picture));
  const std::string chunk = std::string(driver_mark) + reference.driver;
  png.insert(png_header_bytes, big_endian(chunk.size() - 4) + chunk + big_endian(png_checksum(chunk)));
  KILN_CHECK(make_folder_for(file));
  return save_file(file, png);
}

}  // namespace kiln::test_suite
