// What only Windows has: drives and shares, locks, scripts for cmd.exe, the console's modes and small stacks.
#include <array>
#include <future>

#include <gtest/gtest.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/platform/console.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/stack.hpp"
#include "shadergen/platform/system.hpp"
#include "tests/shadergen/platform/stand_in.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"
#include "tests/support/windows_lock.hpp"

namespace kiln::test {
namespace {

std::string echoing_script() { return "@\"" + stand_in({}).front() + "\" --stand-in echo %*\r\n"; }

/// Takes 64 KiB of stack for each level.
int descend(int levels) {
  std::array<volatile char, 65536> frame{};
  return levels == 0 ? frame[0] : descend(levels - 1) + 1 + frame[1];
}

TEST(WindowsPaths, KeepTheirShareOrDrive) {
  EXPECT_EQ(to_utf8(platform::normal_path(R"(\\host\share\a\..\..\b)")), "//host/share/b");
  EXPECT_EQ(to_utf8(platform::normal_path(R"(\\?\UNC\host\share\a\.\b)")), "//host/share/a/b");
  EXPECT_EQ(to_utf8(platform::normal_path(R"(\\?\D:\a\b)")), "D:/a/b");
  EXPECT_EQ(to_utf8(platform::absolute_path("//host/share/a")), "//host/share/a");
  EXPECT_EQ(to_utf8(platform::absolute_path("d:/a")), "D:/a");
  EXPECT_EQ(to_utf8(platform::root_of("//host/share/a")), "//host/share/");
  EXPECT_EQ(platform::path_argument("//host/share/a"), R"(\\host\share\a)");
  EXPECT_EQ(platform::path_for_library("//host/share/a"), R"(\\?\UNC\host\share\a)");
}

TEST(WindowsPaths, ThatHaveARootAreJoinedByIt) {
  EXPECT_EQ(to_utf8(platform::joined("C:/a", "//host/share/b")), "//host/share/b");
  EXPECT_EQ(to_utf8(platform::joined("C:/a", "D:/b")), "D:/b");
  EXPECT_EQ(to_utf8(platform::joined("//host/share/a", "/b")), "//host/share/b");
  EXPECT_EQ(to_utf8(platform::joined("//host/share/a", "b")), "//host/share/a/b");
}

TEST(WindowsPaths, AreRelativeInAnyLetterCaseButNotAcrossDrives) {
  EXPECT_EQ(to_utf8(platform::relative_path(utf8_path("c:/Été/Fx/a"), utf8_path("C:\\éTÉ\\"))), "Fx/a");
  EXPECT_EQ(platform::relative_path("D:/a/b", "C:/a"), "");
  EXPECT_EQ(platform::relative_path("//host/one/a", "//host/two"), "");
}

TEST(WindowsPaths, TakeTheLetterCaseOfTheDisk) {
  const TempDir dir;
  dir.write(utf8_path("Lib/Été.glsl"), "");
  EXPECT_EQ(platform::joined_as_on_disk(dir.path(), utf8_path("LIB/éTÉ.GLSL")),
            dir / utf8_path("Lib/Été.glsl"));
  EXPECT_EQ(platform::joined_as_on_disk(dir.path(), "lib/*"), dir / "Lib/*");
  EXPECT_EQ(platform::real_path(dir / "lib/New"), platform::real_path(dir.path()) / "Lib/New");
}

TEST(WindowsLocks, AreWaitedOutByReadersAndWriters) {
  const TempDir dir;
  std::optional<WindowsLock> lock;
  const auto lock_for_a_moment = [&] {
    lock.emplace(dir / "a", GENERIC_WRITE, 0);
    return std::async(std::launch::async, [&] {
      Sleep(50);
      lock.reset();
    });
  };
  dir.write("a", "old");
  std::future<void> released = lock_for_a_moment();
  EXPECT_EQ(must(read_file(dir / "a")), "old");
  released.wait();
  released = lock_for_a_moment();
  must(write_file(dir / "a", "new"));
  EXPECT_EQ(must(read_file(dir / "a")), "new");
}

TEST(WindowsLocks, ThatLastAreNamedAndCostNothing) {
  const TempDir dir;
  const WindowsLock as_fopen_does(dir.write("a", "old"), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE);
  EXPECT_EQ(error_of(write_file(dir / "a", "new")).message,
            "cannot write it: another program has it open and locked");
  EXPECT_EQ(must(read_file(dir / "a")), "old");
  EXPECT_EQ(platform::list_folder(dir.path()).value().size(), 1U);
}

TEST(WindowsScripts, AreFoundByPathextAndNotByTheirBareName) {
  const TempDir dir;
  dir.write("code", "#!/bin/sh");
  dir.write("code.cmd", "");
  EXPECT_EQ(platform::find_program("./code", dir.path()), dir / "code.cmd");
}

TEST(WindowsScripts, GetTheirArgumentsAsText) {
  const TempDir dir;
  const std::string script = to_utf8(dir.write("R&D/tool.cmd", echoing_script()));
  for (const std::string& word : awkward_words)
    EXPECT_EQ(run({script, word, "next"}).output, '[' + word + "]\n[next]\n");
  // Wine's cmd.exe expands a line again and again, so only the spelling can be checked.
  EXPECT_TRUE(
      contains(platform::plan_launch(std::array<std::string, 2>{script, "%A%"}, {}).value().arguments.back(),
               " \"%%cd:~,%A%%cd:~,%\""));
}

TEST(WindowsScripts, AreRefusedAQuoteOrALineBreak) {
  const TempDir dir;
  for (const char* word : {"a\nb", "a\"b"})
    EXPECT_FALSE(
        platform::plan_launch(std::array<std::string, 2>{to_utf8(dir.write("a.bat", "")), word}, {}));
}

TEST(WindowsConsole, ShowsUtf8AndIsLeftAsItWas) {
  FreeConsole();
  const std::array streams{GetStdHandle(STD_OUTPUT_HANDLE), GetStdHandle(STD_ERROR_HANDLE)};
  ASSERT_TRUE(AllocConsole());
  const HANDLE screen = CreateFileW(L"CONOUT$", GENERIC_READ | GENERIC_WRITE,
                                    FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_EXISTING, 0, nullptr);
  SetStdHandle(STD_ERROR_HANDLE, screen);
  const auto settings = [&] {
    DWORD mode = 0;
    GetConsoleMode(screen, &mode);
    return std::pair(mode, GetConsoleOutputCP());
  };
  const auto before = settings();
  EXPECT_TRUE(platform::standard_error_is_terminal());
  EXPECT_TRUE(platform::write_stream(platform::Stream::error, "éЖ\x1b[K"));
  std::wstring shown(2, L'\0');
  DWORD size = 0;
  ReadConsoleOutputCharacterW(screen, shown.data(), 2, {0, 0}, &size);
  EXPECT_EQ(shown, L"éЖ");
  EXPECT_EQ(settings(), before);
  CloseHandle(screen);
  FreeConsole();
  SetStdHandle(STD_OUTPUT_HANDLE, streams[0]);
  SetStdHandle(STD_ERROR_HANDLE, streams[1]);
}

// In a process of its own, since GoogleTest turns them off, and libuv starts only once.
TEST(WindowsCrashReports, StayAsTheHostHadThemOnceLibuvRuns) {
  EXPECT_EQ(run(stand_in({"error-mode"})).output, "0");
}

TEST(WindowsStack, IsDeepOnAThreadOfTheDefaultSize) {
  int depth = 0;
  const auto work = [](void* result) -> DWORD {
    platform::with_deep_stack([&] { *static_cast<int*>(result) = descend(100); });
    EXPECT_THROW(platform::with_deep_stack([] { throw std::runtime_error("passed on"); }),
                 std::runtime_error);
    return 0;
  };
  const HANDLE thread =
      CreateThread(nullptr, 1 << 20, work, &depth, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
  EXPECT_EQ(depth, 100);
}

}  // namespace
}  // namespace kiln::test
