"""Kiln on a modest GPU, and on one that fails. usage: other_driver_test.py KILN DRIVER

The driver is tests/support/other_driver.cpp, which stands in front of the lavapipe that the environment names.
"""

import json
import os
import sys
import unittest
from pathlib import Path

from desktop import PATIENCE, DesktopTest
from kiln_case import KILN, KilnCase
from PIL import Image

DRIVER = Path(sys.argv.pop(1)).resolve()
ASSETS = Path(__file__).resolve().parents[2] / "assets"
RED, GREEN = (255, 0, 0), (0, 255, 0)

TIMEOUT, SUBOPTIMAL, OUT_OF_DEVICE_MEMORY, DEVICE_LOST = 2, 1000001003, -2, -4
SURFACE_LOST, OUT_OF_DATE = -1000000000, -1000001004
RGBA16F, RGBA32F, R11F_G11F_B10F, D32 = 97, 109, 122, 126
BLEND, DEPTH_ATTACHMENT, BLIT_DST, FILTER, WRITE_WITHOUT_FORMAT = 0x100, 0x200, 0x800, 0x1000, 1 << 32
OPTIONAL_FEATURES = {RGBA32F: BLEND | FILTER, R11F_G11F_B10F: BLIT_DST, D32: BLIT_DST | FILTER}


def other_driver(folder, faults=(), lacks=OPTIONAL_FEATURES):
    """The environment for it. Each fault is a function's name, how often it fails, and its result."""
    real = Path(os.environ["VK_ICD_FILENAMES"])
    described = json.loads(real.read_text(encoding="utf-8"))["ICD"]
    library = described["library_path"]
    ours = {"library_path": str(DRIVER), "api_version": described["api_version"], "is_portability_driver": True}
    manifest = folder / "driver.json"
    manifest.write_text(json.dumps({"file_format_version": "1.0.1", "ICD": ours}, ensure_ascii=False), encoding="utf-8")
    return {
        "VK_ICD_FILENAMES": str(manifest),
        "KILN_REAL_DRIVER": str(real.parent / library) if "/" in library else library,
        "KILN_DRIVER_LACKS": " ".join(f"{format} {features}" for format, features in lacks.items()),
        "KILN_DRIVER_FAULTS": " ".join(str(part) for fault in faults for part in fault),
    }


def fragment(declarations="", colour="vec4(0, 1, 0, 1)"):
    return f"#version 450\n{declarations}\nlayout(location = 0) out vec4 colour;\nvoid main() {{ colour = {colour}; }}"


def compute(declarations, body):
    return f"#version 450\n{declarations}\nvoid main() {{ {body}; }}"


class Headless(KilnCase):
    def render(self, name, *words, code=0, **driver):
        environment = os.environ | other_driver(self.dir, **driver)
        return self.kiln("render", name, "-o", "out.png", "--size", "8x8", *words, code=code, env=environment).stderr

    def pixel(self, x=0, y=0):
        with Image.open(self.dir / "out.png") as picture:
            return picture.getpixel((x, y))[:3]

    def scene(self, text):
        return self.write("kiln.toml", "version = 1\n" + text)

    def test_a_sample_scene_draws_its_reference(self):
        self.kiln("test", ASSETS / "scenes/bloom", env=os.environ | other_driver(self.dir))

    def test_a_test_gives_the_driver_the_words_that_a_bake_ships(self):
        self.write("s/a.frag", fragment("float unused() { return 1; }", "vec4(LEVEL * gl_FragCoord.x / 41)"))
        manifest = "version = 1\nshaders.a = { file = 'a.frag', defines.LEVEL = 1 }\npasses = [{ fragment = 'a' }]\n"
        self.scene("tests = [{ name = 'scene', scene = 's' }]")
        tests = "tests = [{ name = 'shader', shader = 'a' }]\n"
        environment = os.environ | other_driver(self.dir) | {"KILN_DRIVER_MODULES": "modules"}
        shipped = set()
        for table, flags in (
            ("", []),
            ("optimize = true, target_env = 'vulkan1.1'", []),
            ("optimize = true, target_spv = 'spv1.2'", ["-O0"]),
            ("target_env = 'vulkan1.1'", ["-O", "--target-env=vulkan1.3", "-DLEVEL=2"]),
        ):
            self.write("s/kiln.toml", f"{manifest}{tests}bake = {{ {table} }}")
            self.kiln("bake", "s", "--loose", "loose", "-o", "a.kpack", "--no-cache", *flags)
            words = (self.dir / "loose/a.spv").read_bytes()
            shipped.add(words)
            defines = [flag for flag in flags if flag.startswith("-D")]
            for how in (["kiln.toml", *flags], ["s", *flags], ["s", "--pack", "a.kpack", *defines]):
                modules = self.write("modules", b"")
                self.kiln("test", *how, env=environment)
                self.assertTrue(words in modules.read_bytes(), f"{table} {how}")
        self.assertEqual(len(shipped), 4)

    def test_shaders_past_a_limit_never_reach_the_driver(self):
        picture = "layout(binding = 0, rgba8) uniform image2D picture;"
        buffers = "".join(f"layout(binding = {at}) buffer B{at} {{ float x{at}; }};" for at in range(4))
        many = "layout(binding = 0) uniform sampler2D maps[16]; layout(binding = 1) uniform U { vec4 x; } blocks[5];"
        subgroups = "#extension GL_KHR_shader_subgroup_basic : require"
        for name, text, cause in (
            ("a.frag", fragment("layout(binding = 0) uniform U { vec4 x[1025]; };", "x[0]"), "may have 16384"),
            ("a.frag", fragment("layout(location = 16) in vec4 x;", "x"), "17 output locations"),
            ("a.frag", fragment(buffers, "vec4(x0++, x1++, x2++, x3++)"), "5 outputs, storage buffers"),
            ("a.frag", fragment(many, "texture(maps[0], blocks[0].x.xy)"), "21 resources"),
            ("a.frag", fragment(subgroups, "vec4(subgroupElect())"), "no subgroup operations in the fragment"),
            (
                "a.frag",
                fragment("layout(binding = 0) uniform sampler1DShadow s;", "vec4(texture(s, vec3(0)))"),
                "no 1D",
            ),
            ("a.comp", compute(picture + "shared vec4 tile[1025];", "tile[0] = vec4(0)"), "16400 bytes of shared"),
        ):
            with self.subTest(cause):
                said = self.render(self.write(name, text), code=1)
                self.assertIn(cause, said)
                self.assertNotIn("VUID", said)

    def test_scenes_past_a_limit_never_reach_the_driver(self):
        self.write("a.frag", fragment())
        five = "".join(f"[images.{name}]\n" for name in "abcde")
        for images, keys, cause in (
            (five, "targets = ['a', 'b', 'c', 'd', 'e']", "5 colour attachments"),
            ("[images.a]\nsize = [4097, 1]\n", "targets = 'a'", "4097x1 is outside the device's range of 1x1 to 4096x"),
            ("[images.a]\nsize = [4096, 4100]\nformat = 'rgba32f'\n", "", "allocates at most"),
            ("", "depth = true", "cannot draw to a 32-bit depth image"),
        ):
            with self.subTest(cause):
                scene = self.scene(f"{images}[[passes]]\nfragment = 'a.frag'\n{keys}")
                said = self.render(scene, code=1, lacks={D32: DEPTH_ATTACHMENT})
                self.assertIn(cause, said)
                self.assertNotIn("VUID", said)

    def test_an_image_without_a_format_needs_the_formats_support(self):
        self.write(
            "a.comp", compute("layout(binding = 0) writeonly uniform image2D a;", "imageStore(a, ivec2(0), vec4(1))")
        )
        scene = self.scene("[images.picture]\nformat = 'rgba16f'\n[[passes]]\ncompute = 'a.comp'\nbind.a = 'picture'")
        self.render(scene)
        self.assertIn("as layout(rgba16f)", self.render(scene, code=1, lacks={RGBA16F: WRITE_WITHOUT_FORMAT}))

    def test_what_the_device_lacks_is_done_another_way(self):
        self.write("lower.glsl", "void mainImage(out vec4 c, vec2 at) { c = vec4(at.y >= 4.0, at.y < 4.0, 0, 1); }")
        self.write(
            "show.frag", fragment("layout(binding = 0) uniform sampler2D a;", "texelFetch(a, ivec2(gl_FragCoord), 0)")
        )
        scene = self.scene(
            "[images.a]\nformat = 'r11f_g11f_b10f'\n[images.larger_than_the_cards_memory]\nsize = [4096, 1025]\n"
            "[[passes]]\nfragment = 'lower.glsl'\ntargets = 'a'\n[[passes]]\nfragment = 'show.frag'"
        )
        self.render(scene)
        self.assertEqual([self.pixel(0, y) for y in (0, 3, 4, 7)], [RED, RED, GREEN, GREEN])
        self.render(self.write("a.frag", fragment("layout(binding = 0) uniform sampler1D s;", "texture(s, 0.5)")))

    def test_a_format_that_cannot_be_filtered_is_named(self):
        self.write("a.frag", fragment("layout(binding = 0) uniform sampler2D a;", "texture(a, vec2(0.5))"))
        scene = "[[passes]]\nfragment = 'a.frag'\n[images.a]\nformat = 'rgba32f'\n"
        self.assertIn("kiln.toml:4: error: this device cannot filter rgba32f", self.render(self.scene(scene), code=1))
        self.assertEqual(self.render(self.scene(scene + "filter = 'nearest'")), "")

    def test_running_out_of_memory_is_reported_and_leaks_nothing(self):
        self.write("a.frag", fragment("layout(binding = 0) uniform sampler2D s;", "texture(s, vec2(0))"))
        for function, period in (("vkAllocateMemory", 1), ("vkCreateImageView", 2), ("vkAllocateDescriptorSets", 1)):
            with self.subTest(function):
                said = self.render("a.frag", code=1, faults=[(function, period, OUT_OF_DEVICE_MEMORY)])
                self.assertIn("the device is out of memory", said)
                self.assertNotIn("VUID", said)

    def test_a_lost_device_ends_a_render_and_writes_nothing(self):
        self.write("a.frag", fragment())
        for function in ("vkQueueSubmit", "vkWaitForFences"):
            with self.subTest(function):
                said = self.render("a.frag", "--frames", "3", code=1, faults=[(function, 1, DEVICE_LOST)])
                self.assertIn("the device was lost", said)
                self.assertFalse((self.dir / "out.png").exists())

    def test_a_lost_device_fails_only_the_test_that_lost_it(self):
        self.write("a.frag", fragment())
        draws_once = "shader = 'a.frag'\nfinite = false\n"
        self.scene("".join(f"[[tests]]\nname = '{name}'\n{draws_once}" for name in ("one", "two", "three")))
        environment = os.environ | other_driver(self.dir, [("vkWaitForFences", 2, DEVICE_LOST)])
        lines = self.kiln("test", code=1, env=environment).stdout.splitlines()
        self.assertEqual(
            [line.split()[:2] for line in lines[:3]], [["pass", "one"], ["FAIL", "two"], ["pass", "three"]]
        )


class Window(DesktopTest):
    def live(self, *words, faults=(), **environment):
        self.write("a.frag", fragment())
        self.start(KILN, "live", "a.frag", *words, **other_driver(self.dir, faults), **environment)
        self.until_pixel((10, 200), GREEN)

    def test_a_swapchain_that_keeps_changing_is_followed(self):
        for acquiring, presenting in ((OUT_OF_DATE, SUBOPTIMAL), (SUBOPTIMAL, OUT_OF_DATE), (TIMEOUT, 0)):
            with self.subTest(acquiring):
                faults = [("vkAcquireNextImageKHR", 3, acquiring), ("vkQueuePresentKHR", 5, presenting)]
                self.live("--size", "100x410", "--no-ui", faults=faults)
                self.xdotool("windowsize", self.window, 200, 420)
                self.write("a.frag", fragment(colour="vec4(1, 0, 0, 1)"))
                self.until_pixel((190, 415), RED)
                self.close()

    def test_a_turned_screen_and_then_a_lost_surface(self):
        # The layer warns that it costs time to leave the turning to the window system.
        turned = {"KILN_DRIVER_TURNED": "1", "KILN_VALIDATE": "0"}
        faults = [("vkQueuePresentKHR", 1, SURFACE_LOST)]
        self.live("--size", "100x410", "--no-ui", faults=faults, KILN_DRIVER_WAITS="now", **turned)
        self.write("now", "")
        self.assertEqual(self.program.wait(PATIENCE), 1)
        self.assertIn("the window was lost", self.log())

    def test_a_lost_device_leaves_unsaved_text_beside_its_file(self):
        self.live("--size", "1000x520", faults=[("vkQueueSubmit", 1, DEVICE_LOST)], KILN_DRIVER_WAITS="now")

        def shows_an_error():
            self.xdotool("mousemove", 800, 300, "sleep", 0.3, "mousedown", 1, "sleep", 0.2, "mouseup", 1, "type", "@")
            return any(r > 240 and 100 < g < 130 for _, (r, g, _) in self.screen().getcolors(1 << 20))

        self.until(shows_an_error, "what was typed is refused")
        self.write("now", "")
        self.assertEqual(self.program.wait(PATIENCE), 1)
        self.assertIn("the device was lost", self.log())
        self.assertIn("@", (self.dir / "a.frag.unsaved").read_text(encoding="utf-8"))
        self.assertEqual((self.dir / "a.frag").read_text(encoding="utf-8"), fragment())


if __name__ == "__main__":
    unittest.main()
