// Writes PNGs, and reads their text chunks. `decode_picture` reads their pixels.
#pragma once

#include <kiln/picture.hpp>
#include <kiln/result.hpp>

namespace kiln::media {

struct PngText {
  const char* keyword;
  const char* text;
};

[[nodiscard]] Result<std::string> encode_png(const Picture& picture);
[[nodiscard]] Result<std::string> encode_png_with(const Picture& picture, const PngText& text);

/// Empty if the PNG has no tEXt chunk with that keyword.
[[nodiscard]] std::string png_text(std::string_view png, std::string_view keyword);

}  // namespace kiln::media
