#include "tests/support/modules.hpp"

#include <stdexcept>

#include <spirv-tools/libspirv.hpp>

#include "shadergen/passes/legalize/module_dump.hpp"

namespace kiln::test {
namespace {

spv_target_env environment(const std::string& name) {
  // An old validator has no vulkan1.4, whose SPIR-V rules are those of 1.3.
  spv_target_env parsed{};
  return spvParseTargetEnv(name.c_str(), &parsed) ? parsed : SPV_ENV_VULKAN_1_3;
}

spvtools::MessageConsumer collect_into(std::string& messages) {
  return [&messages](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
    messages += message;
  };
}

}  // namespace

std::vector<std::uint32_t> assemble(const std::string& text, Version spirv) {
  std::string messages;
  spvtools::SpirvTools tools(environment("spv" + to_string(spirv)));
  tools.SetMessageConsumer(collect_into(messages));
  std::vector<std::uint32_t> words;
  if (!tools.Assemble(text, &words)) throw std::runtime_error(messages);
  return words;
}

testing::AssertionResult is_valid(std::span<const std::uint32_t> words, const Target& target) {
  const bool with_spirv_1_4 = target.vulkan == Version{1, 1} && target.spirv == Version{1, 4};
  std::string messages;
  spvtools::SpirvTools tools(
      environment("vulkan" + to_string(target.vulkan) + (with_spirv_1_4 ? "spv1.4" : "")));
  tools.SetMessageConsumer(collect_into(messages));
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(target.scalar_block_layout);
  if (!tools.Validate(words.data(), words.size(), options)) return testing::AssertionFailure() << messages;
  dump_module(words, target);
  return testing::AssertionSuccess();
}

}  // namespace kiln::test
