// The binder's tokens, scopes and statements.
#include "shadergen/language/binder.hpp"

#include "shadergen/language/built_in_scope.hpp"
#include "shadergen/language/overloads.hpp"

namespace kiln::language {

Bindings bind_names(TokenSpan tokens, const Surroundings& surroundings) {
  return Binder(tokens, surroundings).run();
}

Binder::Binder(TokenSpan tokens, const Surroundings& surroundings)
    : tokens_(tokens), surroundings_(surroundings), keywords_(tokens.size()), closers_(tokens.size()) {
  out_.meanings.resize(tokens.size());
  if (!tokens.empty() && tokens.back().text == cursor_word) cursor_ = tokens.size() - 1;
  std::vector<std::size_t> open;
  std::ptrdiff_t braces = 0;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (token.is_word()) {
      keywords_[index] = find_keyword(token.text);
    } else if (token.is('{') || token.is('}')) {
      // No ( or [ spans a brace, so one that is half typed does no harm beyond it.
      open.clear();
      braces += token.is('{') ? 1 : -1;
    } else if (token.opens()) {
      open.push_back(index);
    } else if (token.closes() && !open.empty()) {
      closers_[open.back()] = index;
      open.pop_back();
    }
  }
  lacks_braces_ = braces > 0;
}

Bindings Binder::run() && {
  out_.boundaries.push_back(0);
  while (peek()) {
    left_function_open_ = false;
    if (!statement()) skip();
    const Token& last = tokens_[at_ - 1];
    if (!left_function_open_ && (last.is(';') || last.is('}') || last.kind == Token::Kind::directive))
      out_.boundaries.push_back(at_);
  }
  return std::move(out_);
}

bool Binder::is_keyword(std::size_t index, Keyword::Kind kind) const {
  return index < tokens_.size() && keywords_[index] != nullptr && keywords_[index]->kind == kind;
}

std::size_t Binder::after_dimensions(std::size_t index) const {
  while (token_at(index).is('[') && closers_[index] != 0) index = closers_[index] + 1;
  return index;
}

void Binder::advance(Expects expects) {
  if (is_at_cursor()) {
    out_.cursor.expects = expects;
    out_.cursor.locals.assign(locals_.begin(), locals_.end());
    out_.cursor.calls = calls_;
  }
  if (at_ < tokens_.size()) ++at_;
}

void Binder::advance_as(const Symbol* symbol, Role role) {
  out_.meanings[at_] = {symbol, symbol != nullptr ? role : Role::unknown};
  advance(role == Role::declaration ? Expects::new_name : Expects::anything);
}

bool Binder::accept(char symbol) {
  if (!peek().is(symbol)) return false;
  ++at_;
  return true;
}

void Binder::skip() {
  if (peek().is_word() && keywords_[at_] == nullptr) return advance_as(nullptr);
  advance();
}

void Binder::skip_attributes() {
  while (peek().is('[') && peek(1).is('[') && closers_[at_] != 0) at_ = closers_[at_] + 1;
}

void Binder::enter_scope() { scopes_.push_back({at_ + 1, locals_.size()}); }

void Binder::leave_scope() {
  for (; locals_.size() > scopes_.back().first_local; locals_.pop_back()) {
    locals_.back()->visible_until = at_;
    locals_by_name_[locals_.back()->name].pop_back();
  }
  scopes_.pop_back();
}

const Symbol* Binder::find_global(std::string_view name) const {
  const Symbol* own = find_visible(out_.globals, name);
  if (own != nullptr || surroundings_.earlier == nullptr) return own;
  return find_visible(surroundings_.earlier->globals, name, surroundings_.earlier_tokens);
}

const Symbol* Binder::find_declared(std::string_view name) const {
  const auto local = locals_by_name_.find(name);
  return local != locals_by_name_.end() && !local->second.empty() ? local->second.back() : find_global(name);
}

const Symbol* Binder::find_built_in(std::string_view name) {
  if (surroundings_.built_ins == nullptr) return nullptr;
  const auto [entry, is_new] = built_ins_.try_emplace(name);
  if (is_new) entry->second = surroundings_.built_ins->find(name);
  return entry->second;
}

void Binder::make_visible(Symbol& symbol) {
  if (symbol.name.empty() || symbol.name == cursor_word) return;
  // A function is global even where its prototype is not.
  const bool is_global = scopes_.empty() || symbol.kind == SymbolKind::function;
  symbol.scope = is_global ? 0 : scopes_.back().id;
  const Symbol* earlier = is_global ? find_global(symbol.name) : find_declared(symbol.name);
  if (earlier != nullptr && earlier->scope == symbol.scope) {
    symbol.earlier = earlier;
    const Symbol* same = symbol.kind == SymbolKind::function ? find_same_signature(symbol) : earlier;
    if (same != nullptr && same->is_type() == symbol.is_type()) symbol.redeclares = same->identity();
  }
  if (is_global) {
    out_.globals[symbol.name] = &symbol;
  } else {
    locals_.push_back(&symbol);
    locals_by_name_[symbol.name].push_back(&symbol);
  }
}

/// Returns false, having taken nothing, where the enclosing block ends.
bool Binder::statement() {
  if (!peek() || peek().is('}') || (!scopes_.empty() && ends_function())) return false;
  const Nesting nesting(*this);
  const std::size_t start = at_;
  if (nesting.is_too_deep()) {
    skip();
    return true;
  }
  skip_attributes();
  if (peek().is('{')) {
    enter_scope();
    block();
    leave_scope();
  } else if (is_keyword(at_, Keyword::Kind::statement) && find_declared(peek().text) == nullptr) {
    keyword_statement();
  } else {
    if (starts_declaration()) {
      declaration();
    } else {
      expression();
    }
    accept(';');
  }
  if (at_ == start) skip();
  return true;
}

void Binder::keyword_statement() {
  const std::string_view word = peek().text;
  if (word == "if") return if_statement();
  if (word == "for" || word == "while") return loop_statement();
  advance();
  if (word == "do") return scoped_statement();
  // The body of a switch is read as the next statement.
  if (word == "switch") condition();
  if (word == "return" || word == "case") expression();
  if (!accept(':')) accept(';');
}

/// A loop rather than recursion, since a chain of `else if` may be of any length.
void Binder::if_statement() {
  do {
    advance();
    if (!condition()) return;
    scoped_statement();
    if (peek().text != "else") return;
    advance();
    skip_attributes();
  } while (peek().text == "if");
  scoped_statement();
}

/// What the head declares is in the body's own scope.
void Binder::loop_statement() {
  advance();
  enter_scope();
  if (accept('(')) {
    do {
      if (starts_declaration()) {
        declaration();
      } else {
        expression();
      }
    } while (accept(';'));
    accept(')');
  }
  if (peek().is('{')) {
    block();
  } else {
    statement();
  }
  leave_scope();
}

/// Returns whether it is complete. If not, what follows is not its statement.
bool Binder::condition() {
  if (!accept('(')) return false;
  expression();
  return accept(')');
}

void Binder::scoped_statement() {
  enter_scope();
  if (peek().is('{')) {
    block();
  } else {
    statement();
  }
  leave_scope();
}

/// Returns whether it has its closing brace.
bool Binder::block() {
  accept('{');
  while (statement()) {
  }
  return accept('}');
}

/// Whether a definition, with its body, starts there.
bool Binder::starts_function(std::size_t index) const {
  constexpr std::size_t most_qualifiers = 4;
  for (const std::size_t limit = index + most_qualifiers; index < limit && is_qualifier(index);) ++index;
  if (!token_at(index).is_word() || !token_at(index + 1).is_word() || !token_at(index + 2).is('('))
    return false;
  return !is_keyword(index, Keyword::Kind::statement) && !is_keyword(index + 1, Keyword::Kind::statement) &&
         closers_[index + 2] != 0 && token_at(closers_[index + 2] + 1).is('{');
}

/// Whether what comes next can only be global, so that the function at hand must lack a brace.
bool Binder::ends_function() const {
  if (peek().text == "layout" ? peek(1).is('(') : peek().text == "uniform") return true;
  const Token& previous = tokens_[at_ - 1];
  const bool follows_outer_brace = previous.is('}') && previous.place.column == 1 && peek().place.column == 1;
  return starts_function(at_) || (lacks_braces_ && follows_outer_brace && starts_declaration());
}

}  // namespace kiln::language
