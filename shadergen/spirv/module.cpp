#include "shadergen/spirv/module.hpp"

#include <algorithm>
#include <bit>

namespace kiln::spirv {

static_assert(std::endian::native == std::endian::little, "strings are copied into words byte for byte");

void Code::grow(std::size_t count) {
  storage_.resize(std::max({count, 2 * storage_.size(), std::size_t{32}}));
}

std::vector<Word> Module::words() const {
  std::size_t size = header_words;
  for (const Code& section : sections) size += section.size();
  std::vector<Word> binary;
  binary.reserve(size);
  binary.assign({magic_number, word(version.major) << 16 | word(version.minor) << 8, generator, bound, 0});
  for (const Code& section : sections)
    binary.insert(binary.end(), section.words().begin(), section.words().end());
  return binary;
}

}  // namespace kiln::spirv
