#pragma once

#include <cstdint>
#include <vector>

namespace kiln::layer {

/// Stands for a value, by how it is computed.
using Hash = std::uint64_t;
using Hashes = std::vector<Hash>;

/// Each step is SplitMix64's.
template <class... Values>
[[nodiscard]] constexpr Hash mix(Values... values) {
  Hash hash = 0;
  for (const Hash value : {static_cast<Hash>(values)...}) {
    hash = (hash ^ value) + 0x9E3779B97F4A7C15;
    hash = (hash ^ hash >> 30) * 0xBF58476D1CE4E5B9;
    hash = (hash ^ hash >> 27) * 0x94D049BB133111EB;
    hash ^= hash >> 31;
  }
  return hash;
}

}  // namespace kiln::layer
