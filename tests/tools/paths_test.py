"""Paths and streams as users of each system give them to the command."""

import os
import shutil
import subprocess
import unittest

from kiln_case import KILN, KilnCase

ON_WINDOWS = "KILN_WINE" in os.environ
INCLUDER = '#version 450\n#include "lib/shade.glsl"\nlayout(location = 0) out vec4 c;\nvoid main() { c = shade(); }\n'
SHADE = "#pragma once\nvec4 shade() { return vec4(1); }\n"


class Paths(KilnCase):
    def write_shaders(self, folder, includer=INCLUDER):
        self.write(f"{folder}/影.frag", includer)
        self.write(f"{folder}/lib/shade.glsl", SHADE)

    def bake(self, *inputs):
        self.kiln("bake", *inputs, "--no-cache", "-o", "out.kpack")
        return (self.dir / "out.kpack").read_bytes()


class OnEverySystem(Paths):
    def test_a_folder_of_any_length_and_script_bakes_as_a_plain_one(self):
        deep = "/".join(["é 影 " + "x" * 70] * 5)
        self.write_shaders("plain")
        self.write_shaders(deep)
        command = ["bake", deep, "-o", f"{deep}/a.kpack", "--cache", f"{deep}/.cache"]
        self.assertIn("1 compiled", self.kiln(*command).stdout)
        self.assertIn("1 cached", self.kiln(*command).stdout)
        self.assertEqual((self.dir / deep / "a.kpack").read_bytes(), self.bake("plain"))

    def test_an_error_names_its_file_in_utf8(self):
        self.write_shaders("é")
        self.write("é/lib/shade.glsl", "\n#error stop\n")
        self.assertRegex(self.kiln("compile", "é/影.frag", code=1).stderr, r"^é/lib/shade\.glsl:2: error")

    def test_standard_streams_carry_every_byte(self):
        self.write("a.comp", "#version 450\nlayout(binding=0) buffer B { uint n; };\nvoid main() { n = 0x1a0a0d0au; }")
        self.kiln("compile", "a.comp")
        module = (self.dir / "a.spv").read_bytes()
        self.assertIn(b"\n\r\n\x1a", module)
        done = subprocess.run([KILN, "compile", "-", "-o", "-"], input=module, capture_output=True, check=True)
        self.assertEqual(done.stdout, module)

    def test_a_variable_names_the_cache_in_utf8(self):
        self.write_shaders("a")
        self.kiln("bake", "a", "-o", "a.kpack", env=os.environ | {"KILN_CACHE": "é 影"})
        self.assertTrue((self.dir / "é 影/kiln-1/CACHEDIR.TAG").exists())


class OnWindows(Paths):
    def setUp(self):
        super().setUp()
        self.on_z = "Z:" + str(self.dir)

    def mount(self, device, folder):
        """Makes a folder of the test a drive or a share, in this Wine session alone."""
        link = os.path.join(os.environ["WINEPREFIX"], "dosdevices", device)
        os.makedirs(os.path.dirname(link), exist_ok=True)
        os.symlink(self.dir / folder, link)
        self.addCleanup(os.remove, link)

    def test_drives_backslashes_shares_and_letter_case_give_one_pack(self):
        self.write_shaders("store/Fx")
        expected = self.bake("store/Fx")
        self.mount("unc/host/share", "store")
        whole = (self.on_z + "/store/Fx").replace("/", "\\")
        for inputs in [whole], [whole.lower(), "store/Fx/影.frag"], ["\\\\?\\" + whole], [r"\\host\share\Fx"]:
            self.assertEqual(self.bake(*inputs), expected, inputs)

    def test_a_shader_on_another_drive_keeps_its_whole_name(self):
        self.write_shaders("here")
        self.write_shaders("there")
        self.mount("q:", "there")
        self.bake(self.on_z + "/here", "q:\\")
        self.assertIn("Q:/影.frag", self.kiln("reflect", "out.kpack").stdout)
        self.assertIn("outside", self.kiln("bake", self.on_z + "/here", "q:\\", "--loose", "out", code=1).stderr)

    def test_an_include_in_another_letter_case_is_the_same_file(self):
        self.write_shaders("a", INCLUDER.replace("layout", '#include "LIB\\Shade.GLSL"\nlayout'))
        self.assertEqual(self.kiln("compile", "-M", "a\\影.frag").stdout, "影.frag.spv: a/影.frag a/lib/shade.glsl\n")
        self.assertIn("1 compiled", self.kiln("bake", "a", "-o", "a.kpack", "--cache", "cache").stdout)

    def test_a_rule_names_drives_and_shares_plainly(self):
        self.write("drive/a.frag", INCLUDER)
        self.write("share/lib/shade.glsl", SHADE)
        self.mount("q:", "drive")
        self.mount("unc/host/share", "share")
        self.kiln("compile", "-MD", "Q:\\a.frag", r"-I\\host\share", "-o", "Q:\\a.spv")
        rule = (self.dir / "drive/a.spv.d").read_bytes()
        self.assertEqual(rule, b"Q:/a.spv: Q:/a.frag //host/share/lib/shade.glsl\n")

    def test_a_rule_that_cannot_name_a_file_is_always_out_of_date(self):
        self.write_shaders("R&D")
        self.kiln("compile", "-MD", "R&D/影.frag", "-o", "a.spv")
        self.write("Makefile", "a.spv:\n\t@echo again\ninclude a.spv.d\n")
        self.write("build.ninja", "rule r\n  command = echo again\n  depfile = a.spv.d\nbuild a.spv: r\n")
        for tool in "make", "ninja", "ninja":
            self.assertIn("again", subprocess.check_output([tool], cwd=self.dir, text=True))

    def test_a_copy_named_glslc_compiles(self):
        self.write_shaders("a")
        shutil.copy(KILN.parent.parent / "bin/kiln.exe", self.dir / "GLSLC.exe")
        subprocess.run(["wine", "GLSLC.exe", "a/影.frag", "-o", "a.spv"], cwd=self.dir, check=True)
        self.assertTrue((self.dir / "a.spv").exists())


if __name__ == "__main__":
    unittest.main(defaultTest=["OnEverySystem", "OnWindows"] if ON_WINDOWS else "OnEverySystem")
