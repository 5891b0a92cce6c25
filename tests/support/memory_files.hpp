// Compiles shaders that exist only in memory.
#pragma once

#include <map>
#include <string>

#include <gtest/gtest.h>

#include <kiln/compile.hpp>
#include <kiln/utf8_path.hpp>

#include "shadergen/base/error.hpp"
#include "tests/support/modules.hpp"

namespace kiln::test {

/// By path.
using MemoryFiles = std::map<std::string, std::string>;

/// A module that it makes must satisfy the validator.
inline Compilation compile_in_memory(const std::string& main, const MemoryFiles& files,
                                     CompileOptions options = {}) {
  options.read_file = [&](const std::filesystem::path& path) -> Result<std::string> {
    const auto found = files.find(to_utf8(path));
    if (found == files.end()) return fail("file-missing", "no such file");
    return found->second;
  };
  Compilation compilation = compile(main, options);
  if (compilation.shader) {
    EXPECT_TRUE(is_valid(compilation.shader->words, options.target));
  }
  return compilation;
}

inline Result<Shader> compile_text(const std::string& name, const std::string& text,
                                   const CompileOptions& options = {}) {
  return compile_in_memory(name, {{name, text}}, options).shader;
}

}  // namespace kiln::test
