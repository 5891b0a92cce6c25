#include <gtest/gtest.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/system.hpp"
#include "shadergen/platform/workers.hpp"
#include "tests/shadergen/platform/stand_in.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

std::string every_byte(std::size_t size) {
  std::string bytes(size, '\0');
  for (std::size_t at = 0; at < size; ++at) bytes[at] = static_cast<char>(at * 7 / 3);
  return bytes;
}

std::string end_of(platform::Worker& worker, platform::WorkerGroup& group) {
  while (!worker.end()) group.wait(std::chrono::minutes(1));
  return *worker.end();
}

std::string answer_of(const std::string& part, const std::string& request) {
  platform::WorkerGroup group;
  platform::Worker worker = platform::Worker::start(group, stand_in({part})).value();
  worker.send(request);
  while (worker.received().size() < request.size() && !worker.end()) group.wait(std::chrono::minutes(1));
  worker.finish_sending();
  EXPECT_EQ(end_of(worker, group), "exited with code 0");
  return worker.received();
}

TEST(Programs, GetTheirArgumentsAsText) {
  std::vector<std::string> words = awkward_words;
  words.insert(words.end(), {"a\"b", "\\\"", "%PATH%", "two\nlines"});
  std::vector<std::string> command = stand_in({"echo"});
  command.insert(command.end(), words.begin(), words.end());
  EXPECT_EQ(run(command).output, echoed(words));
}

TEST(Programs, GiveTheirExitCodeAndBothStreamsUnaltered) {
  const platform::ProcessEnd end = run(stand_in({"fail"}));
  EXPECT_EQ(end.fault, "exited with code 7");
  EXPECT_EQ(end.output, std::string("out\n\x1a\0\xff\r\nerror\n", 15));
}

TEST(Programs, ReadTheirInputUnaltered) {
  EXPECT_TRUE(answer_of("pass-input-on", every_byte(4096)) == every_byte(4096));
}

TEST(Programs, RunInTheirFolder) {
  const TempDir dir;
  const std::filesystem::path file = dir.write(utf8_path("影 x/a"), "here");
  EXPECT_EQ(run(stand_in({"read", "a"}), file.parent_path()).output, "here");
}

TEST(Programs, InheritVariablesInUtf8) {
  platform::set_environment("KILN_TEST_WORD", "é影");
  EXPECT_EQ(run(stand_in({"variable", "KILN_TEST_WORD"})).output, "é影");
  EXPECT_EQ(run(stand_in({"variable", "KILN_TEST_ABSENT"})).output, "unset");
}

TEST(Programs, AreStoppedAtTheirLimit) {
  EXPECT_EQ(platform::run_process(stand_in({"hang"}), {}, std::chrono::seconds(0)).value().fault,
            "was stopped after 0 seconds");
}

TEST(Programs, AreFoundOnThePathByTheirBareName) {
  const std::string before = platform::environment_variable("PATH").value();
  const std::filesystem::path self = platform::executable_path();
  platform::set_environment("PATH", platform::path_argument(self.parent_path()).c_str());
  EXPECT_EQ(platform::find_program(to_utf8(self.stem()), {}), self);
  EXPECT_EQ(platform::run_process(std::vector<std::string>{"absent"}, {}, {}).error(),
            std::errc::no_such_file_or_directory);
  platform::set_environment("PATH", before.c_str());
}

TEST(Programs, CanBeLeftToRun) {
  const TempDir dir;
  ASSERT_TRUE(platform::start_process(stand_in({"write", to_utf8(dir / "a"), "a \"b\" & c"})));
  while (!platform::is_present(dir / "a")) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_EQ(must(read_file(dir / "a")), "a \"b\" & c");
}

TEST(StopSignals, LetAProgramSaveAndThenEndIt) {
  const TempDir dir;
  EXPECT_EQ(run(stand_in({"interrupted", to_utf8(dir / "work")})).fault,
            platform::is_windows ? "was ended by exception 0xc000013a" : "was ended by signal 2 (Interrupt)");
  EXPECT_EQ(must(read_file(dir / "work")), "saved");
}

TEST(Workers, ExchangeMoreThanAPipeHolds) {
  EXPECT_TRUE(answer_of("mirror", every_byte(1 << 20)) == every_byte(1 << 20));
}

TEST(Workers, ThatHaveDiedCanStillBeWrittenTo) {
  platform::WorkerGroup group;
  platform::Worker worker = platform::Worker::start(group, stand_in({"nothing"})).value();
  end_of(worker, group);
  worker.send(every_byte(1 << 20));
  group.wait({});
  EXPECT_EQ(worker.end(), "exited with code 0");
}

TEST(Workers, ThatHangDoNotHoldUpAWaitOrTheirOwner) {
  platform::WorkerGroup group;
  const platform::Worker worker = platform::Worker::start(group, stand_in({"hang"})).value();
  group.wait(std::chrono::milliseconds(1));
  EXPECT_FALSE(worker.end());
}

TEST(System, KnowsTheMachineAndTheUser) {
  EXPECT_GE(platform::usable_cores(), 1U);
  EXPECT_LE(platform::usable_cores(), std::thread::hardware_concurrency());
  EXPECT_NE(platform::build_ids(), "");
  EXPECT_TRUE(platform::is_folder(platform::system_folder()));
  std::tm date = platform::local_time(1'700'000'000);
  EXPECT_EQ(std::mktime(&date), 1'700'000'000);
}

TEST(System, KeepsCachesAndStateWhereTheUserSays) {
  for (const char* name : {"XDG_CACHE_HOME", "XDG_STATE_HOME", "LOCALAPPDATA"})
    platform::set_environment(name, "/é影");
  EXPECT_EQ(to_utf8(platform::user_cache_folder()), "/é影");
  EXPECT_EQ(to_utf8(platform::user_state_folder()), "/é影");
}

}  // namespace
}  // namespace kiln::test
