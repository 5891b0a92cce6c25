// What each key and each search does. In the texts here | is the cursor, and ^ the selection's other end.
#include <gtest/gtest.h>

#include "engine/ui/inspector/text/key_bindings.hpp"
#include "engine/ui/inspector/text/text_search.hpp"

namespace kiln::test {
namespace {

using namespace inspector;
using Key = Keystroke::Key;

const Keystroke enter{Key::enter};
const Keystroke comment = Keystroke::control('/');
const Keystroke undo = Keystroke::control('Z');

Keystroke typed(const char* text) { return {.text = text}; }

TextEditor editor_with(std::string text) {
  if (text.find('^') == std::string::npos) text.insert(text.find('|'), "^");
  const std::size_t anchor = text.find('^');
  const std::size_t cursor = text.find('|');
  std::erase_if(text, [](char c) { return c == '^' || c == '|'; });
  TextEditor editor(text);
  editor.select(anchor < cursor ? Selection{anchor, cursor - 1} : Selection{anchor - 1, cursor});
  return editor;
}

std::string marked_text(const TextEditor& editor) {
  const auto [anchor, cursor] = editor.selection();
  std::string text = editor.text();
  text.insert(cursor, "|");
  return anchor == cursor ? text : text.insert(anchor < cursor ? anchor : anchor + 1, "^");
}

std::string after(const std::string& text, const std::vector<Keystroke>& strokes, std::string copied = "",
                  const CodeKeys& keys = {}) {
  TextEditor editor = editor_with(text);
  const Clipboard clipboard{[&] { return copied; }, [&](const std::string& taken) { copied = taken; }};
  for (const Keystroke& stroke : strokes) edit_code(editor, stroke, clipboard, keys);
  return marked_text(editor);
}

TEST(Enter, KeepsTheIndentation) {
  EXPECT_EQ(after("\t  a;|", {enter}), "\t  a;\n\t  |");
  EXPECT_EQ(after("  a,| b", {enter}), "  a,\n  |b");
}

TEST(Enter, LeavesNoBlanksOnAnEmptyLine) { EXPECT_EQ(after("  a;|", {enter, enter}), "  a;\n\n  |"); }

TEST(Enter, StepsInAfterAnOpeningBracketAsTheFileDoes) {
  EXPECT_EQ(after("f() {|", {enter}), "f() {\n  |");
  EXPECT_EQ(after("f() {\n    if (a) { // b|", {enter}), "f() {\n    if (a) { // b\n        |");
  EXPECT_EQ(after("f() {\n\tg(|", {enter}), "f() {\n\tg(\n\t\t|");
  EXPECT_EQ(after("a; // {|", {enter}), "a; // {\n|");
}

TEST(Enter, PutsAClosingBracketOnALineOfItsOwn) { EXPECT_EQ(after("f() {|}", {enter}), "f() {\n  |\n}"); }

TEST(Enter, EndsALineAsThatLineEnds) {
  EXPECT_EQ(after("a|\r\nb\n", {enter}), "a\r\n|\r\nb\n");
  EXPECT_EQ(after("a\r\nb|\n", {enter}), "a\r\nb\n|\n");
  EXPECT_EQ(after("a\r\nb|", {enter}), "a\r\nb\r\n|");
}

TEST(ClosingBracket, GoesUnderTheLineThatOpenedIt) {
  EXPECT_EQ(after(" f() {\n   {} // {\n     |", {typed("}")}), " f() {\n   {} // {\n }|");
  EXPECT_EQ(after("f() {\n  a |", {typed("}")}), "f() {\n  a }|");
  EXPECT_EQ(after("  |", {typed("}")}), "  }|");
}

TEST(Tab, FillsUpToTheNextStep) { EXPECT_EQ(after("{\n    a|", {{Key::tab}}), "{\n    a   |"); }

TEST(Tab, StepsSelectedLinesInAndOut) {
  EXPECT_EQ(after("^a\n\nb\n|c", {{Key::tab}}), "^  a\n\n  b\n|c");
  EXPECT_EQ(after("|  a\n b\n\tc\nd^", {{Key::tab, {.shift = true}}}), "|a\nb\nc\nd^");
}

TEST(Backspace, TakesAWholeStepOfIndentation) {
  EXPECT_EQ(after("{\n    {\n        |", {{Key::backspace}}), "{\n    {\n    |");
  EXPECT_EQ(after("{\n    a    |", {{Key::backspace}}), "{\n    a   |");
}

TEST(UpAndDown, KeepTheColumnAcrossShortLinesTabsAndWideCharacters) {
  EXPECT_EQ(after("abcde|f\n\n\t🔥é", {{Key::down}, {Key::down}}), "abcdef\n\n\t🔥|é");
  EXPECT_EQ(after("a|b", {{Key::up}}), "|ab");
}

TEST(Comments, GoInAtTheLeastIndentation) {
  EXPECT_EQ(after("^  a\n\n    // b|\nc", {comment}), "^  // a\n\n  //   // b|\nc");
  EXPECT_EQ(after("a = |1", {comment}, "", {.comment = "#"}), "# a = |1");
}

TEST(Comments, ComeOutWhenEveryLineHasOne) { EXPECT_EQ(after("^  // a\r\n//b|", {comment}), "^  a\r\nb|"); }

TEST(Paste, GetsTheFilesLineEnds) {
  EXPECT_EQ(after("|\r\n", {Keystroke::control('V')}, "a\nb\r\n"), "a\r\nb\r\n|\r\n");
  EXPECT_EQ(after("|\n", {{Key::insert, {.shift = true}}}, "a\r\nb"), "a\nb|\n");
}

TEST(Cut, TakesTheLineWhenNothingIsSelected) {
  EXPECT_EQ(after("a|b\nc\n", {Keystroke::control('X'), {Key::down}, Keystroke::control('V')}), "c\nab\n|");
}

TEST(Undo, TakesBackAWordAtATime) {
  EXPECT_EQ(after("|", {typed("a"), typed("b"), typed(" "), typed("c"), typed("d"), undo}), "ab|");
  EXPECT_EQ(after("abc|", {{Key::backspace}, {Key::backspace}, undo}), "abc|");
}

TEST(AltGr, IsNoShortcut) { EXPECT_EQ(after("a|", {{Key::a, {.control = true, .alt = true}}}), "a|"); }

TEST(ReadOnlyText, TakesNoEdit) {
  TextEditor editor("a {", true);
  for (const Keystroke& stroke : {typed("x"), enter, comment, Keystroke{Key::erase}, Keystroke::control('X')})
    edit_code(editor, stroke, {[] { return ""; }, [](const std::string&) {}});
  EXPECT_EQ(marked_text(editor), "|a {");
}

std::string replaced(const std::string& text, const TextQuery& query, const std::string& with) {
  TextEditor editor(text);
  replace_all(editor, find_all(editor.buffer(), query), with);
  return editor.text();
}

TEST(Search, MindsCaseAndWholeWordsWhenAsked) {
  EXPECT_EQ(replaced("uv UV uv2 éuv", {"uv"}, "p"), "p p p2 ép");
  EXPECT_EQ(replaced("uv UV uv2 éuv", {.text = "uv", .matches_case = true}, "p"), "p UV p2 ép");
  EXPECT_EQ(replaced("uv UV uv2 éuv", {.text = "uv", .is_whole_word = true}, "p"), "p p uv2 éuv");
}

TEST(Search, NeverMatchesPartOfACharacter) { EXPECT_EQ(replaced("é\xA9", {"\xA9"}, "c"), "éc"); }

TEST(Search, DoesNotReplaceItsOwnReplacements) { EXPECT_EQ(replaced("aaa", {"aa"}, "aaaa"), "aaaaa"); }

TEST(Search, GoesRoundAtBothEnds) {
  TextEditor editor = editor_with("x a x|");
  const std::vector<TextRange> matches = find_all(editor.buffer(), {"x"});
  select_match_from(editor, matches, 5);
  EXPECT_EQ(marked_text(editor), "^x| a x");
  select_match_before(editor, matches, 0);
  EXPECT_EQ(marked_text(editor), "x a ^x|");
}

TEST(Places, AreReadAsACompilerWritesThem) {
  const TextBuffer buffer("a\n  éb\nc");
  EXPECT_EQ(offset_of_place(buffer, "2"), 4U);
  EXPECT_EQ(offset_of_place(buffer, " 2:5 "), 6U);
  EXPECT_EQ(offset_of_place(buffer, "2:4"), 4U);
  EXPECT_EQ(offset_of_place(buffer, "99:99"), 9U);
  for (const char* wrong : {"", "x", "-1", "2:x"}) EXPECT_FALSE(offset_of_place(buffer, wrong)) << wrong;
}

}  // namespace
}  // namespace kiln::test
