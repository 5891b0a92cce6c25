// The binder's declarations.
#include "shadergen/language/binder.hpp"

namespace kiln::language {
namespace {

bool has_word(TokenSpan tokens, std::string_view word) {
  return std::ranges::find(tokens, word, &Token::text) != tokens.end();
}

bool takes_parentheses(std::string_view qualifier) {
  return qualifier == "layout" || qualifier == "subroutine" || qualifier.starts_with("spirv_");
}

}  // namespace

bool Binder::is_qualifier(std::size_t index) const {
  if (!is_keyword(index, Keyword::Kind::qualifier)) return false;
  const Token& next = token_at(index + 1);
  const bool may_follow =
      next.is_word() || next.is(';') || (next.is('(') && takes_parentheses(tokens_[index].text));
  return may_follow && find_declared(tokens_[index].text) == nullptr;
}

bool Binder::is_type(std::size_t index) const {
  const Token& word = token_at(index);
  if (!word.is_word()) return false;
  const Keyword* keyword = keywords_[index];
  if (keyword != nullptr && (keyword->type.is_numeric() || word.text == "struct")) return true;
  if (const Symbol* declared = find_declared(word.text))
    return declared->is_type() || declared->has_qualifier("subroutine");
  if (keyword != nullptr && keyword->kind != Keyword::Kind::reserved)
    return keyword->kind == Keyword::Kind::type;
  // An extension's, or one from an include that is missing. A word that is half typed has its line to itself.
  const Token& next = token_at(index + 1);
  return next.is_word() && keywords_[index + 1] == nullptr && next.place.line == word.place.line;
}

/// False for the start of the next statement, where a line is half typed.
bool Binder::is_new_name(std::size_t index) const {
  if (!token_at(index).is_word()) return false;
  const Keyword* keyword = keywords_[index];
  if (keyword != nullptr && keyword->is_core &&
      (keyword->kind == Keyword::Kind::statement || keyword->kind == Keyword::Kind::other))
    return false;
  if (is_qualifier(index) && !token_at(index + 1).is(';')) return false;
  return !token_at(index + 1).is_word() || !is_type(index);
}

bool Binder::starts_declaration() const {
  if (is_qualifier(at_) || peek().text == "struct") return true;
  return token_at(after_dimensions(at_ + 1)).is_word() && is_type(at_);
}

void Binder::declaration() {
  Specifier specifier = qualifiers();
  const bool is_qualified = !specifier.qualifiers.empty();
  if (is_qualified && peek().is(';')) return out_.defaults.push_back(specifier.qualifiers);
  const bool is_forward = peek(1).is(';') && has_word(specifier.qualifiers, "buffer");
  if (is_qualified && peek().is_word() && peek().text != "struct" && (peek(1).is('{') || is_forward)) {
    aggregate(SymbolKind::block, specifier);
  } else if (is_type(at_)) {
    type_specifier(specifier);
  } else {
    // As in `invariant gl_Position;`.
    expression();
    return;
  }
  if (peek(1).is('(') && is_new_name(at_)) return function(specifier);
  variables(specifier);
}

Binder::Specifier Binder::qualifiers() {
  const std::size_t start = at_;
  while (is_qualifier(at_)) {
    const bool is_layout = peek().text == "layout";
    advance();
    if (!peek().is('(')) continue;
    if (is_layout) {
      layout_list();
    } else {
      arguments({});
    }
  }
  return {start, since(start)};
}

void Binder::layout_list() {
  accept('(');
  do {
    // Of the keywords, only `shared` is a layout qualifier too.
    if (peek().is_word() && (!starts_declaration() || peek().text == "shared"))
      advance(Expects::layout_qualifier);
    if (accept('=')) assignment();
  } while (accept(','));
  accept(')');
}

/// Call it only at a word.
void Binder::type_specifier(Specifier& specifier) {
  if (peek().text == "struct") {
    advance();
    aggregate(SymbolKind::structure, specifier);
    specifier.type.dimensions = dimensions();
    return;
  }
  const std::size_t start = at_;
  if (const Symbol* declared = find_declared(peek().text)) {
    specifier.type = declared->type;
    advance_as(declared);
  } else {
    specifier.type =
        is_keyword(at_, Keyword::Kind::type) ? keywords_[at_]->type : Type{.opaque = peek().text};
    skip();
  }
  specifier.type.dimensions += dimensions();
  specifier.type_name = since(start);
}

std::uint32_t Binder::dimensions() {
  std::uint32_t count = 0;
  for (; !peek(1).is('[') && accept('['); ++count) {
    expression();
    accept(']');
  }
  return count;
}

/// Takes the name, if there is one.
Symbol& Binder::start_symbol(SymbolKind kind, const Specifier& specifier) {
  Symbol& symbol = out_.symbols.emplace_back();
  symbol.kind = kind;
  symbol.type = specifier.type;
  symbol.qualifiers = specifier.qualifiers;
  symbol.type_name = specifier.type_name;
  symbol.visible_from = at_;
  // The language's own declarations have no surroundings.
  symbol.is_built_in = surroundings_.built_ins == nullptr || peek().text.starts_with("gl_");
  if (is_new_name(at_)) {
    symbol.name = peek().text;
    advance_as(&symbol, Role::declaration);
  }
  return symbol;
}

void Binder::finish_symbol(Symbol& symbol, const Specifier& specifier, std::size_t name) {
  symbol.declarator = since(name);
  symbol.whole = since(specifier.start);
}

Symbol& Binder::declarator(SymbolKind kind, const Specifier& specifier) {
  const std::size_t name = at_;
  Symbol& symbol = start_symbol(kind, specifier);
  symbol.type.dimensions += dimensions();
  if (accept('=')) assignment();
  finish_symbol(symbol, specifier, name);
  return symbol;
}

/// Each comes into scope only after its initializer.
void Binder::variables(const Specifier& specifier) {
  const SymbolKind kind =
      has_word(specifier.qualifiers, "const") ? SymbolKind::constant : SymbolKind::variable;
  while (is_new_name(at_)) {
    Symbol& symbol = declarator(kind, specifier);
    if (at_ <= cursor_) make_visible(symbol);
    if (!accept(',')) return;
  }
}

/// A struct or a block, from its name to its closing brace.
void Binder::aggregate(SymbolKind kind, Specifier& specifier) {
  const std::size_t name = at_;
  Symbol& symbol = start_symbol(kind, specifier);
  specifier.type_name = symbol.declarator = since(name);
  // Other blocks' names are for the host alone.
  if (kind == SymbolKind::structure || symbol.has_qualifier("buffer_reference")) make_visible(symbol);
  const auto forward = forward_blocks_.find(symbol.name);
  Symbol* declared_ahead = forward != forward_blocks_.end() ? forward->second : nullptr;
  specifier.type = symbol.type = {.structure = declared_ahead != nullptr ? declared_ahead : &symbol};
  symbol.has_body = peek().is('{');
  if (!symbol.has_body && kind == SymbolKind::block) forward_blocks_.emplace(symbol.name, &symbol);

  const std::vector<Symbol*> declared = members(symbol);
  symbol.whole = since(specifier.start);
  if (declared_ahead != nullptr && declared_ahead->parts.empty()) {
    declared_ahead->parts = symbol.parts;
    declared_ahead->members = symbol.members;
  }
  if (kind != SymbolKind::block || is_new_name(at_) || symbol.has_qualifier("buffer_reference")) return;
  for (Symbol* member : declared) make_visible(*member);
}

std::vector<Symbol*> Binder::members(Symbol& owner) {
  const Nesting nesting(*this);
  std::vector<Symbol*> declared;
  const std::size_t scope = at_ + 1;
  if (nesting.is_too_deep() || !accept('{')) return declared;
  const auto add = [&](Symbol& member) {
    member.owner = &owner;
    member.scope = scope;
    // Where two branches both declare the struct or the member.
    const Symbol* same = find_visible(owner.members, member.name);
    if (same == nullptr) same = find_visible(owner.identity()->members, member.name);
    if (same != nullptr) member.redeclares = same->identity();
    owner.members[member.name] = &member;
    owner.parts.push_back(&member);
    declared.push_back(&member);
  };
  while (peek() && !accept('}') && !starts_function(at_)) {
    const std::size_t start = at_;
    Specifier specifier = qualifiers();
    if (is_type(at_)) {
      type_specifier(specifier);
      while (is_new_name(at_)) {
        add(declarator(SymbolKind::member, specifier));
        if (!accept(',')) break;
      }
    }
    if (at_ == start) skip();
  }
  return declared;
}

void Binder::function(const Specifier& specifier) {
  const Nesting nesting(*this);
  const std::size_t name = at_;
  Symbol& symbol = start_symbol(SymbolKind::function, specifier);
  enter_scope();
  parameters(symbol);
  finish_symbol(symbol, specifier, name);
  make_visible(symbol);
  skip_attributes();
  symbol.has_body = peek().is('{') && !nesting.is_too_deep();
  if (symbol.has_body) left_function_open_ = !block();
  symbol.whole = since(specifier.start);
  leave_scope();
}

void Binder::parameters(Symbol& function) {
  accept('(');
  if (peek().text == "void" && peek(1).is(')')) advance();
  while (peek().is_word() && !starts_function(at_)) {
    Specifier specifier = qualifiers();
    if (!peek().is_word()) break;
    type_specifier(specifier);
    Symbol& parameter = declarator(SymbolKind::parameter, specifier);
    parameter.owner = &function;
    parameter.scope = scopes_.back().id;
    function.parts.push_back(&parameter);
    make_visible(parameter);
    if (!accept(',')) break;
  }
  accept(')');
}

}  // namespace kiln::language
