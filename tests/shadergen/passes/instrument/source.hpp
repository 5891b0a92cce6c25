#pragma once

#include <string>

#include <kiln/compile.hpp>

#include "shadergen/passes/finish.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {

inline spirv::Module module_of(const std::string& name, const std::string& source,
                               CompileOptions options = {}) {
  options.debug_lines = true;
  return must(spirv::parse(must(compile_text(name, "#version 450\n" + source, options)).words));
}

/// Legalized and validated, as the runtime does before the driver sees it.
inline std::vector<spirv::Word> finished(spirv::Module module, const Target& target = {}) {
  return must(finish(std::move(module), target, {.provenance = Provenance::compiled})).words;
}

}  // namespace kiln::test
