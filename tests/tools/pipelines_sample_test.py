"""The sample that builds its own pipelines. usage: pipelines_sample_test.py SAMPLE DEVICE_TRACES_RAYS"""

import math
import shutil
import sys
import unittest
from pathlib import Path

from desktop import DesktopTest, with_validation

SAMPLE, TRACES_RAYS = Path(sys.argv.pop(1)).resolve(), sys.argv.pop(1) == "1"
SHADERS = Path(__file__).parents[2] / "samples/pipelines/shaders"

# Pixels of the window. The floor's centre is at (300, 300), and its edges are 300 from there.
IN_THE_OPEN = (300, 135)
ON_A_PILLAR = (180, 300)
BEHIND_A_PILLAR = (135, 300)


def floor_colour(pixel, shadow=0.0):
    """With the lamp at the centre."""
    glow = (1 - shadow) / (1 + 2.5 * (math.dist(pixel, (300, 300)) / 300) ** 2)
    return tuple(round(255 * (ambient + lamp * glow)) for ambient, lamp in ((0.04, 1), (0.06, 0.75), (0.12, 0.4)))


class PipelinesSample(DesktopTest):
    def edit(self, name, old, new):
        text = (self.dir / name).read_text(encoding="utf-8")
        self.assertIn(old, text)
        self.write(name, text.replace(old, new))

    def until_shadow(self, depth):
        self.until_pixel(BEHIND_A_PILLAR, floor_colour(BEHIND_A_PILLAR, depth if TRACES_RAYS else 0))

    def test_every_pass_draws_and_follows_edits(self):
        shutil.copytree(SHADERS, self.dir, dirs_exist_ok=True)
        self.edit("scene.glsl", "return 0.12 *", "return 0.0 *")
        self.start(SAMPLE, ".", **with_validation())
        self.until_pixel(IN_THE_OPEN, floor_colour(IN_THE_OPEN))
        self.until_pixel(ON_A_PILLAR, (47, 109, 141))
        self.until_shadow(0.85)
        self.assertIn("khronos_validation", Path(f"/proc/{self.program.pid}/maps").read_text(encoding="utf-8"))

        self.edit("shadow.rgen", "shadow = 0.85", "shadow = 0.4")
        self.until_shadow(0.4)
        self.edit("shadow.rgen", "= shadow;", "= shadow * shadow;")
        self.until_shadow(0.16)

        self.edit("pillar.frag", "* facing", "* misspelt")
        self.until(lambda: "misspelt" in self.log(), "the error is reported")
        self.until_pixel(ON_A_PILLAR, (47, 109, 141))
        self.edit("pillar.frag", "* misspelt", "* ceil(facing)")
        self.until_pixel(ON_A_PILLAR, (77, 179, 230))
        self.close()
        self.assertEqual([line for line in self.log().splitlines() if "pillar.frag" not in line], [])


if __name__ == "__main__":
    unittest.main()
