// The buffers through which an instrumented module and the runtime talk.
#pragma once

#include <array>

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

inline spirv::StorageClass buffer_storage(Version version) {
  return version >= Version{1, 3} ? spirv::StorageClass::StorageBuffer : spirv::StorageClass::Uniform;
}

/// A storage buffer of 32-bit scalars, or of vectors of them.
inline DeclaredBlock declare_block(spirv::Rewriter& rewriter, Version version, const ArrayBlock& block,
                                   spirv::Word stride = sizeof(spirv::Word)) {
  using namespace spirv;
  const StorageClass storage = buffer_storage(version);
  const Decoration kind = storage == StorageClass::Uniform ? Decoration::BufferBlock : Decoration::Block;
  return {declare_array_block(rewriter, storage, kind, stride, block),
          rewriter.pointer_type(storage, block.element)};
}

/// A storage buffer, as an array of words. It shares the variable that an earlier pass has declared for the
/// binding, since Mesa 22's lavapipe loses track of writes to a binding that has two.
class WordBuffer {
 public:
  struct Desc {
    spirv::Word set = 0;
    spirv::Word length = 0;
    spirv::Word binding = report_binding;
    /// It is declared as vectors of `row_words`, so that one store can write a row.
    bool has_rows = false;
  };
  static constexpr spirv::Word row_words = 4;

  WordBuffer(const spirv::Index& index, spirv::Rewriter& rewriter, const Desc& desc);

  /// A pointer to the word whose position is the value `at`.
  [[nodiscard]] spirv::Id pointer(FunctionWriter& function, spirv::Id at) const;
  /// The buffer must have rows.
  void store_row(FunctionWriter& function, spirv::Id row,
                 const std::array<spirv::Id, row_words>& words) const;

 private:
  spirv::Id word_type_;
  spirv::Id variable_ = 0;
  spirv::Id word_pointer_ = 0;
  /// These are 0 if it has no rows.
  spirv::Id row_type_ = 0;
  spirv::Id row_pointer_ = 0;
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
