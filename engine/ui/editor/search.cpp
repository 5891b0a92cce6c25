#include "search.hpp"

#include <algorithm>
#include <cctype>
#include <cfloat>
#include <map>

#include "widgets.hpp"

namespace kiln::editor {
namespace {

constexpr const char* search_popup = "Add a node";

/// Without what programs spell differently: case, separators, and the u of colour.
std::string for_matching(std::string_view text) {
  std::string plain;
  for (const unsigned char letter : text) {
    // A sign that stands alone is an operator's name.
    const bool separates =
        letter == ' ' || letter == '_' || ((letter == '-' || letter == '/') && text.size() > 1);
    if (!separates) plain += static_cast<char>(std::tolower(letter));
    if (plain.ends_with("colou")) plain.pop_back();
  }
  return plain;
}

/// Leaves out empty pieces.
std::vector<std::string_view> pieces_of(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    const std::string_view piece = text.substr(0, text.find(separator));
    if (!piece.empty()) pieces.push_back(piece);
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
  }
  return pieces;
}

/// The best first.
enum class Fit : std::uint8_t { whole, start, within, described, none };

Fit fit_of(std::string_view name, const std::string& plain_query) {
  const std::string plain = for_matching(name);
  const std::size_t at = plain.find(plain_query);
  if (at == std::string::npos) return Fit::none;
  return plain == plain_query ? Fit::whole : at == 0 ? Fit::start : Fit::within;
}

bool is_described_by(const graph::NodeDefinition& type, std::string_view query) {
  const std::string all =
      for_matching(type.name + '.' + type.aliases + '.' + type.category + '.' + type.summary);
  return std::ranges::all_of(pieces_of(query, ' '), [&](std::string_view word) {
    return all.find(for_matching(word)) != std::string::npos;
  });
}

/// Returns whether it was clicked.
bool draw_match(const Match& match, bool current) {
  const float width = ImGui::GetContentRegionAvail().x;
  const bool clicked = ImGui::Selectable(match.type->name.c_str(), current);
  const float size = ImGui::GetFontSize();
  const std::string note = match.alias.empty() ? match.type->category : '"' + std::string(match.alias) + '"';
  ImGui::SameLine(width - ImGui::CalcTextSize(note.c_str()).x - size);
  ImGui::TextDisabled("%s", note.c_str());
  const ImVec2 end = ImGui::GetItemRectMax();
  ImGui::GetWindowDrawList()->AddCircleFilled({end.x + 0.6F * size, end.y - size / 2}, 0.3F * size,
                                              colour_of(match.type));
  return clicked;
}

}  // namespace

const graph::NodeDefinition& comment_frame_entry() {
  static const graph::NodeDefinition entry{
      .name = "comment frame",
      .category = "Structure",
      .summary = "A titled box round the selected nodes, which moves them with it.",
      .aliases = "Comment, Frame, Group, Sticky Note"};
  return entry;
}

std::vector<Match> find_nodes(const graph::Library& library, std::string_view query) {
  const std::string plain = for_matching(query);
  std::vector<const graph::NodeDefinition*> types = library.nodes();
  types.push_back(&comment_frame_entry());
  // By fit, and then by whether that is an alias's. Equals stay in the library's order.
  std::multimap<std::pair<Fit, bool>, Match> ranked;
  for (const graph::NodeDefinition* type : types) {
    Match match{type};
    Fit best = fit_of(type->name, plain);
    for (const std::string_view alias : pieces_of(type->aliases, ',')) {
      if (const Fit fit = fit_of(alias, plain); fit < best) {
        best = fit;
        match.alias = alias;
      }
    }
    if (best == Fit::none && is_described_by(*type, query)) best = Fit::described;
    if (best != Fit::none) ranked.emplace(std::pair(best, !match.alias.empty()), match);
  }
  std::vector<Match> matches;
  matches.reserve(ranked.size());
  for (const auto& [rank, match] : ranked) matches.push_back(match);
  return matches;
}

void Search::open() {
  query_ = {};
  matches_ = find_nodes(*library_, "");
  cursor_ = 0;
  ImGui::OpenPopup(search_popup);
}

const graph::NodeDefinition* Search::draw() {
  const float size = ImGui::GetFontSize();
  ImGui::SetNextWindowSize({22 * size, 24 * size});
  if (!ImGui::BeginPopup(search_popup, ImGuiWindowFlags_NoScrollbar)) return nullptr;
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  const auto earlier_query = query_;
  const bool entered = ImGui::InputTextWithHint("##query", search_popup, query_.data(), query_.size(),
                                                ImGuiInputTextFlags_EnterReturnsTrue);
  const std::size_t before = cursor_;
  if (query_ != earlier_query) {
    matches_ = find_nodes(*library_, query_.data());
    cursor_ = 0;
  }
  if (key_pressed(ImGuiKey_DownArrow)) ++cursor_;
  if (key_pressed(ImGuiKey_UpArrow) && cursor_ > 0) --cursor_;
  cursor_ = std::min(cursor_, std::max<std::size_t>(matches_.size(), 1) - 1);

  const graph::NodeDefinition* described = matches_.empty() ? nullptr : matches_[cursor_].type;
  const graph::NodeDefinition* chosen = entered ? described : nullptr;
  ImGui::BeginChild("##matches", {0, -3.6F * size});
  for (std::size_t i = 0; i < matches_.size(); ++i) {
    ImGui::BeginGroup();
    if (draw_match(matches_[i], i == cursor_)) chosen = matches_[i].type;
    ImGui::EndGroup();
    if (ImGui::IsItemHovered()) described = matches_[i].type;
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
