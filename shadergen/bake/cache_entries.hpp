// The two kinds of entry in the bake's cache.
#pragma once

#include <string>
#include <vector>

#include "shadergen/bake/input_files.hpp"

namespace kiln::bake {

/// A Diagnostic's own fields are those that a pack holds, which has no ranges.
void range_fields(auto& archive, auto& diagnostics) {
  for (auto& diagnostic : diagnostics)
    archive(diagnostic.column, diagnostic.end_column, diagnostic.source_line);
}

/// The module that a variant compiled to, for one state of the files that it read.
struct CachedVariant {
  std::vector<FileDigest> files;
  Digest module_key;
  Diagnostics warnings;
};
using CachedVariants = std::vector<CachedVariant>;

void fields(auto& archive, CachedVariant& value) {
  archive(value.files, value.module_key, value.warnings);
  range_fields(archive, value.warnings);
}

/// Its code and metadata are compressed, as a pack's chunks are.
struct CachedModule {
  std::string code;
  std::string metadata;
  Diagnostics warnings;
};

void fields(auto& archive, CachedModule& value) { archive(value.code, value.metadata, value.warnings); }

}  // namespace kiln::bake
