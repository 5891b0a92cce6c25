#include "shadergen/frontends/glsl/string_bytes.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "shadergen/spirv/module.hpp"

namespace kiln::glsl {
namespace {

/// A stand-in is this and a number. A literal that holds it gets a stand-in too.
constexpr char stand_in_mark = '\x7F';
/// glslang refuses a longer one.
constexpr std::size_t longest_string = 1024;

/// Removes what follows a backslash from the text, and returns the byte that it stands for.
std::optional<char> take_escape(std::string_view& text) {
  constexpr std::string_view letters = "'\"?\\abfnrtv";
  constexpr std::string_view meanings = "'\"?\\\a\b\f\n\r\t\v";
  if (text.empty()) return std::nullopt;
  if (const std::size_t at = letters.find(text.front()); at != std::string_view::npos) {
    text.remove_prefix(1);
    return meanings[at];
  }
  const bool is_hexadecimal = text.front() == 'x';
  const std::string_view digits = is_hexadecimal ? text.substr(1) : text.substr(0, 3);
  unsigned char byte = 0;
  const auto [end, error] =
      std::from_chars(digits.data(), digits.data() + digits.size(), byte, is_hexadecimal ? 16 : 8);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return error == std::errc() ? std::optional(static_cast<char>(byte)) : std::nullopt;
}

/// Nothing for a faulty literal, which is glslang's to report.
std::optional<std::string> bytes_of(std::string_view literal) {
  std::string bytes;
  for (std::string_view rest = literal.substr(1); !rest.empty() && bytes.size() < longest_string;) {
    std::optional<char> byte = rest.front();
    rest.remove_prefix(1);
    if (byte == '"') return bytes.substr(0, bytes.find('\0'));
    if (byte == '\\') byte = take_escape(rest);
    if (!byte) break;
    bytes += *byte;
  }
  return std::nullopt;
}

bool needs_stand_in(char byte) { return static_cast<unsigned char>(byte) >= stand_in_mark; }

}  // namespace

std::optional<TokenStream> StringStandIns::substitute(const TokenStream& stream) {
  std::optional<TokenStream> substituted;
  for (std::size_t at = 0; at < stream.tokens.size(); ++at) {
    if (stream.tokens[at].kind != Token::Kind::string) continue;
    std::optional<std::string> bytes = bytes_of(stream.tokens[at].text);
    if (!bytes || std::ranges::none_of(*bytes, needs_stand_in)) continue;
    if (!substituted) substituted = stream;
    substituted->tokens[at].text =
        substituted->keep(fmt::format("\"{}{}\"", stand_in_mark, originals_.size()));
    originals_.push_back(std::move(*bytes));
  }
  return substituted;
}

std::string_view StringStandIns::original_of(std::string_view text) const {
  if (!text.starts_with(stand_in_mark)) return text;
  const std::optional<std::size_t> number = parse_number<std::size_t>(text.substr(1));
  return number && *number < originals_.size() ? originals_[*number] : text;
}

void StringStandIns::restore(std::vector<spirv::Word>& words) const {
  using namespace spirv;
  if (originals_.empty()) return;
  Code restored;
  restored.append(Words(words).first(header_words));
  for (const Instruction instruction : instructions_of(words)) {
    const Op op = instruction.op();
    // The word at which the instruction's strings start. They are its last operands.
    Word at = op == Op::String                 ? 2
              : op == Op::DecorateString       ? 3
              : op == Op::MemberDecorateString ? 4
                                               : instruction.size();
    std::vector<Word> operands(instruction.data() + 1, instruction.data() + at);
    for (; at < instruction.size(); at += word(string_words(instruction.string(at)))) {
      const std::string_view text = original_of(instruction.string(at));
      operands.resize(operands.size() + string_words(text));
      text.copy(reinterpret_cast<char*>(&operands[operands.size() - string_words(text)]), text.size());
    }
    restored.emit(op, operands);
  }
  words.assign(restored.words().begin(), restored.words().end());
}

}  // namespace kiln::glsl
