// Draws the lines of a text that are in view, and lets the mouse select in them and drag their numbers.
#include <algorithm>
#include <cmath>

#include <imgui_internal.h>

#include <kiln/utf8_path.hpp>

#include "code_marks.hpp"
#include "line_layout.hpp"
#include "panels.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

ImU32 syntax_colour(Lexeme::Kind kind) {
  constexpr std::array colours{IM_COL32(222, 222, 228, 255), IM_COL32(205, 150, 235, 255),
                               IM_COL32(115, 175, 245, 255), IM_COL32(245, 170, 100, 255),
                               IM_COL32(120, 140, 125, 255), IM_COL32(200, 185, 120, 255),
                               IM_COL32(160, 200, 130, 255)};
  return colours[static_cast<std::size_t>(kind)];
}

ImU32 with_alpha(ImU32 colour, unsigned alpha) {
  return (colour & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, alpha);
}

/// Says what a box stands for.
void explain_box(std::string_view rest) {
  if (const std::optional<char32_t> code = first_character(rest).code) {
    ImGui::SetTooltip("U+%04X, which the font lacks", static_cast<unsigned>(*code));
  } else {
    ImGui::SetTooltip("The byte 0x%02X, which is not UTF-8", static_cast<unsigned char>(rest[0]));
  }
}

class SourceView {
 public:
  SourceView(const View& view, TextFile& document) : view_(view), document_(document) {}

  void draw(ImVec2 size) {
    follow_drag();
    scroll_ahead_of_frame(size);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    const bool is_shown = ImGui::BeginChild(
        "source", size, true,
        ImGuiWindowFlags_HorizontalScrollbar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNavInputs);
    ImGui::PopStyleVar();
    if (is_shown) draw_contents();
    ImGui::EndChild();
    const auto line = static_cast<std::uint32_t>(cursor_line() + 1);
    code_.scroll_listing |= std::exchange(code_.line, line) != line;
  }

 private:
  [[nodiscard]] std::size_t cursor_line() const { return buffer_.line_at(editor_.selection().cursor); }
  [[nodiscard]] float top_of(std::size_t line) const {
    return origin_.y + static_cast<float>(line) * line_height_;
  }
  /// The nearest, for a place above or below the text.
  [[nodiscard]] std::size_t line_at_height(float y) const {
    const float line =
        std::clamp((y - origin_.y) / line_height_, 0.0F, static_cast<float>(buffer_.line_count()));
    return std::min(static_cast<std::size_t>(line), buffer_.line_count() - 1);
  }
  [[nodiscard]] LineLayout layout_of(std::size_t line) const {
    return {metrics_,
            buffer_.line_text(line),
            {origin_.x, top_of(line) + std::floor((line_height_ - ems(1)) / 2)}};
  }

  /// ImGui::SetScrollY would take effect a frame later, which under a slow shader is long.
  void scroll_ahead_of_frame(ImVec2 size) {
    const float bar = ImGui::GetStyle().ScrollbarSize;
    const ImVec2 room{size.x - gutter_ - bar, size.y - bar - margin_};
    code_.page_lines = std::max(static_cast<std::ptrdiff_t>(room.y / line_height_) - 1, std::ptrdiff_t{1});
    scroll_.y += static_cast<float>(std::exchange(code_.paged_lines, 0)) * line_height_;
    const bool has_moved = std::exchange(scroll_.actions, editor_.actions()) != editor_.actions();
    if (has_moved) reveal_cursor(room);
    if (std::exchange(code_.shown, &document_) != &document_ || has_moved)
      ImGui::SetNextWindowScroll({scroll_.x, std::max(scroll_.y, 0.0F)});
    ImGui::SetNextWindowContentSize(
        {std::max(scroll_.width, has_moved && scroll_.x > 0 ? scroll_.x + size.x : 1),
         static_cast<float>(buffer_.line_count() + 1) * line_height_ + margin_});
  }

  /// Scrolls as little as it can, but puts the end of a jump in the middle.
  void reveal_cursor(ImVec2 room) {
    const auto nearest = [](float scroll, float from, float to, float extent) {
      return std::max(std::min(std::max(scroll, to - extent), from), 0.0F);
    };
    const std::size_t line = cursor_line();
    const float top = static_cast<float>(line) * line_height_;
    const float y = nearest(scroll_.y, top, top + line_height_, room.y);
    const bool has_jumped = std::abs(y - scroll_.y) > 2 * line_height_ && !code_.press;
    scroll_.y = has_jumped ? top - (room.y - line_height_) / 2 : y;

    const std::size_t offset = editor_.selection().cursor - buffer_.line(line).begin;
    const auto x = static_cast<float>(metrics_.advance(buffer_.line_text(line), {}, offset).x);
    const float margin = 2 * metrics_.cell();
    scroll_.x = nearest(has_jumped ? 0 : scroll_.x, x - margin, x + margin, room.x);
  }

  void draw_contents() {
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    scroll_.x = ImGui::GetScrollX();
    scroll_.y = ImGui::GetScrollY();
    area_ = ImGui::GetCurrentWindow()->InnerRect;
    origin_ = {area_.Min.x + gutter_ - scroll_.x, area_.Min.y + margin_ - scroll_.y};
    is_hovered_ = ImGui::IsWindowHovered() && area_.Contains(io_.MousePos);
    if (is_hovered_ && !is_in_gutter()) ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
    const std::optional<CodeState::Drag> pointed = code_.drag ? std::nullopt : literal_under_pointer();
    follow_mouse(pointed);

    const std::size_t first = line_at_height(area_.Min.y);
    const std::size_t last = line_at_height(area_.Max.y);
    for (std::size_t line = first; line <= last; ++line) draw_gutter(line);
    canvas.PushClipRect({area_.Min.x + gutter_ - metrics_.cell() / 2, area_.Min.y}, area_.Max, true);
    // The width is that of the widest line seen since the last edit, so that no line is measured unseen.
    if (std::exchange(scroll_.revision, buffer_.revision()) != buffer_.revision()) scroll_.width = 0;
    for (std::size_t line = first; line <= last; ++line) draw_line(line);
    if (const std::optional<CodeState::Drag>& lit = code_.drag ? code_.drag : pointed) mark_literal(*lit);
    canvas.PopClipRect();
    if (ImGui::GetScrollMaxY() > 0) marks_.draw_overview(area_.Min, area_.Max, buffer_.line_count());
  }

  [[nodiscard]] bool is_in_gutter() const { return io_.MousePos.x < area_.Min.x + gutter_ - metrics_.cell(); }
  [[nodiscard]] bool is_pointed_at(std::size_t line) const {
    return is_hovered_ && io_.MousePos.y >= top_of(line) && io_.MousePos.y < top_of(line + 1);
  }

  /// A place for one click, a word for two and a line for more.
  [[nodiscard]] TextRange range_under_pointer(int clicks) const {
    const std::size_t line = line_at_height(io_.MousePos.y);
    if (clicks > 2) return buffer_.whole_line(line);
    const std::size_t offset =
        io_.MousePos.y >= top_of(buffer_.line_count())
            ? buffer_.text().size()
            : buffer_.line(line).begin +
                  metrics_.offset_nearest(buffer_.line_text(line), io_.MousePos.x - origin_.x);
    return clicks == 2 ? word_at(buffer_, offset) : TextRange{offset, offset};
  }

  void follow_mouse(const std::optional<CodeState::Drag>& pointed) {
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) code_.press.reset();
    const bool is_clicked = is_hovered_ && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
    if (is_clicked) {
      ImGui::SetWindowFocus();
      code_.find.give_up_keyboard();
      if (pointed && io_.KeyCtrl) {
        code_.drag = pointed;
        return editor_.end_run();
      }
      const int clicks = is_in_gutter() ? 3 : ImGui::GetMouseClickedCount(ImGuiMouseButton_Left);
      const std::size_t anchor = editor_.selection().anchor;
      code_.press = {io_.KeyShift ? TextRange{anchor, anchor} : range_under_pointer(clicks), clicks};
    }
    if (!code_.press || !ImGui::IsMousePosValid()) return;
    if (!is_clicked && !ImGui::IsMouseDragging(ImGuiMouseButton_Left, metrics_.cell() / 3)) return;
    const TextRange start = code_.press->range;
    const TextRange now = range_under_pointer(code_.press->clicks);
    editor_.select(now.begin < start.begin ? Selection{start.end, now.begin}
                                           : Selection{start.begin, now.end});
  }

  [[nodiscard]] std::optional<CodeState::Drag> literal_under_pointer() const {
    const std::size_t line = line_at_height(io_.MousePos.y);
    if (!is_pointed_at(line) || is_in_gutter() || editor_.is_read_only() || document_.highlighter.is_toml())
      return std::nullopt;
    const std::string_view text = buffer_.line_text(line);
    const std::optional<std::size_t> pointed = layout_of(line).character_at(io_.MousePos.x);
    if (!pointed) return std::nullopt;
    for (const Lexeme& lexeme : document_.highlighter.lexemes_of(buffer_, line)) {
      const std::optional<Literal> literal = float_literal(text, lexeme);
      // One that ends where the lexemes do may be only the start of a number.
      if (!literal || literal->start + literal->length >= Highlighter::most_bytes) continue;
      if (*pointed < literal->start || *pointed >= literal->start + literal->length) continue;
      const std::size_t start = buffer_.line(line).begin + literal->start;
      const TextRange range{start, start + literal->length};
      return CodeState::Drag{*literal, range, std::string(buffer_.text(range)), io_.MousePos.x,
                             buffer_.revision()};
    }
    return std::nullopt;
  }

  void follow_drag() {
    if (!code_.drag) return;
    CodeState::Drag& drag = *code_.drag;
    if (code_.shown != &document_ || drag.revision != buffer_.revision()) return code_.drag.reset();
    const float steps =
        ImGui::IsMousePosValid() ? std::round((io_.MousePos.x - drag.mouse_x) / ems(1.0F / 15)) : 0;
    const Replacement moved{drag.range, steps == 0 ? drag.original : drag.literal.moved(steps)};
    editor_.replace_each({&moved, 1}, TextEditor::Run::dragging);
    drag.range.end = drag.range.begin + moved.text.size();
    drag.revision = buffer_.revision();
    // The view stays on the number, wherever the cursor is.
    scroll_.actions = editor_.actions();
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) code_.drag.reset();
  }

  void mark_literal(const CodeState::Drag& literal) const {
    const std::size_t line = buffer_.line_at(literal.range.begin);
    const std::size_t start = literal.range.begin - buffer_.line(line).begin;
    const LineLayout layout = layout_of(line);
    const float y = top_of(line + 1) - 2;
    ImGui::GetWindowDrawList()->AddLine({layout.x_of(start), y},
                                        {layout.x_of(start + literal.range.size()), y},
                                        syntax_colour(Lexeme::Kind::number));
    if (io_.KeyCtrl || code_.drag) {
      ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    } else if (!code_.has_keyboard && !marks_.colour_of_line(line + 1)) {
      ImGui::SetTooltip("Ctrl+drag to change");
    }
  }

  /// With the shade of the whole line.
  void draw_gutter(std::size_t line) const {
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    const ImVec2 low{area_.Min.x, top_of(line)};
    const ImVec2 high{area_.Max.x, top_of(line + 1)};
    const bool is_current = line == cursor_line() && editor_.actions() != 0;
    if (is_current && editor_.selection().range().empty())
      canvas.AddRectFilled(low, high, IM_COL32(160, 160, 190, 30));
    if (const std::optional<ImU32> colour = marks_.colour_of_line(line + 1)) {
      canvas.AddRectFilled(low, high, with_alpha(*colour, 22));
      canvas.AddCircleFilled({low.x + ems(0.5F), (low.y + high.y) / 2}, ems(0.23F), *colour);
    }
    const std::string number = std::to_string(line + 1);
    const float right = low.x + gutter_ - 1.5F * metrics_.cell();
    canvas.AddText(
        {right - ImGui::CalcTextSize(number.c_str()).x, low.y + std::floor((line_height_ - ems(1)) / 2)},
        ImGui::GetColorU32(is_current ? ImGuiCol_Text : ImGuiCol_TextDisabled), number.c_str());
  }

  /// The part of a range that is in the line. Its end is as wide as a character.
  void shade(std::size_t line, const LineLayout& layout, TextRange range, ImU32 colour) const {
    const TextRange whole = buffer_.line(line);
    if (range.empty() || range.end <= whole.begin || range.begin > whole.end) return;
    const float end = layout.x_of(range.end - whole.begin) + (range.end > whole.end ? metrics_.cell() : 0);
    ImGui::GetWindowDrawList()->AddRectFilled(
        {layout.x_of(std::max(range.begin, whole.begin) - whole.begin), top_of(line)},
        {end, top_of(line + 1)}, colour);
  }

  void draw_line(std::size_t line) {
    const std::string_view text = buffer_.line_text(line);
    const std::size_t start = buffer_.line(line).begin;
    LineLayout layout = layout_of(line);
    const TextRange visible = layout.visible();
    const std::span<const TextRange> matches = code_.find.matches(editor_);
    for (auto match = std::ranges::upper_bound(matches, start + visible.begin, {}, &TextRange::end);
         match != matches.end() && match->begin < start + visible.end; ++match)
      shade(line, layout, *match, IM_COL32(190, 190, 215, 60));
    shade(line, layout, editor_.selection().range(), ImGui::GetColorU32(ImGuiCol_TextSelectedBg));

    if (visible.begin < Highlighter::most_bytes) {
      // A little more than is in view, so that the last word is whole.
      for (const Lexeme& lexeme : document_.highlighter.lexemes_of(buffer_, line, visible.end + 32))
        layout.draw_until(static_cast<std::size_t>(lexeme.text.data() - text.data()) + lexeme.text.size(),
                          syntax_colour(lexeme.kind));
    }
    layout.draw_until(text.size(), syntax_colour(Lexeme::Kind::plain));
    marks_.underline(line + 1, text, layout, top_of(line + 1) - ems(0.12F));
    if (code_.has_keyboard && !code_.find.has_keyboard() && line == cursor_line())
      layout.draw_cursor(editor_.selection().cursor - start);

    const ImVec2 pen{layout.end_x(), top_of(line) + std::floor((line_height_ - ems(1)) / 2)};
    const float end = draw_line_values(view_, file_, static_cast<std::uint32_t>(line + 1), pen);
    scroll_.width = std::max(scroll_.width, end - origin_.x + gutter_ + ems(3));
    if (is_pointed_at(line)) explain_pointed(line, layout);
  }

  void explain_pointed(std::size_t line, const LineLayout& layout) const {
    const std::string_view text = buffer_.line_text(line);
    const std::optional<float> x = is_in_gutter() ? std::nullopt : std::optional(io_.MousePos.x);
    if (code_.hides_tips || marks_.explain(line + 1, text, layout, x) || !x) return;
    const std::optional<std::size_t> pointed = layout.character_at(*x);
    if (pointed && text[*pointed] != '\t' && metrics_.glyph_width(text, *pointed) <= 0)
      explain_box(text.substr(*pointed));
  }

  const View& view_;
  TextFile& document_;
  TextEditor& editor_ = document_.editor;
  const TextBuffer& buffer_ = editor_.buffer();
  TextFile::Scroll& scroll_ = document_.scroll;
  CodeState& code_ = view_.memory.code;
  const std::string file_ = to_utf8(code_.file);
  const CodeMarks marks_{view_, code_.file};
  const ImGuiIO& io_ = ImGui::GetIO();

  const CodeFont font_{view_.host.code_font};
  const FontMetrics metrics_;
  const float line_height_ = std::round(ems(1.15F));
  const float margin_ = std::round(ems(0.25F));
  /// Room for a mark, the line's number and a gap.
  const float gutter_ = std::round(
      ems(0.8F) +
      (static_cast<float>(std::to_string(std::max<std::size_t>(buffer_.line_count(), 100)).size()) + 1.5F) *
          metrics_.cell());

  /// On the screen: the window without its scroll bars, and the top left of the text.
  ImRect area_;
  ImVec2 origin_;
  bool is_hovered_ = false;
};

}  // namespace

void draw_source(const View& view, TextFile& document, ImVec2 size) { SourceView(view, document).draw(size); }

}  // namespace kiln::inspector
