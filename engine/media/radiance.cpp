// Radiance HDR. Kiln reads it itself, since stb_image knows one orientation and no exposure, and never
// returns from a file that ends early.
#include <algorithm>
#include <cmath>
#include <locale>
#include <optional>
#include <span>
#include <sstream>

#include <stb_image_write.h>

#include "engine/media/codecs.hpp"

namespace kiln::media {
namespace {

/// Three mantissas and their shared exponent.
using Rgbe = std::array<std::uint8_t, 4>;

/// Absent unless the line has its end.
std::optional<std::string_view> take_line(std::string_view& bytes) {
  const std::size_t end = bytes.find('\n');
  if (end == std::string_view::npos) return std::nullopt;
  std::string_view line = bytes.substr(0, end);
  bytes.remove_prefix(end + 1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

bool read_fields(std::string_view text, auto&... fields) {
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  return static_cast<bool>((stream >> ... >> fields));
}

/// Such as "-Y 480 +X 640", which is upright: y points up, and scanlines follow one another along the first
/// axis.
bool read_resolution(std::string_view line, StoredPicture& picture) {
  std::string across;
  std::string along;
  if (!read_fields(line, across, picture.rows, along, picture.columns)) return false;
  const bool transposed = across.ends_with('X');
  const std::string& x = transposed ? across : along;
  const std::string& y = transposed ? along : across;
  picture.orientation = {transposed, x == "-X", y == "+Y"};
  return (x == "+X" || x == "-X") && (y == "+Y" || y == "-Y") && picture.texels() > 0;
}

/// Each channel in turn, as runs and literal spans.
bool take_channel_runs(std::string_view& bytes, std::span<Rgbe> scanline) {
  for (std::size_t channel = 0; channel < 4; ++channel) {
    for (std::size_t x = 0; x < scanline.size();) {
      if (bytes.empty()) return false;
      const std::size_t code = static_cast<std::uint8_t>(bytes[0]);
      const bool repeats = code > 128;
      const std::size_t count = repeats ? code - 128 : code;
      const std::size_t length = 1 + (repeats ? 1 : count);
      if (count == 0 || count > scanline.size() - x || length > bytes.size()) return false;
      for (std::size_t at = 0; at < count; ++at)
        scanline[x++][channel] = static_cast<std::uint8_t>(bytes[repeats ? 1 : 1 + at]);
      bytes.remove_prefix(length);
    }
  }
  return true;
}

/// Whole pixels. In the format's older coding, (1, 1, 1, n) repeats the last one, and each such mark that
/// follows gives a higher byte of the count.
bool take_pixels(std::string_view& bytes, std::span<Rgbe> scanline) {
  int shift = 0;
  for (std::size_t x = 0; x < scanline.size();) {
    Rgbe pixel{};
    if (bytes.size() < pixel.size() || shift > 16) return false;
    std::ranges::copy(bytes.substr(0, pixel.size()), pixel.begin());
    bytes.remove_prefix(pixel.size());
    const bool repeats = x > 0 && pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1;
    const std::size_t count = repeats ? std::size_t{pixel[3]} << shift : 1;
    if (count > scanline.size() - x) return false;
    std::ranges::fill(scanline.subspan(x, count), repeats ? scanline[x - 1] : pixel);
    x += count;
    shift = repeats ? shift + 8 : 0;
  }
  return true;
}

bool take_scanline(std::string_view& bytes, std::span<Rgbe> scanline) {
  const auto byte = [&](std::size_t at) -> std::size_t { return static_cast<std::uint8_t>(bytes[at]); };
  if (scanline.size() < 8 || bytes.size() < 4 || byte(0) != 2 || byte(1) != 2 || byte(2) >= 128)
    return take_pixels(bytes, scanline);
  const std::size_t length = byte(2) << 8 | byte(3);
  bytes.remove_prefix(4);
  return length == scanline.size() && take_channel_runs(bytes, scanline);
}

/// Takes the header's lines, and returns the factor by which the stored values have been multiplied.
Result<double> take_exposure(std::string_view& bytes) {
  constexpr std::string_view exposure_key = "EXPOSURE=";
  double product = 1;
  for (auto line = take_line(bytes); line && !line->empty(); line = take_line(bytes)) {
    if (line->starts_with("FORMAT=") && line->find("32-bit_rle_rgbe") == std::string_view::npos)
      return fail(codes::texture_unreadable, "only Radiance pictures in RGB can be read, not those in XYZ");
    if (!line->starts_with(exposure_key)) continue;
    double exposure = 0;
    if (!read_fields(line->substr(exposure_key.size()), exposure) || exposure <= 0)
      return fail(codes::texture_unreadable, "its EXPOSURE is not a number above 0");
    product *= exposure;
  }
  return product;
}

}  // namespace

Result<Texels> decode_radiance(std::string_view bytes, const DecodeOptions& options) {
  KILN_TRY(const double exposure, take_exposure(bytes));
  StoredPicture picture{"rgba32f", 16};
  if (!read_resolution(take_line(bytes).value_or(""), picture) || !std::isnormal(exposure))
    return damaged_picture();
  KILN_CHECK(picture.check_size(options));

  std::array<float, 256> scales{};
  for (int exponent = 1; exponent < 256; ++exponent)
    scales[exponent] = static_cast<float>(std::min(std::ldexp(1 / exposure, exponent - 136), 1e36));
  std::vector<Rgbe> scanline(picture.columns);
  std::vector<float> colours;
  colours.reserve(4 * picture.texels());
  for (std::uint32_t row = 0; row < picture.rows; ++row) {
    if (!take_scanline(bytes, scanline)) return damaged_picture();
    for (const Rgbe& pixel : scanline) {
      for (std::size_t channel = 0; channel < 3; ++channel)
        colours.push_back(static_cast<float>(pixel[channel]) * scales[pixel[3]]);
      colours.push_back(1);
    }
  }
  return picture.upright(colours.data(), options);
}

Result<std::string> encode_radiance(const FloatPicture& picture) {
  constexpr double brightest = 1e38;
  std::vector<float> colours;
  for (std::uint32_t y = 0; y < picture.height; ++y) {
    for (std::uint32_t x = 0; x < picture.width; ++x) {
      const auto [red, green, blue, alpha] = picture.at(x, y);
      for (const double light : {red, green, blue})
        colours.push_back(light > 0 ? static_cast<float>(std::min(light, brightest)) : 0);
    }
  }
  const auto append = [](void* to, void* bytes, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size);
  };
  std::string file;
  stbi_write_hdr_to_func(append, &file, static_cast<int>(picture.width), static_cast<int>(picture.height), 3,
                         colours.data());
  return file;
}

}  // namespace kiln::media
