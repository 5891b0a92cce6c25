#include "shadergen/base/text.hpp"

#include <fmt/core.h>

#include "shadergen/base/error.hpp"

namespace kiln {

Result<void> refuse_utf16(std::string_view bytes) {
  const auto is_ascii_unit = [&](std::size_t at) { return (bytes[at] == 0) != (bytes[at + 1] == 0); };
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
      (bytes.size() >= 8 && is_ascii_unit(0) && is_ascii_unit(2) && is_ascii_unit(4) && is_ascii_unit(6)))
    return fail("source-encoding", "the file is UTF-16 or UTF-32 text; save it as UTF-8");
  return {};
}

Result<void> check_json_size(std::string_view text, const char* code) {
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
