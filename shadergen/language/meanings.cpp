#include "shadergen/language/meanings.hpp"

#include <set>

#include "shadergen/frontends/glsl/vocabulary.hpp"
#include "shadergen/language/built_in_scope.hpp"
#include "shadergen/language/other_branches.hpp"

namespace kiln::language {
namespace {

void add_words(glsl::Lexer lexer, std::string_view name, Word::Setting setting, bool& follows_dot,
               std::vector<Word>& words) {
  while (const Token token = lexer.next()) {
    if (token.text == name) words.push_back({token.text, setting, follows_dot});
    follows_dot = token.is('.');
  }
}

}  // namespace

std::string_view reach_of_local(const Analysis& analysis, const Symbol& symbol) {
  if (symbol.scope == 0 || symbol.whole.empty() || symbol.kind == SymbolKind::member) return {};
  const TokenSpan tokens = analysis.stream.tokens;
  const std::size_t end = std::min(symbol.visible_until, tokens.size());
  const std::optional<glsl::Spelling> extent =
      analysis.extent_of(tokens.subspan(symbol.visible_from, end - symbol.visible_from));
  return extent ? analysis.text_of(*extent) : std::string_view();
}

std::vector<const Symbol*> symbols_named(const Analysis& analysis, std::string_view name) {
  std::vector<const Symbol*> named;
  for (const std::deque<Symbol>* symbols : {&analysis.directives.symbols, &analysis.bindings.symbols}) {
    for (const Symbol& symbol : *symbols) {
      if (symbol.name == name) named.push_back(&symbol);
    }
  }
  return named;
}

std::vector<Word> find_words(std::string_view text, std::string_view name) {
  std::vector<Word> words;
  if (text.find(name) == std::string_view::npos) return words;
  bool follows_dot = false;
  glsl::Lexer lines(text);
  while (const Token line = lines.next_line()) {
    if (line.kind != Token::Kind::directive) {
      add_words(glsl::Lexer::within_line(line.text), name, Word::Setting::code, follows_dot, words);
    } else if (const DirectiveWords directive(line.text); directive.name == "define") {
      add_words(directive.rest, name, Word::Setting::macro_body, follows_dot, words);
    } else if (directive.names_macros()) {
      add_words(directive.rest, name, Word::Setting::condition, follows_dot, words);
    }
  }
  return words;
}

Inference infer_meaning(const Analysis& analysis, std::span<const Symbol* const> named, const Word& word) {
  Inference inference;
  const auto gather = [&](const auto& is_meant) {
    std::set<const Symbol*> seen;
    for (const Symbol* symbol : named) {
      if (is_meant(*symbol) && seen.insert(symbol->identity()).second) inference.symbols.push_back(symbol);
    }
    return !inference.symbols.empty();
  };
  const bool is_macro = gather([](const Symbol& symbol) { return !symbol.definition.empty(); });
  if (is_macro || word.setting == Word::Setting::condition) return inference;
  if (word.follows_dot) {
    if (gather([](const Symbol& symbol) { return symbol.kind == SymbolKind::member; }))
      inference.is_ambiguous = inference.symbols.size() > 1 || glsl::is_swizzle(word.text);
  } else if (gather([&](const Symbol& symbol) {
               return is_within(word.text, reach_of_local(analysis, symbol));
             })) {
    inference.symbols = {inference.symbols.back()};
  } else if (!gather([](const Symbol& symbol) {
               return symbol.scope == 0 && symbol.kind != SymbolKind::macro;
             })) {
    if (const Symbol* built_in = analysis.built_ins->find(word.text)) inference.symbols = {built_in};
  }
  return inference;
}

NameAtPosition name_at(const Analysis& analysis, const Position& position) {
  NameAtPosition name{.analysis = &analysis, .text = analysis.word_at(position)};
  if (name.text.empty()) return name;
  name.other_branch = with_branch_at(analysis, name.text);
  if (name.other_branch) {
    name.analysis = name.other_branch.get();
    name.text = name.analysis->word_at(position);
    if (name.text.empty()) return name;
  }
  std::set<const Symbol*> seen;
  bool is_no_name = false;
  for_each_use(*name.analysis, name.text, [&](std::string_view text, const Meaning& meaning) {
    if (text.data() != name.text.data()) return;
    is_no_name |= meaning.role == Meaning::Role::none;
    if (meaning.symbol != nullptr && seen.insert(meaning.symbol).second) name.meanings.push_back(meaning);
  });
  if (is_no_name || !name.meanings.empty()) return name;

  const std::uint32_t file = name.analysis->spelling_of(name.text)->file;
  for (const Word& word : find_words(name.analysis->file(file).text, name.text)) {
    if (word.text.data() != name.text.data()) continue;
    for (const Symbol* symbol :
         infer_meaning(*name.analysis, symbols_named(*name.analysis, name.text), word).symbols)
      name.meanings.push_back({symbol, Meaning::Role::guess});
  }
  return name;
}

}  // namespace kiln::language
