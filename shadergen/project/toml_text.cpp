#include "shadergen/project/toml_text.hpp"

#include <fmt/core.h>

namespace kiln::scene {

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    if (letter < ' ' || letter == 0x7F) {
      quoted += fmt::format("\\u{:04X}", letter);
      continue;
    }
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += static_cast<char>(letter);
  }
  return quoted + '"';
}

}  // namespace kiln::scene
