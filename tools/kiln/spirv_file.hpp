#pragma once

#include <string>
#include <vector>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/error.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::cli {

/// The words of a .spv file, which need not make a module. Errors name the file.
[[nodiscard]] inline Result<std::vector<spirv::Word>> read_spirv(const std::filesystem::path& path) {
  Result<std::vector<spirv::Word>> words = read_file(path).and_then(spirv::to_words);
  if (!words) blame(words.error(), to_utf8(path));
  return words;
}

}  // namespace kiln::cli
