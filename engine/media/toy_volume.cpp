#include <algorithm>
#include <cstring>

#include "engine/media/codecs.hpp"

namespace kiln::media {

Result<Texels> decode_toy_volume(std::string_view bytes) {
  struct Header {
    std::array<char, 4> signature;
    std::array<std::uint32_t, 3> size;
    std::uint8_t channels;
    std::uint8_t layout;
    /// 0 for bytes, 10 for floats.
    std::uint16_t type;
  } header{};
  std::memcpy(&header, bytes.data(), std::min(sizeof header, bytes.size()));
  const bool floats = header.type == 10;
  const auto [least, most] = std::ranges::minmax(header.size);
  if (!bytes.starts_with("BIN") || (header.channels != 1 && header.channels != 2 && header.channels != 4) ||
      (header.type != 0 && !floats) || least == 0 || most > max_texture_side) {
    return fail(codes::texture_unreadable, "it is not a Shadertoy volume of 1, 2 or 4 channels");
  }
  const std::uint64_t length =
      std::uint64_t{header.channels} * (floats ? 4 : 1) * header.size[0] * header.size[1] * header.size[2];
  if (bytes.size() < sizeof header + length)
    return fail(codes::texture_unreadable, "the volume is cut short");
  constexpr std::array byte_formats{"r8", "rg8", "rgba8"};
  constexpr std::array float_formats{"r32f", "rg32f", "rgba32f"};
  const char* start = bytes.data() + sizeof header;
  return Texels{(floats ? float_formats : byte_formats)[header.channels / 2],
                header.size,
                {start, start + length},
                project::ImageKind::volume};
}

}  // namespace kiln::media
