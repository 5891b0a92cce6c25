#include "shadergen/frontends/literals/expressions.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "shadergen/passes/instrument/twin/constant_uses.hpp"

namespace kiln::literals {
namespace {

using Kind = Expression::Kind;

/// 0 if it is no binary operator.
int precedence_of(const glsl::Token& token) {
  constexpr std::array<std::array<std::string_view, 4>, 11> levels{{{"||"},
                                                                    {"^^"},
                                                                    {"&&"},
                                                                    {"|"},
                                                                    {"^"},
                                                                    {"&"},
                                                                    {"==", "!="},
                                                                    {"<", ">", "<=", ">="},
                                                                    {"<<", ">>"},
                                                                    {"+", "-"},
                                                                    {"*", "/", "%"}}};
  if (token.kind != glsl::Token::Kind::symbol || token.closes() || token.is(',') || token.is(';')) return 0;
  for (int level = 0; level < std::ssize(levels); ++level) {
    if (std::ranges::count(levels[level], token.text) != 0) return level + 1;
  }
  return 0;
}

bool is_built_in_constant(std::string_view name) {
  constexpr std::array prefixes{"gl_Max",
                                "gl_Min",
                                "gl_WorkGroupSize",
                                "gl_Scope",
                                "gl_Semantics",
                                "gl_RayFlags",
                                "gl_StorageSemantics",
                                "gl_RayQuery",
                                "gl_HitKind",
                                "gl_ShadingRateFlag"};
  return std::ranges::any_of(prefixes, [&](const char* prefix) { return name.starts_with(prefix); });
}

/// Many other built-ins take integers or booleans that must be constants within some range.
bool takes_any_integer(std::string_view function) {
  return Folder::knows_function(function) || function == "texelFetch" || function == "textureLod" ||
         function == "texture" || function == "imageLoad" || function == "imageStore";
}

bool are_numeric(std::span<const Constant> constants) {
  return std::ranges::none_of(constants, [](const Constant& constant) { return constant.scalars.empty(); });
}

}  // namespace

ExpressionReader::ExpressionReader(const glsl::TokenStream& stream, Constants& found)
    : stream_(stream), found_(found), folder_(found.formulas) {
  for (std::size_t at = 0; at < stream.tokens.size(); ++at) {
    if (stream.tokens[at].kind != glsl::Token::Kind::directive) code_.push_back(at);
  }
  for (const glsl::Token& consumed : stream.consumed_literals) fix(literal(consumed, {}));
}

const glsl::Token& ExpressionReader::token_at(std::size_t at) const {
  static constexpr glsl::Token end;
  return at < code_.size() && !is_lost_ ? stream_.tokens[code_[at]] : end;
}

bool ExpressionReader::accept(std::string_view text) {
  if (token().text != text) return false;
  ++at_;
  return true;
}

std::size_t ExpressionReader::after_group(std::size_t at) const {
  int depth = 0;
  do {
    depth += static_cast<int>(token_at(at).opens()) - static_cast<int>(token_at(at).closes());
  } while (token_at(++at) && depth > 0);
  return at;
}

std::size_t ExpressionReader::after_dimensions(std::size_t ahead) const {
  while (token(ahead).is('[')) ahead = after_group(at_ + ahead) - at_;
  return ahead;
}

void ExpressionReader::skip_group() {
  for (const std::size_t end = after_group(at_); at_ < end; ++at_) {
    if (token().is_literal()) {
      fix(literal(token(), {}));
    } else if (token().is_word()) {
      fix(named(token().text));
    }
  }
}

std::size_t ExpressionReader::skip_dimensions() {
  std::size_t count = 0;
  for (; token().is('['); ++count) skip_group();
  return count;
}

void ExpressionReader::use(const Expression& expression) {
  if (expression.kind == Kind::constant)
    found_.sites.push_back({expression.begin, expression.end, expression.value, function_});
}

void ExpressionReader::fix(const Expression& expression) {
  expression.value.for_each_scalar([&](Formula formula) { found_.formulas.fix(formula); });
}

Expression ExpressionReader::spanning(std::size_t begin, Expression expression) const {
  if (is_lost_ || at_ > code_.size()) return {};
  expression.begin = code_[begin];
  expression.end = code_[at_ - 1] + 1;
  return expression;
}

template <class Fold>
Expression ExpressionReader::combine(std::span<Expression> operands, const Fold& fold) {
  Kind kind = operands.empty() ? Kind::opaque : Kind::constant;
  for (const Expression& operand : operands) kind = std::max(kind, operand.kind);
  if (kind == Kind::constant) {
    std::vector<Constant> constants;
    for (const Expression& operand : operands) constants.push_back(operand.value);
    if (Folder::Folded folded = fold(constants)) return {kind, std::move(*folded)};
    kind = Kind::opaque;
  }
  for (const Expression& operand : operands) kind == Kind::variable ? use(operand) : fix(operand);
  return {kind};
}

Expression ExpressionReader::operate(std::string_view symbol, std::span<Expression> operands) {
  return combine(operands, [&](std::span<const Constant> constants) {
    return are_numeric(constants) ? folder_.operate(symbol, constants) : std::nullopt;
  });
}

Expression ExpressionReader::expression() {
  Expression last = assignment();
  if (!token().is(',')) return last;
  for (use(last); accept(",");) use(assignment());
  return {};
}

Expression ExpressionReader::assignment() {
  const std::size_t begin = at_;
  Expression result;
  descend([&] {
    result = binary(1);
    if (accept("?")) {
      std::array operands{std::move(result), expression(), Expression()};
      expect(":");
      operands[2] = assignment();
      result = spanning(begin, operate("?", operands));
    } else if (token().kind == glsl::Token::Kind::symbol && token().text.ends_with('=')) {
      take();
      use(assignment());
      result = {};
    }
  });
  return result;
}

Expression ExpressionReader::binary(int lowest_precedence) {
  const std::size_t begin = at_;
  Expression left = unary();
  for (int precedence = 0; (precedence = precedence_of(token())) >= lowest_precedence;) {
    const std::string_view symbol = take();
    std::array operands{std::move(left), binary(precedence + 1)};
    left = spanning(begin, operate(symbol, operands));
  }
  return left;
}

Expression ExpressionReader::unary() {
  if (token().kind != glsl::Token::Kind::symbol || token().is('(')) {
    const std::size_t begin = at_;
    Expression operand = spanning(begin, primary());
    while (token().is('[') || token().is('.') || token().text == "++" || token().text == "--")
      operand = spanning(begin, postfix(std::move(operand)));
    return operand;
  }
  const std::size_t begin = at_;
  const std::string_view symbol = take();
  is_lost_ |= symbol.find_first_not_of("+-!~") != std::string_view::npos;
  if (symbol == "-") negated_ = at_;
  std::array<Expression, 1> operand;
  descend([&] { operand[0] = unary(); });
  return spanning(begin, operate(symbol, operand));
}

Expression ExpressionReader::postfix(Expression operand) {
  if (accept(".")) return field(std::move(operand));
  if (take() != "[") return {};
  std::array operands{std::move(operand), expression()};
  expect("]");
  // glslang checks a constant index against the size.
  fix(operands[1]);
  if (operands[0].kind == Kind::variable) return {};
  return combine(operands, [&](std::span<const Constant> constants) {
    return Folder::element(constants[0], found_.formulas.value(constants[1].scalars.at(0)));
  });
}

Expression ExpressionReader::field(Expression operand) {
  const std::string_view name = take();
  if (accept("(")) {
    // That is `.length()`.
    expect(")");
    return {Kind::opaque};
  }
  return combine({&operand, 1}, [&](std::span<const Constant> constants) -> Folder::Folded {
    const Constant& whole = constants[0];
    if (whole.structure.empty()) return Folder::swizzle(whole, name);
    const std::vector<StructMember>& members = structs_[whole.structure];
    const auto member = std::ranges::find(members, name, &StructMember::name);
    return Folder::element(whole, static_cast<double>(member - members.begin()));
  });
}

Expression ExpressionReader::primary() {
  if (accept("(")) {
    Expression inner = expression();
    expect(")");
    return inner;
  }
  const glsl::Token& first = token();
  const std::size_t position = at_++;
  is_lost_ |= !first;
  if (first.is_literal())
    return literal(first, negated_ == position ? stream_.spelling_of(token_at(position - 1)) : std::nullopt);
  if (!token(after_dimensions(0)).is('(')) return named(first.text);

  const TypeName callee{first.text, skip_dimensions()};
  expect("(");
  accept("void");
  std::vector<Expression> arguments;
  if (!token().is(')')) {
    do {
      arguments.push_back(assignment());
    } while (accept(","));
  }
  expect(")");
  return call(callee, arguments);
}

Expression ExpressionReader::literal(const glsl::Token& token, std::optional<glsl::Spelling> sign) {
  const std::optional<instrument::TypedValue> value = instrument::parse_literal(token.text);
  if (!value) return {Kind::opaque};
  const std::optional<glsl::Spelling> spelling = stream_.spelling_of(token);
  if (!spelling) return {Kind::constant, {{value->type}, {found_.formulas.add_input(*value)}}};

  const auto [known, is_new] = found_.literals.try_emplace(*spelling);
  if (is_new) known->second.input = found_.formulas.add_input(*value);
  known->second.has_sign &= sign && sign->file == spelling->file && sign->offset + 1 == spelling->offset;
  return {Kind::constant, {{value->type}, {known->second.input}}};
}

Expression ExpressionReader::named(std::string_view name) const {
  for (const auto& scope : std::views::reverse(scopes_)) {
    if (const auto found = scope.find(name); found != scope.end()) return found->second;
  }
  return {is_built_in_constant(name) ? Kind::opaque : Kind::variable};
}

Expression ExpressionReader::call(TypeName callee, std::span<Expression> arguments) {
  if (callee.dimensions != 0 || NumericType::named(callee.word) || structs_.contains(callee.word))
    return construct(callee, arguments);
  const bool is_users = functions_.contains(callee.word);
  if (is_users && !Folder::knows_function(callee.word)) {
    for (const Expression& argument : arguments) use(argument);
    return {};
  }
  for (Expression& argument : arguments) {
    if (argument.kind != Kind::constant || argument.value.type.scalar == Scalar::real ||
        takes_any_integer(callee.word))
      continue;
    fix(std::exchange(argument, {Kind::opaque}));
  }
  // The user may have overloaded a built-in.
  return combine(arguments, [&](std::span<const Constant> constants) {
    return !is_users && are_numeric(constants) ? folder_.call(callee.word, constants) : std::nullopt;
  });
}

Expression ExpressionReader::construct(TypeName type, std::span<Expression> arguments) {
  const std::optional<NumericType> numeric =
      type.dimensions == 0 ? NumericType::named(type.word) : std::nullopt;
  if (!numeric)
    return combine(arguments,
                   [&](std::span<const Constant> constants) { return aggregate(type, constants); });
  // Beside a variable, each constant is still converted by itself.
  for (Expression& argument : arguments) {
    if (argument.kind == Kind::constant)
      argument.value = folder_.convert(std::move(argument.value), numeric->scalar);
  }
  return combine(arguments, [&](std::span<const Constant> constants) {
    return are_numeric(constants) ? folder_.construct(*numeric, constants) : std::nullopt;
  });
}

TypeName ExpressionReader::type_of_part(TypeName whole, std::size_t position) const {
  if (whole.dimensions != 0) return {whole.word, whole.dimensions - 1};
  if (const std::optional<NumericType> numeric = NumericType::named(whole.word)) {
    constexpr std::array columns{"", "", "vec2", "vec3", "vec4"};
    return {columns.at(numeric->columns > 1 ? numeric->rows : 0)};
  }
  const auto members = structs_.find(whole.word);
  return members != structs_.end() && position < members->second.size() ? members->second[position].type
                                                                        : TypeName();
}

Folder::Folded ExpressionReader::as_type(Constant value, std::string_view type) {
  if (const std::optional<NumericType> numeric = NumericType::named(type))
    return folder_.convert(std::move(value), numeric->scalar);
  return type.empty() || structs_.contains(type) ? Folder::Folded(std::move(value)) : std::nullopt;
}

Folder::Folded ExpressionReader::aggregate(TypeName type, std::span<const Constant> arguments) {
  if (type.dimensions == 0 && !structs_.contains(type.word)) return std::nullopt;
  Constant whole{.structure = type.dimensions == 0 ? type.word : ""};
  for (const Constant& argument : arguments) {
    Folder::Folded part = as_type(argument, type_of_part(type, whole.parts.size()).word);
    if (!part) return std::nullopt;
    whole.parts.push_back(std::move(*part));
  }
  std::size_t size = 0;
  whole.for_each_scalar([&](Formula) { ++size; });
  return size <= instrument::max_numbers_in_a_constant ? Folder::Folded(std::move(whole)) : std::nullopt;
}

Expression ExpressionReader::initializer(TypeName type) {
  const std::size_t begin = at_;
  if (!accept("{")) {
    Expression value = assignment();
    if (value.kind != Kind::constant) return value;
    return spanning(begin,
                    combine({&value, 1}, [&](auto constants) { return as_type(constants[0], type.word); }));
  }
  std::vector<Expression> parts;
  while (token() && !token().is('}')) {
    descend([&] { parts.push_back(initializer(type_of_part(type, parts.size()))); });
    accept(",");
  }
  expect("}");
  return spanning(begin, construct(type, parts));
}

}  // namespace kiln::literals
