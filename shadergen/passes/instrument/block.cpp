#include "shadergen/passes/instrument/block.hpp"

namespace kiln::instrument {

using namespace spirv;

WordBuffer::WordBuffer(const Index& index, Rewriter& rewriter, const Desc& desc)
    : word_type_(rewriter.type(Op::TypeInt, {32, 0})) {
  for (const Instruction global : index.module()[Section::globals]) {
    if (global.op() == Op::Variable &&
        index.decoration_value(global[2], Decoration::DescriptorSet) == desc.set &&
        index.decoration_value(global[2], Decoration::Binding) == desc.binding)
      variable_ = global[2];
  }
  Id element = index.part_type(index.part_type(index.pointee_of(variable_), 0), 0);
  const Version version = index.module().version;
  if (variable_ == 0) {
    const Word width = desc.has_rows ? row_words : 1;
    element = desc.has_rows ? rewriter.type(Op::TypeVector, {word_type_, row_words}) : word_type_;
    variable_ = declare_block(rewriter, version, {element, desc.length / width, desc.set, desc.binding},
                              width * sizeof(Word))
                    .variable;
  }
  word_pointer_ = rewriter.pointer_type(buffer_storage(version), word_type_);
  if (element == word_type_) return;
  row_type_ = element;
  row_pointer_ = rewriter.pointer_type(buffer_storage(version), element);
}

Id WordBuffer::pointer(FunctionWriter& function, Id at) const {
  const Id zero = function.constant(0);
  if (row_pointer_ == 0) return function.value(Op::AccessChain, word_pointer_, variable_, zero, at);
  const Id row = function.value(Op::UDiv, word_type_, at, function.constant(row_words));
  const Id column = function.value(Op::UMod, word_type_, at, function.constant(row_words));
  return function.value(Op::AccessChain, word_pointer_, variable_, zero, row, column);
}

void WordBuffer::store_row(FunctionWriter& function, Id row, const std::array<Id, row_words>& words) const {
  const Id contents = function.value(Op::CompositeConstruct, row_type_, Words(words));
  function.store(function.value(Op::AccessChain, row_pointer_, variable_, function.constant(0), row),
                 contents);
}

}  // namespace kiln::instrument
