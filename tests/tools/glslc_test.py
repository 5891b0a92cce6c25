"""`kiln compile` names its files as the real glslc does. usage: glslc_test.py KILN"""

import subprocess
import tempfile
import unittest
from pathlib import Path

from kiln_case import KILN, KilnCase

SHADER = "#version 450\n#pragma shader_stage(vertex)\nvoid main() {}\n"


class Glslc(KilnCase):
    def made_by(self, tool, flags, name):
        """The names of the new files, with the text of the rules among them and on standard output."""
        folder = Path(tempfile.mkdtemp(dir=self.dir))
        self.write(folder / "in" / name, SHADER)
        done = subprocess.run([*tool, *flags.split(), f"in/{name}"], cwd=folder, capture_output=True, check=True)
        files = {file.name: file.suffix == ".d" and file.read_text() for file in folder.iterdir()}
        return files, "-E" in flags or done.stdout

    def assert_as_glslc(self, flags, name):
        with self.subTest(f"{flags} {name}"):
            self.assertEqual(self.made_by([KILN, "compile"], flags, name), self.made_by(["glslc"], flags, name))

    def test_an_output_is_named_after_its_input(self):
        for name in (
            "sky.vs",
            "sky.vert",
            "sky.VERT",
            "sky.glsl",
            "sky.vert.glsl",
            "sky.rgen",
            "sky.mesh",
            "a.b.c",
            "sky",
        ):
            self.assert_as_glslc("-c", name)

    def test_a_rule_and_its_target_are_named_after_the_input_or_the_module(self):
        for flags in (
            "-MD",
            "-MD -c",
            "-MD -S",
            "-MD -o x.spv",
            "-MD -MF x.d",
            "-MD -E -o x",
            "-M",
            "-M -S",
            "-M -o x.d",
        ):
            for name in ("sky.vs", "sky.vert"):
                self.assert_as_glslc(flags, name)

    def test_version_needs_no_input(self):
        link = self.dir / "glslc"
        link.symlink_to(KILN)
        linked = subprocess.run([link, "--version"], capture_output=True, text=True, check=True).stdout
        self.assertEqual(linked, self.kiln("compile", "-c", "absent.frag", "--version").stdout)
        self.assertTrue(linked.startswith(self.kiln("--version").stdout), linked)
        self.assertRegex(linked, r"\nspirv-tools .+\nglslang .+\n\nTarget: SPIR-V 1.6\n$")


if __name__ == "__main__":
    unittest.main()
