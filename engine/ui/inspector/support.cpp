#include <kiln/introspection.hpp>

#include "shadergen/base/try.hpp"
#include "shadergen/export/cross.hpp"
#include "shadergen/passes/instrument/source_lines.hpp"

namespace kiln::introspection {

Result<std::string> translate(const Shader& shader, Language language) {
  constexpr std::array languages{CrossLanguage::essl, CrossLanguage::hlsl, CrossLanguage::msl};
  return cross_compile(shader, languages[static_cast<std::size_t>(language)]);
}

Result<std::vector<InstructionPlace>> places_of(const Shader& shader) {
  KILN_TRY(const spirv::Module module, spirv::parse(shader.words));
  const spirv::Index index(module);
  instrument::SourceLines lines(index);
  std::vector<InstructionPlace> places;
  for (const spirv::Instruction instruction :
       spirv::Instructions{spirv::Words(shader.words).subspan(spirv::header_words)}) {
    lines.follow(instruction);
    places.push_back({std::string(lines.file()), lines.line(), lines.is_marker(instruction)});
  }
  return places;
}

}  // namespace kiln::introspection
