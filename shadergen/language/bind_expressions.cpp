// The binder's expressions. Each function returns the type of what it has read, which may be nothing.
#include "shadergen/frontends/glsl/vocabulary.hpp"
#include "shadergen/language/binder.hpp"
#include "shadergen/language/overloads.hpp"

namespace kiln::language {
namespace {

struct BinaryOperator {
  std::string_view symbol;
  int precedence;
  bool gives_bool = false;
};

constexpr std::array<BinaryOperator, 19> binary_operators{{
    {"*", 11},       {"+", 10},       {"-", 10},       {"/", 11},       {"%", 11},
    {"<<", 9},       {">>", 9},       {"<", 8, true},  {">", 8, true},  {"<=", 8, true},
    {">=", 8, true}, {"==", 7, true}, {"!=", 7, true}, {"&", 6},        {"^", 5},
    {"|", 4},        {"&&", 3, true}, {"^^", 2, true}, {"||", 1, true},
}};

const BinaryOperator* binary_operator(const Token& token) {
  if (token.kind != Token::Kind::symbol || token.is(',') || token.is(')') || token.is(';')) return nullptr;
  const auto found = std::ranges::find(binary_operators, token.text, &BinaryOperator::symbol);
  return found != binary_operators.end() ? &*found : nullptr;
}

/// Call it only where no comparison can stand.
bool is_assignment(const Token& token) {
  return token.kind == Token::Kind::symbol && token.text.ends_with('=');
}

bool is_increment(const Token& token) { return token.text == "++" || token.text == "--"; }

}  // namespace

Type Binder::expression() {
  Type type = assignment();
  while (accept(',')) type = assignment();
  return type;
}

/// Chains of = and of ?: are read in a loop, since they may be of any length.
Type Binder::assignment() {
  const Nesting nesting(*this);
  if (nesting.is_too_deep()) return {};
  std::optional<Type> target;
  std::optional<Type> choice;
  const auto choose = [&](const Type& type) {
    if (!choice || !choice->is_known() || conversion_cost(*choice, type)) choice = type;
  };
  for (;;) {
    const Type type = binary(1);
    if (accept('?')) {
      choose(expression());
      if (!accept(':')) break;
    } else if (is_assignment(peek())) {
      advance();
      if (!target && !choice) target = type;
    } else {
      choose(type);
      break;
    }
  }
  return target ? *target : *choice;
}

Type Binder::binary(int least_precedence) {
  Type type = unary();
  for (;;) {
    const BinaryOperator* operation = binary_operator(peek());
    if (operation == nullptr || operation->precedence < least_precedence) return type;
    advance();
    const Type right = binary(operation->precedence + 1);
    type = operation->gives_bool ? Type{Scalar::boolean} : type_of_operation(type, operation->symbol, right);
  }
}

Type Binder::unary() {
  while (peek().is('-') || peek().is('+') || peek().is('!') || peek().is('~') || is_increment(peek()))
    advance();
  const std::size_t start = at_;
  const Type type = primary();
  return at_ != start ? postfix(type) : type;
}

Type Binder::postfix(Type type) {
  for (;;) {
    if (accept('.')) {
      type = member(type);
    } else if (!peek(1).is('[') && accept('[')) {
      expression();
      accept(']');
      type = type_of_element(type);
    } else if (peek().is('(')) {
      // Through an array of subroutines, or of a name that is unknown.
      arguments({});
    } else if (is_increment(peek()) || is_at_cursor()) {
      advance();
    } else {
      return type;
    }
  }
}

Type Binder::member(const Type& object) {
  if (is_at_cursor()) {
    out_.cursor.object = object;
    advance(Expects::member);
    return {};
  }
  const std::string_view name = peek().text;
  const Symbol* found = object.structure != nullptr ? find_visible(object.structure->members, name) : nullptr;
  if (name == "length" && peek(1).is('(')) {
    advance();
    return {Scalar::int32};
  }
  if (found != nullptr) {
    advance_as(found);
    return found->type;
  }
  if (peek().is_word() && object.has_swizzles() && glsl::is_swizzle(name)) {
    advance();
    return {object.scalar, static_cast<std::uint8_t>(name.size())};
  }
  // Where nothing follows the dot yet, the next line's first word is not its member.
  if (is_new_name(at_) && peek().place.line == tokens_[at_ - 1].place.line) advance_as(nullptr);
  return {};
}

Type Binder::primary() {
  const Token& token = peek();
  if (token.is_literal() || token.kind == Token::Kind::string) {
    advance();
    if (token.kind == Token::Kind::string) return {};
    return token.is_word() ? Type{Scalar::boolean} : type_of_literal(token.text);
  }
  if (accept('(')) {
    const Type type = expression();
    accept(')');
    return type;
  }
  // Elsewhere a brace starts the block of a statement whose head is half typed.
  if (token.is('{') && at_ != 0 && tokens_[at_ - 1].is('=')) initializer_list();
  return token.is_word() ? named() : Type();
}

Type Binder::named() {
  const Keyword* keyword = keywords_[at_];
  const Symbol* declared =
      keyword != nullptr && keyword->type.is_numeric() ? nullptr : find_declared(peek().text);
  if (declared == nullptr && is_keyword(at_, Keyword::Kind::statement)) return {};
  if (peek(1).is_word() && starts_declaration()) return {};
  if (peek().text == "nonuniformEXT" && peek(1).is('(')) {
    advance();
    const std::vector<Type> given = arguments({});
    return given.empty() ? Type() : given[0];
  }
  const Symbol* symbol = declared != nullptr ? declared : find_built_in(peek().text);
  if (symbol != nullptr ? symbol->is_type() : is_keyword(at_, Keyword::Kind::type)) {
    Specifier constructed;
    type_specifier(constructed);
    const bool takes_members = symbol != nullptr && constructed.type.dimensions == 0;
    if (peek().is('(')) arguments(takes_members ? OpenCall{symbol->name, symbol} : OpenCall());
    return constructed.type;
  }
  if (peek(1).is('(')) return call(symbol);
  advance_as(symbol);
  return symbol != nullptr ? symbol->type : Type();
}

Type Binder::call(const Symbol* callee) {
  const std::size_t name = at_;
  advance_as(callee);
  const std::vector<Type> given = arguments({tokens_[name].text, callee});
  if (callee == nullptr) return {};
  if (callee->kind != SymbolKind::function) return callee->type;
  const Overload chosen =
      choose_overload({callee, callee->is_built_in ? nullptr : find_built_in(callee->name)}, given);
  out_.meanings[name] = {chosen.function, chosen.is_certain ? Role::use : Role::guess};
  return chosen.result;
}

/// Call it only at a '('.
std::vector<Type> Binder::arguments(OpenCall call) {
  accept('(');
  calls_.push_back(std::move(call));
  if (!peek().is(')')) {
    do {
      const Type type = assignment();
      calls_.back().arguments.push_back(type);
    } while (accept(','));
  }
  accept(')');
  std::vector<Type> given = std::move(calls_.back().arguments);
  calls_.pop_back();
  return given;
}

void Binder::initializer_list() {
  const Nesting nesting(*this);
  if (nesting.is_too_deep()) return;
  accept('{');
  do {
    if (peek().is('{')) {
      initializer_list();
    } else {
      assignment();
    }
  } while (accept(','));
  accept('}');
}

}  // namespace kiln::language
