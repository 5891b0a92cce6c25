"""The window of kiln attach on vkcube, driven by mouse and keys. usage: attach_window_test.py KILN"""

import os
import signal
import subprocess
import sys
import unittest
from pathlib import Path

from desktop import PATIENCE, DesktopTest, with_validation

KILN = Path(sys.argv.pop(1)).resolve()

# vkcube's window opens somewhere in this corner of the screen.
CUBE = "vkcube --width 96 --height 96"
CORNER = (0, 0, 200, 200)
DESKTOP, BACKGROUND = (0, 0, 0), (51, 51, 51)

# Places in Kiln's window, which stands to the right of it.
LEFT = 200
TINT, HIDE, PICTURE_MIDDLE, BELOW_THE_CODE = (436, 61), (473, 61), (255, 315), (900, 520)
EDIT_MENU, OPEN_IN_EDITOR, NANS = (1200, 18), (1150, 256), (18, 476)
CODE, PICTURE = (520, 35, 1275, 580), (8, 190, 505, 425)
STATUS, WHOLE = (0, 696, 1280, 720), (0, 0, 1280, 720)
KEYWORD, PROBED, ERROR, WARNING = (205, 150, 235), (105, 215, 235), (255, 115, 102), (255, 204, 102)
TEXT, CARET, BUTTON = (230, 230, 235), (242, 242, 246), (54, 55, 61)
GREEN, MAGENTA = (0, 255, 0), (255, 0, 255)


def shader(colour):
    return ["#version 450", "layout(location = 0) out vec4 c;", f"void main() {{ c = {colour}; }}"]


class AttachWindow(DesktopTest):
    SCREEN = "1480x720x24"

    def launch(self, script, **environment):
        """The program is a shell script, which leaves its process id."""
        command = [KILN, "attach", "--", "sh", "-c", f"echo $$ > pid; {script}"]
        environment = self.environment | with_validation() | {"XDG_STATE_HOME": str(self.dir / "state")} | environment
        with (self.dir / "log").open("w") as log:
            self.program = subprocess.Popen(command, cwd=self.dir, env=environment, stdout=log, stderr=log)
        self.addCleanup(self.stop, self.program)
        self.window = self.until(self.find_window, "the window opens")[0]
        self.xdotool("windowmove", "--sync", self.window, LEFT, 0)

    def stop(self, program):
        program.terminate()
        try:
            program.wait(PATIENCE)
        finally:
            program.kill()
        self.assertNotRegex(self.log(), "VUID|Validation|SYNC-")

    def find_window(self):
        return self.xdotool("search", "--onlyvisible", "--name", " - Kiln$", check=False).split()

    def attach_to_cube(self, **environment):
        self.launch(f"exec {CUBE}", **environment)
        self.until(lambda: self.has(CODE, KEYWORD), "the code shows")
        self.xdotool("windowactivate", "--sync", self.window)
        self.pid = int((self.dir / "pid").read_text())
        (self.source,) = (self.dir / "kiln-attach").glob("*.frag")

    def has(self, area, colour, tolerance=25):
        left, top, right, bottom = area
        return super().has((left + LEFT, top, right + LEFT, bottom), colour, tolerance)

    def click(self, place):
        self.xdotool("mousemove", place[0] + LEFT, place[1], "click", 1)

    def agree(self, what):
        """Clicks the first button of a question, whose width depends on the paths in it."""

        def first_button():
            screen = self.screen()
            for y in (366, 374):
                row = [screen.getpixel((x + LEFT, y)) for x in range(1280)]
                if starts := [x for x in range(1280) if row[x : x + 10] == [BUTTON] * 10]:
                    return starts[0] + 20, y
            return None

        place = self.until(first_button, what)
        self.xdotool("windowactivate", "--sync", self.window)
        self.click(place)

    def enter_code(self):
        """The window manager holds a click back for a moment, so keys could overtake it."""
        self.click(BELOW_THE_CODE)
        self.until(lambda: self.has(CODE, CARET, 8), "the caret shows")

    def replace_code(self, lines):
        self.xdotool("key", "ctrl+a")
        for line in lines:
            self.xdotool("type", "--delay", 2, line)
            self.xdotool("key", "Return")

    def cube_colours(self):
        return {colour for _, colour in self.screen().crop(CORNER).getcolors(1 << 16)} - {DESKTOP}

    def until_cube_is(self, colour):
        self.until(lambda: self.cube_colours() == {BACKGROUND, colour}, f"the cube is all {colour}")

    def until_cube_is_its_own(self):
        def is_teal_and_grey():
            colours = self.cube_colours()
            return len(colours) > 20 and all(red <= green + 10 for red, green, _ in colours)

        self.until(is_teal_and_grey, "the cube is as vkcube draws it")

    def test_tint_and_hide_show_in_the_program_until_the_window_is_closed(self):
        self.attach_to_cube()
        self.click(TINT)
        self.until(lambda: any(red > green + 60 for red, green, _ in self.cube_colours()), "the cube is tinted")
        self.click(HIDE)
        self.until_cube_is(BACKGROUND)
        self.click(HIDE)
        self.until_cube_is_its_own()

        self.click(HIDE)
        self.until_cube_is(BACKGROUND)
        self.ask_to_close()
        self.until(lambda: not self.find_window(), "the window has gone")
        self.until_cube_is_its_own()
        self.assertEqual({file.name for file in self.dir.iterdir()}, {"kiln-attach", "log", "pid"})

    def test_text_typed_while_the_program_is_stopped_is_previewed_and_saved(self):
        self.attach_to_cube()
        before = self.source.read_text()
        self.enter_code()
        os.kill(self.pid, signal.SIGSTOP)
        try:
            self.replace_code(shader("vec4(0, 1, 0, 1)"))
            self.until(lambda: self.has(STATUS, WARNING), "the window says that it has no answer")
        finally:
            os.kill(self.pid, signal.SIGCONT)
        self.until_cube_is(GREEN)
        self.until(lambda: self.has(PICTURE, GREEN), "the window's copy of the picture shows it")
        self.assertEqual(self.source.read_text(), before)
        self.xdotool("key", "ctrl+s")
        self.until(lambda: self.source.read_text().splitlines() == shader("vec4(0, 1, 0, 1)"), "it is saved")

        self.xdotool("type", "mistake")
        self.until(lambda: self.has(CODE, ERROR), "the error is marked")
        self.until_cube_is(GREEN)

    def test_a_click_on_the_picture_probes_and_nans_are_found(self):
        self.attach_to_cube()
        self.click(PICTURE_MIDDLE)
        self.until(lambda: self.has(CODE, PROBED), "values stand beside the source")
        self.enter_code()
        self.replace_code(shader("vec4(sqrt(-gl_FragCoord.x))"))
        self.click(NANS)
        self.until_cube_is(MAGENTA)
        self.until(lambda: self.has(CODE, ERROR) and not self.has(CODE, PROBED), "the NaN's line is marked")

    def test_unsaved_text_outlives_a_killed_program_and_comes_back(self):
        self.attach_to_cube()
        before = self.source.read_text()
        self.enter_code()
        self.replace_code(shader("vec4(0, 1, 0, 1)"))
        self.until_cube_is(GREEN)
        os.kill(self.pid, signal.SIGKILL)
        self.assertEqual(self.program.wait(PATIENCE), -signal.SIGKILL)
        self.assertEqual(self.source.read_text(), before)
        kept = self.source.with_name(self.source.name + ".unsaved")
        self.assertEqual(kept.read_text().splitlines(), shader("vec4(0, 1, 0, 1)"))

        self.launch(f"exec {CUBE}")
        self.agree("the text is offered back")
        self.until_cube_is(GREEN)
        self.ask_to_close()
        self.agree("the window asks whether to save")
        self.until(lambda: not self.find_window(), "the window has gone")
        self.assertEqual(self.source.read_text().splitlines(), shader("vec4(0, 1, 0, 1)"))
        self.assertFalse(kept.exists())
        self.until_cube_is(GREEN)

    def test_the_users_editor_starts_without_the_layer(self):
        self.write("editor.sh", 'echo "$1 $VK_INSTANCE_LAYERS" > opening; mv opening opened')
        self.attach_to_cube(KILN_EDITOR="sh editor.sh")
        self.click(EDIT_MENU)
        self.click(OPEN_IN_EDITOR)
        self.until((self.dir / "opened").exists, "the editor has run")
        self.assertEqual((self.dir / "opened").read_text(), f"{self.source} VK_LAYER_KHRONOS_validation\n")

    def test_the_window_says_what_it_waits_for_and_goes_with_the_program(self):
        os.mkfifo(self.dir / "go")
        self.launch("read word < go; exit 7")
        self.until(lambda: self.has(WHOLE, TEXT), "there is a message")
        self.write("go", "now\n")
        self.assertEqual(self.program.wait(PATIENCE), 7)
        self.assertEqual(self.find_window(), [])


if __name__ == "__main__":
    unittest.main()
