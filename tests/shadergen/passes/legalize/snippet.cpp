#include "tests/shadergen/passes/legalize/snippet.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include <kiln/shader.hpp>

#include "tests/support/modules.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

enum Part : std::uint8_t {
  capabilities,
  extensions,
  imports,
  model,
  entries,
  modes,
  debug,
  annotations,
  globals,
  functions,
  body
};

Part part_of(const std::string& line) {
  const auto has = [&](const char* text) { return contains(line, text); };
  if (has("OpCapability")) return capabilities;
  if (has("OpExtension")) return extensions;
  if (has("OpExtInstImport")) return imports;
  if (has("OpMemoryModel")) return model;
  if (has("OpEntryPoint")) return entries;
  if (has("OpExecutionMode")) return modes;
  if (has("OpSource") || has("OpString") || has("OpName") || has("OpModuleProcessed")) return debug;
  if (has("Decorat")) return annotations;
  if (has("OpType") || has("OpConstant") || has("OpSpecConstant")) return globals;
  return has("OpVariable") && !has(" Function") ? globals : body;
}

constexpr const char* common_types = R"(%void = OpTypeVoid; %fn = OpTypeFunction %void; %bool = OpTypeBool
  %true = OpConstantTrue %bool; %uint = OpTypeInt 32 0; %int = OpTypeInt 32 1; %float = OpTypeFloat 32
  %uvec2 = OpTypeVector %uint 2; %vec4 = OpTypeVector %float 4; %f1 = OpConstant %float 1
  %u0 = OpConstant %uint 0; %u1 = OpConstant %uint 1; %u2 = OpConstant %uint 2; %u3 = OpConstant %uint 3
)";

constexpr const char* io_buffer =
    R"(OpDecorate %IO Block; OpMemberDecorate %IO 0 Offset 0; OpMemberDecorate %IO 1 Offset 4
  OpDecorate %io DescriptorSet 0; OpDecorate %io Binding 0; %IO = OpTypeStruct %uint %uint
  %pIO = OpTypePointer StorageBuffer %IO; %pWord = OpTypePointer StorageBuffer %uint; %io = OpVariable %pIO StorageBuffer
  %input_at = OpAccessChain %pWord %io %u0; %input = OpLoad %uint %input_at; %result_at = OpAccessChain %pWord %io %u1
)";

}  // namespace

std::vector<std::uint32_t> snippet(const std::string& instructions, Version spirv) {
  const bool has_io = contains(instructions, "%result");
  std::string all =
      std::string("OpCapability Shader\n") + common_types + (has_io ? io_buffer : "") + instructions + '\n';
  if (has_io) all += "OpStore %result_at %result\n";
  if (has_io && spirv < Version{1, 3}) all += "OpExtension \"SPV_KHR_storage_buffer_storage_class\"\n";
  if (!contains(all, "OpMemoryModel")) all += "OpMemoryModel Logical GLSL450\n";
  if (!contains(all, "OpEntryPoint")) {
    all += std::string("OpEntryPoint GLCompute %main \"main\"") +
           (has_io && spirv >= Version{1, 4} ? " %io\n" : "\n");
    if (!contains(all, "%main LocalSize")) all += "OpExecutionMode %main LocalSize 1 1 1\n";
  }
  std::ranges::replace(all, ';', '\n');

  std::array<std::string, body + 1> parts;
  std::string locals;
  bool in_function = false;
  std::istringstream lines(all);
  for (std::string line; std::getline(lines, line);) {
    in_function |= contains(line, "OpFunction ");
    const Part part = in_function ? functions : part_of(line);
    (part == body && contains(line, "OpVariable") ? locals : parts[part]) += line + '\n';
    in_function &= !contains(line, "OpFunctionEnd");
  }
  parts[body] = "%main = OpFunction %void None %fn\n%entry = OpLabel\n" + locals + parts[body] +
                "OpReturn\nOpFunctionEnd\n";
  std::string text;
  for (const std::string& part : parts) text += part;
  return assemble(text, spirv);
}

std::string text_of(const std::vector<std::uint32_t>& words) {
  std::string text;
  std::istringstream lines(must(disassemble(words)));
  for (std::string line; std::getline(lines >> std::ws, line);) text += line + '\n';
  return text;
}

}  // namespace kiln::test
