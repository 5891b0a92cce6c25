#include "shadergen/base/excerpt.hpp"

#include <regex>

#include <gtest/gtest.h>

namespace kiln {
namespace {

std::string excerpt_at(std::string_view line, std::string_view part) {
  Diagnostic diagnostic{.line = 7};
  mark_columns(diagnostic, line, line.find(part), line.find(part) + part.size());
  return excerpt_of(diagnostic);
}

TEST(Excerpt, UnderlinesTheRange) {
  EXPECT_EQ(excerpt_at("a = oops;", "oops"),
            "    7 | a = oops;\n"
            "      |     ^~~~\n");
}

TEST(Excerpt, IsEmptyWithoutAColumn) { EXPECT_EQ(excerpt_of({.line = 3, .source_line = "a"}), ""); }

TEST(Excerpt, StaysAlignedAfterTabs) {
  EXPECT_EQ(excerpt_at("\ta\t= b;", "b"),
            "    7 |     a   = b;\n"
            "      |           ^\n");
}

TEST(Excerpt, CountsTheCellsOfAccentsAndWideCharacters) {
  EXPECT_EQ(excerpt_at("/*é光e\u0301*/ b", "b"),
            "    7 | /*é光e\u0301*/ b\n"
            "      |          ^\n");
}

TEST(Excerpt, SpellsOutWhatATerminalWouldObeyOrHide) {
  EXPECT_EQ(excerpt_at("\x1b[2J\xFF a\u200B", "\u200B"),
            "    7 | <U+001B>[2J<FF> a<U+200B>\n"
            "      |                  ^~~~~~~~\n");
}

TEST(Excerpt, PointsPastTheEndOfTheLine) {
  Diagnostic diagnostic{.line = 123456};
  mark_columns(diagnostic, "a = 1", 5, 5);
  EXPECT_EQ(excerpt_of(diagnostic),
            "123456 | a = 1\n"
            "       |      ^\n");
}

TEST(Excerpt, ShowsPartOfALongLine) {
  const std::string text = excerpt_at(std::string(5000, 'a') + " oops " + std::string(5000, 'b'), "oops");
  const std::size_t second = text.find('\n') + 1;
  EXPECT_LT(second, 140);
  EXPECT_EQ(text.find("oops"), text.find("^~~~\n") - second);
  EXPECT_TRUE(text.starts_with("    7 | ...a") && text.substr(0, second).ends_with("b...\n")) << text;
}

TEST(Excerpt, IsNoMessageToABuildTool) {
  // MSBuild's, VS Code's for GCC, and CTest's, loosely.
  const std::regex message(R"((error|warning)[^:]*:|:\d+:)", std::regex::icase);
  for (const char* line : {"x = ok ? Error : 0.0;", "x; // a.c:3: warning: b", "x = a ? b ? 1 :2: 3;"}) {
    EXPECT_TRUE(std::regex_search(line, message));
    EXPECT_FALSE(std::regex_search(excerpt_at(line, "x"), message)) << line;
  }
}

TEST(Printable, KeepsLinesAndSpellsOutEscapes) {
  EXPECT_EQ(printable("a\r\n\té\x1b[0m\r"), "a\n\té<U+001B>[0m<U+000D>");
}

TEST(MarkWordInFile, CountsFromAfterAByteOrderMarkAndLeavesOutTheCarriageReturn) {
  Diagnostic diagnostic;
  mark_word_in_file(diagnostic, "\xEF\xBB\xBF{ tru }\r\n", 6);
  EXPECT_EQ(diagnostic, (Diagnostic{.line = 1, .column = 3, .end_column = 6, .source_line = "{ tru }"}));
}

}  // namespace
}  // namespace kiln
