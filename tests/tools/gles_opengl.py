"""Draws OpenGL-style fragment shaders through OpenGL ES, and has `kiln test` hold Kiln to those pictures.

usage: gles_opengl.py KILN SHADER...

Each sampler2D gets noise, and glslViewer's buffers get their passes. The tolerance is the default one.
"""

import ctypes as c
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import gles
from gles import COLOUR, FLOAT, FRAMEBUFFER, RGBA8, RGBA32F, Texture, generate, gl
from kiln_case import KILN, png

VERTEX_STAGE, FRAGMENT_STAGE, SAMPLER_2D = 0x8B31, 0x8B30, 0x8B5E
COMPILED, LINKED, UNIFORM_COUNT = 0x8B81, 0x8B82, 0x8B86
FLOAT_WIDTHS = {FLOAT: 1, 0x8B50: 2, 0x8B51: 3, 0x8B52: 4}
SAMPLER = {"filter": "linear", "wrap": "repeat", "vflip": "true"}
CORNERS = (c.c_float * 6)(-1, -1, 3, -1, -1, 3)
VERTEX = """attribute vec4 a_position; varying vec4 v_position, v_color; varying vec3 v_normal; varying vec2 v_texcoord;
void main() {
  gl_Position = v_position = a_position;
  v_texcoord = a_position.xy * .5 + .5; v_color = vec4(1); v_normal = vec3(0, 0, 1);
}"""


class RefusedError(Exception):
    """OpenGL ES does not accept the shader."""


def read_with_includes(file, open_files=()):
    def included(match):
        other = (file.parent / match[1]).resolve()
        if other in open_files or not other.exists():
            return "#error cannot include " + match[1]
        return read_with_includes(other, (*open_files, other))

    return re.sub(r'^\s*#\s*include\s+"(.+)".*', included, file.read_text("utf-8-sig", "replace"), flags=re.MULTILINE)


def status(query, name, key):
    value = c.c_int()
    query(name, key, c.byref(value))
    return value.value


def link(source, macro):
    version = re.match(r"\s*#version.*\n", source)
    head = version[0] if version else ""
    vertex = VERTEX.replace("attribute", "in").replace("varying", "out") if " es" in head else VERTEX
    # Desktop drivers ignore mediump, and llvmpipe would compute it in 16 bits.
    fragment = f"{head}#define mediump highp\n#define lowp highp\n#define {macro}\n{source[len(head) :]}"
    program, log = gl.glCreateProgram(), c.create_string_buffer(300)
    for stage, text in ((FRAGMENT_STAGE, fragment), (VERTEX_STAGE, head + vertex)):
        shader = gl.glCreateShader(stage)
        gl.glShaderSource(shader, 1, c.byref(c.c_char_p(text.encode())), None)
        gl.glCompileShader(shader)
        if not status(gl.glGetShaderiv, shader, COMPILED):
            gl.glGetShaderInfoLog(shader, len(log), None, log)
            raise RefusedError(log.value.decode(errors="replace").partition("\n")[0])
        gl.glAttachShader(program, shader)
    gl.glBindAttribLocation(program, 0, b"a_position")
    gl.glLinkProgram(program)
    if not status(gl.glGetProgramiv, program, LINKED):
        gl.glGetProgramInfoLog(program, len(log), None, log)
        raise RefusedError(log.value.decode(errors="replace").partition("\n")[0])
    return program


class Pass:
    def __init__(self, source, macro, size, internal):
        self.program = link(source, macro)
        self.front, self.back = Texture(size, internal), Texture(size, internal)
        self.uniforms = {}
        name, count, kind = c.create_string_buffer(200), c.c_int(), c.c_uint()
        for index in range(status(gl.glGetProgramiv, self.program, UNIFORM_COUNT)):
            gl.glGetActiveUniform(self.program, index, len(name), None, c.byref(count), c.byref(kind), name)
            self.uniforms[name.value.decode()] = kind.value

    def draw(self, passes, noise, frame, time):
        gl.glUseProgram(self.program)
        values = {"u_time": [time], "u_delta": [1 / 60], "u_resolution": self.back.size}
        values |= {"time": [time], "resolution": self.back.size}
        for unit, (name, kind) in enumerate(self.uniforms.items()):
            place = gl.glGetUniformLocation(self.program, name.encode())
            if kind == SAMPLER_2D:
                (passes[name].front if name in passes else noise).bind(unit, SAMPLER)
                gl.glUniform1i(place, unit)
            elif name == "u_frame":
                gl.glUniform1i(place, frame)
            elif kind in FLOAT_WIDTHS:
                value = values.get(name, noise.size if re.fullmatch(r"u_\w+Resolution", name) else [])
                getattr(gl, f"glUniform{FLOAT_WIDTHS[kind]}fv")(place, 1, (c.c_float * 4)(*value))
        gl.glViewport(0, 0, *self.back.size)
        gl.glFramebufferTexture2D(FRAMEBUFFER, COLOUR, self.back.target, self.back.name, 0)
        gl.glClearBufferfv(0x1800, 0, (c.c_float * 4)(0, 0, 0, 1))
        gl.glDrawArrays(4, 0, 3)
        self.front, self.back = self.back, self.front


def write_test(shader, folder, size, time):
    """Makes a scene of the shader, whose test has OpenGL's picture for its reference."""
    source = read_with_includes(shader)
    passes = {}
    for macro, image in (("BUFFER", "u_buffer"), ("DOUBLE_BUFFER", "u_doubleBuffer")):
        for number in sorted(set(re.findall(rf"#\s*(?:el)?if.*\b{macro}_(\d+)", source))):
            passes[image + number] = Pass(source, f"{macro}_{number}", size, RGBA32F)
    frames = 4 if passes else 1
    passes["picture"] = Pass(source, "GLES_PICTURE", size, RGBA8)

    folder.mkdir()
    gles.write_noise(folder / "noise.png")
    noise = gles.load_texture(folder, {"filepath": "noise.png", "sampler": SAMPLER})
    gl.glBindFramebuffer(FRAMEBUFFER, generate(gl.glGenFramebuffers))
    gl.glVertexAttribPointer(0, 2, FLOAT, False, 0, CORNERS)
    gl.glEnableVertexAttribArray(0)
    for frame in range(frames):
        for each in passes.values():
            each.draw(passes, noise, frame, time + frame / 60)
    (folder / "opengl.png").write_bytes(png(gles.read_picture(size)))

    samplers = set(re.findall(r"^\s*uniform\s+sampler2D\s+(\w+)", source, re.MULTILINE)) - set(passes)
    (folder / "kiln.toml").write_text(
        "version = 1\n"
        + "".join(f'[images.{name}]\nfile = "noise.png"\nfilter = "linear"\n' for name in sorted(samplers))
        + f"[[passes]]\nfragment = {json.dumps(str(shader.resolve()), ensure_ascii=False)}\n"
        + '[[tests]]\nname = "picture"\nreference = "opengl.png"\n'
        + f"size = {list(size)}\ntime = {time}\nframes = {frames}\n",
        encoding="utf-8",
    )


def write_tests(shaders, folder, size=(64, 48), time=2.5):
    """Returns why OpenGL ES refuses each shader that it does."""
    refused = {}
    for number, shader in enumerate(shaders):
        try:
            write_test(shader, folder / f"{number:03}-{shader.stem}", size, time)
        except RefusedError as error:
            refused[shader] = error
    return refused


def main():
    shaders = [Path(name) for name in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as folder:
        refused = write_tests(shaders, Path(folder))
        for shader, cause in refused.items():
            print(f"{shader}: {cause}")
        print(f"OpenGL ES accepts {len(shaders) - len(refused)} of {len(shaders)}", flush=True)
        return subprocess.run([KILN, "test", folder, "--no-validation"], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
