#include <cstdlib>
#include <memory>

#include <tinyexr.h>

#include "engine/media/codecs.hpp"

namespace kiln::media {

Result<std::string> encode_exr(const FloatPicture& picture) {
  // OpenEXR wants its channels in alphabetical order.
  std::array<EXRChannelInfo, 4> channels{{{"A"}, {"B"}, {"G"}, {"R"}}};
  std::array<std::vector<float>, 4> planes;
  for (std::uint32_t y = 0; y < picture.height; ++y) {
    for (std::uint32_t x = 0; x < picture.width; ++x) {
      const std::array<double, 4> texel = picture.at(x, y);
      for (std::size_t plane = 0; plane < 4; ++plane)
        planes[plane].push_back(static_cast<float>(texel[3 - plane]));
    }
  }
  std::array starts{planes[0].data(), planes[1].data(), planes[2].data(), planes[3].data()};
  std::array<int, 4> types{};
  types.fill(TINYEXR_PIXELTYPE_FLOAT);
  const EXRImage image{.images = reinterpret_cast<unsigned char**>(starts.data()),
                       .width = static_cast<int>(picture.width),
                       .height = static_cast<int>(picture.height),
                       .num_channels = 4};
  const EXRHeader header{.channels = channels.data(),
                         .pixel_types = types.data(),
                         .num_channels = 4,
                         .compression_type = TINYEXR_COMPRESSIONTYPE_NONE,
                         .requested_pixel_types = types.data()};
  unsigned char* bytes = nullptr;
  const std::size_t size = SaveEXRImageToMemory(&image, &header, &bytes, nullptr);
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  if (size == 0) return fail(codes::file_unwritable, "the picture cannot be encoded as OpenEXR");
  return std::string(reinterpret_cast<const char*>(bytes), size);
}

}  // namespace kiln::media
