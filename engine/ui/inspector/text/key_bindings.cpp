#include "key_bindings.hpp"

#include "code_edits.hpp"

namespace kiln::inspector {
namespace {

using Key = Keystroke::Key;

/// The clipboard's older keys count as its letters.
char shortcut_of(const Keystroke& stroke) {
  if (stroke.is(Key::insert) && stroke.modifiers.shift) return 'V';
  if (stroke.is(Key::insert) && stroke.modifiers.control) return 'C';
  if (stroke.is(Key::erase) && stroke.modifiers.shift && !stroke.modifiers.control) return 'X';
  return stroke.shortcut();
}

std::string with_line_ends(std::string_view text, std::string_view line_end) {
  std::string converted;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n') {
      converted += line_end;
    } else if (!text.substr(at).starts_with("\r\n")) {
      converted += text[at];
    }
  }
  return converted;
}

void copy_selection(TextEditor& editor, const Clipboard& clipboard, bool cuts) {
  const TextBuffer& buffer = editor.buffer();
  TextRange range = editor.selection().range();
  if (range.empty()) range = buffer.whole_line(buffer.line_at(range.begin));
  if (range.empty()) return;
  clipboard.write(std::string(buffer.text(range)));
  if (cuts) editor.replace(range, "");
}

void paste(TextEditor& editor, std::string_view text) {
  const TextRange range = editor.selection().range();
  if (!text.empty()) editor.replace(range, with_line_ends(text, editor.buffer().line_end_near(range.begin)));
}

/// The keys that are the same in a field and in code.
void edit_any_text(TextEditor& editor, const Keystroke& stroke, const Clipboard& clipboard) {
  const bool control = stroke.modifiers.control;
  const bool shift = stroke.modifiers.shift;
  switch (const char shortcut = shortcut_of(stroke)) {
    case 'A':
      return editor.select_all();
    case 'C':
    case 'X':
      return copy_selection(editor, clipboard, shortcut == 'X');
    case 'Y':
      return editor.redo();
    case 'Z':
      return shift ? editor.redo() : editor.undo();
    default:
      break;
  }
  const Motion back = control ? Motion::word_left : Motion::left;
  const Motion ahead = control ? Motion::word_right : Motion::right;
  if (stroke.is(Key::left)) editor.move(back, shift);
  if (stroke.is(Key::right)) editor.move(ahead, shift);
  if (stroke.is(Key::home)) editor.move(control ? Motion::text_start : Motion::line_start, shift);
  if (stroke.is(Key::end)) editor.move(control ? Motion::text_end : Motion::line_end, shift);
  if (stroke.is(Key::backspace)) editor.erase(back);
  if (stroke.is(Key::erase)) editor.erase(ahead);
}

}  // namespace

void edit_field(TextEditor& editor, const Keystroke& stroke, const Clipboard& clipboard) {
  if (!stroke.text.empty())
    return editor.replace(editor.selection().range(), stroke.text, TextEditor::Run::typing);
  if (shortcut_of(stroke) == 'V') return paste(editor, TextBuffer(clipboard.read()).line_text(0));
  edit_any_text(editor, stroke, clipboard);
}

void edit_code(TextEditor& editor, const Keystroke& stroke, const Clipboard& clipboard,
               const CodeKeys& keys) {
  if (!stroke.text.empty()) return type_code(editor, stroke.text, keys.comment);
  if (shortcut_of(stroke) == 'V') return paste(editor, clipboard.read());
  if (stroke.shortcut() == '/') return toggle_comment(editor, keys.comment);
  const bool shift = stroke.modifiers.shift;
  switch (stroke.key) {
    case Key::up:
      return editor.move_down(-1, shift);
    case Key::down:
      return editor.move_down(1, shift);
    case Key::page_up:
      return editor.move_down(-keys.page_lines, shift);
    case Key::page_down:
      return editor.move_down(keys.page_lines, shift);
    case Key::enter:
      return break_line(editor, keys.comment);
    case Key::tab:
      // With these, Tab changes windows.
      if (stroke.modifiers.control || stroke.modifiers.alt) return;
      return shift ? outdent(editor) : indent(editor);
    case Key::backspace:
      return stroke.modifiers.control ? editor.erase(Motion::word_left) : erase_code_before(editor);
    default:
      return edit_any_text(editor, stroke, clipboard);
  }
}

}  // namespace kiln::inspector
