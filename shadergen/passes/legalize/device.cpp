// What a module needs of the device beyond its declarations.
#include "shadergen/passes/legalize/passes.hpp"
#include "shadergen/target/block_layout.hpp"
#include "shadergen/target/features.hpp"
#include "shadergen/target/stage_stores.hpp"

namespace kiln::passes {
namespace {

constexpr const char* vulkan_layouts = "Vulkan: Offset and Stride Assignment";
constexpr Rule feature_unsupported{codes::feature_unsupported, "Vulkan: Runtime SPIR-V Validation"};
constexpr Rule non_writable_missing{codes::non_writable_missing, "VUID-RuntimeSpirv-NonWritable-06340, 06341",
                                    "add NonWritable"};
constexpr Rule layout_unsupported{codes::layout_unsupported, vulkan_layouts};
constexpr Rule layout_invalid{codes::layout_invalid, vulkan_layouts};

}  // namespace

void mark_unwritten_resources(Legalizer& legalizer) {
  if (!legalizer.target.device) return;
  for (const Id variable : needlessly_writable(legalizer.index(), legalizer.target)) {
    legalizer.report(non_writable_missing, variable,
                     "{0} is only read, but is not NonWritable, and the device has no stores in its stage");
    legalizer.edit().decorate(variable, Decoration::NonWritable);
  }
}

void check_device_features(Legalizer& legalizer) {
  if (!legalizer.target.device) return;
  for (const FeatureUse& use : find_feature_uses(legalizer.index())) {
    const std::array enables{use.enable()};
    if (cheapest(enables, legalizer.target) != nullptr) continue;
    legalizer.report(feature_unsupported, use.user, "{0} needs {1}, which the target lacks",
                     describe(enables, legalizer.target));
  }
}

void check_block_layouts(Legalizer& legalizer) {
  LayoutRules rules = layout_rules(legalizer.target);
  rules.scalar |= implies_scalar_layout(legalizer.target, legalizer.provenance);
  // Kiln's own front ends never lay out a block that scalar rules forbid.
  if (rules.scalar && legalizer.provenance != Provenance::foreign) return;
  for (const LayoutNeed& need : find_layout_needs(legalizer.index(), rules, legalizer.target)) {
    if (need.enables.empty()) {
      legalizer.report(layout_invalid, need.structure, "in {0}, {1}; no layout allows that", need.cause);
    } else {
      legalizer.report(layout_unsupported, need.structure,
                       "in {0}, {1}; that needs {2}, which the target lacks", need.cause,
                       describe({&need.enables.back(), 1}, legalizer.target));
    }
  }
}

}  // namespace kiln::passes
