#include "search.hpp"

#include <algorithm>
#include <cctype>
#include <cfloat>

#include "widgets.hpp"

namespace kiln::editor {
namespace {

constexpr const char* search_popup = "Add a node";

std::string for_matching(std::string_view text) {
  std::string plain;
  for (const unsigned char letter : text) {
    if (letter != ' ' && letter != '_') plain += static_cast<char>(std::tolower(letter));
  }
  return plain;
}

/// Returns whether it was clicked.
bool draw_match(const graph::NodeDefinition& type, bool current) {
  const float width = ImGui::GetContentRegionAvail().x;
  const bool clicked = ImGui::Selectable(type.name.c_str(), current);
  const float size = ImGui::GetFontSize();
  ImGui::SameLine(width - ImGui::CalcTextSize(type.category.c_str()).x - size);
  ImGui::TextDisabled("%s", type.category.c_str());
  const ImVec2 end = ImGui::GetItemRectMax();
  ImGui::GetWindowDrawList()->AddCircleFilled({end.x + 0.6F * size, end.y - size / 2}, 0.3F * size,
                                              colour_of(&type));
  return clicked;
}

}  // namespace

void Search::open() {
  query_ = {};
  cursor_ = 0;
  ImGui::OpenPopup(search_popup);
}

std::vector<const graph::NodeDefinition*> Search::matches() const {
  const std::string query = for_matching(query_.data());
  std::array<std::vector<const graph::NodeDefinition*>, 4> ranks;
  for (const graph::NodeDefinition* type : library_->nodes()) {
    const std::string name = for_matching(type->name);
    if (const std::size_t at = name.find(query); at != std::string::npos) {
      ranks[name == query ? 0 : at == 0 ? 1 : 2].push_back(type);
    } else if (for_matching(type->category + type->summary).find(query) != std::string::npos) {
      ranks[3].push_back(type);
    }
  }
  std::vector<const graph::NodeDefinition*> all;
  for (const auto& rank : ranks) all.insert(all.end(), rank.begin(), rank.end());
  return all;
}

const graph::NodeDefinition* Search::draw() {
  const float size = ImGui::GetFontSize();
  ImGui::SetNextWindowSize({20 * size, 24 * size});
  if (!ImGui::BeginPopup(search_popup, ImGuiWindowFlags_NoScrollbar)) return nullptr;
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  const bool entered = ImGui::InputTextWithHint("##query", search_popup, query_.data(), query_.size(),
                                                ImGuiInputTextFlags_EnterReturnsTrue);
  const std::size_t before = cursor_;
  if (ImGui::IsItemEdited()) cursor_ = 0;
  const std::vector<const graph::NodeDefinition*> found = matches();
  if (key_pressed(ImGuiKey_DownArrow)) ++cursor_;
  if (key_pressed(ImGuiKey_UpArrow) && cursor_ > 0) --cursor_;
  cursor_ = std::min(cursor_, std::max<std::size_t>(found.size(), 1) - 1);

  const graph::NodeDefinition* described = found.empty() ? nullptr : found[cursor_];
  const graph::NodeDefinition* chosen = entered ? described : nullptr;
  ImGui::BeginChild("##matches", {0, -3.6F * size});
  for (std::size_t i = 0; i < found.size(); ++i) {
    ImGui::BeginGroup();
    if (draw_match(*found[i], i == cursor_)) chosen = found[i];
    ImGui::EndGroup();
    if (ImGui::IsItemHovered()) described = found[i];
    if (i == cursor_ && cursor_ != before) ImGui::SetScrollHereY();
  }
  ImGui::EndChild();
  ImGui::Separator();
  ImGui::TextWrapped("%s", described != nullptr ? described->summary.c_str() : "No node matches.");
  if (chosen != nullptr || entered || key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return chosen;
}

}  // namespace kiln::editor
