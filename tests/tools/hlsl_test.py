"""HLSL and Slang in every command, through stand-ins for dxc and slangc. usage: hlsl_test.py KILN"""

import json
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

from kiln_case import KILN, KilnCase, png
from spirv_val import validate

PIXEL = "float4 main() : SV_Target { return float4(0, 1, 0, 1); }\n"
BOTH = """struct Varyings { float4 position : SV_Position; };
Varyings at_origin() { Varyings made; return made; }
Varyings Transform(uint index : SV_VertexID) { return at_origin(); }
float4 Shade(Varyings given) : SV_Target { return float4(0, 1, 0, 1); }
"""
GREEN = png([[(0, 255, 0, 255)] * 2] * 2)


class Compilers(KilnCase):
    def setUp(self):
        super().setUp()
        stand_in = Path(__file__).with_name("stand_in_compiler.py").read_text(encoding="utf-8")
        for name in ("dxc", "slangc"):
            self.write(f".bin/{name}", f"#!{sys.executable} -S\n{stand_in}").chmod(0o755)
        self.log = self.write(".log", "")
        self.env = {**os.environ, "PATH": f"{self.dir}/.bin:{os.environ['PATH']}", "COMPILER_LOG": str(self.log)}

    def kiln(self, *words, code=0, env=None):
        return super().kiln(*words, code=code, env={**self.env, **(env or {})})

    def runs(self):
        """Since the last call, as "PROGRAM STAGE ENTRY"."""
        lines = self.log.read_text(encoding="utf-8").splitlines()
        self.log.write_bytes(b"")
        return lines

    def assembly(self, *words):
        self.kiln("compile", *words, "-o", "a.spv")
        validate(self.dir / "a.spv")
        return subprocess.check_output(["spirv-dis", self.dir / "a.spv"], encoding="utf-8")

    def packed_names(self):
        return [shader["name"] for shader in json.loads(self.kiln("reflect", "a.kpack", "--json").stdout)["shaders"]]

    def assert_renders_green(self, *words):
        self.write("green.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(0, 1, 0, 1); }")
        self.kiln("render", "green.glsl", "--size=2x2", "-o", "expected.png")
        self.kiln("render", *words, "--size=2x2", "-o", "drawn.png")
        self.assertEqual((self.dir / "drawn.png").read_bytes(), (self.dir / "expected.png").read_bytes())


class EntryPoints(Compilers):
    def test_they_are_found(self):
        for name, source, expected in (
            ("a.hlsl", PIXEL, ["dxc ps main"]),
            ("a.HLSL", "\ufeff[numthreads(8, 8, 1)]\r\nvoid Blur() {}", ["dxc cs Blur"]),
            ("a.hlsl", BOTH, ["dxc vs Transform", "dxc ps Shade"]),
            ("a.hlsl", "void Write(out float4 c : sv_target0) {}", ["dxc ps Write"]),
            ("a.hlsl", "void PSMain() {}", ["dxc ps PSMain"]),
            ("a.frag.hlsl", "void main() {}", ["dxc ps main"]),
            ("a_vs.hlsl", "void main() {}", ["dxc vs main"]),
            ("a.hlsl", f"#ifdef NEVER\n[numthreads(1, 1, 1)] void Off() {{}}\n#endif\n{PIXEL}", ["dxc ps main"]),
            ("a.slang", '[shader("fragment")]\nfloat4 shade() { return 0; }', ["slangc pixel shade"]),
        ):
            with self.subTest(source):
                self.assembly(self.write(name, source))
                self.assertEqual(self.runs(), expected)

    def test_a_module_holds_them_all(self):
        found = re.findall(r'OpEntryPoint (\w+) \S+ "(\w+)"', self.assembly(self.write("a.hlsl", BOTH)))
        self.assertEqual(found, [("Vertex", "Transform"), ("Fragment", "Shade")])

    def test_merging_keeps_the_names_of_blocks_that_are_alike(self):
        text = self.assembly(self.write("a.hlsl", "[numthreads(1,1,1)] void A() {}\n[numthreads(1,1,1)] void B() {}"))
        self.assertEqual(re.findall(r'OpMemberName \S+ 0 "(\w+)"', text), ["A_value", "B_value"])

    def test_flags_choose_one(self):
        for flag in ("--stage=frag", "--entry-point=Shade"):
            self.assertIn('"Shade"', self.kiln("reflect", self.write("a.hlsl", BOTH), "--json", flag).stdout)
            self.assertEqual(self.runs(), ["dxc ps Shade"])

    def test_one_that_cannot_be_found_can_be_stated(self):
        self.write("a.hlsl", "void odd() {}")
        self.assertIn("no entry point was found", self.kiln("compile", "a.hlsl", code=1).stderr)
        self.assertIn('"odd"', self.assembly("a.hlsl", "-fentry-point=odd", "--stage=ps"))

    def test_a_wrong_name_gets_the_list(self):
        said = self.kiln("compile", self.write("a.hlsl", BOTH), "-e", "shade", code=1).stderr
        self.assertIn("'Transform' (vertex), 'Shade' (fragment)", said)


class Errors(Compilers):
    def test_they_stand_at_their_lines(self):
        self.write("lib/b.h", "\nmistake\n")
        for name, env in (("a.hlsl", {}), ("a.slang", {}), ("a.slang", {"OLD_SLANG": "1"})):
            self.write(name, f'#include "b.h"\n{PIXEL}')
            said = self.kiln("compile", name, "-Ilib", code=1, env=env).stderr
            self.assertRegex(said, r"^lib/b.h:2: error: [a-z ]+ 'mistake'")

    def test_a_warning_stays_one(self):
        self.write("a.slang", f"// doubt\n{PIXEL}")
        self.assertRegex(self.kiln("compile", "a.slang").stderr, r"^a.slang:1: warning: ")

    def test_a_slip_that_hides_the_entry_point_is_the_compilers_to_report(self):
        self.write("s/a.hlsl", f"void open() {{\nmistake\n{PIXEL}")
        self.assertIn("a.hlsl:2: error", self.kiln("bake", "s", "-o", "a.kpack", "--no-cache", code=1).stderr)

    def test_a_missing_compiler_says_what_to_install(self):
        for name, advice in (("a.hlsl", "HLSL needs dxc"), ("a.slang", "Slang needs slangc")):
            self.assertIn(advice, self.kiln("compile", self.write(name, PIXEL), code=1, env={"PATH": "/none"}).stderr)

    def test_hlsl_under_a_name_of_glsl_is_told_and_can_be_stated(self):
        self.write("s/a.frag", PIXEL)
        self.assertIn("holds HLSL", self.kiln("bake", "s", "-o", "a.kpack", "--no-cache", code=1).stderr)
        self.kiln("bake", "s", "-x", "hlsl", "-o", "a.kpack", "--no-cache")
        self.write("s/kiln.toml", 'version = 1\nlanguage = "hlsl"')
        self.kiln("bake", "s", "-o", "a.kpack", "--no-cache")
        self.assertEqual(self.runs(), ["dxc ps main"] * 2)


class Inputs(Compilers):
    def test_includes_and_imports_are_in_the_depfile(self):
        self.write("a.slang", f'#include "b.h"\nimport lib.my_tools;\n{PIXEL}')
        self.write("b.h", "")
        self.write("lib/my-tools.slang", "import more;")
        self.write("lib/more.slang", "")
        rule = self.kiln("compile", "-M", "a.slang").stdout
        self.assertEqual(rule.split()[1:], ["a.slang", "b.h", "lib/my-tools.slang", "lib/more.slang"])

    def test_a_bake_is_cached_until_an_include_or_the_compiler_changes(self):
        self.write("a.hlsl", f'#include "b.h"\n{PIXEL}')
        compiler = (self.dir / ".bin/dxc").read_text(encoding="utf-8")
        for name, text, runs in (("b.h", "", 1), ("b.h", "", 0), ("b.h", "\n", 1), (".bin/dxc", compiler + "\n", 1)):
            self.write(name, text)
            self.kiln("bake", "a.hlsl", "--cache=cache", "-o", "a.kpack")
            self.assertEqual(len(self.runs()), runs, name)

    def test_text_that_is_not_on_disk_keeps_its_name(self):
        done = subprocess.run([KILN, "compile", "-x", "hlsl", "-"], input=f"{PIXEL}mistake", cwd=self.dir, env=self.env,
                              capture_output=True, encoding="utf-8", check=False)  # fmt: skip
        self.assertRegex(done.stderr, r"^<stdin>:2: error")

    def test_a_preamble_leaves_files_and_lines_as_they_are(self):
        self.write("engine.h", "#define LEVEL 1\n")
        self.write("a.hlsl", "\n" + PIXEL.replace("0, 1, 0", "0, LEVEL, 0"))
        text = self.assembly("a.hlsl", "--preamble=engine.h", "-g")
        self.assertIn(f"OpLine {re.search(r'(%[0-9]+) = OpString .a.hlsl.', text)[1]} 2 ", text)
        self.write("engine.h", "\n\nmistake")
        self.assertRegex(self.kiln("compile", "a.hlsl", "--preamble=engine.h", code=1).stderr, r"^engine.h:3: error")


class Commands(Compilers):
    def test_a_bake_packs_each_entry_point_and_passes_over_includes(self):
        self.write("s/a.hlsl", BOTH)
        self.write("s/common.hlsl", "cbuffer Frame : register(b0) { float time; }\nfloat twice(float x) { return x; }")
        self.write("s/tools.slang", "module tools;\npublic float half_of(float x) { return x / 2; }")
        self.write("s/retroarch.slang", "#version 450\nvoid main() {}")
        self.kiln("bake", "s", "-O", "-o", "a.kpack", "--no-cache")
        self.assertEqual(self.packed_names(), ["a.hlsl", "a.hlsl@Shade", "a.hlsl@Transform"])

    def test_a_lone_file_is_drawn_with_its_defines(self):
        self.assert_renders_green(self.write("a.slang", BOTH.replace("0, 1, 0", "0, LEVEL, 0")), "-DLEVEL=1")

    def test_a_pass_names_one_file_twice_and_is_tested_from_source_and_pack(self):
        self.write("a.hlsl", BOTH)
        self.write("green.png", GREEN)
        scene = 'version = 1\n[[passes]]\nvertex = "a.hlsl"\nfragment = "a.hlsl"\nvertices = 3\n'
        tests = '[[tests]]\nname = "{}"\nsize = [2, 2]\nreference = "green.png"\n'
        self.write("kiln.toml", scene + tests.format("scene") + tests.format("lone") + 'shader = "a.hlsl"\n')
        self.assert_renders_green("kiln.toml")
        self.kiln("test")
        self.kiln("bake", "kiln.toml", "-O", "-o", "a.kpack", "--no-cache")
        self.kiln("test", "--pack=a.kpack")

    def test_a_manifest_states_the_entry_point(self):
        self.write("a.txt", "void odd() {}")
        keys = 'file = "a.txt"\nlanguage = "slang"\nstage = "compute"\nentry_point = "odd"'
        self.kiln("bake", self.write("kiln.toml", f"version = 1\n[shaders.a]\n{keys}"), "-o", "a.kpack", "--no-cache")
        self.assertEqual(self.runs(), ["slangc compute odd"])


if __name__ == "__main__":
    unittest.main()
