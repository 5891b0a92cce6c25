// What a module uses, as opposed to what it declares.
#pragma once

#include <vector>

#include "shadergen/spirv/index.hpp"

namespace kiln {

/// An opcode or enumerant that not every shader may use.
struct RestrictedUse {
  spirv::Instruction user;
  /// Opaque for the opcode itself.
  spirv::OperandKind kind;
  spirv::Word value;
  /// Null if it is newer than the tables.
  const spirv::Availability* availability;

  [[nodiscard]] bool is_opcode() const { return kind == spirv::OperandKind::Opaque; }
  /// "OpKill", or "BuiltIn ViewIndex".
  [[nodiscard]] std::string name() const;
};

/// A capability that the specifications' prose asks for, where the grammar does not.
struct ImpliedCapability {
  spirv::Instruction user;
  spirv::Capability capability;
};

struct Usage {
  /// In the module's order, without its OpCapability instructions.
  std::vector<RestrictedUse> uses;
  /// The first user of each.
  std::vector<ImpliedCapability> implied;
};

[[nodiscard]] Usage find_usage(const spirv::Index& index);

[[nodiscard]] bool declares(const spirv::Module& module, spirv::Capability capability);
[[nodiscard]] bool declares(const spirv::Module& module, spirv::Extension extension);

/// Whether it is an OpDecorate with this decoration.
[[nodiscard]] inline bool applies(spirv::Instruction annotation, spirv::Decoration decoration) {
  return annotation.op() == spirv::Op::Decorate && annotation.as<spirv::Decoration>(2) == decoration;
}

/// The ids that are decorated as this built-in. It needs no index.
[[nodiscard]] std::vector<spirv::Id> ids_of_built_in(const spirv::Module& module, spirv::BuiltIn built_in);

/// Whether it is an OpVariable that takes a binding.
[[nodiscard]] bool is_descriptor(spirv::Instruction variable);

/// The OpTypeImage of an image or sampled image value.
[[nodiscard]] spirv::Instruction image_type_of(const spirv::Index& index, spirv::Id value);

/// What an atomic instruction works on.
struct AtomicAccess {
  AtomicAccess(const spirv::Index& index, spirv::Instruction atomic);

  spirv::StorageClass storage;
  /// Its OpTypeInt or OpTypeFloat.
  spirv::Instruction type;
};

}  // namespace kiln
