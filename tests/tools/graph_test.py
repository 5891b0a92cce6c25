"""Graphs through the commands, and `kiln new`. usage: graph_test.py KILN"""

import json
import unittest

from kiln_case import KilnCase
from PIL import Image, ImageChops

GEOMETRY = """#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 colour;
layout(location = 0) out vec4 result;
layout(binding = 0) uniform Frame { vec3 camera_position; };
void main() {
  vec3 n = normalize(normal);
  vec3 t = normalize(cross(vec3(0, 1, 0), n));
  vec3 parts[] = {position, n, vec3(uv, 0), colour.rgb, normalize(position - camera_position), t, cross(n, t)};
  result = vec4(0.5 + 0.4 * parts[int(gl_FragCoord.x) % 7], 1);
}
"""

GEOMETRY_FORMULA = (
    "i = mod(pixel().x + 0.5, 7); 0.5 + 0.4 * (i < 1 ? position() : i < 2 ? normal() : i < 3 ? vec3(texcoord(), 0) : "
    "i < 4 ? geomcolor().rgb : i < 5 ? viewdirection() : i < 6 ? tangent() : bitangent())"
)


def graph(kind, *nodes):
    output = {"id": "output", "type": "output", "inputs": {"color": nodes[-1]["id"]}}
    return json.dumps({"version": 1, "kind": kind, "nodes": [*nodes, output]}, indent=1)


class Graphs(KilnCase):
    def render(self, name, *flags, size="8x8"):
        self.kiln("render", name, "-o", "out.png", "--size", size, *flags)
        with Image.open(self.dir / "out.png") as picture:
            return picture.convert("RGB")

    def test_a_surface_gets_the_mesh_as_glsl_does(self):
        self.write("a.frag", GEOMETRY)
        self.write("a.graph.json", graph("surface", {"id": "all", "type": "expression", "formula": GEOMETRY_FORMULA}))
        self.write("kiln.toml", 'version = 1\n[[passes]]\nfragment = "a.frag"\nmesh = "sphere"\ncull = "back"')
        middle = (20, 26, 44, 44)
        difference = ImageChops.difference(
            *(self.render(name, size="64x64").crop(middle) for name in (".", "a.graph.json"))
        )
        self.assertLess(max(most for _, most in difference.getextrema()), 10)

    def test_defaults_switches_and_reflection(self):
        tint = {"id": "tint", "type": "parameter", "as": "color3", "inputs": {"value": [1, 0.2, 0]}}
        self.write(
            "A.Graph.JSON",
            graph("fragment", tint, {"id": "DARK", "type": "static_switch", "inputs": {"off": "tint", "on": 0}}),
        )
        self.assertEqual(self.render("A.Graph.JSON").getpixel((0, 0)), (255, 51, 0))
        self.assertEqual(self.render("A.Graph.JSON", "-DDARK").getpixel((0, 0)), (0, 0, 0))
        self.assertIn('"tint"', self.kiln("reflect", "A.Graph.JSON", "--json").stdout)
        self.kiln("compile", "A.Graph.JSON", "-O", "--target-env=vulkan1.0", "-o", "a.spv")
        self.kiln("check", "a.spv", "--target-env=vulkan1.0")

    def test_a_link_with_no_port_takes_out(self):
        formula = {"id": "ring", "type": "expression", "formula": "outer = 0.7; inner = 0.5; outer - inner"}
        self.write("a.graph.json", graph("fragment", formula))
        self.assertEqual(self.render("a.graph.json").getpixel((0, 0)), (51, 51, 51))

    def test_a_sweep_reaches_each_switch(self):
        self.write("a.graph.json", graph("fragment", {"id": "LIT", "type": "static_switch", "inputs": {"on": 1}}))
        self.write("kiln.toml", 'version = 1\n[[tests]]\nname = "a"\nshader = "a.graph.json"\nsweep = "variants"\n')
        done = self.kiln("test", ".", code=1)
        self.assertIn("LIT=1", done.stdout + done.stderr)

    def test_an_error_names_the_node_and_its_line(self):
        self.write("a.graph.json", graph("fragment", {"id": "wave", "type": "sine"}))
        for command in ("compile", "render"):
            done = self.kiln(command, "a.graph.json", "-o", "out.png", code=1)
            self.assertRegex(done.stderr, r"^a\.graph\.json:5: error: node 'wave' \(sine\): [^\n]*\n$")

    def test_every_template_draws_something(self):
        for words in [
            "a.frag",
            "a.comp",
            "b/a.glsl",
            "graph a",
            "surface b",
            "compute-graph c.graph.json",
            "subgraph d",
            "demo",
        ]:
            with self.subTest(words):
                made = self.kiln("new", *words.split()).stdout.splitlines()
                self.assertNotEqual(self.render(made[-1], size="16x16").getextrema(), ((0, 0),) * 3)

    def test_new_replaces_nothing_and_explains_misuse(self):
        mine = self.write("demo/lit.frag", "mine")
        self.assertIn("lit.frag: error: it exists", self.kiln("new", "scene", "demo", code=1).stderr)
        self.assertEqual(([path.name for path in mine.parent.iterdir()], mine.read_text()), (["lit.frag"], "mine"))
        self.assertIn("did you mean 'graph'", self.kiln("new", "grpah", "a", code=2).stderr)
        for words in ("graph", "graph a.frag", "a.txt", "a.frag_", "scene a b"):
            self.kiln("new", *words.split(), code=2)


if __name__ == "__main__":
    unittest.main()
