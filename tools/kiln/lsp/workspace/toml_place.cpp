#include "tools/kiln/lsp/workspace/toml_place.hpp"

#include <algorithm>
#include <utility>

#include "shadergen/base/text.hpp"

namespace kiln::lsp {
namespace {

class TomlScanner {
 public:
  TomlPlace run(std::string_view text) {
    while (!text.empty()) {
      const char c = text.front();
      text.remove_prefix(1);
      if (c == '#') {
        text.remove_prefix(std::min(text.find('\n'), text.size()));
        if (text.empty()) return {};
      } else if (c == '"' || c == '\'') {
        take_string(c, text);
      } else if (is_bare_key_character(c)) {
        place_.word += c;
      } else {
        take_symbol(c);
      }
    }
    return place_;
  }

 private:
  using Kind = TomlPlace::Kind;

  /// An inline table or an array that has not been closed.
  struct Bracket {
    std::vector<std::string> keys;
    bool is_array = false;
  };

  /// One that is left open ends with its line.
  void take_string(char quote, std::string_view& text) {
    std::size_t end = 0;
    while (end < text.size() && text[end] != quote && text[end] != '\n')
      end += text[end] == '\\' && quote == '"' ? 2 : 1;
    place_.word = text.substr(0, end);
    place_.is_in_quotes = end >= text.size();
    text.remove_prefix(place_.is_in_quotes ? text.size() : end + (text[end] == quote ? 1 : 0));
    if (place_.kind == Kind::value && !place_.is_in_quotes) place_.kind = Kind::none;
  }

  void take_symbol(char c) {
    const Kind kind = place_.kind;
    if (c == '\n') {
      // Only an array may go on to the next line.
      while (!open_.empty() && !open_.back().is_array) open_.pop_back();
      start_item();
    } else if (c == '.' && (kind == Kind::key || kind == Kind::header)) {
      end_key();
    } else if (c == '=' && kind == Kind::key) {
      end_key();
      place_.kind = Kind::value;
    } else if (c == '[' && kind == Kind::key && open_.empty()) {
      place_ = {Kind::header};
    } else if (c == ']' && kind == Kind::header) {
      end_key();
      table_ = std::exchange(place_, {}).keys;
    } else if ((c == '[' || c == '{') && kind == Kind::value) {
      open_.push_back({place_.keys, c == '['});
      start_item();
    } else if ((c == ']' || c == '}') && !open_.empty()) {
      open_.pop_back();
      place_ = {};
    } else if (c == ',' && !open_.empty()) {
      start_item();
    }
  }

  void end_key() { place_.keys.push_back(std::exchange(place_.word, {})); }

  void start_item() {
    if (open_.empty()) {
      place_ = {Kind::key, table_};
    } else {
      place_ = {open_.back().is_array ? Kind::value : Kind::key, open_.back().keys};
    }
  }

  TomlPlace place_{Kind::key};
  std::vector<std::string> table_;
  std::vector<Bracket> open_;
};

}  // namespace

TomlPlace toml_place_after(std::string_view before) { return TomlScanner().run(before); }

bool is_bare_key_character(char c) { return is_word_character(c) || c == '-'; }

}  // namespace kiln::lsp
