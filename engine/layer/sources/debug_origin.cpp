#include "engine/layer/sources/debug_origin.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/text.hpp"
#include "shadergen/spirv/index.hpp"

namespace kiln::layer {
namespace {

/// Of NonSemantic.Shader.DebugInfo.100.
constexpr spirv::Word debug_compilation_unit = 1;

void read_process(std::string_view process, std::vector<Define>& defines) {
  constexpr std::string_view start = "define-macro ";
  if (process.starts_with(start)) defines.push_back(parse_define(process.substr(start.size())));
}

/// SPIR-V 1.0 has no OpModuleProcessed, so glslang puts them in comments ahead of the source's text.
void read_process_comments(std::string_view text, std::vector<Define>& defines) {
  constexpr std::string_view start = "// OpModuleProcessed ";
  if (!defines.empty()) return;
  while (text.starts_with(start)) read_process(take_line(text).substr(start.size()), defines);
}

/// The OpString that names the main file.
spirv::Id main_file_of(const spirv::Index& index) {
  const spirv::Module& module = index.module();
  for (const spirv::Instruction instruction : module[spirv::Section::sources]) {
    if (instruction.op() == spirv::Op::Source && instruction[3] != 0) return instruction[3];
  }
  for (const spirv::Instruction instruction : module[spirv::Section::globals]) {
    if (instruction.op() == spirv::Op::ExtInst && instruction[4] == debug_compilation_unit &&
        index.definition(instruction[3]).string(2).starts_with("NonSemantic.Shader.DebugInfo"))
      return index.definition(instruction[7])[5];
  }
  for (const spirv::Instruction instruction : module[spirv::Section::functions]) {
    if (instruction.op() == spirv::Op::Line) return instruction[1];
  }
  return 0;
}

}  // namespace

Define parse_define(std::string_view text) {
  const std::size_t equals = std::min(text.find('='), text.size());
  return {std::string(text.substr(0, equals)), std::string(text.substr(std::min(equals + 1, text.size())))};
}

DebugOrigin debug_origin_of(spirv::Words words) {
  const Result<spirv::Module> module = spirv::parse(words);
  if (!module) return {};
  // These two are known by their ids in Khronos's registry, which stripping leaves.
  constexpr spirv::Word dxc = 14;
  constexpr spirv::Word slang = 40;
  DebugOrigin origin{.may_be_glsl = module->generator >> 16 != dxc && module->generator >> 16 != slang};
  for (const spirv::Instruction process : (*module)[spirv::Section::processes])
    read_process(process.string(1), origin.defines);
  for (const spirv::Instruction instruction : (*module)[spirv::Section::sources]) {
    if (instruction.op() == spirv::Op::String) read_process_comments(instruction.string(2), origin.defines);
    if (instruction.op() != spirv::Op::Source) continue;
    origin.may_be_glsl &= instruction.as<spirv::SourceLanguage>(1) <= spirv::SourceLanguage::GLSL;
    read_process_comments(instruction.string(4), origin.defines);
  }
  const spirv::Index index(*module);
  std::string name(index.definition(main_file_of(index)).string(2));
  std::ranges::replace(name, '\\', '/');
  origin.file = utf8_path(name);
  return origin;
}

}  // namespace kiln::layer
