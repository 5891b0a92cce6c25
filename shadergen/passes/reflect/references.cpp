// Each type of reference gets a storage buffer in a copy of the module, which is then reflected as usual.
#include "shadergen/passes/reflect/references.hpp"

#include <algorithm>

#include "shadergen/base/try.hpp"
#include "shadergen/passes/reflect/resources.hpp"

namespace kiln::reflection {
namespace {

class ReferenceFinder {
 public:
  explicit ReferenceFinder(const spirv::Module& module) : index_(module), copy_(module) {}

  Result<References> run() {
    const spirv::Code& globals = index_.module()[spirv::Section::globals];
    for (const spirv::Instruction global : globals) {
      if (is_reference(global)) declare_buffer(global);
    }
    const spirv::Index index(copy_);
    KILN_TRY(ReflectableModule declarations, extract_declarations(index, Constants(index, {}), variables_));
    Reflection reflection;
    KILN_CHECK(describe_resources(index, std::move(declarations), reflection));

    References found{.types = std::vector<References::Type>(pointees_.size())};
    for (Binding& block : reflection.bindings) found.types[block.binding].block = std::move(block);
    for (std::size_t at = 0; at < pointees_.size(); ++at) {
      found.types[at].block.name = index_.name(pointees_[at]);
      if (is_block(pointees_[at])) list(pointees_[at], 0, found.types[at].references);
    }
    for (const spirv::Instruction global : globals) {
      if (global.op() == spirv::Op::Variable) list_in_variable(global[2], found);
    }
    return found;
  }

 private:
  using Decoration = spirv::Decoration;
  using Op = spirv::Op;

  [[nodiscard]] bool is_block(spirv::Id type) const { return index_.has_decoration(type, Decoration::Block); }

  /// Pointers to a block's members are of the same storage class.
  [[nodiscard]] bool is_reference(spirv::Instruction type) const {
    return type.op() == Op::TypePointer &&
           type.as<spirv::StorageClass>(2) == spirv::StorageClass::PhysicalStorageBuffer &&
           (is_block(type[3]) || index_.has_decoration(type[1], Decoration::ArrayStride));
  }

  void declare_buffer(spirv::Instruction pointer) {
    spirv::Code& globals = copy_[spirv::Section::globals];
    spirv::Code& annotations = copy_[spirv::Section::annotations];
    spirv::Id block = pointer[3];
    if (std::ranges::count(pointees_, block) != 0) return;
    if (!is_block(block)) {
      const spirv::Id array = copy_.new_id();
      block = copy_.new_id();
      globals.emit(Op::TypeRuntimeArray, array, pointer[3]);
      globals.emit(Op::TypeStruct, block, array);
      annotations.emit(Op::Decorate, array, Decoration::ArrayStride,
                       index_.decoration_value(pointer[1], Decoration::ArrayStride).value_or(0));
    }
    constexpr auto storage = spirv::StorageClass::StorageBuffer;
    const spirv::Id type = copy_.new_id();
    const spirv::Id variable = copy_.new_id();
    globals.emit(Op::TypePointer, type, storage, block);
    globals.emit(Op::Variable, type, variable, storage);
    annotations.emit(Op::Decorate, variable, Decoration::Binding, static_cast<spirv::Word>(pointees_.size()));
    variables_.push_back({variable, storage, true});
    pointees_.push_back(pointer[3]);
  }

  void list(spirv::Id id, std::uint32_t offset, ReferenceMembers& references) const {
    const spirv::Instruction type = index_.definition(index_.without_arrays(id));
    if (type.op() == Op::TypePointer) {
      if (const auto known = std::ranges::find(pointees_, type[3]); known != pointees_.end())
        references[offset] = static_cast<std::size_t>(known - pointees_.begin());
    }
    for (spirv::Word member = 0; type.op() == Op::TypeStruct && member + 2 < type.size(); ++member) {
      list(type[member + 2],
           offset + index_.decoration_value(type[1], Decoration::Offset, member).value_or(0), references);
    }
  }

  void list_in_variable(spirv::Id variable, References& found) const {
    const spirv::Id type = index_.pointee_of(variable);
    if (index_.storage_of(variable) == spirv::StorageClass::PushConstant) {
      list(type, 0, found.in_push_constants);
    } else if (const std::optional<spirv::Word> binding =
                   index_.decoration_value(variable, Decoration::Binding)) {
      const spirv::Word set = index_.decoration_value(variable, Decoration::DescriptorSet).value_or(0);
      list(type, 0, found.in_bindings[{set, *binding}]);
    }
  }

  spirv::Index index_;
  spirv::Module copy_;
  /// These two have one for each type of reference.
  std::vector<spirv::Id> pointees_;
  std::vector<Variable> variables_;
};

}  // namespace

Result<References> reflect_references(std::span<const std::uint32_t> words) {
  KILN_TRY(const spirv::Module module, spirv::parse(words));
  return ReferenceFinder(module).run();
}

}  // namespace kiln::reflection
