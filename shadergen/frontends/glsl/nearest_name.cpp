#include "shadergen/frontends/glsl/nearest_name.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/base/spelling.hpp"

namespace kiln::glsl {
namespace {

/// A slip costs this much, and a difference in case or underscores less.
constexpr std::size_t slip_cost = 4;

/// Two neighbours that have changed places are one slip.
bool is_transposed(std::string_view a, std::string_view b) {
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  return a.size() == b.size() && at + 1 < a.size() && a[at] == b[at + 1] && a[at + 1] == b[at] &&
         a.substr(at + 2) == b.substr(at + 2);
}

bool is_doubled(std::string_view wrong, std::string_view name) {
  const auto at = static_cast<std::size_t>(std::ranges::mismatch(wrong, name).in1 - wrong.begin());
  return at > 0 && at < wrong.size() && wrong[at] == wrong[at - 1] && wrong.substr(at + 1) == name.substr(at);
}

std::size_t slips_between(std::string_view a, std::string_view b) {
  return is_transposed(a, b) ? 1 : edit_distance(a, b);
}

}  // namespace

// Shaders are full of short names, most of which lie within two letters of each other. So this is stricter
// than `is_near_miss`.
void NearestName::consider(std::string_view name, bool is_rare) {
  constexpr std::size_t longest_compared = 128;
  const std::size_t longer = std::max(name.size(), wrong_.size());
  const std::size_t shorter = std::min(name.size(), wrong_.size());
  const std::size_t most_slips = longer == 1 ? 0 : std::clamp<std::size_t>(longer / 3, 1, 4);
  if (name == wrong_ || longer > longest_compared || longer - shorter > most_slips + 1) return;
  const std::size_t exact = slips_between(wrong_, name);
  const std::size_t folded = slips_between(fold_name(wrong_), fold_name(name));
  if (std::min(exact, folded) > most_slips) return;
  // A letter that is left out, doubled or moved is likelier than a wrong one.
  const bool is_likely =
      !is_rare && (name.size() > wrong_.size() || is_transposed(wrong_, name) || is_doubled(wrong_, name));
  const std::size_t cost = std::min(exact * slip_cost + (is_likely ? 0 : 1), folded * slip_cost + 2);
  if (!nearest_.empty() && cost >= cost_) return;
  nearest_ = name;
  cost_ = cost;
}

bool NearestName::is_convincing() const { return !nearest_.empty() && cost_ <= slip_cost + 1; }

std::string NearestName::question() const {
  return nearest_.empty() ? "" : fmt::format("; did you mean '{}'?", nearest_);
}

}  // namespace kiln::glsl
