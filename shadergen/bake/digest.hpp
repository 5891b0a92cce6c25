#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "shadergen/pack/archive.hpp"

namespace kiln::bake {

/// 128 bits of XXH3. It tells contents apart, but does not withstand forgery.
struct Digest {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  auto operator<=>(const Digest&) const = default;
};

void fields(auto& archive, Digest& value) { archive(value.low, value.high); }

[[nodiscard]] Digest digest_bytes(std::string_view bytes);

/// Of whatever an archive takes. Lengths go in too, so ("ab", "c") differs from ("a", "bc").
template <class... Values>
[[nodiscard]] Digest digest_of(const Values&... values) {
  pack::Encoder encoder;
  encoder(values...);
  return digest_bytes(encoder.bytes);
}

/// Of a file of any size. Zeros, if it cannot be opened.
[[nodiscard]] Digest digest_file(const std::filesystem::path& file);

/// The versions of the libraries that make a module. Equal on machines that may share a bake.
[[nodiscard]] Digest digest_versions();

/// The build ids of this program and the libraries that it has loaded, since a rebuild changes no version.
[[nodiscard]] Digest digest_builds();

}  // namespace kiln::bake
