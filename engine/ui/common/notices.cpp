#include "engine/ui/common/notices.hpp"

#include <algorithm>
#include <array>

#include <imgui.h>

namespace kiln::ui {
namespace {

/// Returns the button that was pressed, from 1, or 0 while the question stands.
int ask(const char* title, const std::string& text, const std::array<const char*, 3>& buttons) {
  if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  if (!ImGui::BeginPopupModal(title, nullptr,
                              ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoSavedSettings))
    return 0;
  ImGui::PushTextWrapPos(ImGui::GetIO().DisplaySize.x - 2 * ImGui::GetFontSize());
  ImGui::TextUnformatted(text.c_str());
  ImGui::PopTextWrapPos();
  int answer = 0;
  for (std::size_t at = 0; at < buttons.size(); ++at) {
    if (at > 0) ImGui::SameLine();
    if (ImGui::Button(buttons[at], {7 * ImGui::GetFontSize(), 0})) answer = static_cast<int>(at) + 1;
  }
  if (answer != 0) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return answer;
}

}  // namespace

void Notices::flash(std::string text) {
  flash_ = std::move(text);
  flash_until_ = std::chrono::steady_clock::now() + std::chrono::seconds(4);
}

const Diagnostic* Notices::draw(const Diagnostics& standing, float width) {
  if (std::chrono::steady_clock::now() > flash_until_) flash_.clear();
  if (standing.empty() && flash_.empty()) return nullptr;

  constexpr std::size_t most_shown = 6;
  const float margin = ImGui::GetFontSize() / 2;
  const Diagnostic* clicked = nullptr;
  ImGui::SetNextWindowPos({margin, ImGui::GetIO().DisplaySize.y - margin}, ImGuiCond_Always, {0, 1});
  ImGui::Begin("##notices", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoSavedSettings | ImGuiWindowFlags_NoFocusOnAppearing |
                   ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoMove);
  ImGui::PushTextWrapPos(std::max(width - 4 * margin, 20 * margin));
  for (std::size_t at = 0; at < std::min(standing.size(), most_shown); ++at) {
    const bool is_error = standing[at].severity == Severity::error;
    ImGui::TextColored({1, is_error ? 0.45F : 0.8F, 0.4F, 1}, "%s", to_string(standing[at]).c_str());
    if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (ImGui::IsItemClicked()) clicked = &standing[at];
  }
  if (standing.size() > most_shown) ImGui::TextDisabled("and %zu more", standing.size() - most_shown);
  if (!flash_.empty()) ImGui::TextUnformatted(flash_.c_str());
  ImGui::PopTextWrapPos();
  ImGui::End();
  return clicked;
}

Closing ask_before_closing(const std::string& unsaved) {
  return static_cast<Closing>(
      ask("Save before closing?", "Not saved: " + unsaved + '.', {"Save", "Discard", "Cancel"}));
}

Restoring ask_to_restore(const std::string& kept) {
  return static_cast<Restoring>(ask("Restore unsaved edits?",
                                    "An earlier run left these:\n" + kept + "No file changes until you save.",
                                    {"Restore", "Discard", "Later"}));
}

}  // namespace kiln::ui
