// The Code window: which file it shows, its menus and keys, and where its parts lie.
#include <algorithm>
#include <cmath>

#include <kiln/utf8_path.hpp>

#include "keyboard.hpp"
#include "panels.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

/// With ImGui's keyboard navigation on, the arrows would move its focus as well as the cursor.
constexpr ImGuiWindowFlags without_navigation = ImGuiWindowFlags_NoNavInputs;

bool has_file(std::span<const std::filesystem::path> files, const std::filesystem::path& file) {
  return std::ranges::find(files, file) != files.end();
}

bool has_unsaved_text(const View& view, const std::filesystem::path& file) {
  return std::ranges::any_of(view.memory.documents.all(), [&](const auto& entry) {
    return entry.second.file() == file && entry.second.is_unsaved();
  });
}

/// The files on offer. It leaves `code.file` as one of them, if there are any.
std::vector<std::filesystem::path> settle_files(const View& view) {
  CodeState& code = view.memory.code;
  const std::span<const std::filesystem::path> used = view.status().files;
  std::vector<std::filesystem::path> files(used.begin(), used.end());
  const auto offer = [&](const std::filesystem::path& file) {
    if (!has_file(files, file)) files.push_back(file);
  };
  std::ranges::for_each(view.host.files, offer);
  // Unsaved text stays within reach, whichever pipeline is selected.
  for (const auto& [path, document] : view.memory.documents.all()) {
    if (document.is_unsaved()) offer(document.file());
  }

  // An error may be in another pipeline's file, or name none that exists.
  if (code.scroll_source && !has_file(files, code.file) && !view.runtime.files().read(code.file)) {
    code.scroll_source = false;
    code.file.clear();
  }
  if (code.scroll_source || code.has_keyboard) code.kept_for = view.memory.selected;
  const bool stays =
      code.kept_for == view.memory.selected || has_file(used, code.file) || has_unsaved_text(view, code.file);
  if (stays && !code.file.empty()) {
    offer(code.file);
  } else if (!files.empty()) {
    code.file = files.front();
  }
  return files;
}

/// Null when there are no files. `beside` is the width that the rest of the row takes.
TextFile* choose_document(const View& view, float beside) {
  CodeState& code = view.memory.code;
  const std::vector<std::filesystem::path> files = settle_files(view);
  if (files.empty()) return nullptr;
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const std::filesystem::path& file : files)
    names.push_back((has_unsaved_text(view, file) ? "* " : "") + to_utf8(file.filename()));
  auto chosen = static_cast<std::size_t>(std::ranges::find(files, code.file) - files.begin());
  if (choose("##file", names, chosen, -beside)) code.kept_for = view.memory.selected;
  code.file = files[chosen];
  tip(to_utf8(code.file));

  TextFile& document = view.memory.documents.open(view.runtime.files(), code.file);
  // The runtime does not hear when one of the host's files is saved elsewhere.
  constexpr double seconds_between_looks = 0.5;
  if (has_file(view.host.files, code.file) && ImGui::GetTime() >= code.next_look_at_disk) {
    code.next_look_at_disk = ImGui::GetTime() + seconds_between_looks;
    document.follow_disk();
  }
  return &document;
}

/// Returns false once the user has given up the keyboard.
bool obey_keystroke(const View& view, TextFile& document, const Keystroke& stroke) {
  CodeState& code = view.memory.code;
  TextEditor& editor = document.editor;
  code.hides_tips = true;
  if (stroke.is(Keystroke::Key::escape)) {
    const bool was_finding = code.find.is_open();
    code.find.close();
    return was_finding;
  }
  if (stroke.shortcut() == 'S') {
    (void)save_sources(view.runtime);
  } else if (stroke.shortcut() == 'F') {
    code.find.open(FindBar::Mode::find, editor);
  } else if (stroke.shortcut() == 'H') {
    code.find.open(editor.is_read_only() ? FindBar::Mode::find : FindBar::Mode::replace, editor);
  } else if (stroke.shortcut() == 'G') {
    code.find.open(FindBar::Mode::go_to_line, editor);
  } else if (code.find.has_keyboard()) {
    code.find.take(stroke, imgui_clipboard(), editor);
  } else {
    if (stroke.is(Keystroke::Key::page_up)) code.paged_lines -= code.page_lines;
    if (stroke.is(Keystroke::Key::page_down)) code.paged_lines += code.page_lines;
    edit_code(editor, stroke, imgui_clipboard(), {document.highlighter.line_comment(), code.page_lines});
  }
  return true;
}

/// Returns false as `obey_keystroke` does.
bool take_keystrokes(const View& view, TextFile& document) {
  CodeState& code = view.memory.code;
  if (std::exchange(code.scroll_source, false) && code.line != 0) {
    const std::size_t offset = offset_of_place(document.editor.buffer(), code.line, code.column);
    document.editor.select({offset, offset});
  }
  const ImVec2 motion = ImGui::GetIO().MouseDelta;
  if (motion.x != 0 || motion.y != 0) code.hides_tips = false;
  bool keeps_keyboard = true;
  if (code.has_keyboard) {
    for_each_keystroke(view.host, [&](const Keystroke& stroke) {
      return keeps_keyboard = obey_keystroke(view, document, stroke);
    });
  }
  return keeps_keyboard;
}

bool begin_code_menu(const char* title) {
  ImGui::SameLine();
  if (ImGui::Button(title)) ImGui::OpenPopup(title);
  ImGui::SetNextWindowPos(ImGui::GetItemRectMax(), ImGuiCond_Always, {1, 0});
  return ImGui::BeginPopup(title);
}

void draw_edit_menu(const View& view, TextFile& document) {
  if (!begin_code_menu("Edit")) return;
  CodeState& code = view.memory.code;
  const auto item = [&](const char* title, char key) {
    if (!ImGui::MenuItem(title, (std::string("Ctrl+") + key).c_str(), false, !document.is_binary())) return;
    code.find.give_up_keyboard();
    obey_keystroke(view, document, Keystroke::control(key));
    code.wants_keyboard = true;
  };
  item("Undo", 'Z');
  item("Redo", 'Y');
  item("Cut", 'X');
  item("Copy", 'C');
  item("Paste", 'V');
  item("Toggle comment", '/');
  ImGui::Separator();
  item("Find", 'F');
  item("Replace", 'H');
  item("Go to line", 'G');
  ImGui::Separator();
  if (ImGui::MenuItem("Revert to saved", nullptr, false, document.is_unsaved())) document.revert();
  if (view.host.open_in_editor && ImGui::MenuItem("Open in editor"))
    view.host.open_in_editor(document.file(), code.line);
  ImGui::EndPopup();
}

void draw_view_menu(CodeState& code) {
  if (!begin_code_menu("View")) return;
  constexpr std::array names{"Source alone", "With SPIR-V", "With GLSL ES", "With HLSL", "With MSL"};
  for (int at = 0; at < std::ssize(names); ++at) {
    if (!ImGui::MenuItem(names[at], nullptr, code.beside == at)) continue;
    code.beside = at;
    code.scroll_listing = true;
  }
  ImGui::EndPopup();
}

float width_of_code_buttons() {
  const ImGuiStyle& style = ImGui::GetStyle();
  float width = 1;
  for (const char* label : {"Save", "Edit", "View"})
    width += ImGui::CalcTextSize(label).x + 2 * style.FramePadding.x + style.ItemSpacing.x;
  return width;
}

void draw_code_buttons(const View& view, TextFile& document) {
  CodeState& code = view.memory.code;
  ImGui::SameLine();
  ImGui::BeginDisabled(!document.is_unsaved());
  // While the editor has the keyboard it takes Ctrl+S in its turn, after the keys that came before.
  const bool hears_key = !code.has_keyboard && ImGui::IsWindowFocused(ImGuiFocusedFlags_RootAndChildWindows);
  if (ImGui::Button("Save") || (hears_key && detail::save_key_pressed())) (void)save_sources(view.runtime);
  tip(has_file(view.host.files, code.file) ? "Ctrl+S. This file takes effect when it is saved."
                                           : "Ctrl+S. Until then, the picture previews the text.");
  ImGui::EndDisabled();
  draw_edit_menu(view, document);
  draw_view_menu(code);

  if (document.has_conflict()) {
    code.save_errors.clear();
    if (ImGui::Button("Keep mine")) document.keep_mine();
    ImGui::SameLine();
    if (ImGui::Button("Take the disk's")) document.revert();
    if (ImGui::GetContentRegionAvail().x > ems(26)) ImGui::SameLine();
    coloured(warning_colour, "The file has changed on disk under your unsaved text.");
  }
  if (!code.save_errors.empty()) coloured(error_colour, to_string(code.save_errors.front()));
}

/// The listing goes beside the source, or under it where that leaves both more room. With no source, it is
/// all there is.
void draw_code_panes(const View& view, TextFile* source) {
  CodeState& code = view.memory.code;
  const int beside = source != nullptr ? code.beside : std::max(code.beside, beside_spirv);
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float height = std::max(room.y - (source != nullptr ? code.find.height() : 0), ems(2));
  const bool is_stacked = room.x < ems(40) && height > ems(16);
  ImVec2 size{std::max(room.x, ems(2)), height};
  if (source != nullptr) {
    if (beside != 0) (is_stacked ? size.y : size.x) *= 0.55F;
    size = {std::floor(size.x), std::floor(size.y)};
    draw_source(view, *source, size);
    if (is_stacked) size.y = height - size.y - ImGui::GetStyle().ItemSpacing.y;
  }
  if (beside != 0) {
    if (source != nullptr && !is_stacked) ImGui::SameLine();
    if (ImGui::BeginChild("listing", {0, size.y}, true,
                          ImGuiWindowFlags_HorizontalScrollbar | without_navigation))
      draw_listing(view, beside);
    ImGui::EndChild();
  }
  if (source != nullptr) code.find.draw(source->editor, view.host.code_font, code.has_keyboard);
}

/// Returns false if the user has given up the keyboard.
bool draw_code_contents(const View& view) {
  CodeState& code = view.memory.code;
  const auto is_focused = [] {
    return ImGui::IsWindowFocused(ImGuiFocusedFlags_ChildWindows | ImGuiFocusedFlags_NoPopupHierarchy);
  };
  code.has_keyboard = is_focused();
  TextFile* const document = choose_document(view, width_of_code_buttons());
  TextFile* const source = document != nullptr && !document->is_binary() ? document : nullptr;
  code.has_keyboard &= source != nullptr;
  const bool keeps_keyboard = source == nullptr || take_keystrokes(view, *source);
  if (document != nullptr) draw_code_buttons(view, *document);
  draw_code_panes(view, source);
  if (source == nullptr) return true;

  // Once a frame, however many edits it had.
  source->preview();
  if (std::exchange(code.wants_keyboard, false)) ImGui::SetWindowFocus();
  // Also in the frame of an Escape, whose keys were the editor's too.
  if (is_focused()) claim_keyboard();
  return keeps_keyboard;
}

}  // namespace

void draw_code(const View& view) {
  const ImGuiWindowFlags flags =
      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse | without_navigation;
  const bool keeps_keyboard = !ImGui::BeginChild("code", {}, false, flags) || draw_code_contents(view);
  ImGui::EndChild();
  if (!keeps_keyboard) ImGui::SetWindowFocus();
}

void draw_code_window(const View& view) {
  CodeState& code = view.memory.code;
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const float margin = ems(0.5F);
  ImGui::SetNextWindowPos({margin, margin}, ImGuiCond_FirstUseEver);
  ImGui::SetNextWindowSize(
      {std::clamp(display.x - ems(main_window_ems) - 3 * margin, ems(26), ems(70)), display.y * 0.55F},
      ImGuiCond_FirstUseEver);
  ImGui::SetNextWindowCollapsed(true, ImGuiCond_FirstUseEver);
  if (const std::optional<bool> open = std::exchange(code.set_open, std::nullopt))
    ImGui::SetNextWindowCollapsed(!*open);
  code.is_open = ImGui::Begin("Code###Kiln code", nullptr, ImGuiWindowFlags_NoFocusOnAppearing);
  if (code.is_open) draw_code(view);
  ImGui::End();
}

}  // namespace kiln::inspector
