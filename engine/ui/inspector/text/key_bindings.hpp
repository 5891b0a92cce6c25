// What each key does to a text.
#pragma once

#include <functional>

#include <kiln/keystroke.hpp>

#include "text_editor.hpp"

namespace kiln::inspector {

struct Clipboard {
  std::function<std::string()> read;
  std::function<void(const std::string&)> write;
};

/// For a text of one line. Of a paste it takes the first.
void edit_field(TextEditor& editor, const Keystroke& stroke, const Clipboard& clipboard);

struct CodeKeys {
  /// What starts a comment.
  std::string_view comment = "//";
  /// How far Page Up and Page Down go.
  std::ptrdiff_t page_lines = 1;
};

/// A paste gets the text's own line ends. With no selection, Copy and Cut take the cursor's line.
void edit_code(TextEditor& editor, const Keystroke& stroke, const Clipboard& clipboard,
               const CodeKeys& keys = {});

}  // namespace kiln::inspector
