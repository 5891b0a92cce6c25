#include "tools/kiln/lsp/workspace/text.hpp"

#include <algorithm>

#include "shadergen/base/text.hpp"

namespace kiln::lsp {
namespace {

/// Removes the first character, and returns how many units it has.
std::size_t take_units(std::string_view& text, Encoding encoding) {
  const std::size_t size = text.size();
  const char32_t character = take_code_point(text).value_or(0);
  if (encoding == Encoding::utf8) return size - text.size();
  return character > 0xFFFF ? 2 : 1;
}

}  // namespace

Text::Text(std::string bytes) : bytes_(std::move(bytes)) {
  std::size_t feed = bytes_.find('\n');
  std::size_t carriage = bytes_.find('\r');
  while (std::min(feed, carriage) != std::string::npos) {
    const bool is_pair = carriage != std::string::npos && carriage + 1 == feed;
    const std::size_t start = line_starts_.emplace_back((is_pair ? feed : std::min(feed, carriage)) + 1);
    if (feed < start) feed = bytes_.find('\n', start);
    if (carriage < start) carriage = bytes_.find('\r', start);
  }
}

std::size_t Text::line_start(std::size_t line) const {
  return line < line_count() ? line_starts_[line] : bytes_.size();
}

std::string_view Text::line(std::size_t line) const {
  const std::string_view rest = std::string_view(bytes_).substr(line_start(line));
  return rest.substr(0, rest.find_first_of("\r\n"));
}

std::size_t Text::line_at(std::size_t offset) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin()) - 1;
}

std::size_t Text::offset_of(Point point, Encoding encoding) const {
  std::string_view rest = line(point.line);
  for (std::size_t units = 0; units < point.character && !rest.empty();) units += take_units(rest, encoding);
  return static_cast<std::size_t>(rest.data() - bytes_.data());
}

Point Text::point_at(std::size_t offset, Encoding encoding) const {
  Point point{line_at(offset)};
  std::string_view before = line(point.line).substr(0, offset - line_start(point.line));
  while (!before.empty()) point.character += take_units(before, encoding);
  return point;
}

LineEdit edit_between(const Text& before, const Text& after) {
  const std::string& old_bytes = before.bytes();
  const std::string& new_bytes = after.bytes();
  const auto same_start = std::ranges::mismatch(old_bytes, new_bytes).in1 - old_bytes.begin();
  const auto [old_end, new_end] = std::mismatch(old_bytes.rbegin(), old_bytes.rend() - same_start,
                                                new_bytes.rbegin(), new_bytes.rend() - same_start);
  return {before.line_at(static_cast<std::size_t>(same_start)),
          before.line_at(static_cast<std::size_t>(old_bytes.rend() - old_end)),
          after.line_at(static_cast<std::size_t>(new_bytes.rend() - new_end))};
}

}  // namespace kiln::lsp
