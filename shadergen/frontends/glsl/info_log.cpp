#include "shadergen/frontends/glsl/info_log.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "shadergen/base/add_once.hpp"
#include "shadergen/frontends/glsl/call_errors.hpp"
#include "shadergen/frontends/glsl/error_wording.hpp"
#include "shadergen/frontends/glsl/places.hpp"
#include "shadergen/frontends/glsl/recheck.hpp"
#include "shadergen/frontends/glsl/syntax_errors.hpp"
#include "shadergen/frontends/glsl/visible_names.hpp"
#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

constexpr std::size_t max_reported = 50;
/// Of glslang's errors, most of which follow from others.
constexpr std::size_t max_read = 4 * max_reported;

/// Placing a warning exactly would slow a good compile. So it is at its subject if that stands once on the
/// line, and else over the whole line.
Diagnostic warning_from(const LogEntry& entry, const GlslangText& printed, const TokenStream& stream) {
  std::span<const Token> line = printed.tokens_on(entry.line);
  if (std::ranges::count(line, entry.subject, &Token::text) == 1)
    line = {std::ranges::find(line, entry.subject, &Token::text), 1};
  std::string message = plain_message(entry);
  if (entry.line == 0 && (message.starts_with("#version") || message.starts_with("version")))
    line = printed.tokens_on(1);
  return placed_over({Severity::warning, codes::glsl_warning, std::move(message)}, line, stream);
}

/// The tokens of an entry's line. glslang reads a declaration of its own after the last line, and may blame
/// that, which counts as the end.
TokenRange line_of_entry(const LogEntry& entry, const GlslangText& printed, const TokenStream& stream) {
  const std::span<const Token> line = printed.tokens_on(entry.line);
  if (line.empty()) return {stream.tokens.size(), stream.tokens.size()};
  const auto begin = static_cast<std::size_t>(line.data() - stream.tokens.data());
  return {begin, begin + line.size()};
}

/// Pairs each error with its like among those that name a token. Failing that, it is at its subject.
std::vector<Fault> locate(std::vector<LogEntry> errors, std::span<const TokenRange> lines,
                          std::vector<EntryAtToken> exact, const Nesting& tokens) {
  std::vector<Fault> faults;
  for (std::size_t index = 0; index < errors.size(); ++index) {
    LogEntry& entry = errors[index];
    const TokenRange line = lines[index];
    const auto like = std::ranges::find_if(exact, [&](const EntryAtToken& one) {
      return line.contains(one.at) && one.entry.subject == entry.subject && one.entry.text == entry.text;
    });
    std::size_t at = line.begin;
    if (like != exact.end()) {
      at = like->at;
      exact.erase(like);
    } else {
      while (at < line.end && tokens[at].text != entry.subject) ++at;
      if (at == line.end) at = line.empty() && !entry.mentions("syntax error") ? line.begin - 1 : line.begin;
    }
    faults.push_back({std::move(entry), at});
  }
  return faults;
}

/// Keeps the faults that are mistakes of their own. After an error, glslang goes on with a stand-in, most
/// often a float, and then complains of whatever that does not fit.
class RootCauses {
 public:
  explicit RootCauses(FailedShader& shader) : shader_(shader), tokens_(shader.tokens) {}

  std::vector<Fault> among(std::vector<Fault> faults) && {
    for (Fault& fault : faults) {
      if (fault.entry.mentions("syntax error")) {
        add_syntax_error(std::move(fault));
      } else if (kept_.size() < max_reported && is_root(fault)) {
        kept_.push_back(std::move(fault));
      }
    }
    return std::move(kept_);
  }

 private:
  /// The token of the name, if the fault is that it is not declared.
  [[nodiscard]] std::optional<std::size_t> unknown_name(const Fault& fault) const {
    if (fault.entry.mentions("undeclared identifier")) return fault.at;
    if (!fault.entry.mentions("no matching overloaded") || !tokens_[fault.at].is(')')) return std::nullopt;
    const std::size_t callee = call_ending_at(tokens_, fault.at).begin;
    return is_unknown_function(shader_, callee) ? std::optional(callee) : std::nullopt;
  }

  /// The token that ends a statement counts too.
  [[nodiscard]] static bool lies_in(std::size_t at, TokenRange statement) {
    return at >= statement.begin && at <= statement.end;
  }

  /// The statement, but the head of an `if` or a loop is apart from its body.
  [[nodiscard]] TokenRange clause_around(std::size_t at) const {
    TokenRange clause = tokens_.statement_around(at);
    for (std::size_t word = clause.begin; word < clause.end; word = tokens_.after(word)) {
      const std::string_view text = tokens_[word].text;
      if ((text != "if" && text != "for" && text != "while") || !tokens_[word + 1].is('(')) continue;
      const std::size_t close = tokens_.partner(word + 1);
      if (close + 1 >= clause.end) break;
      if (at <= close) return {clause.begin, close};
      clause.begin = close + 1;
    }
    return clause;
  }

  bool is_root(const Fault& fault) {
    const TokenRange clause = clause_around(fault.at);
    const auto is_here = [&](std::size_t at) { return lies_in(at, clause); };
    bool follows = false;
    if (const std::optional<std::size_t> name = unknown_name(fault)) {
      follows = !unknown_names_.insert(tokens_[*name].text).second ||
                std::ranges::any_of(kept_, [&](const Fault& earlier) {
                  return is_here(earlier.at) && !unknown_name(earlier);
                });
      spoil(*name);
    } else {
      follows = std::ranges::any_of(read_, is_here) ||
                std::ranges::any_of(kept_, [&](const Fault& earlier) { return repeats(fault, earlier); }) ||
                uses_spoilt_name(clause);
    }
    read_.push_back(fault.at);
    spoil_constant(clause);
    if (fault.entry.mentions("array size must")) spoil(tokens_.enclosing(fault.at) - 1);
    return !follows;
  }

  [[nodiscard]] bool uses_spoilt_name(TokenRange clause) const {
    for (std::size_t at = clause.begin; at < clause.end; ++at) {
      const auto spoilt = spoilt_until_.find(tokens_[at].text);
      if (spoilt != spoilt_until_.end() && at < spoilt->second && !tokens_[at - 1].is('.')) return true;
    }
    return false;
  }

  /// To the end of its block. Past that, the same word is another name.
  void spoil(std::size_t name) {
    if (!tokens_[name].is_word() || is_builtin_type(tokens_[name].text)) return;
    std::size_t open = tokens_.enclosing(name);
    while (open != tokens_.size() &&
           (!tokens_[open].is('{') || tokens_.is_initializer(open) || tokens_.is_aggregate(open)))
      open = tokens_.enclosing(open);
    std::size_t& until = spoilt_until_[tokens_[name].text];
    until = std::max(until, tokens_.partner(open));
  }

  [[nodiscard]] bool repeats(const Fault& fault, const Fault& earlier) const {
    if (fault.entry.mentions("does not return a value"))
      return earlier.entry.subject == "return" && earlier.at > fault.at;
    // glslang takes a function whose head it has refused for one that returns nothing.
    if (fault.entry.mentions("void function cannot return")) {
      const std::size_t body = tokens_.statement_around(earlier.at).end;
      return (earlier.entry.mentions("already has a body") || earlier.entry.mentions("function name is")) &&
             fault.at < tokens_.partner(body);
    }
    if (fault.entry.text != earlier.entry.text) return false;
    if (fault.entry.mentions("no such field")) return fault.entry.subject == earlier.entry.subject;
    // Each use of a faulty macro has the same fault, and each use of an extension lacks the same line.
    const Token& token = tokens_[fault.at];
    return (token.is_from_macro && token.text.data() == tokens_[earlier.at].text.data()) ||
           fault.entry.mentions("required extension");
  }

  /// A constant whose initializer is faulty has no value, so its uses fail too.
  void spoil_constant(TokenRange statement) {
    if (tokens_[statement.begin].text != "const") return;
    std::size_t sign = statement.begin;
    while (sign < statement.end && !tokens_[sign].is('=')) sign = tokens_.after(sign);
    spoil(tokens_.operand_before(sign).begin);
  }

  /// It is glslang's last word. What it said of the same statement came of misreading that, unless it is
  /// about a name, or about a token that it could not read.
  void add_syntax_error(Fault fault) {
    const TokenRange statement = tokens_.statement_around(fault.at);
    const auto is_unreadable = [&](const Fault& earlier) {
      const LogEntry& entry = earlier.entry;
      return lies_in(earlier.at, statement) &&
             (entry.mentions("Reserved word") || entry.mentions("literal") ||
              entry.mentions("unexpected token"));
    };
    if (std::ranges::any_of(kept_, is_unreadable)) return;
    const std::optional<std::size_t> misspelt = misspelt_word_before(shader_, fault.at);
    std::erase_if(kept_, [&](const Fault& earlier) {
      if (!lies_in(earlier.at, statement)) return false;
      const std::optional<std::size_t> name = unknown_name(earlier);
      return !name || name == misspelt || *name + 1 >= fault.at;
    });
    kept_.push_back(std::move(fault));
  }

  FailedShader& shader_;
  const Nesting& tokens_;
  std::vector<Fault> kept_;
  /// The tokens of the faults so far, kept or not.
  std::vector<std::size_t> read_;
  std::set<std::string_view> unknown_names_;
  /// The names that have no meaning, or a wrong one, up to that token.
  std::map<std::string_view, std::size_t> spoilt_until_;
};

/// Whether the word after a dot starts as a swizzle does, is none, and is no struct's member.
bool is_broken_swizzle(const Nesting& tokens, std::size_t at, const std::set<std::string_view>& members) {
  const std::string_view word = tokens[at].text;
  if (!tokens[at - 1].is('.') || !tokens[at].is_word() || word.size() > 4 || !is_swizzle(word.substr(0, 1)) ||
      is_swizzle(word))
    return false;
  return !members.contains(word);
}

/// Of all the structs and blocks.
std::set<std::string_view> member_words(const Nesting& tokens) {
  std::set<std::string_view> words;
  for (std::size_t at = 0; at < tokens.size(); at = tokens[at].is('(') ? tokens.after(at) : at + 1) {
    if (!tokens[at].is('{') || !tokens.is_aggregate(at)) continue;
    for (const std::size_t name : member_names(tokens, at)) words.insert(tokens[name].text);
  }
  return words;
}

/// glslang 16 says nothing of a swizzle's wrong letters after its first, nor of a function that is used as a
/// value. It complains only of the type that results.
void trace_type_error(Fault& fault, const Nesting& tokens) {
  const LogEntry& entry = fault.entry;
  if (!entry.mentions("cannot convert") && !entry.mentions("wrong operand") &&
      entry.subject != "constructor" && !entry.mentions("no matching"))
    return;
  std::set<std::string_view> functions;
  if (entry.mentions("unknown type")) {
    for (const VisibleName& visible : visible_names(tokens, fault.at)) {
      if (visible.kind == VisibleName::Kind::function) functions.insert(tokens[visible.at].text);
    }
  }
  const std::set<std::string_view> members = member_words(tokens);
  const TokenRange statement = tokens.statement_around(fault.at);
  for (std::size_t at = statement.begin; at < statement.end; ++at) {
    const bool is_function = functions.contains(tokens[at].text) && !tokens[at + 1].is('(');
    if (!is_function && !is_broken_swizzle(tokens, at, members)) continue;
    fault = {{.text = is_function ? "undeclared identifier" : "unknown swizzle selection"}, at};
    return;
  }
}

void find_operand_types(std::vector<Fault>& faults, const Nesting& tokens, const Recheck& recheck) {
  std::vector<TokenRange> expressions;
  for (Fault& fault : faults) {
    const std::vector<TokenRange> operands = operands_of(tokens, fault);
    fault.operand_types.resize(operands.size());
    expressions.insert(expressions.end(), operands.begin(), operands.end());
  }
  std::vector<TypeDescription> types = recheck.types_of(expressions);
  auto next = types.begin();
  for (Fault& fault : faults) {
    for (TypeDescription& type : fault.operand_types) type = std::move(*next++);
  }
}

void report_placed(std::vector<LogEntry> errors, const GlslangText& printed, FailedShader& shader) {
  if (errors.empty()) return;
  std::vector<TokenRange> lines;
  lines.reserve(errors.size());
  for (const LogEntry& entry : errors) lines.push_back(line_of_entry(entry, printed, shader.stream));
  const Recheck recheck(shader.stream, lines);
  std::vector<Fault> faults =
      RootCauses(shader).among(locate(std::move(errors), lines, recheck.errors(), shader.tokens));
  for (Fault& fault : faults) trace_type_error(fault, shader.tokens);
  find_operand_types(faults, shader.tokens, recheck);
  for (const Fault& fault : faults) report(shader, fault);
}

}  // namespace

Diagnostics read_info_log(std::string_view log, const GlslangText& printed, const TokenStream& stream) {
  Diagnostics diagnostics;
  std::vector<LogEntry> with_line;
  std::vector<LogEntry> without_line;
  std::size_t warnings = 0;
  for (LogEntry& entry : read_log_entries(log)) {
    if (entry.severity != Severity::error) {
      if (warnings++ < max_reported) add_once(diagnostics, {warning_from(entry, printed, stream)});
    } else if (entry.line != 0 && !stream.tokens.empty()) {
      if (with_line.size() < max_read) with_line.push_back(std::move(entry));
    } else if (without_line.size() < max_reported) {
      without_line.push_back(std::move(entry));
    }
  }
  if (with_line.empty() && without_line.empty()) return diagnostics;

  FailedShader shader(stream);
  for (const LogEntry& entry : without_line) report_unplaced(shader, entry);
  report_placed(std::move(with_line), printed, shader);
  diagnostics.insert(diagnostics.end(), shader.diagnostics.begin(), shader.diagnostics.end());
  return diagnostics;
}

}  // namespace kiln::glsl
