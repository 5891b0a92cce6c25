#include "tools/kiln/lsp/workspace/uri.hpp"

#include <gtest/gtest.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/platform/folders.hpp"

namespace kiln::lsp {
namespace {

std::string path_text(std::string_view uri) { return to_utf8(path_of_uri(uri).value_or("none")); }

TEST(Uri, EscapesWhatIsNotPlain) {
  const std::string drive = platform::is_windows ? "c:" : "";
  const std::string uri =
      std::string(drive.empty() ? "file://" : "file:///c%3A") + "/a%20b/%C3%A9%23%25%3F.frag";
  EXPECT_EQ(uri_of_path(utf8_path(drive + "/a b/é#%?.frag")), uri);
  EXPECT_EQ(path_text(uri), drive + "/a b/é#%?.frag");
}

TEST(Uri, HasItsDriveInLowerCase) {
  EXPECT_EQ(uri_of_path(utf8_path(platform::is_windows ? "C:/A" : "/C:/A")),
            platform::is_windows ? "file:///c%3A/A" : "file:///C%3A/A");
}

TEST(Uri, TakesEachSpellingOfThisMachine) {
  for (const char* uri : {"file:///a/b", "FILE:/a/b", "file://localhost/a/%62"})
    EXPECT_EQ(path_text(uri), "/a/b");
}

TEST(Uri, HasDrivesAndSharesOnlyOnWindows) {
  EXPECT_EQ(path_text("file:///c%3A/a.frag"), platform::is_windows ? "c:/a.frag" : "/c:/a.frag");
  EXPECT_EQ(path_text("file://server/share/a.frag"), platform::is_windows ? "//server/share/a.frag" : "none");
}

TEST(Uri, KeepsAPercentSignThatEscapesNothing) { EXPECT_EQ(path_text("file:///100%/%zz%4"), "/100%/%zz%4"); }

TEST(Uri, OfNoFileHasNoPath) {
  for (const char* uri : {"", "untitled:1", "git:/a.frag", "file:a.frag", "file:///a%00b"})
    EXPECT_EQ(path_text(uri), "none") << uri;
}

}  // namespace
}  // namespace kiln::lsp
