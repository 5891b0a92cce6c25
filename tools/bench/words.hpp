// Times ways of making SPIR-V, and has the peer that they are set beside.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

namespace kiln::bench {

using Words = std::vector<std::uint32_t>;

/// Empty if it fails.
inline Words through_glslang(const std::string& text) {
  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  const char* source = text.c_str();
  glslang::TShader shader(EShLangFragment);
  shader.setStrings(&source, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, EShLangFragment, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_3);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_6);
  glslang::TProgram program;
  program.addShader(&shader);
  Words words;
  if (shader.parse(GetDefaultResources(), 450, false, rules) && program.link(rules)) {
    glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), words);
  }
  return words;
}

/// The first call warms up, and is not timed.
void time_words(benchmark::State& state, const auto& make_words) {
  const Words words = make_words();
  if (words.empty()) state.SkipWithError("the shader does not compile");
  while (state.KeepRunning()) benchmark::DoNotOptimize(make_words());
  std::int64_t instructions = 0;
  for (std::size_t at = 5; at < words.size(); at += words[at] >> 16) ++instructions;
  state.counters["instructions"] = static_cast<double>(instructions);
  state.SetItemsProcessed(instructions * state.iterations());
}

}  // namespace kiln::bench
