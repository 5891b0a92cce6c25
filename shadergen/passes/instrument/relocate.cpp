#include "shadergen/passes/instrument/relocate.hpp"

#include <unordered_map>
#include <unordered_set>

#include "shadergen/passes/instrument/block.hpp"
#include "shadergen/passes/instrument/numbers.hpp"
#include "shadergen/spirv/rewriter.hpp"

namespace kiln::instrument {
namespace {

using namespace spirv;

/// Each buffer is a block around an array of 32-bit scalars or vectors, and each use of it is an access
/// chain to one.
class Relocator {
 public:
  Relocator(Module& module, const BufferPlaces& places)
      : index_(module), rewriter_(module, index_), places_(places) {}

  void run() {
    for (const Instruction global : index_.module()[Section::globals]) {
      if (global.op() == Op::Variable &&
          index_.decoration_value(global[2], Decoration::DescriptorSet) == relocatable_set)
        buffers_[global[2]] = move(global);
    }
    if (buffers_.empty()) return;
    if (!places_.set) allow_addresses();

    for (const Instruction instruction : index_.module()[Section::functions]) {
      const Op op = instruction.op();
      if (op == Op::AccessChain && buffers_.contains(instruction[3])) {
        (this->*buffers_[instruction[3]].rewrite)(instruction);
      } else if ((op == Op::Load || op == Op::Store) &&
                 addresses_.contains(instruction[op == Op::Load ? 3 : 1])) {
        rewriter_.replace(instruction).emit(op, instruction.words(1), MemoryAccess::Aligned, sizeof(Word));
      }
    }
    rewriter_.commit();
  }

 private:
  struct Buffer {
    /// Adapts one of its access chains.
    void (Relocator::*rewrite)(Instruction) = nullptr;
    /// The position of its first element, its address as two words, or the variable that has taken its place.
    Id start = 0;
    /// The type of a pointer to its block, if it has an address.
    Id pointer_type = 0;
  };

  [[nodiscard]] std::uint64_t start_of(Instruction variable) const {
    return places_.starts.at(index_.decoration_value(variable[2], Decoration::Binding).value_or(0));
  }
  [[nodiscard]] Instruction array_of(Instruction variable) const {
    return index_.definition(index_.part_type(index_.pointee_of(variable[2]), 0));
  }

  Buffer move(Instruction variable) {
    if (!places_.set) return move_to_address(variable);
    const bool is_numbers = index_.decoration_value(variable[2], Decoration::Binding) == numbers_binding;
    const bool are_floats = index_.definition(array_of(variable)[2]).op() == Op::TypeFloat;
    return is_numbers && are_floats && places_.uniform_numbers ? move_to_uniform(variable)
                                                               : move_to_set(variable);
  }

  Buffer move_to_uniform(Instruction variable) {
    // Vectors, because std140 would pad each float of an array to 16 bytes.
    const Id vector = rewriter_.type(Op::TypeVector, {array_of(variable)[2], 4});
    const Id uniform = declare_array_block(rewriter_, StorageClass::Uniform, Decoration::Block, 16,
                                           {vector, max_numbers / 4, *places_.set, uniform_numbers_binding});
    rewriter_.remove(variable);
    return {&Relocator::uniform_chain, uniform};
  }

  Buffer move_to_set(Instruction variable) {
    rewriter_.set_word(index_.find_annotation(variable[2], Decoration::DescriptorSet)->instruction, 3,
                       *places_.set);
    const Instruction array = array_of(variable);
    rewriter_.replace(array).emit(Op::TypeRuntimeArray, array[1], array[2]);
    const Word stride = index_.decoration_value(array[1], Decoration::ArrayStride).value_or(sizeof(Word));
    return {&Relocator::offset_chain, rewriter_.uint_constant(word(start_of(variable) / stride))};
  }

  Buffer move_to_address(Instruction variable) {
    // A block of its own, since before SPIR-V 1.3 the variable's is a BufferBlock.
    const Id block = rewriter_.new_id();
    rewriter_.append(Section::globals).emit(Op::TypeStruct, block, array_of(variable)[1]);
    Code& annotations = rewriter_.append(Section::annotations);
    annotations.emit(Op::Decorate, block, Decoration::Block);
    annotations.emit(Op::MemberDecorate, block, 0, Decoration::Restrict);
    index_.for_each_annotation(index_.pointee_of(variable[2]), [&](const Annotation& annotation) {
      if (annotation.member == 0)
        annotations.emit(Op::MemberDecorate, block, 0, annotation.decoration, annotation.parameters);
    });

    // Two words, so that the device needs no 64-bit integers.
    const std::uint64_t address = start_of(variable);
    const std::array halves{rewriter_.uint_constant(word(address)),
                            rewriter_.uint_constant(word(address >> 32))};
    const Id pair = rewriter_.type(Op::TypeVector, {rewriter_.type(Op::TypeInt, {32, 0}), 2});
    const Id start = rewriter_.new_id();
    rewriter_.append(Section::globals).emit(Op::ConstantComposite, pair, start, Words(halves));
    rewriter_.remove(variable);
    return {&Relocator::address_chain, start,
            rewriter_.pointer_type(StorageClass::PhysicalStorageBuffer, block)};
  }

  /// Legalizing then declares the capability and the extension.
  void allow_addresses() {
    rewriter_.set_word(index_.module()[Section::memory_model].at(0), 1,
                       word(AddressingModel::PhysicalStorageBuffer64));
  }

  void uniform_chain(Instruction chain) {
    const Word position = word(index_.constant_value(chain[5]).value_or(0));
    const Id pointer = rewriter_.pointer_type(StorageClass::Uniform, index_.pointee_of(chain[2]));
    const std::array steps{chain[4], rewriter_.uint_constant(position / 4),
                           rewriter_.uint_constant(position % 4)};
    rewriter_.replace(chain).emit(Op::AccessChain, pointer, chain[2], buffers_[chain[3]].start, Words(steps));
  }

  void offset_chain(Instruction chain) {
    const Id position =
        rewriter_.before(chain).value(Op::IAdd, index_.type_of(chain[5]), chain[5], buffers_[chain[3]].start);
    rewriter_.set_word(chain, 5, position);
  }

  void address_chain(Instruction chain) {
    const Buffer& buffer = buffers_[chain[3]];
    rewriter_.set_word(
        chain, 1, rewriter_.pointer_type(StorageClass::PhysicalStorageBuffer, index_.pointee_of(chain[2])));
    rewriter_.set_word(chain, 3,
                       rewriter_.before(chain).value(Op::Bitcast, buffer.pointer_type, buffer.start));
    addresses_.insert(chain[2]);
  }

  const Index index_;
  Rewriter rewriter_;
  const BufferPlaces& places_;
  /// By their variables.
  std::unordered_map<Id, Buffer> buffers_;
  /// Loads and stores through these must state their alignment.
  std::unordered_set<Id> addresses_;
};

}  // namespace

void relocate(Module& module, const BufferPlaces& places) { Relocator(module, places).run(); }

}  // namespace kiln::instrument
