#include "file_picker.hpp"

#include <algorithm>
#include <utility>

#include <kiln/utf8_path.hpp>

#include "widgets.hpp"

namespace kiln::inspector {

void FilePicker::open(const std::filesystem::path& folder, FileDrop::Filter accepts, std::string kind) {
  accepts_ = std::move(accepts);
  kind_ = std::move(kind);
  // The folder of a file that has gone may have gone with it.
  std::filesystem::path start = folder;
  while (!detail::find_item(start, "") && start.has_relative_path()) start = start.parent_path();
  enter(detail::find_item(start, "").value_or(detail::FolderItem{folder}).path);
  ImGui::OpenPopup("files");
}

void FilePicker::enter(const std::filesystem::path& folder) {
  folder_ = folder;
  Result<std::vector<detail::FolderItem>> items = detail::folder_items(folder_);
  const std::string error = items ? "" : items.error().front().message;
  items_ = std::move(items).value_or(std::vector<detail::FolderItem>());
  std::erase_if(items_,
                [&](const detail::FolderItem& item) { return !item.is_folder && !accepts_(item.path); });
  typed_ = {};
  search();
  error_ = error;
  wants_focus_ = true;
}

void FilePicker::search() {
  const std::string typed = in_lower_case(typed_.data());
  matches_.clear();
  for (std::size_t at = 0; at < items_.size(); ++at) {
    if (in_lower_case(items_[at].name).find(typed) != std::string::npos) matches_.push_back(at);
  }
  current_ = 0;
  scrolls_to_current_ = true;
  error_.clear();
}

std::optional<detail::FolderItem> FilePicker::draw_search() {
  if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  // A field that is being typed in keeps its own copy of the text, so each folder gets a new field.
  ImGui::PushID(to_utf8(folder_).c_str());
  const bool entered = ImGui::InputTextWithHint("##search", "Search, or type a path", typed_.data(),
                                                typed_.size(), ImGuiInputTextFlags_EnterReturnsTrue);
  ImGui::PopID();
  if (ImGui::IsItemEdited()) search();
  const std::size_t before = current_;
  if (detail::key_pressed(ImGuiKey_DownArrow) && current_ + 1 < matches_.size()) ++current_;
  if (detail::key_pressed(ImGuiKey_UpArrow) && current_ > 0) --current_;
  scrolls_to_current_ |= current_ != before;
  if (!entered) return std::nullopt;

  wants_focus_ = true;
  Result<detail::FolderItem> named = detail::find_item(folder_, typed_.data());
  if (named && typed_[0] != '\0' && current_ == 0) return *named;
  if (!matches_.empty()) return items_[matches_[current_]];
  if (!named) error_ = named.error().front().message;
  return std::nullopt;
}

std::optional<detail::FolderItem> FilePicker::draw_matches() {
  std::optional<detail::FolderItem> chosen;
  if (ImGui::BeginChild("matches")) {
    if (!error_.empty()) {
      coloured(error_colour, error_);
    } else if (matches_.empty()) {
      remark(items_.empty() ? "There are no " + kind_ + " or folders here." : "Enter takes it as a path.");
    }
    if (std::exchange(scrolls_to_current_, false)) {
      ImGui::SetScrollY(std::max(
          static_cast<float>(current_) * ImGui::GetTextLineHeightWithSpacing() - ImGui::GetWindowHeight() / 2,
          0.0F));
    }
    for_visible_rows(matches_.size(), [&](std::size_t at) {
      const detail::FolderItem& item = items_[matches_[at]];
      ImGui::PushStyleColor(ImGuiCol_Text,
                            item.is_folder ? warning_colour : ImGui::GetColorU32(ImGuiCol_Text));
      if (choice(static_cast<int>(at), item.is_folder ? item.name + '/' : item.name, at == current_))
        chosen = item;
      ImGui::PopStyleColor();
    });
  }
  ImGui::EndChild();
  return chosen;
}

std::optional<std::filesystem::path> FilePicker::draw() {
  if (!ImGui::IsPopupOpen("files")) return std::nullopt;
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowSize({std::min(ems(26), display.x - ems(1)), std::min(ems(20), display.y - ems(1))});
  if (!ImGui::BeginPopup("files")) return std::nullopt;
  if (ImGui::ArrowButton("up", ImGuiDir_Up)) enter(folder_.parent_path());
  tip("The folder above");
  ImGui::SameLine();
  ImGui::TextUnformatted(shortened(to_utf8(folder_), ImGui::GetContentRegionAvail().x, Keep::end).c_str());
  std::optional<detail::FolderItem> chosen = draw_search();
  if (std::optional<detail::FolderItem> clicked = draw_matches()) chosen = std::move(clicked);
  if (chosen && chosen->is_folder) enter(std::exchange(chosen, std::nullopt)->path);
  if (chosen || detail::key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return chosen ? std::optional(chosen->path) : std::nullopt;
}

}  // namespace kiln::inspector
