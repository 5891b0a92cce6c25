#include "engine/testing/reference.hpp"

#include <kiln/utf8_path.hpp>

#include "engine/media/picture_formats.hpp"
#include "engine/media/png.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"

namespace kiln::test_suite {

constexpr const char* driver_keyword = "Driver";

Result<Reference> read_reference(const std::filesystem::path& file) {
  KILN_TRY(const std::string png, read_file(file, max_media_file_size));
  if (!png.starts_with("\x89PNG")) {
    return fail(codes::texture_unreadable,
                png.starts_with("version https://git-lfs") ? "it is a Git LFS pointer: run `git lfs pull`"
                                                           : "it is not a PNG",
                to_utf8(file));
  }
  Result<media::Texels> texels = media::decode_picture(png, {.eight_bits = true});
  if (!texels) {
    blame(texels.error(), to_utf8(file));
    return errors_of(texels);
  }
  return Reference{{texels->size[0], texels->size[1], std::move(texels->bytes)},
                   media::png_text(png, driver_keyword)};
}

Result<void> write_reference(const std::filesystem::path& file, const Reference& reference) {
  KILN_TRY(const std::string png,
           media::encode_png_with(reference.picture, {driver_keyword, reference.driver.c_str()}));
  KILN_CHECK(make_folder_for(file));
  return save_file(file, png);
}

}  // namespace kiln::test_suite
