#include "shadergen/pack/format.hpp"

#include <xxhash.h>
#include <zstd.h>

namespace kiln::pack {

std::uint64_t hash64(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::optional<std::string> decompress(std::string_view chunk, std::size_t limit) {
  // The values that stand for "unknown" and "error" are above any limit.
  const unsigned long long size = ZSTD_getFrameContentSize(chunk.data(), chunk.size());
  if (size > limit) return std::nullopt;
  std::string bytes(size, '\0');
  if (ZSTD_decompress(bytes.data(), bytes.size(), chunk.data(), chunk.size()) != size) return std::nullopt;
  return bytes;
}

}  // namespace kiln::pack
