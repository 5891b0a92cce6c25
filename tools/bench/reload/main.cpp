#include <cstdio>
#include <map>
#include <sstream>

#include <fmt/core.h>

#include "shadergen/platform/system.hpp"
#include "shadergen/platform/temporary_folder.hpp"
#include "tools/bench/reload/bench.hpp"

namespace kiln::bench {
namespace {

namespace fs = std::filesystem;

constexpr const char* usage = R"(usage: kiln-bench-reload WHAT WxH FOLDER...
Measures hot reload on the Shadertoy shaders in the folders. WHAT is one of:
  latency  from a save to its finished frame, beside glslc and in-process glslang
  twins    the twin's picture and frame time, beside the plain shader's
  budget   the same for the loop budget
  frame    the render thread's time while files are being saved
  scale    idle cost and rebuilds with up to 1,000 pipelines
  panels   the inspector's time for a frame, with 1,000 modules
  bind     Runtime::bind, beside a bare vkCmdBindPipeline
)";

std::vector<fs::path> shadertoy_files(std::span<char*> folders) {
  std::vector<fs::path> files;
  for (const char* folder : folders) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const fs::path& file = entry.path();
      // An export cannot be edited as text, nor given to the peers.
      if (file.extension() == ".json") continue;
      const Result<Shader> shader = compile(file).shader;
      if (shader && shader->upside_down) files.push_back(file);
    }
  }
  std::ranges::sort(files);
  return files;
}

int run(std::span<char*> arguments) {
  const std::map<std::string, void (*)(const Setup&)> measurements{
      {"latency", measure_latency},    {"twins", compare_twins},
      {"budget", measure_loop_budget}, {"frame", measure_render_thread},
      {"scale", measure_scale},        {"panels", measure_inspector},
      {"bind", measure_bind}};
  VkExtent2D size{};
  char cross = 0;
  if (arguments.size() < 3 || !measurements.contains(arguments[0]) ||
      !(std::istringstream(arguments[1]) >> size.width >> cross >> size.height)) {
    std::fputs(usage, stderr);
    return 2;
  }
  platform::set_environment("MESA_SHADER_CACHE_DISABLE", "true");
  platform::set_environment("__GL_SHADER_DISK_CACHE", "0");
  const auto device = must(app::Device::create({}));
  const platform::Expected<platform::TemporaryFolder> scratch = platform::TemporaryFolder::make();
  if (!scratch) throw std::system_error(scratch.error(), "cannot make a temporary folder");
  const Setup setup{*device, size, shadertoy_files(arguments.subspan(2)), scratch->path()};
  fmt::print("{} at {}x{}, {} shaders\n", device->vk().properties.deviceName, size.width, size.height,
             setup.shaders.size());
  measurements.at(arguments[0])(setup);
  return 0;
}

}  // namespace
}  // namespace kiln::bench

int main(int argc, char** argv) {
  try {
    return kiln::bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
