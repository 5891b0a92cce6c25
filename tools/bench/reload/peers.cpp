#include "tools/bench/reload/peers.hpp"

#include <array>

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "engine/gpu/graphics_state.hpp"
#include "engine/gpu/objects.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/platform/process.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::bench {
namespace {

constexpr const char* covering_triangle = R"(#version 450
void main() { gl_Position = vec4(vec2(gl_VertexIndex << 1 & 2, gl_VertexIndex & 2) * 2.0 - 1.0, 0.0, 1.0); })";

constexpr const char* epilogue = R"(
layout(location = 0) out vec4 peer_colour;
void main() { vec4 c = vec4(0.0); mainImage(c, gl_FragCoord.xy); peer_colour = vec4(c.rgb, 1.0); })";

/// glslang is warm: Kiln has initialized it.
std::vector<std::uint32_t> run_glslang(EShLanguage stage, const std::string& text) {
  const char* const source = text.c_str();
  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  glslang::TShader shader(stage);
  shader.setStrings(&source, 1);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_3);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_6);
  glslang::TProgram program;
  program.addShader(&shader);
  if (!shader.parse(GetDefaultResources(), 450, false, rules) || !program.link(rules))
    throw std::runtime_error(shader.getInfoLog());
  std::vector<std::uint32_t> words;
  glslang::GlslangToSpv(*program.getIntermediate(stage), words);
  return words;
}

std::vector<std::uint32_t> run_glslc(const std::string& file) {
  const std::string output = file + ".spv";
  const std::array<std::string, 5> command{"glslc", "--target-env=vulkan1.3", "-o", output, file};
  const auto end = platform::run_process(command, {}, std::chrono::minutes(1));
  if (!end || !end->fault.empty()) throw std::runtime_error("glslc failed");
  return must(spirv::to_words(must(read_file(output))));
}

}  // namespace

Peers::Peers(const Setup& setup, Canvas& canvas)
    : vk_(setup.device.vk()),
      canvas_(canvas),
      file_(setup.scratch / "peer.frag"),
      prelude_(
          "#version 450\n#define iGlobalTime iTime\n#define texture2D texture\nlayout(binding = 0) uniform "
          "Inputs {\n"),
      vertex_(must(gpu::create_shader_module(vk_, run_glslang(EShLangVertex, covering_triangle)))) {
  for (const Member& member : canvas.uniforms()) {
    prelude_ += fmt::format("layout(offset = {}) {} {}{};\n", member.offset, member.type.name, member.name,
                            member.array.empty() ? "" : fmt::format("[{}]", member.array[0].length));
  }
  prelude_ += "};\n";
  for (int channel = 0; channel < 4; ++channel) {
    prelude_ += fmt::format("layout(binding = {}) uniform sampler2D iChannel{};\n", channel + 1, channel);
  }
}

double Peers::with_glslc(const std::string& source) {
  return reload(source, [&] { return run_glslc(file_); });
}

double Peers::with_glslang(const std::string& source) {
  return reload(source, [&] { return run_glslang(EShLangFragment, must(read_file(file_))); });
}

double Peers::reload(const std::string& source, const std::function<Words()>& compile) {
  const std::string text = prelude_ + source + epilogue;
  gpu::Owned<VkShaderModule> fragment;
  gpu::Owned<VkPipeline> pipeline;
  return milliseconds_of([&] {
    must(write_file(file_, text));
    fragment = must(gpu::create_shader_module(vk_, compile()));
    const auto stage = [](VkShaderStageFlagBits kind, VkShaderModule module) {
      return VkPipelineShaderStageCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                             .stage = kind,
                                             .module = module,
                                             .pName = "main"};
    };
    const std::array stages{stage(VK_SHADER_STAGE_VERTEX_BIT, *vertex_),
                            stage(VK_SHADER_STAGE_FRAGMENT_BIT, *fragment)};
    const gpu::GraphicsState state({&Canvas::format, 1}, VK_FORMAT_UNDEFINED);
    pipeline = {vk_.device, must(gpu::create_pipeline(vk_, state.create_info(stages, canvas_.layout()))),
                vk_.DestroyPipeline};
    canvas_.draw(*pipeline);
  });
}

}  // namespace kiln::bench
