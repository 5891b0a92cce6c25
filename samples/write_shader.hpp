// The command line that the builder's samples share: `PROGRAM OUT.spv`.
#pragma once

#include <cstdio>
#include <fstream>

#include <kiln/shader.hpp>

/// Returns the program's exit code.
inline int write_shader(const kiln::Result<kiln::Shader>& shader, int argc, char** argv) {
  if (argc != 2 || argv[1][0] == '-') {
    std::fprintf(stderr, "usage: %s OUT.spv\n", argv[0]);
    return 2;
  }
  if (!shader) {
    std::fputs(kiln::to_string(shader.error()).c_str(), stderr);
    return 1;
  }
  std::ofstream file(argv[1], std::ios::binary);
  file.write(reinterpret_cast<const char*>(shader->words.data()),
             static_cast<std::streamsize>(shader->words.size() * 4));
  if (file.flush()) return 0;
  std::fprintf(stderr, "%s: error: cannot write the file\n", argv[1]);
  return 1;
}
