"""The probe in `kiln live`, driven by the mouse. usage: probe_window_test.py KILN"""

import unittest

from workspace import CODE, PROBE_TEXT, WorkspaceTest

VERTICES = """#version 450
layout(location = 0) flat out int layer;
void main() {
  layer = gl_InstanceIndex;
  gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, 0.9 - 0.1 * layer, 1);
}
"""
FRAGMENTS = """#version 450
layout(location = 0) flat in int layer;
layout(location = 0) out vec4 colour;
void main() {
  vec3 tint = vec3(1 - layer, layer, 1 - layer);
  colour = vec4(tint.g, 0, 0, 1);
}
"""
SCENE = "version = 1\n[[passes]]\nvertex = 'a.vert'\nfragment = 'a.frag'\nvertices = 3\ninstances = 2\ndepth = true\n"
RED, GREEN, MAGENTA = (255, 0, 0), (0, 255, 0), (255, 0, 255)
FIRST_FRAGMENT = (100, 374)


class ProbeWindow(WorkspaceTest):
    def test_a_fragment_is_chosen_and_a_value_is_shown_over_the_picture(self):
        for name, text in (("a.vert", VERTICES), ("a.frag", FRAGMENTS), ("kiln.toml", SCENE)):
            self.write(name, text)
        self.live(".")
        self.until_picture(RED)
        self.open_tab("Probe")
        self.click_until((100, 100), lambda: self.has(CODE, PROBE_TEXT), "values show in the code")
        self.until(lambda: self.has(CODE, GREEN, 2), "the seen fragment's tint has a swatch")
        self.click_until(FIRST_FRAGMENT, lambda: self.has(CODE, MAGENTA, 2), "the hidden fragment's has one")
        self.click(self.place_of(MAGENTA), button=3)
        self.until_picture(GREEN)
        self.close()

    def place_of(self, colour):
        code = self.screen().crop(CODE)
        at = list(code.getdata()).index(colour)
        return CODE[0] + at % code.width + 3, CODE[1] + at // code.width + 3


if __name__ == "__main__":
    unittest.main()
