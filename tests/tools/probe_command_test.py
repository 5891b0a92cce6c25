"""The probe in the terminal, and the NaNs of `kiln test`. usage: probe_command_test.py KILN"""

import re
import unittest

from kiln_case import KilnCase

VERTICES = """#version 450
layout(location = 0) flat out int layer;
layout(location = 1) out float shade;
void main() {
  layer = gl_InstanceIndex;
  shade = SHADE;
  gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, 0.9 - layer / 4096.0, 1);
}
"""
FRAGMENTS = """#version 450
layout(location = 0) flat in int layer;
layout(location = 1) in float shade;
layout(location = 0) out vec4 colour;
void main() {
  float root = sqrt(layer == BAD ? -shade : shade);
  colour = vec4(layer, root, 0, 1);
}
"""
STEP = """#version 450
layout(binding = 0) buffer State { float level; };
layout(push_constant) uniform Frame { int frame; };
void main() {
  float gain = sqrt(2.5 - frame);
  level += gain;
}
"""
SHOW = """#version 450
layout(binding = 0) readonly buffer State { float level; };
layout(location = 0) out vec4 colour;
void main() { colour = vec4(level); }
"""


class Layers(KilnCase):
    def write_layers(self, count, bad=-1, shade="1.0"):
        self.write("a.vert", VERTICES.replace("SHADE", shade))
        self.write("a.frag", FRAGMENTS.replace("BAD", str(bad)))
        draw = f"vertex = 'a.vert'\nfragment = 'a.frag'\nvertices = 3\ninstances = {count}\ndepth = true"
        self.write("kiln.toml", f"version = 1\n[[passes]]\n{draw}\n[[tests]]\nname = 'a'\nsize = [2, 2]\n")

    def render(self, *flags, code=0):
        done = self.kiln("render", ".", "--size", "4x4", *flags, code=code)
        return done.stdout + done.stderr

    def test_a_long_list_is_shortened_around_the_chosen_fragment(self):
        self.write_layers(3000)
        printed = self.render("--probe", "1,2,1500")
        self.assertIn("a.frag:7: colour = (1499, 1, 0, 1)", printed)
        self.assertRegex(printed, r"> 1500  hidden(.*\n)+  3000  seen")
        self.assertLess(printed.count("\n"), 30)

    def test_a_number_past_the_last_fragment_is_refused(self):
        self.write_layers(3)
        self.assertIn("there is no number 4", self.render("--probe", "1,2,4", code=1))

    def test_a_pass_says_when_its_pixels_are_not_the_pictures(self):
        self.write("a.frag", "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = gl_FragCoord; }\n")
        passes = "passes = [{ name = 'big', fragment = 'a.frag', targets = 'big' }, { fragment = 'a.frag' }]"
        self.write("kiln.toml", f"version = 1\nimages.big.scale = 2\n{passes}\n")
        self.assertRegex(self.render("--pass", "big", "--probe", "6,1"), r"draws 8x8 pixels.*\n(.*\n)*.*c = \(6.5, 1.5")
        self.assertNotIn("draws", self.render("--probe", "1,1"))
        self.write(
            "kiln.toml", "version = 1\nimages.big.scale = 2\npasses = [{ fragment = 'a.frag', targets = 'big' }]\n"
        )
        self.assertIn("draws 8x8 pixels", self.render("--probe", "1,1"))

    def test_the_place_of_a_hidden_nan_can_be_typed_back(self):
        self.write_layers(40, bad=17)
        place = re.search(r"a.frag:6: a NaN .* as at (\S+)", self.render("--probe", "1,2"))[1]
        self.assertIn("a.frag:6: root = NaN", self.render("--probe", place))

    def test_a_vertex_of_an_instance_is_probed(self):
        self.write_layers(5, shade="gl_VertexIndex + 0.5 * layer")
        self.assertIn("a.vert:6: shade = 3.5", self.render("--probe-vertex", "2,3"))

    def test_finite_names_a_line_of_the_vertex_shader(self):
        self.write_layers(1, shade="log(-1.0 - gl_VertexIndex)")
        self.assertRegex(self.kiln("test", code=1).stderr, r"a.vert:6: note: a NaN begins here, at vertex \d")


class Finite(KilnCase):
    def test_the_first_line_is_named_and_not_those_that_pass_its_nan_on(self):
        self.write("step.comp", STEP)
        self.write("show.frag", SHOW)
        passes = "passes = [{ compute = 'step.comp', threads = 1 }, { fragment = 'show.frag' }]"
        test = "[[tests]]\nname = 'a'\nsize = [2, 2]\nframes = 6\n"
        self.write("kiln.toml", f"version = 1\nbake.optimize = true\n{passes}\n[buffers.State]\n{test}")
        notes = re.findall(r"(\w+\.\w+:\d+): note: a NaN begins here.* in frame (\d)", self.kiln("test", code=1).stderr)
        self.assertEqual(notes, [("step.comp:5", "3")])


if __name__ == "__main__":
    unittest.main()
