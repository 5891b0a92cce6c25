"""kiln bake and kiln merge, end to end. usage: bake_test.py KILN"""

import json
import os
import pty
import re
import shutil
import subprocess
import sys
import time
import unittest
from pathlib import Path

from kiln_case import KILN, KilnCase
from spirv_val import validate

LIT = """#version 450
#include "light.h"
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform Frame { vec4 tint; } frame;
float unused() { return float(SPARE); }
void main() {
  colour = frame.tint * float(QUALITY) * LIGHT;
#ifdef FOG
  colour.a = 0.5;
#endif
}
"""
PLAIN = "#version 450\nvoid main() { gl_Position = vec4(1); }\n"
MANIFEST = """version = 1
include_dirs = ["lib"]
[bake]
target_env = "vulkan1.2"
[shaders.lit]
file = "lit.frag"
defines = { SPARE = 0 }
variants = { QUALITY = { values = [3, 1, 2], default = 2 }, FOG = { optional = true } }
exclude = [{ QUALITY = [1], FOG = true }]
[shaders.plain]
file = "sub/plain.vert"
"""
AXES = ["-DQUALITY={1,2,3}", "-DFOG?", "-DSPARE={0,1}", "-DNEVER={a,b}", "-Is/lib"]
# It notes each run, and its arguments, before it hands over to glslc.
WRAPPER = """import os, sys
open("runs", "a").write(repr(sys.argv[1:]) + "\\n")
os.execvp("glslc", ["glslc", *sys.argv[1:]])
"""
EXTERNAL = f"""version = 1
include_dirs = ["lib"]
[compilers.fxc]
command = ["{sys.executable}", "wrap.py", "-fshader-stage=frag", "{{defines}}", "{{includes}}", "{{input}}",
           "-o", "{{output}}", "-MD", "-MF", "{{depfile}}"]
[shaders.tint]
file = "tint.hlsl"
compiler = "fxc"
arguments = ["-DNOTE=$(touch pwned); x"]
variants = {{ RED = [1, 0] }}
[[passes]]
fragment = "tint"
"""


class Bake(KilnCase):
    def setUp(self):
        super().setUp()
        os.environ["KILN_CACHE"] = str(self.dir / "cache")
        self.write("s/lit.frag", LIT)
        self.write("s/lib/light.h", "#define LIGHT 1.0\n")
        self.write("s/sub/plain.vert", PLAIN)

    def bake(self, *words, out="out.kpack"):
        """Returns how many variants were compiled and cached."""
        found = re.search(r"(\d+) compiled, (\d+) cached", self.kiln("bake", *words, "-o", out).stdout)
        return int(found[1]), int(found[2])

    def read(self, name="out.kpack"):
        return (self.dir / name).read_bytes()

    def listing(self, name="out.kpack"):
        return {s["name"]: s for s in json.loads(self.kiln("reflect", name, "--json").stdout)["shaders"]}

    def test_variants_are_compiled_once_and_match_single_compiles(self):
        done = self.kiln("bake", "s/lit.frag", *AXES, "--exclude=QUALITY=3,!FOG", "-O", "--loose=spv", "--report")
        # NEVER leaves the text alone, and SPARE changes only a function that nothing calls.
        self.assertIn("1 shader, 20 variants, 5 distinct: 10 compiled", done.stdout)
        self.assertRegex(done.stdout, r"NEVER +2 +10 +0 +0 +0% +adds no code")
        self.assertRegex(done.stdout, r"FOG +2 +12 +3 +\d+")
        self.kiln("compile", "s/lit.frag", "-Is/lib", "-DQUALITY=2", "-DFOG=1", "-DSPARE=1", "-O")
        loose = "spv/lit.frag.FOG=1,NEVER=b,QUALITY=2,SPARE=1.spv"
        self.assertEqual(self.read(loose), self.read("a.spv"))
        self.assertNotIn(b"tint", self.read(loose))
        validate(self.dir / loose)

    def test_manifest(self):
        self.write("s/kiln.toml", MANIFEST)
        self.bake("s", "-O")
        lit = self.listing()["lit"]
        self.assertEqual([(a["name"], a["default"]) for a in lit["axes"]], [("FOG", None), ("QUALITY", "2")])
        self.assertEqual(len(lit["variants"]), 5)
        self.assertRegex(self.kiln("reflect", "out.kpack").stdout, r"plain +vertex +1 +sub/plain.vert")
        facts = json.loads(self.kiln("reflect", "out.kpack", "--shader=lit.frag", "-DFOG=1", "--json").stdout)
        self.assertEqual((facts["spirv"], facts["bindings"][0]["members"][0]["name"]), ("1.5", "tint"))
        self.assertIn(
            "excluded", self.kiln("reflect", "out.kpack", "--shader=lit", "-DFOG=1", "-DQUALITY=1", code=1).stderr
        )
        for old, new, cause in (
            ("default = 2", "default = 7", "kiln.toml:8: error: .*no value 7"),
            ("QUALITY = [1]", "QUALITI = [1]", "kiln.toml:9: error: .*QUALITI"),
            ("[3, 1, 2]", "[2, 1, 2]", "kiln.toml:8: error: .*twice"),
            ("vulkan1.2", "metal", "kiln.toml:3: error: .*metal"),
            ("defines =", 'compiler = "dxc"\ndefines =', "kiln.toml:7: error: .*compilers.dxc"),
        ):
            self.write("s/kiln.toml", MANIFEST.replace(old, new))
            self.assertRegex(self.kiln("bake", "s", "-o", "out.kpack", code=1).stderr, cause)

    def test_a_misspelt_axis_is_pointed_out_unless_a_shader_reads_it(self):
        self.write("s/kiln.toml", MANIFEST)
        bake = "bake", "s", "-DQUALTY=1", "-DLOD=1", "-Werror", "-o", "out.kpack"
        self.assertRegex(self.kiln(*bake).stderr, r"\Akiln: note: .*'QUALTY'; did you mean 'QUALITY'\?.*\n\Z")
        self.assertEqual(self.kiln(*bake, "-DSPARE=QUALTY").stderr, "")
        self.write("s/lib/light.h", "#define LIGHT float(QUALTY)\n")
        self.assertEqual(self.kiln(*bake).stderr, "")

    def test_a_folder_gives_every_source_form(self):
        self.write("t/toy.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime); }")
        self.write("t/common.glsl", "float helper() { return 1.0; }")
        self.write("t/notes.json", "{}")
        self.write("t/A.VERT", "\ufeff" + PLAIN.replace("\n", "\r\n"))
        for name in ("t/A.VERT.spv", "t/foreign.spv"):
            subprocess.run(["glslc", "s/sub/plain.vert", "-o", name], cwd=self.dir, check=True)
        self.bake("t", "t/toy.glsl")
        self.assertEqual(list(self.listing()), ["A.VERT", "foreign.spv", "toy.glsl"])

    def test_tests_and_loose_variants_in_a_folder_change_nothing(self):
        self.write("s/sub/kiln.toml", "version = 1\n")
        for _ in range(2):
            self.kiln("bake", "s/sub", "--loose", "s/sub", "-DA={0,1}")
        self.bake("s/sub")
        self.assertEqual(list(self.listing()), ["plain.vert"])

    def test_a_pack_keeps_its_permissions(self):
        self.bake("s/sub")
        (self.dir / "out.kpack").chmod(0o600)
        self.bake("s/sub", "-O")
        self.assertEqual((self.dir / "out.kpack").stat().st_mode & 0o777, 0o600)

    def test_a_graphs_switches_are_axes(self):
        graph = Path(__file__).parents[2] / "assets/graphs/tape/tape.graph.json"
        self.bake(graph)
        axis = self.listing()[graph.name]["axes"][0]
        self.assertEqual(axis["values"], ["0", "1"])
        self.assertIn("1 variant, 1 distinct", self.kiln("bake", graph, f"-D{axis['name']}=0", "-ox").stdout)

    def test_the_largest_shader_is_compiled_first(self):
        self.write("x/wrap.py", WRAPPER)
        command = json.dumps([sys.executable, "wrap.py", "{input}", "-o", "{output}"])
        manifest = f"version = 1\n[compilers.c]\ncommand = {command}\n"
        for name, comments in {"a": 2, "b": 1, "c": 3}.items():
            self.write(f"x/{name}.vert", PLAIN + "//\n" * comments)
            manifest += f'[shaders.{name}]\nfile = "{name}.vert"\ncompiler = "c"\n'
        self.write("x/kiln.toml", manifest)
        self.bake("x", "-j1")
        self.assertEqual(re.findall(r"(\w)\.vert", (self.dir / "x/runs").read_text()), ["c", "a", "b"])

    def test_the_command_allocates_with_mimalloc_unless_it_is_sanitized(self):
        is_sanitized = any(name in KILN.read_bytes() for name in (b"__asan_init", b"__tsan_init"))
        bindings = self.kiln("--version", env=os.environ | {"LD_DEBUG": "bindings"}).stderr
        self.assertEqual(bool(re.search(r"to \S*libmimalloc.*`malloc'", bindings)), not is_sanitized)

    def test_bytes_depend_on_no_order_job_count_folder_or_cache(self):
        self.bake("s/lit.frag", "s/sub/plain.vert", *AXES, "-j1", out="first.kpack")
        shutil.copytree(self.dir / "s", self.dir / "else where")
        there = self.dir / "else where"
        reordered = ["-DNEVER={a,b}", "-DSPARE={0,1}", "-DFOG?", "-DQUALITY={1,3,2}", f"-I{there}/lib"]
        for words in ([there / "sub", there / "lit.frag", *reordered, "-j7", "--no-cache"], ["s", *AXES]):
            self.bake(*words)
            self.assertEqual(self.read(), self.read("first.kpack"))

    def test_every_failure_is_shown_once_and_the_old_pack_stays(self):
        self.write("out.kpack", "earlier")
        self.write("s/lit.frag", LIT.replace("0.5", "oops"))
        self.write("s/bad.vert", PLAIN.replace("1", "nope"))
        errors = self.kiln("bake", "s", *AXES, "-o", "out.kpack", code=1).stderr
        self.assertEqual((errors.count("'oops'"), errors.count("'nope'")), (1, 1), errors)
        self.assertIn("s/lit.frag:9: note: in 12 variants of lit.frag, all with FOG=1\n", errors)
        self.assertIn("36 of 72 variants failed", errors)
        self.assertEqual(self.read(), b"earlier")

    def test_files_that_share_a_refused_module_are_each_told_their_own_line(self):
        refused = "layout(binding = 0) uniform sampler2DRect film;\nvoid main() {}\n"
        self.write("r/near.frag", "#version 450\n" + refused)
        self.write("r/far.frag", "#version 450\n\n\n" + refused)
        errors = self.kiln("bake", "r", "-o", "out.kpack", code=1).stderr
        self.assertIn("r/near.frag:2: error: 'film'", errors)
        self.assertIn("r/far.frag:4: error: 'film'", errors)

    def test_a_killed_bake_leaves_the_old_pack_and_a_terminal_shows_progress(self):
        self.write("out.kpack", "earlier")
        many = "-DQUALITY={" + ",".join(map(str, range(9000))) + "}"
        terminal, line = pty.openpty()
        words = ["bake", "s/lit.frag", many, "-DSPARE=0", "-Is/lib", "-o", "out.kpack"]
        with subprocess.Popen([KILN, *words], cwd=self.dir, stderr=line) as bake:
            os.close(line)
            shown = os.read(terminal, 100)
            bake.kill()
        os.close(terminal)
        self.assertRegex(shown, rb"\r\[ +\] \d+/9000")
        self.assertEqual(self.read(), b"earlier")

    def test_the_cache_goes_by_content(self):
        words = ["s", "-Is/lib", "-DQUALITY=1", "-DSPARE=0"]
        light = self.dir / "s/lib/light.h"
        self.assertEqual(self.bake(*words), (2, 0))
        first, stamp = self.read(), light.stat()
        os.utime(light, (1, 1))
        self.assertEqual(self.bake(*words), (0, 2))
        light.write_text("#define LIGHT 2.0\n")
        os.utime(light, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
        self.assertEqual(self.bake(*words), (1, 1))
        self.assertNotEqual(self.read(), first)
        self.write("s/light.h", "#define LIGHT 1.0\n")
        self.assertEqual(self.bake(*words), (1, 1))
        self.assertEqual(self.read(), first)
        (self.dir / "s/light.h").unlink()
        self.assertEqual(self.bake(*words), (0, 2))
        for change in ("-O", "--target-env=vulkan1.1", "-DMORE"):
            self.assertEqual(self.bake(*words, change), (2, 0))

    def test_a_cache_may_be_shared_damaged_and_capped(self):
        names = [f"{k}.kpack" for k in range(3)]
        bakes = [subprocess.Popen([KILN, "bake", "s", *AXES, "-qo", name], cwd=self.dir) for name in names]
        self.assertEqual([bake.wait() for bake in bakes], [0, 0, 0])
        self.assertEqual(self.bake("s", *AXES), (0, 48))
        self.assertEqual({self.read(name) for name in names}, {self.read()})

        def entries():
            return list(self.dir.glob("cache/*/*/*"))

        for number, entry in enumerate(entries()):
            data = entry.read_bytes()
            entry.write_bytes([b"", data[:-9], data[:20] + bytes([data[20] ^ 1]) + data[21:]][number % 3])
        self.assertEqual(self.bake("s", *AXES)[1], 0)
        self.assertEqual(self.read(), self.read(names[0]))
        self.assertEqual(self.bake("s", *AXES), (0, 48))

        self.write("cache/mine.txt", "x" * 99999)
        self.bake("s", *AXES, "--cache-size=64K")
        self.assertIn(len(entries()), range(1, 17))
        self.assertTrue((self.dir / "cache/mine.txt").exists())
        self.assertIn("not cached", self.kiln("bake", "s/sub", "--cache=s/lit.frag", "-o", "out.kpack").stderr)

    def test_shards_under_gnu_parallel(self):
        self.bake("s", *AXES, "-O", out="whole.kpack")
        shard = [KILN, "bake", "s", *AXES, "-O", "-q", "--no-cache", "--shard={}/3", "-o", "{}.kpack"]
        subprocess.run(
            ["parallel", "--quote", *shard, ":::", "1", "2", "3"],
            cwd=self.dir,
            check=True,
            env={**os.environ, "HOME": str(self.dir)},
        )
        self.kiln("merge", "3.kpack", "1.kpack", "2.kpack", "-o", "out.kpack")
        self.assertEqual(self.read(), self.read("whole.kpack"))

        self.bake("s", *AXES, "--shard=3/3", out="plain.kpack")
        self.write("s/lib/light.h", "#define LIGHT 3.0\n")
        self.bake("s", *AXES, "-O", "--shard=3/3", out="later.kpack")
        for third, cause in (("2", "and so is"), ("plain", "same bake"), ("later", "lib/light.h"), ("whole", "whole")):
            self.assertIn(cause, self.kiln("merge", "1.kpack", "2.kpack", f"{third}.kpack", "-ox", code=1).stderr)
        self.assertIn("2/3 is missing", self.kiln("merge", "1.kpack", "3.kpack", "-ox", code=1).stderr)

    def test_an_external_compiler_serves_bake_and_render(self):
        self.write("e/kiln.toml", EXTERNAL)
        self.write("e/wrap.py", WRAPPER)
        self.write("e/lib/green.h", "#define GREEN 0\n")
        self.write("e/tint.hlsl", '#include "green.h"\nfloat4 main() : SV_Target { return float4(RED, GREEN, 0, 1); }')
        time.sleep(0.02)
        self.assertEqual(self.bake("e"), (2, 0))
        self.assertIn("'-DNOTE=$(touch pwned); x'", (self.dir / "e/runs").read_text())
        self.assertFalse((self.dir / "e/pwned").exists())
        self.assertEqual(self.listing()["tint"]["stage"], "fragment")
        self.assertEqual(self.bake("e"), (0, 2))

        self.write("e/green.h", "#define GREEN 1\n")
        self.assertEqual(self.bake("e"), (2, 0))
        self.kiln("render", "e", "-DRED=0", "--size", "2x2", "-o", "external.png")
        self.write(
            "green.frag", "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(0, 1, 0, 1); }"
        )
        self.kiln("render", "green.frag", "--size", "2x2", "-o", "own.png")
        self.assertEqual(self.read("external.png"), self.read("own.png"))

        self.write("e/green.h", "\n#error not green\n")
        self.assertRegex(self.kiln("bake", "e", "-ox", code=1).stderr, r"^e/green.h:2: error: .*not green")
        self.write("e/green.h", "#define GREEN 1\n")
        for script, cause in (("raise SystemExit('no licence')", "code 1: no licence"), ("", "wrote nothing")):
            self.write("e/wrap.py", script)
            self.assertIn(cause, self.kiln("bake", "e", "-ox", code=1).stderr)
        self.write("e/kiln.toml", EXTERNAL.replace(sys.executable, "no-such-compiler"))
        self.assertIn("cannot run no-such-compiler", self.kiln("bake", "e", "-ox", code=1).stderr)

    def test_wrong_usage_and_limits(self):
        for words, cause in (
            (["-DA={}"], "a list"),
            (["-DA=0", "-DA=1"], "quote a list"),
            (["-D1A={0,1}"], "macro's name"),
            (["-DA={0,1}", "--exclude=A=2"], "its values are 0, 1"),
            (["--shard=0/2"], "K from 1"),
            (["--cache-size=1X"], "500M"),
            (["-o", "s/sub/plain.vert"], "overwrite"),
        ):
            self.assertIn(cause, self.kiln("bake", "s/sub", "-ox", *words, code=2).stderr)
        wide = [f"-DA{k}={{0,1}}" for k in range(70)]
        self.assertIn("more than 1048576", self.kiln("bake", "s/sub", "-ox", *wide, code=1).stderr)
        self.assertIn("holds no shader", self.kiln("bake", "s/lib", "-ox", code=1).stderr)
        self.bake("s/sub")
        self.write("cut.kpack", self.read()[:-1])
        self.assertIn("truncated", self.kiln("reflect", "cut.kpack", code=1).stderr)


if __name__ == "__main__":
    unittest.main()
