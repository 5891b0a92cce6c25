"""OpenGL-style GLSL in the commands: its conventions, glslViewer's names and passes, and Mesa's own pictures."""

import json
import unittest

import gles_opengl
from kiln_case import KilnCase, png
from run_cases import read_png

RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255)

PATTERN = """#ifdef GL_ES
#extension GL_OES_standard_derivatives : enable
precision mediump float;
#endif
uniform vec2 u_resolution, u_mouse, u_tex0Resolution;
uniform float u_time;
uniform sampler2D u_tex0;
varying vec2 v_texcoord;
float round(float x) { return floor(x + 0.25); }
void main() {
  vec2 st = gl_FragCoord.xy / u_resolution + u_mouse;
  float sample;
  for (int i = 0; i < 3; i++) sample += texture2D(u_tex0, v_texcoord * 8. / u_tex0Resolution).r / 3.;
  gl_FragColor = vec4(sample, round(st.y * 4.) / 4. * fract(u_time), dFdy(st.y * st.y) * 20., 1.);
}
"""
MODERN = """#version 300 es
precision highp float;
uniform vec2 resolution;
in vec4 v_position;
layout(location = 0) out vec4 colour;
void main() {
  uint buffer = uint(gl_FragCoord.x) ^ uint(gl_FragCoord.y);
  if (length(v_position.xy - 0.5) < 0.3) discard;
  colour = vec4(float(buffer & 15u) / 15., gl_FragCoord.y / resolution.y, gl_FragCoord.z, 1);
}
"""
TRAILS = """precision highp float;
uniform sampler2D u_buffer0, u_doubleBuffer0;
uniform vec2 u_resolution;
uniform int u_frame;
void main() {
  vec2 st = gl_FragCoord.xy / u_resolution;
#if defined(DOUBLE_BUFFER_0)
  gl_FragColor = texture2D(u_doubleBuffer0, st - vec2(0., 4. / u_resolution.y)) * 0.5 + texture2D(u_buffer0, st);
#elif defined(BUFFER_0)
  gl_FragColor = vec4(step(st.y, 0.25) * st.x, float(u_frame) * 0.1, 0., 1.);
#else
  gl_FragColor = vec4(texture2D(u_doubleBuffer0, st).rgb, 1.);
#endif
}
"""
# A counter-clockwise triangle over the top half, nearer than Vulkan's clip space reaches.
UPPER_TRIANGLE = """#version 330 core
out float unread;
out vec3 tint;
out Surface { float gain; } surface;
uniform float gain = 0.5;
void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 9 : -1, gl_VertexID == 2 ? 9 : 0, -0.5, 1);
  tint = vec3(0, 1, 0);
  surface.gain = gain;
}
"""
TINTED = """#version 330 core
in vec3 tint;
in Surface { float gain; } given;
in mat3 never_written;
uniform float gain;
out vec4 colour;
void main() {
  vec3 seen = tint;
  colour = vec4(gl_FragCoord.z, seen.g * given.gain * gain, gl_FrontFacing, 1);
}
"""
PAIR = """version = 1
[[passes]]
vertex = "upper.vs"
fragment = "tinted.fs"
vertices = 3
cull = "back"
[[tests]]
name = "pair"
size = [4, 4]
finite = true
pixels = [{ at = [1, 0], value = [0.25, 0.25, 1] }, { at = [1, 3], value = [0, 0, 0] }]
"""


def fragment(declarations, colour):
    return f"{declarations}\nvoid main() {{ gl_FragColor = {colour}; }}\n"


class OpenGlCase(KilnCase):
    def render(self, name, *flags, size="4x4"):
        self.messages = self.kiln("render", name, "-o", "out.png", "--size", size, *flags).stderr
        return read_png(self.dir / "out.png")

    def write_pair(self):
        self.write("upper.vs", UPPER_TRIANGLE)
        self.write("tinted.fs", TINTED)
        self.write("kiln.toml", PAIR)


class Dialect(OpenGlCase):
    def test_pictures_are_those_of_opengl_es(self):
        shaders = [self.write(f"{n}.frag", text) for n, text in enumerate((PATTERN, MODERN, TRAILS))]
        (self.dir / "tests").mkdir()
        self.assertEqual(gles_opengl.write_tests(shaders, self.dir / "tests", size=(32, 16)), {})
        self.assertIn("3 passed", self.kiln("test", "tests").stdout)

    def test_compile_keeps_the_verdict_of_glslc_unless_asked(self):
        self.write("a.frag", MODERN)
        self.assertIn("-x opengl", self.kiln("compile", "a.frag", code=1).stderr)
        self.kiln("compile", "-x", "opengl", "a.frag")

    def test_a_slip_beside_a_bound_block_gets_its_error(self):
        declared = "layout(binding = 0) uniform Look { vec4 tint; };\nuniform sampler2D wood;"
        self.write("a.frag", f"#version 430\n{declared}\nvoid main() {{}}")
        self.assertIn("a.frag:3: error", self.kiln("render", "a.frag", "-o", "out.png", code=1).stderr)

    def test_a_manifest_states_the_dialect(self):
        self.write("a.frag", "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = gl_FragCoord / 2; }")
        for language, top in (("vulkan", 64), ("opengl", 191)):
            self.write("kiln.toml", f'version = 1\nlanguage = "{language}"\n[[passes]]\nfragment = "a.frag"')
            self.assertEqual(self.render(".", size="1x2")[0][0][1], top)

    def test_a_pair_is_linked_by_name_and_drawn_as_opengl_would(self):
        self.write_pair()
        self.kiln("test")

    def test_a_pack_links_by_name_too(self):
        self.write_pair()
        self.kiln("bake", ".", "-O", "-o", "a.kpack")
        self.kiln("test", "--pack", "a.kpack")

    def test_a_varying_that_nothing_writes_is_named(self):
        self.write_pair()
        self.write("tinted.fs", TINTED.replace("tint", "tints"))
        errors = self.kiln("render", ".", "-o", "out.png", code=1).stderr
        self.assertRegex(errors, "reads 'vec3 tints'.*no output of that name.*'tint'")

    def test_the_probe_has_the_users_lines_and_names(self):
        self.write_pair()
        shown = self.kiln("render", ".", "--size", "4x4", "--probe", "1,0").stdout
        self.assertRegex(shown, r"\b8\b.*seen = \(0, 1, 0\)")
        self.assertNotRegex(shown, "kiln_|K0")

    def test_a_compute_shader_has_row_0_at_the_bottom(self):
        self.write(
            "a.comp",
            """#version 430
            layout(local_size_x = 1) in;
            layout(rgba32f, binding = 0) uniform image2D picture;
            layout(location = 0) uniform float weights[2] = float[](0, 1);
            void main() {
              ivec2 at = ivec2(gl_GlobalInvocationID);
              imageStore(picture, at, vec4(weights[1 - at.y], weights[at.y], 0, 1));
            }""",
        )
        self.assertEqual(self.render("a.comp", size="1x2"), [[GREEN], [RED]])

    def test_reflection_says_where_a_uniform_went(self):
        self.write("a.frag", PATTERN)
        bindings = json.loads(self.kiln("reflect", "a.frag", "--json").stdout)["bindings"]
        self.assertEqual([(one["binding"], one["name"]) for one in bindings], [(0, "Uniforms"), (1, "u_tex0")])
        self.assertEqual([member["offset"] for member in bindings[0]["members"]], [0, 8, 16, 24])


class Names(OpenGlCase):
    def test_what_nothing_feeds_is_listed(self):
        declared = "uniform float u_time, gain, given = 1., unused; uniform sampler2D u_tex0;"
        self.write("a.frag", fragment(declared, "texture2D(u_tex0, vec2(u_time)) * gain + given"))
        self.assertEqual(self.render("a.frag")[0][0], WHITE)
        self.assertIn("nothing feeds 'gain':", self.messages)
        self.assertIn("no texture is given for 'u_tex0',", self.messages)

    def test_a_shadertoy_files_own_uniforms_are_only_parameters(self):
        entry = "void mainImage(out vec4 c, vec2 p) { c.rgb = vec3(time, gain, blue); }"
        self.write("a.glsl", "uniform float time, gain = 1., blue;\n" + entry)
        self.write("kiln.toml", 'version = 1\n[parameters]\nblue = 1\n[[passes]]\nfragment = "a.glsl"')
        self.assertEqual(self.render(".", "--time", "1")[0][0], (0, 255, 255, 255))
        self.assertIn("nothing feeds 'time':", self.messages)

    def test_a_comment_names_a_texture(self):
        self.write("é.png", png([[RED], [BLUE]]))
        declared = "uniform sampler2D u_tex0; // é.png\nuniform vec2 u_tex0Resolution;"
        self.write("a.frag", fragment(declared, "texture2D(u_tex0, gl_FragCoord.xy / u_tex0Resolution)"))
        self.assertEqual(self.render("a.frag", size="1x2"), [[RED], [BLUE]])
        self.assertEqual(self.messages, "")

    def test_the_mouse_counts_from_the_bottom(self):
        self.write("a.frag", fragment("uniform vec2 u_mouse, mouse;", "vec4(u_mouse / 8., mouse)"))
        test = 'name = "a"\nshader = "a.frag"\nsize = [4, 4]\nmouse = [2, 1]'
        self.write("kiln.toml", f"version = 1\n[[tests]]\n{test}\npixels = [{{ value = [0.25, 0.375, 0.5, 0.75] }}]")
        self.kiln("test")

    def test_the_sandbox_has_its_surface_and_its_backbuffer(self):
        declared = "varying vec2 surfacePosition; uniform sampler2D backbuffer;"
        colour = "vec4(surfacePosition, texture2D(backbuffer, vec2(0.5)).b + 0.2, 1)"
        self.write("a.frag", fragment(declared, colour))
        self.assertEqual(self.render("a.frag", "--frames", "3", size="4x2")[0][3], (191, 64, 153, 255))

    def test_a_buffer_has_the_size_in_its_comment(self):
        self.write(
            "a.frag",
            """uniform sampler2D u_buffer0; // 3x5
            uniform vec2 u_resolution;
            void main() {
            #ifdef BUFFER_0
              gl_FragColor = vec4(u_resolution / 255., 0, 1);
            #else
              gl_FragColor = texture2D(u_buffer0, vec2(0.5));
            #endif
            }""",
        )
        self.assertEqual(self.render("a.frag")[0][0], (3, 5, 0, 255))

    def test_a_bake_has_each_buffers_pass(self):
        self.write("a.frag", TRAILS)
        self.kiln("bake", "a.frag", "--loose", "out")
        self.assertEqual(len({file.read_bytes() for file in (self.dir / "out").glob("*.spv")}), 3)


class Packs(OpenGlCase):
    STAGED = """uniform sampler2D u_buffer0, u_scene;
    void main() {
    #if defined(MODEL_VERTEX_NORMAL)
      gl_FragColor = texture2D(u_buffer0, vec2(0.5)) + 0.25;
    #elif defined(BUFFER_0)
      gl_FragColor = vec4(0.125);
    #elif defined(BACKGROUND)
      gl_FragColor = vec4(0.0625);
    #elif defined(POSTPROCESSING)
      gl_FragColor = texture2D(u_scene, gl_FragCoord.xy / 33.) * 2.;
    #endif
    }"""

    def setUp(self):
        super().setUp()
        pixels = "{ at = [16, 16], value = [0.75, 0.75, 0.75] }, { at = [0, 0], value = [0.125, 0.125, 0.125] }"
        test = f'name = "a"\nsize = [33, 33]\npixels = [{pixels}]'
        scene = '[[passes]]\nfragment = "a.frag"\nmesh = "quad"'
        self.write("kiln.toml", f"version = 1\n{Models.CAMERA}{scene}\n[[tests]]\n{test}")

    def bake(self, source):
        self.write("a.frag", source)
        self.kiln("bake", ".", "-o", "a.kpack")

    def test_the_source_draws_the_same(self):
        self.write("a.frag", self.STAGED)
        self.kiln("test")

    def test_every_pass_comes_from_the_pack(self):
        self.bake(self.STAGED)
        self.write("a.frag", self.STAGED.replace("gl_FragColor =", "gl_FragColor = 0.1 +"))
        self.kiln("test", "--pack", "a.kpack")

    def test_a_pass_that_the_pack_lacks_fails(self):
        self.bake(self.STAGED.replace("POSTPROCESSING", "NEVER"))
        self.write("a.frag", self.STAGED)
        self.assertIn("a.frag@postprocessing", self.kiln("test", "--pack", "a.kpack", code=1).stderr)

    def test_only_an_opengl_style_shader_raises_the_version(self):
        for source, version in ((self.STAGED, 2), ("#version 450\nvoid main() {}", 1)):
            self.bake(source)
            self.assertEqual((self.dir / "a.kpack").read_bytes()[8], version)


class Folders(OpenGlCase):
    def test_a_bake_finds_shaders_but_not_their_pieces_or_other_languages(self):
        plain = fragment("", "vec4(1)")
        for name, text in {
            "upper.vs": UPPER_TRIANGLE,
            "located.vs": "#version 450\nvoid main() { gl_Position = vec4(0); }",
            "plain.fs": "\ufeff" + plain,
            "plain.glsl": plain,
            "whole.frag": '#version 140\n#define SHADE 1\n#include "pieces/body.glsl"',
            "pieces/body.glsl": fragment("", "vec4(SHADE)"),
            "pieces/tail.glsl": "void main() { colour = shade(); }",
            "Program.fs": f'module Program\nlet source = """\n{plain}"""',
            "Program.cs": f'class Program {{ string source = @"\n{TINTED}"; }}',
        }.items():
            self.write(f"all/{name}", text)
        self.kiln("bake", "all", "-o", "a.kpack")
        shaders = json.loads(self.kiln("reflect", "a.kpack", "--json").stdout)["shaders"]
        self.assertEqual(
            [shader["name"] for shader in shaders], ["located.vs", "plain.fs", "plain.glsl", "upper.vs", "whole.frag"]
        )

    def test_a_broken_shader_fails_the_bake(self):
        self.write("all/good.frag", fragment("", "vec4(1)"))
        self.write("all/a.fs", fragment("", "undeclared"))
        self.write("all/b.glsl", fragment('#include "absent.glsl"', "vec4(1)"))
        errors = self.kiln("bake", "all", "-o", "a.kpack", code=1).stderr
        self.assertIn("a.fs:2: error", errors)
        self.assertIn("b.glsl:1: error", errors)


class Models(OpenGlCase):
    CAMERA = "[camera]\ntarget = [0, 0, 0]\ndistance = 3\nyaw = 0\npitch = 0\n"

    def check(self, source, pixels):
        self.write("a.frag", source)
        test = f'name = "a"\nshader = "a.frag"\nmesh = "quad"\nsize = [33, 33]\nfinite = true\npixels = [{pixels}]'
        self.write("kiln.toml", f"version = 1\n{self.CAMERA}[[tests]]\n{test}")
        self.kiln("test")

    def test_a_mesh_gives_its_varyings_and_their_defines(self):
        varyings = "varying vec3 v_normal; varying vec2 v_texcoord;"
        declared = f"uniform vec3 u_camera;\n#ifdef MODEL_VERTEX_NORMAL\n{varyings}\n#endif"
        source = fragment(declared, "vec4(step(0.5, MODEL_VERTEX_TEXCOORD), v_normal.z * u_camera.z / 6., 1)")
        self.check(source, "{ at = [10, 10], value = [0, 1, 0.5] }, { at = [22, 22], value = [1, 0, 0.5] }")

    def test_a_nan_is_blamed_on_its_pass_and_not_on_the_skybox(self):
        self.write("a.frag", fragment("uniform float u_time;", "vec4(u_time / u_time)"))
        scene = '[[passes]]\nname = "model"\nfragment = "a.frag"\nmesh = "quad"\nskybox = true'
        self.write("kiln.toml", f'version = 1\n{self.CAMERA}{scene}\n[[tests]]\nname = "a"\ntime = 0\nfinite = true')
        self.assertIn("by the pass 'model'", self.kiln("test", code=1).stderr)

    def test_ssao_has_a_kernel_in_the_half_ball(self):
        colour = "vec4(length(u_ssaoNoise[3]), u_ssaoSamples[7].z > 0., length(u_ssaoSamples[7]) <= 1., 1)"
        declared = "#ifdef GLSLVIEWER\nuniform vec3 u_ssaoSamples[8], u_ssaoNoise[4];\n#endif"
        self.check(fragment(declared, colour), "{ at = [16, 16], value = [1, 1, 1] }")

    def test_postprocessing_reads_the_scene_over_its_background(self):
        self.check(
            """uniform sampler2D u_scene, u_sceneDepth, u_sceneNormal;
            uniform vec2 u_resolution;
            uniform mat4 u_inverseProjectionMatrix;
            void main() {
              vec2 st = gl_FragCoord.xy / u_resolution;
            #if defined(BACKGROUND)
              gl_FragColor = vec4(0.25);
            #elif defined(POSTPROCESSING)
              vec4 seen = u_inverseProjectionMatrix * vec4(0, 0, texture2D(u_sceneDepth, st).r * 2. - 1., 1);
              gl_FragColor = vec4(texture2D(u_scene, st).r, seen.z / seen.w / -4., texture2D(u_sceneNormal, st).z, 1);
            #else
              gl_FragColor = vec4(0.5);
            #endif
            }""",
            "{ at = [16, 16], value = [0.5, 0.75, 1] }, { at = [0, 0], value = [0.25, 1, 0] }",
        )

    def test_a_tutorials_pair_shows_its_texture_the_right_way_up(self):
        self.write("wood.png", png([[RED], [BLUE]]))
        self.write(
            "a.vs",
            """#version 330 core
            layout (location = 0) in vec3 aPos;
            layout (location = 2) in vec2 aTexCoords;
            out vec2 TexCoords;
            uniform mat4 model, view, projection;
            void main() { TexCoords = aTexCoords; gl_Position = projection * view * model * vec4(aPos, 1.0); }""",
        )
        self.write(
            "a.fs",
            """#version 330 core
            struct Material { sampler2D diffuse; float gain; };
            uniform Material material;
            in vec2 TexCoords;
            out vec4 FragColor;
            void main() { FragColor = texture(material.diffuse, TexCoords) * material.gain; }""",
        )
        self.write(
            "kiln.toml",
            f"""version = 1\n{self.CAMERA}
            [images.wood]
            file = "wood.png"
            filter = "nearest"
            [[passes]]
            vertex = "a.vs"
            fragment = "a.fs"
            mesh = "quad"
            cull = "back"
            bind = {{ "material.diffuse" = "wood" }}
            parameters = {{ "material.gain" = 1 }}""",
        )
        rows = self.render(".", size="8x8")
        self.assertEqual((rows[2][4], rows[5][4], self.messages), (RED, BLUE, ""))


if __name__ == "__main__":
    unittest.main()
