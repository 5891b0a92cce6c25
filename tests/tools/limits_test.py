"""Past each limit of docs/limits.md, the command refuses within caps on memory and time. usage: limits_test.py KILN"""

import json
import os
import resource
import struct
import subprocess
import unittest
import zlib

from kiln_case import KILN, KilnCase, png

HEAD = "#version 450\nlayout(location = 0) out float x;\n"
TOY = "void mainImage(out vec4 colour, vec2 place) { BODY }\n"
# A sanitizer reserves terabytes, and is many times slower.
SANITIZED = any(name in KILN.read_bytes() for name in (b"__asan_init", b"__tsan_init"))


def set_caps():
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (120, 120) if SANITIZED else (10, 10))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def chain(line, length=40):
    """Lines in which {0} counts up from 1, with {1} one behind."""
    return "".join(line.format(at + 1, at) + "\n" for at in range(length))


def main(body):
    return f"void main() {{ {body} }}\n"


def graph(nodes, kind="fragment"):
    return json.dumps({"version": 1, "kind": kind, "nodes": nodes})


class Limits(KilnCase):
    def refuses(self, part, *words):
        done = subprocess.run(
            [KILN, *words], cwd=self.dir, preexec_fn=set_caps, capture_output=True, errors="replace", check=False
        )
        self.assertIn(done.returncode, (1, 2), done.stderr)
        self.assertIn(part, done.stderr)

    def refuses_to_compile(self, part, name, text, *flags):
        self.write(name, text)
        self.refuses(part, "compile", name, "-o", "a.spv", *flags)

    def refuses_to_draw(self, part, toml):
        self.write("kiln.toml", "version = 1\n" + toml)
        self.refuses(part, "render", ".", "--size", "8x8", "-o", "a.png")

    def test_file_size(self):
        for name in ("a.frag", "a.graph.json", "a.json", "a.spv"):
            with self.write(name, "").open("wb") as file:
                file.truncate(8 << 30)
            self.refuses("larger than 64 MiB", "compile", name, "-o", "b.spv")
        self.refuses_to_compile("larger than 64 MiB", "b.frag", HEAD + '#include "a.frag"')
        self.refuses_to_draw("larger than 1 MiB", "# A comment.\n" * 100_000)
        self.refuses_to_draw("longer than 4096", "a." * 100_000 + "a = 1")

    def test_a_texture_may_be_larger_than_a_source(self):
        self.write("a.frag", HEAD + main("x = 1;"))
        scene = "images.a.file = 'a.png'\n[[passes]]\nfragment = 'a.frag'"
        self.write("kiln.toml", "version = 1\n" + scene)
        os.truncate(self.write("a.png", png([[(0, 0, 0, 255)]])), 65 << 20)
        self.kiln("render", ".", "--size", "8x8", "-o", "b.png")
        os.truncate(self.dir / "a.png", 8 << 30)
        self.refuses_to_draw("larger than 1024 MiB", scene)

    def test_includes(self):
        for at in range(300):
            self.write(f"deep{at}.h", f'#include "deep{at + 1}.h"')
            self.write(f"wide{at}.h", f'#include "wide{at + 1}.h"\n' * 2 if at < 40 else "")
        self.write("long.h", "/*" + " " * (1 << 20) + "*/")
        self.refuses_to_compile("nest more than 200", "a.frag", HEAD + '#include "deep0.h"')
        self.refuses_to_compile("more than 10000 times", "a.frag", HEAD + '#include "wide0.h"')
        self.refuses_to_compile("128 MiB", "a.frag", HEAD + '#include "long.h"\n' * 9000)

    def test_macros(self):
        doubling = "#define M0 x++;\n" + chain("#define M{0} M{1} M{1}")
        self.write("doubling.h", doubling)
        cases = {
            "objects": doubling + main("M40"),
            "nothing": doubling.replace("x++;", "") + main("M40"),
            "functions": "#define M0(a) a\n" + chain("#define M{0}(a) M{1}(a a)") + main("M40(x++;)"),
            "calls": "#define TWICE(a) a a\n" + main("TWICE(" * 40 + "x++;" + ")" * 40),
            "unused": doubling + "#define DROP(a)\n" + main("DROP(M40)"),
            "include": '#include "doubling.h"\n' + main("M40"),
            "pasted names": "#define J(a, b) a##b\n#define M0 ;\n"
            + chain("#define M{0} N{1} N{1}\n#define N{1} M##{1}")
            + main("J(M, 40)"),
            "pasted text": "#define M0(a) a##a\n" + chain("#define M{0}(a) M{1}(a##a)") + main("M40(x);"),
            "condition": doubling + "#if M40\n#endif\n",
            "line": doubling + "#line M40\n",
        }
        for name, text in cases.items():
            with self.subTest(name):
                self.refuses_to_compile("2097152 tokens or 128 MiB", "a.frag", HEAD + text)
        flags = [f"-DM{at + 1}=M{at} M{at}" for at in range(40)]
        self.refuses_to_compile("a.frag:3: error: with its includes", "a.frag", HEAD + main("M40"), *flags)
        self.refuses("2097152 tokens", "compile", "-E", "a.frag", *flags)
        self.refuses("2097152 tokens", "bake", "a.frag", "-o", "a.kpack", "--no-cache", *flags)
        toy = doubling + TOY.replace("BODY", "M40")
        self.refuses_to_compile("a.glsl:42: error: with its includes", "a.glsl", toy)
        export = json.dumps({"renderpass": [{"type": "image", "code": toy}]})
        self.refuses_to_compile("image.glsl:42: error: with its includes", "a.json", export)

    def test_what_glslang_recurses_over_or_folds(self):
        doubled = "".join(f"const float a{at + 1}{'[]' * (at + 2)} = {{a{at}, a{at}}};" for at in range(40))
        for part, text in [
            ("nest more than 128", "#define F(a) a\n" + main("F(" * 1000 + ")" * 1000)),
            ("nest more than 256", "#define M0 (\n" + chain("#define M{0} M{1} M{1}", 16) + "#if M16\n#endif"),
            ("4096 operators", "#define M0 x\n" + chain("#define M{0} M{1} + M{1}", 16) + main("x = M16;")),
            ("4096 operators", main("x = (" + "x++, " * 60_000 + "x);")),
            ("4096 operators", main("x = vec2(x)" + ".yx" * 100_000 + ".x;")),
            ("4096 operators", main("x = " + "(" * 200 + "x" + (" + x" * 4000 + ")") * 200 + ";")),
            ("4096 operators", "#if " + ("-" * 4000 + "(") * 200 + "\n#endif"),
            ("65532 items", "const float a[] = {" + "1, " * 70_000 + "1};" + main("x = a[int(x)];")),
            ("'a19' has more", "const float a0[] = {1, 2};" + doubled + main("")),
            ("'S19' has more", "struct S0 { float a; };" + chain("struct S{0} {{ S{1} a, b; }};") + main("S40 s;")),
            ("'a' has more", main("float a[1 << 13][1 << 13]; x = float(a == a);")),
        ]:
            with self.subTest(part):
                self.refuses_to_compile(part, "a.frag", HEAD + text)

    def test_variants(self):
        self.write("a.frag", HEAD + main(""))
        axes = [f"-DA{at}={{0,1}}" for at in range(70)]
        self.refuses("1048576", "bake", "a.frag", "-o", "a.kpack", "--no-cache", *axes)
        variants = chain("variants.A{0} = [0, 1]", 70)
        self.refuses_to_draw("1048576", "[shaders.a]\nfile = 'a.frag'\n" + variants)
        self.write("kiln.toml", "version = 1\n[[tests]]\nname = 'a'\nshader = 'a.frag'\n" + variants)
        self.refuses("4096 runs", "test")

    def test_graphs_and_json(self):
        nodes = [{"id": str(at), "type": "add"} for at in range(100_001)]
        self.refuses_to_compile("100000 nodes", "a.graph.json", graph(nodes))
        for at in range(30):
            inner = {"type": "subgraph", "file": f"{at + 1}.graph.json"} if at < 29 else {"type": "sin"}
            nodes = [
                {"id": "in", "type": "subgraph_input", "inputs": {"value": 0.5}},
                {"id": "a", **inner, "inputs": {"in": "in"}},
                {"id": "b", **inner, "inputs": {"in": "a"}},
                {"id": "out", "type": "subgraph_output", "inputs": {"in": "b"}},
            ]
            self.write(f"{at}.graph.json", graph(nodes, "subgraph"))
        top = [
            {"id": "t", "type": "time"},
            {"id": "a", "type": "subgraph", "file": "0.graph.json", "inputs": {"in": "t"}},
        ]
        self.refuses_to_compile("250000 nodes", "a.graph.json", graph(top))
        self.write("a.frag", HEAD + main(""))
        for part, text in [("nest 32 deep", "[" * (1 << 20)), ("2097152 values", "[" + "0," * (20 << 20))]:
            self.refuses_to_compile(part, "a.graph.json", text)
            self.refuses_to_compile(part, "a.json", text)
            self.write("a.gltf", '{"extras":' + text)
            self.refuses_to_draw(part, "passes = [{ fragment = 'a.frag', mesh = 'a.gltf' }]")

    def test_pictures_and_buffers(self):
        self.write("a.frag", HEAD + main("x = 1;"))
        self.refuses("100000x100000", "render", "a.frag", "--size", "100000x100000", "-o", "a.png")
        self.refuses_to_draw("from 1 to 16384", "images.a.size = [16385, 1]")
        self.refuses_to_draw("limit of 2 GiB", "images.a = { size = [16384, 16384], cube = true }")
        self.refuses_to_draw("the device has", chain("images.a{0}.size = [16384, 16384]", 250))
        header = b"IHDR" + struct.pack(">IIBBBBB", 16384, 16384 + 1, 8, 0, 0, 0, 0)
        small = png([[(0, 0, 0, 0)]])
        self.write("big.png", small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:])
        self.refuses_to_draw("16384 texels a side", "images.a.file = 'big.png'")
        self.write("a.comp", "#version 450\nlayout(binding = 0) buffer B { mat4 b[]; };" + main("b[0] = mat4(1);"))
        self.refuses_to_draw("the buffer 'b' needs", "buffers.b.count = 268435456\npasses = [{ compute = 'a.comp' }]")

    def test_a_constant_may_not_grow_an_array_into_the_next_member(self):
        self.write(
            "sized.frag",
            """#version 450
            layout(constant_id = 0) const int count = 2;
            layout(binding = 0) uniform Look { vec4 tints[count]; float gain; };
            layout(location = 0) out vec4 colour;
            void main() { colour = tints[count - 1] * gain; }""",
        )
        self.write("kiln.toml", 'version = 1\n[[passes]]\nname = "show"\nfragment = "sized.frag"\n')
        render = ["render", "kiln.toml", "--size", "2x2", "-o", "sized.png"]
        self.write("kiln.values.toml", "version = 1\n[constants.show]\ncount = 1\n")
        self.kiln(*render)
        self.write("kiln.values.toml", "version = 1\n[constants.show]\ncount = 3\n")
        self.assertIn("'tints' runs into 'gain'", self.kiln(*render, code=1).stderr)


if __name__ == "__main__":
    unittest.main()
