"""The panes, the viewport and the toolbar of `kiln live`. usage: workspace_test.py KILN"""

import subprocess
import unittest

from desktop import near
from PIL import Image, ImageChops
from workspace import (
    CODE,
    ERROR_TEXT,
    KEYWORD,
    KILN,
    PICTURE,
    PROBE_TEXT,
    PROBLEMS,
    STATUS,
    TOOLBAR,
    VIEWPORT,
    WorkspaceTest,
)

RED, GREEN, WHITE = (255, 0, 0), (0, 255, 0), (255, 255, 255)
WIDTH, HEIGHT = VIEWPORT[2] - VIEWPORT[0], VIEWPORT[3] - VIEWPORT[1]
MENU_SCREENSHOT = (377, 45)

CAMERA = """#version 450
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform Camera { vec3 camera_position; };
void main() {
  float near = length(camera_position) < 1.0 ? 1.0 : 0.0;
  colour = gl_FragCoord.x < 219.0 ? vec4(0, 1, 0, 1) : vec4(1, near, near, 1);
}
"""
SEED = """#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer State { uint seeds, count; };
void main() { seeds += 50; }
"""
GROW = """#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D sum;
layout(binding = 1) uniform Frame { float time; };
void main() { colour = texture(sum, uv) + vec4(0.1 * uv.x + time); }
"""
SHOW = """#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D sum;
layout(binding = 1) readonly buffer State { uint seeds, count; };
layout(binding = 2) uniform Frame { int frame; };
void main() { colour = vec4(seeds / 255.0, texture(sum, uv).x, frame / 8.0, 1); }
"""
SIMULATION = """version = 1
buffers.State = {}
images.sum.format = 'r32f'
passes = [
  { compute = 'seed.comp', run = 'once' },
  { fragment = 'grow.frag', targets = 'sum' },
  { fragment = 'show.frag' },
]
"""


def toy(colour):
    return f"void mainImage(out vec4 colour, vec2 at) {{\n  colour = vec4({colour}, 1.0);\n}}\n"


class Workspace(WorkspaceTest):
    def live_on(self, colour, shown, **environment):
        self.write("a.glsl", toy(colour))
        self.live("a.glsl", **environment)
        self.until_picture(shown)

    def box_of(self, colour, area=(0, 0, 1000, STATUS[1])):
        """Around all that has exactly that colour. The status bar has a swatch of the pixel under the pointer."""
        part = self.screen().crop(area)
        distance = ImageChops.difference(part, Image.new("RGB", part.size, colour))
        others = distance.point(lambda level: 255 * (level > 0)).convert("L")
        box = others.point(lambda level: 255 * (level == 0)).getbbox()
        return box and (box[0] + area[0], box[1] + area[1], box[2] + area[0], box[3] + area[1])

    def test_the_picture_fills_a_viewport_whose_divider_is_remembered(self):
        self.live_on("0.0, 1.0, 0.0", GREEN)
        self.assertEqual(self.screen().crop(VIEWPORT).getcolors(), [(WIDTH * HEIGHT, GREEN)])
        self.assertEqual(self.box_of(GREEN), VIEWPORT)
        wider = (0, 31, 600, 253)
        self.xdotool("mousemove", 440, 150, "sleep", 0.2, "mousedown", 1, "sleep", 0.3, "mousemove", 602, 150)
        self.until(lambda: self.box_of(GREEN) == wider, "the picture follows the divider")
        self.xdotool("mouseup", 1, "key", "F1")
        whole = (0, 0, 1000, 520)
        self.until(lambda: self.box_of(GREEN, whole) == whole, "the picture has the whole window")
        self.close()

        self.live("a.glsl")
        self.until(lambda: self.box_of(GREEN) == wider, "the divider is where it was left")
        self.close()

    def test_a_zoomed_picture_takes_clicks_at_the_pixel_that_is_seen(self):
        # Pixel (100, 150) from the bottom left is red, and the one that iMouse names is white.
        marks = "floor(at) == floor(iMouse.xy) ? vec3(1) : floor(at) == vec2(100, 150) ? vec3(1, 0, 0) : vec3(0, 1, 0)"
        self.live_on(marks, GREEN)
        pixel = (100, VIEWPORT[3] - 151)
        self.assertEqual(self.screen().getpixel(pixel), RED)
        self.xdotool("mousemove", *pixel, "sleep", 0.3, "click", "--repeat", 9, "--delay", 20, 4)
        self.until(lambda: (box := self.box_of(RED, VIEWPORT)) and box[2] - box[0] == 32, "a pixel is 32 wide")
        left, top, right, bottom = self.box_of(RED, VIEWPORT)
        self.assertTrue(left <= pixel[0] < right and top <= pixel[1] < bottom and bottom - top == 32)

        self.xdotool("mousedown", 3, "sleep", 0.3, "mousemove_relative", 45, 7)
        left, top = left + 45, top + 7
        self.until(lambda: self.box_of(RED, VIEWPORT) == (left, top, left + 32, top + 32), "it is panned")
        self.xdotool("mouseup", 3)
        clicked = (left + 64, top + 32, left + 96, top + 64)
        self.click_until((left + 70, top + 60), lambda: self.box_of(WHITE, VIEWPORT) == clicked, "iMouse is there")

        self.open_tab("Probe")
        red = (left, top, left + 32, top + 32)
        self.click_until((left + 1, top + 30), lambda: self.has(red, PROBE_TEXT), "the red pixel is probed")
        self.assertEqual(self.box_of(WHITE, VIEWPORT), clicked)
        self.close()

    def test_a_click_lands_under_a_pointer_that_rested_while_the_window_moved(self):
        self.live_on("distance(at, iMouse.xy) < 5.0 ? vec3(1) : vec3(0, 1, 0)", GREEN)
        self.click_until((200, 150), lambda: self.screen().getpixel((200, 150)) == WHITE, "iMouse is there")
        self.xdotool("windowmove", self.window, 40, 30)
        self.until_pixel((240, 180), WHITE)
        self.xdotool("sleep", 0.2, "mousedown", 1, "sleep", 0.2, "mouseup", 1)
        self.until_pixel((200, 150), WHITE)
        self.close()

    def test_the_wheel_moves_a_camera_and_with_control_the_view(self):
        self.write("a.frag", CAMERA)
        self.live("a.frag")
        self.until_pixel((300, 200), RED)
        self.xdotool("mousemove", 100, 200, "click", "--repeat", 20, "--delay", 10, 4)
        self.until_pixel((300, 200), WHITE)
        self.xdotool("keydown", "ctrl", "click", 4, "keyup", "ctrl")
        self.until(lambda: self.box_of(GREEN) == (0, 31, 338, 253), "the view is zoomed about the pointer")
        self.close()

    def test_a_restart_draws_the_frames_that_render_begins_with(self):
        for name, text in {"seed.comp": SEED, "grow.frag": GROW, "show.frag": SHOW, "kiln.toml": SIMULATION}.items():
            self.write(name, text)
        render = [KILN, "render", ".", "--size", f"{WIDTH}x{HEIGHT}", "--frames", "3", "-o", "frames/%d.png"]
        subprocess.run(render, cwd=self.dir, check=True, capture_output=True)
        self.live(".")
        self.until_picture((50, 255, 255))
        self.press_tool("play")
        for frame, tool in enumerate(["restart", "step", "step"]):
            wanted = Image.open(self.dir / f"frames/{frame}.png").convert("RGB")
            self.press_tool(tool)
            self.xdotool("sleep", 0.1, "mousemove", 300, 510)  # The button's tooltip would be in the way.
            self.until(lambda wanted=wanted: self.shows(wanted), f"frame {frame} shows")

        self.write(f"{self.dir.name}-1.png", "mine")
        self.press_tool("screenshot")
        shot = self.dir / f"{self.dir.name}-2.png"
        self.until(shot.exists, "the screenshot is named after the folder")
        self.assertEqual(Image.open(shot).convert("RGB").tobytes(), wanted.tobytes())
        self.assertEqual((self.dir / f"{self.dir.name}-1.png").read_text(), "mine")
        self.close()

    def shows(self, picture):
        return all(most <= 1 for _, most in ImageChops.difference(self.screen().crop(VIEWPORT), picture).getextrema())

    def test_the_timeline_and_the_size_menu_reach_the_shader(self):
        self.live_on("0.0, 1.0, 0.0", GREEN)
        self.write("a.glsl", toy("iTime == 0.0, iResolution.xy / 2550.0"))
        self.xdotool("mousemove", TOOLBAR["timeline"], 15, "sleep", 0.2, "mousedown", 1, "sleep", 0.3)
        self.xdotool("mousemove", 5, 15)
        self.until_picture((255, 44, 22))
        self.xdotool("mouseup", 1)
        self.press_tool("size")
        self.click((TOOLBAR["size"], 82))
        self.until_picture((255, 128, 72))
        self.close()

    def test_tools_that_do_not_fit_a_narrow_window_are_in_a_menu(self):
        self.live_on("0.0, 1.0, 0.0", GREEN)
        self.xdotool("windowsize", "--sync", self.window, 500, 520)
        self.until(lambda: self.box_of(GREEN, (0, 0, 500, 490))[2] < 300, "the panes have followed")
        self.click((480, 15))
        self.click_until(MENU_SCREENSHOT, (self.dir / "a-1.png").exists, "the menu's screenshot is saved")
        self.close()

    def test_an_error_is_listed_once_moves_nothing_and_leads_to_its_line(self):
        text = "\n" * 200 + toy("0.0, 1.0, 0.0")
        self.write("a.glsl", text)
        passes = "[{ name = 'one', fragment = 'a.glsl' }, { fragment = 'a.glsl' }]"
        self.write("kiln.toml", f"version = 1\npasses = {passes}\n")
        self.live(".")
        self.until_picture(GREEN)
        self.xdotool("mousemove", 300, 510, "sleep", 0.3)
        tabs = (0, 290, 438, 494)
        before = self.screen().crop(tabs).tobytes()
        self.write("a.glsl", text.replace("1.0, 0.0", "oops, 0.0"))
        first_row, others = (*PROBLEMS[:3], 453), (PROBLEMS[0], 453, *PROBLEMS[2:])
        self.until(lambda: self.has(first_row, ERROR_TEXT), "the error is listed")
        self.assertFalse(self.has(others, ERROR_TEXT) or self.has(CODE, KEYWORD))
        self.assertEqual((self.box_of(GREEN), self.screen().crop(tabs).tobytes()), (VIEWPORT, before))
        self.click_until((700, 443), lambda: self.has(CODE, KEYWORD), "the code has scrolled to it")
        self.close()

    def test_a_recording_has_every_frame_and_a_name_of_its_own(self):
        self.write("a-1.mp4", "mine")
        self.live_on("0.0, 1.0, 0.0", GREEN)
        self.write("a.glsl", toy("min(iTime, 1.0), 0.0, 0.0"))
        self.until_picture(RED)
        self.xdotool("key", "F5", "key", "F7")
        self.until_picture((0, 0, 0))
        self.press_tool("record")
        self.until(lambda: self.screen().getpixel(PICTURE)[0] > 60, "it plays")
        self.close()

        decode = ["ffmpeg", "-v", "error", "-i", "a-2.mp4", "-vf", "format=rgb24,crop=1:1", "-f", "rawvideo", "-"]
        reds = subprocess.check_output(decode, cwd=self.dir)[::3]
        self.assertGreater(len(reds), 10)
        self.assertTrue(near(reds, [min(frame * 255 / 60, 255) for frame in range(len(reds))], 4), list(reds))
        self.assertEqual((self.dir / "a-1.mp4").read_text(), "mine")

    def test_recording_without_ffmpeg_says_so(self):
        self.live_on("0.0, 1.0, 0.0", GREEN, PATH=str(self.dir))
        self.click_until((TOOLBAR["record"], 15), lambda: self.has(STATUS, ERROR_TEXT), "there is a message")
        self.assertIn("a clip needs ffmpeg", self.log())
        self.assertEqual(list(self.dir.glob("*.mp4")), [])
        self.close()

    def test_a_dropped_shader_or_model_opens_and_anything_else_is_explained(self):
        self.live_on("0.0, 1.0, 0.0", GREEN)
        Image.new("RGB", (4, 4)).save(self.dir / "a.png")
        self.drop(PICTURE, "a.png")
        self.until(lambda: "drop a picture on a sampler" in self.log(), "the picture is explained")
        self.write("b ü.glsl", toy("1.0, 0.0, 0.0"))
        self.drop(PICTURE, "b ü.glsl")
        self.until_picture(RED)
        self.write("b ü.glsl", toy("0.0, 1.0, 0.0"))
        self.until_picture(GREEN)

        self.write("c.obj", "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3\n")
        self.drop(PICTURE, "a.png", "c.obj")
        self.until(lambda: self.xdotool("getwindowname", self.window).endswith("c.obj - Kiln\n"), "the model opens")
        self.close()


if __name__ == "__main__":
    unittest.main()
