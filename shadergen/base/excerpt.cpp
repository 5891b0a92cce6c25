#include "shadergen/base/excerpt.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include <fmt/core.h>

#include "shadergen/base/text.hpp"

namespace kiln {
namespace {

struct CodePoints {
  char32_t first;
  char32_t last;
};

/// Controls, and the characters that draw nothing, pass for a blank, or reorder the text around them.
constexpr auto unseen_characters = std::to_array<CodePoints>({{0, 0x1F},
                                                              {0x7F, 0xA0},
                                                              {0xAD, 0xAD},
                                                              {0x61C, 0x61C},
                                                              {0x2000, 0x200F},
                                                              {0x2028, 0x202F},
                                                              {0x205F, 0x206F},
                                                              {0xFEFF, 0xFEFF}});
constexpr auto combining_characters = std::to_array<CodePoints>({{0x300, 0x36F},
                                                                 {0x483, 0x489},
                                                                 {0x591, 0x5BD},
                                                                 {0x64B, 0x65F},
                                                                 {0xE31, 0xE31},
                                                                 {0xE34, 0xE3A},
                                                                 {0xE47, 0xE4E},
                                                                 {0x1160, 0x11FF},
                                                                 {0x1AB0, 0x1AFF},
                                                                 {0x1DC0, 0x1DFF},
                                                                 {0x20D0, 0x20FF},
                                                                 {0x3099, 0x309A},
                                                                 {0xFE00, 0xFE0F},
                                                                 {0xFE20, 0xFE2F}});
constexpr auto wide_characters = std::to_array<CodePoints>({{0x1100, 0x115F},
                                                            {0x2E80, 0xA4CF},
                                                            {0xAC00, 0xD7A3},
                                                            {0xF900, 0xFAFF},
                                                            {0xFE30, 0xFE6F},
                                                            {0xFF01, 0xFF60},
                                                            {0xFFE0, 0xFFE6},
                                                            {0x1F300, 0x1F64F},
                                                            {0x1F680, 0x1F6FF},
                                                            {0x1F900, 0x1FAFF},
                                                            {0x20000, 0x3FFFD}});

bool is_among(std::span<const CodePoints> ranges, char32_t code) {
  return std::ranges::any_of(ranges,
                             [&](CodePoints range) { return code >= range.first && code <= range.last; });
}

/// One character, as a terminal gets it.
struct Glyph {
  std::string text;
  /// In the terminal's cells.
  std::size_t width = 1;
  /// Of the character in its line.
  std::size_t offset = 0;
};

Glyph take_glyph(std::string_view& text) {
  const std::string_view before = text;
  const std::optional<char32_t> code = take_code_point(text);
  if (!code || is_among(unseen_characters, *code)) {
    const std::string spelt = code ? fmt::format("<U+{:04X}>", static_cast<std::uint32_t>(*code))
                                   : fmt::format("<{:02X}>", static_cast<unsigned char>(before[0]));
    return {spelt, spelt.size()};
  }
  const std::size_t width = is_among(combining_characters, *code) ? 0
                            : is_among(wide_characters, *code)    ? 2
                                                                  : 1;
  return {std::string(before.substr(0, before.size() - text.size())), width};
}

bool is_continuation_byte(char c) { return static_cast<unsigned char>(c) >> 6 == 2; }

/// The glyphs of bytes `begin` to `end`, with tabs turned to blanks.
std::vector<Glyph> glyphs_of(std::string_view line, std::size_t begin, std::size_t end) {
  constexpr std::size_t tab_size = 4;
  std::vector<Glyph> glyphs;
  std::size_t cell = 0;
  for (std::string_view rest = line.substr(begin); line.size() - rest.size() < end;) {
    const std::size_t offset = line.size() - rest.size();
    Glyph& glyph = glyphs.emplace_back(take_glyph(rest));
    glyph.offset = offset;
    if (line[offset] == '\t') {
      glyph.width = tab_size - cell % tab_size;
      glyph.text.assign(glyph.width, ' ');
    }
    cell += glyph.width;
  }
  return glyphs;
}

/// Build tools take "error :" or ":12:" anywhere in a line for a message, as in `ok ? error : 0.0`. So such
/// a line gets a look-alike for its colons.
std::string hidden_from_build_tools(std::string code) {
  const std::string lower = lower_case(code);
  bool looks_like_message = std::min(lower.find("error"), lower.find("warning")) != std::string::npos;
  for (std::size_t at = code.find(':'); at != std::string::npos; at = code.find(':', at + 1)) {
    const std::size_t after = code.find_first_not_of("0123456789", at + 1);
    looks_like_message |= after != std::string::npos && after > at + 1 && code[after] == ':';
  }
  if (!looks_like_message) return code;
  constexpr std::string_view ratio_sign = "\xE2\x88\xB6";
  for (std::size_t at = code.find(':'); at != std::string::npos; at = code.find(':', at))
    code.replace(at, 1, ratio_sign);
  return code;
}

}  // namespace

std::string_view line_at(std::string_view text, std::uint32_t number) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  for (; number > 1 && !text.empty(); --number) take_line(text);
  std::string_view line = take_line(text);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::size_t skip_characters(std::string_view text, std::size_t count) {
  std::string_view rest = text;
  for (; count > 0 && !rest.empty(); --count) take_code_point(rest);
  return text.size() - rest.size();
}

void mark_columns(Diagnostic& diagnostic, std::string_view line, std::size_t begin, std::size_t end) {
  begin = std::min(begin, line.size());
  end = std::max(std::min(end, line.size()), begin + 1);
  while (end < line.size() && is_continuation_byte(line[end])) ++end;
  diagnostic.column = static_cast<std::uint32_t>(begin + 1);
  diagnostic.end_column = static_cast<std::uint32_t>(end + 1);
  // Each of a minified file's diagnostics would hold the whole file.
  constexpr std::size_t longest_kept = std::size_t{1} << 17;
  diagnostic.source_line = line.size() <= longest_kept ? line : "";
}

void mark_word(Diagnostic& diagnostic, std::string_view line, std::size_t offset) {
  std::size_t begin = std::min(offset, line.size());
  std::size_t end = begin;
  while (end < line.size() && is_word_character(line[end])) ++end;
  while (begin > 0 && begin < line.size() &&
         (is_continuation_byte(line[begin]) || (end > begin && is_word_character(line[begin - 1]))))
    --begin;
  mark_columns(diagnostic, line, begin, end);
}

void mark_word_in_file(Diagnostic& diagnostic, std::string_view text, std::size_t offset) {
  if (offset >= text.size()) offset = text.find_last_not_of(" \t\r\n") + 1;
  diagnostic.line = 1 + static_cast<std::uint32_t>(std::ranges::count(text.substr(0, offset), '\n'));
  const std::string_view line = line_at(text, diagnostic.line);
  const auto start = static_cast<std::size_t>(line.data() - text.data());
  const std::size_t at = std::max(offset, start) - start;
  const bool ends_string =
      at < line.size() && line[at] == '"' && std::ranges::count(line.substr(0, at), '"') % 2 == 1;
  if (ends_string) return mark_columns(diagnostic, line, line.rfind('"', at - 1), at + 1);
  mark_word(diagnostic, line, at);
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    if (text.starts_with("\r\n")) text.remove_prefix(1);
    const char first = text[0];
    const Glyph glyph = take_glyph(text);
    shown += first == '\t' || first == '\n' ? std::string(1, first) : glyph.text;
  }
  return shown;
}

std::string excerpt_of(const Diagnostic& diagnostic, std::string_view colour, std::string_view plain) {
  const std::string_view line = diagnostic.source_line;
  if (diagnostic.column == 0 || line.empty()) return {};
  const std::size_t begin = std::min<std::size_t>(diagnostic.column - 1, line.size());

  // In bytes. A longer line shows a part, with the caret about a third of the way in.
  constexpr std::size_t longest_shown = 120;
  std::size_t first = line.size() <= longest_shown
                          ? 0
                          : std::min(begin - std::min(begin, longest_shown / 3), line.size() - longest_shown);
  while (first > 0 && is_continuation_byte(line[first]) && begin - first < longest_shown) --first;
  const std::size_t last = std::min(std::max(first + longest_shown, begin + 1), line.size());

  constexpr std::string_view ellipsis = "...";
  std::string code(first == 0 ? "" : ellipsis);
  std::size_t indent = code.size();
  std::size_t marked = 0;
  for (const Glyph& glyph : glyphs_of(line, first, last)) {
    code += glyph.text;
    if (glyph.offset < begin) {
      indent += glyph.width;
    } else if (glyph.offset + 1 < diagnostic.end_column) {
      marked += glyph.width;
    }
  }
  if (last < line.size()) code += ellipsis;
  const std::string number = fmt::format("{:5}", diagnostic.line);
  return fmt::format("{} | {}\n{} | {}{}^{}{}\n", number, hidden_from_build_tools(std::move(code)),
                     std::string(number.size(), ' '), std::string(indent, ' '), colour,
                     std::string(std::max<std::size_t>(marked, 1) - 1, '~'), plain);
}

}  // namespace kiln
