"""Unsaved work outlives a signal, and is offered back. usage: recovery_test.py KILN"""

import json
import os
import signal
import unittest

from desktop import PATIENCE
from workspace import FIRST_SETTING, PICTURE, WorkspaceTest

RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)

# Places in the default layout of a 1000x520 window.
RESTORE, DISCARD = (388, 292), (500, 292)


def shader(colour):
    return f"""#version 450
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform Look {{
  bool green;  // @toggle
}};
void main() {{ colour = vec4({colour}, 1) + vec4(0, green, 0, 0); }}
"""


def graph(colour):
    node = {"id": "output", "type": "output", "inputs": {"color": colour}, "at": [0, 0]}
    return json.dumps({"version": 1, "kind": "fragment", "nodes": [node]})


class Recovery(WorkspaceTest):
    def read(self, name):
        return (self.dir / name).read_text(encoding="utf-8")

    def kept(self):
        return sorted(path.name for path in self.dir.glob("*.unsaved"))

    def leave(self, name, text, base):
        self.write(name + ".unsaved", text)
        self.write(name + ".unsaved.base", base)

    def answer(self, button):
        self.until(lambda: "an earlier run" in self.log(), "the edits are offered")
        before = self.kept()
        self.click_until(button, lambda: self.kept() != before, "the answer is taken")

    def stop(self, number):
        # Wine passes on only SIGINT, as Ctrl+C, and only the lowest byte of STATUS_CONTROL_C_EXIT.
        sent, code = (signal.SIGINT, 0x3A) if "KILN_WINE" in os.environ else (number, -number)
        self.program.send_signal(sent)
        self.assertEqual(self.program.wait(PATIENCE), code, self.log())

    def test_values_come_back_after_a_signal(self):
        self.write("a.frag", shader("1, 0, 0"))
        self.live("a.frag")
        self.until_pixel(PICTURE, RED)
        self.click_until(FIRST_SETTING, lambda: self.screen().getpixel(PICTURE) == YELLOW, "the toggle is on")
        self.stop(signal.SIGINT)
        self.assertEqual(self.kept(), ["a.frag.values.toml.unsaved"])
        self.live("a.frag")
        self.answer(RESTORE)
        self.until_pixel(PICTURE, YELLOW)
        self.assertFalse((self.dir / "a.frag.values.toml").exists())

    def test_restored_code_is_unsaved_and_is_kept_again_beside_an_older_copy(self):
        self.write("a.frag", shader("1, 0, 0"))
        self.write("a.frag.unsaved", "older")
        self.write("a.frag.2.unsaved", shader("0, 0, 1"))
        self.live("a.frag")
        self.answer(RESTORE)
        self.until_pixel(PICTURE, BLUE)
        self.xdotool("windowminimize", "--sync", self.window)
        self.stop(signal.SIGHUP)
        texts = [self.read(name) for name in ("a.frag", "a.frag.unsaved", "a.frag.2.unsaved")]
        self.assertEqual(texts, [shader("1, 0, 0"), "older", shader("0, 0, 1")])

    def test_a_source_that_changed_meanwhile_is_not_saved_over(self):
        self.write("a.frag", shader("0, 1, 0"))
        self.leave("a.frag", shader("0, 0, 1"), base=shader("1, 0, 0"))
        self.live("a.frag")
        self.answer(RESTORE)
        self.until_pixel(PICTURE, BLUE)
        self.xdotool("key", "ctrl+s")
        self.until(lambda: "has changed on disk" in self.log(), "saving is refused")
        self.assertEqual(self.read("a.frag"), shader("0, 1, 0"))

    def test_a_graph_is_kept_restored_and_saved(self):
        self.write("a.graph.json", graph([1, 0, 0, 1]))
        self.leave("a.graph.json", graph([0, 0, 1, 1]), base=graph([1, 0, 0, 1]))
        for last in (False, True):
            self.live("a.graph.json")
            self.answer(RESTORE)
            self.until_pixel(PICTURE, BLUE)
            if not last:
                self.stop(signal.SIGTERM)
        self.xdotool("key", "ctrl+s")
        self.until(lambda: json.loads(self.read("a.graph.json"))["nodes"][0]["inputs"]["color"][2] == 1, "it is saved")
        self.close()

    def test_discarding_leaves_only_the_source(self):
        self.write("a.frag", shader("0, 1, 0"))
        self.leave("a.frag", shader("0, 0, 1"), base=shader("0, 1, 0"))
        self.live("a.frag")
        self.answer(DISCARD)
        self.until_pixel(PICTURE, GREEN)
        self.stop(signal.SIGTERM)
        self.assertEqual([path.name for path in self.dir.glob("a.*")], ["a.frag"])


if __name__ == "__main__":
    unittest.main()
