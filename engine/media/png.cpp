#include "engine/media/png.hpp"

#include <lodepng.h>

#include "shadergen/base/error.hpp"

namespace kiln::media {

Result<std::string> encode_png(const Picture& picture) { return encode_png_with(picture, {}); }

Result<std::string> encode_png_with(const Picture& picture, const PngText& text) {
  if (picture.pixels.empty() || picture.pixels.size() != std::uint64_t{4} * picture.width * picture.height)
    return fail(codes::picture_size, "the picture is empty, or not 4 bytes a pixel");
  lodepng::State state;
  // Always RGBA and plain text, which any reader expects.
  state.encoder.auto_convert = 0;
  state.encoder.text_compression = 0;
  // Twice as fast as the default window, for files about 6% larger.
  state.encoder.zlibsettings.windowsize = 256;
  unsigned error = text.keyword != nullptr ? lodepng_add_text(&state.info_png, text.keyword, text.text) : 0;
  std::vector<unsigned char> png;
  if (error == 0) error = lodepng::encode(png, picture.pixels, picture.width, picture.height, state);
  if (error != 0) return fail(codes::file_unwritable, lodepng_error_text(error));
  return std::string(png.begin(), png.end());
}

std::string png_text(std::string_view png, std::string_view keyword) {
  constexpr std::size_t signature_bytes = 8;
  const auto* start = reinterpret_cast<const unsigned char*>(png.data());
  const auto* end = start + png.size();
  for (const auto* chunk = start + std::min(signature_bytes, png.size());
       (chunk = lodepng_chunk_find_const(chunk, end, "tEXt")) != nullptr;
       chunk = lodepng_chunk_next_const(chunk, end)) {
    lodepng::State state;
    if (lodepng_inspect_chunk(&state, chunk - start, start, png.size()) != 0) break;
    if (state.info_png.text_keys[0] == keyword) return state.info_png.text_strings[0];
  }
  return {};
}

}  // namespace kiln::media
