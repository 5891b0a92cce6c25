// Branch switches, links, floods of events and a disk that refuses a save.
#include <condition_variable>
#include <csignal>
#include <fstream>

#include <sys/resource.h>
#include <unistd.h>

#include "engine/watch/watcher.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/platform/process.hpp"
#include "tests/engine/runtime/host.hpp"

namespace kiln::test {
namespace {

namespace fs = std::filesystem;

/// Without the user's settings, or those of a repository whose hook runs the tests.
void git(const TempDir& dir, std::vector<std::string> words) {
  words.insert(words.begin(), {"env", "-i", platform::find_program("git", {}).value().string(), "-c",
                               "user.name=a", "-c", "user.email=a@b"});
  const platform::ProcessEnd end = platform::run_process(words, dir.path(), std::chrono::minutes(1)).value();
  ASSERT_EQ(end.fault, "") << end.output;
}

void commit_as(const TempDir& dir, const std::string& branch) {
  git(dir, {"checkout", "-b", branch});
  git(dir, {"add", "--all"});
  git(dir, {"commit", "--message", branch});
}

void relink(const fs::path& link, const fs::path& target) {
  fs::create_symlink(target, link.string() + ".new");
  fs::rename(link.string() + ".new", link);
}

std::string value_header(int value) { return "#define VALUE " + std::to_string(value) + ".0\n"; }

const std::string shows_value = red_shader("VALUE", "#include \"lib/value.glsl\"");

/// The branches "1" and "2" show their names, the second through a linked folder. "none" has no shader.
class Branches : public testing::Test {
 protected:
  Branches() {
    git(host_.dir, {"init"});
    host_.dir.write("README", "Shaders");
    commit_as(host_.dir, "none");
    host_.dir.write("fx/a.frag", shows_value);
    host_.dir.write("fx/lib/value.glsl", value_header(1));
    commit_as(host_.dir, "1");
    fs::remove_all(host_.dir / "fx/lib");
    host_.dir.write("common/value.glsl", value_header(2));
    fs::create_directory_symlink("../common", host_.dir / "fx/lib");
    commit_as(host_.dir, "2");
  }
  ~Branches() override { fs::current_path(start_); }

  Pipeline load_from_within() {
    fs::current_path(host_.dir / "fx");
    const Pipeline pipeline =
        host_.runtime.graphics({.stages = {"a.frag"}, .colour_formats = {Host::format}});
    EXPECT_TRUE(host_.shows(pipeline, 2));
    return pipeline;
  }

  bool is_missing(Pipeline pipeline) {
    return contains(to_string(host_.status(pipeline).diagnostics), "no such file");
  }

  void switch_about(Pipeline pipeline) {
    for (const int value : {1, 2, 1}) {
      if (value == 2) {
        git(host_.dir, {"checkout", "--force", "none"});
        EXPECT_TRUE(host_.until(pipeline, [&] { return is_missing(pipeline); }));
      }
      git(host_.dir, {"checkout", "--force", std::to_string(value)});
      ASSERT_TRUE(host_.shows(pipeline, static_cast<float>(value)));
      host_.dir.write("fx/lib/value.glsl", value_header(-value));
      ASSERT_TRUE(host_.shows(pipeline, static_cast<float>(-value)));
    }
  }

  fs::path start_ = fs::current_path();
  Host host_;
};

TEST_F(Branches, AreFollowedAndSoAreTheSavesAfterASwitch) { switch_about(host_.load("fx/a.frag")); }

TEST_F(Branches, AreFollowedFromWithinAFolderThatTheyDelete) {
  host_.runtime.files().follow_current_folder();
  switch_about(load_from_within());
}

TEST_F(Branches, LeaveAHostInTheFolderThatItChose) {
  const Pipeline pipeline = load_from_within();
  git(host_.dir, {"checkout", "--force", "none"});
  git(host_.dir, {"checkout", "--force", "1"});
  EXPECT_TRUE(host_.until(pipeline, [&] { return is_missing(pipeline); }));
  std::error_code deleted;
  EXPECT_EQ(fs::current_path(deleted), fs::path());
}

TEST_F(Branches, DoNotKeepAnEditFromBeingSaved) {
  git(host_.dir, {"checkout", "none"});
  must(host_.runtime.files().write(host_.dir / "fx/a.frag", "mine"));
  EXPECT_EQ(must(read_file(host_.dir / "fx/a.frag")), "mine");
}

TEST(Folders, OneFarAboveIsRenamedAndPutBackOrSwapped) {
  Host host;
  for (const int value : {1, 2}) {
    host.dir.write(std::to_string(value) + "/deep/fx/a.frag", shows_value);
    host.dir.write(std::to_string(value) + "/deep/fx/lib/value.glsl", value_header(value));
  }
  const Pipeline pipeline = host.load("1/deep/fx/a.frag");
  fs::rename(host.dir / "1", host.dir / "away");
  EXPECT_EQ(host.complaint(pipeline).code, "file-missing");
  host.dir.write("away/deep/fx/lib/value.glsl", value_header(3));
  fs::rename(host.dir / "away", host.dir / "1");
  EXPECT_TRUE(host.shows(pipeline, 3));

  fs::rename(host.dir / "1", host.dir / "away");
  fs::rename(host.dir / "2", host.dir / "1");
  EXPECT_TRUE(host.shows(pipeline, 2));
  host.dir.write("1/deep/fx/lib/value.glsl", value_header(4));
  EXPECT_TRUE(host.shows(pipeline, 4));
}

TEST(Links, ToFilesAndFoldersAreFollowedAsTheyTurn) {
  Host host;
  host.dir.write("one/value.glsl", value_header(1));
  host.dir.write("two.glsl", value_header(2));
  relink(host.dir / "lib", "one");
  const Pipeline pipeline = host.load("a.frag", shows_value);
  fs::create_directory(host.dir / "other");
  relink(host.dir / "other/value.glsl", "../two.glsl");
  relink(host.dir / "lib", "other");
  EXPECT_TRUE(host.shows(pipeline, 2));

  relink(host.dir / "other/value.glsl", "../lib/value.glsl");
  EXPECT_TRUE(contains(host.complaint(pipeline).message, "symbolic links"));
  relink(host.dir / "other/value.glsl", "../not/yet.glsl");
  host.dir.write("not/yet.glsl", value_header(3));
  EXPECT_TRUE(host.shows(pipeline, 3));
}

TEST(Links, APreviewEndsEvenIfItsLinkHasTurnedSince) {
  Host host;
  host.dir.write("1.frag", red_shader("1.0"));
  host.dir.write("2.frag", red_shader("2.0"));
  relink(host.dir / "a.frag", "1.frag");
  const Pipeline pipeline = host.load("a.frag");
  host.runtime.files().preview(host.dir / "a.frag", red_shader("3.0"));
  EXPECT_TRUE(host.shows(pipeline, 3));
  relink(host.dir / "a.frag", "2.frag");
  host.runtime.files().preview(host.dir / "a.frag", std::nullopt);
  EXPECT_TRUE(host.shows(pipeline, 2));
  relink(host.dir / "a.frag", "1.frag");
  EXPECT_TRUE(host.shows(pipeline, 1));
}

/// While it lasts, no file can grow.
class FullDisk {
 public:
  FullDisk() {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit none{0, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &none);
  }
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit before_{};
  void (*handler_)(int) = std::signal(SIGXFSZ, SIG_IGN);
};

TEST(FullDisks, LeaveASourceAndThePipelineCacheAsTheyWere) {
  const TempDir dir;
  const fs::path cache = dir / "not/yet/cache";
  Diagnostics log;
  const auto with_cache = [&](RuntimeDesc& desc) {
    desc.pipeline_cache = cache;
    desc.log = [&](const Diagnostic& message) { log.push_back(message); };
  };
  {
    const Host first(with_cache);
  }
  const std::string cached = must(read_file(cache));
  const fs::path source = dir.write("a.frag", "earlier");
  Result<void> saved;
  {
    std::optional<FullDisk> full;
    Host second(with_cache);
    full.emplace();
    saved = second.runtime.files().write(source, "later");
  }
  EXPECT_EQ(error_of(saved).code, "file-unwritable");
  EXPECT_EQ(must(read_file(source)), "earlier");
  EXPECT_EQ(log.at(0).file, cache);
  EXPECT_EQ(must(read_file(cache)), cached);
}

/// A watcher whose thread can be held up, as by a debugger.
class Listening : public testing::Test {
 protected:
  void watch(watch::Watcher::Dependant dependant, const fs::path& name) {
    watch::Watcher::Trail trail;
    must(watcher_.watch(dependant, dir_ / name, trail));
  }

  void hold(bool held) {
    const std::lock_guard lock(mutex_);
    held_ = held;
    news_.notify_all();
  }

  bool hears(watch::Watcher::Dependant dependant) {
    std::unique_lock lock(mutex_);
    return news_.wait_for(lock, std::chrono::minutes(1), [&] { return heard_.erase(dependant) != 0; });
  }

  static std::size_t watches_in_use() {
    std::size_t count = 0;
    for (const fs::directory_entry& descriptor : fs::directory_iterator("/proc/self/fdinfo")) {
      std::ifstream lines(descriptor.path());
      for (std::string line; std::getline(lines, line);) count += line.starts_with("inotify wd:") ? 1 : 0;
    }
    return count;
  }

  TempDir dir_;
  std::mutex mutex_;
  std::condition_variable news_;
  std::set<watch::Watcher::Dependant> heard_;
  bool held_ = false;
  watch::Watcher watcher_{[this](const std::vector<watch::Watcher::Dependant>& dependants) {
    std::unique_lock lock(mutex_);
    heard_.insert(dependants.begin(), dependants.end());
    news_.notify_all();
    news_.wait(lock, [&] { return !held_; });
  }};
};

TEST_F(Listening, AChangeThatAFullQueueDropsIsStillHeard) {
  std::ofstream noise[] = {std::ofstream(dir_.write("busy/x", "")), std::ofstream(dir_.write("busy/y", ""))};
  dir_.write("quiet/a", "");
  watch(1, "busy/a");
  watch(2, "quiet/a");
  hold(true);
  dir_.write("busy/a", "");
  EXPECT_TRUE(hears(1));

  // The flood comes from a folder whose watch is about to end. Equal events in a row would count as one.
  fs::rename(dir_ / "busy", dir_ / "renamed");
  int queue_length = 16384;
  std::ifstream("/proc/sys/fs/inotify/max_queued_events") >> queue_length;
  for (int event = 0; event <= queue_length; ++event) noise[event % 2] << '.' << std::flush;
  fs::rename(dir_ / "quiet", dir_ / "old");
  dir_.write("quiet/a", "");
  hold(false);
  ASSERT_TRUE(hears(2));

  watch(3, "quiet/b");
  dir_.write("quiet/b", "");
  EXPECT_TRUE(hears(3)) << "the new folder is watched, and not the old one";
}

TEST_F(Listening, WatchesAreGivenBack) {
  dir_.write("kept/a", "");
  dir_.write("left/deep/a", "");
  watch(1, "kept/a");
  const std::size_t before = watches_in_use();
  watch(2, "left/deep/a");
  watch(2, "kept/b");
  EXPECT_EQ(watches_in_use(), before + 2);
  watcher_.keep_only(2, {});
  watch(3, "kept/c");
  EXPECT_EQ(watches_in_use(), before);
  dir_.write("kept/a", "");
  EXPECT_TRUE(hears(1));
}

TEST(Daemons, MayWatchWithStandardInputClosed) {
  const TempDir dir;
  const int input = dup(STDIN_FILENO);
  close(STDIN_FILENO);
  watch::Watcher::Trail trail;
  EXPECT_TRUE(watch::Watcher([](const auto&) {}).watch(1, dir / "a", trail));
  dup2(input, STDIN_FILENO);
  close(input);
}

}  // namespace
}  // namespace kiln::test
