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

constexpr const char* usage = R"(usage: kiln-bench-reload WHAT WxH [--each] FOLDER...
Measures hot reload on the Shadertoy and fragment shaders in the folders. With --each it lists every shader.
WHAT is one of:
  latency  from a save to its finished frame, beside glslc and in-process glslang
  twins    the picture and frame time after number edits, and the share of literals that skip the driver
  budget   the picture and frame time under the loop budget
  frame    the render thread's time while files are being saved
  scale    idle cost and rebuilds with up to 1,000 pipelines
  panels   the inspector's time for a frame, with 1,000 modules
  bind     Runtime::bind, beside a bare vkCmdBindPipeline
)";

void add_shaders(const fs::path& folder, Setup& setup) {
  std::vector<fs::path> files(fs::directory_iterator(folder), {});
  std::ranges::sort(files);
  for (const fs::path& file : files) {
    // An export cannot be edited as text, nor given to the peers.
    if (file.extension() == ".json" || file.extension() == ".spv") continue;
    const Result<Shader> shader = compile(file).shader;
    if (shader && shader->reflection.stage == Stage::fragment)
      (shader->upside_down ? setup.shaders : setup.fragment_shaders).push_back(file);
  }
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
  Setup setup{.device = *device, .size = size, .scratch = scratch->path()};
  for (const std::string_view argument : arguments.subspan(2)) {
    if (argument == "--each") {
      setup.lists_each = true;
    } else {
      add_shaders(argument, setup);
    }
  }
  fmt::print("{} at {}x{}, {} Shadertoy shaders and {} others\n", device->vk().properties.deviceName,
             size.width, size.height, setup.shaders.size(), setup.fragment_shaders.size());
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
