#include "shadergen/base/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "shadergen/base/text.hpp"

namespace kiln {
namespace {

std::string comparable(std::string_view name) {
  constexpr std::size_t longest_compared = 64;
  return fold_name(name.substr(0, longest_compared));
}

}  // namespace

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = std::exchange(row[at], std::min({replaced, row[at] + 1, row[at - 1] + 1}));
    }
  }
  return row.back();
}

bool is_near_miss(std::string_view wrong, std::string_view valid) {
  const std::string folded = comparable(wrong);
  return edit_distance(folded, comparable(valid)) <= std::max<std::size_t>(2, folded.size() / 3);
}

std::string suggest(std::string_view wrong, const std::vector<std::string>& valid) {
  constexpr int most_listed = 6;
  const std::string folded = comparable(wrong);
  std::set<std::pair<std::size_t, std::string_view>> ranked;
  for (const std::string_view name : valid) ranked.emplace(edit_distance(folded, comparable(name)), name);
  if (ranked.empty()) return {};
  if (const std::string_view name = ranked.begin()->second; is_near_miss(wrong, name))
    return fmt::format("; did you mean '{}'?", name);

  std::string list = "; the choices are";
  int listed = 0;
  for (const auto& [distance, name] : ranked) {
    if (listed == most_listed) return list + " and more";
    list += fmt::format("{} '{}'", listed++ == 0 ? "" : ",", name);
  }
  return list;
}

std::string fold_name(std::string_view name) {
  std::string folded = lower_case(name);
  std::erase(folded, '_');
  return folded;
}

}  // namespace kiln
