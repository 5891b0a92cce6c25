#include "shadergen/platform/this_program.hpp"

#include <uv.h>

#include <kiln/utf8_path.hpp>

namespace kiln::platform {

std::filesystem::path executable_path() {
  // The longest path of Windows, in UTF-8.
  std::string text(std::size_t{3} << 15, '\0');
  std::size_t size = text.size();
  return uv_exepath(text.data(), &size) == 0 ? utf8_path({text.data(), size}) : std::filesystem::path();
}

std::optional<std::string> environment_variable(const char* name) {
  std::string value(1, '\0');
  std::size_t size = value.size();
  int status = 0;
  while ((status = uv_os_getenv(name, value.data(), &size)) == UV_ENOBUFS) value.resize(size);
  if (status != 0) return std::nullopt;
  value.resize(size);
  return value;
}

}  // namespace kiln::platform
