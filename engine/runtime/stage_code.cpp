#include "engine/runtime/stage_code.hpp"

#include <algorithm>

#include "engine/runtime/toolchain.hpp"
#include "shadergen/passes/instrument/bindings.hpp"
#include "shadergen/passes/instrument/relocate.hpp"

namespace kiln::runtime {

Result<std::span<const std::uint32_t>> StageCode::link(const Environment& environment,
                                                       std::optional<std::uint32_t> spare_set) const {
  if (desc_.is_validated) return std::span(desc_.words);
  if (!uses_memory()) spare_set.reset();
  const std::lock_guard lock(mutex_);
  const auto [linked, is_new] = linked_.try_emplace(spare_set);
  if (is_new) linked->second = relocate_and_finish(environment, spare_set);
  if (!linked->second) return tl::unexpected(linked->second.error());
  return std::span<const std::uint32_t>(*linked->second);
}

Result<std::vector<std::uint32_t>> StageCode::relocate_and_finish(
    const Environment& environment, std::optional<std::uint32_t> spare_set) const {
  Target target = environment.target;
  target.spirv = desc_.version;
  if (!uses_memory()) return toolchain::finish(desc_.words, target);

  instrument::BufferPlaces places{.set = spare_set};
  if (desc_.numbers) places.starts[instrument::numbers_binding] = desc_.numbers->start();
  if (desc_.report) places.starts[instrument::report_binding] = desc_.report->start();
  KILN_TRY(spirv::Module module, spirv::parse(desc_.words));
  instrument::relocate(module, places);
  if (!spare_set) {
    // The shaders may be compiled for an older Vulkan than the device's, which has no addresses.
    const bool is_core = (*environment.device)->vk.api_version >= VK_API_VERSION_1_2;
    target.vulkan = std::max(target.vulkan, is_core ? Version{1, 2} : Version{1, 1});
    target.spirv = std::max(desc_.version, Version{1, 3});
  }
  return toolchain::finish(module.words(), target);
}

}  // namespace kiln::runtime
