// Copies of what a program passes to Vulkan, with all that it points at.
#pragma once

#include <functional>
#include <memory_resource>
#include <span>

#include "engine/layer/base/structures.hpp"
#include "shadergen/base/try.hpp"

namespace kiln::layer {

/// Among `CopyRules::dynamic_state`: the pipeline takes no attachments from its chain.
inline constexpr VkDynamicState without_attachments = VK_DYNAMIC_STATE_MAX_ENUM;

struct CopyRules {
  /// These are left out of chains.
  std::span<const VkStructureType> dropped;
  /// Arrays that Vulkan ignores for this state are not read. Their copies hold zeros.
  std::span<const VkDynamicState> dynamic_state;
  /// Hears of each pipeline layout and render pass that the copy names.
  std::function<void(Field::Kind, std::uint64_t handle)> on_handle;
};

/// The copies last as long as this. A copy fails with "attach-not-followed" at a structure that is newer than
/// the tables, or a pointer that they cannot follow.
class DeepCopies {
 public:
  /// Of a structure with an sType.
  template <class Info>
  [[nodiscard]] Result<Info*> copy(const Info& info, const CopyRules& rules = {}) {
    const Structure* structure = find_structure(info.sType);
    if (structure == nullptr || structure->size != sizeof info)
      return fail(codes::attach_not_followed, "a structure has the wrong sType");
    KILN_TRY(void* copied, copy(*structure, &info, rules));
    return static_cast<Info*>(copied);
  }
  [[nodiscard]] Result<void*> copy(const Structure& structure, const void* bytes, const CopyRules& rules);

  /// Of the bytes alone.
  [[nodiscard]] void* copy_bytes(const void* bytes, std::size_t size);
  [[nodiscard]] void* zeros(std::size_t size);

 private:
  std::pmr::monotonic_buffer_resource memory_{std::pmr::new_delete_resource()};
};

/// For a pointer within a copy, which Vulkan declares const.
template <class Pointee>
[[nodiscard]] Pointee* writable(const Pointee* copied) {
  return const_cast<Pointee*>(copied);
}

}  // namespace kiln::layer
