// Glslang as an engine calls it, with nothing of Kiln's.
#pragma once

#include <deque>
#include <stdexcept>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "shadergen/base/files.hpp"

namespace kiln::bench {

class DiskIncluder : public glslang::TShader::Includer {
 public:
  IncludeResult* includeLocal(const char* name, const char* includer, std::size_t /*depth*/) override {
    const std::filesystem::path file = std::filesystem::path(includer).parent_path() / name;
    const std::string& text = texts_.emplace_back(read_file(file).value());
    return &results_.emplace_back(file.string(), text.data(), text.size(), nullptr);
  }
  void releaseInclude(IncludeResult* /*result*/) override {}

 private:
  std::deque<std::string> texts_;
  std::deque<IncludeResult> results_;
};

/// Of a fragment shader. Glslang must have been initialized, as Kiln does. It throws if the shader has an
/// error.
inline std::vector<std::uint32_t> run_glslang(const std::filesystem::path& file) {
  const std::string text = read_file(file).value();
  const char* const source = text.c_str();
  const char* const name = file.c_str();
  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  glslang::TShader shader(EShLangFragment);
  shader.setStringsWithLengthsAndNames(&source, nullptr, &name, 1);
  shader.setPreamble("#extension GL_GOOGLE_include_directive : enable\n");
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_3);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_6);
  glslang::TProgram program;
  program.addShader(&shader);
  DiskIncluder includer;
  if (!shader.parse(GetDefaultResources(), 450, false, rules, includer) || !program.link(rules))
    throw std::runtime_error(shader.getInfoLog());
  std::vector<std::uint32_t> words;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangFragment), words);
  return words;
}

}  // namespace kiln::bench
