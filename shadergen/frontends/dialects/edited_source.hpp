// A preprocessed shader while a dialect edits it into Vulkan GLSL. An edit marks tokens or stands between
// them, so each of the user's tokens keeps its place and its spelling in the file.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "shadergen/frontends/glsl/nesting.hpp"
#include "shadergen/frontends/glsl/token_stream.hpp"

namespace kiln::glsl {

struct EditedToken : Token {
  /// It is a word of the language, as the dialect has it, and so cannot be declared.
  bool is_keyword = false;
  /// It gets `users_prefix`.
  bool is_users = false;
  bool is_dropped = false;
  /// It is written ahead of the rest, if at all.
  bool is_moved = false;
};

class EditedSource {
 public:
  /// Generated text, to go before a token.
  struct Insertion {
    std::size_t before = 0;
    std::string text;
    /// Tokens to repeat after the text, as they are finally spelt.
    TokenRange repeat;
    /// They keep their own places, and not that of the insertion.
    bool keeps_places = false;
  };

  explicit EditedSource(std::span<const Token> tokens);

  [[nodiscard]] std::size_t size() const { return tokens_.size() - 1; }
  /// Past the end, there is a token of Kind::end.
  [[nodiscard]] const EditedToken& operator[](std::size_t at) const { return tokens_[std::min(at, size())]; }
  [[nodiscard]] EditedToken& operator[](std::size_t at) { return tokens_[std::min(at, size())]; }

  /// The token after this one, or after the bracket that closes it.
  [[nodiscard]] std::size_t after(std::size_t at) const { return after_[std::min(at, size())]; }
  [[nodiscard]] std::size_t after_dimensions(std::size_t at) const;
  /// The `,` or `;` that ends a declarator or parameter, or the bracket that closes around it.
  [[nodiscard]] std::size_t end_of_item(std::size_t at) const;

  [[nodiscard]] bool is_name(std::size_t at) const {
    return (*this)[at].is_word() && !(*this)[at].is_keyword;
  }
  /// The first that is not dropped, or the range's end.
  [[nodiscard]] std::size_t find(TokenRange range, std::string_view word) const;
  [[nodiscard]] bool has(TokenRange range, std::string_view word) const {
    return find(range, word) != range.end;
  }
  [[nodiscard]] bool mentions(std::string_view word) const { return has({0, size()}, word); }

  void insert(std::size_t before, std::string text, TokenRange repeat = {}) {
    insertions_.push_back({before, std::move(text), repeat});
  }
  /// For a declaration that makes no code, and whose errors are those of the original.
  void declare_early(std::size_t before, TokenRange original) {
    insertions_.push_back({before, "", original, true});
  }
  void drop(TokenRange range);
  void move(TokenRange range);
  /// Starts with "kiln_", and is like no other.
  [[nodiscard]] std::string new_name(std::string_view stem);

  /// In the order in which they were made.
  [[nodiscard]] const std::vector<Insertion>& insertions() const { return insertions_; }

 private:
  std::vector<EditedToken> tokens_;
  std::vector<std::size_t> after_;
  std::vector<Insertion> insertions_;
  std::size_t names_made_ = 0;
};

/// Adds an edited source's tokens to a stream, as they are finally spelt.
class EditWriter {
 public:
  EditWriter(const EditedSource& source, TokenStream& out);

  /// Generated code, at the place of the token that was written last.
  void add(std::string code) { out_.append(std::move(code), place_); }
  /// With moved tokens, and without insertions.
  void copy(TokenRange range);
  void copy(std::size_t at) { copy({at, at + 1}); }
  /// Puts what is added next at a token's place.
  void go_to(std::size_t at) { place_ = source_[at].place; }
  /// All that has not moved, with the insertions.
  void write_rest();

 private:
  void write(std::size_t at, Place place);

  const EditedSource& source_;
  TokenStream& out_;
  Place place_;
  std::unordered_map<std::string_view, std::string_view> prefixed_;
};

}  // namespace kiln::glsl
