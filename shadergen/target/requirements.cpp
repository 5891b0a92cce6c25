#include "shadergen/target/requirements.hpp"

#include <algorithm>

#include "shadergen/target/block_layout.hpp"
#include "shadergen/target/features.hpp"
#include "shadergen/target/registry.hpp"

namespace kiln {
namespace {

void insert_sorted(std::vector<std::string>& names, std::string_view name) {
  const auto place = std::ranges::lower_bound(names, name);
  if (!name.empty() && (place == names.end() || *place != name)) names.emplace(place, name);
}

bool is_unformatted_storage_image(const spirv::Index& index, spirv::Instruction variable) {
  if (variable.op() != spirv::Op::Variable) return false;
  const spirv::Instruction type = index.definition(index.without_arrays(index.pointee_of(variable[2])));
  return type.op() == spirv::Op::TypeImage && type[7] == 2 &&
         type.as<spirv::Dim>(3) != spirv::Dim::SubpassData &&
         type.as<spirv::ImageFormat>(8) == spirv::ImageFormat::Unknown;
}

}  // namespace

Requirements requirements_of(const spirv::Index& index, const Target& target) {
  Requirements needed;
  const auto require = [&](const Enable& enable) {
    insert_sorted(needed.features, enable.feature);
    if (!enable.is_core(target)) insert_sorted(needed.extensions, enable.extension);
  };
  const auto require_one = [&](Enables enables) {
    const auto already_met = [&](const Enable& enable) {
      return std::ranges::binary_search(needed.features, enable.feature);
    };
    if (std::ranges::any_of(enables, already_met)) return;
    if (const Enable* enable = cheapest(enables, target)) require(*enable);
  };

  // These come first because they are exact: they tell buffer atomics from shared ones, as no capability
  // does.
  for (const FeatureUse& use : find_feature_uses(index)) require(use.enable());
  for (const LayoutNeed& need :
       find_layout_needs(index, {.relaxed = target.vulkan >= Version{1, 1}}, target)) {
    for (const Enable& enable : need.enables) require(enable);
  }
  const spirv::Module& module = index.module();
  for (const spirv::Instruction declaration : module[spirv::Section::capabilities]) {
    require_one(enables_of(declaration.as<spirv::Capability>(1)));
  }
  for (const spirv::Instruction declaration : module[spirv::Section::extensions]) {
    if (const auto extension = spirv::find_extension(declaration.string(1)))
      require_one(enables_of(*extension));
  }
  // A device may also offer these through an extension that is not enabled, so none is held to them.
  if (!target.device) {
    for (const spirv::Instruction global : module[spirv::Section::globals]) {
      if (!is_unformatted_storage_image(index, global)) continue;
      if (!index.has_decoration(global[2], spirv::Decoration::NonReadable))
        require_one(enables_of(spirv::Capability::StorageImageReadWithoutFormat));
      if (!index.has_decoration(global[2], spirv::Decoration::NonWritable))
        require_one(enables_of(spirv::Capability::StorageImageWriteWithoutFormat));
    }
  }
  if (module.version == Version{1, 4}) require({0, 2, "VK_KHR_spirv_1_4", ""});
  return needed;
}

}  // namespace kiln
