"""What fits Kiln into a build: glslc's flags, exports, CMake and the pack-only runtime. usage: build_test.py KILN"""

import json
import os
import re
import subprocess
import unittest
from pathlib import Path
from time import sleep

from kiln_case import KILN, KilnCase

ROOT = Path(__file__).resolve().parents[2]
FRAGMENT = """#version 450
#include "my $lib/tint.h"
layout(location = 0) out vec4 colour;
void main() { colour = vec4(TINT); }
"""
BLOCKS = """#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 4) in;
struct Light { vec3 new; float delete[2]; };
struct Odd { double wide; float narrow; };
layout(set = 1, binding = 2, std140) uniform Frame {
  float operator; vec3 std; layout(row_major) mat2x3 turn; Light Light_[2]; bool linux; float grid[2][3]; int Light;
} register;
layout(binding = 0, std430) buffer Store { uint count; Light lights[]; } store;
layout(binding = 1, scalar) buffer Tight { Odd odd; float after; vec3 points[2]; } tight;
layout(push_constant) uniform Push { layout(offset = 16) ivec2 auto; } push;
void main() { store.count = uint(register.operator + push.auto.x + tight.after); }
"""
TEXTURED = """#version 450
layout(binding = 0) uniform texture2D picture;
layout(binding = 1) uniform sampler smooth_;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() { colour = texture(sampler2D(picture, smooth_), uv); }
"""
PROJECT = f"""cmake_minimum_required(VERSION 3.22)
project(host NONE)
include([[{ROOT}/cmake/kiln_add_shaders.cmake]])
kiln_add_shaders(plain TARGET_ENV vulkan1.1 SOURCES a.frag b.vert INCLUDE_DIRS lib LOOSE spv HEADER gen/plain.hpp)
kiln_add_shaders(many TARGET_ENV vulkan1.1 SOURCES b.vert DEFINES "N={{1,2}}" "FOG?" OPTIMIZE)
kiln_add_shaders(named TARGET_ENV vulkan1.1 SOURCES bare.vert PREAMBLE engine.glsl OPTIMIZE KEEP_NAMES LOOSE named_spv)
"""


class Build(KilnCase):
    def setUp(self):
        super().setUp()
        self.write("a.frag", FRAGMENT)
        self.write("my $lib/tint.h", "#define TINT 0.25\n")

    def run_tool(self, *words, given=None, code=0):
        done = subprocess.run(words, cwd=self.dir, input=given, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, code, f"{words}: {done.stdout}{done.stderr}")
        return done.stdout + done.stderr

    def text(self, name):
        return (self.dir / name).read_text()

    def test_outputs_are_named_and_written_as_glslcs_are(self):
        self.write("d/b.vert", "#version 450\nvoid main() {}")
        for words in (
            ["-c", "-MD", "a.frag", "d/b.vert"],
            ["-S", "d/b.vert"],
            ["-MD", "-MF", "x.d", "-MT", "y", "d/b.vert"],
        ):
            made = []
            for tool in (["glslc"], [KILN, "compile"]):
                before = set(self.dir.iterdir())
                self.run_tool(*tool, *words)
                made.append({file.name: file.read_bytes() for file in set(self.dir.iterdir()) - before})
                for name in made[-1]:
                    (self.dir / name).unlink()
            self.assertEqual(made[0].keys(), made[1].keys())
            for rule in {"x.d", "b.vert.spv.d"} & made[0].keys():
                self.assertEqual(made[0][rule], made[1][rule])
        self.assertEqual(self.kiln("compile", "-M", "a.frag").stdout, "a.frag.spv: a.frag my\\ $$lib/tint.h\n")
        self.assertRegex(self.kiln("compile", "-mfmt=c", "a.frag", "-o-").stdout, r"^\{0x07230203(,\n?0x\w{8})+\}\n$")

    def test_preprocessed_text_compiles_to_the_same_module(self):
        self.write("my $lib/tint.h", "const float TINT = 0.25;\n")
        text = self.kiln("compile", "-E", "a.frag").stdout
        self.assertTrue(text.startswith("#version 450\n") and '#line 1 "my $lib/tint.h"' in text, text)
        piped = self.run_tool(KILN, "compile", "-fshader-stage=frag", "-S", "-", "-o", "-", given=text)
        self.assertEqual(piped, self.kiln("compile", "-S", "a.frag", "-o", "-").stdout)

    def test_language_flags(self):
        self.write(
            "loose.glsl",
            "uniform sampler2D s, t; in vec2 uv; out vec4 c;\nvoid main() { c = texture(s, uv) + texture(t, uv); }",
        )
        self.write("c.glsl", "#version 450\nvoid main() {}")
        self.kiln(
            "compile",
            "-c",
            "-std=450core",
            "-fauto-bind-uniforms",
            "-fauto-map-locations",
            "-fentry-point=main",
            "-fshader-stage=frag",
            "loose.glsl",
            "-fshader-stage=comp",
            "c.glsl",
        )
        facts = json.loads(self.kiln("reflect", "--json", "loose.spv").stdout)
        self.assertEqual(([b["binding"] for b in facts["bindings"]], facts["inputs"][0]["location"]), ([0, 1], 0))
        self.assertIn("compute", self.kiln("reflect", "c.spv").stdout)
        debug = self.kiln("compile", "-g", "-O", "-S", "a.frag", "-o-").stdout
        for part in ("OpLine", "#define TINT", 'OpString "a.frag"', '"colour"'):
            self.assertIn(part, debug)

    def test_warnings_and_formats(self):
        self.write("w.vert", "#version 450\n#extension GL_NO_such : warn\nvoid main() {}")
        self.assertEqual(self.kiln("compile", "w.vert", "-w", "-Werror").stderr, "")
        message = self.kiln("compile", "w.vert", "-Werror", "--error-format=msvc", "-ow.spv", code=1).stderr
        self.assertTrue(message.startswith("w.vert(2): error glsl-warning: "), message)
        self.assertFalse((self.dir / "w.spv").exists())
        self.kiln("compile", "-c", "gone.frag", "w.vert", code=1)
        self.assertTrue((self.dir / "w.vert.spv").exists())

    def test_a_header_compiles_and_agrees_with_glslang(self):
        self.write("2 class.comp", BLOCKS)
        self.kiln(
            "bake", "2 class.comp", "-DN={0,-1}", "--header=s.hpp", "--embed", "--namespace=my::new", "--no-cache"
        )
        listed = self.run_tool("glslangValidator", "-V", "-q", "--reflect-all-block-variables", "2 class.comp")
        offsets = dict(re.findall(r"^(\S+): offset (\d+)", listed, re.MULTILINE))
        checks = "".join(
            f"{{ s::{block} v; if ((char*)&v.{member} - (char*)&v != {offsets[name]}) return 1; }}\n"
            for name, block, member in (
                ("Frame.std", "Register", "std_"),
                ("Frame.turn", "Register", "turn"),
                ("Frame.Light_[1].delete", "Register", "Light_[1].delete_"),
                ("Frame.linux", "Register", "linux_"),
                ("Frame.Light", "Register", "Light"),
                ("Push.auto", "PushConstants", "auto_"),
                ("Tight.after", "Tight", "after"),
            )
        )
        self.write(
            "main.cpp",
            '#include "s.hpp"\nnamespace s = my::new_::n2_class_comp::variant_N_minus_1;\n'
            "static_assert(s::register_set == 1 && s::register_binding == 2 && s::words[0] == 0x07230203);\n"
            "static_assert(s::Store::lights_offset == 16 && sizeof(s::Store::lights_element) == 32);\n"
            f"int main() {{\n{checks}}}\n",
        )
        self.run_tool("c++", "-std=gnu++17", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "main.cpp", "-o", "main")
        self.run_tool("./main")

    def test_glsl_es_takes_the_lowest_version_that_has_what_the_shader_uses(self):
        for version, declarations, value in [
            (300, "", "gl_FragCoord"),
            (310, "", "vec4(bitCount(int(gl_FragCoord.x)))"),
            (310, "layout(binding = 0) buffer B { vec4 stored; };", "stored"),
            (320, "layout(binding = 0) uniform samplerCubeArray cubes;", "texture(cubes, gl_FragCoord)"),
        ]:
            output = "layout(location = 0) out vec4 colour;"
            self.write("a.frag", f"#version 450\n{output}{declarations} void main() {{ colour = {value}; }}")
            self.kiln("compile", "a.frag", "--emit=essl", "-o", "es.frag")
            self.assertEqual(self.text("es.frag").splitlines()[0], f"#version {version} es")
            self.run_tool("glslangValidator", "es.frag")

    def test_other_languages(self):
        self.write("t.frag", TEXTURED)
        self.kiln("compile", "t.frag", "-O", "--emit=essl", "-o", "es.frag")
        self.assertTrue(self.text("es.frag").startswith("#version 300 es") and "picture_" in self.text("es.frag"))
        self.run_tool("glslangValidator", "es.frag")
        self.kiln("bake", "t.frag", "--loose=out", "--emit=hlsl", "--no-cache")
        self.run_tool("glslc", "-fshader-stage=frag", "out/t.frag.hlsl")
        self.kiln("compile", "t.frag", "--emit=msl")
        self.assertRegex(self.text("t.frag.metal"), r"fragment main0_out main0\(.*texture2d<float> picture")
        self.write("g.geom", "#version 450\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\nvoid main() {}")
        self.assertIn(
            "g.geom: error: cannot write it as MSL", self.kiln("compile", "g.geom", "--emit=msl", code=1).stderr
        )
        self.write(
            "any.frag",
            "#version 450\n#extension GL_EXT_nonuniform_qualifier : require\n"
            "layout(binding = 0) uniform sampler2D maps[];\nlayout(location = 0) out vec4 c;\n"
            "void main() { c = texture(maps[int(gl_FragCoord.x)], vec2(0)); }",
        )
        self.assertIn("'maps' needs a size", self.kiln("compile", "any.frag", "--emit=msl", code=1).stderr)

    def test_cmake(self):
        for generator in ("Ninja", "Unix Makefiles"):
            with self.subTest(generator):
                self.check_cmake(generator)
        self.write("bad/CMakeLists.txt", PROJECT.replace("TARGET_ENV vulkan1.1", ""))
        self.assertIn("needs TARGET_ENV", self.run_tool("cmake", "-S", "bad", "-B", "bad/build", code=1))

    def check_cmake(self, generator):
        source, build = f"{generator} source", f"{generator} build"
        self.write(f"{source}/CMakeLists.txt", PROJECT)
        self.write(f"{source}/a.frag", FRAGMENT.replace("my $lib/", ""))
        self.write(f"{source}/b.vert", "#version 450\nvoid main() {}")
        self.write(f"{source}/bare.vert", "void main() { gl_Position = corner; }")
        self.write(f"{source}/engine.glsl", "#version 450\nlayout(location = 0) in vec4 corner;")
        self.write(f"{source}/lib/tint.h", "#define TINT 0.25\n")
        self.run_tool("cmake", "-S", source, "-B", build, "-G", generator, f"-DKILN_EXECUTABLE={KILN}")

        def rebuilt():
            files = [
                self.dir / build / name for name in ("plain.kpack", "spv/a.frag.spv", "spv/b.vert.spv", "gen/plain.hpp")
            ]
            before = [file.stat().st_mtime_ns if file.exists() else 0 for file in files]
            self.run_tool("cmake", "--build", build)
            # File times move in ticks, and an edit within the build's last tick would not look newer.
            sleep(0.02)
            return [file.name for file, time in zip(files, before, strict=True) if file.stat().st_mtime_ns != time]

        self.assertEqual(len(rebuilt()), 4)
        self.assertIn(b"corner", (self.dir / build / "named_spv/bare.vert.spv").read_bytes())
        self.assertRegex(self.kiln("reflect", f"{build}/many.kpack").stdout, r"Vulkan 1.1[\s\S]*b.vert +vertex +4")
        self.assertEqual(rebuilt(), [])
        self.write(f"{source}/lib/tint.h", "#define TINT 0.5\n")
        self.assertEqual(rebuilt(), ["plain.kpack", "a.frag.spv"])
        self.write(f"{source}/tint.h", "#define TINT 0.75\n")
        self.assertEqual(rebuilt(), ["plain.kpack", "a.frag.spv"])
        self.assertEqual(rebuilt(), [])
        for deleted in ("gen/plain.hpp", "spv/b.vert.spv"):
            (self.dir / build / deleted).unlink()
            self.assertEqual(rebuilt(), ["plain.kpack", Path(deleted).name])
        self.assertEqual(rebuilt(), [])

    def test_the_pack_only_sample(self):
        sample, pack = KILN.with_name("sample-pack"), KILN.with_name("sample.kpack")
        os.environ["VK_INSTANCE_LAYERS"] = "VK_LAYER_KHRONOS_validation"
        self.addCleanup(os.environ.pop, "VK_INSTANCE_LAYERS")
        self.assertEqual(self.run_tool(sample, pack, "3"), "0 1 8 27 64 125 216 343 \n")
        self.assertIn("its values are 2, 3, 4", self.run_tool(sample, pack, "5", code=1))
        self.assertNotRegex(self.run_tool("nm", "-C", sample), r"glslang|spvtools|spirv_cross|\buv_|\binotify_")
        self.run_tool("strip", sample, "-o", "stripped")
        stripped = (self.dir / "stripped").read_bytes()
        self.assertLess(len(stripped), 40_000_000 if b"AddressSanitizer" in stripped else 2_000_000)

    def test_the_pack_only_option_needs_no_compiler(self):
        absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("glslang", "SPIRV-Tools", "glfw3", "CLI11")]
        self.run_tool("cmake", "-S", ROOT, "-B", "only", "-G", "Ninja", "-DKILN_COMPONENTS=engine_pack_only", *absent)
        commands = self.run_tool("ninja", "-C", "only", "-t", "commands")
        self.assertIn("bin/sample-pack", commands)
        self.assertNotRegex(commands, r"glslang|SPIRV|spirv-cross|libuv|/folder_events|shadergen/passes/legalize")


if __name__ == "__main__":
    unittest.main()
