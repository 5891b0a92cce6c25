#include "shadergen/platform/paths.hpp"

#include <gtest/gtest.h>

#include <kiln/utf8_path.hpp>

#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

TEST(Paths, ConvertAsTheCompilersOwnLiteralsDo) {
  const std::filesystem::path path = std::filesystem::path(U"é") / U"影\U0001F525";
  EXPECT_EQ(utf8_path("é/影\xF0\x9F\x94\xA5"), path);
  EXPECT_EQ(to_utf8(path), "é/影\xF0\x9F\x94\xA5");
}

TEST(Paths, AreMadeNormalAsTheStandardSays) {
  for (const std::filesystem::path path :
       {"", ".", "a/./b/", "a/..", "../a/../..", "/..", "/a//b/../c", "a/b/.."})
    EXPECT_EQ(platform::normal_path(path), path.lexically_normal()) << path;
}

TEST(Paths, AreMadeRelativeAsTheStandardSays) {
  const std::initializer_list<std::filesystem::path> paths{"/a/b/c", "/a/", "/a/d", "/", "a/b", "a", "../a"};
  for (const std::filesystem::path& path : paths) {
    for (const std::filesystem::path& folder : paths) {
      const bool has_way = path.root_path() == folder.root_path();
      EXPECT_EQ(platform::relative_path(path, folder), has_way ? path.lexically_relative(folder) : "")
          << path << folder;
    }
  }
}

TEST(Paths, HaveOneRealSpellingWhetherOrNotTheFileExists) {
  const TempDir dir;
  dir.write("a/b", "");
  EXPECT_EQ(platform::real_path(dir / "a/../a/./b"), platform::real_path(dir.path()) / "a/b");
  EXPECT_EQ(platform::real_path(dir / "a/./c/d"), platform::real_path(dir.path()) / "a/c/d");
}

TEST(Paths, AreMadeAbsoluteFromTheCurrentFolder) {
  EXPECT_EQ(platform::absolute_path("a/b"), std::filesystem::current_path() / "a/b");
  EXPECT_EQ(platform::absolute_path(""), "");
}

}  // namespace
}  // namespace kiln::test
