#include "engine/scene/migration.hpp"

#include <algorithm>
#include <span>

#include <kiln/member_values.hpp>

namespace kiln::scene {
namespace {

bool is_unsized(const Member& member) { return !member.array.empty() && member.array[0].length == 0; }

const Member* counterpart(std::span<const Member> members, const Member& wanted, std::size_t position) {
  // Without names, only the order is left.
  if (wanted.name.empty()) return position < members.size() ? &members[position] : nullptr;
  const auto named = std::ranges::find(members, wanted.name, &Member::name);
  if (named != members.end()) return &*named;
  // A block has one unsized array, so renaming an array of structs need not lose what they hold.
  const auto is_list = [](const Member& member) { return is_unsized(member) && !member.members.empty(); };
  return !members.empty() && is_list(wanted) && is_list(members.back()) ? &members.back() : nullptr;
}

struct Matcher {
  [[nodiscard]] bool full() const { return moves.size() > max_moves; }

  void match_members(std::span<const Member> from, std::span<const Member> to, const Move& outer) {
    for (std::size_t at = 0; at < to.size(); ++at) {
      const Member* source = counterpart(from, to[at], at);
      if (source == nullptr || source->array.size() != to[at].array.size()) continue;
      Move move = outer;
      move.from += source->offset;
      move.to += to[at].offset;
      match_array(*source, to[at], 0, move);
    }
  }

  /// One move covers the longest dimension of an array, and each element of the others gets a move of its
  /// own.
  void match_array(const Member& from, const Member& to, std::size_t dimension, Move move) {
    if (dimension == to.array.size()) return match_element(from, to, move);
    const ArrayDimension& source = from.array[dimension];
    const ArrayDimension& target = to.array[dimension];
    std::uint32_t count = std::min(source.length != 0 ? source.length : from_count,
                                   target.length != 0 ? target.length : to_count);
    std::uint32_t from_stride = source.stride;
    std::uint32_t to_stride = target.stride;
    if (count > move.count) {
      std::swap(count, move.count);
      std::swap(from_stride, move.from_stride);
      std::swap(to_stride, move.to_stride);
    }
    for (; count > 0 && !full(); --count, move.from += from_stride, move.to += to_stride)
      match_array(from, to, dimension + 1, move);
  }

  void match_element(const Member& from, const Member& to, Move move) {
    if (!from.members.empty() || !to.members.empty()) return match_members(from.members, to.members, move);
    if (from.type.bits != to.type.bits || (from.type.base != to.type.base && to.type.bits != 32)) return;
    move.from_type = static_cast<std::uint32_t>(from.type.base);
    move.to_type = static_cast<std::uint32_t>(to.type.base);
    move.bytes = std::min(to.type.bits / 8, 4U);
    for (std::uint32_t column = 0; column < std::min(from.type.columns, to.type.columns); ++column) {
      for (std::uint32_t row = 0; row < std::min(from.type.rows, to.type.rows); ++row) {
        for (std::uint32_t part = 0; part < to.type.bits / 8; part += move.bytes) {
          Move& added = moves.emplace_back(move);
          added.from += component_offset(from, column, row) + part;
          added.to += component_offset(to, column, row) + part;
        }
      }
    }
  }

  std::uint32_t from_count = 0;
  std::uint32_t to_count = 0;
  std::vector<Move> moves;
};

}  // namespace

std::uint32_t BufferLayout::stride() const {
  return !members.empty() && is_unsized(members.back()) ? members.back().array[0].stride : 0;
}

std::uint32_t BufferLayout::elements() const {
  if (members.empty() || members.back().array.empty()) return 1;
  return is_unsized(members.back()) ? count : members.back().array[0].length;
}

std::uint64_t BufferLayout::bytes() const {
  std::uint64_t end = 0;
  for (const Member& member : members) end = std::max<std::uint64_t>(end, member.offset + member.size);
  return end + std::uint64_t{count} * stride();
}

std::optional<std::vector<Move>> plan_migration(const BufferLayout& from, const BufferLayout& to) {
  Matcher matcher{from.count, to.count};
  matcher.match_members(from.members, to.members, {});
  return matcher.full() ? std::nullopt : std::optional(std::move(matcher.moves));
}

bool layouts_agree(const std::vector<Member>& one, const std::vector<Member>& other) {
  if (one == other) return true;
  // Two elements are enough to show a stride.
  Matcher matcher{2, 2};
  matcher.match_members(one, other, {});
  return std::ranges::all_of(matcher.moves, [](const Move& move) {
    return move.from == move.to && move.from_stride == move.to_stride;
  });
}

}  // namespace kiln::scene
