"""Shadertoy's exports through `kiln render` and `kiln import`. usage: toy_export_test.py KILN"""

import json
import struct
import unittest
from pathlib import Path

import gles
from kiln_case import KilnCase, png
from run_cases import read_png

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
BUFFER_IDS = {"4dXGR8": 257, "XsXGR8": 258}


def source(channel, kind, where="", **sampler):
    key = "id" if where in (*BUFFER_IDS, "4dX3Rr") else "filepath"
    return {"channel": channel, "type": kind, key: where, "sampler": {"filter": "nearest", "wrap": "clamp", **sampler}}


def render_pass(kind, body, *inputs, output=None):
    head = "mainCubemap(out vec4 c, vec2 p, vec3 o, vec3 d)" if kind == "cubemap" else "mainImage(out vec4 c, vec2 p)"
    outputs = [{"id": output, "channel": 0}] if output else []
    return {"type": kind, "code": f"void {head} {{\n{body}\n}}", "inputs": list(inputs), "outputs": outputs}


def checking(condition, *inputs):
    return render_pass("image", f"c = ({condition}) ? vec4(0, 1, 0, 0) : vec4(1, 0, 0, 0);", *inputs)


def shader(*passes, name='A "toy"\n[x]'):
    return {"info": {"name": name, "username": "é"}, "renderpass": list(passes)}


def as_the_api_spells(toy):
    text = json.dumps(toy)
    for browser, api in BUFFER_IDS.items():
        text = text.replace(f'"{browser}"', str(api))
    toy = json.loads(text.replace('"filepath"', '"src"'))
    for each in (each for spec in toy["renderpass"] for each in spec.get("inputs", [])):
        each["ctype"] = each.pop("type")
    return {"Shader": toy}


# B stands before A, so B sees A's last frame, and the image sees both as they are now.
FEEDBACK = shader(
    checking(
        "at(iChannel2) == vec4(3) && at(iChannel0) == vec4(-2) && iChannelResolution[3].x == 256."
        "&& at(iChannel1) == vec4(0, 0, 0, 1)",
        source(2, "buffer", "4dXGR8", vflip="true"),
        source(0, "buffer", "XsXGR8"),
        source(3, "keyboard"),
    ),
    render_pass("buffer", "c = -at(iChannel1);", source(1, "buffer", "4dXGR8"), output="XsXGR8"),
    render_pass("buffer", "c = at(iChannel3) + 1.;", source(3, "buffer", "4dXGR8"), output="4dXGR8"),
    {"type": "common", "code": "vec4 at(sampler2D sampler) { return texelFetch(sampler, ivec2(0), 0); } // end"},
)


class Exports(KilnCase):
    def assert_green(self, name, frames=1):
        done = self.kiln("render", name, "-o", "out.png", "--size", "4x4", "--frames", str(frames))
        self.assertEqual({pixel for row in read_png(self.dir / "out.png") for pixel in row}, {GREEN}, name)
        return done.stderr

    def export(self, toy, name="toy.json"):
        return self.write(name, json.dumps(toy))

    def test_every_spelling_draws_the_same(self):
        for toy in (FEEDBACK, [FEEDBACK], {"shaders": [FEEDBACK]}, as_the_api_spells(FEEDBACK)):
            self.assertEqual(self.assert_green(self.export(toy, "TOY.JSON"), frames=3), "")

    def test_textures_cubes_and_volumes_come_from_disk(self):
        self.write("media/a/t.png", png([[RED], [(0, 0, 188, 255)]]))
        for face in range(6):
            self.write(f"sky_{face}.png" if face else "sky.png", png([[BLUE if face == 2 else RED]]))
        self.write("media/v.bin", b"BIN\n" + struct.pack("<3IBBH", 1, 1, 2, 1, 0, 0) + b"\0\xff")
        image = checking(
            "texture(iChannel0, vec2(0, 1.75)).r == 1. && abs(texture(iChannel1, vec2(0, 1.75)).b - .5) < .01"
            "&& texture(iChannel2, vec3(0, 1, 0)).b == 1. && texture(iChannel3, vec3(0, 0, .75)).r == 1."
            "&& iChannelResolution[3] == vec3(1, 1, 2)",
            source(0, "texture", "/media/a/t.png", vflip="true", wrap="repeat"),
            source(1, "texture", "https://example.com/media/a/t.png", vflip="false", srgb="true"),
            source(2, "cubemap", "/media/a/sky.png"),
            source(3, "volume", "/../media/v.bin"),
        )
        self.assertEqual(self.assert_green(self.export(shader(image))), "")
        self.kiln("import", "toy.json")
        self.assertEqual(self.assert_green("toy"), "")

    def test_what_is_absent_or_unsupported_is_named_and_the_rest_runs(self):
        image = checking(
            "texture(iChannel0, p).a + texture(iChannel1, p.xyy).a + texture(iChannel3, p).a > 0."
            "&& textureSize(iChannel2, 0) == ivec2(512, 2)",
            source(0, "texture", "/media/a/wood.jpg"),
            source(1, "volume", "/media/a/fog.bin"),
            source(2, "music", "/media/a/tune.mp3"),
            source(3, "webcam"),
        )
        said = self.assert_green(self.export([shader(image, {"type": "sound", "code": "?"}), FEEDBACK]))
        for part in (self.dir / "media/a/wood.jpg", "fog.bin", '"music"', '"webcam"', '"sound"', "2 shaders"):
            self.assertEqual(said.count(str(part)), 1, said)

    def test_a_pasted_shader_finds_its_cube_map(self):
        self.write("a.glsl", checking("texture(iChannel0, p).a + texture(iChannel2, p.xyy).a > 0.")["code"])
        self.assertIn("iChannel2 is taken for a cube map", self.assert_green("a.glsl"))

    def test_faults_name_their_place(self):
        common = {"type": "common", "code": "\n\nfloat x = y;"}
        for text, message in (
            (json.dumps(shader(render_pass("image", "oops;"), FEEDBACK["renderpass"][3])), "toy.json/image.glsl:2: "),
            (json.dumps(shader(checking("true"), common)), "toy.json/common.glsl:3: "),
            (json.dumps(shader(common)), 'no pass of the type "image"'),
            (json.dumps(shader(checking("true", source(4, "keyboard")))), '"channel" from 0 to 3'),
            ('{"Error": "Shader not found"}', "Shader not found"),
            ('{\n"renderpass": [,', "toy.json:2: error: it is not JSON"),
            ("[[]]", "not a Shadertoy export"),
            ("[" * 100_000 + "]" * 100_000, "may nest 32 deep"),
        ):
            self.write("toy.json", text)
            self.assertIn(message, self.kiln("compile", "toy.json", "-o", "out.spv", code=1).stderr)

    def test_import_gives_the_same_picture_and_overwrites_nothing(self):
        self.export([FEEDBACK, FEEDBACK, shader(checking("true", source(0, "texture", "/m/x.png")), name="..")])
        mine = self.write("toy/shader/image.glsl", "mine")
        self.assertIn("image.glsl: error", self.kiln("import", "toy.json", code=1).stderr)
        self.assertEqual([path for path in self.dir.glob("toy/**/*") if path.is_file()], [mine])
        self.assertEqual(mine.read_text(), "mine")
        self.assertIn("new/shader/m/x.png: warning", self.kiln("import", "toy.json", "-o", "new").stderr)
        self.assertEqual(self.assert_green("new/a-toy-x-2", frames=3), "")


class AgainstOpenGl(KilnCase):
    def assert_matches(self, export, **how):
        distances, colours = gles.compare(export, **how)
        self.assertGreater(colours, 100)
        self.assertLessEqual(max(distances), 2)

    def test_our_feedback_sample(self):
        self.assert_matches(Path(__file__).parents[2] / "assets/shaders/ripples.json", frames=60)

    def test_a_cubemap_pass_mipmaps_and_derivatives(self):
        gles.write_noise(self.dir / "noise.png", 8)
        smooth = {"filter": "linear", "wrap": "repeat"}
        toy = shader(
            render_pass(
                "image",
                "vec2 a = p / iResolution.xy * vec2(6.28, 3.14);"
                "c = texture(iChannel0, vec3(sin(a.y) * cos(a.x), cos(a.y), sin(a.y) * sin(a.x))) * .3"
                "+ textureLod(iChannel1, p / iResolution.xy, 1.5) * .5 + dFdy(a.y * a.y) * .1;",
                source(0, "cubemap", "4dX3Rr", **smooth),
                source(1, "buffer", "4dXGR8", filter="mipmap"),
            ),
            render_pass(
                "cubemap", "c = d.xyzz * .3 + .5 + texture(iChannel0, -d) * .3;", source(0, "cubemap", "4dX3Rr"),
                output="4dX3Rr",
            ),
            render_pass(
                "buffer", "c = texture(iChannel0, p / 20.);", source(0, "texture", "noise.png", vflip="true", **smooth),
                output="4dXGR8",
            ),
        )
        self.assert_matches(self.write("toy.json", json.dumps(toy)), size=(32, 32), frames=2)


if __name__ == "__main__":
    unittest.main()
