// C++ structs that lie in memory as a shader's blocks do.
#pragma once

#include <span>

#include <kiln/reflection.hpp>

#include "shadergen/export/identifiers.hpp"

namespace kiln {

struct CppBlock {
  std::string name;
  std::span<const Member> members;
  std::uint32_t size = 0;
};

/// The definition of each block, after those of the structs inside it. Their names are declared in `scope`.
[[nodiscard]] std::string define_structs(std::span<const CppBlock> blocks, CppScope& scope);

}  // namespace kiln
