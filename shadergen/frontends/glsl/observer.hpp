// Follows a run of the preprocessor, for an editor.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::glsl {

/// A run that has an observer never fails. It passes over a faulty directive, leaves a faulty call of a macro
/// as it was written, and at a limit gives the tokens that it has. It reads no tags.
///
/// Each `file` is an index into the run's Sources, and `tokens` is the size of the stream so far. The defines
/// and the ending count as file 0, though their text is no part of it.
class PreprocessorObserver {
 public:
  virtual ~PreprocessorObserver() = default;

  virtual void start_text(std::string_view /*text*/, std::uint32_t /*file*/, std::size_t /*tokens*/) {}
  /// After every directive, even one in a branch that is skipped. `is_live` is of the lines that follow it.
  virtual void pass_directive(const Token& /*directive*/, std::uint32_t /*file*/, std::size_t /*tokens*/,
                              bool /*is_live*/) {}
  virtual void find_include(const Token& /*directive*/, std::uint32_t /*included*/) {}
  virtual void use_macro(const Token& /*name*/) {}
  /// Asked of each branch that could be taken, with what its condition says.
  virtual bool takes_branch(const Token& /*directive*/, std::uint32_t /*file*/, bool holds) { return holds; }
};

}  // namespace kiln::glsl
