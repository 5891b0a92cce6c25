#include "shadergen/bake/digest.hpp"

#include <cstdio>
#include <vector>

#include <link.h>
#include <spirv-tools/libspirv.h>
#include <xxhash.h>
#include <zstd.h>

#include "shadergen/glsl/glslang.hpp"

namespace kiln::bake {
namespace {

/// The notes of a program hold its build id.
int append_notes(dl_phdr_info* object, std::size_t /*size*/, void* notes) {
  // The kernel's own library has no path, and no bearing on a module.
  const std::string_view name = object->dlpi_name;
  if (!name.empty() && name.find('/') == std::string_view::npos) return 0;
  for (const ElfW(Phdr) & segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
    const auto* start = reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr);
    static_cast<std::string*>(notes)->append(start, segment.p_memsz);
  }
  return 0;
}

}  // namespace

Digest digest_bytes(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

Digest digest_file(const std::filesystem::path& file) {
  Digest digest;
  std::FILE* stream = std::fopen(file.c_str(), "rbe");
  if (stream == nullptr) return digest;
  std::vector<char> block(std::size_t{1} << 18);
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), stream))
    digest = digest_of(digest, digest_bytes({block.data(), size}));
  std::fclose(stream);
  return digest;
}

Digest digest_versions() {
  return digest_of(std::string(KILN_VERSION), glsl::glslang_version(),
                   std::string(spvSoftwareVersionString()), ZSTD_versionNumber());
}

Digest digest_builds() {
  std::string notes;
  dl_iterate_phdr(append_notes, &notes);
  return digest_bytes(notes);
}

}  // namespace kiln::bake
