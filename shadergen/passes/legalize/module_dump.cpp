#include "shadergen/passes/legalize/module_dump.hpp"

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/passes/legalize/spirv_tools.hpp"
#include "shadergen/platform/this_program.hpp"
#include "shadergen/target/block_layout.hpp"
#include "shadergen/target/registry.hpp"

namespace kiln {
namespace {

std::string validator_flags(const Target& target, Provenance provenance) {
  const LayoutRules layout = layout_rules(target);
  std::string flags = "target-env=vulkan" + to_string(target.vulkan);
  if (target.vulkan == Version{1, 1} && target.highest_spirv() == Version{1, 4}) flags += "spv1.4";
  if (layout.relaxed) flags += ",relax-block-layout";
  if (layout.std430_uniforms) flags += ",uniform-buffer-standard-layout";
  if (layout.scalar || implies_scalar_layout(target, provenance))
    flags += ",scalar-block-layout,workgroup-scalar-block-layout";
  if (has_maintenance4(target)) flags += ",allow-localsizeid";
  return flags;
}

}  // namespace

void dump_module(spirv::Words words, const Target& target, Provenance provenance) {
  const std::string folder = platform::environment_variable("KILN_DUMP_MODULES").value_or("");
  if (folder.empty()) return;
  const std::vector<spirv::Word> validated = without_new_languages(words);
  const std::string_view bytes = spirv::to_bytes(validated);
  const std::filesystem::path file =
      utf8_path(fmt::format("{}/{}/{:016x}.spv", folder, validator_flags(target, provenance),
                            std::hash<std::string_view>()(bytes)));
  // A dump that cannot be written is no reason to refuse the shader.
  if (make_folder_for(file)) (void)write_file(file, bytes);
}

}  // namespace kiln
