#include <kiln/detail/inspector_support.hpp>

#include "engine/reload/member_values.hpp"
#include "shadergen/export/cross.hpp"

namespace kiln::detail {

Result<std::string> translate(const Shader& shader, Language language) {
  constexpr std::array languages{kiln::Language::essl, kiln::Language::hlsl, kiln::Language::msl};
  return cross_compile(shader, languages[static_cast<std::size_t>(language)]);
}

std::vector<double> read_value(const Member& member, std::size_t offset, std::span<const std::byte> bytes) {
  return reload::read_member({&member, offset}, bytes);
}

}  // namespace kiln::detail
