#include "shadergen/platform/console.hpp"

#include <cstdio>

#include "shadergen/platform/posix/calls.hpp"

namespace kiln::platform {

Expected<void> write_stream(Stream stream, std::string_view bytes) {
  std::FILE* const file = stream == Stream::output ? stdout : stderr;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size() || std::fflush(file) != 0)
    return system_failure();
  return {};
}

std::size_t read_standard_input(std::span<char> bytes) {
  return std::fread(bytes.data(), 1, bytes.size(), stdin);
}

}  // namespace kiln::platform
