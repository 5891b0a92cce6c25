#include "shadergen/frontends/layout/legality.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "shadergen/base/error.hpp"
#include "shadergen/target/block_layout.hpp"

namespace kiln::layout {
namespace {

struct Violation {
  /// From the block's member down to the part at fault, such as ".lights[1].colour".
  std::string path;
  std::string fault;
};

/// Vulkan's "Offset and Stride Assignment", for a rule other than scalar. Layouts::place has seen to that
/// one.
class ViolationFinder {
 public:
  ViolationFinder(const Layouts& layouts, Rule rule) : layouts_(layouts), rule_(rule) {}

  /// `base` is where the member's struct starts.
  std::optional<Violation> in_member(Placement member, Placement previous, std::uint64_t base) {
    const TypeLayout& layout = layouts_[member.layout];
    const bool misplaced = rule_.relaxed && is_vector(layout.type)
                               ? straddles(base + member.offset, layout.size)
                               : member.offset % layout.alignment(rule_) != 0;
    if (misplaced || member.offset < padded_end(previous)) {
      return Violation{.fault = fmt::format("is at offset {}", member.offset)};
    }
    return within(member.layout, base + member.offset);
  }

 private:
  /// Nothing may lie in the padding that follows an array, a matrix or a struct.
  [[nodiscard]] std::uint64_t padded_end(Placement member) const {
    if (member.layout == 0) return 0;
    const TypeLayout& layout = layouts_[member.layout];
    const bool padded = layout.type.composite != 0 || is_matrix(layout.type);
    return round_up(member.offset + layout.size, padded ? layout.alignment(rule_) : 1);
  }

  std::optional<Violation> within(LayoutId id, std::uint64_t base) {
    const TypeLayout& layout = layouts_[id];
    for (const std::uint32_t stride : {layout.array_stride, layout.matrix_stride}) {
      if (stride % layout.alignment(rule_) != 0)
        return Violation{.fault = fmt::format("has stride {}", stride)};
    }
    // Only its place within 16 bytes matters to a composite's parts.
    if (layout.type.composite == 0 || !seen_.emplace(id, base % 16).second) return std::nullopt;

    const Composite& composite = layouts_.types()[layout.type];
    const std::uint32_t elements = !composite.is_array() ? 0 : composite.length == 0 ? 16 : composite.length;
    for (std::uint32_t i = 0; i < std::min(elements, 16U); ++i) {
      if (auto found = within(layout.element, base + std::uint64_t{i} * layout.array_stride)) {
        return Violation{fmt::format("[{}]{}", i, found->path), found->fault};
      }
    }
    for (std::size_t i = 0; i < layout.members.size(); ++i) {
      if (auto found = in_member(layout.members[i], i == 0 ? Placement{} : layout.members[i - 1], base)) {
        return Violation{fmt::format(".{}{}", composite.fields[i].name, found->path), found->fault};
      }
    }
    return std::nullopt;
  }

  const Layouts& layouts_;
  Rule rule_;
  std::set<std::pair<LayoutId, std::uint64_t>> seen_;
};

}  // namespace

Rule accepted_rule(const Target& target, emit::Layout asked, bool uniform_block) {
  const LayoutRules rules = layout_rules(target);
  return {.extended = uniform_block && !rules.std430_uniforms,
          .relaxed = rules.relaxed,
          .scalar = rules.scalar || (!target.device && asked == emit::Layout::scalar)};
}

Result<void> check_member(const Layouts& layouts, std::string_view name, Placement member, Placement previous,
                          Rule accepted) {
  if (accepted.scalar) return {};
  const auto find = [&](Rule rule) { return ViolationFinder(layouts, rule).in_member(member, previous, 0); };
  const std::optional<Violation> violation = find(accepted);
  if (!violation) return {};

  const char* feature = "scalarBlockLayout";
  if (!find({.extended = accepted.extended, .relaxed = true})) {
    feature = "Vulkan 1.1 or VK_KHR_relaxed_block_layout";
  } else if (!find({.relaxed = accepted.relaxed})) {
    feature = "uniformBufferStandardLayout or scalarBlockLayout";
  }
  return fail("layout-forbidden",
              fmt::format("'{}{}' {}, which needs {}", name, violation->path, violation->fault, feature));
}

}  // namespace kiln::layout
