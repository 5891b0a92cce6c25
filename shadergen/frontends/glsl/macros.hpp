// Expands macros as glslang does, but on a budget, which glslang lacks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::glsl {

/// Both count all that one run of the preprocessor reads, and all that its macros make on the way.
inline constexpr std::size_t max_tokens = std::size_t{1} << 21;
inline constexpr std::size_t max_text_bytes = std::size_t{128} << 20;
inline constexpr std::size_t max_nested_calls = 128;

struct Place {
  /// An index into Sources::files.
  std::uint32_t file = 0;
  std::uint32_t line = 0;
};

/// What a macro makes has the place of its use.
struct PlacedToken : Token {
  Place place;
};

using Tokens = std::vector<PlacedToken>;

/// Throws a Refusal, which names the file by its label. `check_limits` catches it.
[[noreturn]] void refuse_source(std::string message, Place place, DiagnosticCode code = codes::source_limit);

class Budget {
 public:
  /// Throws a Refusal.
  void spend(std::size_t tokens, std::size_t bytes, Place place);

 private:
  std::size_t tokens_ = 0;
  std::size_t bytes_ = 0;
};

/// It keeps views of the text that it is given. What is malformed is skipped, for glslang to report.
class Macros {
 public:
  explicit Macros(Budget& budget) : budget_(budget) {}

  /// Takes what follows "#define".
  void define(std::span<const PlacedToken> tokens);
  void undefine(std::string_view name) { macros_.erase(name); }
  [[nodiscard]] bool is_defined(std::string_view name) const { return macros_.contains(name); }

  /// Appends to `out`, or throws a Refusal.
  void expand(std::span<const PlacedToken> tokens, Tokens& out) { expand(tokens, out, 0); }
  /// The same, but what `defined` asks about stays as it is.
  void expand_condition(std::span<const PlacedToken> tokens, Tokens& out) { expand(tokens, out, 0, true); }

 private:
  struct Macro {
    bool takes_arguments = false;
    /// Its replacement is being read, so its name stands for itself.
    bool busy = false;
    std::vector<std::string_view> parameters;
    Tokens body;
  };
  class Stream;

  void expand(std::span<const PlacedToken> tokens, Tokens& out, std::size_t depth, bool is_condition = false);
  std::vector<Tokens> take_arguments(Stream& stream, Place place);
  Tokens replacement(const Macro& macro, const std::vector<Tokens>& arguments, Place place,
                     std::size_t depth);
  void paste(PlacedToken& left, std::string_view right);

  Budget& budget_;
  std::unordered_map<std::string_view, Macro> macros_;
  std::deque<std::string> pasted_words_;
};

}  // namespace kiln::glsl
