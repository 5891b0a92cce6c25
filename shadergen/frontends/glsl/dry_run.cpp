#include "shadergen/frontends/glsl/dry_run.hpp"

#include <algorithm>

#include "shadergen/base/refusal.hpp"
#include "shadergen/frontends/glsl/arithmetic.hpp"
#include "shadergen/frontends/glsl/extents.hpp"

namespace kiln::glsl {
namespace {

class DryRun {
 public:
  DryRun(Sources& sources, const Predefined& predefined) : sources_(sources), predefined_(predefined) {}

  const Tokens& expand(const Input& input) {
    sources_.rewind();
    read(input.preamble, 0, 1);
    read(input.text, 0, 1);
    return code_;
  }

  void check() const {
    check_depth(code_);
    check_sizes(code_);
    check_constants();
  }

 private:
  /// `done` is a branch after the one that was taken, or any within a branch that is skipped.
  enum class Branch : std::uint8_t { taken, waiting, done };

  [[nodiscard]] bool is_live() const { return branches_.empty() || branches_.back() == Branch::taken; }

  void read(std::string_view text, std::uint32_t file, std::size_t depth) {
    Place place{file, 1};
    budget_.spend(0, text.size(), place);
    const char* counted = text.data();
    const auto count_lines_to = [&](const char* end) {
      place.line += static_cast<std::uint32_t>(std::count(std::exchange(counted, end), end, '\n'));
    };
    Lexer lexer(text);
    while (const Token token = lexer.next()) {
      count_lines_to(token.text.data());
      if (token.kind == Token::Kind::directive) {
        expand_pending();
        count_lines_to(token.text.data() + token.text.size());
        directive(token.text, place, depth);
      } else if (is_live()) {
        budget_.spend(1, 0, place);
        pending_.push_back({token, place});
      }
    }
    expand_pending();
  }

  /// No call of a macro can reach past a directive.
  void expand_pending() {
    macros_.expand(pending_, code_);
    pending_.clear();
  }

  Tokens rest_of(Lexer& lexer, Place place) {
    Tokens tokens;
    while (const Token token = lexer.next()) {
      budget_.spend(1, 0, place);
      tokens.push_back({token, place});
    }
    return tokens;
  }

  void directive(std::string_view text, Place& place, std::size_t depth) {
    Lexer lexer(text.substr(1));
    const std::string_view name = lexer.next().text;
    if (name == "if" || name == "ifdef" || name == "ifndef") {
      branches_.push_back(is_live() ? choose(name, lexer, place) : Branch::done);
    } else if ((name == "elif" || name == "else") && !branches_.empty()) {
      branches_.back() = branches_.back() == Branch::waiting ? choose(name, lexer, place) : Branch::done;
    } else if (name == "endif" && !branches_.empty()) {
      branches_.pop_back();
    } else if (!is_live()) {
      return;
    } else if (name == "define") {
      macros_.define(rest_of(lexer, place));
    } else if (name == "undef") {
      undefine(lexer.next().text);
    } else if (name == "pragma") {
      check_pragma(rest_of(lexer, place));
    } else if (name == "line") {
      if (const auto next = value_of(lexer, place)) place.line = static_cast<std::uint32_t>(*next) - 1;
    } else if (name == "include") {
      include(text, depth);
    }
  }

  Branch choose(std::string_view directive, Lexer& lexer, Place place) {
    if (directive == "else") return Branch::taken;
    // glslang takes a branch whose condition is malformed.
    const bool holds = directive.ends_with("def")
                           ? is_defined(lexer.next().text, place) == (directive == "ifdef")
                           : value_of(lexer, place) != 0;
    return holds ? Branch::taken : Branch::waiting;
  }

  std::optional<std::int32_t> value_of(Lexer& lexer, Place place) {
    Tokens expanded;
    macros_.expand_condition(rest_of(lexer, place), expanded);
    check_depth(expanded);
    Tokens numbers;
    const std::string line = std::to_string(place.line);
    for (std::size_t at = 0; at < expanded.size(); ++at) {
      PlacedToken& token = numbers.emplace_back(expanded[at]);
      if (!token.is_word()) continue;
      token.kind = Token::Kind::number;
      if (token.text == "defined" && at + 1 < expanded.size()) {
        const bool in_brackets = expanded[at + 1].is('(') && at + 2 < expanded.size();
        token.text = is_defined(expanded[at + (in_brackets ? 2 : 1)].text, place) ? "1" : "0";
        at += in_brackets ? 3 : 1;
      } else {
        token.text =
            token.text == "__LINE__" ? std::string_view(line) : built_in(token.text, place).value_or("0");
      }
    }
    return evaluate(numbers);
  }

  bool is_defined(std::string_view name, Place place) {
    // To glslang, __VERSION__ has a value but is not defined.
    return macros_.is_defined(name) || (name != "__VERSION__" && built_in(name, place));
  }

  std::optional<std::string_view> built_in(std::string_view name, Place place) {
    if (!name.starts_with("GL_") && name != "VULKAN" && name != "__VERSION__") return std::nullopt;
    const auto [entry, is_new] = built_ins_.try_emplace(name);
    if (is_new) {
      // About what asking glslang costs.
      constexpr std::size_t tokens_per_question = 1024;
      budget_.spend(tokens_per_question, 0, place);
      entry->second = predefined_(name);
    }
    return entry->second;
  }

  void undefine(std::string_view name) {
    macros_.undefine(name);
    if (name == "VULKAN") built_ins_[name].reset();
  }

  /// glslang 12 reads past the end of this one if it is cut short, as it is while it is typed.
  static void check_pragma(const Tokens& words) {
    if (words.empty() || words[0].text != "STDGL") return;
    if (words.size() == 1 || (words[1].text == "invariant" && words.size() < 4))
      refuse_source("the pragma is incomplete; write #pragma STDGL invariant(all)", words[0].place,
                    codes::glsl_error);
  }

  /// GL_EXT_null_initializer leaves a constant no value, and glslang crashes when it folds one.
  void check_constants() const {
    // The parentheses that are open since `const`. One too many closed ends a parameter.
    int open = -1;
    for (std::size_t at = 0; at + 2 < code_.size(); ++at) {
      const PlacedToken& token = code_[at];
      if (token.text == "const") open = 0;
      if (open < 0) continue;
      open += token.is('(') ? 1 : token.is(')') ? -1 : 0;
      if (token.is(';')) open = -1;
      if (token.is('=') && code_[at + 1].is('{') && code_[at + 2].is('}'))
        refuse_source("glslang cannot use a constant that is {}; write its zeros, or drop const", token.place,
                      codes::glsl_error);
    }
  }

  void include(std::string_view directive, std::size_t depth) {
    const std::size_t open = directive.find_first_of("\"<");
    if (open == std::string_view::npos) return;
    const bool quoted = directive[open] == '"';
    const std::size_t close = directive.find(quoted ? '"' : '>', open + 1);
    if (close == std::string_view::npos) return;
    if (const auto file = sources_.include(directive.substr(open + 1, close - open - 1), quoted, depth))
      read(file->text, file->index, depth + 1);
  }

  Sources& sources_;
  const Predefined& predefined_;
  Budget budget_;
  Macros macros_{budget_};
  std::unordered_map<std::string_view, std::optional<std::string>> built_ins_;
  std::vector<Branch> branches_;
  /// Since the last directive.
  Tokens pending_;
  Tokens code_;
};

Result<void> catch_refusal(const Sources& sources, const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (Refusal& refusal) {
    refusal.diagnostic.file = sources.find(refusal.diagnostic.file)->path.string();
    return tl::unexpected(Diagnostics{std::move(refusal.diagnostic)});
  }
}

}  // namespace

Result<void> check_limits(const Input& input, const Predefined& predefined) {
  return catch_refusal(input.sources, [&] {
    DryRun run(input.sources, predefined);
    run.expand(input);
    run.check();
  });
}

Result<void> visit_expansion(const Input& input, const std::function<void(const Tokens&)>& visit) {
  const Predefined none = [](std::string_view) { return std::optional<std::string>(); };
  return catch_refusal(input.sources, [&] { visit(DryRun(input.sources, none).expand(input)); });
}

}  // namespace kiln::glsl
