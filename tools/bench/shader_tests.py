#!/usr/bin/env python3
"""Time many small tests: in one run and in a process each, and with the driver's cache cold and warm.

Each test has a shader of its own and a 64x64 reference. All run one at a time, under the validation layer.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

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

        def seconds(cache: str, *flags: str) -> float:
            caches = {"MESA_SHADER_CACHE_DIR": str(folder / cache), "KILN_VALIDATE": "1"}
            start = time.perf_counter()
            command = [args.kiln, "test", folder, *flags]
            subprocess.run(command, env=environment | caches, check=True, capture_output=True)
            return time.perf_counter() - start

        write_suite(folder, args.tests)
        seconds(".setup", "--update")
        first = seconds(".together")
        again = seconds(".together")
        print(f"one run, cold       {first:6.2f} s")
        print(f"one run, warm       {again:6.2f} s  {first / again:.1f}x faster than cold", flush=True)
        apart = sum(seconds(".apart", f"--only={test}") for test in range(args.tests))
        print(f"a process each, cold {apart:5.2f} s  {apart / first:.1f}x slower than one run")


if __name__ == "__main__":
    main()
