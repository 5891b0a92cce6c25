#include "shadergen/frontends/builder/layout.hpp"

#include <algorithm>
#include <utility>

#include "shadergen/base/refusal.hpp"
#include "shadergen/target/block_layout.hpp"

namespace kiln::emit {
namespace {

constexpr std::uint64_t size_limit = std::uint64_t{1} << 31;

[[noreturn]] void refuse_size(std::string_view what) {
  refuse(codes::layout_size, "'{}' reaches past 2 GiB", what);
}

TypeLayout lay_out_numeric(Type type, AlignmentRule rule, bool row_major) {
  const std::uint32_t component = bits_of(type.scalar) / 8;
  row_major = row_major && is_matrix(type);
  const std::uint32_t components = row_major ? type.columns : type.rows;
  TypeLayout layout{.type = type,
                    .size = component * components,
                    .scalar_alignment = component,
                    .base_alignment = component * (components == 3 ? 4 : components),
                    .row_major = row_major};
  if (is_matrix(type)) {
    layout.matrix_stride = static_cast<std::uint32_t>(round_up(layout.size, layout.alignment(rule)));
    layout.size = layout.matrix_stride * (row_major ? type.rows : type.columns);
  }
  return layout;
}

}  // namespace

AlignmentRule rule_for(Layout layout, bool uniform_block) {
  using enum Layout;
  return {.extended = layout == std140 || (uniform_block && (layout == standard || layout == relaxed)),
          .relaxed = layout == relaxed,
          .scalar = layout == scalar};
}

std::uint32_t TypeLayout::alignment(AlignmentRule rule) const {
  if (rule.scalar) return scalar_alignment;
  const bool aggregate = type.composite != 0 || is_matrix(type);
  return (rule.extended && aggregate) || (rule.relaxed && needs_sixteen) ? std::max(base_alignment, 16U)
                                                                         : base_alignment;
}

LayoutId LayoutTable::lay_out(Type type, AlignmentRule rule, bool row_major) {
  const std::tuple key{type.scalar, int{type.rows}, int{type.columns}, type.composite, rule, row_major};
  if (const auto found = known_.find(key); found != known_.end()) return found->second;

  TypeLayout layout = type.composite == 0       ? lay_out_numeric(type, rule, row_major)
                      : types_[type].is_array() ? lay_out_array(type, rule, row_major)
                                                : lay_out_struct(type, rule);
  layouts_.push_back(std::move(layout));
  return known_[key] = static_cast<LayoutId>(layouts_.size());
}

TypeLayout LayoutTable::lay_out_array(Type type, AlignmentRule rule, bool row_major) {
  const Composite& array = types_[type];
  const LayoutId id = lay_out(array.element, rule, row_major);
  const TypeLayout& element = (*this)[id];
  TypeLayout layout{.type = type,
                    .scalar_alignment = element.scalar_alignment,
                    .base_alignment = element.base_alignment,
                    .matrix_stride = element.matrix_stride,
                    .row_major = element.row_major,
                    .needs_sixteen = element.needs_sixteen,
                    .element = id};
  const std::uint64_t stride = round_up(element.size, layout.alignment(rule));
  // In the scalar layout, the next member may use the padding after the last element.
  const std::uint64_t reclaimed = rule.scalar && array.length != 0 ? stride - element.size : 0;
  const std::uint64_t size = stride * array.length - reclaimed;
  if (size >= size_limit) refuse_size(types_.name_of(type));
  layout.array_stride = static_cast<std::uint32_t>(stride);
  layout.size = static_cast<std::uint32_t>(size);
  return layout;
}

TypeLayout LayoutTable::lay_out_struct(Type type, AlignmentRule rule) {
  const Composite& structure = types_[type];
  const AlignmentRule inside = structure.packing == Packing::packed ? AlignmentRule{.scalar = true} : rule;
  TypeLayout layout{.type = type};
  MemberPlacement last;
  for (const StructField& field : structure.fields) {
    const MemberPlacement placed = place({field.name, field.type, field.options}, last, inside);
    last = layout.members.emplace_back(placed);
    const TypeLayout& member = (*this)[last.layout];
    layout.scalar_alignment = std::max(layout.scalar_alignment, member.scalar_alignment);
    layout.base_alignment = std::max(layout.base_alignment, member.base_alignment);
    const bool overhangs =
        is_vector(field.type) && last.offset % member.base_alignment + member.size > member.base_alignment;
    layout.needs_sixteen |= rule.relaxed && (overhangs || member.needs_sixteen);
  }
  const std::uint32_t end = last.offset + (*this)[last.layout].size;
  layout.size = rule.scalar ? end : static_cast<std::uint32_t>(round_up(end, layout.alignment(rule)));
  return layout;
}

MemberPlacement LayoutTable::place(const Field& field, MemberPlacement previous, AlignmentRule rule) {
  const LayoutId id = lay_out(field.type, rule, field.options.row_major);
  const TypeLayout& member = (*this)[id];
  const std::uint64_t end = previous.layout == 0 ? 0 : previous.offset + (*this)[previous.layout].size;

  std::uint64_t offset = field.options.offset;
  if (offset == MemberOptions::next_offset) {
    offset = round_up(end, member.alignment(rule));
    if (rule.relaxed && !rule.scalar && is_vector(field.type)) {
      offset = round_up(end, member.scalar_alignment);
      if (straddles(offset, member.size)) offset = round_up(offset, 16);
    }
  } else if (offset < end) {
    refuse(codes::layout_offset, "'{}' is at offset {}, but the member before it ends at {}", field.name,
           offset, end);
  } else if (offset % member.scalar_alignment != 0) {
    refuse(codes::layout_offset, "'{}' is at offset {}, but every layout needs a multiple of {}", field.name,
           offset, member.scalar_alignment);
  }
  if (offset + member.size >= size_limit) refuse_size(field.name);
  return MemberPlacement{static_cast<std::uint32_t>(offset), id};
}

}  // namespace kiln::emit
