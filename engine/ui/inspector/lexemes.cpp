#include <string>

#include <kiln/detail/lexemes.hpp>

#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::detail {
namespace {

Lexeme::Kind kind_of_word(std::string_view word) {
  constexpr std::string_view keywords =
      " break buffer case const continue default discard do else false flat for if in inout layout out "
      "readonly return shared struct switch true uniform while writeonly ";
  if (keywords.find(' ' + std::string(word) + ' ') != std::string_view::npos) return Lexeme::Kind::keyword;

  constexpr std::string_view types =
      " void bool int uint float double half vec ivec uvec bvec dvec mat dmat sampler isampler usampler "
      "image iimage uimage texture ";
  const std::string stem(word.substr(0, word.find_first_of("0123456789C")));
  return word != "texture" && types.find(' ' + stem + ' ') != std::string_view::npos ? Lexeme::Kind::type
                                                                                     : Lexeme::Kind::plain;
}

Lexeme::Kind kind_of_token(const glsl::Token& token, const glsl::Token& previous) {
  if (token.is('#') || (token.is_word() && previous.is('#'))) return Lexeme::Kind::directive;
  if (token.kind == glsl::Token::Kind::number) return Lexeme::Kind::number;
  return token.is_word() ? kind_of_word(token.text) : Lexeme::Kind::plain;
}

}  // namespace

std::vector<Lexeme> split_line(std::string_view line, bool& in_comment) {
  std::vector<Lexeme> lexemes;
  const auto take = [&](Lexeme::Kind kind, std::size_t size) {
    if (size != 0) lexemes.push_back({kind, line.substr(0, size)});
    line.remove_prefix(size);
  };
  if (in_comment) {
    const std::size_t close = line.find("*/");
    take(Lexeme::Kind::comment, close == std::string_view::npos ? line.size() : close + 2);
    if (close == std::string_view::npos) return lexemes;
  }
  glsl::Lexer lexer = glsl::Lexer::within_line(line);
  glsl::Token previous;
  do {
    const glsl::Token token = lexer.next();
    const std::string_view gap(line.begin(), token.text.begin());
    take(gap.find('/') == std::string_view::npos ? Lexeme::Kind::plain : Lexeme::Kind::comment, gap.size());
    take(kind_of_token(token, previous), token.text.size());
    previous = token;
  } while (previous);
  in_comment = lexer.unclosed_comment() != 0;
  return lexemes;
}

}  // namespace kiln::detail
