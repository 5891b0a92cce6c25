"""kiln.exe bakes the bytes that the command for Linux does. usage: same_as_linux_test.py KILN KILN_FOR_LINUX"""

import shutil
import subprocess
import sys
import unittest

from host_case import ROOT
from kiln_case import KILN, KilnCase

KILN_FOR_LINUX = sys.argv.pop(1)
# Folded calls, whose last bits could differ with the C library, and an include whose name the pack records.
FOLDS = """#version 450
#include "../lib/größe 色.glsl"
layout(location = 0) out vec4 colour;
const double third = 1.0lf / 3.0lf;
const float zeros = cos(radians(90.0)) + sin(3.141592653589793);
void main() { colour = vec4(zeros, pow(2.2, 0.45), exp(-3.7) * float(sqrt(third)), SIZE * atan(0.3, 7e-5) * N); }
"""


class SameAsLinux(KilnCase):
    def outputs_of(self, command, *words):
        out = self.dir / "out"
        out.mkdir()
        files = ["-o", "out/a.kpack", "--loose", "out/loose", "--header", "out/a.hpp", "--cache", "cache"]
        subprocess.run([command, "bake", *words, *files, "--quiet"], cwd=self.dir, check=True)
        found = {file.relative_to(out).as_posix(): file.read_bytes() for file in out.rglob("*") if file.is_file()}
        shutil.rmtree(out)
        shutil.rmtree(self.dir / "cache")
        return found

    def assert_same(self, *words):
        for flags in [], ["-O"]:
            with self.subTest(flags):
                windows, linux = (self.outputs_of(command, *words, *flags) for command in (KILN, KILN_FOR_LINUX))
                self.assertIn("a.kpack", linux)
                self.assertEqual(sorted(windows), sorted(linux))
                self.assertEqual([name for name in linux if windows[name] != linux[name]], [])

    def test_the_sample_shaders_graphs_and_scenes(self):
        shutil.copytree(ROOT / "assets", self.dir / "assets", ignore=shutil.ignore_patterns("templates"))
        self.assert_same("assets")

    def test_a_stored_manifest(self):
        shutil.copytree(ROOT / "tests/formats/1", self.dir, dirs_exist_ok=True)
        self.assert_same("kiln.toml")

    def test_variants_in_folders_whose_order_depends_on_the_separator_and_on_case(self):
        self.write("fx/lib/größe 色.glsl", "#define SIZE 1.5e-3\r\n")
        for name in "a/z", "a b/z", "aB/z", "a0/z", "Z/é", "Z/色", "Z/😀", "Z/～":
            self.write(f"fx/{name}.frag", FOLDS)
        self.assert_same("fx", "-DN={1,2}")


if __name__ == "__main__":
    unittest.main()
