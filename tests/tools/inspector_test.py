"""The inspector, driven by mouse and keys, and its probe with no window. usage: inspector_test.py KILN"""

import os
import subprocess
import unittest

from PIL import Image
from workspace import (
    CODE,
    ERROR_TEXT,
    FIRST_SETTING,
    KEYWORD,
    KILN,
    PANEL,
    PICTURE,
    PROBE_TEXT,
    PROBLEMS,
    VIEWPORT,
    WARNING_TEXT,
    WorkspaceTest,
)

MAGENTA = (255, 0, 255)
LITERAL, TAKE_THE_DISKS = (520, 111), (590, 75)
FIRST_CONSTANT, NANS = (178, 399), (18, 327)

SHADER = """#version 450
const float red =
0.200;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform Look {
  bool green;  // @toggle
};
void main() { colour = vec4(red, green ? 1.0 : 0.0, 0.0, 1.0); }
"""
SWITCH = """#version 450
layout(constant_id = 0) const bool bright = false;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(bright ? 1.0 : 0.2, 0.0, 0.0, 1.0); }
"""
COUNTER = """#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform writeonly image2D picture;
layout(binding = 1) buffer Counts { uint counts[]; };
void main() {
  uvec2 at = gl_GlobalInvocationID.xy;
  if (any(greaterThanEqual(at, imageSize(picture)))) return;
  uint count = ++counts[at.y * imageSize(picture).x + at.x];
  float root = sqrt(float(at.x) - 100.0);
  imageStore(picture, ivec2(at), vec4(count % 16 / 15.0, 1.0, root, 1.0));
}
"""
CUT_OUT = """#version 450
layout(location = 0) out vec4 colour;
void main() {
  if (gl_FragCoord.x < 1.0)
    discard;
  float depth = sqrt(-gl_FragCoord.x);
  gl_FragDepth = depth;
  colour = vec4(1);
}
"""
LAYERS = """#version 450
layout(local_size_z = 2) in;
layout(binding = 0, rgba8) uniform writeonly image2D picture;
void main() { imageStore(picture, ivec2(gl_GlobalInvocationID), vec4(sqrt(-float(gl_LocalInvocationIndex)))); }
"""


class Inspector(WorkspaceTest):
    def live_on_shader(self, **environment):
        self.write("a.frag", SHADER)
        self.live("a.frag", **environment)
        self.until_pixel(PICTURE, (51, 0, 0))
        self.until(lambda: self.has(CODE, KEYWORD), "the code shows")

    def text(self):
        return (self.dir / "a.frag").read_text(encoding="utf-8")

    def test_typing_previews_and_a_change_on_disk_loses_nothing(self):
        self.live_on_shader()
        self.click((800, LITERAL[1]))
        self.xdotool("key", "BackSpace")
        self.until(lambda: self.has(PROBLEMS, ERROR_TEXT), "the error is listed")
        self.xdotool("type", "+.4;")
        self.until_pixel(PICTURE, (153, 0, 0))
        self.assertEqual(self.text(), SHADER)
        self.xdotool("key", "ctrl+s")
        self.until(lambda: "0.200+.4;" in self.text(), "it is saved")

        self.xdotool("type", " /**/")
        self.until(lambda: self.has((LITERAL[0], 103, 800, 119), (120, 140, 125), 12), "the comment is typed")
        self.write("a.frag", SHADER.replace("0.200", "1.0"))
        self.until(lambda: self.has(CODE, WARNING_TEXT), "the conflict shows")
        self.xdotool("key", "ctrl+s")
        self.until(lambda: "has changed on disk" in self.log(), "saving is refused")
        self.assertEqual(self.screen().getpixel(PICTURE), (153, 0, 0))
        self.click_until(TAKE_THE_DISKS, lambda: self.screen().getpixel(PICTURE) == (255, 0, 0), "that is taken")
        self.close()

    def test_dragging_a_literal_and_setting_a_parameter(self):
        self.live_on_shader()
        self.click_until(FIRST_SETTING, lambda: self.screen().getpixel(PICTURE) == (51, 255, 0), "the toggle is on")
        self.xdotool("mousemove", *PICTURE, "sleep", 0.5)
        blues = [rgb for _, rgb in self.screen().crop(PANEL).getcolors(1 << 20) if rgb[2] > rgb[0] + 40]
        self.assertEqual(blues, [], "ImGui's own colours show")
        self.xdotool("mousemove", *LITERAL, "keydown", "ctrl", "sleep", 1, "mousedown", 1, "sleep", 1)
        self.xdotool("mousemove_relative", 200, 0)
        self.until_pixel(PICTURE, (102, 255, 0))
        self.xdotool("mouseup", 1, "keyup", "ctrl", "key", "ctrl+s")
        self.until(lambda: "\n0.4;\n" in self.text(), "it is saved")
        self.close()

        self.live("a.frag")
        self.until_pixel(PICTURE, (102, 255, 0))
        self.close()

    def test_a_chosen_constant_is_saved_for_rendering_too(self):
        self.write("a.frag", SWITCH)
        self.live("a.frag")
        self.until_pixel(PICTURE, (51, 0, 0))
        self.click_until(FIRST_CONSTANT, lambda: self.screen().getpixel(PICTURE) == (255, 0, 0), "the constant is on")
        self.xdotool("key", "ctrl+s")
        self.until((self.dir / "a.frag.values.toml").exists, "it is saved")
        self.close()
        subprocess.run([KILN, "render", "a.frag", "-o", "a.png", "--size", "1x1"], cwd=self.dir, check=True)
        self.assertEqual(Image.open(self.dir / "a.png").getpixel((0, 0)), (255, 0, 0, 255))

    def test_a_double_click_on_an_error_opens_the_users_editor(self):
        touch = "cmd /c copy nul" if "KILN_WINE" in os.environ else "touch"
        self.live_on_shader(KILN_EDITOR=touch + " {file}-at-{line}")
        self.write("a.frag", SHADER.replace("0.200", "oops"))
        self.until(lambda: self.has(PROBLEMS, ERROR_TEXT), "the error shows")
        self.xdotool("mousemove", 700, 443, "sleep", 0.2)

        def double_click():
            self.xdotool("click", "--repeat", 2, "--delay", 100, 1, "sleep", 0.5)
            return (self.dir / "a.frag-at-3").exists()

        self.until(double_click, "the editor starts")
        self.close()

    def test_looking_at_a_paused_scene_leaves_it_as_it_was(self):
        self.write("a.comp", COUNTER)
        self.write("kiln.toml", "version = 1\nbuffers.Counts.count = 1000000\n[[passes]]\ncompute = 'a.comp'\n")
        self.live(".")
        self.until(lambda: self.screen().getpixel(PICTURE)[1] == 255, "the scene shows")
        self.xdotool("key", "F5")
        for name in ("Module", "Layouts", "Time", "Buffers", "Images"):
            self.open_tab(name)
        paused = self.screen().getpixel(PICTURE)
        self.until(lambda: self.has(PANEL, paused, 2), "the image shows")

        self.open_tab("Probe")
        self.click_until((300, 100), lambda: self.has(CODE, PROBE_TEXT), "values show in the code")
        self.click_until(NANS, lambda: self.screen().getpixel((50, 200)) == MAGENTA, "NaNs are marked")
        self.assertEqual(self.screen().getpixel(PICTURE), paused)
        self.xdotool("key", "F6")
        stepped = ((paused[0] + 17) % 272, 255, 255)
        self.until_pixel(PICTURE, stepped)

        self.xdotool("key", "F12")
        shot = self.until(lambda: next(self.dir.glob("*-1.png"), None), "the screenshot is written")
        self.assertEqual(Image.open(shot).getpixel((PICTURE[0], PICTURE[1] - VIEWPORT[1])), (*stepped, 255))
        self.close()

    def test_a_probe_opens_the_code_at_its_values(self):
        self.write("a.frag", SHADER[: SHADER.index("void")] + "\n" * 100 + "void main() {\ncolour = vec4(1);\n}\n")
        self.live("a.frag")
        self.until_pixel(PICTURE, (255, 255, 255))
        self.xdotool("key", "F2")
        self.until_pixel((500, 200), (255, 255, 255))
        self.xdotool("keydown", "ctrl")
        self.click_until(PICTURE, lambda: self.has(CODE, PROBE_TEXT), "values show in the code")
        self.xdotool("keyup", "ctrl")
        self.close()

    def test_saved_variants_give_way_to_the_command_line(self):
        def kiln(*words):
            return subprocess.run([KILN, *words], cwd=self.dir, capture_output=True, text=True, check=False).stdout

        fallback = "#ifndef LEVEL\n#define LEVEL 0\n#endif\n"
        self.write("a.frag", SWITCH.replace("0.2", "LEVEL").replace("layout(c", fallback + "layout(c"))
        shader = "shaders.a = { file = 'a.frag', variants.LEVEL = { values = [1, 2], optional = true } }"
        self.write("kiln.toml", f"version = 1\n{shader}\n[[passes]]\nfragment = 'a'\n")
        self.write("kiln.values.toml", "version = 1\nvariants.a.LEVEL = 2\n")
        self.assertIn("colour = (2, 0", kiln("render", ".", "--size", "1x1", "--probe", "0,0"))
        self.assertIn("colour = (1, 0", kiln("render", ".", "--size", "1x1", "--probe", "0,0", "-DLEVEL=1"))

    def test_the_probe_with_no_window(self):
        def probe(name, *flags, code=0):
            command = [KILN, "render", name, "--size", "128x8", "--probe", *flags]
            done = subprocess.run(command, cwd=self.dir, capture_output=True, text=True, check=False)
            self.assertEqual(done.returncode, code, done.stderr)
            return done.stdout

        self.write("a.comp", COUNTER)
        self.write("kiln.toml", "version = 1\nbuffers.Counts.count = 1024\n[[passes]]\ncompute = 'a.comp'\n")
        printed = probe("kiln.toml", "109,2", "--frames", "3")
        for line in ("6: at = (109, 2)", "8: count = 3", "9: root = 3", "9: a NaN that is written starts here"):
            self.assertIn("a.comp:" + line, printed)

        self.write("a.glsl", "void mainImage(out vec4 c, vec2 p) {\n  c = p.xyxy;\n}\n")
        second_line = [line for line in probe("a.glsl", "3,0").splitlines() if line.startswith("a.glsl:2:")]
        self.assertEqual(second_line, ["a.glsl:2: c = (3.5, 7.5, 3.5, 7.5)"])
        self.assertIn("(3.5, 7.5, 3.5, ", probe("a.glsl", "3,0", "-O"))
        probe("a.glsl", "128,0", code=1)
        probe("a.glsl", "1,1", "--pass", "other", code=1)
        probe("a.glsl", "1", code=2)

        self.write("b.frag", CUT_OUT)
        self.assertIn("b.frag:5: discard = true\n", probe("b.frag", "0,0"))
        printed = probe("b.frag", "1,0")
        self.assertNotIn("discard", printed)
        self.assertIn("b.frag:6: depth = NaN\n", printed)
        self.assertIn("b.frag:6: a NaN that is written starts here", printed)

        self.write("b.comp", LAYERS)
        self.assertRegex(probe("b.comp", "0,0,1"), r"b.comp:4: a NaN that is written starts here, as at \d+,\d+,1\n")


if __name__ == "__main__":
    unittest.main()
