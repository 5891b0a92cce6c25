// A map of each block's bytes, sixteen to a row.
#include <algorithm>
#include <set>

#include "panels.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

constexpr std::uint32_t map_row_bytes = 16;
constexpr std::uint32_t most_mapped_bytes = 2048;

class ByteMap {
 public:
  explicit ByteMap(std::span<const Member> members) {
    for (const Member& member : members) {
      list_leaves(member, {member.name, &member, member.offset}, 0, most_mapped_bytes / 4, leaves_);
      const bool is_unsized = !member.array.empty() && member.array[0].length == 0;
      size_ = std::max(size_, member.offset + (is_unsized ? member.array[0].stride : member.size));
      repeats_ |= is_unsized;
    }
    owners_.resize(std::min(size_, most_mapped_bytes));
    for (const Leaf& leaf : leaves_) claim(leaf);
  }

  void draw() const {
    const std::string padding = std::to_string(std::ranges::count(owners_, nullptr)) + " of padding";
    remark(std::to_string(size_) + " bytes, " +
           (size_ > owners_.size() ? "of which the first are shown" : padding) +
           (repeats_ ? "; the last member repeats" : ""));
    for_visible_rows((owners_.size() + map_row_bytes - 1) / map_row_bytes,
                     [&](std::size_t at) { draw_row(static_cast<std::uint32_t>(at) * map_row_bytes); });
  }

 private:
  void claim(const Leaf& leaf) {
    const DataType& type = leaf.member->type;
    const bool by_rows = leaf.member->row_major && type.columns > 1;
    const std::uint32_t run = (by_rows ? type.columns : type.rows) * type.bits / 8;
    for (std::uint32_t vector = 0; vector < (by_rows ? type.rows : type.columns); ++vector) {
      const std::size_t start = leaf.offset + vector * leaf.member->matrix_stride;
      for (std::size_t at = start; at < std::min(start + run, owners_.size()); ++at) owners_[at] = &leaf;
    }
  }

  void draw_row(std::uint32_t first) const {
    ImGui::AlignTextToFramePadding();
    const std::string offset = std::to_string(first);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::CalcTextSize("0000").x -
                         ImGui::CalcTextSize(offset.c_str()).x);
    ImGui::TextDisabled("%s", offset.c_str());
    ImGui::SameLine();
    const ImVec2 origin = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight()};
    ImGui::Dummy(size);
    const bool hovered = ImGui::IsItemHovered();
    const auto x_of = [&](std::uint32_t at) {
      return origin.x + size.x * static_cast<float>(at - first) / map_row_bytes;
    };
    const auto last = std::min(first + map_row_bytes, static_cast<std::uint32_t>(owners_.size()));
    for (std::uint32_t start = first, end = first; start < last; start = end) {
      while (end < last && owners_[end] == owners_[start]) ++end;
      const ImVec2 low{x_of(start), origin.y};
      const ImVec2 high{x_of(end) - ems(0.15F), origin.y + size.y};
      owners_[start] != nullptr ? draw_leaf(*owners_[start], low, high) : draw_padding(low, high);
      if (hovered && ImGui::IsMouseHoveringRect(low, high)) tip(describe(start, end));
    }
  }

  [[nodiscard]] std::string describe(std::uint32_t start, std::uint32_t end) const {
    const Leaf* leaf = owners_[start];
    if (leaf == nullptr) return std::to_string(end - start) + " bytes of padding at " + std::to_string(start);
    return leaf->member->type.name + ' ' + leaf->path + " at " + std::to_string(leaf->offset);
  }

  void draw_leaf(const Leaf& leaf, ImVec2 low, ImVec2 high) const {
    // Steps of the golden ratio keep neighbours apart in hue.
    const float hue = static_cast<float>((&leaf - leaves_.data()) * 618 % 1000) / 1000;
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    canvas.AddRectFilled(low, high, ImColor::HSV(hue, 0.5F, 0.42F), ems(0.2F));
    // Where a path is too long, its end says the most.
    const float padding = ems(0.3F);
    const char* name = leaf.path.c_str();
    while (*name != '\0' && ImGui::CalcTextSize(name).x > high.x - low.x - 2 * padding) {
      const std::size_t dot = std::string_view(name).find('.');
      if (dot == std::string_view::npos) break;
      name += dot + 1;
    }
    canvas.PushClipRect(low, high, true);
    canvas.AddText({low.x + padding, low.y + ImGui::GetStyle().FramePadding.y}, IM_COL32_WHITE, name);
    canvas.PopClipRect();
  }

  static void draw_padding(ImVec2 low, ImVec2 high) {
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const float height = high.y - low.y;
    const float gap = ems(0.5F);
    canvas.PushClipRect(low, high, true);
    for (int stripe = 0; static_cast<float>(stripe) * gap < high.x - low.x + height; ++stripe) {
      const float x = low.x + static_cast<float>(stripe) * gap;
      canvas.AddLine({x - height, high.y}, {x, low.y}, IM_COL32(255, 115, 102, 130), ems(0.07F));
    }
    canvas.PopClipRect();
  }

  std::vector<Leaf> leaves_;
  /// For each byte. Null is padding.
  std::vector<const Leaf*> owners_;
  std::uint32_t size_ = 0;
  bool repeats_ = false;
};

}  // namespace

void draw_layouts(const View& view) {
  std::set<std::string> titles;
  const auto draw_block = [&](const std::string& title, std::span<const Member> members) {
    if (members.empty() || !titles.insert(title).second) return;
    if (ImGui::TreeNodeEx(title.c_str(), ImGuiTreeNodeFlags_CollapsingHeader | ImGuiTreeNodeFlags_DefaultOpen,
                          "%s", title.c_str()))
      ByteMap(members).draw();
  };
  for (const Shader& shader : view.status().shaders) {
    if (const auto& push = shader.reflection.push_constants)
      draw_block("push constants " + push->name, push->members);
    for (const Binding& binding : shader.reflection.bindings) draw_block(title_of(binding), binding.members);
  }
  if (titles.empty()) remark("No block or push constants.");
}

}  // namespace kiln::inspector
