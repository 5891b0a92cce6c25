// The buffers through which an instrumented module and the runtime talk.
#pragma once

#include "shadergen/passes/instrument/bindings.hpp"
#include "shadergen/passes/instrument/function_writer.hpp"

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

/// A storage buffer, as an array of words.
class WordBuffer {
 public:
  WordBuffer(spirv::Rewriter& rewriter, Version version, spirv::Word set, spirv::Word length,
             spirv::Word binding = report_binding) {
    using namespace spirv;
    const bool has_storage_class = version >= Version{1, 3};
    const StorageClass storage = has_storage_class ? StorageClass::StorageBuffer : StorageClass::Uniform;
    const Id word_type = rewriter.type(Op::TypeInt, {32, 0});
    variable_ =
        declare_block(rewriter, {.storage = storage,
                                 .kind = has_storage_class ? Decoration::Block : Decoration::BufferBlock,
                                 .element = word_type,
                                 .length = length,
                                 .stride = sizeof(Word),
                                 .set = set,
                                 .binding = binding});
    pointer_type_ = rewriter.pointer_type(storage, word_type);
    zero_ = rewriter.uint_constant(0);
  }

  /// A pointer to the word whose position is the value `at`.
  [[nodiscard]] spirv::Id pointer(FunctionWriter& function, spirv::Id at) const {
    return function.value(spirv::Op::AccessChain, pointer_type_, variable_, zero_, at);
  }

 private:
  spirv::Id variable_ = 0;
  spirv::Id pointer_type_ = 0;
  spirv::Id zero_ = 0;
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
