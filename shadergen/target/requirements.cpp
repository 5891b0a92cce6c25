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
  if (module.version == Version{1, 4}) require({0, 2, "VK_KHR_spirv_1_4", ""});
  return needed;
}

}  // namespace kiln
