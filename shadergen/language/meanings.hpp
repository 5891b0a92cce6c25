// What a word in a file means. One in a macro's body or argument has a meaning for each place where it lands.
#pragma once

#include "shadergen/language/analysis.hpp"

namespace kiln::language {

/// Calls `visit(text, meaning)` for each token and each mention of a macro that is spelt so.
template <class Visit>
void for_each_use(const Analysis& analysis, std::string_view name, const Visit& visit) {
  const glsl::Tokens& tokens = analysis.stream.tokens;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index].text == name) visit(tokens[index].text, analysis.bindings.meanings[index]);
  }
  for (const MacroMention& mention : analysis.directives.mentions) {
    if (mention.text == name) visit(mention.text, mention.meaning);
  }
}

/// Macros included.
[[nodiscard]] std::vector<const Symbol*> symbols_named(const Analysis& analysis, std::string_view name);

/// From a local's name to the end of its scope, as a view of its file. Empty for any other symbol.
[[nodiscard]] std::string_view reach_of_local(const Analysis& analysis, const Symbol& symbol);

/// A word as the lexer alone sees it.
struct Word {
  /// `condition` is a directive that names only macros.
  enum class Setting : std::uint8_t { code, macro_body, condition };

  std::string_view text;
  Setting setting = Setting::code;
  bool follows_dot = false;
};

/// Each that is spelt so, in any branch. It leaves out directives in which no name is the shader's own.
[[nodiscard]] std::vector<Word> find_words(std::string_view text, std::string_view name);

struct Inference {
  /// All the overloads, for a function.
  std::vector<const Symbol*> symbols;
  /// It may as well be a swizzle, or the member of one struct as of another.
  bool is_ambiguous = false;
};

/// For a word that was never bound, as in a macro that nothing uses. It goes by where the word stands.
/// `named` is what `symbols_named` gives.
[[nodiscard]] Inference infer_meaning(const Analysis& analysis, std::span<const Symbol* const> named,
                                      const Word& word);

struct NameAtPosition {
  /// Set if the name is in a branch that is left out. The rest then points into it.
  std::shared_ptr<const Analysis> other_branch;
  const Analysis* analysis = nullptr;
  std::string_view text;
  /// Each symbol once. None if it is no name, or an unknown one.
  std::vector<Meaning> meanings;
};

[[nodiscard]] NameAtPosition name_at(const Analysis& analysis, const Position& position);

}  // namespace kiln::language
