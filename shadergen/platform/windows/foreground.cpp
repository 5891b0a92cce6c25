#include "shadergen/platform/foreground.hpp"

#include <array>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "shadergen/platform/paths.hpp"
#include "shadergen/platform/spawn.hpp"

namespace kiln::platform {
namespace {

/// The console sends Ctrl+C to the program as well, which decides what comes of it.
void outlive_interrupt(int signal) { std::signal(signal, outlive_interrupt); }

/// This process's own, with `variables` in place of any of the same names. Letter case is no part of a name.
std::vector<std::string> environment_with(const Variables& variables) {
  std::vector<std::string> entries;
  for (const auto& [name, value] : variables) entries.push_back(name + '=' + value);
  uv_env_item_t* items = nullptr;
  int count = 0;
  if (uv_os_environ(&items, &count) != 0) return entries;
  for (int at = 0; at < count; ++at) {
    bool is_replaced = false;
    for (const auto& variable : variables)
      is_replaced |= _stricmp(variable.first.c_str(), items[at].name) == 0;
    if (!is_replaced) entries.push_back(std::string(items[at].name) + '=' + items[at].value);
  }
  uv_os_free_environ(items, count);
  return entries;
}

std::vector<char*> null_terminated(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// libuv puts the child in a job, which ends it with this process.
Expected<ProgramEnd> spawn_and_wait(const ForegroundDesc& desc, const Variables& variables) {
  std::vector<std::string> command = desc.command;
  command.front() = path_argument(desc.program);
  const Expected<Launch> launch = plan_launch(command, {});
  if (!launch) return tl::unexpected(launch.error());
  const std::vector<std::string> entries = environment_with(variables);
  std::vector<char*> environment = null_terminated(entries);
  std::array streams{inherited(0), inherited(1), inherited(2)};
  const uv_process_options_t options{
      .exit_cb = [](uv_process_t* child, std::int64_t code,
                    int /*signal*/) { static_cast<ProgramEnd*>(child->data)->exit_code = code; },
      .env = environment.data()};

  uv_loop_t loop{};
  if (start_loop(loop) != 0) return tl::unexpected(std::make_error_code(std::errc::not_enough_memory));
  ProgramEnd end;
  uv_process_t process{};
  const int status = spawn(loop, process, *launch, streams, options);
  process.data = &end;
  if (status == 0) uv_run(&loop, UV_RUN_DEFAULT);
  uv_close(as_handle(&process), nullptr);
  uv_run(&loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop);
  if (status == 0) return end;
  return uv_failure(status);
}

}  // namespace

Expected<ProgramEnd> run_in_foreground(const ForegroundDesc& desc) {
  const Variables variables = desc.variables(desc.companion != nullptr ? desc.companion->open() : "");
  std::signal(SIGINT, outlive_interrupt);
  std::signal(SIGBREAK, outlive_interrupt);
  if (desc.companion == nullptr) return spawn_and_wait(desc, variables);

  Expected<ProgramEnd> end;
  std::thread waiter([&] {
    end = spawn_and_wait(desc, variables);
    desc.companion->end();
  });
  desc.companion->run();
  waiter.join();
  desc.companion->close();
  return end;
}

void exit_like(ProgramEnd end) { std::exit(static_cast<int>(end.exit_code)); }

}  // namespace kiln::platform
