"""Make and Ninja rebuild from Kiln's depfiles when they should, and only then. usage: depfile_test.py KILN"""

import os
import string
import subprocess
import time
import unittest
from pathlib import Path

from kiln_case import KILN, KilnCase

ROOT = Path(__file__).resolve().parents[2]
SHADER = "#version 450\n#include <level.h>\nvoid main() {}\n"
FOLDERS = [f"a{sign}b" for sign in string.punctuation.replace("/", "") + " \t\né"] + ["~", "a[b]", "a(b)", "a:", "a "]
if "KILN_WINE" in os.environ:  # The others are no names on Windows, or their rules need a link or a drive.
    FOLDERS = [f"a{sign}b" for sign in "!#$%()+,-.@]_{}~ é"]


class Depfiles(KilnCase):
    def run_tool(self, *words):
        return subprocess.run(words, cwd=self.dir, capture_output=True, text=True, check=False)

    def describe_build(self, target):
        """Each tool's own file names the target in its own way, and takes the rest from out.d."""
        for_make = target.replace("$", "$$").replace("#", "\\#").replace(" ", "\\ ").replace(":", "\\:")
        self.write("Makefile", f"T = {for_make}\n$(T):\n\ttrue\ninclude out.d\n")
        for_ninja = target.replace("$", "$$").replace(" ", "$ ").replace(":", "$:")
        self.write("build.ninja", f"rule r\n command = true\n generator = 1\n depfile = out.d\nbuild {for_ninja}: r\n")

    def would_rebuild(self):
        make, ninja = self.run_tool("make", "-q"), self.run_tool("ninja", "-n")
        self.assertEqual((make.returncode < 2, ninja.returncode), (True, 0), make.stderr + ninja.stderr)
        return {"make": make.returncode == 1, "ninja": "no work" not in ninja.stdout}

    def assert_follows(self, target, sources):
        self.describe_build(target)
        built = time.time() + 100
        os.utime(self.dir / target, (built, built))
        self.assertEqual(self.would_rebuild(), {"make": False, "ninja": False})
        for source in sources:
            os.utime(source, (built + 1, built + 1))
            self.assertEqual(self.would_rebuild(), {"make": True, "ninja": True}, source)
            os.utime(source)

    def sources_in(self, folder):
        return [self.write(f"{folder}/a.frag", SHADER), self.write(f"{folder}/level.h", "\n")]

    def test_any_path_can_be_a_prerequisite(self):
        self.sources_in("ab")
        for folder in FOLDERS:
            with self.subTest(folder):
                sources = self.sources_in(folder)
                self.kiln("compile", f"{folder}/a.frag", "-I", folder, "-o", "a.spv", "-MD", "-MF", "out.d")
                self.assert_follows("a.spv", sources)

    def test_a_bake_names_such_files_and_folders(self):
        for folder in ("a=b", "a'b|c", "a(b)"):
            with self.subTest(folder):
                sources = self.sources_in(folder)
                self.write("out/keep", "")
                self.kiln("bake", folder, "-I", folder, "--no-cache", "-o", "out/a.kpack", "--depfile", "out.d")
                self.assert_follows("out/a.kpack", [*sources, self.dir / folder])

    def test_a_target_works_or_is_refused_by_name(self):
        sources = self.sources_in("in")
        for folder in FOLDERS:
            with self.subTest(folder):
                target = f"{folder}/a.spv"
                (self.dir / folder).mkdir()
                refused = folder == "~" or not set(folder).isdisjoint("\"%&'*;<=>?\\^`|\t\n")
                done = self.kiln("compile", "in/a.frag", "-Iin", "-o", target, "-MD", "-MF", "out.d", code=int(refused))
                if refused:
                    self.assertIn(f"{target}: error: a depfile cannot", done.stderr)
                    self.assertFalse((self.dir / target).exists())
                else:
                    self.assert_follows(target, sources)

    def test_a_rule_on_standard_output_has_no_place_for_links(self):
        self.sources_in("a|b")
        self.assertRegex(self.kiln("compile", "-M", "a|b/a.frag", "-Ia|b", code=1).stderr, r"^a\|b/a.frag: .*'\|'")

    def test_cmake_builds_under_such_a_folder(self):
        for generator in ("Ninja", "Unix Makefiles"):
            for folder in ("arch=x64", "o'brien & co"):
                with self.subTest(f"{generator} in {folder}"):
                    self.check_cmake(generator, self.dir / generator / folder)

    def check_cmake(self, generator, folder):
        header = self.sources_in(folder / "source")[1]
        self.write(
            folder / "source/CMakeLists.txt",
            f"""cmake_minimum_required(VERSION 3.22)
            project(host NONE)
            include([[{ROOT}/cmake/kiln_add_shaders.cmake]])
            kiln_add_shaders(game TARGET_ENV vulkan1.1 SOURCES a.frag INCLUDE_DIRS .)""",
        )
        self.run_tool(
            "cmake", "-S", folder / "source", "-B", folder / "build", "-G", generator, f"-DKILN_EXECUTABLE={KILN}"
        )

        def bakes():
            done = self.run_tool("cmake", "--build", folder / "build")
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
            return "Baking" in done.stdout

        self.assertEqual([bakes(), bakes()], [True, False])
        header.write_text("// Edited.\n")
        self.assertEqual([bakes(), bakes()], [True, False])


if __name__ == "__main__":
    unittest.main()
