#include "shadergen/base/files.hpp"

#include <gtest/gtest.h>

#include <kiln/utf8_path.hpp>

#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

namespace fs = std::filesystem;

TEST(Files, WritingReplacesTheFileAndLeavesNothingBeside) {
  const TempDir dir;
  const std::string bytes("a\0\r\n\xff", 5);
  must(write_file(dir.write("out", "old and longer"), bytes));
  EXPECT_EQ(must(read_file(dir / "out")), bytes);
  EXPECT_EQ(std::distance(fs::directory_iterator(dir.path()), {}), 1);
}

#ifndef _WIN32
TEST(Files, WritingGoesThroughASymbolicLink) {
  const TempDir dir;
  fs::create_symlink(dir.write("real", "old"), dir / "link");
  must(write_file(dir / "link", "new"));
  EXPECT_TRUE(fs::is_symlink(dir / "link"));
  EXPECT_EQ(must(read_file(dir / "real")), "new");
}
#endif

TEST(Files, EachFailureHasItsCodeAndNamesTheFile) {
  const TempDir dir;
  fs::resize_file(dir.write("huge", ""), max_file_size + 1);
  EXPECT_EQ(error_of(read_file(dir / "huge")).code, "file-too-large");
  EXPECT_EQ(error_of(read_file(dir.path())).code, "file-unreadable");
  EXPECT_EQ(error_of(write_file(dir / "no/folder", "x")).code, "file-unwritable");
  EXPECT_EQ(to_string(error_of(read_file(dir / "absent"))),
            to_utf8(dir / "absent") + ": error: no such file");
}

}  // namespace
}  // namespace kiln::test
