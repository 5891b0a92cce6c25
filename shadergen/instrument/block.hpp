// The buffers through which an instrumented module and the runtime talk.
#pragma once

#include "shadergen/instrument/bindings.hpp"
#include "shadergen/spirv/rewriter.hpp"

namespace kiln::instrument {

/// A block whose one member is an array.
struct ArrayBlock {
  spirv::StorageClass storage;
  spirv::Decoration kind;
  spirv::Id element;
  spirv::Word length;
  spirv::Word stride;
  spirv::Word set;
  spirv::Word binding;
};

/// Returns its variable.
inline spirv::Id declare_block(spirv::Rewriter& rewriter, const ArrayBlock& block) {
  using namespace spirv;
  const Id length = rewriter.uint_constant(block.length);
  const Id array = rewriter.new_id();
  const Id structure = rewriter.new_id();
  rewriter.append(Section::globals).emit(Op::TypeArray, array, block.element, length);
  rewriter.append(Section::globals).emit(Op::TypeStruct, structure, array);
  const Id pointer = rewriter.pointer_type(block.storage, structure);
  const Id variable = rewriter.new_id();
  rewriter.append(Section::globals).emit(Op::Variable, pointer, variable, block.storage);

  Code& annotations = rewriter.append(Section::annotations);
  annotations.emit(Op::Decorate, array, Decoration::ArrayStride, block.stride);
  annotations.emit(Op::Decorate, structure, block.kind);
  annotations.emit(Op::MemberDecorate, structure, 0, Decoration::Offset, 0);
  annotations.emit(Op::Decorate, variable, Decoration::DescriptorSet, block.set);
  annotations.emit(Op::Decorate, variable, Decoration::Binding, block.binding);
  return variable;
}

}  // namespace kiln::instrument
