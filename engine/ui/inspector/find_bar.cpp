#include "find_bar.hpp"

#include "text_field.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

/// A square one, after the last item.
bool bar_button(const char* label, const char* about, bool is_on = false) {
  ImGui::SameLine();
  ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetColorU32(is_on ? ImGuiCol_ButtonActive : ImGuiCol_Button));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
  const bool clicked = ImGui::Button(label, {ImGui::GetFrameHeight(), ImGui::GetFrameHeight()});
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  tip(about);
  return clicked;
}

bool bar_arrow(const char* id, ImGuiDir direction, const char* about) {
  ImGui::SameLine();
  const bool clicked = ImGui::ArrowButton(id, direction);
  tip(about);
  return clicked;
}

}  // namespace

void FindBar::open(Mode mode, const TextEditor& code) {
  const std::string_view selected = code.selected_text();
  const bool takes_selection = mode != Mode::go_to_line && !has_keyboard() && !selected.empty() &&
                               selected.find('\n') == std::string_view::npos;
  if (takes_selection) query_field_.reload(selected);
  mode_ = mode;
  focus_ = mode == Mode::go_to_line ? Field::place : Field::query;
  editor_of(focus_).select_all();
}

TextEditor& FindBar::editor_of(Field field) {
  if (field == Field::place) return place_field_;
  return field == Field::replacement ? replacement_field_ : query_field_;
}

std::span<const TextRange> FindBar::matches(const TextEditor& code) {
  if (mode_ != Mode::find && mode_ != Mode::replace) return {};
  query_.text = query_field_.text();
  if (std::tuple now{&code, code.buffer().revision(), query_}; now != searched_) {
    searched_ = std::move(now);
    matches_ = find_all(code.buffer(), query_);
  }
  return matches_;
}

void FindBar::find_next(TextEditor& code, bool backwards) {
  const TextRange range = code.selection().range();
  if (backwards) return select_match_before(code, matches(code), range.begin);
  select_match_from(code, matches(code), range.end);
}

/// Nothing is replaced that has not been shown as the selection first.
void FindBar::replace_next(TextEditor& code) {
  if (selected_match(code, matches(code))) code.replace(code.selection().range(), replacement_field_.text());
  find_next(code, false);
}

void FindBar::take(const Keystroke& stroke, const Clipboard& clipboard, TextEditor& code) {
  if (stroke.is(Keystroke::Key::tab) && mode_ == Mode::replace) {
    focus_ = focus_ == Field::query ? Field::replacement : Field::query;
    editor_of(focus_).select_all();
  } else if (!stroke.is(Keystroke::Key::enter)) {
    const std::uint64_t before = query_field_.buffer().revision();
    edit_field(editor_of(focus_), stroke, clipboard);
    if (query_field_.buffer().revision() != before)
      select_match_from(code, matches(code), code.selection().range().begin);
  } else if (focus_ == Field::place) {
    const std::optional<std::size_t> offset = offset_of_place(code.buffer(), place_field_.text());
    if (!offset) return place_field_.select_all();
    code.select({*offset, *offset});
    close();
  } else if (mode_ == Mode::replace && stroke.modifiers.control) {
    replace_all(code, matches(code), replacement_field_.text());
    // So that Ctrl+Z takes it back.
    give_up_keyboard();
  } else if (focus_ == Field::replacement) {
    replace_next(code);
  } else {
    find_next(code, stroke.modifiers.shift);
  }
}

float FindBar::height() const {
  if (!is_open()) return 0;
  return (mode_ == Mode::replace ? 2.0F : 1.0F) * ImGui::GetFrameHeightWithSpacing();
}

void FindBar::draw(TextEditor& code, ImFont* font, bool shows_cursor) {
  if (!is_open()) return;
  const float gap = ems(0.2F);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {gap, ImGui::GetStyle().ItemSpacing.y});
  const float button = ImGui::GetFrameHeight() + gap;
  const float room = ImGui::GetContentRegionAvail().x;
  const float width = std::max(room - 5 * button, ems(4));
  const auto draw_field = [&](Field field, TextField look) {
    look.font = font;
    look.has_keyboard = shows_cursor && focus_ == field;
    if (draw_text_field(editor_of(field), look)) focus_ = field;
  };
  if (mode_ == Mode::go_to_line) {
    draw_field(Field::place, {.hint = "Line, or line:column",
                              .note = "of " + std::to_string(code.buffer().line_count()),
                              .width = std::max(room - button, ems(4))});
  } else {
    draw_field(Field::query, {.hint = "Find", .note = count_of_matches(code), .width = width});
    draw_find_buttons(code);
  }
  if (bar_button("x", "Close (Esc)")) close();

  if (mode_ == Mode::replace) {
    draw_field(Field::replacement, {.hint = "Replace with", .width = width});
    ImGui::SameLine();
    if (ImGui::Button("Replace", {3 * button - gap, 0})) replace_next(code);
    tip("Enter");
    ImGui::SameLine();
    if (ImGui::Button("All", {2 * button - gap, 0})) {
      replace_all(code, matches(code), replacement_field_.text());
      give_up_keyboard();
    }
    tip("Ctrl+Enter");
  }
  ImGui::PopStyleVar();
}

std::string FindBar::count_of_matches(const TextEditor& code) {
  if (query_field_.text().empty()) return "";
  const std::span<const TextRange> found = matches(code);
  if (found.empty()) return "none";
  const std::optional<std::size_t> selected = selected_match(code, found);
  const std::string count = std::to_string(found.size());
  return selected ? std::to_string(*selected + 1) + " of " + count : count + " found";
}

void FindBar::draw_find_buttons(TextEditor& code) {
  query_.matches_case ^= bar_button("Aa", "Match case", query_.matches_case);
  query_.is_whole_word ^= bar_button("W", "Whole words only", query_.is_whole_word);
  if (bar_arrow("previous", ImGuiDir_Up, "Previous (Shift+Enter)")) find_next(code, true);
  if (bar_arrow("next", ImGuiDir_Down, "Next (Enter)")) find_next(code, false);
}

}  // namespace kiln::inspector
