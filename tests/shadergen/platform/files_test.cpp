#include "shadergen/base/files.hpp"

#include <set>

#include <gtest/gtest.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/platform/temporary_folder.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

namespace fs = std::filesystem;

/// Folders end in a slash.
std::set<std::string> names_in(const fs::path& folder) {
  std::set<std::string> names;
  const std::vector<platform::FolderEntry> entries = platform::list_folder(folder).value();
  for (const auto& [path, is_folder] : entries)
    names.insert(to_utf8(path.filename()) + (is_folder ? "/" : ""));
  return names;
}

std::string read_from(const platform::File& file, std::uint64_t offset) {
  std::string bytes(100, '\0');
  bytes.resize(file.read_at(offset, bytes).value());
  return bytes;
}

TEST(File, KeepsItsOldBytesForAReaderWhileItIsReplaced) {
  const TempDir dir;
  std::optional<platform::File> reader = must(open_file(dir.write("game.kpack", "old")));
  must(save_file(dir / "game.kpack", "newer"));
  must(save_file(dir / "game.kpack", "newest"));
  EXPECT_EQ(read_from(*reader, 0), "old");
  EXPECT_EQ(must(read_file(dir / "game.kpack")), "newest");
  reader.reset();
  EXPECT_EQ(names_in(dir.path()), std::set<std::string>{"game.kpack"});
}

TEST(File, ThatIsADraftAppendsAfterAReadAndThenVanishes) {
  const TempDir dir;
  std::optional<platform::File> draft = platform::File::draft(dir.path()).value();
  ASSERT_TRUE(draft->append("abc"));
  char first = 0;
  ASSERT_TRUE(draft->read_at(0, {&first, 1}));
  ASSERT_TRUE(draft->append("def"));
  EXPECT_EQ(read_from(*draft, 1), "bcdef");
  EXPECT_EQ(read_from(*draft, 60), "");
  draft.reset();
  EXPECT_TRUE(names_in(dir.path()).empty());
}

TEST(File, CanBeTouchedByAReader) {
  const TempDir dir;
  const auto start = std::chrono::system_clock::now();
  fs::last_write_time(dir.write("a", "12345"), fs::file_time_type::clock::now() - std::chrono::hours(48));
  const platform::File file = must(open_file(dir / "a"));
  EXPECT_EQ(file.status().size, 5U);
  EXPECT_LT(file.status().modified, start - std::chrono::hours(24));
  file.touch();
  EXPECT_GT(platform::status_of(dir / "a").value().modified, start - std::chrono::hours(1));
}

TEST(File, ThatIsReadOnlyIsNotReplaced) {
  const TempDir dir;
  fs::permissions(dir.write("a", "old"), fs::perms::owner_read);
  EXPECT_EQ(error_of(write_file(dir / "a", "new")).message, "cannot write it: it is read-only");
}

TEST(File, ThatIsADeviceIsWrittenInPlace) {
  const fs::path device = platform::is_windows ? "NUL" : "/dev/null";
  must(write_file(device, "bytes"));
  EXPECT_FALSE(platform::is_plain_file(device));
}

TEST(Folders, OfAnyLengthAndScriptAreMadeListedAndRemoved) {
  const TempDir dir;
  fs::path deep = dir / "top";
  for (int level = 0; level < 5; ++level) deep /= utf8_path("é 影 " + std::string(70, 'x'));
  must(make_folder_for(deep / "inner/a"));
  must(write_file(deep / utf8_path("影.frag"), "text"));
  EXPECT_EQ(must(read_file(deep / "inner/.." / utf8_path("影.frag"))), "text");
  EXPECT_EQ(names_in(deep), (std::set<std::string>{"inner/", "影.frag"}));
  EXPECT_TRUE(platform::is_folder(deep));
  EXPECT_TRUE(platform::is_same_file(platform::real_path(deep), deep / "inner/.."));
  EXPECT_FALSE(platform::is_same_file(deep, deep / "inner"));
  platform::remove_tree(dir / "top");
  EXPECT_TRUE(names_in(dir.path()).empty());
}

TEST(Folders, AreRemovedSinglyOnlyWhenEmpty) {
  const TempDir dir;
  dir.write("a/b", "");
  EXPECT_FALSE(platform::remove_entry(dir / "a").has_value());
  EXPECT_TRUE(platform::remove_entry(dir / "a/b").value());
  EXPECT_FALSE(platform::remove_entry(dir / "a/b").value());
  EXPECT_TRUE(platform::remove_entry(dir / "a").value());
}

TEST(Folders, CannotBeMadeOrListedWhereAFileIs) {
  const TempDir dir;
  EXPECT_FALSE(platform::make_folder(dir.write("a", "") / "b"));
  EXPECT_FALSE(platform::list_folder(dir / "a"));
  EXPECT_FALSE(platform::is_link(dir / "a"));
}

TEST(TemporaryFolder, IsNewAndGoesWithAllThatItHolds) {
  std::optional<platform::TemporaryFolder> folder = platform::TemporaryFolder::make().value();
  const fs::path path = folder->path();
  EXPECT_FALSE(platform::make_private_folder(path));
  must(write_file(path / "a", "text"));
  folder.reset();
  EXPECT_FALSE(platform::is_taken(path));
}

}  // namespace
}  // namespace kiln::test
