#include "shadergen/frontends/hlsl/command_line.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "shadergen/frontends/hlsl/names.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::hlsl {
namespace {

using Arguments = std::vector<std::string>;

/// In SPIR-V 1.6 both compilers turn `discard` into a demotion, which needs a feature. So that version is
/// used only on request. Task, mesh and ray-tracing stages exist from 1.4.
Version spirv_to_ask_for(const Target& target, const EntryPoint* entry_point) {
  const Version wanted = target.spirv.value_or(std::min(target.highest_spirv(), Version{1, 5}));
  const bool needs_1_4 = entry_point == nullptr || entry_point->stage >= Stage::task;
  return needs_1_4 ? std::max(wanted, Version{1, 4}) : wanted;
}

Arguments dxc_arguments(const EntryPoint* entry_point, Version spirv, bool debug_lines) {
  constexpr std::array environments{"1.0", "1.0", "1.0", "1.1", "1.1spirv1.4", "1.2", "1.3"};
  const std::string_view profile = entry_point != nullptr ? spelling_of(entry_point->stage).profile : "lib";
  Arguments words{"dxc", "-spirv",
                  fmt::format("-fspv-target-env=vulkan{}",
                              environments[std::min<std::size_t>(spirv.minor, environments.size() - 1)]),
                  "-T", fmt::format("{}_6_6", profile)};
  if (entry_point != nullptr && profile != "lib") words.insert(words.end(), {"-E", entry_point->name});
  if (debug_lines) words.emplace_back("-fspv-debug=line");
  return words;
}

Arguments slangc_arguments(const EntryPoint* entry_point, Version spirv, bool debug_lines) {
  // Slang calls its output for earlier versions experimental, so Kiln lowers the module instead.
  Arguments words{"-target",
                  "spirv",
                  "-profile",
                  fmt::format("spirv_1_{}", std::max<int>(spirv.minor, 3)),
                  "-matrix-layout-column-major",
                  "-fvk-use-entrypoint-name"};
  if (entry_point != nullptr) {
    words.insert(words.end(), {"-entry", entry_point->name, "-stage",
                               std::string(spelling_of(entry_point->stage).attribute)});
  }
  if (debug_lines) words.emplace_back("-g1");
  return words;
}

}  // namespace

std::string compiler_for(SourceLanguage language) {
  return language == SourceLanguage::hlsl ? "dxc" : language == SourceLanguage::slang ? "slangc" : "";
}

bool needs_library(SourceLanguage language, const EntryPoint& entry_point) {
  return language == SourceLanguage::hlsl && spelling_of(entry_point.stage).profile == "lib";
}

std::vector<std::string> command_line(SourceLanguage language, const EntryPoint* entry_point,
                                      const CompileOptions& options, const Workspace& workspace,
                                      const std::filesystem::path& output) {
  const Version spirv = spirv_to_ask_for(options.target, entry_point);
  Arguments words;
  if (language == SourceLanguage::slang) {
    // An entry point belongs to the file on its left.
    words = slangc_arguments(entry_point, spirv, options.debug_lines);
    words.insert(words.begin(), {"slangc", "-lang", "slang", workspace.input()});
    words.emplace_back("-o");
  } else {
    words = dxc_arguments(entry_point, spirv, options.debug_lines);
    words.insert(words.end(), {workspace.input(), "-Fo"});
  }
  words.push_back(platform::path_argument(output));
  for (const auto& [name, value] : options.defines) words.push_back(fmt::format("-D{}={}", name, value));
  for (const std::filesystem::path& folder : options.include_dirs)
    words.insert(words.end(), {"-I", workspace.argument_for(folder)});
  return words;
}

}  // namespace kiln::hlsl
