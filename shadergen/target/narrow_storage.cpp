#include "shadergen/target/narrow_storage.hpp"

namespace kiln {
namespace {

using namespace spirv;

struct StorageFeatures {
  StorageClass storage;
  std::string_view of_8_bits;
  std::string_view of_16_bits;
};

constexpr std::array<StorageFeatures, 7> storage_features{{
    {StorageClass::StorageBuffer, "storageBuffer8BitAccess", "storageBuffer16BitAccess"},
    {StorageClass::PhysicalStorageBuffer, "storageBuffer8BitAccess", "storageBuffer16BitAccess"},
    {StorageClass::ShaderRecordBufferKHR, "storageBuffer8BitAccess", "storageBuffer16BitAccess"},
    {StorageClass::Uniform, "uniformAndStorageBuffer8BitAccess", "uniformAndStorageBuffer16BitAccess"},
    {StorageClass::PushConstant, "storagePushConstant8", "storagePushConstant16"},
    {StorageClass::Input, "", "storageInputOutput16"},
    {StorageClass::Output, "", "storageInputOutput16"},
}};

/// `widths` has the bit 8, the bit 16, or both.
void add_storage_features(std::vector<FeatureUse>& uses, Instruction user, StorageClass storage,
                          Word widths) {
  for (const StorageFeatures& row : storage_features) {
    if (row.storage != storage) continue;
    if ((widths & 8) != 0 && !row.of_8_bits.empty())
      uses.push_back({user, std::string(row.of_8_bits), 2, "VK_KHR_8bit_storage"});
    if ((widths & 16) != 0) uses.push_back({user, std::string(row.of_16_bits), 1, "VK_KHR_16bit_storage"});
  }
}

}  // namespace

std::vector<FeatureUse> find_narrow_storage(const Index& index) {
  std::vector<FeatureUse> uses;
  // By type, from the first narrow one on.
  std::vector<std::uint8_t> widths;
  for (const Instruction global : index.module()[Section::globals]) {
    const Op op = global.op();
    if ((op == Op::TypeInt || op == Op::TypeFloat) && (global[2] == 8 || global[2] == 16)) {
      widths.resize(index.module().bound);
      widths[global[1]] = static_cast<std::uint8_t>(global[2]);
    }
    if (widths.empty()) continue;
    if (op == Op::TypeStruct) {
      for (const Id member : global.words(2)) widths[global[1]] |= widths[member];
    } else if (is_array(op) || op == Op::TypeVector || op == Op::TypeMatrix) {
      widths[global[1]] = widths[global[2]];
    } else if (op == Op::TypePointer && global.as<StorageClass>(2) == StorageClass::PhysicalStorageBuffer) {
      add_storage_features(uses, global, StorageClass::PhysicalStorageBuffer, widths[global[3]]);
    } else if (op == Op::Variable) {
      const Id type = index.without_arrays(index.pointee_of(global[2]));
      const bool is_buffer_block = index.has_decoration(type, Decoration::BufferBlock);
      add_storage_features(uses, global,
                           is_buffer_block ? StorageClass::StorageBuffer : global.as<StorageClass>(3),
                           widths[type]);
    }
  }
  return uses;
}

}  // namespace kiln
