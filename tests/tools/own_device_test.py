"""The device of `render`, `live` and `test` has the shader extensions that lavapipe offers."""

import unittest

from kiln_case import KilnCase
from run_cases import read_png

SCENE = """version = 1
buffers.Total = {}
[[passes]]
compute = "add.comp"
threads = [4, 1, 1]
[[passes]]
fragment = "show.frag"
"""


class OwnDevice(KilnCase):
    def first_pixel(self, subject):
        self.kiln("render", subject, "-o", "out.png", "--size=2x2")
        return tuple(read_png(self.dir / "out.png")[0][0])

    def test_float_atomics_add_up(self):
        block = "layout(binding = 0) buffer Total { float total; };"
        self.write(
            "add.comp",
            "#version 460\n#extension GL_EXT_shader_atomic_float : require\n"
            f"layout(local_size_x = 4) in; {block} void main() {{ atomicAdd(total, 0.5); }}",
        )
        self.write(
            "show.frag",
            f"#version 460\n{block} layout(location = 0) out vec4 c; void main() {{ c = vec4(total == 2, 0, 0, 1); }}",
        )
        self.write("kiln.toml", SCENE)
        self.assertEqual(self.first_pixel("."), (255, 0, 0, 255))

    def test_the_shader_clock_can_be_read(self):
        self.write(
            "clock.frag",
            "#version 460\n#extension GL_ARB_shader_clock : require\nlayout(location = 0) out vec4 c;"
            "void main() { c = vec4(0, clock2x32ARB() != uvec2(0), 0, 1); }",
        )
        self.assertEqual(self.first_pixel("clock.frag"), (0, 255, 0, 255))


if __name__ == "__main__":
    unittest.main()
