// Times opening a pack and fetching one shader from it. usage: kiln-bench-pack PACK
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>

#include <kiln/pack.hpp>

int main(int argc, char** argv) {
  const kiln::Result<kiln::Pack> listed = kiln::Pack::open(argc == 2 ? argv[1] : "");
  const auto shaders = listed.and_then([](const kiln::Pack& pack) { return pack.shaders(); });
  if (!shaders) {
    std::fputs(to_string(shaders.error()).c_str(), stderr);
    return 1;
  }
  std::vector<std::pair<std::string, std::vector<kiln::Define>>> keys;
  for (const kiln::PackedShader& shader : *shaders) {
    const auto variants = listed->variants(shader.name);
    for (const std::vector<kiln::Define>& variant : variants.value()) keys.emplace_back(shader.name, variant);
  }

  std::minstd_rand random;
  std::vector<double> times(1000);
  for (double& time : times) {
    const auto& [name, variant] = keys.at(random() % keys.size());
    const auto start = std::chrono::steady_clock::now();
    if (!kiln::Pack::open(argv[1]).value().find(name, variant)) return 1;
    time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times);
  std::printf("  open and fetch: median %.3f ms, 99th percentile %.3f ms\n", times[500], times[990]);
}
