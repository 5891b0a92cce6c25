#include "text_editor.hpp"

#include <utility>

namespace kiln::inspector {
namespace {

enum class ByteClass : std::uint8_t { blank, word, sign };

ByteClass class_of(char byte) {
  if (byte == ' ' || byte == '\t') return ByteClass::blank;
  return is_word_byte(byte) ? ByteClass::word : ByteClass::sign;
}

/// All the bytes of the line around `at` that are of its class.
TextRange run_around(const std::string& text, TextRange line, std::size_t at) {
  TextRange run{at, at};
  while (run.begin > line.begin && class_of(text[run.begin - 1]) == class_of(text[at])) --run.begin;
  while (run.end < line.end && class_of(text[run.end]) == class_of(text[at])) ++run.end;
  return run;
}

std::size_t destination(const TextBuffer& buffer, std::size_t from, Motion motion) {
  const std::string& text = buffer.text();
  const TextRange line = buffer.line(buffer.line_at(from));
  switch (motion) {
    case Motion::left:
      return buffer.boundary_before(from);
    case Motion::right:
      return buffer.boundary_after(from);
    case Motion::word_left:
      if (from == line.begin) return buffer.boundary_before(from);
      while (from > line.begin + 1 && class_of(text[from - 1]) == ByteClass::blank) --from;
      return run_around(text, line, from - 1).begin;
    case Motion::word_right:
      if (from == line.end) return buffer.boundary_after(from);
      while (from + 1 < line.end && class_of(text[from]) == ByteClass::blank) ++from;
      return run_around(text, line, from).end;
    case Motion::line_start: {
      const std::size_t indented = line.begin + leading_blanks(buffer.text(line));
      return from == indented ? line.begin : indented;
    }
    case Motion::line_end:
      return line.end;
    case Motion::text_start:
      return 0;
    case Motion::text_end:
      break;
  }
  return text.size();
}

/// Where a place will be after the replacements. Text that is inserted right there goes before it, unless
/// `stays`.
std::size_t moved_by(std::span<const Replacement> replacements, std::size_t offset, bool stays) {
  std::size_t moved = offset;
  for (const auto& [range, text] : replacements) {
    if (offset < range.begin || (offset == range.begin && (stays || !range.empty()))) break;
    const std::size_t passed = std::min(offset, range.end) - range.begin;
    moved = moved - passed + (offset < range.end ? std::min(passed, text.size()) : text.size());
  }
  return moved;
}

Selection moved_by(std::span<const Replacement> replacements, Selection selection) {
  return {moved_by(replacements, selection.anchor, selection.anchor < selection.cursor),
          moved_by(replacements, selection.cursor, selection.cursor < selection.anchor)};
}

}  // namespace

TextRange word_at(const TextBuffer& buffer, std::size_t offset) {
  const TextRange line = buffer.line(buffer.line_at(offset));
  if (line.empty()) return line;
  const std::string& text = buffer.text();
  const bool ends_word = offset > line.begin && is_word_byte(text[offset - 1]);
  return run_around(text, line, offset >= line.end || ends_word ? offset - 1 : offset);
}

void TextEditor::place(Selection selection) {
  selection_ = {buffer_.boundary_at(selection.anchor), buffer_.boundary_at(selection.cursor)};
  wanted_column_.reset();
}

void TextEditor::select(Selection selection) {
  place(selection);
  end_run();
  ++actions_;
}

void TextEditor::move(Motion motion, bool extends) {
  std::size_t to = destination(buffer_, selection_.cursor, motion);
  if (const TextRange range = selection_.range(); !extends && !range.empty()) {
    if (motion == Motion::left) to = range.begin;
    if (motion == Motion::right) to = range.end;
  }
  select({extends ? selection_.anchor : to, to});
}

void TextEditor::move_down(std::ptrdiff_t lines, bool extends) {
  const std::size_t column = wanted_column_ ? *wanted_column_ : buffer_.column_at(selection_.cursor);
  const std::ptrdiff_t line = static_cast<std::ptrdiff_t>(buffer_.line_at(selection_.cursor)) + lines;
  std::size_t to = line < 0 ? 0 : text().size();
  if (line >= 0 && std::cmp_less(line, buffer_.line_count()))
    to = buffer_.offset_of_column(static_cast<std::size_t>(line), column);
  select({extends ? selection_.anchor : to, to});
  wanted_column_ = column;
}

void TextEditor::replace(TextRange range, std::string_view with, Run run) {
  if (is_read_only_) return;
  const std::size_t end = range.begin + with.size();
  edit(range, std::string(with), {end, end}, run);
  ++actions_;
}

void TextEditor::replace_each(std::span<const Replacement> replacements, Run run) {
  if (is_read_only_ || replacements.empty()) return;
  // One edit of the buffer, so that the time does not grow with their number times its size.
  TextRange whole{replacements.front().range.begin, replacements.front().range.begin};
  std::string with;
  for (const auto& [range, text] : replacements) {
    with.append(buffer_.text({whole.end, range.begin})).append(text);
    whole.end = range.end;
  }
  edit(whole, with, moved_by(replacements, selection_), run);
  ++actions_;
}

void TextEditor::erase(Motion motion) {
  if (!selection_.range().empty()) return replace(selection_.range(), "");
  const Selection passed{selection_.cursor, destination(buffer_, selection_.cursor, motion)};
  replace(passed.range(), "", Run::erasing);
}

void TextEditor::reload(std::string_view text) {
  std::string_view old = buffer_.text();
  const auto same_start = static_cast<std::size_t>(std::ranges::mismatch(old, text).in1 - old.begin());
  old.remove_prefix(same_start);
  text.remove_prefix(same_start);
  const auto same_end = static_cast<std::size_t>(
      std::mismatch(old.rbegin(), old.rend(), text.rbegin(), text.rend()).first - old.rbegin());
  const Replacement change{{same_start, same_start + old.size() - same_end},
                           std::string(text.substr(0, text.size() - same_end))};
  edit(change.range, change.text, moved_by({&change, 1}, selection_), Run::none);
}

void TextEditor::edit(TextRange range, const std::string& with, Selection after, Run run) {
  if (buffer_.text(range) == with) return place(after);
  remember(range, with, run);
  buffer_.replace(range, with);
  place(after);
  done_.back().after = selection_;
}

void TextEditor::remember(TextRange range, const std::string& with, Run run) {
  undone_.clear();
  const bool continues = std::exchange(run_, run) == run && run != Run::none &&
                         range.end >= done_.back().offset &&
                         range.begin <= done_.back().offset + done_.back().inserted.size();
  if (!continues) done_.push_back({.offset = range.begin, .before = selection_});

  // The step first grows to cover the range, as if it had replaced that text by itself.
  Step& step = done_.back();
  const std::size_t end = step.offset + step.inserted.size();
  const std::string_view before = buffer_.text({std::min(range.begin, step.offset), step.offset});
  const std::string_view after = buffer_.text({end, std::max(range.end, end)});
  step.offset -= before.size();
  step.removed.insert(0, before).append(after);
  step.inserted.insert(0, before).append(after).replace(range.begin - step.offset, range.size(), with);
}

void TextEditor::undo() {
  if (is_read_only_ || done_.empty()) return;
  const Step& step = undone_.emplace_back(std::move(done_.back()));
  done_.pop_back();
  buffer_.replace({step.offset, step.offset + step.inserted.size()}, step.removed);
  select(step.before);
}

void TextEditor::redo() {
  if (undone_.empty()) return;
  const Step& step = done_.emplace_back(std::move(undone_.back()));
  undone_.pop_back();
  buffer_.replace({step.offset, step.offset + step.removed.size()}, step.inserted);
  select(step.after);
}

}  // namespace kiln::inspector
