// The inside of `bind_names`: a recursive descent in three files, for statements, declarations and
// expressions.
#pragma once

#include "shadergen/language/bindings.hpp"
#include "shadergen/language/keywords.hpp"

namespace kiln::language {

class Binder {
 public:
  Binder(TokenSpan tokens, const Surroundings& surroundings);

  Bindings run() &&;

 private:
  using Role = Meaning::Role;
  using Expects = CursorContext::Expects;

  /// Counts one level of recursion for as long as it lives.
  class Nesting {
   public:
    explicit Nesting(Binder& binder) : depth_(++binder.depth_) {}
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

    /// A little deeper than the brackets that the compiler takes.
    [[nodiscard]] bool is_too_deep() const { return depth_ > 300; }

   private:
    std::size_t& depth_;
  };

  struct Scope {
    std::size_t id = 0;
    /// An index into `locals_`.
    std::size_t first_local = 0;
  };

  /// What comes before the names of a declaration.
  struct Specifier {
    std::size_t start = 0;
    TokenSpan qualifiers;
    TokenSpan type_name;
    Type type;
  };

  // Tokens. Past the last, there is always one of Kind::end.
  [[nodiscard]] const Token& token_at(std::size_t index) const {
    return index < tokens_.size() ? tokens_[index] : end_;
  }
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const { return token_at(at_ + ahead); }
  [[nodiscard]] TokenSpan since(std::size_t start) const { return tokens_.subspan(start, at_ - start); }
  [[nodiscard]] bool is_keyword(std::size_t index, Keyword::Kind kind) const;
  [[nodiscard]] std::size_t after_dimensions(std::size_t index) const;
  [[nodiscard]] bool is_at_cursor() const { return at_ == cursor_; }
  void advance(Expects expects = Expects::anything);
  void advance_as(const Symbol* symbol, Role role = Role::use);
  bool accept(char symbol);
  void skip();
  void skip_attributes();

  // Scopes.
  void enter_scope();
  void leave_scope();
  [[nodiscard]] const Symbol* find_global(std::string_view name) const;
  [[nodiscard]] const Symbol* find_declared(std::string_view name) const;
  [[nodiscard]] const Symbol* find_built_in(std::string_view name);
  void make_visible(Symbol& symbol);

  // Statements.
  bool statement();
  void keyword_statement();
  void if_statement();
  void loop_statement();
  bool condition();
  void scoped_statement();
  bool block();
  [[nodiscard]] bool starts_function(std::size_t index) const;
  [[nodiscard]] bool ends_function() const;

  // Declarations.
  [[nodiscard]] bool is_qualifier(std::size_t index) const;
  [[nodiscard]] bool is_type(std::size_t index) const;
  [[nodiscard]] bool is_new_name(std::size_t index) const;
  [[nodiscard]] bool starts_declaration() const;
  void declaration();
  Specifier qualifiers();
  void layout_list();
  void type_specifier(Specifier& specifier);
  std::uint32_t dimensions();
  Symbol& start_symbol(SymbolKind kind, const Specifier& specifier);
  void finish_symbol(Symbol& symbol, const Specifier& specifier, std::size_t name);
  Symbol& declarator(SymbolKind kind, const Specifier& specifier);
  void variables(const Specifier& specifier);
  void aggregate(SymbolKind kind, Specifier& specifier);
  std::vector<Symbol*> members(Symbol& owner);
  void function(const Specifier& specifier);
  void parameters(Symbol& function);

  // Expressions.
  Type expression();
  Type assignment();
  Type binary(int least_precedence);
  Type unary();
  Type postfix(Type type);
  Type member(const Type& object);
  Type primary();
  Type named();
  Type call(const Symbol* callee);
  std::vector<Type> arguments(OpenCall call);
  void initializer_list();

  TokenSpan tokens_;
  Surroundings surroundings_;
  Token end_;
  /// For each token: the keyword that it spells, and for an opening ( or [ the index of its match, or 0.
  std::vector<const Keyword*> keywords_;
  std::vector<std::size_t> closers_;
  bool lacks_braces_ = false;
  std::size_t cursor_ = never;

  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  bool left_function_open_ = false;
  std::vector<Scope> scopes_;
  std::vector<Symbol*> locals_;
  std::unordered_map<std::string_view, std::vector<const Symbol*>> locals_by_name_;
  /// Buffer references that are declared ahead of their members.
  std::unordered_map<std::string_view, Symbol*> forward_blocks_;
  SymbolsByName built_ins_;
  std::vector<OpenCall> calls_;
  Bindings out_;
};

}  // namespace kiln::language
