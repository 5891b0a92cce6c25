"""The command line's flags, output and exit codes. usage: cli_test.py KILN"""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from spirv_val import validate

KILN = Path(sys.argv.pop(1)).resolve()

COMPUTE = """#version 450
#include <size.h>
layout(local_size_x = WIDTH EMPTY, local_size_y = HEIGHT) in;
layout(constant_id = 4) const int TAPS = 3;
layout(constant_id = 5) const float GAIN = 0.1;
layout(constant_id = 6) const bool FAST = true;
layout(binding = 2) uniform sampler2D maps[TAPS * 2];
void main() { float unused = GAIN; }
"""
FLAGS = ["-Ilib é", "-DHEIGHT=1+1", "-D", "EMPTY"]


class CommandLine(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.dir = Path(folder.name)
        (self.dir / "lib é").mkdir()
        self.write("lib é/size.h", "#define WIDTH 8")
        self.write("a.comp", COMPUTE)

    def write(self, name, text):
        (self.dir / name).write_text(text, encoding="utf-8")

    def kiln(self, *words, code=0):
        done = subprocess.run(
            [KILN, *words], cwd=self.dir, capture_output=True, encoding="utf-8", errors="replace", check=False
        )
        self.assertEqual(done.returncode, code, f"{words}: {done.stderr}")
        return done

    def reflect(self, *words):
        return json.loads(self.kiln("reflect", "--json", *words).stdout)

    def test_help_and_version(self):
        self.assertRegex(self.kiln("--version").stdout, r"^kiln \d+\.\d+\.\d+\n$")
        for command in ("compile", "reflect"):
            self.assertIn(command, self.kiln("--help").stdout)
            self.assertIn(f"  kiln {command} ", self.kiln(command, "--help").stdout)
        self.assertIn("Usage", self.kiln(code=2).stderr)

    def test_glslc_spellings(self):
        target = ["--target-env=vulkan1.0", "--target-env=vulkan1.2", "--target-spv=spv1.4"]
        self.kiln("compile", *FLAGS, "a.comp", "-oplain.spv", "-O", "-O0", *target)
        self.kiln("compile", "a.comp", "-o", "small.spv", "-Os", *FLAGS, *target)
        validate(self.dir / "small.spv", "vulkan1.2")
        self.assertLess((self.dir / "small.spv").stat().st_size, (self.dir / "plain.spv").stat().st_size)
        facts = self.reflect("plain.spv")
        self.assertEqual((facts["spirv"], facts["workgroup_size"]), ("1.4", [8, 2, 1]))
        self.write("any.glsl", "#version 450\nvoid main() {}")
        self.assertEqual(self.reflect("any.glsl", "-fshader-stage=vertex")["stage"], "vertex")
        self.assertTrue(self.kiln("compile", "a.comp", "-o", "-", *FLAGS).stdout.startswith("\x03\x02#\x07"))

    def test_wrong_usage(self):
        compile_it = ["compile", "a.comp", "-o", "a.spv", *FLAGS]
        reflect_it = ["reflect", "a.comp", *FLAGS]
        for words, cause in (
            (["frobnicate"], "frobnicate"),
            (["compile", "a.comp", "a.comp"], "-c"),
            ([*compile_it, "--fast"], "--fast"),
            ([*compile_it, "--target-env=opengl"], "opengl"),
            ([*compile_it, "--target-env=vulkan1.0", "--target-spv=spv1.6"], "1.6"),
            ([*compile_it, "--stage=paint"], "paint"),
            ([*compile_it, "-DA=1\n#define B"], "line break"),
            ([*compile_it, "-o", "./lib é/size.h"], "overwrite"),
            ([*reflect_it, "--spec", "TAPS"], "NAME=VALUE"),
            ([*reflect_it, "--spec", "TAPZ=1"], "TAPZ"),
            ([*reflect_it, "--spec", "TAPS=1.5"], "type int"),
            ([*reflect_it, "--spec", "TAPS=2147483648"], "type int"),
        ):
            message = self.kiln(*words, code=2).stderr
            self.assertIn(cause, message)
            self.assertEqual(message.count("\n"), 1, message)

    def test_commands_that_compile_nothing_refuse_a_compilers_flags(self):
        for words in (["new", "b.frag"], ["import", "a.json"], ["merge", "a.kpack", "-o", "b.kpack"]):
            self.assertIn("-DX=1", self.kiln(*words, "-DX=1", code=2).stderr)

    def test_a_fault_is_one_message_and_keeps_the_old_output(self):
        self.write("out.spv", "earlier")
        self.write("notes.txt", "Buy milk.")
        self.write("bad.frag", "#version 450\nvoid main() { oops; }")
        for name, start in (
            ("gone.frag", "gone.frag: error: no such file"),
            ("notes.txt", "notes.txt: error: not a shader"),
            ("lib é", "lib é: error: cannot read it: it is a folder"),
            ("bad.frag", "bad.frag:2: error: undeclared identifier 'oops'"),
            ("out.spv", "out.spv: error: "),
        ):
            for command in (["compile", "-o", "out.spv"], ["reflect", "--json"]):
                done = self.kiln(*command, name, code=1)
                headings = [line for line in done.stderr.splitlines() if not line.startswith(" ")]
                self.assertTrue(done.stderr.startswith(start) and len(headings) == 1, done.stderr)
                self.assertEqual(done.stdout, "")
        self.assertEqual((self.dir / "out.spv").read_text(), "earlier")
        self.assertIn("cannot write", self.kiln("compile", "a.comp", "-o", "no/a.spv", *FLAGS, code=1).stderr)

    def test_specialization_and_entry_point(self):
        facts = self.reflect("a.comp", *FLAGS, "-e", "main")
        self.assertEqual([c["default"] for c in facts["spec_constants"]], [3, 0.1, True])
        for setting in ("TAPS=5", "4=5"):
            facts = self.reflect("a.comp", *FLAGS, "-O", "--spec", setting, "--spec", "FAST=false")
            self.assertEqual(facts["bindings"][0]["count"], 10)
        self.assertIn("length -2", self.kiln("reflect", "a.comp", *FLAGS, "--spec", "TAPS=-1", code=1).stderr)
        self.assertIn("it has 'main'", self.kiln("reflect", "a.comp", *FLAGS, "-e", "other", code=1).stderr)

    def test_table_and_pipeline(self):
        self.write("a.vert", "#version 450\nlayout(binding = 0) uniform U { vec4 u[2]; };\n"
                   "void main() { gl_Position = u[0]; }")
        self.write("a.frag", "#version 450\nlayout(binding = B) buffer S { int s; };\nvoid main() { s = 1; }")
        table = self.kiln("reflect", "a.vert").stdout
        self.assertRegex(table, r"\n +0 +0 +U +uniform_buffer +1 +32 bytes\n")
        self.assertRegex(table, r"\n +0 +32 +u +vec4\[2\] +stride 16\n")
        layout = self.reflect("a.vert", "a.frag", "-DB=1")
        self.assertEqual([b["stages"] for b in layout["bindings"]], [["vertex"], ["fragment"]])
        self.assertIn("Pipeline layout", self.kiln("reflect", "a.vert", "a.frag", "-DB=1").stdout)
        self.assertIn("binding 0 is uniform_buffer", self.kiln("reflect", "a.vert", "a.frag", "-DB=0", code=1).stderr)


if __name__ == "__main__":
    unittest.main()
