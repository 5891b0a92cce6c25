// A graphics stage needs a feature to have a storage buffer or image that is not NonWritable, even if it only
// reads it.
#pragma once

#include <string_view>
#include <vector>

#include <kiln/target.hpp>

#include "shadergen/spirv/index.hpp"

namespace kiln {

struct StageStore {
  /// "vertexPipelineStoresAndAtomics" or "fragmentStoresAndAtomics".
  std::string_view feature;
  /// An instruction that writes, or the variable of a resource that may be written.
  spirv::Instruction user;
};

/// For each entry point, the writes come before the variables.
[[nodiscard]] std::vector<StageStore> find_stage_stores(const spirv::Index& index);

/// The variables that ask for a feature which the target's device lacks, though nothing writes them. With
/// NonWritable they do not.
[[nodiscard]] std::vector<spirv::Id> needlessly_writable(const spirv::Index& index, const Target& target);

/// Makes those NonWritable. Returns whether there were any.
bool avoid_stage_stores(spirv::Module& module, const Target& target);

}  // namespace kiln
