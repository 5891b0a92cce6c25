// Defines and expands macros by C's rules, on a budget. A fault throws a SourceRefusal.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "shadergen/frontends/glsl/token_stream.hpp"

namespace kiln::glsl {

/// Both count all that one run of the preprocessor reads, and all that its macros make on the way.
inline constexpr std::size_t max_tokens = std::size_t{1} << 21;
inline constexpr std::size_t max_text_bytes = std::size_t{128} << 20;
inline constexpr std::size_t max_nested_calls = 128;

class Budget {
 public:
  void spend(std::size_t tokens, std::size_t bytes, Place place) {
    tokens_ += tokens;
    bytes_ += bytes;
    if (tokens_ > max_tokens || bytes_ > max_text_bytes) refuse_excess(place);
  }

 private:
  [[noreturn]] static void refuse_excess(Place place);

  std::size_t tokens_ = 0;
  std::size_t bytes_ = 0;
};

/// What follows a macro's name, from which a call takes its arguments.
class TokenSource {
 public:
  virtual ~TokenSource() = default;

  /// A call cannot reach past a token of Kind::end or Kind::directive.
  virtual const Token& peek() = 0;
  /// Call only after `peek`.
  virtual Token take() = 0;
};

/// Appends the tokens of a part of a directive, whose text the stream or its caller keeps alive.
void lex_directive(std::string_view text, Place place, TokenStream& stream, Tokens& out);

class PreprocessorObserver;

struct MacroRules {
  /// For HLSL and Slang, whose own compiler finds the faults.
  bool forgives_calls = false;
  /// GLSL ES has neither # nor ##.
  bool may_paste = true;
  bool may_make_defined = false;
  /// The number that a name such as GL_EXT_ray_query stands for, if the compiler defines it.
  std::function<std::optional<std::string>(std::string_view)> predefined;
  /// The numbers for __LINE__ and __FILE__ at a token.
  std::function<std::int64_t(const Token&)> line;
  std::function<std::int64_t(const Token&)> file;
  PreprocessorObserver* observer = nullptr;
};

/// It keeps views of the text that it is given. Made text and consumed literals go to the stream.
class Macros {
 public:
  Macros(MacroRules rules, Budget& budget, TokenStream& stream);

  /// `rest` is what follows the name in a #define.
  void define(const Token& name, std::string_view rest);
  void undefine(const Token& name);
  [[nodiscard]] bool is_defined(const Token& name);

  /// False for most words that are no macro, and much quicker than a lookup.
  [[nodiscard]] bool may_be_macro(std::string_view word) const {
    return filter_[filter_slot(word)] || word.starts_with("GL_");
  }
  /// Takes one token from the source, with the arguments of the calls that it leads to.
  void expand_next(TokenSource& source, Tokens& out) { expand_next(source, out, {}); }
  /// For #if and #line. Each `defined` becomes 1 or 0.
  [[nodiscard]] Tokens expand_expression(std::span<const Token> tokens);

 private:
  /// A token of a macro's body.
  struct Piece {
    Token token;
    /// The index of the parameter that it names.
    std::optional<std::size_t> parameter;
    bool follows_paste = false;
    bool precedes_paste = false;
    bool is_stringified = false;
  };

  struct Macro {
    enum class Kind : std::uint8_t { undefined, object, function, line, file };

    Kind kind = Kind::undefined;
    /// Its replacement is being read, so its name stands for itself.
    bool is_busy = false;
    bool is_conditional = false;
    std::vector<std::string_view> parameters;
    std::string_view text;
    /// Made from `text` at the first use, which most macros of a large shader never have.
    std::optional<std::vector<Piece>> body;
  };

  struct Replacement {
    Macro* macro;
    /// The size of `pending_` once all of it has been read.
    std::size_t end;
  };

  struct Context {
    std::size_t depth = 0;
    bool is_expression = false;
  };
  class Reader;

  static std::size_t filter_slot(std::string_view word) {
    const auto code = [&](std::size_t at) { return std::size_t{static_cast<unsigned char>(word[at])}; };
    return (((code(0) * 31 + code(word.size() / 2)) * 31 + code(word.size() - 1)) * 31 + word.size()) %
           filter_size;
  }

  Macro& entry(std::string_view name);
  Macro* find(const Token& name);
  void read_parameters(const Token& name, Macro& macro);
  void check_redefinition(const Token& name, const Macro& earlier, const Macro& later);
  const std::vector<Piece>& body_of(Macro& macro, const Token& name);

  void expand_next(TokenSource& source, Tokens& out, Context context);
  Tokens expand_all(std::span<const Token> tokens, Context context);
  void expand_token(Token token, Reader& reader, Tokens& out, Context context);
  Token answer_defined(Token keyword, Reader& reader);
  bool is_faulty_call(const Macro& macro, Reader& reader);
  std::vector<Tokens> take_arguments(const Token& name, const Macro& macro, Reader& reader);
  Tokens substitute(Macro& macro, const Token& name, const std::vector<Tokens>& arguments, Context context);
  Token stringify(std::span<const Token> argument, Place place);
  void paste(const Token& right, Tokens& tokens);
  void note_consumed(std::span<const Token> tokens);

  static constexpr std::size_t filter_size = std::size_t{1} << 15;

  MacroRules rules_;
  Budget& budget_;
  TokenStream& stream_;
  std::unordered_map<std::string_view, Macro> macros_;
  std::bitset<filter_size> filter_;
  /// The tokens of replacements that are yet to be read, the next one last.
  Tokens pending_;
  std::vector<Replacement> open_;
};

}  // namespace kiln::glsl
