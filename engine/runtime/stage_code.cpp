#include "engine/runtime/stage_code.hpp"

#include <algorithm>

#include "engine/runtime/toolchain.hpp"
#include "shadergen/passes/instrument/bindings.hpp"
#include "shadergen/passes/instrument/numbers.hpp"
#include "shadergen/passes/instrument/relocate.hpp"

namespace kiln::runtime {

Result<std::span<const std::uint32_t>> StageCode::link(const Environment& environment, Linkage linkage,
                                                       bool optimize) const {
  if (desc_.is_validated) return std::span(desc_.words);
  if (!uses_memory() || !linkage.spare_set) linkage = {};
  const std::lock_guard lock(mutex_);
  const auto [linked, is_new] = linked_.try_emplace({linkage, optimize});
  if (is_new) linked->second = relocate_and_finish(environment, linkage, optimize);
  if (!linked->second) return tl::unexpected(linked->second.error());
  return std::span<const std::uint32_t>(*linked->second);
}

Result<std::vector<std::uint32_t>> StageCode::relocate_and_finish(const Environment& environment,
                                                                  Linkage linkage, bool optimize) const {
  Target target = environment.target;
  target.spirv = desc_.version;
  if (!uses_memory()) return toolchain::finish(desc_.words, target, optimize);

  instrument::BufferPlaces places{.set = linkage.spare_set,
                                  .uniform_numbers = linkage.spare_set && linkage.is_last_stage};
  const auto start_of = [&](const MemoryRange& range) {
    return places.set ? range->offset() : range->address();
  };
  if (desc_.numbers) places.starts[instrument::numbers_binding] = start_of(desc_.numbers);
  if (desc_.report) places.starts[instrument::report_binding] = start_of(desc_.report);
  KILN_TRY(spirv::Module module, spirv::parse(desc_.words));
  const gpu::Vulkan& vk = (*environment.device)->vk;
  if (vk.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) {
    instrument::preload_numbers(
        module, instrument::relocatable_set,
        places.uniform_numbers ? instrument::Preload::integers : instrument::Preload::everything);
  }
  instrument::relocate(module, places);
  if (!places.set) {
    // The shaders may be compiled for an older Vulkan than the device's, which has no addresses.
    const bool is_core = vk.api_version >= VK_API_VERSION_1_2;
    target.vulkan = std::max(target.vulkan, is_core ? Version{1, 2} : Version{1, 1});
    target.spirv = std::max(desc_.version, Version{1, 3});
  }
  return toolchain::finish(module.words(), target, optimize);
}

}  // namespace kiln::runtime
