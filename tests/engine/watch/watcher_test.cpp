// The ways in which editors and version control change files, as the system reports them.
#include "engine/watch/watcher.hpp"

#include <condition_variable>

#include <gtest/gtest.h>

#include "shadergen/base/files.hpp"
#include "shadergen/platform/folders.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

#ifdef _WIN32
#include "tests/support/windows_lock.hpp"
#endif

namespace kiln::test {
namespace {

namespace fs = std::filesystem;

class Watching : public testing::Test {
 protected:
  /// Each call makes a new dependant.
  watch::Watcher::Dependant follow(const fs::path& file) {
    watch::Watcher::Trail trail;
    must(watcher_.watch(++last_, file, trail));
    return last_;
  }

  /// It gives up only when something is surely wrong.
  bool hears(watch::Watcher::Dependant dependant) {
    std::unique_lock lock(mutex_);
    return news_.wait_for(lock, std::chrono::minutes(1), [&] { return heard_.contains(dependant); });
  }

  bool has_heard(watch::Watcher::Dependant dependant) {
    const std::lock_guard lock(mutex_);
    return heard_.contains(dependant);
  }

  const TempDir dir;

 private:
  std::mutex mutex_;
  std::condition_variable news_;
  std::set<watch::Watcher::Dependant> heard_;
  watch::Watcher::Dependant last_ = 0;
  watch::Watcher watcher_{[this](const std::vector<watch::Watcher::Dependant>& dependants) {
    const std::lock_guard lock(mutex_);
    heard_.insert(dependants.begin(), dependants.end());
    news_.notify_all();
  }};
};

TEST_F(Watching, HearsASaveButNotThoseOfNeighbours) {
  const auto untouched = follow(dir.write("fx/a.frag", "old"));
  const auto saved = follow(dir / "fx/b.frag");
  dir.write("fx/c.frag", "new");
  must(read_file(dir / "fx/a.frag"));
  dir.write("fx/b.frag", "new");
  EXPECT_TRUE(hears(saved));
  EXPECT_FALSE(has_heard(untouched));
}

TEST_F(Watching, HearsAFileComeBackThatWasRenamedAway) {
  const auto before = follow(dir.write("a.frag", "old"));
  fs::rename(dir / "a.frag", dir / "a.frag~");
  ASSERT_TRUE(hears(before));
  const auto meanwhile = follow(dir / "a.frag");
  fs::rename(dir.write("a.tmp", "new"), dir / "a.frag");
  EXPECT_TRUE(hears(meanwhile));
}

TEST_F(Watching, FollowsAFolderThatIsRenamedOrDeletedAndMadeAgain) {
  const auto first = follow(dir.write("fx/a.frag", "1"));
  fs::rename(dir / "fx", dir / "old");
  ASSERT_TRUE(hears(first));
  const auto second = follow(dir.write("fx/a.frag", "2"));
  platform::remove_tree(dir / "fx");
  ASSERT_TRUE(hears(second));
  const auto third = follow(dir / "fx/a.frag");
  dir.write("fx/a.frag", "3");
  EXPECT_TRUE(hears(third));
}

TEST_F(Watching, HearsASaveInAFolderOfAnyLengthAndScript) {
  fs::path file = dir.path();
  for (int level = 0; level < 5; ++level) file /= utf8_path("é 影 " + std::string(70, 'x'));
  must(make_folder_for(file /= utf8_path("影.frag")));
  const auto dependant = follow(file);
  must(write_file(file, "new"));
  EXPECT_TRUE(hears(dependant));
}

#ifdef _WIN32
TEST_F(Watching, HearsAFileThatIsNamedInAnotherLetterCase) {
  dir.write("Lib/other", "");
  const auto dependant = follow(dir / utf8_path("LIB/été.glsl"));
  dir.write(utf8_path("Lib/Été.GLSL"), "new");
  EXPECT_TRUE(hears(dependant));
}

TEST_F(Watching, HearsReplaceFile) {
  const auto dependant = follow(dir.write("a.frag", "old"));
  ASSERT_TRUE(ReplaceFileW((dir / "a.frag").c_str(), dir.write("a.tmp", "new").c_str(), nullptr, 0, nullptr,
                           nullptr));
  EXPECT_TRUE(hears(dependant));
}

TEST_F(Watching, HearsThatALockHasEnded) {
  std::optional<WindowsLock> lock(std::in_place, dir.write("a.frag", "new"), GENERIC_WRITE, 0);
  const auto dependant = follow(dir / "a.frag");
  lock.reset();
  EXPECT_TRUE(hears(dependant));
}
#endif

}  // namespace
}  // namespace kiln::test
