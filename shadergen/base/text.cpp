#include "shadergen/base/text.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/core.h>

#include "shadergen/base/error.hpp"

namespace kiln {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::optional<char32_t> take_code_point(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  const auto following = static_cast<std::size_t>(std::countl_one(lead) - 1);
  if (following == 0 || following > 3 || following > text.size()) return std::nullopt;
  char32_t code = lead & 0x3FU >> following;
  for (const unsigned char byte : text.substr(0, following)) {
    if (byte >> 6 != 2) return std::nullopt;
    code = code << 6 | (byte & 0x3FU);
  }
  constexpr std::array<char32_t, 3> least{0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xD800 && code < 0xE000;
  if (code < least[following - 1] || code > 0x10FFFF || is_surrogate) return std::nullopt;
  text.remove_prefix(following);
  return code;
}

Result<void> refuse_utf16(std::string_view bytes) {
  const auto is_ascii_unit = [&](std::size_t at) { return (bytes[at] == 0) != (bytes[at + 1] == 0); };
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
      (bytes.size() >= 8 && is_ascii_unit(0) && is_ascii_unit(2) && is_ascii_unit(4) && is_ascii_unit(6)))
    return fail(codes::source_encoding, "the file is UTF-16 or UTF-32 text; save it as UTF-8");
  return {};
}

Result<void> check_json_size(std::string_view text, DiagnosticCode code) {
  std::size_t depth = 0;
  std::size_t values = 1;
  std::uint32_t line = 1;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') quoted = !quoted;
    if (c == '\\') ++at;
    if (c == '\n') ++line;
    if (quoted) continue;
    const bool opens = c == '[' || c == '{';
    if (opens && ++depth > max_json_depth)
      return fail(code, fmt::format("lists and objects may nest {} deep", max_json_depth), {}, line);
    if ((opens || c == ',') && ++values > max_json_values)
      return fail(code, fmt::format("the file may hold {} values", max_json_values), {}, line);
    if ((c == ']' || c == '}') && depth > 0) --depth;
  }
  return {};
}

std::string_view json_advice(std::string_view text, std::size_t read) {
  if (read == 0 || read > text.size()) return {};
  const char last = text[read - 1];
  if (last == '/') return "; JSON has no comments";
  const std::string_view before = text.substr(0, read - 1);
  const bool follows_comma = before.substr(0, before.find_last_not_of(" \t\r\n") + 1).ends_with(',');
  return follows_comma && (last == ']' || last == '}') ? "; JSON allows no comma after the last item" : "";
}

}  // namespace kiln
