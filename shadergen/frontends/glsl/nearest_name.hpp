// What a misspelt word of a shader was meant to be.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace kiln::glsl {

/// Keeps the nearest of the names that it is shown, if that is near enough for a slip. The first wins a tie.
class NearestName {
 public:
  explicit NearestName(std::string_view wrong) : wrong_(wrong) {}

  /// A rare name loses to a common one that is as near.
  void consider(std::string_view name, bool is_rare = false);
  void consider_all(const auto& names) {
    for (const std::string_view name : names) consider(name);
  }

  /// Empty if none is near.
  [[nodiscard]] std::string_view name() const { return nearest_; }
  /// Whether it is one slip away at most, so that looking further is of little use.
  [[nodiscard]] bool is_convincing() const;
  /// Ends a message: "; did you mean 'x'?", or nothing.
  [[nodiscard]] std::string question() const;

 private:
  std::string_view wrong_;
  std::string_view nearest_;
  std::size_t cost_ = 0;
};

}  // namespace kiln::glsl
