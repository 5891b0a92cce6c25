// The bar under the code that finds, replaces, or goes to a line.
#pragma once

#include <tuple>

#include <imgui.h>

#include "text/key_bindings.hpp"
#include "text/text_search.hpp"

namespace kiln::inspector {

/// Its fields are editors like the code's, so that keystrokes keep their order as the keyboard goes from one
/// to another. `code`, below, is the text that it works on.
class FindBar {
 public:
  enum class Mode : std::uint8_t { closed, find, replace, go_to_line };

  /// It takes the keyboard, and a selection within a line becomes the text to find.
  void open(Mode mode, const TextEditor& code);
  void close() {
    mode_ = Mode::closed;
    give_up_keyboard();
  }
  [[nodiscard]] bool is_open() const { return mode_ != Mode::closed; }

  [[nodiscard]] bool has_keyboard() const { return focus_ != Field::none; }
  void give_up_keyboard() { focus_ = Field::none; }
  /// Only while it has the keyboard.
  void take(const Keystroke& stroke, const Clipboard& clipboard, TextEditor& code);

  /// None unless it is finding.
  [[nodiscard]] std::span<const TextRange> matches(const TextEditor& code);

  /// With the spacing above it.
  [[nodiscard]] float height() const;
  void draw(TextEditor& code, ImFont* font, bool shows_cursor);

 private:
  enum class Field : std::uint8_t { none, query, replacement, place };

  [[nodiscard]] TextEditor& editor_of(Field field);
  void find_next(TextEditor& code, bool backwards);
  void replace_next(TextEditor& code);
  [[nodiscard]] std::string count_of_matches(const TextEditor& code);
  void draw_find_buttons(TextEditor& code);

  Mode mode_ = Mode::closed;
  Field focus_ = Field::none;
  TextEditor query_field_;
  TextEditor replacement_field_;
  TextEditor place_field_;
  TextQuery query_;

  /// What `matches_` were found for.
  std::tuple<const TextEditor*, std::uint64_t, TextQuery> searched_;
  std::vector<TextRange> matches_;
};

}  // namespace kiln::inspector
