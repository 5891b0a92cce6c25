// Finds the faults that leave no mark on a picture: a NaN or an infinity that a normalized format hides, and
// a loop that the driver ends early. Unlike the NaN watch it needs no lines, and changes nothing that is
// drawn.
#pragma once

#include <optional>

#include "shadergen/passes/instrument/tracing.hpp"

namespace kiln::instrument {

struct ResultWatchOptions {
  /// Of the storage buffer that it writes, which must start as zeros.
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  bool texels = true;
  bool loops = true;
};

/// Where a shader writes texels.
struct TexelSink {
  enum class Kind : std::uint8_t {
    output,
    depth,
    image,
    /// One that was passed to a function.
    unknown_image,
  };

  Kind kind = Kind::output;
  /// An output's location, or an image's set and binding.
  std::uint32_t location = 0;
  std::uint32_t set = 0;
  std::uint32_t binding = 0;

  bool operator==(const TexelSink&) const = default;
};

/// The first, row by row, that is not finite in one channel of one sink.
struct BadTexel {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  bool is_infinite = false;
};

/// Says what the words of the buffer mean.
struct ResultWatch {
  /// The length of the buffer.
  [[nodiscard]] std::uint32_t word_count() const;
  [[nodiscard]] static bool loops_were_cut(std::span<const std::uint32_t> words);
  [[nodiscard]] static std::optional<BadTexel> bad_texel(std::span<const std::uint32_t> words,
                                                         std::size_t sink, std::uint32_t channel);

  std::vector<TexelSink> sinks;
};

/// Instruments a valid module, which must be legalized afterwards. Returns nothing, and leaves the module
/// alone, if it has nothing of the kind to watch.
[[nodiscard]] std::optional<ResultWatch> watch_results(spirv::Module& module, const Reflection& entry,
                                                       const ResultWatchOptions& options);

}  // namespace kiln::instrument
