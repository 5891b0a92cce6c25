#include "shadergen/frontends/dialects/edited_source.hpp"

#include <fmt/core.h>

#include "shadergen/frontends/dialects/names.hpp"

namespace kiln::glsl {

EditedSource::EditedSource(std::span<const Token> tokens) : after_(tokens.size() + 1, tokens.size()) {
  tokens_.reserve(tokens.size() + 1);
  std::vector<std::size_t> open;
  for (const Token& token : tokens) {
    const std::size_t at = tokens_.size();
    tokens_.push_back({token});
    if (token.opens()) {
      open.push_back(at);
      continue;
    }
    after_[at] = at + 1;
    if (token.closes() && !open.empty()) {
      after_[open.back()] = at + 1;
      open.pop_back();
    }
  }
  tokens_.emplace_back();
}

std::size_t EditedSource::after_dimensions(std::size_t at) const {
  while ((*this)[at].is('[')) at = after(at);
  return at;
}

std::size_t EditedSource::end_of_item(std::size_t at) const {
  const auto ends = [](const Token& token) {
    return !token || token.is(',') || token.is(';') || token.is(')') || token.is('}');
  };
  while (!ends((*this)[at])) at = after(at);
  return at;
}

std::size_t EditedSource::find(TokenRange range, std::string_view word) const {
  for (std::size_t at = range.begin; at < range.end; ++at) {
    if ((*this)[at].text == word && !(*this)[at].is_dropped) return at;
  }
  return range.end;
}

void EditedSource::drop(TokenRange range) {
  for (std::size_t at = range.begin; at < range.end; ++at) (*this)[at].is_dropped = true;
}

void EditedSource::move(TokenRange range) {
  for (std::size_t at = range.begin; at < range.end; ++at) (*this)[at].is_moved = true;
}

std::string EditedSource::new_name(std::string_view stem) {
  return fmt::format("kiln_{}_{}", stem, names_made_++);
}

EditWriter::EditWriter(const EditedSource& source, TokenStream& out) : source_(source), out_(out) {
  out.dialect_names.prefix = users_prefix;
}

void EditWriter::copy(TokenRange range) {
  for (std::size_t at = range.begin; at < std::min(range.end, source_.size()); ++at) {
    go_to(at);
    write(at, place_);
  }
}

void EditWriter::write_rest() {
  std::vector<EditedSource::Insertion> insertions = source_.insertions();
  std::ranges::stable_sort(insertions, {}, &EditedSource::Insertion::before);
  out_.tokens.reserve(out_.tokens.size() + source_.size() * 5 / 4);
  auto insertion = insertions.begin();
  for (std::size_t at = 0; at < source_.size(); ++at) {
    // What opens a body stays on its brace's line, so that a probe does not take it for the first statement.
    go_to(at != 0 && source_[at - 1].is('{') ? at - 1 : at);
    for (; insertion != insertions.end() && insertion->before == at; ++insertion) {
      add(std::move(insertion->text));
      for (std::size_t again = insertion->repeat.begin; again < insertion->repeat.end; ++again)
        write(again, insertion->keeps_places ? source_[again].place : place_);
    }
    if (!source_[at].is_moved) copy(at);
  }
}

void EditWriter::write(std::size_t at, Place place) {
  const EditedToken& edited = source_[at];
  if (edited.is_dropped) return;
  Token& token = out_.tokens.emplace_back(edited);
  token.place = place;
  if (!token.is_word()) return;
  if (!edited.is_users) {
    token.text = modern_spelling(token.text);
    return;
  }
  std::string_view& prefixed = prefixed_[token.text];
  if (prefixed.empty()) prefixed = out_.keep(std::string(users_prefix).append(token.text));
  token.text = prefixed;
}

}  // namespace kiln::glsl
