// What the layer costs a program with 10,000 binds and draws a frame. A bare instance and an attached one
// take turns in one process. Both call the functions that vkGetDeviceProcAddr gives, which is the hardest
// case for the ratio.
//
// usage: kiln-bench-attach [SECONDS FOR EACH CASE]
#include <algorithm>
#include <array>
#include <ctime>
#include <thread>

#include <fmt/core.h>

#include <kiln/compile.hpp>

#include "engine/layer/sources/settings.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/platform/system.hpp"
#include "shadergen/platform/temporary_folder.hpp"
#include "tests/engine/layer/plain_vulkan.hpp"
#include "tests/engine/layer/script.hpp"

namespace {

using namespace kiln;
using namespace kiln::attach_test;
using Clock = std::chrono::steady_clock;
namespace fs = std::filesystem;

constexpr std::uint32_t binds = 10'000;
constexpr std::uint32_t pipeline_count = 16;

// The triangles have no area, so that the frame is all commands.
constexpr const char* vertex_text = "#version 450\nvoid main() { gl_Position = vec4(0, 0, 0, 1); }\n";

std::string fragment_text(const char* value) {
  return fmt::format(
      "#version 450\nlayout(constant_id = 0) const float scale = 1;\nlayout(location = 0) out float colour;\n"
      "void main() {{ colour = scale * {}; }}\n",
      value);
}

void save(const fs::path& file, const std::string& text) {
  if (const Result<void> written = write_file(file, text); !written)
    throw std::runtime_error(to_string(written.error()));
}

StageCode build(VkShaderStageFlagBits stage, const fs::path& file, const std::string& text) {
  save(file, text);
  fs::last_write_time(file, fs::file_time_type::clock::now() - std::chrono::hours(1));
  return {stage, compile(file, {.target = {.vulkan = {1, 1}}, .debug_lines = true}).shader.value().words};
}

enum class Recording : std::uint8_t { one_time, each_frame, kept, once };

struct Cost {
  /// In microseconds: what the program's thread took to record and submit, and all the process's processor
  /// time.
  double thread = 0;
  double process = 0;
};

class Renderer {
 public:
  Renderer(std::vector<const char*> layers, std::span<const StageCode> code)
      : instance_(std::move(layers), VK_API_VERSION_1_1), gpu_(instance_) {
    volkLoadDeviceTable(&vk_, gpu_.device);
    Scaffold scaffold(gpu_, code);
    for (std::uint32_t at = 0; at < pipeline_count; ++at) {
      const auto scale = static_cast<float>(at);
      const VkSpecializationMapEntry entry{0, 0, sizeof scale};
      const VkSpecializationInfo constants{1, &entry, sizeof scale, &scale};
      scaffold.stages[1].pSpecializationInfo = &constants;
      pipelines_[at] = gpu_.own(vkDestroyPipeline, create_pipeline(gpu_, scaffold.graphics_info()));
    }
  }

  void start(Recording recording) {
    recording_ = recording;
    cmd_ = gpu_.make_command_buffer();
    record();
  }

  Cost frame() {
    const std::clock_t processor_start = std::clock();
    const Clock::time_point start = Clock::now();
    if (recording_ != Recording::once) record();
    const VkSubmitInfo info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &cmd_};
    check(vk_.vkQueueSubmit(gpu_.queue, 1, &info, VK_NULL_HANDLE));
    const std::chrono::duration<double, std::micro> on_thread = Clock::now() - start;
    check(vk_.vkQueueWaitIdle(gpu_.queue));
    const Cost cost{on_thread.count(),
                    1e6 * static_cast<double>(std::clock() - processor_start) / CLOCKS_PER_SEC};
    // Kiln goes on keeping a buffer's commands if each recording is submitted twice.
    if (recording_ == Recording::kept) (void)gpu_.run(cmd_);
    return cost;
  }

  [[nodiscard]] std::string device_name() const {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(gpu_.physical_device, &properties);
    return properties.deviceName;
  }

 private:
  void record() {
    const auto draw = [&](VkCommandBuffer cmd) {
      for (std::uint32_t at = 0; at < binds; ++at) {
        vk_.vkCmdBindPipeline(cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines_[at % pipeline_count]);
        vk_.vkCmdDraw(cmd, 3, 1, 0, 0);
      }
    };
    gpu_.record(cmd_, recording_ == Recording::one_time ? VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT : 0,
                [&](VkCommandBuffer cmd) { gpu_.render(cmd, draw); });
  }

  Instance instance_;
  Gpu gpu_;
  VolkDeviceTable vk_{};
  std::array<VkPipeline, pipeline_count> pipelines_{};
  Recording recording_ = Recording::one_time;
  VkCommandBuffer cmd_ = VK_NULL_HANDLE;
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// The thread's times are medians. The process's are means, since Kiln's background work comes in bursts.
void compare(const char* name, Renderer& bare, Renderer& other, Recording recording, double seconds) {
  constexpr int frames_to_settle = 20;
  const std::array renderers{&bare, &other};
  for (Renderer* renderer : renderers) {
    renderer->start(recording);
    for (int frame = 0; frame < frames_to_settle; ++frame) renderer->frame();
  }
  std::array<std::vector<double>, 2> thread;
  std::array<double, 2> process{};
  const auto end = Clock::now() + std::chrono::duration<double>(seconds);
  for (std::size_t round = 0; Clock::now() < end; ++round) {
    for (const std::size_t turn : {round % 2, 1 - round % 2}) {
      const Cost cost = renderers[turn]->frame();
      thread[turn].push_back(cost.thread);
      process[turn] += cost.process;
    }
  }
  const auto frames = static_cast<double>(thread[0].size());
  fmt::print("| {} | {} | {:.0f} | {:.3f} | {:.0f} | {:.3f} |\n", name, frames, process[0] / frames,
             process[1] / process[0], median(thread[0]), median(thread[1]) / median(thread[0]));
  std::fflush(stdout);
}

void tell_layer(const fs::path& folder, const Script* script) {
  const auto [name, value] = layer::to_environment(
      {.source_folders = {folder},
       .out_folder = folder / "out",
       .current_folder = folder,
       .channel = script != nullptr ? std::to_string(reinterpret_cast<std::uintptr_t>(script)) : "",
       .session_folder = folder,
       .start = std::chrono::system_clock::now()});
  platform::set_environment(name.c_str(), value.c_str());
}

}  // namespace

int main(int count, char** arguments) {
  const double seconds = count > 1 ? std::stod(arguments[1]) : 10;
  const platform::TemporaryFolder scratch = platform::TemporaryFolder::make().value();
  const fs::path& folder = scratch.path();
  const std::array code{build(VK_SHADER_STAGE_VERTEX_BIT, folder / "a.vert", vertex_text),
                        build(VK_SHADER_STAGE_FRAGMENT_BIT, folder / "a.frag", fragment_text("0.5"))};
  platform::set_environment("VK_LAYER_PATH", KILN_LAYER_FOLDERS);
  tell_layer(folder, nullptr);

  Renderer bare({}, code);
  fmt::print(
      "{}\n\n| Case | Frames | Processor time of a bare frame, us | Ratio | Its recording and submitting, us "
      "| Ratio |\n"
      "|---|---|---|---|---|---|\n",
      bare.device_name());
  {
    Renderer also_bare({}, code);
    compare("a second bare device, for the noise", bare, also_bare, Recording::one_time, seconds);
  }
  {
    // It asks for what the window does, but draws nothing.
    Script script;
    script.step = [due = Clock::now()](layer::InspectedDevice& device) mutable {
      if (Clock::now() < due) return false;
      due = Clock::now() + std::chrono::milliseconds(250);
      device.time_pipelines(true);
      (void)device.pipelines();
      return false;
    };
    tell_layer(folder, &script);
    Renderer inspected({Script::layer}, code);
    compare("ONE_TIME_SUBMIT, with GPU times", bare, inspected, Recording::one_time, seconds);
  }
  tell_layer(folder, nullptr);
  Renderer attached({layer::layer_name}, code);
  std::this_thread::sleep_for(std::chrono::seconds(1));
  compare("ONE_TIME_SUBMIT", bare, attached, Recording::one_time, seconds);
  compare("recorded in each frame, without that flag", bare, attached, Recording::each_frame, seconds);
  compare("recorded once", bare, attached, Recording::once, seconds);
  compare("a frame whose commands are kept", bare, attached, Recording::kept, seconds);
  save(folder / "a.frag", fragment_text("0.25"));
  std::this_thread::sleep_for(std::chrono::seconds(3));
  compare("ONE_TIME_SUBMIT, with every pipeline edited", bare, attached, Recording::one_time, seconds);
}
