"""The Parameters tab, driven by mouse and keys. usage: parameters_window_test.py KILN"""

import unittest

from desktop import near
from PIL import Image
from workspace import PICTURE, WorkspaceTest

TEAL, PLUM = (0, 102, 153), (153, 51, 102)
FIRST_WIDGET, FIRST_SAMPLER, ITS_RESET = (350, 353), (260, 379), (415, 379)
PICKER, FOLDER_TEXT = (270, 200, 430, 500), (255, 204, 102)
TOY = "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }\n"
LIT = """uniform vec3 tint;
void mainImage(out vec4 c, vec2 p) { c = vec4(1.055 * pow(tint, vec3(1.0 / 2.4)) - 0.055, 1); }
"""


class Parameters(WorkspaceTest):
    def live_on_channel(self):
        (self.dir / "my art").mkdir()
        Image.new("RGB", (4, 4), PLUM).save(self.dir / "my art/plum.png")
        Image.new("RGB", (4, 4), TEAL).save(self.dir / "my art/Teal.PNG")
        self.write("my art/a teal note.txt", "")
        self.write("a.glsl", TOY)
        self.live("a.glsl")
        self.until_drawn()

    def until_drawn(self):
        self.until(lambda: self.has((10, 343, 430, 364), (229, 229, 235)), "the first row is drawn")

    def enter(self, text):
        self.xdotool("sleep", 0.5, "type", text)
        self.xdotool("sleep", 0.3, "key", "Return")

    def test_a_texture_is_picked_saved_and_back_in_the_next_run(self):
        self.live_on_channel()
        self.click_until(FIRST_SAMPLER, lambda: self.has(PICKER, FOLDER_TEXT), "a folder is listed")
        self.enter("art")
        self.enter("teal")
        self.until_picture(TEAL)
        self.xdotool("key", "ctrl+s")
        values = self.dir / "a.glsl.values.toml"
        self.until(values.exists, "it is saved")
        saved = values.read_text(encoding="utf-8")
        self.assertRegex(saved, r"version = 2\n\n\[textures.main\]\niChannel0 = .my art/Teal.PNG.\n$")
        self.close()
        self.live("a.glsl")
        self.until_picture(TEAL)
        self.close()

    def test_a_picture_is_dropped_on_a_sampler_and_reset(self):
        self.live_on_channel()
        self.drop(FIRST_SAMPLER, "my art/plum.png")
        self.until_picture(PLUM)
        self.click_until(ITS_RESET, lambda: not near(self.screen().getpixel(PICTURE), PLUM), "it is reset")
        self.close()

    def test_hex_digits_give_the_colour_on_screen(self):
        self.write("a.glsl", LIT)
        self.live("a.glsl")
        self.until_drawn()
        self.click(FIRST_WIDGET)
        self.enter("#993366")
        self.until_picture(PLUM)


if __name__ == "__main__":
    unittest.main()
