// glslang 12 writes 0xFF over the bytes that follow a non-ASCII one in a string. So it is given a stand-in
// for each such literal, and the module gets the real bytes afterwards.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shadergen/frontends/glsl/token_stream.hpp"
#include "shadergen/spirv/instruction.hpp"

namespace kiln::glsl {

class StringStandIns {
 public:
  /// Nothing if every string is ASCII.
  [[nodiscard]] std::optional<TokenStream> substitute(const TokenStream& stream);
  void restore(std::vector<spirv::Word>& words) const;

 private:
  [[nodiscard]] std::string_view original_of(std::string_view text) const;

  /// By the number in the stand-in.
  std::vector<std::string> originals_;
};

}  // namespace kiln::glsl
