#include "engine/scene/builtin_passes.hpp"

#include <fmt/core.h>

namespace kiln::scene {
namespace {

#include "generated/builtin_shaders.inc"

PassSpec skybox_for(const PassSpec& pass, std::string name) {
  // With the same samples, the next pass draws on in the same multisampled image.
  return {.name = std::move(name),
          .line = pass.line,
          .shaders = {{.file = "built-in skybox.frag", .text = skybox_frag}},
          .schedule = pass.schedule,
          .targets = {pass.targets[0]},
          .state = {.samples = pass.state.samples}};
}

}  // namespace

void add_builtin_passes(Description& scene) {
  std::vector<PassSpec>& passes = scene.passes;
  for (auto pass = passes.begin(); pass != passes.end(); ++pass) {
    if (pass->shaders.empty())
      pass->shaders.push_back({.file = "built-in material.frag", .text = material_frag});
    if (!pass->skybox || pass->targets.empty()) continue;
    std::string name = "skybox";
    for (int copy = 2; has_named(passes, name); ++copy) name = fmt::format("skybox-{}", copy);
    pass = passes.insert(pass, skybox_for(*pass, std::move(name))) + 1;
  }
}

}  // namespace kiln::scene
