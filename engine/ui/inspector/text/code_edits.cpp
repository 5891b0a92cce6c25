#include "code_edits.hpp"

#include <array>

#include "shadergen/base/text.hpp"

namespace kiln::inspector {
namespace {

constexpr std::string_view openers = "{([";
constexpr std::string_view closers = "})]";

std::string_view indentation_of(std::string_view line) { return line.substr(0, leading_blanks(line)); }

bool is_blank_line(std::string_view line) { return leading_blanks(line) == line.size(); }

std::string_view without_comment(std::string_view line, std::string_view comment) {
  return trimmed(line.substr(0, line.find(comment)));
}

/// From the start of its line.
TextRange line_up_to(const TextBuffer& buffer, std::size_t offset) {
  return {buffer.line(buffer.line_at(offset)).begin, offset};
}

/// A line that the selection only reaches the start of is not one.
std::vector<TextRange> selected_lines(const TextEditor& editor) {
  const TextBuffer& buffer = editor.buffer();
  const TextRange range = editor.selection().range();
  const std::size_t last = buffer.line_at(range.empty() ? range.end : range.end - 1);
  std::vector<TextRange> lines;
  for (std::size_t line = buffer.line_at(range.begin); line <= last; ++line)
    lines.push_back(buffer.line(line));
  return lines;
}

/// The nearest line above in which a bracket of that kind is left open.
std::optional<std::size_t> opening_line(const TextBuffer& buffer, std::size_t line, std::size_t kind,
                                        std::string_view comment) {
  for (std::size_t depth = 1; line-- > 0;) {
    const std::string_view code = without_comment(buffer.line_text(line), comment);
    for (std::size_t at = code.size(); at-- > 0;) {
      if (code[at] == closers[kind]) ++depth;
      if (code[at] == openers[kind] && --depth == 0) return line;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string indent_unit(const TextBuffer& buffer) {
  constexpr std::size_t sampled_lines = 1000;
  // By the number of spaces. One space is no step: it aligns the stars of a block comment.
  std::array<std::size_t, 9> steps{};
  std::size_t with_tabs = 0;
  std::size_t with_spaces = 0;
  std::size_t above = 0;
  for (std::size_t number = 0; number < std::min(buffer.line_count(), sampled_lines); ++number) {
    const std::string_view line = buffer.line_text(number);
    if (is_blank_line(line)) continue;
    const std::size_t spaces = line.find_first_not_of(' ');
    with_tabs += line.starts_with('\t') ? 1 : 0;
    with_spaces += spaces > 1 ? 1 : 0;
    if (spaces > above + 1 && spaces - above < steps.size()) ++steps[spaces - above];
    above = spaces;
  }
  if (with_tabs > with_spaces) return "\t";
  std::string unit(static_cast<std::size_t>(std::max_element(steps.begin() + 2, steps.end()) - steps.begin()),
                   ' ');
  return unit;
}

void type_code(TextEditor& editor, std::string_view text, std::string_view comment) {
  const TextBuffer& buffer = editor.buffer();
  const TextRange range = editor.selection().range();
  const TextRange before = line_up_to(buffer, range.begin);
  // Undo takes back a word at a time.
  if (text == " " && !buffer.text(before).ends_with(' ')) editor.end_run();
  const std::size_t kind = text.size() == 1 ? closers.find(text) : std::string_view::npos;
  if (kind != std::string_view::npos && is_blank_line(buffer.text(before))) {
    if (const std::optional<std::size_t> line =
            opening_line(buffer, buffer.line_at(range.begin), kind, comment)) {
      const std::string closed = std::string(indentation_of(buffer.line_text(*line))).append(text);
      return editor.replace({before.begin, range.end}, closed, TextEditor::Run::typing);
    }
  }
  editor.replace(range, text, TextEditor::Run::typing);
}

void break_line(TextEditor& editor, std::string_view comment) {
  if (editor.is_read_only()) return;
  const TextBuffer& buffer = editor.buffer();
  TextRange range = editor.selection().range();
  const std::string_view before = buffer.text(line_up_to(buffer, range.begin));
  const std::string_view after = buffer.text({range.end, buffer.line(buffer.line_at(range.end)).end});
  const std::string next_line = std::string(buffer.line_end_near(range.begin)).append(indentation_of(before));
  // No blanks are left behind on an empty line, and none are carried into the new indentation.
  if (is_blank_line(before)) {
    range.begin -= before.size();
  } else {
    range.end += leading_blanks(after);
  }

  const std::string_view code = without_comment(before, comment);
  const std::size_t kind = code.empty() ? std::string_view::npos : openers.find(code.back());
  if (kind == std::string_view::npos) return editor.replace(range, next_line);
  const std::string inner_line = next_line + indent_unit(buffer);
  editor.replace(range, trimmed(after).starts_with(closers[kind]) ? inner_line + next_line : inner_line);
  editor.select({range.begin + inner_line.size(), range.begin + inner_line.size()});
}

void erase_code_before(TextEditor& editor) {
  const TextRange range = editor.selection().range();
  const std::string_view before = editor.buffer().text(line_up_to(editor.buffer(), range.begin));
  if (!range.empty() || before.empty() || before.find_first_not_of(' ') != std::string_view::npos)
    return editor.erase(Motion::left);
  const std::size_t spaces = (before.size() - 1) % indent_unit(editor.buffer()).size() + 1;
  editor.replace({range.end - spaces, range.end}, "", TextEditor::Run::erasing);
}

void indent(TextEditor& editor) {
  const std::string unit = indent_unit(editor.buffer());
  if (const TextRange range = editor.selection().range(); range.empty())
    return editor.replace(range, unit.substr(editor.buffer().column_at(range.begin) % unit.size()));
  std::vector<Replacement> steps;
  for (const TextRange line : selected_lines(editor)) {
    if (!line.empty()) steps.push_back({{line.begin, line.begin}, unit});
  }
  editor.replace_each(steps);
}

void outdent(TextEditor& editor) {
  const std::string unit = indent_unit(editor.buffer());
  const std::size_t most = unit == "\t" ? tab_columns : unit.size();
  std::vector<Replacement> steps;
  for (const TextRange line : selected_lines(editor)) {
    const std::string_view text = editor.buffer().text(line);
    const std::size_t size =
        text.starts_with('\t') ? 1 : std::min({text.find_first_not_of(' '), text.size(), most});
    steps.push_back({{line.begin, line.begin + size}, ""});
  }
  editor.replace_each(steps);
}

void toggle_comment(TextEditor& editor, std::string_view comment) {
  const TextBuffer& buffer = editor.buffer();
  std::vector<TextRange> lines = selected_lines(editor);
  if (lines.size() > 1)
    std::erase_if(lines, [&](TextRange line) { return is_blank_line(buffer.text(line)); });
  std::size_t least_indentation = std::string_view::npos;
  bool are_comments = true;
  for (const TextRange line : lines) {
    const std::size_t blanks = leading_blanks(buffer.text(line));
    least_indentation = std::min(least_indentation, blanks);
    are_comments &= buffer.text(line).substr(blanks).starts_with(comment);
  }

  const std::string mark = std::string(comment) + ' ';
  std::vector<Replacement> marks;
  for (const TextRange line : lines) {
    const std::size_t at =
        line.begin + (are_comments ? leading_blanks(buffer.text(line)) : least_indentation);
    const std::size_t size = buffer.text({at, line.end}).starts_with(mark) ? mark.size() : comment.size();
    marks.push_back(are_comments ? Replacement{{at, at + size}, ""} : Replacement{{at, at}, mark});
  }
  editor.replace_each(marks);
}

}  // namespace kiln::inspector
