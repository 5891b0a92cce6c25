// What the readers of DDS and KTX2 share: both files hold levels of layers of slices, in different orders.
#pragma once

#include "engine/media/codecs.hpp"
#include "engine/media/texel_codings.hpp"

namespace kiln::media {

struct StoredTexture {
  TexelCoding coding;
  TextureShape shape;
  /// Applies after the coding's own.
  std::string_view swizzle = "rgba";
  bool bottom_row_first = false;

  /// Call it before any other member. It refuses a shape that no texture has, or that is over the limits.
  [[nodiscard]] Result<void> check(const DecodeOptions& options) const;

  /// Of one face or layer, with all its slices.
  [[nodiscard]] std::uint64_t stored_bytes(std::uint32_t level) const;

  /// Gives the `stored_bytes` of one face or layer. It is asked for each in turn, level after level.
  using Fetch = std::function<Result<std::string_view>(std::uint32_t level, std::uint32_t picture)>;
  [[nodiscard]] Result<Texels> decode(const Fetch& fetch, const DecodeOptions& options) const;
};

}  // namespace kiln::media
