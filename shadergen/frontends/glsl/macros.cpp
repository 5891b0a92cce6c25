#include "shadergen/frontends/glsl/macros.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/frontends/glsl/observer.hpp"
#include "shadergen/frontends/glsl/source_refusal.hpp"

namespace kiln::glsl {
namespace {

class SpanSource final : public TokenSource {
 public:
  explicit SpanSource(std::span<const Token> tokens) : tokens_(tokens) {}

  const Token& peek() override { return next_ < tokens_.size() ? tokens_[next_] : end_; }
  Token take() override { return tokens_[next_++]; }

 private:
  std::span<const Token> tokens_;
  std::size_t next_ = 0;
  Token end_;
};

Token made_number(std::string_view text, Place place) {
  return {.text = text, .kind = Token::Kind::number, .place = place};
}

/// C reads `2D` as one token, and GLSL as two. Both paste all of it.
bool continues_number(const Token& number, const Token& next) {
  return number.kind == Token::Kind::number && next.is_word() && number.touches(next);
}

}  // namespace

void Budget::refuse_excess(Place place) {
  refuse_source(fmt::format("with its includes and macros expanded, the source passes {} tokens or {} MiB",
                            max_tokens, max_text_bytes >> 20),
                place, codes::source_limit);
}

void lex_directive(std::string_view text, Place place, TokenStream& stream, Tokens& out) {
  Lexer lexer = Lexer::within_line(text);
  // One more than the limit is enough for the caller's budget to refuse.
  while (out.size() <= max_tokens) {
    Token token = lexer.next();
    if (!token) return;
    if (lexer.line() != token.place.line) token.text = stream.keep(spliced(token.text));
    token.place = place;
    out.push_back(token);
  }
}

/// Reads the replacements that it has pushed, and then its source. Those of outer calls lie below its floors.
class Macros::Reader {
 public:
  Reader(Macros& macros, TokenSource& source)
      : pending_(macros.pending_),
        open_(macros.open_),
        source_(source),
        pending_floor_(pending_.size()),
        open_floor_(open_.size()) {}

  /// A macro stays busy until this looks past its replacement.
  bool has_replacement() {
    for (; open_.size() > open_floor_ && open_.back().end == pending_.size(); open_.pop_back())
      open_.back().macro->is_busy = false;
    return pending_.size() > pending_floor_;
  }

  const Token& peek() { return has_replacement() ? pending_.back() : source_.peek(); }

  /// At the end of the source or at a directive, it goes no further.
  Token take() {
    const Token token = peek();
    if (pending_.size() > pending_floor_) {
      pending_.pop_back();
    } else if (token && token.kind != Token::Kind::directive) {
      source_.take();
    }
    return token;
  }

  void push(Macro& macro, const Tokens& replacement) {
    macro.is_busy = true;
    open_.push_back({&macro, pending_.size()});
    put_back(replacement);
  }

  void put_back(const Tokens& tokens) { pending_.insert(pending_.end(), tokens.rbegin(), tokens.rend()); }

 private:
  Tokens& pending_;
  std::vector<Replacement>& open_;
  TokenSource& source_;
  std::size_t pending_floor_;
  std::size_t open_floor_;
};

Macros::Macros(MacroRules rules, Budget& budget, TokenStream& stream)
    : rules_(std::move(rules)), budget_(budget), stream_(stream) {
  entry("__LINE__").kind = Macro::Kind::line;
  entry("__FILE__").kind = Macro::Kind::file;
}

Macros::Macro& Macros::entry(std::string_view name) {
  filter_.set(filter_slot(name));
  return macros_[name];
}

Macros::Macro* Macros::find(const Token& name) {
  if (!name.is_word() || !may_be_macro(name.text)) return nullptr;
  if (const auto found = macros_.find(name.text); found != macros_.end())
    return found->second.kind != Macro::Kind::undefined ? &found->second : nullptr;
  if (!name.text.starts_with("GL_") || !rules_.predefined) return nullptr;
  // About what asking glslang costs.
  constexpr std::size_t tokens_per_question = 1024;
  budget_.spend(tokens_per_question, 0, name.place);
  Macro& macro = entry(name.text);
  std::optional<std::string> value = rules_.predefined(name.text);
  if (!value) return nullptr;
  macro = {.kind = Macro::Kind::object, .text = stream_.keep(std::move(*value))};
  return &macro;
}

void Macros::define(const Token& name, std::string_view rest) {
  Macro macro{.kind = Macro::Kind::object, .is_conditional = name.is_conditional, .text = rest};
  while (macro.text.starts_with("\\\n") || macro.text.starts_with("\\\r\n")) take_line(macro.text);
  if (macro.text.starts_with('(')) read_parameters(name, macro);
  Macro& stored = entry(name.text);
  if (stored.kind == Macro::Kind::line || stored.kind == Macro::Kind::file) return;
  if (stored.kind != Macro::Kind::undefined && !rules_.forgives_calls)
    check_redefinition(name, stored, macro);
  stored = std::move(macro);
}

void Macros::read_parameters(const Token& name, Macro& macro) {
  Lexer lexer = Lexer::within_line(macro.text.substr(1));
  for (Token token = lexer.next(); !macro.parameters.empty() || !token.is(')'); token = lexer.next()) {
    if (!token.is_word())
      refuse_source(fmt::format("a parameter of the macro '{}' is not a name", name.text), name.place);
    if (lexer.line() != token.place.line) token.text = stream_.keep(spliced(token.text));
    budget_.spend(1, macro.parameters.size(), name.place);
    if (std::ranges::find(macro.parameters, token.text) != macro.parameters.end())
      refuse_source(fmt::format("the macro '{}' has two parameters named '{}'", name.text, token.text),
                    name.place);
    macro.parameters.push_back(token.text);
    token = lexer.next();
    if (token.is(')')) break;
    if (!token.is(','))
      refuse_source(fmt::format("the parameters of the macro '{}' lack a ',' or ')'", name.text), name.place);
  }
  macro.kind = Macro::Kind::function;
  macro.text = lexer.rest();
}

void Macros::check_redefinition(const Token& name, const Macro& earlier, const Macro& later) {
  Tokens before;
  Tokens after;
  lex_directive(earlier.text, name.place, stream_, before);
  lex_directive(later.text, name.place, stream_, after);
  budget_.spend(before.size() + after.size(), earlier.text.size(), name.place);
  if (earlier.kind != later.kind || earlier.parameters != later.parameters ||
      !std::ranges::equal(before, after, {}, &Token::text, &Token::text)) {
    refuse_source(fmt::format("the macro '{}' is redefined as something else; #undef it first", name.text),
                  name.place);
  }
  // A header that is read twice repeats the very same text, which no edit can part.
  if (earlier.text.data() == later.text.data()) return;
  note_consumed(before);
  note_consumed(after);
}

void Macros::undefine(const Token& name) {
  if (Macro* macro = find(name); macro != nullptr && is_defined(name)) *macro = {};
}

bool Macros::is_defined(const Token& name) {
  // To glslang, __LINE__, __FILE__ and __VERSION__ have values but are not defined.
  const Macro* macro = find(name);
  return macro != nullptr && (macro->kind == Macro::Kind::object || macro->kind == Macro::Kind::function) &&
         name.text != "__VERSION__";
}

const std::vector<Macros::Piece>& Macros::body_of(Macro& macro, const Token& name) {
  if (macro.body) return *macro.body;
  Tokens tokens;
  lex_directive(macro.text, name.place, stream_, tokens);
  budget_.spend(tokens.size(), tokens.size() * macro.parameters.size(), name.place);
  std::vector<Piece> body;
  body.reserve(tokens.size());
  bool follows_paste = false;
  for (const Token& token : tokens) {
    if (token.text == "##" && !body.empty()) {
      follows_paste = body.back().precedes_paste = true;
      continue;
    }
    if (!body.empty() && body.back().follows_paste && continues_number(body.back().token, token))
      follows_paste = true;
    Piece piece{.token = token, .follows_paste = std::exchange(follows_paste, false)};
    piece.token.is_from_macro = true;
    piece.token.is_conditional = macro.is_conditional;
    if (const auto found = std::ranges::find(macro.parameters, token.text); found != macro.parameters.end())
      piece.parameter = static_cast<std::size_t>(found - macro.parameters.begin());
    if (piece.parameter && !body.empty() && body.back().token.is('#') && !piece.follows_paste) {
      piece.is_stringified = true;
      piece.follows_paste = body.back().follows_paste;
      body.pop_back();
    }
    if (!rules_.may_paste && (piece.follows_paste || piece.is_stringified))
      refuse_source(fmt::format("the macro '{}' uses ## or #, which GLSL ES does not have", name.text),
                    name.place);
    body.push_back(piece);
  }
  if (follows_paste && !rules_.forgives_calls)
    refuse_source(fmt::format("the macro '{}' ends in ##", name.text), name.place);
  return macro.body.emplace(std::move(body));
}

Tokens Macros::expand_expression(std::span<const Token> tokens) {
  Tokens expanded = expand_all(tokens, {.is_expression = true});
  note_consumed(expanded);
  return expanded;
}

Tokens Macros::expand_all(std::span<const Token> tokens, Context context) {
  Tokens out;
  out.reserve(tokens.size());
  for (SpanSource source(tokens); source.peek();) expand_next(source, out, context);
  return out;
}

void Macros::expand_next(TokenSource& source, Tokens& out, Context context) {
  Reader reader(*this, source);
  do {
    expand_token(reader.take(), reader, out, context);
  } while (reader.has_replacement());
}

void Macros::expand_token(Token token, Reader& reader, Tokens& out, Context context) {
  if (context.is_expression && token.text == "defined") return out.push_back(answer_defined(token, reader));
  Macro* macro = token.is_final ? nullptr : find(token);
  token.is_final |= macro != nullptr && macro->is_busy;
  if (macro == nullptr || token.is_final || (macro->kind == Macro::Kind::function && !reader.peek().is('(')))
    return out.push_back(token);
  if (macro->kind == Macro::Kind::line || macro->kind == Macro::Kind::file) {
    const std::int64_t number = (macro->kind == Macro::Kind::line ? rules_.line : rules_.file)(token);
    return out.push_back(made_number(stream_.keep(std::to_string(number)), token.place));
  }
  if (context.depth == max_nested_calls) {
    refuse_source(fmt::format("calls of macros nest more than {} deep", max_nested_calls), token.place,
                  codes::source_limit);
  }
  if (rules_.observer != nullptr) {
    rules_.observer->use_macro(token);
    if (macro->kind == Macro::Kind::function && is_faulty_call(*macro, reader)) return out.push_back(token);
  }
  std::vector<Tokens> arguments;
  if (macro->kind == Macro::Kind::function) arguments = take_arguments(token, *macro, reader);
  reader.push(*macro, substitute(*macro, token, arguments, context));
}

Token Macros::answer_defined(Token keyword, Reader& reader) {
  if (keyword.is_from_macro && !rules_.may_make_defined)
    refuse_source("'defined' cannot come from a macro; write it in the #if itself", keyword.place);
  Token name = reader.take();
  const bool in_parentheses = name.is('(');
  if (in_parentheses) name = reader.take();
  if ((!name.is_word() || (in_parentheses && !reader.take().is(')'))) && !rules_.forgives_calls)
    refuse_source("'defined' takes one name, as in defined(NAME)", keyword.place);
  return made_number(is_defined(name) ? "1" : "0", keyword.place);
}

/// Looks ahead for the ')' and counts the arguments. A call that is half typed would swallow the code after
/// it.
bool Macros::is_faulty_call(const Macro& macro, Reader& reader) {
  Tokens call;
  std::size_t open = 0;
  std::size_t arguments = 1;
  do {
    Token token = reader.take();
    if (!token || token.kind == Token::Kind::directive) break;
    budget_.spend(1, 0, token.place);
    if (token.is('(')) ++open;
    if (token.is(')')) --open;
    if (token.is(',') && open == 1) ++arguments;
    // Looking ahead may end the replacement that the token came from.
    if (const Macro* named = token.is_from_macro ? find(token) : nullptr) token.is_final |= named->is_busy;
    call.push_back(token);
  } while (open != 0);
  reader.put_back(call);
  return open != 0 || arguments != std::max<std::size_t>(macro.parameters.size(), 1);
}

std::vector<Tokens> Macros::take_arguments(const Token& name, const Macro& macro, Reader& reader) {
  std::vector<Tokens> arguments(1);
  reader.take();
  for (std::size_t open = 1;;) {
    Token token = reader.take();
    if (!token || token.kind == Token::Kind::directive) {
      if (rules_.forgives_calls) break;
      refuse_source(fmt::format("the call of the macro '{}' has no ')'{}", name.text,
                                token ? " before the next directive" : ""),
                    name.place);
    }
    budget_.spend(1, token.text.size(), name.place);
    if (token.is('(')) ++open;
    if (token.is(')') && --open == 0) break;
    if (open == 1 && token.is(',')) {
      arguments.emplace_back();
      continue;
    }
    // The macro may no longer be busy by the time that the argument is expanded.
    if (const Macro* named = token.is_from_macro ? find(token) : nullptr) token.is_final |= named->is_busy;
    arguments.back().push_back(token);
  }
  if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
  if (arguments.size() != macro.parameters.size() && !rules_.forgives_calls) {
    refuse_source(
        fmt::format("the macro '{}' takes {} argument{}, and has {}", name.text, macro.parameters.size(),
                    macro.parameters.size() == 1 ? "" : "s", arguments.size()),
        name.place);
  }
  arguments.resize(macro.parameters.size());
  return arguments;
}

Tokens Macros::substitute(Macro& macro, const Token& name, const std::vector<Tokens>& arguments,
                          Context context) {
  const std::vector<Piece>& body = body_of(macro, name);
  budget_.spend(body.size() + arguments.size(), 0, name.place);
  std::vector<Tokens> expanded;
  expanded.reserve(arguments.size());
  // As in glslang, also those that are not used.
  for (const Tokens& argument : arguments)
    expanded.push_back(expand_all(argument, {context.depth + 1, context.is_expression}));

  Tokens tokens;
  tokens.reserve(body.size());
  // Where the operands of the current chain of ## start. An empty argument leaves nothing to paste to.
  std::size_t chain = 0;
  for (const Piece& piece : body) {
    Token own = piece.is_stringified ? stringify(arguments[*piece.parameter], name.place) : piece.token;
    own.place = name.place;
    std::span<const Token> part(&own, 1);
    if (piece.parameter && !piece.is_stringified) {
      part = (piece.follows_paste || piece.precedes_paste ? arguments : expanded)[*piece.parameter];
      budget_.spend(part.size(), 0, name.place);
    }
    for (const Token& token : part) budget_.spend(0, token.text.size(), name.place);
    if (!piece.follows_paste) chain = tokens.size();
    if (tokens.size() > chain && !part.empty()) {
      const std::size_t size = part.size() > 1 && continues_number(part[0], part[1]) ? 2 : 1;
      for (const Token& token : part.first(size)) paste(token, tokens);
      part = part.subspan(size);
    }
    tokens.insert(tokens.end(), part.begin(), part.end());
  }
  return tokens;
}

Token Macros::stringify(std::span<const Token> argument, Place place) {
  note_consumed(argument);
  std::string text = "\"";
  for (std::size_t at = 0; at < argument.size(); ++at) {
    budget_.spend(1, 2 * argument[at].text.size(), place);
    if (at != 0 && !argument[at - 1].touches(argument[at])) text += ' ';
    for (const char c : argument[at].text) {
      if (c == '"' || c == '\\') text += '\\';
      text += c;
    }
  }
  return {.text = stream_.keep(text + '"'), .kind = Token::Kind::string};
}

void Macros::paste(const Token& right, Tokens& tokens) {
  Token& left = tokens.back();
  budget_.spend(1, left.text.size() + right.text.size(), left.place);
  note_consumed({&left, 1});
  note_consumed({&right, 1});
  const std::string_view text = stream_.keep(std::string(left.text).append(right.text));
  const Token joined = Lexer::within_line(text).next();
  if (joined.text.size() == text.size()) {
    left.text = text;
    left.kind = joined.kind;
    left.is_from_macro = true;
    left.is_final = false;
  } else if (left.kind == Token::Kind::number && right.is_word() && joined.text == left.text) {
    // They must still touch, for a later ## to take both.
    left.text = text.substr(0, left.text.size());
    tokens.push_back(right);
    tokens.back().text = text.substr(text.size() - right.text.size());
  } else if (rules_.forgives_calls) {
    tokens.push_back(right);
  } else {
    refuse_source(fmt::format("pasting '{}' and '{}' makes no single token", left.text, right.text),
                  left.place);
  }
}

void Macros::note_consumed(std::span<const Token> tokens) {
  std::ranges::copy_if(tokens, std::back_inserter(stream_.consumed_literals), &Token::is_literal);
}

}  // namespace kiln::glsl
