#include <memory>

#include <libexif/exif-data.h>

#include "engine/media/codecs.hpp"

namespace kiln::media {
namespace {

/// Empty if there is none. libexif's own search gives up at a comment or a table that stands before it.
std::string_view exif_segment(std::string_view jpeg) {
  constexpr std::string_view signature("Exif\0\0", 6);
  constexpr std::size_t start_of_scan = 0xDA;
  const auto byte = [&](std::size_t at) -> std::size_t { return static_cast<std::uint8_t>(jpeg[at]); };
  for (std::size_t at = 2; at + 4 <= jpeg.size() && byte(at) == 0xFF && byte(at + 1) != start_of_scan;) {
    const std::size_t length = byte(at + 2) << 8 | byte(at + 3);
    if (jpeg.substr(at + 4).starts_with(signature)) return jpeg.substr(at + 4, length - 2);
    // A marker may be padded with more 0xFF bytes.
    at += byte(at + 1) == 0xFF ? 1 : 2 + length;
  }
  return {};
}

}  // namespace

Orientation exif_orientation(std::string_view jpeg) {
  const std::string_view segment = exif_segment(jpeg);
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(segment.data()),
                              static_cast<unsigned>(segment.size())),
      exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < sizeof(ExifShort)) return {};
  // By the tag's value, from 1.
  constexpr std::array<Orientation, 8> orientations{{{false, false, false},
                                                     {false, true, false},
                                                     {false, true, true},
                                                     {false, false, true},
                                                     {true, false, false},
                                                     {true, true, false},
                                                     {true, true, true},
                                                     {true, false, true}}};
  const std::size_t value = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  return value >= 1 && value <= orientations.size() ? orientations[value - 1] : Orientation{};
}

}  // namespace kiln::media
