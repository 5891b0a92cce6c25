// Declares each SPIR-V type and constant once.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "shadergen/frontends/builder/layout.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::emit {

using spirv::Capability;
using spirv::Decoration;
using spirv::Id;
using spirv::Section;
using spirv::StorageClass;
using spirv::Word;
/// `Op` is the builder's own operation.
using Spv = spirv::Op;

/// A type has two forms. That of values carries no layout, so it suits locals and workgroup memory in every
/// SPIR-V version. That of blocks has offsets and strides, holds a bool as a uint, and holds an address as a
/// pointer where a value holds a uvec2.
class Declarations {
 public:
  Declarations(spirv::Module& module, const LayoutTable& layouts, bool keep_names)
      : module_(module), layouts_(layouts), keep_names_(keep_names) {}

  Id type(Type of) {
    const Id known = of.composite == 0 ? numeric_ids_[numeric_slot(of)] : 0;
    return known != 0 ? known : declare(of);
  }
  Id laid_out(LayoutId layout_id);
  Id pointer(StorageClass storage, Id pointee) {
    return intern(Spv::TypePointer, 0, {spirv::word(storage), pointee});
  }
  /// Declares a struct with offsets under an id that the caller has reserved.
  void declare_struct(Id id, std::span<const MemberPlacement> members);

  /// A signed integer's bits are sign-extended.
  Id scalar_constant(Scalar scalar, std::uint64_t bits);
  Id u32(spirv::WordLike auto value) { return scalar_constant(Scalar::u32, spirv::word(value)); }

  /// The id of a type (whose `result_type` is 0) or a constant with these very words.
  Id intern(Spv op, Id result_type, spirv::Words operands);
  Id intern(Spv op, Id result_type, std::initializer_list<Word> operands) {
    return intern(op, result_type, spirv::Words(operands.begin(), operands.size()));
  }

  void name(Id id, std::string_view text);
  void name_member(Id id, std::size_t member, std::string_view text);
  void decorate(Id id, Decoration decoration, const auto&... operands) {
    module_[Section::annotations].emit(Spv::Decorate, id, decoration, operands...);
  }
  void decorate_member(Id id, std::size_t member, Decoration decoration, const auto&... operands) {
    module_[Section::annotations].emit(Spv::MemberDecorate, id, member, decoration, operands...);
  }

 private:
  struct Interned {
    Word hash = 0;
    /// 0 in a free slot.
    Id id = 0;
    Word offset = 0;
  };

  static std::size_t numeric_slot(Type of) {
    return static_cast<std::size_t>(of.scalar) * 16 + (of.rows - 1U) * 4 + (of.columns - 1U);
  }

  Id declare(Type of);
  Id declare_numeric(Type of);
  Id declare_array(const Composite& array, Id element);
  void name_struct(Id id, const Composite& structure);
  void grow_table();

  spirv::Module& module_;
  const LayoutTable& layouts_;
  bool keep_names_;
  std::array<Id, (static_cast<std::size_t>(Scalar::address) + 1) * 16> numeric_ids_{};
  std::vector<Id> composite_ids_;
  std::vector<Id> laid_out_ids_;
  /// Open addressing over the instructions in the module's globals, so that no key is stored twice.
  std::vector<Interned> table_;
  std::size_t interned_ = 0;
};

}  // namespace kiln::emit
