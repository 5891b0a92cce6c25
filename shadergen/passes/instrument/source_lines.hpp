// Where instructions came from, by OpLine or by NonSemantic.Shader.DebugInfo's DebugLine.
#pragma once

#include "shadergen/spirv/index.hpp"

namespace kiln::instrument {

/// Give it each instruction in turn. A line lasts until the next one or the end of its function: it should
/// end with its block, but older glslang does not say it again in the next.
class SourceLines {
 public:
  explicit SourceLines(const spirv::Index& index) : index_(index) {}

  void follow(spirv::Instruction instruction);
  /// Whether all that it does is to start or end a line.
  [[nodiscard]] bool is_marker(spirv::Instruction instruction) const;

  /// Empty and 0 where no line is known.
  [[nodiscard]] std::string_view file() const { return index_.definition(file_).string(2); }
  [[nodiscard]] std::uint32_t line() const { return line_; }

 private:
  const spirv::Index& index_;
  /// An OpString.
  spirv::Id file_ = 0;
  std::uint32_t line_ = 0;
};

}  // namespace kiln::instrument
