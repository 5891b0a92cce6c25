"""`kiln test`, and the sequences and floating-point files of `kiln render`. usage: test_command_test.py KILN"""

import base64
import json
import math
import os
import re
import signal
import struct
import subprocess
import unittest
from pathlib import Path
from xml.etree import ElementTree

from kiln_case import KILN, KilnCase, png
from run_cases import read_png

FLAT = """#version 450
layout(push_constant) uniform Look { vec4 tint; vec4 mouse; float time; };
layout(location = 0) out vec4 colour;
#ifndef SHADE
#define SHADE tint
#endif
void main() { colour = gl_FragCoord.y < 1 ? SHADE : vec4(time, mouse.x / 8, 0, 1); }
"""
SUMS = """#version 450
layout(local_size_x = 4) in;
struct Item { vec2 place; uint id; };
layout(push_constant) uniform Push { float scale; };
layout(binding = 1) buffer Sums { uint total; float squares[4]; Item items[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  atomicAdd(total, i);
  squares[i % 4] = i % 4 * (i % 4);
  items[i] = Item(vec2(i, 1 / scale), i);
}
"""
# No driver finishes this in time, whether or not it caps a loop.
SLOW = "void mainImage(out vec4 c, vec2 p) { while (c.x >= 0.) c.x = abs(sin(c.x + p.x)); }"
RED_TEST = "shader = 'flat.frag'\nsize = [2, 2]\nparameters.tint = [1, 0, 0, 1]\n"


class Suite(KilnCase):
    def setUp(self):
        super().setUp()
        self.write("flat.frag", FLAT)
        self.write("sums.comp", SUMS)

    def declare(self, tests, head="", file="kiln.toml"):
        tables = "".join(f"[[tests]]\nname = '{name}'\n{body}\n" for name, body in tests.items())
        self.write(file, f"version = 1\n{head}\n{tables}")

    def failures(self):
        """By each test's name, the code and text of its failure in the JUnit report, or None."""
        cases = ElementTree.parse(self.dir / "out/junit.xml").iter("testcase")
        found = {case.get("name"): case.find("failure") for case in cases}
        return {name: None if fault is None else f"{fault.get('type')} {fault.text}" for name, fault in found.items()}

    def expect(self, cases, head=""):
        """Each case is a test's keys, and part of its failure or None."""
        self.declare({str(number): body for number, (body, _) in enumerate(cases)}, head)
        self.kiln("test", "--junit", "out/junit.xml", "-j", "2", code=1)
        for (body, part), failure in zip(cases, self.failures().values(), strict=True):
            with self.subTest(body):
                self.assertIn(part, failure or "") if part else self.assertIsNone(failure)


class Expectations(Suite):
    def test_pixels_and_regions(self):
        self.expect([
            (RED_TEST + "time = 0.25\nframes = 2\nfps = 4\nmouse = [2, 0]\npixels = [{ at = [1, 0], value = [1, 0] },"
             "{ at = [0, 1], size = [2, 1], value = [0.5, 0.25, 0, 1] }, { mean = 0.75, min = 0.5, max = [1, 0.25] }]",
             None),
            (RED_TEST + "pixels = { value = 1 }", "'picture' at [0, 1] is [0, 0, 0, 1], not 1"),
            (RED_TEST + "pixels = { mean = 0.6 }", "the mean"),
            (RED_TEST + "pixels = { max = 0.9 }", "at most 0.9"),
            (RED_TEST + "pixels = { at = [2, 0], min = 0 }", "outside"),
            (RED_TEST + "pixels = { image = 'pictur', min = 0 }", "did you mean 'picture'?"),
            (RED_TEST + "parameters.tnt = 1", "did you mean 'tint'?"),
            (RED_TEST + "parameters.time = [1, 2]", "takes 1 number, and is given 2"),
        ])

    def test_buffers_and_finite_numbers(self):
        sums = "shader = 'sums.comp'\nsize = [1, 1]\nthreads = 8\n"
        self.expect([
            (sums + "parameters.scale = 3\nfinite = true\n"
             "buffers = { total = 28, squares = [0, 1, 4, 9], Sums.'items[7]' = { place = [7, 0.33333], id = 7 } }",
             None),
            (sums + "buffers.squares = [0, 1, 5]", "'squares[2]' is 4, not 5"),
            (sums + "buffers.squares = [0, 1, 4, 9, 0]", "past the end"),
            (sums + "buffers.totl = 1", "did you mean 'total'?"),
            (sums + "finite = true", "Sums.items[0].place is [0, inf]"),
            (sums + "pixels = { min = 0 }", "nothing draws the picture"),
            (RED_TEST + "finite = true", None),
            (RED_TEST + "finite = true\nvariants.SHADE = 'vec4(sqrt(-tint.x))'", "'picture' at [0, 0] is"),
        ])

    def test_reflection_and_errors(self):
        self.write("bad.vert", "#version 450\nvoid main() { oops; }")
        sums = "shader = 'sums.comp'\n"
        self.expect([
            (sums + "reflection = { stage = 'compute', workgroup_size = [4, 1, 1], bindings.Sums = { binding = 1,"
             "writable = true, members.items.array_stride = 16 }, push_constants.members = ['scale'] }", None),
            (sums + "reflection.bindings.Sums.set = 2", "'bindings.Sums.set' is 0, not 2"),
            (sums + "reflection.bindings.Sum.set = 0", "did you mean 'bindings.Sums.set'?"),
            ("shader = 'bad.vert'\nerror = { text = 'oops', file = 'bad.vert', line = 2, code = 'glsl-error' }", None),
            ("shader = 'bad.vert'\nerror.line = 1", "none of these"),
            ("shader = 'bad.vert'\nreflection.stage = 'vertex'", "bad.vert:2: error"),
            ("shader = 'absent.frag'\nerror = {}", "no such file"),
            (sums + "error = 'oops'", "there was none"),
            ("error = 'did you mean'", None),
        ], "passes = [{ fragment = 'flatt.frag' }]")

    def test_what_the_device_refuses_has_its_line(self):
        self.write("wide.comp", "#version 450\nlayout(local_size_x = 1024, local_size_y = 1024) in;\nvoid main() {}")
        self.expect([("shader = 'wide.comp'\nthreads = 1\nfinite = true", "wide.comp:2: error: the shader has")])

    def test_sweeps_expect_one_picture(self):
        self.expect([
            (RED_TEST + "sweep = 'spirv'", None),
            (RED_TEST + "variants.SHADE = ['tint', 'tint.xyzx', 'tint.yxzw']", "(with SHADE=tint.yxzw)"),
            ("shader = 'flat.frag'\nsweep = 'spirv'\nreflection.spirv = '1.6'", "SPIR-V 1.0, optimized"),
            ("size = [1, 1]\nvariants.SHADE = 'vec4(1)'\npixels = { value = 1 }", None),
        ], "passes = [{ fragment = 'flat.frag', defines.SHADE = 'vec4(0)' }]")

    def test_declared_variants_are_swept_with_their_exclusions(self):
        self.write("lib/shade.h", "#if STEP == 2 && defined FAST || STEP == 3\n#define SHADE vec4(1)\n#endif")
        self.write("a.frag", FLAT.replace("#ifndef", "#include <shade.h>\n#ifndef"))
        head = """include_dirs = ['lib']
            passes = [{ fragment = 'a' }]
            [shaders.a]
            file = 'a.frag'
            variants = { STEP = [1, 2, 3], FAST = { optional = true } }
            exclude = [{ STEP = 3 }]"""
        sweep = "size = [1, 1]\nsweep = 'variants'\n"
        self.expect([
            (sweep, "STEP=2)"),
            (sweep + "variants.STEP = 1", None),
            (sweep + "shader = 'a'", "(with FAST="),
            (sweep + "shader = 'flat.frag'", "declare none"),
            ("size = [1, 1]\nshader = 'a'\nvariants.STEP = 3\npixels = { value = 1 }", None),
        ], head)

    def test_a_sweep_has_a_run_with_no_macro_defined(self):
        self.write("a.frag", FLAT.replace("#ifndef", "#ifndef FAST\n#error slow\n#endif\n#ifndef"))
        head = "shaders.a = { file = 'a.frag', variants.FAST = { optional = true } }"
        sweep = "shader = 'a'\nsize = [1, 1]\nsweep = 'variants'\n"
        self.expect([(sweep, "(with no variant's macro defined)"), (sweep + "variants.FAST = 1", None)], head)

    def test_a_validation_message_fails_its_test_alone(self):
        # A farther offset than the device states, though it copes.
        gather = "colour = textureGatherOffset(map, vec2(0), ivec2(40));"
        declarations = "layout(binding = 0) uniform sampler2D map; layout(location = 0) out vec4 colour;"
        self.write("far.frag", f"#version 450\n{declarations}\nvoid main() {{ {gather} }}")
        self.expect([("shader = 'far.frag'", "vulkan-validation"), (RED_TEST, None)])


class Runs(Suite):
    def test_references_and_reports(self):
        name = '<b a="&">é'
        self.declare({name: RED_TEST + "reference = 'refs/a.png'"})
        self.assertIn("kiln.toml:3: error: there is no reference", self.kiln("test", code=1).stderr)
        self.assertIn("a.png: note: written", self.kiln("test", "--update").stderr)
        self.assertIn(b"Driver\0llvmpipe", (self.dir / "refs/a.png").read_bytes())
        self.assertEqual(self.kiln("test").stderr, "")

        drawn = read_png(self.dir / "refs/a.png")
        self.write("refs/a.png", png(drawn[::-1]))
        self.kiln("test", "--junit", "out/junit.xml", "--html", "out/report.html", code=1)
        self.assertIn("100.00% of the pixels", self.failures()[name])
        html = (self.dir / "out/report.html").read_text()
        self.assertNotIn(name, html)
        self.assertEqual(html.count('<figure class="wipe"'), 1)
        files = map(base64.b64decode, re.findall('base64,(.*?)"', html))
        pictures = [read_png(self.write("shown.png", file)) for file in files]
        self.assertEqual(pictures, [drawn[::-1], drawn, [[(255, 0, 0, 255)] * 2] * 2])

    def test_a_shared_reference_is_written_once_its_tests_agree(self):
        shared = RED_TEST + "reference = 'a.png'"
        self.declare({"red": shared, "same": shared, "blue": shared.replace("[1, 0, 0, 1]", "[0, 0, 1, 1]")})
        self.kiln("test", "--update", "--junit", "out/junit.xml", "-j", "3", code=1)
        self.assertEqual([name for name, failure in self.failures().items() if failure], ["red", "same", "blue"])
        self.declare({"red": shared, "same": shared})
        self.assertEqual(self.kiln("test", "--update", "-j", "2").stderr.count("written, as drawn by"), 1)
        self.assertEqual(read_png(self.dir / "a.png")[0][0], (255, 0, 0, 255))

    def test_filters_and_broken_files(self):
        facts = "shader = '../sums.comp'\nreflection.stage = 'compute'"
        self.assertIn("[[tests]]", self.kiln("test", code=1).stderr)
        self.declare({"calm": facts, "calmer": facts, "storm": facts}, file="sea/kiln.toml")
        self.assertEqual(self.kiln("test", "--list", "--filter", "s*/c", "--exclude", "er").stdout, "sea/calm\n")
        self.assertEqual(self.kiln("test", "sea/", "--list", "--only", "calm").stdout, "calm\n")
        self.kiln("test", "--filter", "none", code=1)
        self.declare({"a": facts + "\nrefrence = 'a.png'"}, file="land/kiln.toml")
        done = self.kiln("test", code=1)
        self.assertIn("land/kiln.toml:7: error: the test has no key 'refrence'; did you mean 'reference'?", done.stderr)
        self.assertIn("3 passed, 1 failed", done.stdout)

    def test_json_gives_each_chosen_test_its_place_and_verdict(self):
        stage = "shader = '../sums.comp'\nreflection.stage = '{}'"
        tests = {"calm": stage.format("compute"), "left": stage.format("compute"), "störm": stage.format("vertex")}
        self.declare(tests, file="sea/kiln.toml")
        lines = (self.dir / "sea/kiln.toml").read_text(encoding="utf-8").splitlines()
        listed = [json.loads(line) for line in self.kiln("test", "--list", "--json").stdout.splitlines()]
        self.assertEqual([test["name"] for test in listed], ["sea/calm", "sea/left", "sea/störm"])
        for test in listed:
            self.assertTrue((self.dir / test["file"]).samefile(self.dir / "sea/kiln.toml"))
            self.assertEqual(lines[test["line"] - 1], "[[tests]]")

        done = self.kiln("test", "--json", "--only", "sea/calm", "--only", "sea/störm", code=1)
        calm, storm = map(json.loads, done.stdout.splitlines())
        self.assertEqual((calm["name"], calm["passed"], storm["passed"]), ("sea/calm", True, False))
        self.assertEqual([(d["severity"], d["code"]) for d in storm["diagnostics"]], [("error", "test-reflection")])

    def test_no_device_and_no_layer(self):
        self.declare({"a": RED_TEST})
        self.kiln("test", "--device", "no such device", code=3)
        bare = {**os.environ, "VK_LAYER_PATH": str(self.dir)}
        self.kiln("test", env={**bare, "KILN_VALIDATE": "1"}, code=3)
        self.assertIn("without validation", self.kiln("test", env={**bare, "KILN_VALIDATE": "0"}).stderr)

    def test_a_hang_and_a_crash_fail_alone(self):
        self.write("slow.glsl", SLOW)
        slow = "shader = 'slow.glsl'\nsize = [1024, 1024]\nframes = 1000\n"
        self.declare({"hangs": slow + "timeout = 0.5", "first": RED_TEST, "crashes": slow, "last": RED_TEST})
        command = [KILN, "test", "--junit", "out/junit.xml"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=self.dir, text=True, **pipes) as run:
            next(line for line in run.stdout if "first" in line)
            os.kill(int(Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text()), signal.SIGSEGV)
            self.assertIn("2 passed, 2 failed", run.stdout.read())
        self.assertEqual(run.returncode, 1)
        self.assertIn("did not finish in 0.5 s", self.failures()["hangs"])
        self.assertIn("signal 11 (Segmentation fault)", self.failures()["crashes"])


class Rendering(KilnCase):
    def test_a_sequence(self):
        self.write("a.frag", FLAT)
        self.kiln("render", "a.frag", "-o", "50%/f%03d.png", "--size=1x2", "--frames=3", "--fps=5", "--time=0.2")
        frames = {path.name: read_png(path)[1][0][0] for path in (self.dir / "50%").iterdir()}
        self.assertEqual(frames, {"f000.png": 51, "f001.png": 102, "f002.png": 153})

    def test_floating_point_files(self):
        self.write("a.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(8. * p.y, -2, 1. / iTime, 1); }")
        self.kiln("render", "a.glsl", "-o", "a.EXR", "--size=1x2")
        rows = list(struct.iter_unpack("<2i4f", (self.dir / "a.EXR").read_bytes()[-48:]))
        self.assertEqual(rows, [(0, 16, 1, math.inf, -2, 12), (1, 16, 1, math.inf, -2, 4)])
        self.assertIn(".exr", self.kiln("render", "a.glsl", "-o", "a.jpg", code=1).stderr)
        self.kiln("render", "a.glsl", "-o", "a.hdr", "--size=1x2", "--time=1")
        self.assertTrue((self.dir / "a.hdr").read_bytes().endswith(bytes([192, 0, 16, 132, 128, 0, 32, 131])))


if __name__ == "__main__":
    unittest.main()
