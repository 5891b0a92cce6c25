// A binding holds one row of descriptors. Arrays of them have neither a stride nor a second dimension,
// though compilers emit both.
#include <unordered_map>
#include <unordered_set>

#include "shadergen/passes/legalize/passes.hpp"

namespace kiln::passes {
namespace {

constexpr const char* descriptor_vuids = "VUID-StandaloneSpirv-UniformConstant-04655, Uniform-06807";
constexpr Rule descriptor_stride{codes::array_stride_stray, "VUID-StandaloneSpirv-None-10684",
                                 "drop the stride"};
constexpr Rule nested_descriptors{codes::descriptor_array_nested, descriptor_vuids,
                                  "give it one dimension, with its rows in order"};
constexpr Rule descriptor_row_used{codes::descriptor_array_row, descriptor_vuids};

/// The length of each dimension, outermost first. That of a runtime array is 0.
std::vector<Id> lengths_of(const Index& index, Id type) {
  std::vector<Id> lengths;
  for (const Id element = index.without_arrays(type); type != element; type = index.definition(type)[2])
    lengths.push_back(index.definition(type)[3]);
  return lengths;
}

class DescriptorFlattener {
 public:
  explicit DescriptorFlattener(Legalizer& legalizer) : legalizer_(legalizer), index_(legalizer.index()) {}

  void flatten() {
    for (const Instruction variable : legalizer_.module[Section::globals]) {
      if (!is_descriptor(variable)) continue;
      std::vector<Id> lengths = lengths_of(index_, index_.pointee_of(variable[2]));
      if (lengths.size() < 2) continue;
      redeclare(variable, lengths);
      lengths_.emplace(variable[2], std::move(lengths));
    }
    if (lengths_.empty()) return;
    for (const Instruction user : legalizer_.module[Section::functions]) {
      index_.for_each_id(user, [&](std::uint32_t at) {
        const auto found = lengths_.find(user[at]);
        if (found == lengths_.end()) return;
        const bool is_chain = user.op() == Op::AccessChain || user.op() == Op::InBoundsAccessChain;
        if (is_chain && at == 3 && user.size() >= 4 + found->second.size()) {
          rewrite_chain(user, found->second);
        } else {
          legalizer_.report(
              descriptor_row_used, user,
              "{0} takes whole rows of an array of arrays of descriptors, which Vulkan does not have");
        }
      });
    }
  }

 private:
  Id uint_type() { return legalizer_.edit().type(Op::TypeInt, {32, 0}); }

  /// The variable moves to the end of the globals, to follow the constants that are made for it.
  void redeclare(Instruction variable, const std::vector<Id>& lengths) {
    legalizer_.report(nested_descriptors, variable[2], "{0} is an array of arrays of descriptors");
    Rewriter& edit = legalizer_.edit();
    const Id element = index_.without_arrays(index_.pointee_of(variable[2]));
    Id count = lengths.front();
    for (std::size_t i = 1; i < lengths.size() && count != 0; ++i)
      count = constant_operation(Op::IMul, count, lengths[i]);
    const Id array =
        count != 0 ? edit.type(Op::TypeArray, {element, count}) : edit.type(Op::TypeRuntimeArray, {element});
    const Id pointer = edit.pointer_type(variable.as<StorageClass>(3), array);
    edit.replace(variable);
    edit.append(Section::globals).emit(Op::Variable, pointer, variable.words(2));
  }

  [[nodiscard]] std::optional<std::uint64_t> value_of(Id id) const {
    const auto found = folded_.find(id);
    return found != folded_.end() ? found->second : index_.constant_value(id);
  }

  Id constant_operation(Op op, Id a, Id b) {
    Rewriter& edit = legalizer_.edit();
    const Id type = uint_type();
    const auto [left, right] = std::pair(value_of(a), value_of(b));
    if (left && right) {
      const Word value = word(op == Op::IMul ? *left * *right : *left + *right);
      return folded_.emplace(edit.constant(type, value), value).first->first;
    }
    const Id result = edit.new_id();
    edit.append(Section::globals).emit(Op::SpecConstantOp, type, result, op, a, b);
    return result;
  }

  /// A constant index stays constant, since any other needs a device feature.
  void rewrite_chain(Instruction chain, const std::vector<Id>& lengths) {
    const Rewriter::Place place = legalizer_.edit().replace(chain);
    bool constant = true;
    bool non_uniform = false;
    Id flat = 0;
    const auto combine = [&](Op op, Id operand) {
      flat = constant ? constant_operation(op, flat, operand) : place.value(op, uint_type(), flat, operand);
    };
    for (std::size_t i = 0; i < lengths.size(); ++i) {
      const Id subscript = chain[4 + i];
      constant &= is_constant(index_.definition(subscript).op());
      non_uniform |= index_.has_decoration(subscript, Decoration::NonUniform);
      if (i == 0) {
        flat = subscript;
        continue;
      }
      combine(Op::IMul, lengths[i]);
      combine(Op::IAdd, subscript);
    }
    if (non_uniform && !constant) legalizer_.edit().decorate(flat, Decoration::NonUniform);
    place.emit(chain.op(), chain.words(1).first(3), flat, chain.words(4 + lengths.size()));
  }

  Legalizer& legalizer_;
  const Index& index_;
  /// By variable.
  std::unordered_map<Id, std::vector<Id>> lengths_;
  /// The constants made here, which the index does not know.
  std::unordered_map<Id, std::uint64_t> folded_;
};

}  // namespace

void flatten_descriptor_arrays(Legalizer& legalizer) { DescriptorFlattener(legalizer).flatten(); }

void drop_descriptor_array_strides(Legalizer& legalizer) {
  const Index& index = legalizer.index();
  std::unordered_set<Id> done;
  for (const Instruction variable : legalizer.module[Section::globals]) {
    if (!is_descriptor(variable)) continue;
    const Id array = index.pointee_of(variable[2]);
    const Annotation* stride = index.find_annotation(array, Decoration::ArrayStride);
    if (stride == nullptr || !done.insert(array).second) continue;
    legalizer.report(descriptor_stride, variable[2],
                     "{0} is an array of descriptors, which cannot have an ArrayStride");
    legalizer.edit().remove(stride->instruction);
  }
}

}  // namespace kiln::passes
