#include "engine/layer/base/deep_copy.hpp"

#include <algorithm>
#include <cstring>

#include <fmt/core.h>

namespace kiln::layer {
namespace {

template <class Value>
Value member_at(const std::byte* structure, std::size_t offset) {
  Value value;
  std::memcpy(&value, structure + offset, sizeof(Value));  // NOLINT(bugprone-sizeof-expression): pointers too
  return value;
}

/// Points the members of a structure, whose bytes have been copied, at copies.
class PointerCopier {
 public:
  PointerCopier(DeepCopies& copies, const CopyRules& rules) : copies_(copies), rules_(rules) {}

  Result<void> copy_members(const Structure& structure, std::byte* bytes) {
    for (const Field& field : structure.fields()) {
      const bool is_selected = field.selector_offset == Field::none ||
                               member_at<std::int32_t>(bytes, field.selector_offset) == field.selector_value;
      if (!is_selected || member_at<std::uint64_t>(bytes, field.offset) == 0) continue;
      KILN_TRY(const void* copied, copy_member(structure, field, bytes));
      std::memcpy(bytes + field.offset, &copied, sizeof copied);
    }
    return {};
  }

 private:
  Result<const void*> copy_member(const Structure& structure, const Field& field, const std::byte* bytes) {
    const auto* pointer = member_at<const void*>(bytes, field.offset);
    switch (field.kind) {
      case Field::Kind::chain:
        return copy_chain(static_cast<const VkBaseInStructure*>(pointer));
      case Field::Kind::text:
        return copies_.copy_bytes(pointer, std::strlen(static_cast<const char*>(pointer)) + 1);
      case Field::Kind::array:
        return copy_array(field, bytes);
      case Field::Kind::pointers:
      case Field::Kind::per_geometry:
        return copy_pointers(field, bytes);
      case Field::Kind::pipeline_layout:
      case Field::Kind::render_pass:
        if (rules_.on_handle) rules_.on_handle(field.kind, member_at<std::uint64_t>(bytes, field.offset));
        return pointer;
      case Field::Kind::opaque:
        break;
    }
    return fail(codes::attach_not_followed,
                fmt::format("Kiln cannot copy what {} points at", structure.name));
  }

  Result<const void*> copy_chain(const VkBaseInStructure* link) {
    while (link != nullptr && std::ranges::count(rules_.dropped, link->sType) != 0) link = link->pNext;
    if (link == nullptr) return nullptr;
    if (const Structure* structure = find_structure(link->sType))
      return copies_.copy(*structure, link, rules_);
    return fail(codes::attach_not_followed,
                fmt::format("Kiln does not know structures of type {}", static_cast<int>(link->sType)));
  }

  static std::uint64_t count_of(const Field& field, const std::byte* bytes) {
    if (field.count_offset == Field::none) return 1;
    const std::uint64_t count = field.count_size == sizeof(std::uint64_t)
                                    ? member_at<std::uint64_t>(bytes, field.count_offset)
                                    : member_at<std::uint32_t>(bytes, field.count_offset);
    return (count + field.divisor - 1) / field.divisor;
  }

  Result<const void*> copy_array(const Field& field, const std::byte* bytes) {
    const std::uint64_t count = count_of(field, bytes);
    if (count == 0) return nullptr;
    if (std::ranges::count(rules_.dynamic_state, static_cast<VkDynamicState>(field.ignored_with)) != 0) {
      // Some drivers read the array all the same. Its count may be garbage too.
      constexpr std::uint64_t most_ignored = 256;
      return count <= most_ignored ? copies_.zeros(count * field.element_size) : nullptr;
    }
    const std::size_t stride = field.stride_offset == Field::none
                                   ? field.element_size
                                   : member_at<std::uint32_t>(bytes, field.stride_offset);
    return copy_elements(field, member_at<const void*>(bytes, field.offset), count, stride);
  }

  Result<const void*> copy_elements(const Field& field, const void* elements, std::uint64_t count,
                                    std::size_t stride) {
    if (count == 0 || elements == nullptr) return nullptr;
    auto* copied =
        static_cast<std::byte*>(copies_.copy_bytes(elements, (count - 1) * stride + field.element_size));
    for (std::uint64_t at = 0; field.element != Field::none && at < count; ++at)
      KILN_CHECK(copy_members(structure_at(field.element), copied + at * stride));
    return copied;
  }

  Result<const void*> copy_pointers(const Field& field, const std::byte* bytes) {
    const std::uint64_t count = count_of(field, bytes);
    if (count == 0) return nullptr;
    auto* pointers = static_cast<const void**>(
        copies_.copy_bytes(member_at<const void*>(bytes, field.offset), count * sizeof(void*)));
    for (std::uint64_t at = 0; at < count; ++at) {
      std::uint64_t length = 1;
      if (field.kind == Field::Kind::per_geometry) {
        using Builds = const VkAccelerationStructureBuildGeometryInfoKHR*;
        length = member_at<Builds>(bytes, field.count_offset + sizeof(std::uint64_t))[at].geometryCount;
      }
      KILN_TRY(pointers[at], copy_elements(field, pointers[at], length, field.element_size));
    }
    return pointers;
  }

  DeepCopies& copies_;
  const CopyRules& rules_;
};

}  // namespace

Result<void*> DeepCopies::copy(const Structure& structure, const void* bytes, const CopyRules& rules) {
  void* copied = copy_bytes(bytes, structure.size);
  KILN_CHECK(PointerCopier(*this, rules).copy_members(structure, static_cast<std::byte*>(copied)));
  return copied;
}

void* DeepCopies::copy_bytes(const void* bytes, std::size_t size) {
  return std::memcpy(memory_.allocate(std::max<std::size_t>(size, 1), alignof(std::uint64_t)), bytes, size);
}

void* DeepCopies::zeros(std::size_t size) {
  return std::memset(memory_.allocate(size, alignof(std::uint64_t)), 0, size);
}

}  // namespace kiln::layer
