"""Stands for dxc or slangc, by the name that it is run as. It refuses a command line that the real one would not
take, and words its errors as that does. Of the source it understands includes, imports, `#define` and
`return float4(...)`, and it has glslc compile GLSL with that result."""

import argparse
import os
import re
import struct
import subprocess
import sys
from pathlib import Path

NAME = Path(sys.argv[0]).name
STAGES = {"vs": "vert", "vertex": "vert", "ps": "frag", "pixel": "frag", "cs": "comp", "compute": "comp"}
BODIES = {
    "vert": "void main() { gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1); }",
    "frag": "layout(location = 0) out vec4 colour; void main() { colour = vec4(RESULT); }",
    "comp": "layout(binding = 0) buffer Data { float ENTRY_value; }; void main() { ENTRY_value = 1; }",
}
OP_STRING, OP_ENTRY_POINT = 7, 15


def parse_arguments():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("input")
    parser.add_argument("-D", action="append", default=[])
    parser.add_argument("-I", action="append", default=[])
    if NAME == "dxc":
        parser.add_argument("-spirv", action="store_true", required=True)
        environments = [f"vulkan{version}" for version in ("1.0", "1.1", "1.1spirv1.4", "1.2", "1.3")]
        parser.add_argument("-fspv-target-env", choices=environments)
        parser.add_argument("-T", dest="stage", required=True, type=lambda text: re.fullmatch(r"(\w+)_6_\d", text)[1])
        parser.add_argument("-E", dest="entry")
        parser.add_argument("-fspv-debug", dest="debug", choices=["line"])
        parser.add_argument("-Fo", dest="output", required=True)
    else:
        parser.add_argument("-lang", choices=["slang"], required=True)
        parser.add_argument("-target", choices=["spirv"], required=True)
        parser.add_argument("-profile", choices=[f"spirv_1_{minor}" for minor in range(7)])
        parser.add_argument("-matrix-layout-column-major", action="store_true")
        parser.add_argument("-fvk-use-entrypoint-name", action="store_true", required=True)
        parser.add_argument("-entry")
        parser.add_argument("-stage")
        parser.add_argument("-g1", dest="debug", action="store_true")
        parser.add_argument("-o", dest="output", required=True)
    return parser.parse_args()


def complain(severity, file, number, line, word):
    if NAME == "dxc":
        text = f"{file}:{number}:1: {severity}: use of undeclared identifier '{word}'\n{line}\n^"
    elif "OLD_SLANG" in os.environ:
        text = f"{file}({number}): {severity} 30015: undefined identifier '{word}'.\n{line}\n^~~"
    else:
        text = f"{severity}[E30015]: undefined identifier\n --> {file}:{number}:1\n  |\n{number} | {line}\n"
        text += f"  | ^^^ undefined identifier '{word}'.\n--'"
    print(text, file=sys.stderr)
    if severity == "error":
        sys.exit(1)


def read_lines(file, folders):
    for number, line in enumerate(file.read_text(encoding="utf-8-sig").splitlines(), 1):
        include, module = re.match(r'#include "(.*)"', line), re.match(r"import ([\w.]+);", line)
        if include or module:
            name = include[1] if include else module[1].replace(".", "/").replace("_", "-") + ".slang"
            found = [folder / name for folder in (file.parent, *folders) if (folder / name).exists()]
            if not found:
                complain("error", file, number, line, name)
            yield from read_lines(found[0], folders)
        for word, severity in (("mistake", "error"), ("doubt", "warning")):
            if word in line:
                complain(severity, file, number, line, word)
        yield file, number, line


def as_words(text):
    data = text.encode()
    return list(struct.unpack(f"<{len(data) // 4 + 1}I", data + bytes(4 - len(data) % 4)))


def renamed(module, opcode, position, old, new):
    """Replaces a string operand, which starts at that position of its instruction."""
    words = list(struct.unpack(f"<{len(module) // 4}I", module))
    old, new, at = as_words(old), as_words(new), 5
    while at < len(words):
        operand = slice(at + position, at + position + len(old))
        if words[at] & 0xFFFF == opcode and words[operand] == old:
            words[at] += (len(new) - len(old)) << 16
            words[operand] = new
        at += words[at] >> 16
    return struct.pack(f"<{len(words)}I", *words)


def main():
    given = parse_arguments()
    with open(os.environ["COMPILER_LOG"], "a", encoding="utf-8") as log:
        print(NAME, given.stage, given.entry, file=log)
    lines = list(read_lines(Path(given.input), [Path(folder) for folder in given.I]))
    if given.entry is None:
        sys.exit(f"{NAME} failed: no entry point")
    start = next((at for at, (_, _, line) in enumerate(lines) if re.search(rf"\b{given.entry} *\(", line)), None)
    if start is None:
        sys.exit("error: missing entry point definition")
    result = re.search(r"return float4\((.*)\);", "\n".join(line for _, _, line in lines[start:]))
    body = BODIES[STAGES[given.stage]].replace("RESULT", result[1] if result else "0").replace("ENTRY", given.entry)
    macros = "\n".join(line for _, _, line in lines if line.startswith("#define"))
    file, number, _ = lines[start]
    glsl = f'#version 450\n{macros}\n#line {number} "FILE"\n{body}\n'
    flags = [f"-fshader-stage={STAGES[given.stage]}", *(f"-D{define}" for define in given.D)]
    flags += ["-g"] if given.debug else []
    made = subprocess.run(["glslc", *flags, "-", "-o-"], input=glsl.encode(), stdout=subprocess.PIPE, check=True)
    module = renamed(made.stdout, OP_ENTRY_POINT, 3, "main", given.entry)
    Path(given.output).write_bytes(renamed(module, OP_STRING, 2, "FILE", str(file)))


main()
