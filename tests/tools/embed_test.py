"""The embedding sample, a host that links the loader. usage: embed_test.py SAMPLE ENGINE_LIBRARY"""

import subprocess
import sys
import unittest
from pathlib import Path

from desktop import DesktopTest, with_validation

SAMPLE, ENGINE = Path(sys.argv.pop(1)).resolve(), sys.argv.pop(1)

SHADER = """#version 450
layout(location = 0) out vec4 colour;
layout(binding = {binding}) uniform Frame {{
  vec2 resolution;
  float time;
  float green;  // @default(0.6)
}};
void main() {{ colour = vec4({red}, green, resolution.x / 5000.0, 1.0); }}
"""


class Embedding(DesktopTest):
    def test_reloads_in_the_hosts_render_pass_and_keeps_to_its_layout(self):
        place = (20, 500)
        self.write("a.frag", SHADER.format(binding=0, red="0.2"))
        self.start(SAMPLE, "a.frag", **with_validation())
        self.until_pixel(place, (51, 153, 51))
        self.assertIn("khronos_validation", Path(f"/proc/{self.program.pid}/maps").read_text(encoding="utf-8"))
        self.assertLess(sum(self.screen().getpixel((900, 560))), 100, "the inspector covers the right side")

        self.write("a.frag", SHADER.format(binding=0, red="0.8"))
        self.until_pixel(place, (204, 153, 51))
        self.write("a.frag", SHADER.format(binding=3, red="0.0"))
        self.until(lambda: "binding 3" in self.log(), "the edit is refused")
        self.assertEqual(self.screen().getpixel(place), (204, 153, 51))
        self.write("a.frag", SHADER.format(binding=0, red="sqrt(green * green)"))
        self.until_pixel(place, (153, 153, 51))
        self.close()
        self.assertEqual(len(self.log().splitlines()), 1, self.log())

    def test_the_engine_neither_defines_nor_imports_a_vulkan_symbol(self):
        listing = subprocess.run(["nm", "--portability", ENGINE], capture_output=True, text=True, check=True).stdout
        symbols = [line.split()[0] for line in listing.splitlines() if line]
        self.assertTrue(any("Runtime" in symbol for symbol in symbols))
        self.assertEqual([symbol for symbol in symbols if symbol.startswith(("vk", "volk"))], [])


if __name__ == "__main__":
    unittest.main()
