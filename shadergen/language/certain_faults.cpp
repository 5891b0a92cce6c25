// The faults that a file has whatever includes it. glslang's parser finds the syntax errors, in a copy of the
// tokens that needs no declarations.
#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/frontends/glsl/extents.hpp"
#include "shadergen/frontends/glsl/front_end.hpp"
#include "shadergen/frontends/glsl/hazards.hpp"
#include "shadergen/frontends/glsl/recheck.hpp"
#include "shadergen/frontends/glsl/source_refusal.hpp"
#include "shadergen/frontends/glsl/syntax_errors.hpp"
#include "shadergen/language/analysis.hpp"
#include "shadergen/language/keywords.hpp"
#include "shadergen/platform/stack.hpp"

namespace kiln::language {
namespace {

/// An includer's macros may avert these.
bool depends_on_macros(const Diagnostic& error) {
  const std::string& message = error.message;
  return message.starts_with("#error") || message.find(": bad expression") != message.npos ||
         message.ends_with(": division by 0") || message.find("is redefined") != message.npos;
}

/// The first in the file itself, by the rules of the most lenient dialect.
std::optional<Diagnostic> find_preprocessor_fault(const Analysis& analysis) {
  Compilation record;
  glsl::Sources sources(analysis.options, record);
  const Result<glsl::Input> input = glsl::open_source(sources, analysis.shader, bytes_of(analysis.file(0)));
  if (!input) return std::nullopt;
  Result<glsl::TokenStream> stream = glsl::preprocess(*input, glsl::Dialect::opengl);
  if (stream) return std::nullopt;
  Diagnostic& error = stream.error().back();
  if (depends_on_macros(error) || error.file != to_utf8(analysis.file(0).path)) return std::nullopt;
  // An includer may be built with other include folders.
  if (error.code == codes::include_missing) error.severity = Severity::warning;
  return std::move(error);
}

/// What an includer may put around a file.
struct Enclosure {
  std::string_view before;
  std::string_view after;
};

/// Each ends in a function, since glslang does not say what is wrong at the very end of its input.
constexpr std::array<Enclosure, 3> enclosures{{{"", "void kiln_end() {} ;"},
                                               {"void kiln_body() {", "} void kiln_end() {} ;"},
                                               {"float kiln_list[] = {", "}; void kiln_end() {} ;"}}};

class SyntaxCheck {
 public:
  explicit SyntaxCheck(const Analysis& analysis) : analysis_(analysis), tokens_(analysis.stream.tokens) {}

  [[nodiscard]] Diagnostics run() const {
    // Each try parses the rest of the file again.
    constexpr int most_tries = 16;
    const std::vector<std::size_t>& boundaries = analysis_.bindings.boundaries;
    std::size_t start = 0;
    for (int tries = 0; tries < most_tries; ++tries) {
      const std::optional<glsl::Fault> fault = furthest_fault(start);
      if (!fault) break;
      if (is_certain(fault->at)) return worded(*fault);
      const auto next = std::ranges::upper_bound(boundaries, fault->at);
      if (next == boundaries.end() || !has_only_paired_brackets()) break;
      start = *next;
    }
    return {};
  }

 private:
  [[nodiscard]] bool is_own(const Token& token) const {
    return analysis_.stream.sections[token.place.section].file == 0 &&
           !analysis_.stream.sections[token.place.section].is_added;
  }

  [[nodiscard]] bool is_unknown(std::size_t at) const {
    return at < tokens_.size() && analysis_.bindings.meanings[at].role == Meaning::Role::unknown &&
           !tokens_[at - 1].is('.');
  }

  /// As `Ray` is in `Ray ray`, in `Ray[2] rays` and in `Ray[](first)`.
  [[nodiscard]] bool is_unknown_type(std::size_t at) const {
    std::size_t next = at + 1;
    while (tokens_[next].is('[') && tokens_.partner(next) != tokens_.size()) next = tokens_.after(next);
    if (!is_unknown(at) || next >= tokens_.size()) return false;
    const bool constructs_array = next > at + 1 && tokens_[next].is('(');
    return constructs_array || analysis_.bindings.meanings[next].role == Meaning::Role::declaration;
  }

  /// A token that parses alike in any version of GLSL, with any extensions, and with no declarations.
  [[nodiscard]] Token stand_in(std::size_t at) const {
    Token token = tokens_[at];
    if (token.kind == Token::Kind::number || token.kind == Token::Kind::string)
      return {.text = "1", .kind = Token::Kind::number, .place = token.place};
    if (!token.is_word()) return token;
    const auto [symbol, role] = analysis_.bindings.meanings[at];
    const Keyword* keyword = find_keyword(token.text);
    const bool names_type = symbol != nullptr && symbol->is_type() && role != Meaning::Role::declaration;
    const bool is_name = role != Meaning::Role::none || tokens_[at - 1].is('.');
    const bool is_built_in_type = keyword != nullptr && keyword->kind == Keyword::Kind::type && !is_name;
    if (names_type || is_unknown_type(at) || (is_built_in_type && token.text != "void")) {
      token.text = "float";
    } else if (keyword != nullptr && is_name) {
      token.text = "kiln_name";
    }
    return token;
  }

  /// The indices of the tokens from `start` on, less the declarations that lie wholly in other files.
  [[nodiscard]] std::vector<std::size_t> own_declarations(std::size_t start) const {
    const std::vector<std::size_t>& boundaries = analysis_.bindings.boundaries;
    std::vector<std::size_t> kept;
    for (auto next = std::ranges::upper_bound(boundaries, start); start < tokens_.size();) {
      const std::size_t end = next != boundaries.end() ? *next++ : tokens_.size();
      const bool is_wanted = std::ranges::any_of(tokens_[glsl::TokenRange{start, end}],
                                                 [&](const Token& token) { return is_own(token); });
      for (; start < end; ++start) {
        if (is_wanted && tokens_[start].kind != Token::Kind::directive) kept.push_back(start);
      }
    }
    return kept;
  }

  [[nodiscard]] std::optional<glsl::Fault> parse(std::span<const std::size_t> kept,
                                                 const Enclosure& enclosure) const {
    glsl::TokenStream copy = analysis_.stream.with_tokens({});
    copy.settings.options = {};
    copy.append(std::string(enclosure.before), {});
    const std::size_t first = copy.tokens.size();
    for (const std::size_t at : kept) copy.tokens.push_back(stand_in(at));
    copy.append(std::string(enclosure.after), {});
    try {
      glsl::check_depth(copy.tokens);
      glsl::check_sizes(copy.tokens);
      glsl::check_hazards(copy.tokens);
    } catch (const glsl::SourceRefusal&) {
      return std::nullopt;
    }
    const glsl::TokenRange whole{0, copy.tokens.size()};
    for (glsl::EntryAtToken& error : glsl::Recheck(copy, {&whole, 1}).errors()) {
      if (!error.entry.mentions("syntax error")) continue;
      const std::size_t index = error.at - first;
      return glsl::Fault{std::move(error.entry), index < kept.size() ? kept[index] : kept.back() + 1};
    }
    return std::nullopt;
  }

  /// Of the enclosure in which the parser gets furthest. Nothing if the text is good in any.
  [[nodiscard]] std::optional<glsl::Fault> furthest_fault(std::size_t start) const {
    const std::vector<std::size_t> kept = own_declarations(start);
    if (kept.empty()) return std::nullopt;
    std::optional<glsl::Fault> furthest;
    for (const Enclosure& enclosure : enclosures) {
      std::optional<glsl::Fault> fault = parse(kept, enclosure);
      if (!fault) return std::nullopt;
      if (!furthest || fault->at > furthest->at) furthest = std::move(fault);
    }
    return furthest;
  }

  [[nodiscard]] bool has_only_paired_brackets() const {
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if ((tokens_[at].opens() || tokens_[at].closes()) && tokens_.partner(at) == tokens_.size())
        return false;
    }
    return true;
  }

  /// As at the second line of `x = gain` and `return x;`, where no macro in `gain` is likely to end the
  /// first.
  [[nodiscard]] bool follows_unended_statement(std::size_t at) const {
    const auto is_assignment = [](const Token& token) { return token.text.ends_with('='); };
    const auto computes = [&](const Token& token) { return is_assignment(token) || token.text == "return"; };
    const std::size_t name = tokens_[at + 1].is_word() ? at + 1 : at;
    const bool starts_next = tokens_[at].is('}') || glsl::is_statement_keyword(tokens_[at].text) ||
                             (tokens_[at].is_word() && is_assignment(tokens_[name + 1]));
    return starts_next &&
           std::ranges::any_of(tokens_[glsl::TokenRange{tokens_.statement_around(at - 1).begin, at}],
                               computes);
  }

  /// An unknown name may be a macro, which can stand for anything and take any arguments.
  [[nodiscard]] bool may_be_mended_by_macro(std::size_t at) const {
    const Token& last = tokens_[at - 1];
    const bool is_beside_unknown = is_unknown(at) || is_unknown(at - 1) ||
                                   (last.is_word() && is_unknown(at - 2)) ||
                                   (last.is(')') && is_unknown(tokens_.partner(at - 1) - 1));
    if (is_beside_unknown && (at == 0 || !follows_unended_statement(at))) return true;
    for (std::size_t open = tokens_.enclosing(at); open != tokens_.size(); open = tokens_.enclosing(open)) {
      if (tokens_[open].is('(') && is_unknown(open - 1) && tokens_.partner(open) != tokens_.size())
        return true;
    }
    return false;
  }

  [[nodiscard]] bool is_certain(std::size_t at) const {
    const auto needs_extension = [](const Token& token) {
      const Keyword* keyword = token.is_word() ? find_keyword(token.text) : nullptr;
      return keyword != nullptr && !keyword->is_core && keyword->kind != Keyword::Kind::type;
    };
    // An includer may have to choose one of the branches that are left out, here or where a bracket opens.
    const auto is_skipped = [](const Branch& branch) { return branch.file == 0 && !branch.is_taken; };
    if (std::ranges::any_of(analysis_.directives.branches, is_skipped) && !has_only_paired_brackets())
      return false;
    const auto skips_code = [&](const Checkpoint& point) {
      return point.tokens == at && point.position == nullptr && !tokens_.starts_statement(at);
    };
    return (is_own(tokens_[at]) || is_own(tokens_[at - 1])) && !may_be_mended_by_macro(at) &&
           std::ranges::none_of(tokens_[tokens_.statement_around(at)], needs_extension) &&
           std::ranges::none_of(analysis_.directives.checkpoints, skips_code);
  }

  [[nodiscard]] Diagnostics worded(const glsl::Fault& fault) const {
    glsl::TokenStream stream = analysis_.stream;
    // The wording would take these for misspellings.
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (is_unknown_type(at)) stream.tokens[at].text = "float";
    }
    glsl::FailedShader shader(stream);
    glsl::report_syntax_error(shader, fault);
    // A few libraries leave a function open, for their includer to close.
    if (fault.at == tokens_.size() && tokens_.starts_statement(fault.at) && has_errors(shader.diagnostics))
      shader.diagnostics.front().severity = Severity::warning;
    return std::move(shader.diagnostics);
  }

  const Analysis& analysis_;
  const glsl::Nesting tokens_;
};

}  // namespace

Diagnostics certain_faults(const Analysis& analysis) {
  Diagnostics found;
  if (analysis.real_paths.empty()) return found;
  platform::with_deep_stack([&] {
    if (std::optional<Diagnostic> fault = find_preprocessor_fault(analysis))
      found.push_back(std::move(*fault));
    if (!has_errors(found)) std::ranges::move(SyntaxCheck(analysis).run(), std::back_inserter(found));
  });
  return found;
}

}  // namespace kiln::language
