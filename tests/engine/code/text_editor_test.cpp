// The editor's model, in random sessions, against one that is too simple to be wrong.
#include "engine/ui/inspector/text/text_editor.hpp"

#include <array>
#include <numeric>
#include <random>

#include <gtest/gtest.h>

#include "engine/ui/inspector/text/key_bindings.hpp"

namespace kiln::test {
namespace {

using namespace inspector;

/// A list of characters, each a string. Places count them, and the history is whole copies.
class ListEditor {
 public:
  using Characters = std::vector<std::string>;

  void type(const Characters& typed) {
    replace(std::min(now_.anchor, now_.cursor), std::max(now_.anchor, now_.cursor), typed);
  }
  void erase(Motion motion) {
    if (now_.anchor != now_.cursor) return type({});
    const std::size_t to = destination(motion);
    replace(std::min(to, now_.cursor), std::max(to, now_.cursor), {});
  }
  void move(Motion motion, bool extends) {
    std::size_t to = destination(motion);
    if (!extends && now_.anchor != now_.cursor && motion == Motion::left)
      to = std::min(now_.anchor, now_.cursor);
    if (!extends && now_.anchor != now_.cursor && motion == Motion::right)
      to = std::max(now_.anchor, now_.cursor);
    now_.cursor = to;
    if (!extends) now_.anchor = to;
  }
  void undo() {
    if (done_ > 0) now_ = history_[--done_].first;
  }
  void redo() {
    if (done_ < history_.size()) now_ = history_[done_++].second;
  }

  [[nodiscard]] std::string text() const { return start(now_.text.size()); }
  [[nodiscard]] Selection selection() const { return {start(now_.anchor).size(), start(now_.cursor).size()}; }

 private:
  struct State {
    Characters text;
    std::size_t anchor = 0;
    std::size_t cursor = 0;
  };

  [[nodiscard]] std::string start(std::size_t count) const {
    return std::accumulate(now_.text.begin(), now_.text.begin() + static_cast<std::ptrdiff_t>(count),
                           std::string());
  }

  /// 'n' for a line's end and outside the text, ' ' for a blank, 'w' for a word and 's' for a sign.
  [[nodiscard]] char kind(std::size_t at) const {
    if (at >= now_.text.size() || now_.text[at].ends_with('\n')) return 'n';
    if (now_.text[at] == " " || now_.text[at] == "\t") return ' ';
    return now_.text[at] == "+" || now_.text[at] == ";" ? 's' : 'w';
  }

  [[nodiscard]] std::size_t destination(Motion motion) const {
    const bool goes_back =
        motion == Motion::left || motion == Motion::word_left || motion == Motion::line_start;
    std::size_t at = now_.cursor;
    const auto ahead = [&] { return kind(goes_back ? at - 1 : at); };
    const auto step = [&] {
      at = goes_back ? std::max<std::size_t>(at, 1) - 1 : std::min(at + 1, now_.text.size());
    };
    if (motion == Motion::text_start || motion == Motion::text_end)
      return motion == Motion::text_end ? now_.text.size() : 0;
    if (motion == Motion::line_start || motion == Motion::line_end) {
      while (ahead() != 'n') step();
      std::size_t indented = at;
      while (kind(indented) == ' ') ++indented;
      return indented == now_.cursor ? at : indented;
    }
    if (motion == Motion::left || motion == Motion::right || ahead() == 'n') return step(), at;
    while (ahead() == ' ') step();
    for (const char first = ahead(); first != 'n' && ahead() == first;) step();
    return at;
  }

  void replace(std::size_t from, std::size_t to, const Characters& with) {
    const State before = now_;
    const auto place = now_.text.erase(now_.text.begin() + static_cast<std::ptrdiff_t>(from),
                                       now_.text.begin() + static_cast<std::ptrdiff_t>(to));
    now_.text.insert(place, with.begin(), with.end());
    now_.anchor = now_.cursor = from + with.size();
    if (now_.text == before.text) return;
    history_.resize(done_++);
    history_.emplace_back(before, now_);
  }

  State now_;
  std::vector<std::pair<State, State>> history_;
  std::size_t done_ = 0;
};

TEST(TextEditor, AgreesWithAListOfCharacters) {
  const std::array<std::string, 12> alphabet{"a", "7",  " ",    " ", "\t", "+",
                                             ";", "\n", "\r\n", "é", "🔥", "\xFF"};
  for (unsigned seed = 1; seed <= 100; ++seed) {
    std::mt19937 random(seed);
    TextEditor editor;
    ListEditor list;
    for (int step = 0; step < 300; ++step) {
      const auto motion = static_cast<Motion>(random() % (static_cast<unsigned>(Motion::text_end) + 1));
      const bool flag = random() % 2 == 0;
      if (const auto action = random() % 12; action < 4) {
        ListEditor::Characters typed(random() % 7);
        for (std::string& character : typed) character = alphabet[random() % alphabet.size()];
        editor.replace(editor.selection().range(),
                       std::accumulate(typed.begin(), typed.end(), std::string()));
        list.type(typed);
      } else if (action < 9) {
        editor.move(motion, flag && action == 8);
        list.move(motion, flag && action == 8);
      } else if (action == 9) {
        editor.erase(motion);
        list.erase(motion);
      } else if (flag) {
        editor.undo();
        list.undo();
      } else {
        editor.redo();
        list.redo();
      }
      editor.end_run();
      ASSERT_EQ(editor.text(), list.text()) << "seed " << seed << ", step " << step;
      ASSERT_EQ(editor.selection(), list.selection()) << "seed " << seed << ", step " << step;
    }
  }
}

/// Any keys, among bytes that join into characters and line ends when what is between them goes.
class RandomSession {
 public:
  explicit RandomSession(unsigned seed) : random_(seed), editor(some_text(30)) {}

  void press_a_key() {
    Keystroke stroke{
        static_cast<Keystroke::Key>(random_() % 14), {random_() % 4 == 0, random_() % 3 == 0}, {}};
    if (random_() % 6 == 0) stroke = Keystroke::control("XCVV//ZY"[random_() % 8]);
    if (random_() % 3 == 0) stroke.text = some_text(1);
    edit_code(editor, stroke, {[&] { return copied_; }, [&](const std::string& text) { copied_ = text; }});
  }

 private:
  std::string some_text(int pieces) {
    constexpr std::array all{"x", " ",  "  ",       "\t",   "\r",   "\n", "{",
                             "}", "//", "\xF0\x9F", "\x94", "\xA5", "é"};
    std::string text;
    while (pieces-- > 0) text += all[random_() % all.size()];
    return text;
  }

  std::mt19937 random_;
  std::string copied_;

 public:
  TextEditor editor;
};

TEST(TextEditor, KeepsItsLinesAndItsCursorRightUnderAnyKeys) {
  for (unsigned seed = 1; seed <= 100; ++seed) {
    RandomSession session(seed);
    const TextBuffer& buffer = session.editor.buffer();
    for (int step = 0; step < 200; ++step) {
      session.press_a_key();
      std::vector<std::size_t> starts{0};
      std::vector<std::size_t> boundaries{0};
      for (std::size_t at = 0; at < buffer.text().size();) {
        boundaries.push_back(at = buffer.boundary_after(at));
        if (buffer.text()[at - 1] == '\n') starts.push_back(at);
      }
      ASSERT_EQ(buffer.line_count(), starts.size()) << seed;
      for (std::size_t line = 0; line < starts.size(); ++line)
        ASSERT_EQ(buffer.line(line).begin, starts[line]) << seed;
      const auto [anchor, cursor] = session.editor.selection();
      ASSERT_TRUE(std::ranges::binary_search(boundaries, anchor) &&
                  std::ranges::binary_search(boundaries, cursor))
          << seed;
    }
  }
}

TEST(TextEditor, UndoesAndRedoesAWholeSessionOfAnyKeys) {
  constexpr int keys = 200;
  for (unsigned seed = 1; seed <= 100; ++seed) {
    RandomSession session(seed);
    TextEditor& editor = session.editor;
    const std::string first = editor.text();
    for (int step = 0; step < keys; ++step) session.press_a_key();
    editor.replace(editor.selection().range(), "last");
    const std::string last = editor.text();
    for (int step = 0; step <= keys; ++step) editor.undo();
    ASSERT_EQ(editor.text(), first) << seed;
    for (int step = 0; step <= keys; ++step) editor.redo();
    ASSERT_EQ(editor.text(), last) << seed;
  }
}

TEST(TextEditor, KeepsTheCursorWithItsTextWhenTheRestIsReloaded) {
  TextEditor editor("one\ntwo\n");
  editor.select({5, 6});
  editor.reload("zero\none\ntwo\n");
  EXPECT_EQ(editor.selected_text(), "w");
}

}  // namespace
}  // namespace kiln::test
