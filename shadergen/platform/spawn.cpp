#include "shadergen/platform/spawn.hpp"

namespace kiln::platform {
namespace {

class UvCategory final : public std::error_category {
 public:
  [[nodiscard]] const char* name() const noexcept override { return "libuv"; }
  [[nodiscard]] std::string message(int status) const override { return uv_strerror(status); }
};

}  // namespace

tl::unexpected<std::error_code> uv_failure(int status) {
  static const UvCategory category;
  return tl::unexpected(std::error_code(status, category));
}

void close_file(uv_file file) {
  uv_fs_t request;
  uv_fs_close(nullptr, &request, file, nullptr);
  uv_fs_req_cleanup(&request);
}

int spawn(uv_loop_t& loop, uv_process_t& process, const Launch& launch,
          std::span<uv_stdio_container_t> streams, uv_process_options_t options) {
  std::vector<char*> arguments;
  arguments.reserve(launch.arguments.size() + 1);
  for (const std::string& word : launch.arguments) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  options.file = launch.file.c_str();
  options.args = arguments.data();
  options.cwd = launch.folder.empty() ? nullptr : launch.folder.c_str();
  options.flags |= UV_PROCESS_WINDOWS_VERBATIM_ARGUMENTS;
  options.stdio_count = static_cast<int>(streams.size());
  options.stdio = streams.data();
  return uv_spawn(&loop, &process, &options);
}

}  // namespace kiln::platform
