"""Draws Shadertoy shaders through OpenGL ES 3, with none of Kiln's code, and compares Kiln's pictures with them.

usage: gles.py KILN SHADER...

A SHADER is an export in the browser's spelling, or a file with mainImage, which gets noise in every channel.
"""

import ctypes as c
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

from kiln_case import KILN, png
from run_cases import read_png

TEXTURE_2D, CUBE, FIRST_FACE, FRAMEBUFFER, COLOUR = 0x0DE1, 0x8513, 0x8515, 0x8D40, 0x8CE0
RGBA, RGBA8, SRGB8_ALPHA8, RGBA16F, RGBA32F, BYTE, FLOAT = 0x1908, 0x8058, 0x8C43, 0x881A, 0x8814, 0x1401, 0x1406
MAG_FILTER, MIN_FILTER, WRAP_S, WRAP_T = 0x2800, 0x2801, 0x2802, 0x2803
FILTERS = {"nearest": (0x2600, 0x2600), "linear": (0x2601, 0x2601), "mipmap": (0x2601, 0x2703)}
WRAPS = {"clamp": 0x812F, "repeat": 0x2901}
CUBE_SIDE = 1024

VERTEX = "#version 300 es\nvoid main() { gl_Position = vec4(gl_VertexID / 2 * 4 - 1, gl_VertexID % 2 * 4 - 1, 0, 1); }"
HEAD = """#version 300 es
precision highp float; precision highp int; precision highp sampler2D; precision highp samplerCube;
uniform vec3 iResolution, iChannelResolution[4]; uniform vec4 iMouse, iDate; uniform int iFrame;
uniform float iTime, iTimeDelta, iChannelTime[4]; uniform vec3 faceAxes[3]; out vec4 glesColour;
#define iGlobalTime iTime
"""
MAINS = {
    "image": "mainImage(glesColour, gl_FragCoord.xy); glesColour.a = 1.;",
    "buffer": "mainImage(glesColour, gl_FragCoord.xy);",
    "cubemap": "vec2 q = gl_FragCoord.xy / iResolution.xy * 2. - 1.;"
    "vec3 ray = normalize(faceAxes[0] + q.x * faceAxes[1] + q.y * faceAxes[2]);"
    "mainCubemap(glesColour, gl_FragCoord.xy, vec3(0), ray);",
}
# Each face's major axis and its s and t axes, as the specification's table of cube map selection has them.
FACES = [
    (1, 0, 0, 0, 0, -1, 0, -1, 0),
    (-1, 0, 0, 0, 0, 1, 0, -1, 0),
    (0, 1, 0, 1, 0, 0, 0, 0, 1),
    (0, -1, 0, 1, 0, 0, 0, 0, -1),
    (0, 0, 1, 1, 0, 0, 0, -1, 0),
    (0, 0, -1, -1, 0, 0, 0, -1, 0),
]


# WebGL zeroes variables, and the last has Mesa do the same. Kiln must not inherit it.
@mock.patch.dict(os.environ, EGL_PLATFORM="surfaceless", LIBGL_ALWAYS_SOFTWARE="1", glsl_zero_init="true")
def open_context():
    egl = c.CDLL("libEGL.so.1")
    egl.eglGetDisplay.restype = egl.eglCreateContext.restype = c.c_void_p
    display = c.c_void_p(egl.eglGetDisplay(None))
    assert egl.eglInitialize(display, None, None), "EGL does not start"
    context = c.c_void_p(egl.eglCreateContext(display, None, None, (c.c_int * 3)(0x3098, 3, 0x3038)))
    assert egl.eglMakeCurrent(display, None, None, context), "there is no OpenGL ES 3 context"
    return c.CDLL("libGLESv2.so.2")


gl = open_context()


def generate(function):
    name = c.c_uint()
    function(1, c.byref(name))
    return name.value


class Texture:
    def __init__(self, size, internal, texels=None, target=TEXTURE_2D):
        self.size, self.target, self.name = size, target, generate(gl.glGenTextures)
        self.faces = range(FIRST_FACE, FIRST_FACE + 6) if target == CUBE else [target]
        gl.glBindTexture(target, self.name)
        kind = FLOAT if internal in (RGBA16F, RGBA32F) else BYTE
        for face in self.faces:
            gl.glTexImage2D(face, 0, internal, *size, 0, RGBA, kind, texels or bytes(16 * size[0] * size[1]))

    def bind(self, unit, sampler):
        gl.glActiveTexture(0x84C0 + unit)
        gl.glBindTexture(self.target, self.name)
        state = generate(gl.glGenSamplers)
        values = (*FILTERS[sampler["filter"]], *[WRAPS[sampler["wrap"]]] * 2)
        for key, value in zip((MAG_FILTER, MIN_FILTER, WRAP_S, WRAP_T), values, strict=True):
            gl.glSamplerParameteri(state, key, value)
        gl.glBindSampler(unit, state)
        if sampler["filter"] == "mipmap":
            gl.glGenerateMipmap(self.target)


def load_texture(folder, source):
    rows = read_png(folder / source["filepath"].lstrip("/"))
    rows = rows[::-1] if source["sampler"].get("vflip") == "true" else rows
    internal = SRGB8_ALPHA8 if source["sampler"].get("srgb") == "true" else RGBA8
    return Texture((len(rows[0]), len(rows)), internal, bytes(v for row in rows for pixel in row for v in pixel))


class Pass:
    def __init__(self, spec, common, size, folder):
        self.inputs = spec["inputs"]
        self.textures = {i["channel"]: load_texture(folder, i) for i in self.inputs if i["type"] == "texture"}
        shape = {"image": (size, RGBA8), "buffer": (size, RGBA32F), "cubemap": ((CUBE_SIDE,) * 2, RGBA16F, None, CUBE)}
        self.front, self.back = (Texture(*shape[spec["type"]]) for _ in range(2))
        cubes = [source["channel"] for source in self.inputs if source["type"] == "cubemap"]
        channels = "".join(f"uniform sampler{'Cube' if n in cubes else '2D'} iChannel{n};\n" for n in range(4))
        fragment = f"{HEAD}{channels}{common}\n{spec['code']}\nvoid main() {{ {MAINS[spec['type']]} }}"
        self.program = gl.glCreateProgram()
        for stage, text in ((0x8B31, VERTEX), (0x8B30, fragment)):
            shader, log = gl.glCreateShader(stage), c.create_string_buffer(2000)
            gl.glShaderSource(shader, 1, c.byref(c.c_char_p(text.encode())), None)
            gl.glCompileShader(shader)
            gl.glGetShaderInfoLog(shader, len(log), None, log)
            assert b"error" not in log.value, log.value.decode()
            gl.glAttachShader(self.program, shader)
        gl.glLinkProgram(self.program)

    def set(self, name, width, *values):
        place = gl.glGetUniformLocation(self.program, name.encode())
        if width == "int":
            gl.glUniform1i(place, *values)
        else:
            getattr(gl, f"glUniform{width}fv")(place, len(values) // width, (c.c_float * len(values))(*values))

    def draw(self, passes, frame, time):
        gl.glUseProgram(self.program)
        for source in self.inputs:
            channel = source["channel"]
            texture = self.textures.get(channel) or passes[source["id"]].front
            texture.bind(channel, source["sampler"])
            self.set(f"iChannelResolution[{channel}]", 3, *texture.size, 1)
        for channel in range(4):
            self.set(f"iChannel{channel}", "int", channel)
        self.set("iResolution", 3, *self.back.size, 1)
        self.set("iFrame", "int", frame)
        self.set("iTime", 1, time)
        self.set("iTimeDelta", 1, 1 / 60)
        self.set("iChannelTime", 1, *[time] * 4)
        self.set("iDate", 4, 2000, 0, 1, time)
        gl.glViewport(0, 0, *self.back.size)
        for face, axes in zip(self.back.faces, FACES, strict=False):
            self.set("faceAxes", 3, *axes)
            gl.glFramebufferTexture2D(FRAMEBUFFER, COLOUR, face, self.back.name, 0)
            gl.glDrawArrays(4, 0, 3)
        self.front, self.back = self.back, self.front


def read_picture(size):
    """The rows of what was drawn last, from the top."""
    pixels = c.create_string_buffer(4 * size[0] * size[1])
    gl.glReadPixels(0, 0, *size, RGBA, BYTE, pixels)
    assert gl.glGetError() == 0, "OpenGL reports an error"
    flat = list(zip(*[iter(pixels.raw)] * 4, strict=True))
    return [flat[y * size[0] : (y + 1) * size[0]] for y in reversed(range(size[1]))]


def draw(export, size, time, frames):
    specs = json.loads(export.read_text())["renderpass"]
    common = "".join(spec["code"] for spec in specs if spec["type"] == "common")
    passes = {
        spec["outputs"][0]["id"] if kind != "image" else kind: Pass(spec, common, size, export.parent)
        for kind in ("buffer", "cubemap", "image")
        for spec in specs
        if spec["type"] == kind
    }
    gl.glBindFramebuffer(FRAMEBUFFER, generate(gl.glGenFramebuffers))
    for frame in range(frames):
        for each in passes.values():
            each.draw(passes, frame, time + frame / 60)
    return read_picture(size)


def compare(export, size=(96, 54), time=0, frames=1):
    """Returns how far each of Kiln's pixels is from OpenGL's, of 255, and the number of colours in the picture."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "out.png"
        flags = [f"--size={size[0]}x{size[1]}", f"--time={time}", f"--frames={frames}"]
        subprocess.run([KILN, "render", export, "-o", out, *flags], check=True)
        ours = [pixel for row in read_png(out) for pixel in row]
    theirs = [pixel for row in draw(export, size, time, frames) for pixel in row]
    pairs = zip(ours, theirs, strict=True)
    return [max(abs(a - b) for a, b in zip(*pair, strict=True)) for pair in pairs], len(set(theirs))


def write_noise(path, side=64):
    noise = random.Random(1)
    path.write_bytes(png([[noise.randbytes(4) for _ in range(side)] for _ in range(side)]))


def wrap_in_export(shader, folder):
    write_noise(folder / "noise.png")
    code = shader.read_text(encoding="utf-8", errors="replace")
    sampler = {"filter": "linear", "wrap": "repeat", "vflip": "true"}
    inputs = [{"channel": n, "type": "texture", "filepath": "noise.png", "sampler": sampler} for n in range(4)]
    export = folder / f"{shader.name}.json"
    export.write_text(json.dumps({"renderpass": [{"type": "image", "code": code, "inputs": inputs}]}))
    return export


def main():
    print(f"{'shader':32} colours  largest difference  pixels off by more than 2")
    for shader in map(Path, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as folder:
            is_export = shader.suffix == ".json"
            export = shader if is_export else wrap_in_export(shader, Path(folder))
            distances, colours = compare(export, time=2.5, frames=60 if is_export else 1)
        share = sum(distance > 2 for distance in distances) / len(distances)
        print(f"{shader.name:32} {colours:7} {max(distances):19} {share:26.2%}", flush=True)


if __name__ == "__main__":
    main()
