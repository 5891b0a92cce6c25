"""The Code window of kiln live, driven by real keys. usage: code_window_test.py KILN"""

import re
import signal
import subprocess
import unittest

from workspace import CODE, ERROR_TEXT, KEYWORD, PICTURE, WorkspaceTest

FILE_MENU, SECOND_FILE, BELOW_THE_CODE = (520, 50), (520, 96), (800, 380)
CURSOR = (242, 242, 246)
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)

# A frame takes lavapipe some tenths of a second.
SLOW = """#version 450
layout(location = 0) out vec4 colour;
void main() {
  float x = gl_FragCoord.x;
  for (int i = 0; i < 1000; ++i) x = sin(x + gl_FragCoord.y);
  colour = vec4(step(x, 2.0), 0, 0, 1);
}
"""
# Green once G has been pressed, blue once B has, and red until then.
KEYS = """#version 450
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D keys;
float was_pressed(int key) { return texelFetch(keys, ivec2(key, 2), 0).r; }
void main() { colour = vec4(1 - was_pressed(66), was_pressed(71), was_pressed(66), 1); }
"""
PLAIN = "#version 450\nlayout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(%s, 1); }\n"


class CodeWindow(WorkspaceTest):
    def live_on_red(self, name):
        self.live(name)
        self.until_picture(RED)
        self.until(lambda: self.has(CODE, KEYWORD), "the code shows")

    def enter_code(self):
        self.click_until(BELOW_THE_CODE, lambda: self.has(CODE, CURSOR, 2), "the cursor shows")

    def until_saved(self, name, text):
        self.until(lambda: (self.dir / name).read_bytes() == text.encode(), f"{name} holds {text!r}")

    def test_no_keystroke_is_lost_under_a_slow_shader(self):
        start = "\ufeff" + SLOW.replace("\n", "\r\n") + "// 🔥\r\n"
        self.write("a.frag", start)
        self.live_on_red("a.frag")
        self.enter_code()
        self.xdotool("type", "// abcdefghijkl")
        self.xdotool("key", "ctrl+s")
        self.until_saved("a.frag", start + "// abcdefghijkl")

        # However quick the machine, all of these then come in one frame.
        self.program.send_signal(signal.SIGSTOP)
        self.xdotool("key", "BackSpace", "BackSpace", "Left", "X", "End", "Return", "y", "ctrl+slash")
        self.xdotool("key", "ctrl+h", "a", "b", "c", "Tab", "Z", "ctrl+Return", "ctrl+s", "alt+F4")
        self.program.send_signal(signal.SIGCONT)
        self.assert_exits()
        self.assertEqual((self.dir / "a.frag").read_bytes().decode(), start + "// ZdefghiXj\r\n// y")

    def remap(self, **symbols):
        """Gives keys, by XKB's names for their places, other symbols until the test ends."""

        def load_keymap(keymap):
            subprocess.run(["xkbcomp", "-w", "0", "-", self.display], input=keymap, text=True, check=True)

        self.xdotool("key", "Shift_L")  # The first key of xdotool's keyboard brings its own keymap.
        usual = subprocess.check_output(["xkbcomp", "-xkb", self.display, "-"], text=True)
        self.addCleanup(load_keymap, usual)
        keymap = usual
        for place, symbol in symbols.items():
            keymap = re.sub(rf"(?s)key <{place}> \{{.*?\}};", f"key <{place}> {{ [ {symbol} ] }};", keymap)
        load_keymap(keymap)

    def test_control_s_is_where_the_layout_has_its_s(self):
        self.remap(AC02="r", AC03="s", AD04="d")  # S and R as Colemak has them.
        self.write("a.frag", PLAIN % "1, 0, 0")
        self.live_on_red("a.frag")
        self.enter_code()
        self.xdotool("type", "// a")
        self.click(PICTURE)
        self.xdotool("key", "ctrl+s")
        self.until_saved("a.frag", PLAIN % "1, 0, 0" + "// a")

    def test_a_key_past_the_basic_plane_types_its_character(self):
        self.remap(AE12="U1F525")
        self.write("a.frag", PLAIN % "1, 0, 0")
        self.live_on_red("a.frag")
        self.enter_code()
        self.xdotool("key", "ctrl+slash", "U1F525", "ctrl+s")
        self.until_saved("a.frag", PLAIN % "1, 0, 0" + "// 🔥")

    def test_the_scene_gets_only_the_keys_that_the_editor_does_not(self):
        self.write("a.frag", KEYS)
        self.write("kiln.toml", "version = 1\n[[passes]]\nfragment = 'a.frag'\nbind.keys = 'keyboard'\n")
        self.live_on_red(".")
        self.enter_code()
        self.xdotool("type", "// g")
        self.click(PICTURE)
        self.until(lambda: not self.has(CODE, CURSOR, 2), "the editor has given up the keyboard")
        self.xdotool("key", "b")
        self.until_picture(BLUE)

    def test_kiln_toml_is_marked_and_takes_effect_when_it_is_saved(self):
        self.write("red.frag", PLAIN % "1, 0, 0")
        self.write("green.frag", PLAIN % "0, 1, 0")
        self.write("kiln.toml", "version = 1\n[[passes]]\nfragment = 'red.frag'\n")
        self.live_on_red(".")
        self.xdotool("mousemove", *FILE_MENU, "click", 1, "mousemove", *SECOND_FILE, "click", 1)
        self.xdotool("mousemove", *BELOW_THE_CODE, "click", 1, "type", "mistake = 1")
        self.xdotool("key", "ctrl+s")
        self.until(lambda: self.has(CODE, ERROR_TEXT), "the mistake is marked")
        self.xdotool("key", "ctrl+slash", "ctrl+f", "r", "e", "d", "Escape", "g", "r", "e", "e", "n", "ctrl+s")
        self.until_saved("kiln.toml", "version = 1\n[[passes]]\nfragment = 'green.frag'\n# mistake = 1")
        self.until_picture(GREEN)
        self.until(lambda: not self.has(CODE, ERROR_TEXT), "the mark has gone")
        self.close()


if __name__ == "__main__":
    unittest.main()
