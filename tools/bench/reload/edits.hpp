// The saves that the benchmark makes.
#pragma once

#include <cctype>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

namespace kiln::bench {

/// Wraps a shader's mainImage in one that tests an integer. A new `mark` is an edit that no driver has cached
/// and that is not a number edit.
inline std::string with_mark(std::string source, int mark) {
  for (std::size_t at = 0; (at = source.find("mainImage", at)) != std::string::npos;)
    source.replace(at, 4, "user");
  return source + fmt::format(
                      "\nvoid mainImage(out vec4 c, in vec2 p) {{ userImage(c, p); if (int(p.x) == {}) c.r = "
                      "c.g; }}\n",
                      mark);
}

/// Appends digits to a random literal with a point, which changes it a little.
inline std::string with_number_edited(std::string source, std::mt19937& random) {
  const auto is_digit = [&](std::size_t at) {
    return at < source.size() && std::isdigit(static_cast<unsigned char>(source[at])) != 0;
  };
  std::vector<std::size_t> points;
  for (std::size_t at = 1; at < source.size(); ++at) {
    if (source[at] != '.') continue;
    std::size_t start = at;
    while (start > 0 && is_digit(start - 1)) --start;
    const bool in_a_name = start > 0 && (std::isalpha(static_cast<unsigned char>(source[start - 1])) != 0 ||
                                         source[start - 1] == '_');
    if (is_digit(at + 1) || (start < at && !in_a_name)) points.push_back(at);
  }
  if (points.empty()) return source;
  const std::size_t point = points[random() % points.size()];
  std::size_t end = point + 1;
  while (is_digit(end)) ++end;
  return source.insert(end, fmt::format("0{}", 1 + random() % 99));
}

}  // namespace kiln::bench
