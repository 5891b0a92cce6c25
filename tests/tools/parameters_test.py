"""Tags and chosen textures through the commands. usage: parameters_test.py KILN"""

import json
import struct
import unittest

from kiln_case import KilnCase, png
from PIL import Image

SHADER = """#version 450
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform Look {{
  {member}
}};
void main() {{ colour = vec4(1); }}
"""
SAMPLES = """#version 450
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D map;
void main() { colour = texture(map, vec2(0)); }
"""
SHADING = "int mode;  // Shading. @default(wire) @enum(back = -1, flat, smooth normals, wire = 7, dots)"
SHADING_HINT = {
    "name": "Look.mode",
    "widget": "enum",
    "default": [7],
    "enumerators": [
        {"name": name, "value": value}
        for name, value in (("back", -1), ("flat", 0), ("smooth normals", 1), ("wire", 7), ("dots", 8))
    ],
    "description": "Shading.",
}


class Tags(KilnCase):
    def reflect(self, member, *words):
        self.write("a.frag", SHADER.format(member=member))
        return self.kiln("reflect", "a.frag", *words)

    def test_an_enum_counts_as_in_c_and_its_default_may_be_a_name(self):
        done = self.reflect(SHADING, "--json")
        self.assertEqual((json.loads(done.stdout)["parameters"], done.stderr), ([SHADING_HINT], ""))

    def test_the_table_lists_them(self):
        table = self.reflect("vec3 sun;  // @direction @default(0, 1, 0)\nuint mode;  // @enum(a, b)").stdout
        self.assertRegex(table, r"Look.sun +direction +0, 1, 0\n +Look.mode +enum +a = 0, b = 1\n")

    def test_misuse_gets_a_warning_at_its_line(self):
        for member, message in (
            ("int a; // @enum", "@enum takes names"),
            ("int a; // @enum(x, , y)", "@enum takes names"),
            ("int a; // @enum(x = 0.5)", "@enum takes names"),
            ("int a; // @enum(x, x)", "names 'x' twice"),
            ("int a; // @enum(x = 1e10)", "does not fit 32 bits"),
            ("uint a; // @enum(x = -1)", "gives 'x' the value -1, and the type of 'a' is uint"),
            ("ivec2 a; // @enum(x)", "@enum goes on an int, a uint or a float"),
            ("mat2 a; // @direction", "@direction goes on a vec2, a vec3 or a vec4, and the type of 'a' is mat2"),
            ("ivec3 a; // @direction", "@direction goes on"),
            ("vec3 a; // @directon", "did you mean '@direction'"),
            ("int a; // @enum(flat, wire) @default(wired)", "@enum has no 'wired'; did you mean 'wire'"),
        ):
            with self.subTest(member):
                self.assertRegex(self.reflect(member).stderr, f"a.frag:4:.*warning: .*{message}")

    def test_a_graphs_parameter_takes_them_in_its_description(self):
        nodes = [
            {"id": "mode", "type": "parameter", "description": "Shape. @enum(ring, star)", "inputs": {"value": 1}},
            {"id": "sun", "type": "parameter", "description": "@enum(up)", "inputs": {"value": [0, 1, 0]}},
            {"id": "output", "type": "output", "inputs": {"color": "sun", "alpha": "mode"}},
        ]
        self.write("a.graph.json", json.dumps({"version": 1, "kind": "fragment", "nodes": nodes}))
        done = self.kiln("reflect", "a.graph.json")
        self.assertRegex(done.stdout, r"mode +enum +1 +ring = 0, star = 1 +Shape.\n")
        self.assertIn("warning: in the description of 'sun': @enum goes on an int, a uint or a float", done.stderr)

    def test_a_pack_carries_them_and_is_of_version_2_only_then(self):
        for member, version in ((SHADING, 2), ("vec2 a; // @direction", 2), ("vec3 a; // @colour", 1)):
            with self.subTest(member):
                hints = json.loads(self.reflect(member, "--json").stdout)["parameters"]
                self.kiln("bake", "a.frag", "-o", "a.kpack", "--cache", "cache")
                self.assertEqual(struct.unpack_from("<I", (self.dir / "a.kpack").read_bytes(), 8), (version,))
                packed = self.kiln("reflect", "a.kpack", "--shader", "a.frag", "--json").stdout
                self.assertEqual(json.loads(packed)["parameters"], hints)


class SavedTextures(KilnCase):
    def setUp(self):
        super().setUp()
        self.write("art/teal.png", png([[(0, 102, 153, 255)]]))
        self.write("shaders/a.frag", SAMPLES)
        self.write("shaders/a.frag.values.toml", "version = 2\n[textures.main]\nmap = '../art/teal.png'\n")

    def test_render_draws_with_them(self):
        self.kiln("render", "shaders/a.frag", "-o", "out.png", "--size", "1x1")
        with Image.open(self.dir / "out.png") as picture:
            self.assertEqual(picture.getpixel((0, 0)), (0, 102, 153, 255))

    def test_a_test_draws_with_them_and_says_so(self):
        test = "name = 'a', shader = 'shaders/a.frag', pixels = [{ at = [0, 0], value = [0, 0.4, 0.6, 1] }]"
        self.write("kiln.toml", f"version = 1\ntests = [{{ {test} }}]\n")
        self.assertIn("took a saved texture: map = ../art/teal.png", self.kiln("test").stdout)

    def test_one_that_is_missing_fails_a_render(self):
        (self.dir / "art/teal.png").unlink()
        errors = self.kiln("render", "shaders/a.frag", "-o", "out.png", code=1).stderr
        self.assertRegex(errors, r"a.frag.values.toml:3: error: .*'map': there is no file '.*teal.png'")
        self.assertFalse((self.dir / "out.png").exists())

    def test_a_render_never_replaces_one(self):
        self.kiln("render", "shaders/a.frag", "-o", "art/teal.png", code=2)


if __name__ == "__main__":
    unittest.main()
