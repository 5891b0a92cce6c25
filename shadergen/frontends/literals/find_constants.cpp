#include "shadergen/frontends/literals/find_constants.hpp"

namespace kiln::literals {
namespace {

class StatementReader {
 public:
  StatementReader(const glsl::TokenStream& stream, Constants& found) : in_(stream, found) {}

  bool run() {
    while (in_.token()) statement();
    return !in_.is_lost();
  }

 private:
  struct Specifiers {
    TypeName type;
    bool is_const = false;
    /// On a `const`, that makes it a specialization constant.
    bool has_layout = false;
  };

  void statement() {
    in_.descend([&] {
      // Attributes, such as [[unroll]].
      in_.skip_dimensions();
      if (in_.accept("{")) return block();
      if (in_.accept("if")) return selection();
      if (in_.accept("for") || in_.accept("while") || in_.accept("switch")) return headed_statement();
      // Its `while` reads as a loop with an empty body.
      if (in_.accept("do")) {
        statement();
        return statement();
      }
      if (in_.accept("default")) return in_.expect(":");
      if (in_.accept("case")) {
        in_.fix(in_.expression());
        return in_.expect(":");
      }
      in_.accept("return");
      if (simple_statement()) in_.expect(";");
    });
  }

  void block() {
    in_.open_scope();
    while (in_.token() && !in_.token().is('}')) statement();
    in_.expect("}");
    in_.close_scope();
  }

  void selection() {
    do {
      headed_statement();
      if (!in_.accept("else")) return;
    } while (in_.accept("if"));
    statement();
  }

  void headed_statement() {
    in_.open_scope();
    in_.expect("(");
    do {
      simple_statement();
    } while (in_.accept(";"));
    in_.expect(")");
    statement();
    in_.close_scope();
  }

  /// Returns false after a function's definition, which takes no semicolon.
  bool simple_statement() {
    if (in_.token().is(';') || in_.token().is(')')) return true;
    if (is_before_a_word() || in_.token().text == "layout" || in_.token().text == "struct")
      return declaration();
    in_.use(in_.expression());
    return true;
  }

  /// Only in a declaration does a word follow a word.
  [[nodiscard]] bool is_before_a_word() const {
    return in_.token().is_word() && in_.token(in_.after_dimensions(1)).is_word();
  }

  Specifiers specifiers() {
    Specifiers found;
    while (true) {
      if (in_.accept("layout")) {
        found.has_layout = true;
        in_.skip_group();
      } else if (in_.token().is_word() && in_.token(1).is('{')) {
        found.type = {in_.take()};
        in_.descend([&] { members(found.type.word); });
        found.type.dimensions = in_.skip_dimensions();
        return found;
      } else if (is_before_a_word()) {
        found.is_const |= in_.token().text == "const";
        found.type = {in_.take(), in_.skip_dimensions()};
      } else {
        return found;
      }
    }
  }

  /// Those of a struct or a block.
  void members(std::string_view name) {
    std::vector<StructMember> found;
    in_.expect("{");
    while (in_.token() && !in_.token().is('}')) {
      const TypeName type = specifiers().type;
      do {
        found.push_back({in_.take(), {type.word, type.dimensions + in_.skip_dimensions()}});
      } while (in_.accept(","));
      in_.expect(";");
    }
    in_.expect("}");
    in_.declare_struct(name, std::move(found));
  }

  bool declaration() {
    const Specifiers found = specifiers();
    if (in_.token(1).is('(') && in_.token().is_word()) return function();
    if (!in_.token().is_word()) return true;
    do {
      variable(found);
    } while (in_.accept(","));
    return true;
  }

  void variable(const Specifiers& found) {
    const std::string_view name = in_.take();
    const TypeName type{found.type.word, found.type.dimensions + in_.skip_dimensions()};
    Expression value = in_.accept("=") ? in_.initializer(type) : Expression();
    if (!found.is_const) {
      in_.use(std::exchange(value, {}));
    } else if (found.has_layout) {
      in_.fix(std::exchange(value, {Expression::Kind::opaque}));
    }
    in_.declare(name, std::move(value));
  }

  bool function() {
    in_.declare_function(in_.take());
    in_.open_scope();
    in_.expect("(");
    while (in_.token() && !in_.token().is(')')) {
      specifiers();
      if (in_.token().is_word()) in_.declare(in_.take());
      in_.skip_dimensions();
      if (!in_.token().is(')')) in_.expect(",");
    }
    in_.expect(")");
    in_.skip_dimensions();
    const bool has_body = in_.accept("{");
    if (has_body) {
      in_.set_function(++functions_);
      block();
      in_.set_function(0);
    }
    in_.close_scope();
    return !has_body;
  }

  ExpressionReader in_;
  std::uint32_t functions_ = 0;
};

}  // namespace

std::optional<Constants> find_constants(const glsl::TokenStream& stream) {
  Constants found;
  if (!StatementReader(stream, found).run()) return std::nullopt;
  return found;
}

}  // namespace kiln::literals
