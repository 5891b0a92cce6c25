// Reads GLSL expressions, to find the largest parts of them that glslang folds into constants.
#pragma once

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "shadergen/frontends/glsl/token_stream.hpp"
#include "shadergen/frontends/literals/folder.hpp"

namespace kiln::literals {

/// A constant expression that the code uses as a value, so that any other constant of its type would compile.
struct Site {
  /// Positions among the stream's tokens.
  std::size_t begin = 0;
  std::size_t end = 0;
  Constant value;
  /// Counts function definitions from 1. It is 0 outside them.
  std::uint32_t function = 0;
};

struct SpeltLiteral {
  Formula input = 0;
  /// A minus touches it, and is unary wherever it lands.
  bool has_sign = true;
};

/// Whatever a literal does other than through the sites, it does through a formula that is fixed.
struct Constants {
  instrument::Formulas formulas;
  std::map<glsl::Spelling, SpeltLiteral> literals;
  std::vector<Site> sites;
};

struct Expression {
  enum class Kind : std::uint8_t {
    constant,
    /// glslang may fold it, but Kiln cannot.
    opaque,
    variable,
  };

  Kind kind = Kind::variable;
  Constant value;
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct TypeName {
  std::string_view word;
  std::size_t dimensions = 0;
};

struct StructMember {
  std::string_view name;
  TypeName type;
};

/// A cursor over the tokens of a shader that has compiled, with the names that are in scope. Once it is lost,
/// every token reads as the end.
class ExpressionReader {
 public:
  ExpressionReader(const glsl::TokenStream& stream, Constants& found);

  [[nodiscard]] const glsl::Token& token(std::size_t ahead = 0) const { return token_at(at_ + ahead); }
  std::string_view take() { return token_at(at_++).text; }
  bool accept(std::string_view text);
  void expect(std::string_view text) { is_lost_ |= !accept(text); }
  /// How far ahead the first token after any [] groups at `ahead` is.
  [[nodiscard]] std::size_t after_dimensions(std::size_t ahead) const;
  /// Passes a group in brackets, and fixes all that it mentions.
  void skip_group();
  std::size_t skip_dimensions();
  [[nodiscard]] bool is_lost() const { return is_lost_; }

  /// Runs `read` one level deeper, unless that would endanger the stack.
  template <class Read>
  void descend(const Read& read) {
    is_lost_ |= ++depth_ > max_depth;
    if (!is_lost_) read();
    --depth_;
  }

  Expression expression();
  /// One without a comma, or a list in braces. It is converted to the type.
  Expression initializer(TypeName type);

  /// If it is a constant, these make it a site, or else part of the code's structure.
  void use(const Expression& expression);
  void fix(const Expression& expression);

  void open_scope() { scopes_.emplace_back(); }
  void close_scope() { scopes_.pop_back(); }
  void declare(std::string_view name, Expression value = {}) { scopes_.back()[name] = std::move(value); }
  void declare_function(std::string_view name) { functions_.insert(name); }
  void declare_struct(std::string_view name, std::vector<StructMember> members) {
    structs_[name] = std::move(members);
  }
  /// As in Site.
  void set_function(std::uint32_t function) { function_ = function; }

 private:
  static constexpr std::uint32_t max_depth = 128;

  [[nodiscard]] const glsl::Token& token_at(std::size_t at) const;
  [[nodiscard]] std::size_t after_group(std::size_t at) const;

  Expression assignment();
  Expression binary(int lowest_precedence);
  Expression unary();
  Expression postfix(Expression operand);
  Expression field(Expression operand);
  Expression primary();
  Expression literal(const glsl::Token& token, std::optional<glsl::Spelling> sign);
  [[nodiscard]] Expression named(std::string_view name) const;
  Expression call(TypeName callee, std::span<Expression> arguments);
  Expression construct(TypeName type, std::span<Expression> arguments);
  Folder::Folded aggregate(TypeName type, std::span<const Constant> arguments);
  Folder::Folded as_type(Constant value, std::string_view type);
  [[nodiscard]] TypeName type_of_part(TypeName whole, std::size_t position) const;

  /// Folds the operands if all are constants, and otherwise uses or fixes those that are.
  template <class Fold>
  Expression combine(std::span<Expression> operands, const Fold& fold);
  Expression operate(std::string_view symbol, std::span<Expression> operands);
  /// Makes it reach from `begin` to the cursor.
  [[nodiscard]] Expression spanning(std::size_t begin, Expression expression) const;

  const glsl::TokenStream& stream_;
  Constants& found_;
  Folder folder_;
  /// The positions of the stream's tokens that are no directives.
  std::vector<std::size_t> code_;
  std::size_t at_ = 0;
  bool is_lost_ = false;
  std::uint32_t depth_ = 0;
  std::uint32_t function_ = 0;
  /// The position of the token after the latest unary minus.
  std::size_t negated_ = 0;

  std::vector<std::unordered_map<std::string_view, Expression>> scopes_{1};
  std::unordered_map<std::string_view, std::vector<StructMember>> structs_;
  std::unordered_set<std::string_view> functions_;
};

}  // namespace kiln::literals
