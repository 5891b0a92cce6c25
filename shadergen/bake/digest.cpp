#include "shadergen/bake/digest.hpp"

#include <vector>

#include <spirv-tools/libspirv.h>
#include <xxhash.h>
#include <zstd.h>

#include "shadergen/frontends/glsl/glslang.hpp"
#include "shadergen/platform/file.hpp"
#include "shadergen/platform/system.hpp"

namespace kiln::bake {

Digest digest_bytes(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

Digest digest_file(const std::filesystem::path& file) {
  Digest digest;
  const platform::Expected<platform::File> opened = platform::File::open(file);
  if (!opened) return digest;
  std::vector<char> block(std::size_t{1} << 18);
  for (std::uint64_t at = 0; at < opened->status().size; at += block.size())
    digest = digest_of(digest, digest_bytes({block.data(), opened->read_at(at, block).value_or(0)}));
  return digest;
}

Digest digest_versions() {
  return digest_of(std::string(KILN_VERSION), glsl::glslang_version(),
                   std::string(spvSoftwareVersionString()), ZSTD_versionNumber());
}

Digest digest_builds() { return digest_bytes(platform::build_ids()); }

}  // namespace kiln::bake
