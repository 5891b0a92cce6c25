#!/usr/bin/env python3
"""Time many small tests: in one run and in a process each, and with the driver's cache cold and warm.

Each test has a shader of its own and a 64x64 reference. All run one at a time, under the validation layer.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

SHADER = """#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(push_constant) uniform Frame { float time; };
void main() {
  vec2 p = (uv - 0.5) * NUMBER;
  for (int fold = 0; fold < 4; ++fold) p = abs(p) / dot(p, p) - 0.8 + 0.1 * sin(time + p.yx);
  colour = vec4(0.5 + 0.5 * cos(length(p) + vec3(0.0, 2.0, 4.0)), 1.0);
}
"""


class Times(NamedTuple):
    wall: float
    cpu: float


def now() -> Times:
    times = os.times()
    return Times(times.elapsed, times.children_user + times.children_system)


def show(title: str, times: Times, first: Times) -> None:
    wall = f"{times.wall:7.2f} s ({times.wall / first.wall:.2f} of the first)"
    print(f"{title:22} wall {wall}   CPU {times.cpu:7.2f} s ({times.cpu / first.cpu:.2f})", flush=True)


def write_suite(folder: Path, count: int) -> None:
    tables = ["version = 1"]
    for test in range(count):
        (folder / f"{test}.frag").write_text(SHADER.replace("NUMBER", str(1 + test / 64)))
        tables.append(f'[[tests]]\nname = "{test}"\nshader = "{test}.frag"\nsize = [64, 64]\nreference = "{test}.png"')
    (folder / "kiln.toml").write_text("\n".join(tables))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kiln", type=Path)
    parser.add_argument("--tests", type=int, default=200)
    args = parser.parse_args()
    environment = {name: value for name, value in os.environ.items() if name != "MESA_SHADER_CACHE_DISABLE"}

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def timed(cache: str, *runs: list[str]) -> Times:
            caches = {"MESA_SHADER_CACHE_DIR": str(folder / cache), "KILN_VALIDATE": "1"}
            start = now()
            for flags in runs:
                command = [args.kiln, "test", folder, *flags]
                subprocess.run(command, env=environment | caches, check=True, capture_output=True)
            end = now()
            return Times(end.wall - start.wall, end.cpu - start.cpu)

        write_suite(folder, args.tests)
        timed(".setup", ["--update"])
        first = timed(".together", [])
        show("one run, cold", first, first)
        show("one run, warm", timed(".together", []), first)
        show("a process each, cold", timed(".apart", *([f"--only={test}"] for test in range(args.tests))), first)


if __name__ == "__main__":
    main()
