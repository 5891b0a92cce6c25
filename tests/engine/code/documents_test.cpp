// Files as the editor holds and colours them.
#include "engine/ui/inspector/documents.hpp"

#include <gtest/gtest.h>

#include "shadergen/base/files.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

using namespace inspector;

struct Editing : testing::Test {
  TextFile open(std::string_view bytes) { return {runtime.files(), dir.write("a.frag", bytes)}; }
  [[nodiscard]] std::string on_disk() const { return must(read_file(dir / "a.frag")); }

  TempDir dir;
  Runtime runtime{{.watch_files = false}};
};

TEST_F(Editing, ASaveKeepsEveryOtherByte) {
  for (const std::string start : {"a\nb\n", "\uFEFFa\r\nb\r\n", "a\r\nb\n", "a\rb", "caf\xE9\n", "🔥𝑥\n"}) {
    TextFile document = open(start);
    document.editor.move(Motion::text_end, false);
    document.editor.replace(document.editor.selection().range(), "z");
    document.preview();
    EXPECT_EQ(on_disk(), start);
    must(document.save());
    EXPECT_EQ(on_disk(), start + "z");
    EXPECT_FALSE(document.is_unsaved());
  }
}

TEST_F(Editing, AChangeOnDiskLosesNeitherText) {
  TextFile document = open("one");
  dir.write("a.frag", "two");
  document.follow_disk();
  EXPECT_EQ(document.editor.text(), "two");

  document.editor.replace({0, 3}, "mine");
  dir.write("a.frag", "theirs");
  EXPECT_EQ(error_of(document.save()).code, "file-changed");
  EXPECT_EQ(document.editor.text() + on_disk(), "minetheirs");
  document.keep_mine();
  must(document.save());
  EXPECT_EQ(on_disk(), "mine");

  document.editor.replace({}, "more ");
  dir.write("a.frag", "again");
  document.follow_disk();
  document.revert();
  EXPECT_EQ(document.editor.text(), "again");
  EXPECT_FALSE(document.is_unsaved() || document.has_conflict());
}

TEST_F(Editing, ARevertCanBeUndone) {
  TextFile document = open("one");
  document.editor.replace({}, "an hour's work ");
  document.revert();
  document.editor.undo();
  must(document.save());
  EXPECT_EQ(on_disk(), "an hour's work one");
}

/// A letter for each byte: the first of its lexeme's kind, or a dot where that is plain.
std::string kinds_of(Highlighter& highlighter, const TextBuffer& buffer, std::size_t line) {
  std::string kinds;
  for (const detail::Lexeme& lexeme : highlighter.lexemes_of(buffer, line))
    kinds.append(lexeme.text.size(), ".ktncds"[static_cast<std::size_t>(lexeme.kind)]);
  return kinds;
}

TEST(Colours, OfTomlTellKeysFromValuesAndComments) {
  Highlighter highlighter("KILN.TOML");
  const TextBuffer buffer("[[passes]] # a\na.b = [-1.5, true, \"#\\\"\"]\n[1]");
  EXPECT_EQ(kinds_of(highlighter, buffer, 0), "kkkkkkkkkkkccc");
  EXPECT_EQ(kinds_of(highlighter, buffer, 1), "ttt....nnnn..kkkk..sssss.");
  EXPECT_EQ(kinds_of(highlighter, buffer, 2), ".n.");
}

TEST(Colours, OfTomlCarryAStringOverLines) {
  Highlighter highlighter("kiln.toml");
  const TextBuffer buffer("a = '''\n# b\n''' # c");
  EXPECT_EQ(kinds_of(highlighter, buffer, 2), "sss.ccc");
  EXPECT_EQ(kinds_of(highlighter, buffer, 1), "sss");
}

TEST(Colours, FollowABlockCommentThatIsOpenedAbove) {
  Highlighter highlighter("a.frag");
  TextBuffer buffer("\nif\n*/if");
  EXPECT_EQ(kinds_of(highlighter, buffer, 1), "kk");
  buffer.replace({}, "/*");
  EXPECT_EQ(kinds_of(highlighter, buffer, 1), "cc");
  EXPECT_EQ(kinds_of(highlighter, buffer, 2), "cckk");
}

}  // namespace
}  // namespace kiln::test
