"""`kiln live` in a real window. usage: live_test.py KILN"""

import subprocess
import sys
import unittest
from pathlib import Path

from desktop import DesktopTest

KILN = Path(sys.argv.pop(1)).resolve()
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def toy(colour):
    return f"void mainImage(out vec4 colour, vec2 at) {{\n  colour = vec4({colour}, 1.0);\n}}\n"


class Live(DesktopTest):
    def live(self, name="a.glsl"):
        self.start(KILN, "live", name, "--size", "320x200", "--no-ui")

    def shows_error(self):
        bottom = self.screen().crop((0, 100, 320, 200))
        return any(r > 180 and 70 < g < 130 and 60 < b < 120 for _, (r, g, b) in bottom.getcolors(1 << 16))

    def test_follows_saves_and_keeps_the_last_good_picture(self):
        self.write("a.glsl", toy("1.0, 0.0, 0.0"))
        self.live()
        self.until_pixel((10, 10), RED)
        self.write("a.glsl", toy("0.0, 1.0, 0.0"))
        self.until_pixel((10, 10), GREEN)

        self.write("a.glsl", toy("oops"))
        self.until(self.shows_error, "the error shows")
        self.assertIn("a.glsl:2: error: undeclared identifier 'oops'", self.log())
        self.assertEqual(self.screen().getpixel((10, 10)), GREEN)

        doubling = "".join(f"#define M{at + 1} M{at} + M{at}\n" for at in range(40))
        self.write("a.glsl", doubling + toy("M40, 0.0, 0.0"))
        self.until(lambda: "tokens" in self.log(), "the limit is named")
        self.assertEqual(self.screen().getpixel((10, 10)), GREEN)

        self.write("a.glsl", toy("0.0, 0.0, step(0.0, at.x)"))
        self.until_pixel((10, 10), BLUE)
        self.until(lambda: not self.shows_error(), "the error goes")
        self.close()

    def test_an_error_in_an_unreached_function_shows_over_the_new_picture(self):
        self.write("a.glsl", toy("1.0, 0.0, 0.0"))
        self.live()
        self.until_pixel((10, 10), RED)
        self.write("a.glsl", "float unreached() { return oops; }\n" + toy("0.0, step(0.0, at.x), 0.0"))
        self.until_pixel((10, 10), GREEN)
        self.until(self.shows_error, "the error shows")
        self.assertIn("a.glsl:1: error: undeclared identifier 'oops'", self.log())
        self.close()

    def test_opens_on_a_broken_shader(self):
        self.write("a.glsl", toy("oops"))
        self.live()
        self.until(self.shows_error, "the error shows")
        self.write("a.glsl", toy("1.0, 0.0, 0.0"))
        self.until_pixel((10, 10), RED)
        self.close()

    def test_resizing_and_minimizing(self):
        self.write("a.glsl", toy("iResolution.xy / 510.0, 0.0"))
        self.live()
        self.until_pixel((10, 10), (160, 100, 0))
        self.xdotool("windowsize", self.window, 500, 300)
        self.until_pixel((490, 290), (250, 150, 0))

        self.xdotool("windowminimize", "--sync", self.window)
        self.write("a.glsl", toy("0.0, 0.0, 1.0"))
        self.xdotool("windowactivate", "--sync", self.window)
        self.until_pixel((490, 290), BLUE)
        self.close()

    def test_an_endless_loop_is_cut_short_and_named(self):
        self.write("a.glsl", toy("1.0, 0.0, 0.0"))
        self.live()
        self.until_pixel((10, 10), RED)
        loop = "float x = 0.0;\n  while (at.x + at.y < 2.0 && x >= 0.0) x += 1.0;\n  colour ="
        self.write("a.glsl", toy("0.0, 1.0, x").replace("colour =", loop))
        self.until(lambda: "a.glsl:3: warning: this loop was cut short" in self.log(), "the loop is named")
        self.until_pixel((10, 10), GREEN)
        self.close()

    def test_a_loop_that_is_endless_at_every_pixel_is_named_and_mended(self):
        # A whole budget for each pixel would take many minutes.
        heavy = "sin(1.0 + " * 20 + "x" + ")" * 20
        loop = f"float x = at.x;\n  for (int i = 0; i < 4; STEP) x = {heavy};\n  colour ="
        shader = toy("0.0, 1.0, x * 1e-9").replace("colour =", loop)
        self.write("a.glsl", shader.replace("STEP", "i += 0"))
        self.start(KILN, "live", "a.glsl", "--no-ui")
        self.until(lambda: "a.glsl:3: warning: this loop was cut short" in self.log(), "the loop is named")
        self.write("a.glsl", shader.replace("STEP", "++i").replace("0.0, 1.0, x", "1.0, 0.0, x"))
        self.until_pixel((10, 10), RED)
        self.close()

    def test_each_refusal_has_one_message_and_its_exit_code(self):
        self.write("a.glsl", toy("1.0, 0.0, 0.0"))
        self.write("notes.txt", "Buy milk.")
        for name, environment, code, cause in [
            ("missing.frag", {"DISPLAY": ""}, 1, "missing.frag: error:"),
            ("notes.txt", {}, 1, "not a shader"),
            ("a.glsl", {"DISPLAY": ""}, 3, "cannot open a window"),
            ("a.glsl", {"VK_ICD_FILENAMES": "absent.json"}, 3, "Vulkan"),
        ]:
            with self.subTest(cause):
                done = subprocess.run(
                    [KILN, "live", name],
                    cwd=self.dir,
                    env=self.environment | environment,
                    capture_output=True,
                    text=True,
                    check=False,
                )
                self.assertEqual((done.returncode, len(done.stderr.splitlines())), (code, 1), done.stderr)
                self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
