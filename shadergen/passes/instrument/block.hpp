// The buffers through which an instrumented module and the runtime talk.
#pragma once

#include "shadergen/passes/instrument/bindings.hpp"
#include "shadergen/passes/instrument/function_writer.hpp"

namespace kiln::instrument {

/// A block whose one member is an array.
struct ArrayBlock {
  spirv::Id element;
  spirv::Word length;
  spirv::Word set;
  spirv::Word binding;
  /// Any stage may read, but stores take a feature in most.
  bool read_only = false;
};

struct DeclaredBlock {
  spirv::Id variable = 0;
  spirv::Id element_pointer = 0;
};

/// Returns its variable.
inline spirv::Id declare_array_block(spirv::Rewriter& rewriter, spirv::StorageClass storage,
                                     spirv::Decoration kind, spirv::Word stride, const ArrayBlock& block) {
  using namespace spirv;
  const Id length = rewriter.uint_constant(block.length);
  const Id array = rewriter.new_id();
  const Id structure = rewriter.new_id();
  rewriter.append(Section::globals).emit(Op::TypeArray, array, block.element, length);
  rewriter.append(Section::globals).emit(Op::TypeStruct, structure, array);
  const Id pointer = rewriter.pointer_type(storage, structure);
  const Id variable = rewriter.new_id();
  rewriter.append(Section::globals).emit(Op::Variable, pointer, variable, storage);

  Code& annotations = rewriter.append(Section::annotations);
  annotations.emit(Op::Decorate, array, Decoration::ArrayStride, stride);
  annotations.emit(Op::Decorate, structure, kind);
  annotations.emit(Op::MemberDecorate, structure, 0, Decoration::Offset, 0);
  if (block.read_only) annotations.emit(Op::MemberDecorate, structure, 0, Decoration::NonWritable);
  annotations.emit(Op::Decorate, variable, Decoration::DescriptorSet, block.set);
  annotations.emit(Op::Decorate, variable, Decoration::Binding, block.binding);
  return variable;
}

/// A storage buffer of 32-bit scalars.
inline DeclaredBlock declare_block(spirv::Rewriter& rewriter, Version version, const ArrayBlock& block) {
  using namespace spirv;
  const bool has_storage_class = version >= Version{1, 3};
  const StorageClass storage = has_storage_class ? StorageClass::StorageBuffer : StorageClass::Uniform;
  const Decoration kind = has_storage_class ? Decoration::Block : Decoration::BufferBlock;
  return {declare_array_block(rewriter, storage, kind, sizeof(Word), block),
          rewriter.pointer_type(storage, block.element)};
}

/// A storage buffer, as an array of words.
class WordBuffer {
 public:
  WordBuffer(spirv::Rewriter& rewriter, Version version, spirv::Word set, spirv::Word length,
             spirv::Word binding = report_binding)
      : block_(declare_block(rewriter, version,
                             {rewriter.type(spirv::Op::TypeInt, {32, 0}), length, set, binding})),
        zero_(rewriter.uint_constant(0)) {}

  /// A pointer to the word whose position is the value `at`.
  [[nodiscard]] spirv::Id pointer(FunctionWriter& function, spirv::Id at) const {
    return function.value(spirv::Op::AccessChain, block_.element_pointer, block_.variable, zero_, at);
  }

 private:
  DeclaredBlock block_;
  spirv::Id zero_;
};

/// A variable that each invocation has to itself, and that starts at zero.
inline spirv::Id declare_private_word(spirv::Rewriter& rewriter) {
  using namespace spirv;
  const Id pointer = rewriter.pointer_type(StorageClass::Private, rewriter.type(Op::TypeInt, {32, 0}));
  const Id zero = rewriter.uint_constant(0);
  const Id variable = rewriter.new_id();
  rewriter.append(Section::globals).emit(Op::Variable, pointer, variable, StorageClass::Private, zero);
  return variable;
}

}  // namespace kiln::instrument
