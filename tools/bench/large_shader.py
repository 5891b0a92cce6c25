#!/usr/bin/env python3
"""Writes a few large fragment shaders, and the headers that they share, into a folder.

They are shaped like the passes of libretro's Mega Bezel and crt-royale: each comes to about 5,000 lines, with a block
of several hundred parameters, macros, constants, long comments, and a library of which it reaches about a quarter.
"""

import argparse
import random
from pathlib import Path

PASSES = 4
PARAMETERS = 680
MACROS = 110
CONSTANTS = 60
LIBRARIES = ("colour", "geometry", "masks", "blurs")
FUNCTIONS_PER_LIBRARY = 30
CALLS_FROM_MAIN = 15
WORDS = "the a of to is for each scanline mask beam phosphor curve edge glow weight sample texel gamma screen".split()

INTERFACE = """
layout(push_constant) uniform Push {
    vec4 SourceSize;
    vec4 OutputSize;
    uint FrameCount;
} params;

layout(location = 0) in vec2 vTexCoord;
layout(location = 0) out vec4 FragColor;
layout(set = 0, binding = 1) uniform sampler2D Source;
layout(set = 0, binding = 2) uniform sampler2D Mask;

#define saturate(x) clamp(x, 0.0, 1.0)
#define lerp(a, b, t) mix(a, b, t)
#define LUMA(c) dot(c, vec3(0.2126, 0.7152, 0.0722))
"""


class Generator:
    def __init__(self) -> None:
        self.random = random.Random(1)
        self.functions: list[str] = []

    def comment(self, lines: int, indent: str = "") -> list[str]:
        return [f"{indent}//  " + " ".join(self.random.choices(WORDS, k=10)) for _ in range(lines)]

    def fraction(self) -> str:
        return f"{self.random.uniform(0.05, 0.95):.3f}"

    def number(self) -> str:
        """A literal, or one of the places where people keep theirs."""
        named = (
            f"PARAMETER_{self.random.randrange(PARAMETERS)}",
            f"TUNING_{self.random.randrange(MACROS)}",
            f"constant_{self.random.randrange(CONSTANTS)}",
        )
        return self.random.choices((self.fraction(), *named), weights=(5, 3, 1, 1))[0]

    def statement(self, step: int) -> list[str]:
        """Changes `colour`, and keeps it near the range from 0 to 1."""
        a, b, c = self.number(), self.number(), self.number()
        weight = f"float weight_{step}"
        forms = (
            [f"{weight} = saturate(LUMA(colour) * {a});", f"colour = lerp(colour, colour.gbr, weight_{step} * {b});"],
            [f"{weight} = smoothstep(0.0, 1.0, uv.x * {a});", f"colour += (uv.yxy - colour) * weight_{step} * {b};"],
            [f"vec3 tint_{step} = vec3({a}, {b}, {c});", f"colour = max(colour, colour * tint_{step} + 0.01);"],
            [f"if (LUMA(colour) > {a})", "{", f"    colour = lerp(colour, colour * colour, {b});", "}"],
            [f"colour = pow(abs(colour), vec3(0.6 + {a}));"],
            [f"colour = lerp(colour, texture(Mask, uv * {a}).rgb, 0.1 * {b});"],
            [
                f"for (int tap = 0; tap < {self.random.randint(2, 4)}; tap++)",
                "{",
                "    vec2 offset = float(tap) * params.SourceSize.zw;",
                f"    colour = lerp(colour, texture(Source, uv + offset).rgb, 0.1 * {a});",
                "}",
            ],
            [f"#if QUALITY > {self.random.randint(0, 3)}", f"colour = lerp(colour, sqrt(abs(colour)), {a});", "#endif"],
        )
        return self.random.choices(forms, weights=(24, 20, 20, 16, 8, 5, 3, 4))[0]

    def function(self, name: str) -> list[str]:
        body = []
        for step in range(self.random.randint(2, 9)):
            body += self.comment(self.random.choice((0, 0, 1)), "    ")
            body += ["    " + line for line in self.statement(step)] + [""]
        if self.functions and self.random.random() < 0.6:
            body.append(f"    colour = {self.random.choice(self.functions)}(colour, uv.yx);")
        self.functions.append(name)
        head = [*self.comment(self.random.randint(2, 8)), f"vec3 {name}(vec3 colour, vec2 uv)", "{"]
        return [*head, *body, "    return colour;", "}", ""]

    def common(self) -> list[str]:
        lines = [*self.comment(20), "layout(std140, set = 0, binding = 0) uniform UBO {", "    mat4 MVP;"]
        lines += [f"    float parameter_{index};" for index in range(PARAMETERS)]
        lines += ["} global;", INTERFACE]
        lines += [f"#define PARAMETER_{index} global.parameter_{index}" for index in range(PARAMETERS)]
        for index in range(MACROS):
            lines += [*self.comment(1), f"#define TUNING_{index} {self.fraction()}"]
        for index in range(CONSTANTS):
            lines += [*self.comment(1), f"const float constant_{index} = {self.fraction()};"]
        return lines

    def library(self, name: str) -> list[str]:
        lines = self.comment(20)
        for index in range(FUNCTIONS_PER_LIBRARY):
            lines += self.function(f"{name}_{index}")
        return lines

    def shader_pass(self) -> list[str]:
        lines = ["#version 450", "#extension GL_GOOGLE_include_directive : require", "#define QUALITY 2"]
        lines += [f'#include "{name}.inc"' for name in ("common", *LIBRARIES)]
        lines += ["const bool is_masked = true;", "", "void main()", "{"]
        lines.append("    vec3 colour = texture(Source, vTexCoord).rgb;")
        for name in self.random.sample(self.functions, CALLS_FROM_MAIN):
            lines.append(f"    colour = lerp(colour, {name}(colour, vTexCoord), 0.3);")
        lines.append("    if (is_masked) colour *= 0.75 + 0.25 * texture(Mask, vTexCoord).r;")
        return [*lines, "    FragColor = vec4(saturate(colour), 1.0);", "}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    generator = Generator()
    files = {"common.inc": generator.common()}
    files |= {f"{name}.inc": generator.library(name) for name in LIBRARIES}
    files |= {f"pass_{index}.frag": generator.shader_pass() for index in range(PASSES)}
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
