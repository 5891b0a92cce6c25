// Kiln as a guest in an ordinary Vulkan program. All that it takes is in this file. usage: sample-embed
// [SHADER]
#include <cstdio>
#include <cstring>

#include <kiln/inspector.hpp>

#include "renderer.hpp"
#include "ui.hpp"

int main(int argc, char** argv) {
  // Optional: with these features, number edits skip the driver and the inspector can probe.
  std::optional<kiln::WantedFeatures> wanted;
  sample::Renderer renderer({.add_features = [&](const sample::Renderer& host, VkDeviceCreateInfo& info) {
    wanted.emplace(vkGetInstanceProcAddr, host.instance, host.physical_device, VK_API_VERSION_1_1)
        .add_to(info);
  }});
  const sample::Ui ui(renderer);

  kiln::Runtime shaders({.get_instance_proc_addr = vkGetInstanceProcAddr,
                         .instance = renderer.instance,
                         .physical_device = renderer.physical_device,
                         .device = renderer.device,
                         .enabled = &renderer.device_info,
                         .log = [](const kiln::Diagnostic& news) {
                           std::puts(to_string(news).c_str());
                           std::fflush(stdout);
                         }});
  const kiln::HostLayout layout{.sets = {{renderer.set_layout, {sample::uniform_binding}}}};
  const kiln::Pipeline ripples = shaders.graphics({.stages = {argc > 1 ? argv[1] : SAMPLE_SHADER},
                                                   .colour_formats = {renderer.format},
                                                   .render_pass = renderer.render_pass,
                                                   .options = {.layout = layout}});

  while (const sample::Frame* frame = renderer.begin_frame()) {
    shaders.begin_frame(frame->cmd, renderer.frame_number, renderer.frame_number - sample::frames_in_flight);
    ui.begin_frame();
    kiln::draw_inspector(shaders);

    // The shader's defaults, then the program's own values, then what was set in the inspector.
    const kiln::PipelineStatus& status = shaders.status(ripples);
    if (!status.shaders.empty() && !status.shaders.back().reflection.bindings.empty()) {
      const kiln::Binding& block = status.shaders.back().reflection.bindings[0];
      const float own[] = {static_cast<float>(renderer.size.width), static_cast<float>(renderer.size.height),
                           static_cast<float>(glfwGetTime())};
      kiln::apply_defaults(status.shaders, block.name, block.members, frame->uniforms);
      std::memcpy(frame->uniforms.data(), own, sizeof own);
      shaders.parameters(ripples).apply(block.name, block.members, frame->uniforms);
    }

    renderer.begin_render_pass();
    if (shaders.bind(frame->cmd, ripples)) {
      vkCmdBindDescriptorSets(frame->cmd, VK_PIPELINE_BIND_POINT_GRAPHICS, status.layout, 0, 1, &frame->set,
                              0, nullptr);
      vkCmdDraw(frame->cmd, 3, 1, 0, 0);
    }
    ui.draw(frame->cmd);
    renderer.end_frame();
  }
  vkDeviceWaitIdle(renderer.device);
  // What was typed in the Code window. A larger program would ask first.
  if (const kiln::Result<void> saved = kiln::save_sources(shaders); !saved)
    std::fputs(to_string(saved.error()).c_str(), stderr);
}
