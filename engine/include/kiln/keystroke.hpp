// A key or some typed text, as the code editor takes them.
#pragma once

#include <cstdint>
#include <string>

namespace kiln {

struct Keystroke {
  /// The keys that edit text. A letter's number is its capital's.
  enum class Key : std::uint8_t {
    tab,
    left,
    right,
    up,
    down,
    page_up,
    page_down,
    home,
    end,
    insert,
    erase,
    backspace,
    enter,
    escape,
    slash = '/',
    a = 'A',
    z = 'Z',
  };

  struct Modifiers {
    bool control = false;
    bool shift = false;
    bool alt = false;

    bool operator==(const Modifiers&) const = default;
  };

  /// Ctrl with a capital letter, or with '/'.
  [[nodiscard]] static Keystroke control(char key) { return {static_cast<Key>(key), {.control = true}, {}}; }

  /// The inverse of `control`, and 0 for any other. Windows reports AltGr as Ctrl and Alt, which is none.
  [[nodiscard]] char shortcut() const {
    return text.empty() && modifiers.control && !modifiers.alt && key > Key::escape ? static_cast<char>(key)
                                                                                    : '\0';
  }
  [[nodiscard]] bool is(Key other) const { return text.empty() && key == other; }

  /// It went down, or repeated.
  Key key = Key::escape;
  Modifiers modifiers;
  /// What was typed, in UTF-8. Unless it is empty, the other members do not count.
  std::string text;
};

}  // namespace kiln
