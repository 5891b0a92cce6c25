#include <kiln/detail/inspector_support.hpp>

#include "engine/reload/member_values.hpp"

namespace kiln::detail {

Result<std::string> translate(const Shader& shader, Language) { return disassemble(shader.words); }

std::vector<double> read_value(const Member& member, std::size_t offset, std::span<const std::byte> bytes) {
  return reload::read_member({&member, offset}, bytes);
}

}  // namespace kiln::detail
