"""The node editor of `kiln live`, under a real mouse and keyboard. usage: graph_editor_test.py KILN"""

import json
import sys
import unittest
from pathlib import Path

from desktop import DesktopTest
from PIL import ImageChops

KILN = Path(sys.argv.pop(1)).resolve()
STRUCTURE_HEADER, ERROR_OUTLINE = (82, 86, 102), (255, 104, 92)
BLACK, RED, GREEN = (0, 0, 0), (255, 0, 0), (0, 255, 0)
PICTURE = (50, 50)

# From a node's top left, at the first zoom.
HEADER, THUMBNAIL, OUTPUT = (90, 12), (50, 74), (184, 42)


def value(row):
    return (128, 130 + 20 * row)


def plus(one, other):
    return (one[0] + other[0], one[1] + other[1])


def graph(colour=0, *more):
    """Its top rows count frames, by which a test knows that the editor has seen an event."""
    formula = "pixel().y < 4 ? vec3(fract(frame() / 64), 0, 1) : colour"
    nodes = [
        {"id": "beat", "type": "expression", "formula": formula, "inputs": {"colour": colour}, "at": [0, 0]},
        {"id": "output", "type": "output", "inputs": {"color": "beat"}, "at": [0, 190]},
        *more,
    ]
    return json.dumps({"version": 1, "kind": "fragment", "nodes": nodes})


class Editor(DesktopTest):
    SCREEN = "1000x520x24"

    def edit(self, text):
        self.write("a.graph.json", text)
        self.start(KILN, "live", "a.graph.json", "--size", "1000x520", KILN_UI_SCALE="1")
        self.beat = self.until(lambda: self.find(STRUCTURE_HEADER), "the nodes show")
        self.until(lambda: self.screen().getpixel((1, 1))[2] == 255, "the picture shows")

    def find(self, colour):
        """The top left of what has that colour on the canvas."""
        canvas = self.screen().crop((345, 70, 1000, 520))
        channels = [band.point(lambda v, c=c: 255 * (v == c)) for band, c in zip(canvas.split(), colour, strict=True)]
        box = ImageChops.darker(ImageChops.darker(*channels[:2]), channels[2]).getbbox()
        return box and plus(box, (345, 70))

    def send(self, *words):
        """Old ImGui looks at its input once a frame, so each event must last for one."""
        self.xdotool(*words)
        for _ in range(3):
            seen = self.screen().getpixel((1, 1))
            self.until(lambda seen=seen: self.screen().getpixel((1, 1)) != seen, "a frame is drawn")

    def press(self, keys):
        self.send("keydown", keys)
        self.send("keyup", keys)

    def drag(self, start, end):
        self.send("mousemove", *start, "mousedown", 1)
        self.send("mousemove", *end, "mouseup", 1)

    def add(self, name, at):
        self.send("mousemove", *at, "click", 3)
        self.send("type", name)
        self.press("Return")

    def saved(self):
        return {node["id"]: node for node in json.loads((self.dir / "a.graph.json").read_text())["nodes"]}

    def test_builds_undoes_and_saves_a_graph(self):
        self.edit(graph())
        self.until_pixel(PICTURE, BLACK)
        node = (360, 100)
        self.add("combine3", node)
        self.drag(plus(node, value(0)), plus(node, plus(value(0), (100, 0))))
        self.until_pixel(plus(node, THUMBNAIL), RED)
        self.drag(plus(node, OUTPUT), plus(self.beat, HEADER))
        self.until_pixel(PICTURE, RED)

        self.drag(plus(node, value(1)), plus(node, plus(value(1), (40, 0))))
        self.until_pixel(PICTURE, (255, 102, 0))
        self.press("ctrl+z")
        self.until_pixel(PICTURE, RED)
        self.press("ctrl+z")
        self.until_pixel(PICTURE, BLACK)
        self.press("ctrl+y")
        self.until_pixel(PICTURE, RED)

        self.drag(plus(node, (-8, -12)), plus(node, (30, 30)))
        self.press("ctrl+c")
        self.send("mousemove", 790, 100)
        self.press("ctrl+v")
        self.until_pixel(plus((790, 100), THUMBNAIL), RED)
        self.assertEqual(list(self.saved()), ["beat", "output"])

        self.press("ctrl+s")
        nodes = self.saved()
        self.assertEqual([node["type"] for node in nodes.values()], ["expression", "output", "combine3", "combine3"])
        self.assertEqual(nodes["combine3"]["inputs"], {"in1": 1})
        self.assertEqual(nodes["beat"]["inputs"], {"colour": "combine3"})
        self.close()

    def test_follows_the_disk_until_there_are_edits_and_then_asks(self):
        self.edit(graph([1, 0, 0]))
        self.until_pixel(PICTURE, RED)
        unknown = {"id": "fur", "type": "fur", "strands": [{"length": 2}], "at": [200, 0]}
        self.write("a.graph.json", graph([0, 1, 0], unknown))
        self.until(lambda: self.find(ERROR_OUTLINE), "the unknown node is marked")
        self.until(lambda: "a.graph.json:1: error: node 'fur'" in self.log(), "its error is printed")
        self.write("a.graph.json", graph([0, 1, 0]))
        self.until_pixel(PICTURE, GREEN)

        self.drag(plus(self.beat, HEADER), plus(self.beat, plus(HEADER, (-40, 0))))
        theirs = graph([0, 0, 1])
        self.write("a.graph.json", theirs)
        self.press("ctrl+s")
        self.assertIn("has changed on disk", self.log())
        self.assertEqual((self.dir / "a.graph.json").read_text(), theirs)
        self.assertEqual(self.screen().getpixel(PICTURE), GREEN)

        self.send("mousemove", 380, 73, "click", 1)  # Keep mine
        self.ask_to_close()
        self.until(lambda: self.screen().getpixel(PICTURE)[1] < 140, "the question dims the window")
        self.send("mousemove", 390, 282)
        self.xdotool("click", 1)  # Save
        self.assert_exits()
        self.assertEqual(self.saved()["beat"]["inputs"], {"colour": [0, 1, 0]})
        self.assertEqual(self.saved()["beat"]["at"], [-40, 0])


if __name__ == "__main__":
    unittest.main()
