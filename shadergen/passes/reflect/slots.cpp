#include "shadergen/passes/reflect/slots.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace kiln::reflection {
namespace {

/// A shader may see either half of a combined image sampler. HLSL has no other way to use one.
bool fits_combined_sampler(DescriptorType type) {
  return type == DescriptorType::combined_image_sampler || type == DescriptorType::sampled_image ||
         type == DescriptorType::sampler;
}

std::pair<std::uint32_t, std::uint32_t> slot_of(const Binding& binding) {
  return {binding.set, binding.binding};
}

}  // namespace

bool share_slot(Binding& slot, const Binding& other) {
  const bool same_type = slot.type == other.type;
  const bool combinable =
      fits_combined_sampler(slot.type) && fits_combined_sampler(other.type) && slot.used == other.used;
  if (!same_type && !combinable) {
    if (slot.used && other.used) return false;
    if (other.used) slot = other;
    return true;
  }
  if (!same_type) slot.type = DescriptorType::combined_image_sampler;
  // Of the variables at one binding, the largest block or the image gives it its name and members.
  if (other.size > slot.size || (other.size == slot.size && other.used && !slot.used) ||
      (other.image && !slot.image)) {
    slot.name = other.name;
    slot.size = other.size;
    slot.members = other.members;
    slot.image = other.image;
  }
  slot.count = slot.count == 0 || other.count == 0 ? 0 : std::max(slot.count, other.count);
  slot.used |= other.used;
  slot.readable |= other.readable;
  slot.writable |= other.writable;
  return true;
}

std::string describe(const Binding& binding) {
  const std::string_view type = to_string(binding.type);
  return binding.name.empty() ? std::string(type) : fmt::format("{} '{}'", type, binding.name);
}

void merge_aliases(std::vector<Binding>& bindings, Diagnostics& warnings) {
  std::ranges::stable_sort(bindings, {}, slot_of);
  std::vector<Binding> slots;
  for (Binding& binding : bindings) {
    if (slots.empty() || slot_of(slots.back()) != slot_of(binding)) {
      slots.push_back(std::move(binding));
    } else if (!share_slot(slots.back(), binding)) {
      warnings.push_back(
          {.severity = Severity::warning,
           .code = codes::binding_alias,
           .message = fmt::format("set {}, binding {} is used as both {} and {}; only the first is listed",
                                  binding.set, binding.binding, describe(slots.back()), describe(binding))});
    }
  }
  bindings = std::move(slots);
}

}  // namespace kiln::reflection
