// The two kinds of entry in the bake's cache.
#pragma once

#include <string>
#include <vector>

#include "shadergen/bake/snapshot.hpp"

namespace kiln::bake {

/// What a variant came to, for one state of the files that it read.
struct Memory {
  std::vector<Seen> files;
  Digest module_key;
  Diagnostics warnings;
};
using Memories = std::vector<Memory>;

void fields(auto& archive, Memory& value) { archive(value.files, value.module_key, value.warnings); }

/// Its code and facts are compressed, as a pack's chunks are.
struct StoredModule {
  std::string code;
  std::string facts;
  Diagnostics warnings;
};

void fields(auto& archive, StoredModule& value) { archive(value.code, value.facts, value.warnings); }

}  // namespace kiln::bake
