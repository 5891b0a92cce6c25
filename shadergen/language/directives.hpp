// What the preprocessor did with a shader: its macros, branches and includes.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "shadergen/frontends/glsl/observer.hpp"
#include "shadergen/frontends/glsl/sources.hpp"
#include "shadergen/language/symbols.hpp"

namespace kiln::language {

/// A name that only the preprocessor sees: a macro's, or one of its parameters'.
struct MacroMention {
  std::string_view text;
  Meaning meaning;
  /// How many checkpoints come before it.
  std::size_t checkpoint = 0;
};

/// The start of a file, or the end of a directive.
struct Checkpoint {
  /// Null if it is in no file, or in a branch that is skipped.
  const char* position = nullptr;
  /// How many come before it.
  std::size_t tokens = 0;
};

/// From an #if, #elif or #else to the next of its directives. A file that is read twice has each once.
struct Branch {
  std::string_view directive;
  std::uint32_t file = 0;
  std::uint32_t line = 0;
  /// The start of the directive that ends it, if the same file has one.
  const char* end = nullptr;
  /// The one that it lies in, and the one before it in its own #if.
  const Branch* outer = nullptr;
  const Branch* previous = nullptr;
  bool is_taken = false;
};

struct Inclusion {
  std::string_view directive;
  std::uint32_t file = 0;
};

struct Directives {
  /// Macros and their parameters.
  std::deque<Symbol> symbols;
  SymbolsByName macros;
  std::vector<MacroMention> mentions;
  std::vector<Checkpoint> checkpoints;
  std::deque<Branch> branches;
  std::vector<Inclusion> inclusions;
  /// Those that the shader enables.
  std::vector<std::string_view> extensions;
  bool skips_include = false;
};

/// Names a branch by its file and line, which stay the same in another run and after a rename.
using BranchKey = std::pair<std::filesystem::path, std::uint32_t>;
/// Overrules conditions, each the first time that it is met.
using BranchChoices = std::map<BranchKey, bool>;

class DirectiveRecorder final : public glsl::PreprocessorObserver {
 public:
  DirectiveRecorder(const glsl::Sources& sources, BranchChoices choices, Directives& out)
      : sources_(sources), choices_(std::move(choices)), out_(out) {}

  void start_text(std::string_view text, std::uint32_t file, std::size_t tokens) override;
  void pass_directive(const Token& directive, std::uint32_t file, std::size_t tokens, bool is_live) override;
  void find_include(const Token& directive, std::uint32_t included) override;
  void use_macro(const Token& name) override { mention(name.text); }
  bool takes_branch(const Token& directive, std::uint32_t file, bool holds) override;

 private:
  [[nodiscard]] bool is_in_file(std::string_view text, std::uint32_t file) const;
  void follow_branch(const Token& directive, std::string_view name, std::uint32_t file, bool is_live);
  void mention_macros(glsl::Lexer& words);
  void mention(std::string_view name);
  void define(std::string_view directive, glsl::Lexer& words);
  void undefine(std::string_view name);
  Symbol& declare(std::string_view name, SymbolKind kind);

  const glsl::Sources& sources_;
  BranchChoices choices_;
  Directives& out_;
  /// Null stands for a branch that is in no file.
  std::vector<Branch*> open_branches_;
  std::unordered_map<const char*, Branch*> branches_;
  std::unordered_map<std::string_view, Symbol*> defined_;
  SymbolsByName undefined_;
};

/// Whether it points, or views, into `text`.
[[nodiscard]] inline bool is_within(const char* part, std::string_view text) {
  return std::less_equal<>()(text.data(), part) && std::less<>()(part, text.data() + text.size());
}

[[nodiscard]] inline bool is_within(std::string_view part, std::string_view text) {
  return is_within(std::to_address(part.begin()), text);
}

/// The lexer stands after the directive's name.
struct DirectiveWords {
  explicit DirectiveWords(std::string_view directive)
      : rest(glsl::Lexer::within_line(directive.substr(1))), name(rest.next().text) {}

  [[nodiscard]] bool opens_condition() const { return name == "if" || name == "ifdef" || name == "ifndef"; }
  [[nodiscard]] bool continues_condition() const { return name == "elif" || name == "else"; }
  [[nodiscard]] bool names_macros() const { return opens_condition() || name == "elif" || name == "undef"; }

  glsl::Lexer rest;
  std::string_view name;
};

}  // namespace kiln::language
