// Compiles the fragment shader that each line of its input names, and prints how many milliseconds that took.
#include <chrono>
#include <iostream>

#include <kiln/utf8_path.hpp>

#include "tools/bench/plain_glslang.hpp"

int main() {
  glslang::InitializeProcess();
  for (std::string line; std::getline(std::cin, line);) {
    const auto start = std::chrono::steady_clock::now();
    kiln::bench::run_glslang(kiln::utf8_path(line));
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    std::cout << time.count() << '\n' << std::flush;
  }
}
