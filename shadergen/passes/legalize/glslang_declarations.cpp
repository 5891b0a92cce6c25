// glslang declares capabilities as it goes, and misses some uses. The repairs add and remove others.
#include <algorithm>

#include "shadergen/passes/legalize/glslang_faults.hpp"

namespace kiln::passes {
namespace {

/// It overlooks narrow constants and arguments of built-in functions, and an index that only a later
/// nonuniformEXT marks.
bool is_overlooked(Capability capability) {
  using enum Capability;
  return capability == Int8 || capability == Int16 || capability == Float16 ||
         (capability >= UniformBufferArrayNonUniformIndexing &&
          capability <= StorageTexelBufferArrayNonUniformIndexing);
}

/// An image parameter asks for these, until its function is copied for each format.
bool is_for_any_format(Capability capability) {
  return capability == Capability::StorageImageReadWithoutFormat ||
         capability == Capability::StorageImageWriteWithoutFormat;
}

std::optional<Extension> extension_for(Capability capability, const Target& target) {
  // glslang declares it for only half of the extension's operations.
  if (capability == Capability::Groups) return Extension::AMD_shader_ballot;
  // Vulkan 1.2 has it, and takes the extension for granted. Validators of 2023 want to see that.
  if (capability == Capability::InputAttachmentArrayDynamicIndexing && target.vulkan == Version{1, 2})
    return Extension::EXT_descriptor_indexing;
  return std::nullopt;
}

}  // namespace

void correct_glslang_declarations(Legalizer& legalizer) {
  const Module& module = legalizer.module;
  if (legalizer.provenance != Provenance::compiled || !is_from_glslang(module)) return;
  const std::vector<ImpliedCapability>& implied = legalizer.usage().implied;
  for (const auto& [user, capability] : implied) {
    if (is_overlooked(capability) && !declares(module, capability))
      legalizer.edit().append(Section::capabilities).emit(Op::Capability, capability);
  }
  for (const Instruction declaration : module[Section::capabilities]) {
    const auto capability = declaration.as<Capability>(1);
    const std::optional<Extension> extension = extension_for(capability, legalizer.target);
    if (extension && !declares(module, *extension))
      legalizer.edit().append(Section::extensions).emit(Op::Extension, name_of(*extension));
    if (is_for_any_format(capability) &&
        std::ranges::count(implied, capability, &ImpliedCapability::capability) == 0)
      legalizer.edit().remove(declaration);
  }
}

}  // namespace kiln::passes
