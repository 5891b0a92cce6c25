#include <algorithm>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include "engine/media/codecs.hpp"

namespace kiln::media {

Result<std::string> encode_exr(const FloatPicture& picture) try {
  Imf::Header header(static_cast<int>(picture.width), static_cast<int>(picture.height));
  header.compression() = Imf::NO_COMPRESSION;
  std::vector<std::array<float, 4>> row(picture.width);
  Imf::FrameBuffer slices;
  for (std::size_t channel = 0; channel < 4; ++channel) {
    const std::string name(1, "RGBA"[channel]);
    header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    // With no stride between rows, each is taken from the same place.
    slices.insert(name, Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(&row[0][channel]), sizeof row[0], 0));
  }
  Imf::StdOSStream stream;
  {
    // The file is whole only once this is destroyed.
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(slices);
    for (std::uint32_t y = 0; y < picture.height; ++y) {
      for (std::uint32_t x = 0; x < picture.width; ++x) {
        std::ranges::transform(picture.at(x, y), row[x].begin(),
                               [](double value) { return static_cast<float>(value); });
      }
      file.writePixels(1);
    }
  }
  return stream.str();
} catch (const std::exception& error) {
  return fail(codes::file_unwritable,
              std::string("the picture cannot be encoded as OpenEXR: ") + error.what());
}

}  // namespace kiln::media
