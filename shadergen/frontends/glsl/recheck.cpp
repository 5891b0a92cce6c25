#include "shadergen/frontends/glsl/recheck.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "shadergen/frontends/glsl/declarations.hpp"
#include "shadergen/frontends/glsl/glslang.hpp"
#include "shadergen/frontends/glsl/printer.hpp"

namespace kiln::glsl {

Recheck::Recheck(const TokenStream& stream, std::span<const TokenRange> faulty) : stream_(stream) {
  const std::vector<Declaration> declarations = leading_declarations(stream.tokens);
  const Token* const start = stream.tokens.data();
  const auto is_needed_whole = [&](const Declaration& declaration) {
    const auto begin = static_cast<std::size_t>(declaration.tokens.data() - start);
    return declaration.kind != Declaration::Kind::function ||
           std::ranges::any_of(faulty, [&](TokenRange range) {
             return range.begin < begin + declaration.tokens.size() && begin < range.end;
           });
  };
  std::unordered_set<std::string_view> called;
  const auto note_calls = [&](std::span<const Token> tokens) {
    for (std::size_t at = 1; at < tokens.size(); ++at) {
      if (tokens[at].is('(')) called.insert(tokens[at - 1].text);
    }
  };
  std::span<const Token> rest = stream.tokens;
  for (const Declaration& declaration : declarations) {
    if (is_needed_whole(declaration)) note_calls(declaration.tokens);
    rest = rest.subspan(declaration.tokens.size());
  }
  note_calls(rest);

  for (const Declaration& declaration : declarations) {
    if (is_needed_whole(declaration)) {
      keep(declaration.tokens);
      continue;
    }
    if (called.contains(declaration.name)) {
      keep(declaration.tokens.first(declaration.head_size + 1));
      kept_.back().text = ";";
    }
    for (const Token& token : declaration.tokens) {
      if (token.kind == Token::Kind::directive) keep({&token, 1});
    }
  }
  keep(rest);
}

void Recheck::keep(std::span<const Token> tokens) {
  for (const Token& token : tokens) {
    kept_.push_back(token);
    origins_.push_back(static_cast<std::size_t>(&token - stream_.tokens.data()));
  }
}

/// Its indices are into `tokens`.
std::vector<EntryAtToken> Recheck::check(const Tokens& tokens) const {
  const GlslangText printed = print_for_glslang(tokens, LineBreaks::after_each_token);
  std::vector<EntryAtToken> found;
  for (LogEntry& entry : read_log_entries(log_of_parsing(printed.text, stream_.settings))) {
    const std::span<const Token> line = printed.tokens_on(entry.line);
    if (entry.severity == Severity::error && !line.empty())
      found.push_back({std::move(entry), static_cast<std::size_t>(line.data() - tokens.data())});
  }
  return found;
}

std::vector<EntryAtToken> Recheck::errors() const {
  std::vector<EntryAtToken> found = check(kept_);
  for (EntryAtToken& one : found) one.at = origins_[one.at];
  return found;
}

// No type has a `% true`. glslang's complaint describes the left operand, which it then goes on with.
std::vector<TypeDescription> Recheck::types_of(std::span<const TokenRange> expressions) const {
  std::vector<TypeDescription> types(expressions.size());
  std::multimap<std::size_t, std::size_t> by_first;
  std::multimap<std::size_t, std::size_t> by_last;
  for (std::size_t index = 0; index < expressions.size(); ++index) {
    if (expressions[index].empty()) continue;
    by_first.emplace(expressions[index].begin, index);
    by_last.emplace(expressions[index].end - 1, index);
  }
  if (by_first.empty()) return types;

  Tokens tokens;
  const auto add = [&](std::string_view code) {
    Lexer lexer(code);
    while (const Token token = lexer.next()) tokens.push_back(token);
  };
  std::map<std::size_t, std::size_t> by_operator;
  for (std::size_t at = 0; at < kept_.size(); ++at) {
    for (std::size_t count = by_first.count(origins_[at]); count > 0; --count) add("((");
    tokens.push_back(kept_[at]);
    for (auto [one, end] = by_last.equal_range(origins_[at]); one != end; ++one) {
      by_operator[tokens.size() + 1] = one->second;
      add(") % true)");
    }
  }
  for (const auto& [entry, at] : check(tokens)) {
    const std::string_view left = entry.between("left-hand operand of type '", "'");
    if (const auto found = by_operator.find(at); found != by_operator.end() && !left.empty())
      types[found->second] = read_type_description(left);
  }
  return types;
}

}  // namespace kiln::glsl
