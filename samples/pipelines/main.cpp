// A renderer that builds its own pipelines and records on four threads. Where the device can trace rays, the
// pillars cast shadows. Edit any file in the shaders folder while it runs.
// usage: sample-pipelines [FOLDER]
#include <cmath>
#include <numbers>

#include <kiln/inspector.hpp>

#include "acceleration.hpp"
#include "features.hpp"
#include "passes.hpp"
#include "recorder.hpp"
#include "ui.hpp"

namespace {

constexpr uint32_t pillar_count = 12;

std::array<VkAabbPositionsKHR, pillar_count> pillars_in_two_rings() {
  std::array<VkAabbPositionsKHR, pillar_count> boxes{};
  for (uint32_t at = 0; at < pillar_count; ++at) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(at) / pillar_count;
    const float ring = at % 2 == 0 ? 0.4F : 0.7F;
    const float x = ring * std::cos(angle);
    const float y = ring * std::sin(angle);
    constexpr float radius = 0.05F;
    boxes[at] = {x - radius, y - radius, -1, x + radius, y + radius, 1};
  }
  return boxes;
}

void print(const kiln::Diagnostic& news) {
  std::puts(to_string(news).c_str());
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) {
  using namespace sample;
  const std::filesystem::path folder = argc > 1 ? argv[1] : SAMPLE_SHADERS;
  Features features;
  Renderer renderer({api_version, std::bind_front(&Features::add_to, &features)});
  const Ui ui(renderer);
  const Recorder floor_thread(renderer);
  const Recorder pillar_thread(renderer);
  const Recorder ui_thread(renderer);

  kiln::Runtime shaders({.get_instance_proc_addr = vkGetInstanceProcAddr,
                         .instance = renderer.instance,
                         .physical_device = renderer.physical_device,
                         .device = renderer.device,
                         .api_version = api_version,
                         .enabled = &renderer.device_info,
                         .log = print});
  const kiln::Pipeline floor = add_quads(shaders, renderer, folder / "floor");
  const kiln::Pipeline pillars = add_quads(shaders, renderer, folder / "pillar");
  // An empty handle binds nothing, so without ray tracing the shadow map stays clear.
  const kiln::Pipeline shadows =
      features.has_ray_tracing ? add_shadows(shaders, renderer, folder / "shadow") : kiln::Pipeline{};

  const auto boxes = pillars_in_two_rings();
  const Buffer box_buffer(renderer, sizeof boxes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
  std::memcpy(box_buffer.bytes, boxes.data(), sizeof boxes);
  const Buffer shadow_map(renderer, sizeof(float) * shadow_map_size * shadow_map_size,
                          VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
  Scene scene{box_buffer.address, shadow_map.address};
  std::optional<Acceleration> acceleration;
  if (features.has_ray_tracing) scene.top_level = acceleration.emplace(renderer, boxes).top_level;

  const auto quads = [&](kiln::Pipeline pipeline, uint32_t count) {
    return [&, pipeline, count](VkCommandBuffer cmd) {
      if (bind_with_scene(cmd, shaders, pipeline, scene)) vkCmdDraw(cmd, 4, count, 0, 0);
    };
  };
  while (const Frame* frame = renderer.begin_frame()) {
    shaders.begin_frame(frame->cmd, renderer.frame_number, renderer.frame_number - frames_in_flight);
    ui.begin_frame();
    kiln::draw_inspector(shaders);
    scene.aspect = static_cast<float>(renderer.size.width) / static_cast<float>(renderer.size.height);
    scene.time = static_cast<float>(glfwGetTime());

    // From here to the next begin_frame, any number of threads may bind, with no lock.
    std::future<VkCommandBuffer> parts[] = {floor_thread.start(quads(floor, 1)),
                                            pillar_thread.start(quads(pillars, pillar_count)),
                                            ui_thread.start([&](VkCommandBuffer cmd) { ui.draw(cmd); })};
    trace_shadows(frame->cmd, shaders, shadows, scene);
    renderer.begin_render_pass(VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
    for (std::future<VkCommandBuffer>& part : parts) {
      VkCommandBuffer recorded = part.get();
      vkCmdExecuteCommands(frame->cmd, 1, &recorded);
    }
    renderer.end_frame();
  }
  vkDeviceWaitIdle(renderer.device);
  // What was typed in the Code window. A larger program would ask first.
  if (const kiln::Result<void> saved = kiln::save_sources(shaders); !saved)
    std::fputs(to_string(saved.error()).c_str(), stderr);
}
