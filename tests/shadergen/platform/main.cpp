#include <array>
#include <bit>
#include <csignal>
#include <future>

#include <gtest/gtest.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/platform/console.hpp"
#include "shadergen/platform/stop_signals.hpp"
#include "shadergen/platform/workers.hpp"
#include "tests/shadergen/platform/stand_in.hpp"

#ifdef _WIN32
#include <windows.h>
#endif

namespace kiln::test {
namespace {

void say(std::string_view text) { (void)platform::write_stream(platform::Stream::output, text); }

/// As the user's Ctrl+C does.
void interrupt_self() {
#ifdef _WIN32
  // A console runs this on a new thread in each of its programs. Sent through the console, the event would
  // reach the test too.
  using Routine = DWORD(WINAPI*)(void*);
  const auto routine = std::bit_cast<Routine>(GetProcAddress(GetModuleHandleW(L"kernel32"), "CtrlRoutine"));
  static_assert(CTRL_C_EVENT == 0);
  CloseHandle(CreateThread(nullptr, 0, routine, nullptr, 0, nullptr));
#else
  (void)std::raise(SIGINT);
#endif
}

void save_when_interrupted(const std::filesystem::path& file) {
#ifdef _WIN32
  SetConsoleCtrlHandler(nullptr, FALSE);
#else
  (void)std::signal(SIGINT, SIG_DFL);
#endif
  std::promise<void> heard;
  const platform::StopSignals signals([&] { heard.set_value(); });
  interrupt_self();
  heard.get_future().wait();
  (void)write_file(file, "saved");
}

int act_as(const std::string& part, std::span<const std::string> words) {
  std::array<char, 4096> block{};
  if (part == "echo") say(echoed(words));
  if (part == "variable") say(platform::environment_variable(words[0].c_str()).value_or("unset"));
  if (part == "read") say(read_file(utf8_path(words[0])).value_or("absent"));
  if (part == "write") (void)write_file(utf8_path(words[0]), words[1]);
  if (part == "hang") std::this_thread::sleep_for(std::chrono::hours(1));
  if (part == "interrupted") save_when_interrupted(utf8_path(words[0]));
  if (part == "mirror") {
    while (platform::receive_from_parent(block)) platform::send_to_parent({block.data(), block.size()});
  }
  if (part == "pass-input-on") {
    while (const std::size_t size = platform::read_standard_input(block))
      platform::send_to_parent({block.data(), size});
  }
#ifdef _WIN32
  if (part == "error-mode") {
    SetErrorMode(0);
    if (run(stand_in({"echo"})).fault.empty()) say(std::to_string(GetErrorMode()));
  }
#endif
  if (part != "fail") return 0;
  say(std::string("out\n\x1a\0\xff\r\n", 9));
  (void)platform::write_stream(platform::Stream::error, "error\n");
  return 7;
}

}  // namespace
}  // namespace kiln::test

int main(int argc, char** argv) {
  const std::vector<std::string> words = kiln::platform::program_arguments(argc, argv);
  if (words.size() > 2 && words[1] == "--stand-in")
    return kiln::test::act_as(words[2], std::span(words).subspan(3));
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
