"""What `kiln check` and `kiln fix` print, write and exit with. usage: repair_test.py KILN"""

import json
import os
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

KILN = Path(sys.argv.pop(1)).resolve()
CASES = Path(__file__).resolve().parent.parent / "cases/spirv"
MODULES = {"clean.spv": "origin_missing.fixed", "faulty é.spv": "origin_missing", "lost.spv": "origin_lower_left"}


class Repair(unittest.TestCase):
    def setUp(self):
        self.dir = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, case in MODULES.items():
            assemble = ["spirv-as", "--target-env", "spv1.5", CASES / f"{case}.spvasm", "-o", self.dir / name]
            subprocess.run(assemble, check=True)

    def exits(self, code, *words):
        done = subprocess.run([KILN, *words], cwd=self.dir, capture_output=True, encoding="utf-8", check=False)
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def test_check_goes_through_every_input(self):
        done = self.exits(1, "check", "absent.spv", *MODULES)
        outcomes = ["absent.spv: faulty", "clean.spv: ok", "faulty é.spv: faulty; `kiln fix` can repair it"]
        self.assertEqual(done.stdout.splitlines(), [*outcomes, "lost.spv: faulty"])
        self.assertRegex(done.stderr, r"faulty é.spv: error: .*'main'.*\[origin-missing\] \[VUID-.*\[fix can: add")
        self.assertRegex(done.stderr, r"lost.spv: error: .*\[origin-lower-left\].*\[fix cannot")

    def test_only_legal_modules_are_dumped_and_each_once(self):
        with mock.patch.dict(os.environ, KILN_DUMP_MODULES="dump"):
            self.exits(1, "check", "--target-env=vulkan1.2", "clean.spv", "lost.spv", "clean.spv")
        (dumped,) = self.dir.glob("dump/target-env=vulkan1.2*/*.spv")
        self.assertEqual(dumped.read_bytes(), (self.dir / "clean.spv").read_bytes())

    def test_json(self):
        files = json.loads(self.exits(1, "check", "--json", *MODULES).stdout)
        self.assertEqual([(f["ok"], f["repairable"]) for f in files], [(True, False), (False, True), (False, False)])
        finding, verdict = files[1]["findings"]
        self.assertEqual((finding["code"], finding["object"]), ("origin-missing", "entry point 'main'"))
        self.assertEqual((verdict["code"], verdict["repairable"]), ("validator", True))

    def write_newer_module(self):
        """It declares a capability that no library knows yet."""
        clean = (self.dir / "clean.spv").read_bytes()
        (self.dir / "new.spv").write_bytes(clean[:20] + struct.pack("<II", 2 << 16 | 17, 60000) + clean[20:])

    def test_what_cannot_be_checked_is_neither_ok_nor_faulty(self):
        self.write_newer_module()
        done = self.exits(4, "check", "new.spv", "clean.spv")
        self.assertRegex(done.stdout, r"^new.spv: unchecked.*\nclean.spv: ok\n$")
        self.assertRegex(done.stderr, r"newer Kiln[\s\S]*newer SPIRV-Tools")
        files = json.loads(self.exits(1, "check", "--json", "new.spv", "clean.spv", "lost.spv").stdout)
        verdicts = [("unchecked", False), ("legal", True), ("faulty", False)]
        self.assertEqual([(file["verdict"], file["ok"]) for file in files], verdicts)

    def test_fix_writes_what_it_cannot_check_and_does_not_succeed(self):
        self.write_newer_module()
        self.assertIn("went unchecked", self.exits(4, "fix", "new.spv", "-o", "out.spv").stderr)
        self.assertEqual((self.dir / "out.spv").read_bytes(), (self.dir / "new.spv").read_bytes())

    def test_bake_takes_what_it_cannot_check_and_says_so_every_time(self):
        self.write_newer_module()
        for cached in (0, 1):
            done = self.exits(0, "bake", "new.spv", "-O", "--cache", "cache", "-o", "new.kpack")
            self.assertIn(f"{cached} cached", done.stdout)
            self.assertIn("went unchecked", done.stderr)

    def test_source_can_be_too_new_as_well(self):
        source = """#version 450
            #extension GL_EXT_spirv_intrinsics : require
            spirv_execution_mode(extensions = ["SPV_KHR_next_year"], capabilities = [60000], 9);
            void main() {}"""
        (self.dir / "new.frag").write_text(source)
        self.assertIn("went unchecked", self.exits(4, "check", "new.frag").stderr)

    def test_check_compiles_source(self):
        (self.dir / "a.frag").write_text("#version 450\nvoid main() { oops; }\n")
        self.assertIn("a.frag:2: error:", self.exits(1, "check", "a.frag").stderr)

    def test_fix_in_place_says_what_it_did(self):
        self.assertIn("add OriginUpperLeft", self.exits(0, "fix", "faulty é.spv", "-o", "faulty é.spv").stderr)
        self.exits(0, "check", "faulty é.spv")

    def test_a_refusal_leaves_the_output_alone(self):
        before = (self.dir / "clean.spv").read_bytes()
        (self.dir / "cut.spv").write_bytes(before[:-6])
        (self.dir / "text.spv").write_text("OpCapability Shader")
        for name, cause in (("lost.spv", "OriginLowerLeft"), ("cut.spv", "cut short"), ("text.spv", "magic")):
            self.assertRegex(self.exits(1, "fix", name, "-o", "clean.spv").stderr, f"^{name}: error: .*{cause}")
            self.assertIn(cause, self.exits(1, "check", name).stderr)
        self.assertEqual((self.dir / "clean.spv").read_bytes(), before)


if __name__ == "__main__":
    unittest.main()
