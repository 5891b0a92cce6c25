// What a module computes, in a form that two compilers' modules of one source share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <kiln/reflection.hpp>

#include "shadergen/spirv/index.hpp"

namespace kiln::layer {

/// Hashes, sorted.
using Features = std::vector<std::uint64_t>;

/// Of one entry point. Ids, the order of declarations, debug information and the ways of taking vectors apart
/// and putting them together make no difference.
struct Fingerprint {
  /// The inputs, outputs, resources and execution modes that the code uses.
  Features interface_items;
  /// Each store, call and branch, with the whole expression that feeds it. Equal lists mean equal code.
  Features effects;
  /// Each operation and constant alone, which says how near two unequal modules are.
  Features traits;
  /// A hash of all the members of the blocks that it uses.
  std::uint64_t block_layouts = 0;
  /// The identifiers that the source must have spelt, sorted. Empty if names were stripped.
  std::vector<std::string> names;
  /// The code's constants, as GLSL.
  std::vector<std::string> literals;
  /// It has no calls and no local variables but arrays, as an optimizer leaves it.
  bool looks_optimized = true;

  [[nodiscard]] bool has_same_code(const Fingerprint& other) const {
    return effects == other.effects && interface_items == other.interface_items;
  }
};

enum class Likeness : std::uint8_t {
  /// For modules that no optimizer has touched.
  strict,
  /// Also blind to what optimizers change: functions, variables, the shape of branches, and how arithmetic is
  /// grouped.
  loose,
};

/// Nothing if the module has no such entry point. An empty name takes the stage's first.
[[nodiscard]] std::optional<Fingerprint> fingerprint_of(spirv::Words words, Stage stage, Likeness likeness,
                                                        std::string_view entry_point = {});

/// How many of one's features the other has too.
[[nodiscard]] std::size_t count_shared(const Features& one, const Features& other);

/// 0 for the same code.
[[nodiscard]] std::size_t distance_between(const Fingerprint& one, const Fingerprint& other);

}  // namespace kiln::layer
