#include "engine/ui/common/notices.hpp"

#include <algorithm>
#include <array>

#include <kiln/utf8_path.hpp>

#include "engine/ui/inspector/widgets.hpp"

namespace kiln::ui {
namespace {

constexpr ImGuiWindowFlags overlay_flags = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                           ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize |
                                           ImGuiWindowFlags_NoSavedSettings |
                                           ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav;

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
  latest_ = {std::move(text), inspector::good_colour};
  shown_until_ = std::chrono::steady_clock::now() + std::chrono::seconds(4);
}

void Notices::flash(const Diagnostic& failure) {
  // A whole path would crowd out the cause.
  const std::string file = to_utf8(utf8_path(failure.file).filename());
  latest_ = {file.empty() ? failure.message : file + ": " + failure.message, inspector::error_colour};
  shown_until_ = std::chrono::steady_clock::now() + std::chrono::seconds(10);
}

std::optional<Notice> Notices::current() const {
  return std::chrono::steady_clock::now() < shown_until_ ? std::optional(latest_) : std::nullopt;
}

void Notices::draw() const {
  const std::optional<Notice> notice = current();
  if (!notice) return;
  const float margin = inspector::ems(0.5F);
  const float width = ImGui::GetIO().DisplaySize.x;
  ImGui::SetNextWindowPos({width - margin, margin}, ImGuiCond_Always, {1, 0});
  ImGui::Begin("##notice", nullptr, overlay_flags | ImGuiWindowFlags_NoInputs);
  ImGui::PushTextWrapPos(width - 4 * margin);
  ImGui::TextColored(ImColor(notice->colour), "%s", notice->text.c_str());
  ImGui::PopTextWrapPos();
  ImGui::End();
}

void draw_banner(const std::function<void()>& contents) {
  const float margin = inspector::ems(0.5F);
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const float width = std::max(display.x - 2 * margin, 1.0F);
  ImGui::SetNextWindowPos({margin, display.y - margin}, ImGuiCond_Always, {0, 1});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, display.y * 0.4F});
  ImGui::Begin("##banner", nullptr, overlay_flags);
  contents();
  ImGui::End();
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
