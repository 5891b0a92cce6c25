#include "engine/media/picture_formats.hpp"

#include <kiln/utf8_path.hpp>

#include "engine/media/codecs.hpp"
#include "engine/media/png.hpp"
#include "shadergen/base/files.hpp"

namespace kiln::media {
namespace {

struct PictureReader {
  std::string_view signature;
  Result<Texels> (*decode)(std::string_view, const DecodeOptions&);
};

/// A file that starts with none of these signatures goes to stb_image.
constexpr std::array picture_readers{PictureReader{"#?", decode_radiance},
                                     PictureReader{"v/1\x01", decode_exr}, PictureReader{"DDS ", decode_dds},
                                     PictureReader{"\xABKTX ", decode_ktx2}};

constexpr std::array picture_writers{PictureWriter{".png", OutputFormat::png, encode_png, nullptr},
                                     PictureWriter{".exr", OutputFormat::exr, nullptr, encode_exr},
                                     PictureWriter{".hdr", OutputFormat::hdr, nullptr, encode_radiance}};

}  // namespace

Result<Texels> decode_picture(std::string_view bytes, const DecodeOptions& options) {
  for (const PictureReader& reader : picture_readers) {
    if (bytes.starts_with(reader.signature)) return reader.decode(bytes, options);
  }
  return decode_with_stb(bytes, options);
}

Result<PictureWriter> writer_for(const std::filesystem::path& file) {
  std::string extension = lower_case_extension(file);
  // The name of a device or a pipe, such as /dev/null, promises no format.
  if (std::error_code absent; extension.empty() && is_other(file, absent)) extension = ".png";
  for (const PictureWriter& writer : picture_writers) {
    if (writer.extension == extension) return writer;
  }
  return fail(codes::render_options,
              "Kiln writes .png, .exr and .hdr pictures and .mp4, .webm and .gif clips, by the name's ending",
              to_utf8(file));
}

}  // namespace kiln::media
