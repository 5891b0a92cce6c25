// A reference is a PNG that names, in a text chunk, the driver that drew it.
#pragma once

#include <kiln/app.hpp>

namespace kiln::test_suite {

struct Reference {
  Picture picture;
  /// Empty if the file does not say.
  std::string driver;
};

/// A text chunk of a PNG.
struct PngText {
  std::string_view keyword;
  std::string_view text;
};

[[nodiscard]] Result<std::string> encode_png_with(const Picture& picture, const PngText& text);
/// Empty if the PNG has no such chunk.
[[nodiscard]] std::string text_in(std::string_view png, std::string_view keyword);

/// The driver that a PNG names, or nothing.
[[nodiscard]] std::string driver_in(std::string_view png);

[[nodiscard]] Result<Reference> read_reference(const std::filesystem::path& file);

/// Makes the file's folder too.
[[nodiscard]] Result<void> write_reference(const std::filesystem::path& file, const Reference& reference);

}  // namespace kiln::test_suite
