#include "engine/layer/base/structures.hpp"

#include <algorithm>

namespace kiln::layer {
namespace {

constexpr Field all_fields[] = {
#include "engine/layer/base/generated/fields.inc"
};

/// Ordered by type.
constexpr Structure all_structures[] = {
#include "engine/layer/base/generated/structures.inc"
};

}  // namespace

std::span<const Field> Structure::fields() const { return {all_fields + first_field, field_count}; }

const Structure& structure_at(std::size_t number) { return all_structures[number]; }

const Structure* find_structure(VkStructureType type) {
  const auto wanted = static_cast<std::int32_t>(type);
  const Structure* found = std::ranges::lower_bound(all_structures, wanted, {}, &Structure::type);
  return found != std::end(all_structures) && found->type == wanted ? found : nullptr;
}

}  // namespace kiln::layer
