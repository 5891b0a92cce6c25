#include "shadergen/passes/legalize/spirv_tools.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spirv-tools/libspirv.hpp>

#include <kiln/shader.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/passes/legalize/glsl_terms.hpp"
#include "shadergen/passes/legalize/module_dump.hpp"
#include "shadergen/passes/legalize/validation_proxy.hpp"
#include "shadergen/target/block_layout.hpp"

namespace kiln {
namespace {

using namespace spirv;

/// The release that knows what Kiln's generated tables do.
constexpr std::string_view tools_of_the_tables = "v2026.2";

spv_target_env tools_environment(const Target& target) {
  if (target.vulkan == Version{1, 1} && target.highest_spirv() == Version{1, 4})
    return SPV_ENV_VULKAN_1_1_SPIRV_1_4;
  // Tools that predate a Vulkan version check by the rules of 1.3, which took the same SPIR-V as 1.4 does.
  spv_target_env parsed{};
  return spvParseTargetEnv(("vulkan" + to_string(target.vulkan)).c_str(), &parsed) ? parsed
                                                                                   : SPV_ENV_VULKAN_1_3;
}

struct ToolsVerdict {
  spv_result_t result = SPV_SUCCESS;
  std::string error;
  /// The instruction that the error is about, from 1.
  std::size_t ordinal = 0;
  bool warned = false;
};

spvtools::MessageConsumer record_in(ToolsVerdict& verdict) {
  return [&verdict](spv_message_level_t level, const char*, const spv_position_t& position,
                    const char* message) {
    verdict.warned |= level == SPV_MSG_WARNING;
    if (level > SPV_MSG_ERROR || !verdict.error.empty()) return;
    verdict.error = message;
    verdict.ordinal = position.index;
    verdict.error.erase(verdict.error.find_last_not_of(" \n") + 1);
  };
}

ToolsVerdict run_validator(Words words, spv_target_env environment,
                           const spvtools::ValidatorOptions& options) {
  ToolsVerdict verdict;
  spvtools::Context context(environment);
  context.SetMessageConsumer(record_in(verdict));
  spv_const_binary_t binary{words.data(), words.size()};
  verdict.result = spvValidateWithOptions(context.CContext(), options, &binary, nullptr);
  return verdict;
}

/// Shows the validator one declaration alone. It cannot parse a capability that is new to it, and warns of
/// such an extension.
bool tools_know(Instruction declaration) {
  Module probe{.version = {1, 6}};
  Code& code = probe[Section::capabilities];
  code.emit(Op::Capability, Capability::Linkage);
  code.append(declaration.words());
  code.emit(Op::MemoryModel, AddressingModel::Logical, MemoryModel::GLSL450);
  const ToolsVerdict verdict = run_validator(probe.words(), SPV_ENV_UNIVERSAL_1_6, {});
  return !verdict.warned && verdict.result != SPV_ERROR_INVALID_BINARY;
}

/// Whether the complaint may be only that the validator does not know something.
bool may_be_ignorance(spv_result_t result) {
  return result == SPV_ERROR_INVALID_BINARY || result == SPV_ERROR_INVALID_CAPABILITY ||
         result == SPV_ERROR_MISSING_EXTENSION || result == SPV_ERROR_WRONG_VERSION;
}

Finding unchecked(const ValidationProxy& proxy) {
  const std::string linked = spirv_tools_version();
  const std::string remedy = proxy.is_in_tables && linked < tools_of_the_tables
                                 ? fmt::format("SPIRV-Tools {} or newer", tools_of_the_tables)
                                 : "a newer SPIRV-Tools";
  return {.severity = Severity::warning,
          .code = codes::unchecked_by_validator,
          .rule = "spirv-val",
          .message = fmt::format(
              "the module went unchecked: it was not validated, as SPIRV-Tools {} does not know {}; "
              "that takes a Kiln built with {}",
              linked, fmt::join(proxy.lacking, ", "), remedy)};
}

std::string vuid_in(const std::string& message) {
  const std::size_t start = message.find("[VUID-");
  if (start == std::string::npos) return "spirv-val";
  return message.substr(start + 1, message.find(']', start) - start - 1);
}

/// `judged` are the words that the validator was shown.
Finding complaint_of(const ToolsVerdict& verdict, Words judged, Provenance provenance) {
  Finding complaint{
      .code = codes::validator, .rule = vuid_in(verdict.error), .message = "SPIRV-Tools: " + verdict.error};
  const Result<Module> module = parse(judged);
  if (!module || !passes::has_glsl_lines(*module, provenance)) return complaint;
  const Index index(*module);
  const Instruction subject = passes::subject_of_complaint(index, verdict.ordinal, verdict.error);
  passes::tell_in_glsl_terms(complaint, passes::find_culprit(index, subject));
  return complaint;
}

}  // namespace

std::string spirv_tools_version() { return spvSoftwareVersionString(); }

bool is_newer_than_tools(const Module& module) {
  // Every capability that is newer than SPIR-V 1.6 comes with an extension.
  for (const Instruction extension : module[Section::extensions]) {
    if (!tools_know(extension)) return true;
  }
  return false;
}

std::vector<Word> without_new_languages(Words words) {
  std::vector<Word> copy(words.begin(), words.end());
  for (const Instruction instruction : instructions_of(words)) {
    if (instruction.op() == Op::Function) break;
    if (instruction.op() == Op::Source && instruction.as<SourceLanguage>(1) > SourceLanguage::HLSL) {
      copy[static_cast<std::size_t>(instruction.data() - words.data()) + 1] = word(SourceLanguage::Unknown);
    }
  }
  return copy;
}

std::optional<Finding> ask_validator(Words words, const Target& target, Provenance provenance) {
  const LayoutRules layout = layout_rules(target);
  const bool scalar = layout.scalar || implies_scalar_layout(target, provenance);
  spvtools::ValidatorOptions options;
  options.SetRelaxBlockLayout(layout.relaxed);
  options.SetUniformBufferStandardLayout(layout.std430_uniforms);
  options.SetScalarBlockLayout(scalar);
  options.SetWorkgroupScalarBlockLayout(
      target.device ? device_has(target, "workgroupMemoryExplicitLayoutScalarBlockLayout") : scalar);
  options.SetAllowLocalSizeId(has_maintenance4(target));

  // Naming ids costs a pass over the module, which only a message is worth.
  const std::vector<Word> copy = without_new_languages(words);
  options.SetFriendlyNames(false);
  if (run_validator(copy, tools_environment(target), options).result == SPV_SUCCESS) return std::nullopt;
  options.SetFriendlyNames(true);
  ToolsVerdict verdict = run_validator(copy, tools_environment(target), options);

  Result<Module> module = parse(copy);
  if (const ValidationProxy proxy =
          module ? make_validation_proxy(std::move(*module), tools_know) : ValidationProxy();
      !proxy.lacking.empty()) {
    verdict = run_validator(proxy.words, tools_environment(target), options);
    if (verdict.result == SPV_SUCCESS && proxy.proves_legal) return std::nullopt;
    if (verdict.result == SPV_SUCCESS || !proxy.proves_faulty || may_be_ignorance(verdict.result))
      return unchecked(proxy);
    return complaint_of(verdict, proxy.words, provenance);
  }
  return complaint_of(verdict, copy, provenance);
}

std::optional<Finding> validate(Words words, const Target& target, Provenance provenance) {
  std::optional<Finding> complaint = ask_validator(words, target, provenance);
  if (!complaint) dump_module(words, target, provenance);
  return complaint;
}

Result<std::string> disassemble(std::span<const std::uint32_t> words) {
  Result<Module> module = parse(words);
  if (!module) return errors_of(module);
  ToolsVerdict verdict;
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer(record_in(verdict));
  constexpr std::uint32_t style = SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT;
  const std::vector<Word> native = module->words();
  std::string text;
  if (tools.Disassemble(native, &text, style) ||
      tools.Disassemble(without_new_languages(native), &text, style))
    return text;
  return fail(codes::disassembler, "SPIRV-Tools could not disassemble the module: " + verdict.error);
}

}  // namespace kiln
