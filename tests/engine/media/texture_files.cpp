#include "tests/engine/media/texture_files.hpp"

#include <random>
#include <ranges>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfTiledOutputPart.h>
#include <lodepng.h>
#include <zstd.h>

namespace kiln::test {
namespace {

template <class Number = std::uint32_t>
std::string fields(std::initializer_list<std::type_identity_t<Number>> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), sizeof(Number) * numbers.size()};
}

Imath::Box2i box_of(std::array<int, 4> corners) {
  return {{corners[0], corners[1]}, {corners[2], corners[3]}};
}

void write_exr_part(const ExrFile& exr, Imf::MultiPartOutputFile& file, int number) {
  const Imath::Box2i window = box_of(exr.data_window);
  std::vector<std::vector<float>> floats(exr.channels.size());
  std::vector<std::vector<half>> halves(exr.channels.size());
  Imf::FrameBuffer slices;
  for (std::size_t channel = 0; channel < exr.channels.size(); ++channel) {
    for (int y = window.min.y; y <= window.max.y; ++y) {
      for (int x = window.min.x; x <= window.max.x; ++x)
        floats[channel].push_back(ExrFile::value_at(channel, x, y));
    }
    halves[channel].assign(floats[channel].begin(), floats[channel].end());
    slices.insert(exr.channels[channel], exr.halves
                                             ? Imf::Slice::Make(Imf::HALF, halves[channel].data(), window)
                                             : Imf::Slice::Make(Imf::FLOAT, floats[channel].data(), window));
  }
  if (!exr.tiled) {
    Imf::OutputPart part(file, number);
    part.setFrameBuffer(slices);
    return part.writePixels(window.size().y + 1);
  }
  Imf::TiledOutputPart part(file, number);
  part.setFrameBuffer(slices);
  for (int level = 0; level < part.numLevels(); ++level)
    part.writeTiles(0, part.numXTiles(level) - 1, 0, part.numYTiles(level) - 1, level);
}

std::string supercompressed(KtxFile::Scheme scheme, const std::string& level) {
  if (scheme == KtxFile::Scheme::zlib) {
    std::vector<unsigned char> packed;
    lodepng::compress(packed, {level.begin(), level.end()});
    return {packed.begin(), packed.end()};
  }
  if (scheme != KtxFile::Scheme::zstd) return level;
  std::string packed(ZSTD_compressBound(level.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), level.data(), level.size(), 1));
  return packed;
}

}  // namespace

std::string ExrFile::bytes() const {
  Imf::Header header(box_of(display_window.value_or(data_window)), box_of(data_window));
  header.compression() = static_cast<Imf::Compression>(compression);
  header.lineOrder() = bottom_row_first ? Imf::DECREASING_Y : Imf::INCREASING_Y;
  header.setType(tiled ? Imf::TILEDIMAGE : Imf::SCANLINEIMAGE);
  if (tiled) header.setTileDescription(Imf::TileDescription(8, 4, Imf::MIPMAP_LEVELS));
  for (const std::string& name : channels) header.channels().insert(name, halves ? Imf::HALF : Imf::FLOAT);
  std::vector<Imf::Header> headers(parts, header);
  for (int part = 0; part < parts; ++part) headers[part].setName(std::to_string(part));
  Imf::StdOSStream stream;
  {
    Imf::MultiPartOutputFile file(stream, headers.data(), parts);
    for (int part = 0; part < parts; ++part) write_exr_part(*this, file, part);
  }
  return stream.str();
}

std::string chroma_exr(std::array<float, 3> colour) {
  Imf::StdOSStream stream;
  {
    Imf::RgbaOutputFile file(stream, Imf::Header(4, 4), Imf::WRITE_YC);
    const std::vector<Imf::Rgba> texels(16, {colour[0], colour[1], colour[2]});
    file.setFrameBuffer(texels.data(), 1, 4);
    file.writePixels(4);
  }
  return stream.str();
}

std::string DdsFile::bytes() const {
  const std::string code = dxgi_format != 0 ? "DX10" : four_cc;
  const std::uint32_t shape = (cube ? 0xFE00 : 0) | (size[2] != 0 ? 0x200000 : 0);
  return "DDS " + fields({124, 0x21007, size[1], size[0], 0, size[2], levels}) + std::string(44, '\0') +
         fields({32, code.empty() ? masked[0] : 4}) + (code.empty() ? fields({0}) : code) +
         fields({masked[1], masked[2], masked[3], masked[4], masked[5], 0x1000, shape, 0, 0, 0}) +
         (dxgi_format != 0 ? fields({dxgi_format, size[2] != 0 ? 4U : 3U, cube ? 4U : 0U, layers, 0}) : "") +
         data;
}

std::string KtxFile::bytes() const {
  const auto length = [](const auto& items) { return static_cast<std::uint32_t>(items.size()); };
  const std::string descriptor = fields({28, 0, 24 << 16 | 2, colour_model, 0, 0, 0});
  std::string entries;
  for (const auto& [key, value] : metadata) {
    entries.append(fields({length(key) + length(value) + 2})).append(key + '\0').append(value + '\0');
    entries.resize((entries.size() + 3) / 4 * 4);
  }
  const std::uint32_t start = 80 + 24 * length(levels);
  std::string body = descriptor + entries;
  std::string index;
  for (const std::string& level : std::views::reverse(levels)) {
    const std::string stored = supercompressed(scheme, level);
    index.insert(0, fields<std::uint64_t>({start + body.size(), stored.size(), level.size()}));
    body += stored;
  }
  return "\xABKTX 20\xBB\r\n\x1A\n" +
         fields({static_cast<std::uint32_t>(format), 1, size[0], size[1], size[2], layers, faces,
                 length(levels), static_cast<std::uint32_t>(scheme), start, length(descriptor),
                 start + length(descriptor), length(entries), 0, 0, 0, 0}) +
         index + body;
}

std::vector<std::string> exr_examples() {
  using enum ExrFile::Compression;
  return {ExrFile{.channels = {"Y"}, .halves = false, .compression = none}.bytes(),
          ExrFile{.compression = piz, .tiled = true}.bytes(),
          ExrFile{.compression = zips, .bottom_row_first = true}.bytes(),
          ExrFile{.compression = dwaa, .parts = 2}.bytes(),
          ExrFile{.compression = rle, .tiled = true, .parts = 2}.bytes(),
          chroma_exr({1, 0.5F, 0.25F})};
}

std::vector<std::string> dds_examples() {
  return {
      DdsFile{.size = {5, 3}, .levels = 3, .four_cc = "DXT5", .data = random_bytes(64)}.bytes(),
      DdsFile{.size = {4, 4}, .dxgi_format = 98, .layers = 2, .cube = true, .data = random_bytes(192)}
          .bytes(),
      DdsFile{.size = {4, 4, 2}, .levels = 2, .dxgi_format = 95, .data = random_bytes(48)}.bytes(),
      DdsFile{.size = {3, 2}, .masked = {0x40, 16, 0xF800, 0x7E0, 0x1F}, .data = random_bytes(12)}.bytes()};
}

std::vector<std::string> ktx2_examples() {
  std::vector<std::string> files;
  for (const KtxFile::Scheme scheme : {KtxFile::Scheme::none, KtxFile::Scheme::zstd, KtxFile::Scheme::zlib}) {
    files.push_back(KtxFile{.format = VK_FORMAT_BC5_SNORM_BLOCK,
                            .size = {5, 4},
                            .layers = 2,
                            .scheme = scheme,
                            .metadata = {{"KTXorientation", "ru"}, {"KTXswizzle", "gr01"}},
                            .levels = {random_bytes(64), random_bytes(32)}}
                        .bytes());
  }
  return files;
}

std::string random_bytes(std::size_t count) {
  std::mt19937 random(1);
  std::string bytes(count, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

}  // namespace kiln::test
