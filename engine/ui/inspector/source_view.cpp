// The editor. ImGui's text widget does the editing, unseen; the text is drawn over it, in colour and with
// errors and probed values at their lines.
#include <algorithm>
#include <cmath>

#include <kiln/detail/imgui_versions.hpp>
#include <kiln/utf8_path.hpp>

#include "panels.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

float width_of(std::string_view text) {
  return ImGui::GetFont()
      ->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, text.data(), text.data() + text.size())
      .x;
}

ImU32 syntax_colour(Lexeme::Kind kind) {
  constexpr std::array colours{IM_COL32(222, 222, 228, 255), IM_COL32(205, 150, 235, 255),
                               IM_COL32(115, 175, 245, 255), IM_COL32(245, 170, 100, 255),
                               IM_COL32(120, 140, 125, 255), IM_COL32(200, 185, 120, 255)};
  return colours[static_cast<std::size_t>(kind)];
}

/// "d = 1 | 0.5 | 0.25 ... (40 runs)"
std::string summary_of(const ProbedValue& value) {
  const std::size_t shown = std::min<std::size_t>(value.runs.size(), value.runs[0].size() == 1 ? 3 : 1);
  std::string text = value.name.empty() ? "" : value.name + " = ";
  for (std::size_t run = 0; run < shown; ++run) text += (run == 0 ? "" : " | ") + format_run(value, run);
  return value.run_count > shown ? text + " ... (" + std::to_string(value.run_count) + " runs)" : text;
}

class SourceView {
 public:
  SourceView(const View& view, TextFile& document) : view_(view), document_(document) {}

  void draw() {
    follow_drag();
    const std::optional<CodeState::Drag> pointed = code_.drag ? std::nullopt : literal_under_pointer();
    if (pointed && io_.KeyCtrl && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) code_.drag = pointed;
    edit_text();
    if (std::exchange(code_.scroll_source, false))
      ImGui::SetScrollY(ems(static_cast<float>(code_.line)) - ImGui::GetWindowHeight() / 2);

    const auto first = static_cast<std::size_t>(std::max(ImGui::GetScrollY() / ems(1) - 1, 0.0F));
    const auto end = std::min(first + static_cast<std::size_t>(ImGui::GetWindowHeight() / ems(1)) + 2,
                              document_.lines().size());
    for (std::size_t line = first; line < end; ++line) draw_line(line);
    if (const std::optional<CodeState::Drag>& lit = code_.drag ? code_.drag : pointed) mark_literal(*lit);
  }

 private:
  [[nodiscard]] ImVec2 point_of(std::size_t offset) const {
    offset = std::min(offset, document_.text.size());
    const std::size_t line = document_.line_at(offset);
    const std::string_view before = document_.line(line).substr(0, offset - document_.lines()[line].start);
    return {origin_.x + gutter_ + width_of(before), origin_.y + ems(static_cast<float>(line))};
  }

  [[nodiscard]] std::vector<Lexeme> lexemes_of(std::size_t line) const {
    bool in_comment = document_.lines()[line].starts_in_comment;
    return split_line(document_.line(line), in_comment);
  }

  [[nodiscard]] std::optional<CodeState::Drag> literal_under_pointer() const {
    if (!hovered_ || document_.is_graph() || io_.MousePos.y < origin_.y) return std::nullopt;
    const auto line = static_cast<std::size_t>((io_.MousePos.y - origin_.y) / ems(1));
    if (line >= document_.lines().size()) return std::nullopt;
    for (const Lexeme& lexeme : lexemes_of(line)) {
      const std::optional<Literal> literal = float_literal(document_.line(line), lexeme);
      if (!literal) continue;
      const std::size_t start = document_.lines()[line].start + literal->start;
      if (point_of(start).x <= io_.MousePos.x && io_.MousePos.x < point_of(start + literal->length).x)
        return CodeState::Drag{*literal,        start,
                               literal->length, document_.text.substr(start, literal->length),
                               io_.MousePos.x,  document_.generation()};
    }
    return std::nullopt;
  }

  void follow_drag() {
    if (!code_.drag) return;
    CodeState::Drag& drag = *code_.drag;
    if (drag.generation != document_.generation()) return code_.drag.reset();
    const float steps =
        ImGui::IsMousePosValid() ? std::round((io_.MousePos.x - drag.mouse_x) / ems(1.0F / 15)) : 0;
    const std::string text = steps == 0 ? drag.original : drag.literal.moved(steps);
    if (document_.text.compare(drag.start, drag.length, text) != 0)
      document_.replace(drag.start, std::exchange(drag.length, text.size()), text);
    drag.generation = document_.generation();
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) code_.drag.reset();
  }

  void mark_literal(const CodeState::Drag& literal) const {
    const ImVec2 start = point_of(literal.start);
    const float bottom = start.y + ems(1) - 1;
    canvas_.AddLine({start.x, bottom}, {point_of(literal.start + literal.length).x, bottom},
                    syntax_colour(Lexeme::Kind::number));
    if (io_.KeyCtrl || code_.drag) {
      ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    } else if (!typing_) {
      ImGui::SetTooltip("Ctrl+drag to change");
    }
  }

  static int on_text_event(ImGuiInputTextCallbackData* event) {
    auto& self = *static_cast<SourceView*>(event->UserData);
    if (event->EventFlag == ImGuiInputTextFlags_CallbackResize) {
      self.document_.text.resize(static_cast<std::size_t>(event->BufTextLen));
      event->Buf = self.document_.text.data();
    } else {
      self.cursor_ = static_cast<std::size_t>(event->CursorPos);
    }
    return 0;
  }

  /// The widget is as large as its text, so that this window does the scrolling.
  void edit_text() {
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float notes = view_.debugger.watched() ? ems(50) : ems(2);
    const ImVec2 size{
        std::max(room.x - gutter_, static_cast<float>(document_.longest_line()) * width_of("0") + notes),
        std::max(room.y, ems(static_cast<float>(document_.lines().size() + 2)))};
    ImGui::SetCursorScreenPos({origin_.x + gutter_, origin_.y});
    if (code_.drag) {
      ImGui::InvisibleButton("drag", size);
      return;
    }
    ImGuiInputTextFlags flags = ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_NoHorizontalScroll |
                                ImGuiInputTextFlags_CallbackAlways | ImGuiInputTextFlags_CallbackResize;
    if (!document_.can_be_typed_in()) flags |= ImGuiInputTextFlags_ReadOnly;
    // On Escape the widget would undo all that was typed. Giving it a new id drops the focus and keeps the
    // text.
    if (code_.is_typing && detail::key_pressed(ImGuiKey_Escape)) ++code_.escapes;
    ImGui::PushID(to_utf8(document_.file()).c_str());
    ImGui::PushID(document_.generation() + code_.escapes);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    for (const ImGuiCol unseen : {ImGuiCol_Text, ImGuiCol_FrameBg}) ImGui::PushStyleColor(unseen, 0U);
    if (ImGui::InputTextMultiline("##text", document_.text.data(), document_.text.capacity() + 1, size, flags,
                                  on_text_event, this))
      document_.edited();
    typing_ = code_.is_typing = ImGui::IsItemActive();
    ImGui::PopStyleColor(2);
    ImGui::PopStyleVar();
    ImGui::PopID();
    ImGui::PopID();
    if (typing_) follow_cursor();
  }

  void follow_cursor() {
    const ImVec2 point = point_of(cursor_);
    canvas_.AddLine(point, {point.x, point.y + ems(1)}, IM_COL32_WHITE, ems(0.1F));
    if (std::exchange(code_.cursor, cursor_) == cursor_) return;
    const auto line = static_cast<std::uint32_t>(document_.line_at(cursor_) + 1);
    code_.scroll_listing |= std::exchange(code_.line, line) != line;
    const auto keep_in_view = [](float scroll, float at, float extent) {
      return std::min(std::max(scroll, at + ems(3) - extent), at);
    };
    ImGui::SetScrollX(
        keep_in_view(ImGui::GetScrollX(), point.x - origin_.x - gutter_, ImGui::GetWindowWidth() - gutter_));
    ImGui::SetScrollY(keep_in_view(ImGui::GetScrollY(), point.y - origin_.y, ImGui::GetWindowHeight()));
  }

  void shade_line(float top, ImU32 colour) const {
    const float left = ImGui::GetWindowPos().x;
    canvas_.AddRectFilled({left, top}, {left + ImGui::GetWindowWidth(), top + ems(1)},
                          (colour & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 36));
  }

  void put(ImVec2& pen, ImU32 colour, std::string_view text) const {
    canvas_.AddText(pen, colour, text.data(), text.data() + text.size());
    pen.x += width_of(text);
  }

  void draw_line(std::size_t line) const {
    const std::size_t number = line + 1;
    const float top = origin_.y + ems(static_cast<float>(line));
    if (number == code_.line) shade_line(top, IM_COL32(160, 160, 190, 255));
    const std::string digits = std::to_string(number) + "  ";
    ImVec2 pen{origin_.x + gutter_ - width_of(digits), top};
    put(pen, ImGui::GetColorU32(ImGuiCol_TextDisabled), digits);
    for (const Lexeme& lexeme : lexemes_of(line)) put(pen, syntax_colour(lexeme.kind), lexeme.text);

    const auto note = [&](ImU32 colour, const std::string& text) {
      shade_line(top, colour);
      put(pen, colour, "  " + text);
    };
    for (const Diagnostic& diagnostic : view_.status().diagnostics) {
      if (diagnostic.line == number && diagnostic.file == file_)
        note(colour_of(diagnostic.severity), diagnostic.message);
    }
    for (const NanSource& source : report_.nans) {
      if (source.line == number && source.file == file_) note(error_colour, "NaN starts here");
    }
    draw_values(number, pen);
  }

  void draw_values(std::size_t number, ImVec2 pen) const {
    const ImVec2 start = pen;
    std::vector<const ProbedValue*> values;
    for (const ProbedValue& value : report_.trace.values) {
      if (value.line != number || value.file != file_) continue;
      values.push_back(&value);
      if (pen.x < ImGui::GetWindowPos().x + ImGui::GetWindowWidth())
        put(pen, probe_colour, "  " + summary_of(value));
    }
    if (values.empty() || !hovered_ || !ImGui::IsMouseHoveringRect(start, {pen.x, pen.y + ems(1)})) return;
    ImGui::BeginTooltip();
    draw_runs(values);
    ImGui::EndTooltip();
  }

  const View& view_;
  TextFile& document_;
  CodeState& code_ = view_.memory.code;
  const WatchReport& report_ = view_.debugger.report();
  const std::string file_ = to_utf8(code_.file);
  const ImGuiIO& io_ = ImGui::GetIO();
  ImDrawList& canvas_ = *ImGui::GetWindowDrawList();
  const ImVec2 origin_ = ImGui::GetCursorScreenPos();
  const float gutter_ = width_of(std::to_string(std::max<std::size_t>(document_.lines().size(), 100)) + "  ");
  const bool hovered_ =
      ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows | ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
  std::size_t cursor_ = code_.cursor;
  bool typing_ = false;
};

}  // namespace

void draw_source(const View& view, TextFile& document) { SourceView(view, document).draw(); }

}  // namespace kiln::inspector
