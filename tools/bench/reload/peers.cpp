#include "tools/bench/reload/peers.hpp"

#include <array>

#include <fmt/core.h>

#include "engine/gpu/graphics_state.hpp"
#include "engine/gpu/pipeline_libraries.hpp"
#include "engine/runtime/full_screen.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/platform/process.hpp"
#include "shadergen/spirv/module.hpp"
#include "shadergen/target/registry.hpp"
#include "tools/bench/plain_glslang.hpp"

namespace kiln::bench {
namespace {

constexpr const char* toy_epilogue = R"(
layout(location = 0) out vec4 peer_colour;
void main() { vec4 c = vec4(0.0); mainImage(c, gl_FragCoord.xy); peer_colour = vec4(c.rgb, 1.0); })";

/// Declares the uniforms and channels where Kiln does.
std::string toy_prelude(const Reflection& reflection) {
  std::string text =
      "#version 450\n#define iGlobalTime iTime\n#define texture2D texture\nlayout(binding = 0) uniform "
      "Inputs {\n";
  for (const Member& member : reflection.bindings.at(0).members) {
    text += fmt::format("layout(offset = {}) {} {}{};\n", member.offset, member.type.name, member.name,
                        member.array.empty() ? "" : fmt::format("[{}]", member.array[0].length));
  }
  text += "};\n";
  for (const Binding& channel : std::span(reflection.bindings).subspan(1))
    text += fmt::format("layout(binding = {}) uniform sampler2D {};\n", channel.binding, channel.name);
  return text;
}

std::vector<std::uint32_t> run_glslc(const std::filesystem::path& file) {
  const std::string output = file.string() + ".spv";
  const std::array<std::string, 5> command{"glslc", "--target-env=vulkan1.3", "-o", output, file.string()};
  const auto end = platform::run_process(command, {}, std::chrono::minutes(1));
  if (!end || !end->fault.empty()) throw std::runtime_error("glslc failed");
  return must(spirv::to_words(must(read_file(output))));
}

VkPipelineShaderStageCreateInfo stage_of(VkShaderStageFlagBits kind, VkShaderModule module) {
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = kind,
          .module = module,
          .pName = "main"};
}

}  // namespace

Peers::Peers(const Setup& setup, Canvas& canvas, bool is_shadertoy)
    : setup_(setup),
      vk_(setup.device.vk()),
      canvas_(canvas),
      prelude_(is_shadertoy ? toy_prelude(canvas.inputs().reflection()) : ""),
      epilogue_(is_shadertoy ? toy_epilogue : ""),
      vertex_(must(gpu::create_shader_module(
          vk_, runtime::full_screen_vertex_shader(canvas.inputs().reflection()).words))) {}

Peers::Times Peers::with_glslc(const Edit& edit) { return reload(edit, run_glslc, false); }
Peers::Times Peers::with_glslang(const Edit& edit) { return reload(edit, run_glslang, false); }

std::optional<Peers::Times> Peers::with_glslang_and_libraries(const Edit& edit) {
  if (!device_has(setup_.device.target(), "graphicsPipelineLibrary")) return std::nullopt;
  return reload(edit, run_glslang, true);
}

Peers::Times Peers::reload(const Edit& edit, Compile compile, bool links) {
  const Edit own{edit.file.parent_path() / "peer.frag", prelude_ + edit.text + epilogue_};
  pipeline_ = {};
  fragment_library_ = {};
  gpu::Owned<VkShaderModule> fragment;
  Times times;
  times.to_pixel = milliseconds_of([&] {
    own.save();
    std::vector<std::uint32_t> words;
    times.compile = milliseconds_of([&] { words = compile(own.file); });
    fragment = must(gpu::create_shader_module(vk_, words));
    pipeline_ = {vk_.device, create_pipeline(*fragment, links), vk_.DestroyPipeline};
    draw();
  });
  return times;
}

VkPipeline Peers::create_pipeline(VkShaderModule fragment, bool links) {
  const std::array stages{stage_of(VK_SHADER_STAGE_VERTEX_BIT, *vertex_),
                          stage_of(VK_SHADER_STAGE_FRAGMENT_BIT, fragment)};
  const gpu::GraphicsState state({&Canvas::format, 1}, VK_FORMAT_UNDEFINED);
  const VkGraphicsPipelineCreateInfo info = state.create_info(stages, canvas_.inputs().layout());
  if (!links) return must(gpu::create_pipeline(vk_, info));
  if (*vertex_library_ == VK_NULL_HANDLE)
    vertex_library_ = must(gpu::create_library(vk_, info, gpu::Half::vertex));
  fragment_library_ = must(gpu::create_library(vk_, info, gpu::Half::fragment));
  return must(gpu::link_libraries(vk_, std::array{*vertex_library_, *fragment_library_}, info.layout));
}

}  // namespace kiln::bench
