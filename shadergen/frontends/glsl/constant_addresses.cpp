#include "shadergen/frontends/glsl/constant_addresses.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <unordered_set>

namespace kiln::glsl {
namespace {

/// It goes by names and ignores scopes, since hiding a reference that is no constant does no harm.
class ConstantReferences {
 public:
  explicit ConstantReferences(std::span<const Token> tokens) : tokens_(tokens) {}

  /// The code to insert ahead of each token.
  std::map<std::size_t, std::string> find() {
    std::map<std::size_t, std::string> insertions;
    for (std::size_t at = 1; at + 1 < tokens_.size(); ++at) {
      note_declaration(at);
      if (!tokens_[at].is_word() || tokens_[at - 1].is('.')) continue;
      const std::size_t end = end_of_constant(at);
      if (end == at || !is_dereferenced(end)) continue;
      insertions[at] += "(0, ";
      insertions[end] += ')';
    }
    return insertions;
  }

 private:
  void note_declaration(std::size_t at) {
    const Token& token = tokens_[at];
    if (token.is(';') || token.is('{')) in_constant_ = in_reference_block_ = false;
    in_constant_ |= token.text == "const";
    in_reference_block_ |= token.text == "buffer_reference";
    if (!token.is_word()) return;
    const Token& next = tokens_[at + 1];
    if (in_reference_block_ && (next.is('{') || next.is(';'))) types_.insert(token.text);
    if (in_constant_ && (next.is('=') || next.is('['))) constants_.insert(token.text);
  }

  /// Past the constant reference that starts at `start`, or `start` if none does.
  [[nodiscard]] std::size_t end_of_constant(std::size_t start) const {
    if (!types_.contains(tokens_[start].text) || !tokens_[start + 1].is('(')) return start;
    int open = 0;
    for (std::size_t at = start + 1; at + 1 < tokens_.size() && !is_variable(at); ++at) {
      open += tokens_[at].opens() ? 1 : tokens_[at].closes() ? -1 : 0;
      if (open == 0) return at + 1;
    }
    return start;
  }

  [[nodiscard]] bool is_variable(std::size_t at) const {
    const Token& token = tokens_[at];
    return token.is_word() && !token.is_literal() && !tokens_[at - 1].is('.') && !tokens_[at + 1].is('(') &&
           !constants_.contains(token.text);
  }

  [[nodiscard]] bool is_dereferenced(std::size_t end) const {
    while (end + 1 < tokens_.size() && tokens_[end].is(')')) ++end;
    return tokens_[end].is('.');
  }

  std::span<const Token> tokens_;
  std::unordered_set<std::string_view> types_;
  std::unordered_set<std::string_view> constants_;
  bool in_constant_ = false;
  bool in_reference_block_ = false;
};

}  // namespace

std::optional<TokenStream> with_constant_addresses_hidden(const TokenStream& stream) {
  if (std::ranges::find(stream.tokens, "buffer_reference", &Token::text) == stream.tokens.end())
    return std::nullopt;
  const std::map<std::size_t, std::string> insertions = ConstantReferences(stream.tokens).find();
  if (insertions.empty()) return std::nullopt;
  TokenStream rewritten = stream.with_tokens({});
  for (std::size_t at = 0; at < stream.tokens.size(); ++at) {
    if (const auto found = insertions.find(at); found != insertions.end())
      rewritten.append(found->second, stream.tokens[at].place);
    rewritten.tokens.push_back(stream.tokens[at]);
  }
  return rewritten;
}

}  // namespace kiln::glsl
