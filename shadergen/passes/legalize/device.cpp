// What a module needs of the device beyond its declarations.
#include "shadergen/passes/legalize/passes.hpp"
#include "shadergen/target/block_layout.hpp"
#include "shadergen/target/features.hpp"

namespace kiln::passes {
namespace {

constexpr const char* vulkan_layouts = "Vulkan: Offset and Stride Assignment";
constexpr Rule feature_unsupported{"feature-unsupported", "Vulkan: Runtime SPIR-V Validation"};
constexpr Rule layout_unsupported{"layout-unsupported", vulkan_layouts};
constexpr Rule layout_invalid{"layout-invalid", vulkan_layouts};

}  // namespace

void check_device_features(Job& job) {
  if (!job.target.device) return;
  for (const FeatureUse& use : find_feature_uses(job.index())) {
    const std::array enables{use.enable()};
    if (cheapest(enables, job.target) != nullptr) continue;
    job.report(feature_unsupported, use.user, "{0} needs {1}, which the target lacks",
               describe(enables, job.target));
  }
}

void check_block_layouts(Job& job) {
  LayoutRules rules = layout_rules(job.target);
  rules.scalar |= implies_scalar_layout(job.target, job.provenance);
  // Kiln's own front ends never lay out a block that scalar rules forbid.
  if (rules.scalar && job.provenance != Provenance::foreign) return;
  for (const LayoutNeed& need : find_layout_needs(job.index(), rules, job.target)) {
    if (need.enables.empty()) {
      job.report(layout_invalid, need.structure, "in {0}, {1}; no layout allows that", need.cause);
    } else {
      job.report(layout_unsupported, need.structure, "in {0}, {1}; that needs {2}, which the target lacks",
                 need.cause, describe({&need.enables.back(), 1}, job.target));
    }
  }
}

}  // namespace kiln::passes
