#include "shadergen/frontends/glsl/log_entries.hpp"

#include <algorithm>
#include <array>

#include "shadergen/base/text.hpp"

namespace kiln::glsl {
namespace {

bool consume_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// glslang pads its messages, and the types in them, with stray blanks.
void append_words(std::string& message, std::string_view text) {
  bool blank = true;
  for (const char c : text) {
    if (c != ' ' && blank && !message.empty()) message += ' ';
    blank = c == ' ';
    if (!blank) message += c;
  }
}

LogEntry read_entry(Severity severity, std::string_view text) {
  LogEntry entry{.severity = severity};
  const std::string_view place = text.substr(0, text.find(": "));
  if (const std::size_t colon = place.rfind(':'); colon != std::string_view::npos && place != text) {
    if (const std::optional<int> line = parse_number<int>(place.substr(colon + 1))) {
      entry.line = static_cast<std::uint32_t>(std::max(*line, 0));
      text.remove_prefix(place.size() + 2);
    }
  }
  if (const std::size_t end = text.find("' :", 1); text.starts_with('\'') && end != std::string_view::npos) {
    entry.subject = text.substr(1, end - 1);
    text.remove_prefix(end + 3);
  }
  if (const std::size_t end = text.find(": "); text.starts_with("Linking ") && end != std::string_view::npos)
    text.remove_prefix(end + 2);
  append_words(entry.text, text);
  return entry;
}

bool is_noise(const LogEntry& entry) {
  constexpr std::array noise{"compilation terminated", "compilation errors. No code generated",
                             "all default precisions are highp"};
  return std::ranges::any_of(noise, [&](const char* text) { return entry.mentions(text); });
}

}  // namespace

std::string_view LogEntry::between(std::string_view before, std::string_view after) const {
  const std::size_t start = text.find(before);
  if (start == std::string::npos) return {};
  const std::string_view rest = std::string_view(text).substr(start + before.size());
  return after.empty() ? rest : rest.substr(0, rest.find(after));
}

std::vector<LogEntry> read_log_entries(std::string_view log) {
  std::vector<LogEntry> entries;
  while (!log.empty()) {
    std::string_view line = take_line(log);
    if (consume_prefix(line, "ERROR: ") || consume_prefix(line, "INTERNAL ERROR: ") ||
        consume_prefix(line, "UNIMPLEMENTED: ")) {
      entries.push_back(read_entry(Severity::error, line));
    } else if (consume_prefix(line, "WARNING: ")) {
      entries.push_back(read_entry(Severity::warning, line));
    } else if (!entries.empty()) {
      append_words(entries.back().text, line);
    }
  }
  std::erase_if(entries, is_noise);
  return entries;
}

}  // namespace kiln::glsl
