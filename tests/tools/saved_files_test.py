"""Files as people save them give the clean file's result, or name the cause. usage: saved_files_test.py KILN"""

import json
import struct
import unittest

from kiln_case import KilnCase, png

MESH = {
    "asset": {"version": "2.0", "generator": "é"},
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36, "uri": "data/tri%20angle.bin"}],
}
GRAPH = {
    "version": 1,
    "kind": "fragment",
    "nodes": [
        {"id": "é", "type": "subgraph", "file": "lib/half.graph.json"},
        {"id": "out", "type": "output", "inputs": {"color": "é"}},
    ],
}
SUBGRAPH = {
    "version": 1,
    "kind": "subgraph",
    "nodes": [{"id": "out", "type": "subgraph_output", "description": "é", "inputs": {"in": 0.5}}],
}
TOY = "// é\n#define SHADE \\\n  0.25\nvoid mainImage(out vec4 colour, vec2 place) { colour = vec4(SHADE); }\n"


def as_json(value):
    return json.dumps(value, indent=1, ensure_ascii=False) + "\n"


TEXTS = {
    "lib/shade.h": "// é\n#pragma once\n#define SHADE \\\n  0.5\n",
    "src/à plat.frag": """#version 450
#include <shade.h>
#include "../lib/shade.h"
layout(push_constant) uniform Look {
  float gain;  // Clarté @default(1)
};
layout(binding = 0) uniform sampler2D paint;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(gain, SHADE, texture(paint, vec2(0)).b, 1); }
""",
    "toy.glsl": TOY,
    "export.json": as_json({"renderpass": [{"type": "image", "code": TOY}]}),
    "a.graph.json": as_json(GRAPH),
    "lib/half.graph.json": as_json(SUBGRAPH),
    "scène/data/a.gltf": as_json(MESH),
    "scène/kiln.values.toml": "# é\nversion = 1\npasses.flat.gain = 0.25\n",
    "scène/kiln.toml": """# é
version = 1
include_dirs = ['../lib']
images.paint.file = 'data/paint.png'
shaders.flat = { file = '../src/à plat.frag', variants.A = [1, 2] }
passes = [{ fragment = '../toy.glsl', mesh = 'data/a.gltf' }, { fragment = 'flat' }]
[[tests]]
name = 'é'
size = [1, 1]
reference = 'data/expected.png'
""",
}
LONE = ["src/à plat.frag", "toy.glsl", "export.json", "a.graph.json"]


class SavedFiles(KilnCase):
    def setUp(self):
        super().setUp()
        self.write("scène/data/paint.png", png([[(0, 0, 255, 255)]]))
        self.write("scène/data/expected.png", png([[(64, 128, 255, 255)]]))
        self.write("scène/data/data/tri angle.bin", struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0))
        self.save(str.encode)

    def save(self, encode, names=TEXTS):
        for name in names:
            self.write(name, encode(TEXTS[name]))

    def results(self):
        """What each command makes of the files."""
        self.kiln("test", "scène")
        self.kiln("render", "scène", "--size", "1x1", "-o", "out é.png")
        self.kiln("bake", "scène", *LONE[2:], "--no-cache", "-o", "out é.kpack")
        self.kiln("compile", LONE[0], "-Ilib", "-o", "BRUT É.SPV")
        self.kiln("fix", "BRUT É.SPV", "-o", "out é.spv")
        self.kiln("check", *LONE, "-Ilib")
        reflected = json.loads(self.kiln("reflect", LONE[0], "-Ilib", "--json").stdout)
        return [reflected["bindings"], *((self.dir / f"out é.{kind}").read_bytes() for kind in ("png", "spv", "kpack"))]

    def error(self, name):
        words = ("render", "scène", "-o", "a.png") if "scène" in name else ("compile", name, "-Ilib", "-o", "a.spv")
        users = {"lib/shade.h": LONE[0], "lib/half.graph.json": "a.graph.json"}
        message = self.kiln(*(users.get(word, word) for word in words), code=1).stderr
        self.assertIn(name.rpartition("/")[2], message)
        return message

    def test_forms_that_change_nothing(self):
        clean = self.results()
        not_toml = [name for name in TEXTS if not name.endswith(".toml")]
        for form, encode, names in [
            ("Notepad", lambda text: text.rstrip().replace("\n", "\r\n").encode("utf-8-sig"), TEXTS),
            ("lone CR", lambda text: text.replace("\n", "\r").encode(), not_toml),
            ("Latin-1 comments", lambda text: text.encode("latin-1"), ["lib/shade.h", "toy.glsl"]),
            ("backslashes", lambda text: text.replace("../", "..\\").replace("'data/", "'data\\"), TEXTS),
            ("backslashes in JSON", lambda text: text.replace("/", "\\\\"), ["a.graph.json", "scène/data/a.gltf"]),
        ]:
            with self.subTest(form):
                self.save(str.encode)
                self.save(encode, names)
                self.assertEqual(self.results(), clean)

    def test_upper_case_names(self):
        for name in LONE:
            self.write(name.replace(name.rpartition("/")[2], name.rpartition("/")[2].upper()), TEXTS[name])
            self.kiln("compile", name, "-Ilib", "-o", "a.spv")
            self.kiln("compile", name.upper().replace("SRC/", "src/"), "-Ilib", "-o", "b.spv")
            self.assertEqual((self.dir / "a.spv").read_bytes(), (self.dir / "b.spv").read_bytes())
        clean = self.results()
        (self.dir / "scène/kiln.toml").rename(self.dir / "scène/KILN.TOML")
        (self.dir / "scène/kiln.values.toml").rename(self.dir / "scène/KILN.values.toml")
        self.assertEqual(self.results()[:3], clean[:3])

    def test_other_encodings_are_named(self):
        for name in TEXTS:
            with self.subTest(name):
                for encoding in ("utf-16", "utf-16-be"):
                    self.write(name, TEXTS[name].replace("é", "e").encode(encoding))
                    self.assertIn("UTF-16", self.error(name))
                if name.endswith((".toml", ".json", ".gltf")):
                    self.write(name, TEXTS[name].encode("latin-1"))
                    self.assertIn("UTF-8", self.error(name))
            self.save(str.encode, [name])

    def test_slips_are_named(self):
        for name, old, new, cause in [
            ("scène/kiln.toml", "\n", "\r", "carriage return"),
            ("scène/kiln.toml", "'../toy.glsl'", '"..\\toy.glsl"', "write a path with '/'"),
            ("scène/kiln.toml", "'../lib'", '"..\\lib"', "write a path with '/'"),
            ("scène/kiln.toml", "'../lib'", '"C:\\Users"', "write a path with '/'"),
            ("a.graph.json", "}\n ]", "},\n ]", "no comma after the last item"),
            ("export.json", "]\n}", "],\n}", "no comma after the last item"),
            ("a.graph.json", '"kind"', '// Mine.\n"kind"', ":3: error: this is not JSON"),
            ("export.json", '"type"', '/* Mine. */ "type"', "JSON has no comments"),
        ]:
            with self.subTest(new):
                self.write(name, TEXTS[name].replace(old, new))
                self.assertIn(cause, self.error(name))
            self.save(str.encode, [name])

    def test_baking_a_folder_overlooks_no_shader(self):
        self.write("all/old.glsl", TOY.replace("\n", "\r"))
        self.write("all/LOUD.GLSL", TOY.encode("utf-8-sig"))
        self.kiln("bake", "all", "--no-cache", "-o", "a.kpack")
        listed = self.kiln("reflect", "a.kpack").stdout
        self.assertTrue("old.glsl" in listed and "LOUD.GLSL" in listed, listed)
        for name in ("toy.glsl", "export.json"):
            self.write("all/" + name, TEXTS[name].encode("utf-16"))
            errors = self.kiln("bake", "all", "--no-cache", "-o", "a.kpack", code=1).stderr
            self.assertIn(f"{name}: error: the file is UTF-16", errors)

    def test_an_export_imports_however_it_was_saved(self):
        self.write("mon EXPORT.JSON", TEXTS["export.json"].replace("\n", "\r\n").encode("utf-8-sig"))
        self.kiln("import", "mon EXPORT.JSON", "-o", "mon jouet é")
        self.assertIn(TOY, (self.dir / "mon jouet é/image.glsl").read_text(encoding="utf-8"))


if __name__ == "__main__":
    unittest.main()
