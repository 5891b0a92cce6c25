// Shows shaders and their data as people read them, for the inspector and tools like it. It comes with
// kiln::inspector and kiln::inspector_sources.
#pragma once

#include <kiln/shader.hpp>

namespace kiln::introspection {

enum class Language : std::uint8_t { glsl, hlsl, msl };

[[nodiscard]] Result<std::string> translate(const Shader& shader, Language language);

struct InstructionPlace {
  /// Empty and 0 where the module does not say.
  std::string file;
  std::uint32_t line = 0;
  /// It is an OpLine, or the like.
  bool is_marker = false;
};

/// One for each of the shader's instructions, in order.
[[nodiscard]] Result<std::vector<InstructionPlace>> places_of(const Shader& shader);

}  // namespace kiln::introspection
