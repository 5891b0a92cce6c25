// Lets a validator judge a module that is newer than itself, as far as that can be done.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "shadergen/spirv/module.hpp"

namespace kiln {

/// A copy of a module in the terms that an older validator has. It is only ever validated.
struct ValidationProxy {
  std::vector<spirv::Word> words;
  /// The extensions and capabilities that the validator lacks. With none, there are no words.
  std::vector<std::string> lacking;
  /// Whether Kiln's tables have all of those.
  bool is_in_tables = true;
  /// If the proxy is valid, so is the module: only unused declarations were dropped or renamed.
  bool proves_legal = true;
  /// If the proxy is invalid, so is the module: nothing that was dropped lifts a rule from what is left.
  bool proves_faulty = true;
};

/// Whether the validator knows the one OpCapability or OpExtension in `declaration`.
using KnowsDeclaration = std::function<bool(spirv::Instruction declaration)>;

/// Extensions give way to older ones with the same capabilities, as SPV_KHR_compute_shader_derivatives does
/// to NVIDIA's. Other new declarations, modes and decorations are dropped, and new operations become OpUndef.
[[nodiscard]] ValidationProxy make_validation_proxy(spirv::Module module, const KnowsDeclaration& knows);

}  // namespace kiln
