"""No command writes over what it reads, or over a file of another kind. usage: outputs_test.py KILN"""

import unittest

from kiln_case import KilnCase, png

SHADER = """#version 450
#include "tint.h"
layout(location = 0) out vec4 colour;
void main() { colour = vec4(TINT); }
"""
SUITE = "version = 1\n[[tests]]\nname = 'b'\nshader = 'b.frag'\nreflection.stage = 'fragment'\n"
# Each takes its output last, and this is an extension that suits it.
COMMANDS = {
    "compile b.frag -o": ".spv",
    "compile b.frag -S -o": ".spvasm",
    "compile b.frag -E -o": ".glsl",
    "compile b.frag -M -o": ".d",
    "compile b.frag -mfmt=c -o": ".inc",
    "compile b.frag -mfmt=num -o": ".inc",
    "compile b.frag --emit essl -o": ".essl",
    "compile b.frag --emit hlsl -o": ".hlsl",
    "compile b.frag --emit msl -o": ".metal",
    "compile b.frag --emit cpp -o": ".hpp",
    "compile b.frag -o new.spv -MD -MF": ".d",
    "fix in.spv -o": ".spv",
    "bake b.frag --no-cache -o": ".kpack",
    "bake b.frag --no-cache -o new.kpack --header": ".hpp",
    "bake b.frag --no-cache -o new.kpack --depfile": ".d",
    "merge in.kpack -o": ".kpack",
    "test --junit": ".xml",
    "test --html": ".html",
}
WORK = {
    "a.frag": SHADER,
    "b.frag": SHADER,
    "tint.h": "#define TINT 0.5\n",
    "engine.hpp": "#pragma once\nint main();\n",
    "kiln.toml": SUITE,
    "Makefile": "all: b.spv\n\ttrue\n",
    "notes.txt": "Remember the milk.\n",
    "wood.PNG": png([[(1, 2, 3, 4)]]),
    "wood.dds": b"DDS \0\0\0\0",
}


class Outputs(KilnCase):
    def setUp(self):
        super().setUp()
        for name, content in WORK.items():
            self.write(name, content)
        self.kiln("compile", "b.frag", "-o", "in.spv")
        self.kiln("bake", "b.frag", "--no-cache", "-o", "in.kpack")

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.dir.rglob("*")}

    def assert_refused(self, command, cause):
        with self.subTest(command):
            earlier = self.contents()
            self.assertIn(cause, self.kiln(*command.split(), code=2).stderr)
            self.assertEqual(self.contents(), earlier)

    def test_no_command_replaces_work(self):
        for command in COMMANDS:
            for name in WORK:
                self.assert_refused(f"{command} {name}", f"{name}: error: the output would overwrite")

    def test_glsl_output_keeps_a_shader_of_any_stage_or_folder(self):
        for name in ("a.vert", "lib/mine.glsl", "lib/b.frag"):
            self.write(name, SHADER)
            for form in ("-E", "--emit essl"):
                self.assert_refused(f"compile b.frag {form} -o {name}", "overwrite")

    def test_a_file_is_known_however_it_is_spelt(self):
        (self.dir / "link.spv").symlink_to("a.frag")
        for name in ("link.spv", "absent/../a.frag", "./b.frag"):
            self.assert_refused(f"compile b.frag -o {name}", "overwrite")

    def test_an_input_of_the_same_format_is_kept(self):
        self.assert_refused("compile in.spv -O -o in.spv", "which the command reads")
        self.assert_refused("merge in.kpack -o in.kpack", "which the command reads")
        self.write("b.frag.spv", (self.dir / "in.spv").read_bytes())
        self.assert_refused("bake b.frag b.frag.spv --no-cache --loose .", "which the command reads")

    def test_fix_works_in_place(self):
        self.kiln("fix", "in.spv", "-o", "in.spv", "--target-spv=spv1.5")
        self.assertEqual((self.dir / "in.spv").read_bytes()[4:8], bytes([0, 5, 1, 0]))

    def test_two_outputs_cannot_share_a_file(self):
        self.assert_refused("compile b.frag -MD -MF out -o ./out", "each other")
        self.assert_refused("test --junit report --html report", "each other")

    def test_an_extension_must_not_name_another_format(self):
        for command in COMMANDS:
            for name in ("new.png", "new.toml"):
                self.assert_refused(f"{command} {name}", f"{name[3:]} does not say")

    def test_no_file_is_named_by_a_dash(self):
        for command in COMMANDS:
            if not command.startswith(("compile", "fix")):
                self.assert_refused(f"{command} -", "standard output")

    def test_a_command_replaces_its_own_earlier_output(self):
        for number, (command, extension) in enumerate(COMMANDS.items()):
            for name in (f"{number}{extension}", f"{number}.out"):
                with self.subTest(command, name=name):
                    self.kiln(*command.split(), name)
                    self.kiln(*command.split(), name)

    def test_a_module_may_take_the_name_of_its_source(self):
        self.write("out/keep", "")
        for _ in range(2):
            self.kiln("compile", "b.frag", "-o", "out/b.frag")
        self.assertEqual((self.dir / "out/b.frag").read_bytes(), (self.dir / "in.spv").read_bytes())


if __name__ == "__main__":
    unittest.main()
