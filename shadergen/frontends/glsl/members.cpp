#include "shadergen/frontends/glsl/members.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <utility>

#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::glsl {
namespace {

/// Of a built-in type, such as "uint", "f16vec3" or "mat4x3".
std::uint32_t components_in(std::string_view type) {
  const auto last = static_cast<std::uint32_t>(type.back() - '0');
  if (type.find("vec") != std::string_view::npos) return last;
  const std::size_t matrix = type.find("mat");
  return matrix == std::string_view::npos ? 1 : static_cast<std::uint32_t>(type[matrix + 3] - '0') * last;
}

class MemberFinder {
 public:
  MemberFinder(std::string_view code, std::string_view main_label)
      : lexer_(code), counted_(code.data()), file_(main_label) {}

  std::vector<DeclaredMember> run() {
    std::string_view keyword;
    std::string_view name;
    while (const Token token = next()) {
      if (token.is('{') && !keyword.empty()) read_body(name, keyword == "uniform");
      if (token.is('{') || token.is(';')) keyword = {};
      if (token.text == "uniform" || token.text == "struct") keyword = token.text;
      if (token.is_word()) name = token.text;
    }
    return std::move(members_);
  }

 private:
  /// Passes over directives and what stands in brackets, apart from the opening one.
  Token next() {
    for (Token token = lexer_.next(); token; token = lexer_.next()) {
      const char* start = token.text.data();
      line_ += static_cast<std::uint32_t>(std::count(counted_, start, '\n'));
      counted_ = start;
      if (token.kind == Token::Kind::directive) follow(token.text.substr(1));
      const bool is_seen = depth_ == 0 && token.kind != Token::Kind::directive;
      if (token.is('(') || token.is('[')) ++depth_;
      if (token.is(')') || token.is(']')) --depth_;
      if (is_seen) return token;
    }
    return {};
  }

  void follow(std::string_view directive) {
    Lexer words(directive);
    const std::string_view name = words.next().text;
    const std::string_view digits = words.next().text;
    std::uint32_t number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (name == "version") names_next_line_ = number >= 300;
    // The preamble, which turns includes on, comes out ahead of the main file's first line.
    if (name == "extension" && !std::exchange(passed_preamble_, true)) line_ = 0;
    if (name != "line") return;
    line_ = names_next_line_ ? number - 1 : number;
    if (const std::size_t open = directive.find('"'); open != std::string_view::npos)
      file_ = directive.substr(open + 1, directive.rfind('"') - open - 1);
  }

  void read_body(std::string_view type_name, bool is_block) {
    const std::size_t first = members_.size();
    read_members();
    if (!is_block) {
      structs_.insert(type_name);
      return;
    }
    const Token instance = next();
    for (std::size_t at = first; at < members_.size(); ++at)
      members_[at].block = instance.is_word() ? instance.text : type_name;
  }

  /// Each declaration is as in "layout(offset = 16) highp vec2[3] a, b[2];".
  void read_members() {
    struct Word {
      std::string_view text;
      std::uint32_t line = 0;
      bool is_array = false;
    };
    Word type;
    Word name;
    for (Token token = next(); token && !token.is('}'); token = next()) {
      if (token.is_word() && !name.text.empty()) type = name;
      if (token.is_word()) name = {token.text, line_};
      name.is_array |= token.is('[');
      if ((!token.is(',') && !token.is(';')) || type.text.empty() || name.text.empty()) continue;
      const bool is_plain = !type.is_array && !name.is_array && !structs_.contains(type.text);
      members_.push_back(
          {"", std::string(name.text), is_plain ? components_in(type.text) : 0, file_, name.line});
      name = {};
    }
  }

  Lexer lexer_;
  /// Lines are counted up to here.
  const char* counted_;
  std::string_view file_;
  std::uint32_t line_ = 1;
  /// Before GLSL 3.30, #line numbered its own line.
  bool names_next_line_ = true;
  bool passed_preamble_ = false;
  int depth_ = 0;
  std::set<std::string_view> structs_;
  std::vector<DeclaredMember> members_;
};

}  // namespace

std::vector<DeclaredMember> declared_members(std::string_view code, std::string_view main_label) {
  return MemberFinder(code, main_label).run();
}

}  // namespace kiln::glsl
