"""What a scene says must reach its shaders. usage: scene_mistakes_test.py KILN"""

import json
import unittest

from kiln_case import KilnCase, png
from PIL import Image

PASS = "[[passes]]\nfragment = 'a'\n"
SHADER = "[shaders.a]\nfile = 'a.frag'\nvariants = { QUALITY = [1, 2], FOG = { optional = true } }\n"
TEST = "[[tests]]\nname = 'look'\nsize = [2, 2]\nfinite = true\n"
IMAGES = "[images.reds]\nfile = 'red.png'\n[images.greens]\nfile = 'green.png'\n"
LOOK = """
#include "guarded.glsl"
#ifdef FOG
#include "fog.glsl"
#endif
// float commented;
layout(binding = 0) uniform sampler2D reds;
layout(constant_id = 0) const int steps = 1;
"""


def fragment(declarations, colour):
    head = "#version 450\nlayout(location = 0) out vec4 colour;\n"
    return f"{head}{declarations}\nvoid main() {{ float local; colour = {colour}; }}\n"


class SceneCase(KilnCase):
    def setUp(self):
        super().setUp()
        self.write("red.png", png([[(255, 0, 0, 255)]]))
        self.write("green.png", png([[(0, 255, 0, 255)]]))

    def render(self, scene, code=0):
        self.write("kiln.toml", "version = 1\n" + scene)
        return self.kiln("render", ".", "-o", "out.png", "--size", "2x2", code=code).stderr

    def assert_draws(self, scene, colour):
        self.assertEqual(self.render(scene), "")
        with Image.open(self.dir / "out.png") as picture:
            self.assertEqual(picture.getpixel((0, 0))[:3], colour)

    def assert_refused(self, scene, message):
        self.assertIn(message, self.render(scene + TEST, code=1))
        self.assertFalse((self.dir / "out.png").exists())


class Names(SceneCase):
    def setUp(self):
        super().setUp()
        self.write("a.frag", fragment(LOOK, "texture(reds, vec2(0)) * gain"))
        block = "layout(push_constant) uniform Look { vec3 tint; float gain; float weights[2]; float taps[QUALITY]; };"
        self.write("guarded.glsl", f"#ifndef GUARD\n#define GUARD\n{block}\n#endif\n")
        self.write("fog.glsl", "layout(binding = 1) uniform Fog { float density; };\nuniform sampler2D noise;\n")

    def test_a_mistake_fails_a_render_and_a_test(self):
        for text, message in (
            ("[parameters]\ngian = 2\n", "did you mean 'gain'?"),
            ("[parameters]\ntint = [1, 0]\n", "takes 3 numbers, and is given 2"),
            ("[parameters]\nweights = [1, 0]\n", 'such as "weights[0]"'),
            ("bind.red = 'greens'\n", "did you mean 'reds'?"),
            ("[images.wood]\nfile = 'wood.png'\noptional = true\n", "there is no file"),
        ):
            with self.subTest(text):
                self.assert_refused(SHADER + IMAGES + PASS + text, message)
                done = self.kiln("test", code=1)
                self.assertIn(message, done.stdout + done.stderr)

    def test_a_tests_parameter_is_blamed_on_the_tests_own_file(self):
        self.write("sky.toml", "version = 1\n" + SHADER + IMAGES + PASS)
        self.write("kiln.toml", "version = 1\n" + TEST + "scene = 'sky.toml'\nparameters.weights = [1, 0]\n")
        done = self.kiln("test", code=1)
        self.assertIn("kiln.toml:7: error: 'weights' is an array", done.stdout + done.stderr)

    def test_only_a_declaration_makes_a_name_valid(self):
        names = ("commented", "local", "noise", "weights[2]")
        lines = "".join(f"parameters.'{name}' = 1\n" for name in names) + "bind.'reds[1]' = 'greens'\n"
        said = self.render(SHADER + IMAGES + PASS + lines, code=1)
        for name in (*names, "reds[1]"):
            self.assertIn(f"named '{name}'", said)

    def test_a_manifest_without_passes_says_how_to_see_a_shader(self):
        self.assertIn("name its file", self.render(SHADER, code=1))

    def test_a_define_must_name_an_axis_rightly(self):
        self.assert_refused(SHADER + IMAGES + PASS + "defines.QUALTY = 2\n", "did you mean 'QUALITY'?")
        self.assert_refused(SHADER + IMAGES + PASS + "defines.QUALITY = 3\n", 'no variant in which QUALITY is "3"')

    def test_saved_values_are_held_to_the_same(self):
        self.write("kiln.values.toml", "version = 1\npasses.a.gian = 1\nconstants.a.step = 2\n")
        said = self.render(SHADER + IMAGES + PASS, code=1)
        self.assertIn("kiln.values.toml:2: error: no uniform", said)
        self.assertIn("did you mean 'steps'?", said)

    def test_a_name_of_another_variant_is_no_mistake(self):
        self.write("kiln.values.toml", "version = 1\npasses.a.density = 1\n")
        lines = "parameters = { gain = 1, density = 2, 'taps[1]' = 1 }\nbind.noise = 'greens'\ndefines.SPARE = 1\n"
        self.assert_draws(SHADER + IMAGES + PASS + lines, (255, 0, 0))

    def test_a_name_that_the_optimizer_drops_is_no_mistake(self):
        idle = "layout(binding = 0) uniform sampler2D idle;\nlayout(binding = 1) uniform Spare { float spare; } s;"
        self.write("b.frag", fragment(idle, "vec4(1)"))
        self.write("c.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }")
        first = "[[passes]]\nfragment = 'b.frag'\nbind.idle = 'reds'\nparameters.'s.spare' = 1\n"
        self.render(IMAGES + first + "[[passes]]\nfragment = 'c.glsl'\nbind.iChannel1 = 'reds'\n")
        self.kiln("render", ".", "-O", "-o", "out.png", "--size", "2x2")

    def test_a_scene_parameter_need_not_fit_a_pass_that_has_its_own(self):
        scene = "parameters.gain = [1, 2]\n" + SHADER + IMAGES + PASS + "parameters.gain = 1\n"
        self.assert_draws(scene, (255, 0, 0))

    def test_a_scene_parameter_may_be_for_a_shader_in_no_pass(self):
        self.write("b.frag", fragment("layout(push_constant) uniform B { float other; };", "vec4(other)"))
        head = "parameters = { gain = 1, other = 1 }\n[shaders.b]\nfile = 'b.frag'\n"
        self.assert_draws(head + SHADER + IMAGES + PASS, (255, 0, 0))

    def test_an_export_renders_without_its_media_and_fails_a_test(self):
        code = "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }"
        wood = {"channel": 0, "type": "texture", "filepath": "/media/wood.jpg"}
        self.write("toy.json", json.dumps({"renderpass": [{"type": "image", "code": code, "inputs": [wood]}]}))
        self.assertIn("stand-in", self.kiln("render", "toy.json", "-o", "out.png", "--size", "2x2").stderr)
        self.write("kiln.toml", "version = 1\n" + TEST + "scene = 'toy.json'\n")
        done = self.kiln("test", code=1)
        self.assertIn("wood.jpg", done.stdout + done.stderr)


class SharedBindings(SceneCase):
    ONE_PASS = "[[passes]]\nfragment = 'a.frag'\n"
    TWO_STAGES = ONE_PASS + "vertex = 'a.vert'\nvertices = 3\n"

    def two_samplers(self):
        samplers = "layout(binding = 0) uniform sampler2D reds;\nlayout(binding = 0) uniform sampler2D greens;"
        self.write("a.frag", fragment(samplers, "texture(reds, vec2(0)) + texture(greens, vec2(0))"))

    def vertex(self, declarations, scale):
        corner = "vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1"
        main = f"void main() {{ gl_Position = vec4(({corner}) * {scale}, 0, 1); }}"
        self.write("a.vert", f"#version 450\n{declarations}\n{main}")

    def test_two_samplers_at_one_binding_are_refused(self):
        self.two_samplers()
        self.assert_refused(IMAGES + self.ONE_PASS, "are both at set 0, binding 0")
        self.assert_refused("[images.reds]\n" + self.ONE_PASS, "are both at set 0, binding 0")

    def test_they_are_refused_across_stages(self):
        self.vertex("layout(binding = 0) uniform sampler2D reds;", "textureLod(reds, vec2(0), 0).r")
        self.write("a.frag", fragment("layout(binding = 0) uniform sampler2D greens;", "texture(greens, vec2(0))"))
        self.assert_refused(IMAGES + self.TWO_STAGES, "'greens' are both at")

    def test_two_names_may_be_bound_to_one_image(self):
        self.two_samplers()
        self.assert_draws(IMAGES + self.ONE_PASS + "bind.reds = 'greens'", (0, 255, 0))

    def test_two_blocks_may_view_one_buffer_but_not_two(self):
        blocks = "layout(binding = 0) readonly buffer F { float f; } floats;\n"
        blocks += "layout(binding = 0) readonly buffer U { uint u; } words;"
        self.write("a.frag", fragment(blocks, "vec4(floats.f, words.u + 1, 0, 1)"))
        self.assert_refused("[buffers.floats]\n[buffers.words]\n" + self.ONE_PASS, "are both at")
        self.assert_draws("[buffers.words]\n" + self.ONE_PASS, (0, 255, 0))

    def test_two_uniform_blocks_in_the_same_bytes_are_refused(self):
        blocks = "layout(binding = 0) uniform A { float a; };\nlayout(binding = 0) uniform B { float b; };"
        self.write("a.frag", fragment(blocks, "vec4(a, b, 0, 1)"))
        self.assert_refused(self.ONE_PASS, "are both at")

    def test_stages_may_each_declare_a_part_of_a_uniform_block(self):
        self.vertex("layout(binding = 0) uniform Look { float scale; };", "scale")
        self.write("a.frag", fragment("layout(binding = 0) uniform Look { layout(offset = 16) vec4 tint; };", "tint"))
        self.assert_draws("parameters = { scale = 1, tint = [0, 0, 1, 1] }\n" + self.TWO_STAGES, (0, 0, 255))


class Defaults(SceneCase):
    def write_shader(self, tags):
        block = f"layout(binding = 0) uniform Look {{ vec3 tint; /* {tags} */ }};"
        self.write("a.frag", fragment(block, "vec4(tint, 1)"))

    def test_one_that_cannot_count_is_a_mistake(self):
        scene = "[shaders.a]\nfile = 'a.frag'\n" + PASS
        for tags, message in {
            "@default(1, 0)": "warning: @default needs 3 numbers",
            "@default(red)": "warning: @default takes a number",
            "@defualt(1, 0, 0)": "warning: there is no tag @defualt",
        }.items():
            self.write_shader(tags)
            self.assert_refused(scene, message)

    def test_a_broken_one_is_reported_once(self):
        self.write_shader("@default(1, 0)")
        said = self.render("[shaders.a]\nfile = 'a.frag'\n" + PASS + TEST, code=1)
        self.assertEqual(said.count("@default needs"), 1, said)
        done = self.kiln("test", code=1)
        self.assertEqual(done.stderr.count("@default needs"), 1, done.stderr)
        self.assertIn("error: this line's @default does not count", done.stderr)

    def test_another_faulty_tag_leaves_the_picture_right(self):
        self.write_shader("@default(1, 0, 0) @range(1, 0)")
        self.assertIn("warning: @range", self.render("[shaders.a]\nfile = 'a.frag'\n" + PASS))


if __name__ == "__main__":
    unittest.main()
