"""When a bake may reuse what an external compiler made. usage: external_test.py KILN"""

import re
import sys
import time
import unittest

from kiln_case import KilnCase

# It compiles with glslc, and writes whatever rule.txt holds as its depfile.
COMPILER = """import shutil, subprocess, sys
shutil.copy("rule.txt", sys.argv[2])
sys.exit(subprocess.call(["glslc", "-Ihidden", "a.frag", "-o", sys.argv[1], *sys.argv[3:]]))
"""
MANIFEST = f"""version = 1
[compilers.own]
command = ["{sys.executable}", "cc.py", "{{output}}", "{{depfile}}"]
[shaders.a]
file = "a.frag"
compiler = "own"
"""


class ExternalCache(KilnCase):
    def project(self, directives, rule, manifest=MANIFEST):
        self.write("kiln.toml", manifest)
        self.write("cc.py", COMPILER)
        self.write("rule.txt", rule)
        self.write("a.frag", f"#version 450\n{directives}\nvoid main() {{}}\n")
        for header in ("near.h", "hidden/far.h", "my lib/spaced.h"):
            self.write(header, "\n")
        self.write("outer.h", '#include "far.h"\n')
        # A file that changed as the bake began is not trusted either.
        time.sleep(0.02)

    def compiles(self):
        return re.search(r"(\d+) compiled", self.kiln("bake", "kiln.toml", "--cache=cache", "-o", "a.kpack").stdout)[1]

    def test_a_full_depfile_is_believed(self):
        self.project('#include "outer.h"\n// #include "none.h"', "x: a.frag outer.h \\\n hidden/far.h\n")
        self.assertEqual([self.compiles(), self.compiles()], ["1", "0"])
        self.write("hidden/far.h", "// Edited.\n")
        self.assertEqual(self.compiles(), "1")

    def test_a_depfile_that_cannot_be_whole_is_not(self):
        for what, directives, rule in (
            ("empty", "", ""),
            ("no rule", "", "compiled a.frag\n"),
            ("no prerequisites", "", "x:\n"),
            ("no source", '#include "near.h"', "x: near.h\n"),
            ("no include", '#include "near.h"', "x: a.frag\n"),
            ("no nested include", '#include "outer.h"', "x: a.frag outer.h\n"),
            ("an include from nobody knows where", '#if 1\n#include "far.h"\n#endif', "x: a.frag\n"),
            ("paths from another folder", '#include "far.h"', "x: a.frag far.h\n"),
            ("unescaped blanks", '#include "my lib/spaced.h"', "x: a.frag my lib/spaced.h\n"),
        ):
            with self.subTest(what):
                self.project(f"// {what}\n{directives}", rule)
                self.assertEqual([self.compiles(), self.compiles()], ["1", "1"])

    def test_an_unlisted_include_under_an_if_is_watched(self):
        self.project('#if 1\n#include "near.h"\n#endif', "x: a.frag\n")
        self.assertEqual([self.compiles(), self.compiles()], ["1", "0"])
        self.write("near.h", "// Edited.\n")
        self.assertEqual(self.compiles(), "1")

    def test_a_file_inside_an_argument_is_watched(self):
        self.write("flags", "1")
        self.project("", "x: a.frag\n", MANIFEST + 'arguments = ["-DFROM=flags"]\n')
        self.assertEqual([self.compiles(), self.compiles()], ["1", "0"])
        self.write("flags", "2")
        self.assertEqual(self.compiles(), "1")


if __name__ == "__main__":
    unittest.main()
