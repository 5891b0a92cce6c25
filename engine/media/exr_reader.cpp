// Reads the first part of an OpenEXR file, at its full resolution.
#include <algorithm>
#include <cstring>
#include <set>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <fmt/core.h>

#include "engine/media/byte_reader.hpp"
#include "engine/media/codecs.hpp"

namespace kiln::media {
namespace {

class ExrStream : public Imf::IStream {
 public:
  explicit ExrStream(std::string_view bytes) : Imf::IStream(""), bytes_(bytes), reader_(bytes) {}

  bool read(char* to, int count) override {
    std::ranges::copy(reader_.take_bytes(static_cast<std::uint64_t>(count)), to);
    if (reader_.ran_out()) throw std::out_of_range("the file ends early");
    return reader_.position() < bytes_.size();
  }
  std::uint64_t tellg() override { return reader_.position(); }
  void seekg(std::uint64_t position) override { reader_ = ByteReader(bytes_, position); }

 private:
  std::string_view bytes_;
  ByteReader reader_;
};

/// The names of the channels that give red, green, blue and alpha. A grey picture names one three times,
/// and one that the file lacks is filled in.
using ExrChannels = std::array<std::string, 4>;

/// The prefixes of the file's layers, in the order in which they are tried. Blender's result is "Combined".
std::vector<std::string> exr_layers(const Imf::ChannelList& channels) {
  std::set<std::string> names;
  channels.layers(names);
  std::vector<std::string> prefixes{""};
  for (const std::string& name : names) prefixes.push_back(name + '.');
  std::stable_partition(prefixes.begin() + 1, prefixes.end(),
                        [](const std::string& prefix) { return prefix.ends_with("Combined."); });
  return prefixes;
}

Result<ExrChannels> choose_exr_channels(const Imf::ChannelList& channels) {
  const auto has = [&](const std::string& name) { return channels.findChannel(name) != nullptr; };
  const std::string first = channels.begin() == channels.end() ? "" : channels.begin().name();
  if (has(first) && ++channels.begin() == channels.end())
    return ExrChannels{first, first, first, first + ".A"};
  for (const std::string& layer : exr_layers(channels)) {
    for (const std::string_view letters : {"RGBA", "rgba", "XYZA", "YYYA"}) {
      ExrChannels names{layer + letters[0], layer + letters[1], layer + letters[2], layer + letters[3]};
      // Y and Z also mean luminance and depth, so they make no vector without X.
      if (has(names[0]) || (letters[0] != 'X' && (has(names[1]) || has(names[2])))) return names;
    }
  }
  return fail(
      codes::texture_unreadable,
      fmt::format("it has neither R, G and B nor Y among its channels, the first of which is '{}'", first));
}

std::uint32_t side_of(int first, int last) {
  return static_cast<std::uint32_t>(std::clamp<std::int64_t>(std::int64_t{last} - first + 1, 0, UINT32_MAX));
}

StoredPicture picture_in(const Imath::Box2i& window, bool halves) {
  return {halves ? "rgba16f" : "rgba32f", halves ? 8U : 16U, side_of(window.min.x, window.max.x),
          side_of(window.min.y, window.max.y)};
}

/// The library decompresses a whole tile, or up to 256 rows, of every channel at once.
Result<void> check_exr_chunks(const Imf::Header& header, const StoredPicture& picture) {
  std::uint64_t texels = std::uint64_t{picture.columns} * std::min(picture.rows, 256U);
  if (header.hasTileDescription())
    texels = std::max(texels, std::uint64_t{header.tileDescription().xSize} * header.tileDescription().ySize);
  std::uint64_t texel_bytes = 0;
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
    texel_bytes += channel.channel().type == Imf::HALF ? 2 : 4;
  if (texels <= max_texture_bytes / texel_bytes) return {};
  return fail(codes::scene_limit,
              fmt::format("with all its channels, a tile or a strip of rows is over {} GiB",
                          max_texture_bytes >> 30));
}

/// Luminance with subsampled chroma, which only the library's RGBA interface turns into colours.
void read_exr_chroma(ExrStream& stream, const StoredPicture& picture, std::uint8_t* texels) {
  Imf::RgbaInputFile file(stream);
  const Imath::Box2i& window = file.dataWindow();
  const Imf::Slice whole = Imf::Slice::Make(Imf::HALF, texels, window, picture.texel_bytes);
  file.setFrameBuffer(reinterpret_cast<Imf::Rgba*>(whole.base), 1, picture.columns);
  file.readPixels(window.min.y, window.max.y);
}

void read_exr_channels(ExrStream& stream, const ExrChannels& names, const StoredPicture& picture,
                       std::uint8_t* texels) {
  Imf::InputFile file(stream);
  const Imath::Box2i& window = file.header().dataWindow();
  const std::size_t width = picture.texel_bytes / 4;
  const bool is_grey = names[0] == names[1];
  Imf::FrameBuffer slices;
  for (std::size_t channel = 0; channel < names.size(); ++channel) {
    if (is_grey && (channel == 1 || channel == 2)) continue;
    Imf::Slice slice = Imf::Slice::Make(width == 2 ? Imf::HALF : Imf::FLOAT, texels + channel * width, window,
                                        picture.texel_bytes);
    slice.fillValue = channel == 3 ? 1 : 0;
    slices.insert(names[channel], slice);
  }
  file.setFrameBuffer(slices);
  file.readPixels(window.min.y, window.max.y);
  for (std::size_t at = 0; is_grey && at < picture.texels(); ++at, texels += picture.texel_bytes) {
    std::memcpy(texels + width, texels, width);
    std::memcpy(texels + 2 * width, texels, width);
  }
}

/// The picture is the display window. The data may cover less of it, or more.
std::vector<std::uint8_t> in_display_window(const Imf::Header& header, const StoredPicture& shown,
                                            std::vector<std::uint8_t> texels) {
  const Imath::Box2i &data = header.dataWindow(), &display = header.displayWindow();
  if (data == display) return texels;
  const auto offset = [&](const Imath::Box2i& window, int x, int y) {
    return (std::size_t{side_of(window.min.x, window.max.x)} * (y - window.min.y) + (x - window.min.x)) *
           shown.texel_bytes;
  };
  std::vector<std::uint8_t> framed(shown.texels() * shown.texel_bytes);
  const int left = std::max(data.min.x, display.min.x);
  const std::size_t columns = side_of(left, std::min(data.max.x, display.max.x));
  for (int y = std::max(data.min.y, display.min.y); columns > 0 && y <= std::min(data.max.y, display.max.y);
       ++y)
    std::memcpy(&framed[offset(display, left, y)], &texels[offset(data, left, y)],
                columns * shown.texel_bytes);
  return framed;
}

}  // namespace

Result<Texels> decode_exr(std::string_view bytes, const DecodeOptions& options) try {
  KILN_CHECK(check_exr_structure(bytes));
  ExrStream stream(bytes);
  // Opening the file allocates by its header, so that is read and checked alone first.
  Imf::Header header;
  int version = ByteReader(bytes, 4).take<int>();
  stream.seekg(8);
  header.readFrom(stream, version);
  stream.seekg(0);

  const Imf::ChannelList& channels = header.channels();
  KILN_TRY(const ExrChannels names, choose_exr_channels(channels));
  const bool has_chroma = names[0] == "Y" && channels.findChannel("RY") != nullptr;
  const bool halves = has_chroma || std::ranges::all_of(names, [&](const std::string& name) {
                        const Imf::Channel* channel = channels.findChannel(name);
                        return channel == nullptr || channel->type == Imf::HALF;
                      });
  const StoredPicture stored = picture_in(header.dataWindow(), halves);
  const StoredPicture shown = picture_in(header.displayWindow(), halves);
  if (stored.texels() == 0 || shown.texels() == 0) return damaged_picture();
  KILN_CHECK(stored.check_size(options));
  KILN_CHECK(shown.check_size(options));
  KILN_CHECK(check_exr_chunks(header, stored));

  std::vector<std::uint8_t> texels(stored.texels() * stored.texel_bytes);
  if (has_chroma) {
    read_exr_chroma(stream, stored, texels.data());
  } else {
    read_exr_channels(stream, names, stored, texels.data());
  }
  return shown.upright(in_display_window(header, shown, std::move(texels)).data(), options);
} catch (const std::exception& error) {
  return fail(codes::texture_unreadable, fmt::format("OpenEXR cannot read it: {}", error.what()));
}

}  // namespace kiln::media
