// Words that have meant the same in every version of GLSL.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace kiln::glsl {

/// A sorted list of words.
template <std::size_t count>
class WordSet {
 public:
  template <class... Words>
  constexpr explicit WordSet(Words... words) : words_{words...} {
    std::ranges::sort(words_, shorter_first);
  }

  [[nodiscard]] bool contains(std::string_view word) const {
    return std::ranges::binary_search(words_, word, shorter_first);
  }

 private:
  /// Most comparisons end at the length.
  static constexpr auto shorter_first = [](std::string_view a, std::string_view b) {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  };

  std::array<std::string_view, count> words_;
};

template <class... Words>
WordSet(Words...) -> WordSet<sizeof...(Words)>;

/// float, vec3, mat2x4 and the other types of GLSL ES 3.00 that have a constructor.
[[nodiscard]] bool is_value_type(std::string_view word);

/// sin, mix, dot and the other arithmetic of GLSL ES 1.00. None has a side effect or needs a feature.
[[nodiscard]] bool is_basic_function(std::string_view word);

/// A sampler with its texture, or an image, of any shape.
[[nodiscard]] bool is_opaque_type(std::string_view word);

/// Any of the above, void, or a type of another width, such as dvec2 or uint64_t.
[[nodiscard]] bool is_builtin_type(std::string_view word);

[[nodiscard]] inline bool is_precision(std::string_view word) {
  return word == "lowp" || word == "mediump" || word == "highp";
}

/// Such a word may select components or name a struct's field. No version of GLSL reserves one.
[[nodiscard]] bool is_swizzle(std::string_view word);

}  // namespace kiln::glsl
