"""The node editor of `kiln live`, under a real mouse and keyboard. usage: graph_editor_test.py KILN"""

import json
import unittest

from PIL import Image, ImageChops
from workspace import WorkspaceTest

STRUCTURE_HEADER, ERROR_OUTLINE = (82, 86, 102), (255, 104, 92)
BLACK, RED, GREEN = (0, 0, 0), (255, 0, 0), (0, 255, 0)
PICTURE, BEAT, CANVAS = (219, 142), (1, 32), (451, 90, 992, 417)
MESH_LIST, CUBE_ITEM, COLOUR_FIELD = (870, 74), (900, 156), (220, 424)

# From a node's top left, in the graph's units.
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


class Editor(WorkspaceTest):
    SCREEN = "1000x520x24"

    def edit(self, text):
        self.write("a.graph.json", text)
        self.live("a.graph.json")
        box = self.until(lambda: self.find(STRUCTURE_HEADER), "the nodes show")
        self.beat, self.zoom = box[:2], (box[2] - box[0] + 1) / 184
        self.until(lambda: self.screen().getpixel(BEAT)[2] == 255, "the picture shows")

    def find(self, colour):
        """The box round what has that colour on the canvas."""
        canvas = self.screen().crop(CANVAS)
        channels = [band.point(lambda v, c=c: 255 * (v == c)) for band, c in zip(canvas.split(), colour, strict=True)]
        box = ImageChops.darker(ImageChops.darker(*channels[:2]), channels[2]).getbbox()
        return box and plus(box[:2], CANVAS) + plus(box[2:], CANVAS)

    def on(self, node, part):
        return plus(node, [round(self.zoom * units) for units in part])

    def send(self, *words):
        """Old ImGui looks at its input once a frame, so each event must last for one."""
        self.xdotool(*words)
        for _ in range(3):
            seen = self.screen().getpixel(BEAT)
            self.until(lambda seen=seen: self.screen().getpixel(BEAT) != seen, "a frame is drawn")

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
        node = (470, 130)
        self.add("Combine XYZ", node)
        self.drag(self.on(node, value(0)), plus(self.on(node, value(0)), (100, 0)))
        self.until_pixel(self.on(node, THUMBNAIL), RED)
        self.drag(self.on(node, OUTPUT), self.on(self.beat, HEADER))
        self.until_pixel(PICTURE, RED)

        self.drag(self.on(node, value(1)), plus(self.on(node, value(1)), (40, 0)))
        self.until_pixel(PICTURE, (255, 102, 0))
        self.press("ctrl+z")
        self.until_pixel(PICTURE, RED)
        self.press("ctrl+z")
        self.until_pixel(PICTURE, BLACK)
        self.press("ctrl+y")
        self.until_pixel(PICTURE, RED)

        self.drag(plus(node, (-8, -12)), plus(node, (30, 30)))
        self.press("ctrl+c")
        self.send("mousemove", 830, 130)
        self.press("ctrl+v")
        self.until_pixel(self.on((830, 130), THUMBNAIL), RED)
        self.assertEqual(list(self.saved()), ["beat", "output"])

        self.press("ctrl+s")
        nodes = self.saved()
        self.assertEqual([node["type"] for node in nodes.values()], ["expression", "output", "combine3", "combine3"])
        self.assertEqual(nodes["combine3"]["inputs"], {"in1": 1})
        self.assertEqual(nodes["beat"]["inputs"], {"colour": "combine3"})
        self.close()

    def test_undoes_in_the_node_tab_and_moves_a_frame_with_its_node(self):
        self.edit(graph())
        self.drag(self.on(self.beat, HEADER), self.on(self.beat, HEADER))
        self.drag(COLOUR_FIELD, plus(COLOUR_FIELD, (60, 0)))
        self.until(lambda: self.screen().getpixel(PICTURE)[0] > 100, "the picture follows the Node tab")
        self.press("ctrl+z")
        self.until_pixel(PICTURE, BLACK)

        self.send("mousemove", 480, 300)
        self.send("key", "ctrl+g")
        self.send("type", "Pulse")
        self.press("Return")
        title = self.on(self.beat, (90, -22))
        self.drag(title, plus(title, (-100, 0)))
        self.press("ctrl+s")
        (frame,) = json.loads((self.dir / "a.graph.json").read_text())["frames"]
        self.assertEqual(frame["title"], "Pulse")
        self.assertLess(frame["at"][0], -100)
        self.assertEqual([node["at"] for node in self.saved().values()], [[frame["at"][0] + 16, 0], [0, 190]])
        self.close()

    def test_a_picture_dropped_on_the_canvas_becomes_a_node_and_is_saved(self):
        Image.new("RGB", (4, 4), GREEN).save(self.dir / "moss é.png")
        self.edit(graph())
        node = (470, 130)
        self.drop(node, "moss é.png")
        self.until_pixel(self.on(node, THUMBNAIL), GREEN)
        self.drag(self.on(node, (184, 62)), self.on(self.beat, HEADER))  # From its output rgb.
        self.until_pixel(PICTURE, GREEN)
        self.press("ctrl+s")
        self.close()
        self.live("a.graph.json")
        self.until_pixel(PICTURE, GREEN)
        self.close()

    def test_shows_a_surface_on_the_chosen_mesh_and_remembers_it(self):
        flatness = "length(fwidth(normal())) < 1e-5 ? vec3(0, 1, 0) : vec3(1, 0, 0)"
        nodes = [
            {"id": "flat", "type": "expression", "formula": flatness},
            {"id": "output", "type": "output", "inputs": {"color": "flat"}},
        ]
        self.write("a.graph.json", json.dumps({"version": 1, "kind": "surface", "nodes": nodes}))
        self.live("a.graph.json")
        self.until_pixel(PICTURE, RED)
        self.until(lambda: self.find(STRUCTURE_HEADER), "the nodes show")
        closed = self.screen().getpixel(CUBE_ITEM)
        self.click_until(MESH_LIST, lambda: self.screen().getpixel(CUBE_ITEM) != closed, "the list opens")
        self.click_until(CUBE_ITEM, lambda: self.screen().getpixel(PICTURE) == GREEN, "a cube shows")
        self.xdotool("keydown", "ctrl+s")
        self.until(lambda: '"preview": "cube"' in (self.dir / "a.graph.json").read_text(), "the choice is saved")
        self.xdotool("keyup", "ctrl+s")
        self.close()
        self.live("a.graph.json")
        self.until_pixel(PICTURE, GREEN)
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

        self.drag(self.on(self.beat, HEADER), plus(self.on(self.beat, HEADER), (-40, 0)))
        theirs = graph([0, 0, 1])
        self.write("a.graph.json", theirs)
        self.press("ctrl+s")
        self.assertIn("has changed on disk", self.log())
        self.assertEqual((self.dir / "a.graph.json").read_text(), theirs)
        self.assertEqual(self.screen().getpixel(PICTURE), GREEN)

        self.send("mousemove", 485, 100, "click", 1)  # Keep mine
        self.ask_to_close()
        self.until(lambda: self.screen().getpixel(PICTURE)[1] < 140, "the question dims the window")
        self.send("mousemove", 390, 282)
        self.xdotool("click", 1)  # Save
        self.assert_exits()
        self.assertEqual(self.saved()["beat"]["inputs"], {"colour": [0, 1, 0]})
        self.assertLess(self.saved()["beat"]["at"][0], -30)


if __name__ == "__main__":
    unittest.main()
