#include "shadergen/frontends/glsl/macros.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/base/refusal.hpp"

namespace kiln::glsl {
namespace {

bool is_paste_at(const Tokens& body, std::size_t at) {
  return at + 1 < body.size() && body[at].is('#') && body[at + 1].is('#');
}

bool awaits_operand_of_defined(const Tokens& tokens) {
  const std::size_t back = !tokens.empty() && tokens.back().is('(') ? 2 : 1;
  return tokens.size() >= back && tokens[tokens.size() - back].text == "defined";
}

}  // namespace

void refuse_source(std::string message, Place place, DiagnosticCode code) {
  throw Refusal{{Severity::error, code, std::move(message), fmt::format("@{}", place.file), place.line}};
}

void Budget::spend(std::size_t tokens, std::size_t bytes, Place place) {
  tokens_ += tokens;
  bytes_ += bytes;
  if (tokens_ <= max_tokens && bytes_ <= max_text_bytes) return;
  refuse_source(fmt::format("with its includes and macros expanded, the source passes {} tokens or {} MiB",
                            max_tokens, max_text_bytes >> 20),
                place);
}

/// The input, with the replacements that are yet to be read on top of it.
class Macros::Stream {
 public:
  explicit Stream(std::span<const PlacedToken> input) : input_(input) {}

  /// Null at the end. A macro stays busy until this looks past its replacement.
  const PlacedToken* peek() {
    while (!open_.empty() && open_.back().next == open_.back().tokens.size()) {
      open_.back().macro->busy = false;
      open_.pop_back();
    }
    if (!open_.empty()) return &open_.back().tokens[open_.back().next];
    return next_ < input_.size() ? &input_[next_] : nullptr;
  }

  /// Call only after `peek` has found one.
  PlacedToken take() { return open_.empty() ? input_[next_++] : open_.back().tokens[open_.back().next++]; }

  void push(Macro& macro, Tokens replacement) {
    macro.busy = true;
    open_.push_back({&macro, std::move(replacement)});
  }

 private:
  struct Replacement {
    Macro* macro;
    Tokens tokens;
    std::size_t next = 0;
  };

  std::span<const PlacedToken> input_;
  std::size_t next_ = 0;
  std::vector<Replacement> open_;
};

void Macros::define(std::span<const PlacedToken> tokens) {
  if (tokens.empty() || !tokens[0].is_word()) return;
  const std::string_view name = tokens[0].text;
  auto body = tokens.begin() + 1;
  Macro macro{.takes_arguments = body != tokens.end() && body->is('(') && tokens[0].touches(*body)};
  if (macro.takes_arguments) {
    for (; body != tokens.end() && !body->is(')'); ++body) {
      if (body->is_word()) macro.parameters.push_back(body->text);
    }
    if (body == tokens.end()) return;
    ++body;
    // glslang compares each parameter with every other.
    budget_.spend(0, macro.parameters.size() * macro.parameters.size(), tokens[0].place);
  }
  macro.body.assign(body, tokens.end());
  macros_[name] = std::move(macro);
}

void Macros::expand(std::span<const PlacedToken> tokens, Tokens& out, std::size_t depth, bool is_condition) {
  Stream stream(tokens);
  while (stream.peek() != nullptr) {
    const PlacedToken token = stream.take();
    const bool is_name = token.is_word() && !(is_condition && awaits_operand_of_defined(out));
    const auto found = is_name ? macros_.find(token.text) : macros_.end();
    Macro* macro = found != macros_.end() && !found->second.busy ? &found->second : nullptr;
    if (macro == nullptr ||
        (macro->takes_arguments && (stream.peek() == nullptr || !stream.peek()->is('(')))) {
      out.push_back(token);
      continue;
    }
    if (depth == max_nested_calls)
      refuse_source(fmt::format("calls of macros nest more than {} deep", max_nested_calls), token.place);
    std::vector<Tokens> arguments;
    if (macro->takes_arguments) arguments = take_arguments(stream, token.place);
    arguments.resize(macro->parameters.size());
    stream.push(*macro, replacement(*macro, arguments, token.place, depth));
  }
}

std::vector<Tokens> Macros::take_arguments(Stream& stream, Place place) {
  std::vector<Tokens> arguments(1);
  stream.take();
  for (int open = 1; stream.peek() != nullptr;) {
    const PlacedToken token = stream.take();
    budget_.spend(1, token.text.size(), place);
    open += token.is('(') ? 1 : token.is(')') ? -1 : 0;
    if (open == 0) break;
    if (open == 1 && token.is(',')) {
      arguments.emplace_back();
    } else {
      arguments.back().push_back(token);
    }
  }
  return arguments;
}

Tokens Macros::replacement(const Macro& macro, const std::vector<Tokens>& arguments, Place place,
                           std::size_t depth) {
  // glslang expands every argument, used or not.
  std::vector<Tokens> expanded(arguments.size());
  for (std::size_t at = 0; at < arguments.size(); ++at) expand(arguments[at], expanded[at], depth + 1);
  budget_.spend(macro.body.size() + arguments.size(), macro.body.size() * arguments.size(), place);

  Tokens tokens;
  tokens.reserve(macro.body.size());
  for (std::size_t at = 0; at < macro.body.size(); ++at) {
    const bool follows_paste = is_paste_at(macro.body, at) && at + 2 < macro.body.size();
    if (follows_paste) at += 2;
    std::span<const PlacedToken> piece(&macro.body[at], 1);
    if (const auto found = std::ranges::find(macro.parameters, piece[0].text);
        found != macro.parameters.end()) {
      const bool is_pasted = follows_paste || is_paste_at(macro.body, at + 1);
      piece = (is_pasted ? arguments : expanded)[found - macro.parameters.begin()];
      budget_.spend(piece.size(), 0, place);
    }
    if (follows_paste && !piece.empty() && !tokens.empty() && tokens.back().is_word()) {
      paste(tokens.back(), piece[0].text);
      piece = piece.subspan(1);
    }
    for (const Token& token : piece) {
      budget_.spend(0, token.text.size(), place);
      tokens.push_back({token, place});
    }
  }
  return tokens;
}

void Macros::paste(PlacedToken& left, std::string_view right) {
  budget_.spend(1, left.text.size() + right.size(), left.place);
  left.text = pasted_words_.emplace_back(left.text).append(right);
}

}  // namespace kiln::glsl
