#!/usr/bin/env python3
"""Times `kiln bake -O` against `glslc -O`, in one run and at equal job counts."""

import argparse
import itertools
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TARGET = ["-O", "--target-env=vulkan1.3"]
STAGES = "vert frag comp geom tesc tese task mesh rgen rint rahit rchit rmiss rcall".split()
UBER = Path(__file__).with_name("uber.frag")
# glslc takes minutes to start once for each of the uber-shader's variants, so this many stand for them all.
PER_FILE_SAMPLE = 64
SMALL = """#version 450
layout(binding = 0) uniform sampler2D picture;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() { colour = texture(picture, uv * float(A)) + float(B); }
"""

Command = Sequence[str | Path]


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def bytes_in(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*.spv"))


@dataclass
class Bench:
    kiln: Path
    jobs: int
    repeats: int
    scratch: Path
    caches: int = 0
    summary: str = ""
    peak_mib: float = 0

    def in_parallel(self, commands: Sequence[Command], folder: Path) -> float:
        def run(command: Command) -> None:
            subprocess.run(command, cwd=folder, check=True, stderr=subprocess.DEVNULL)

        with ThreadPoolExecutor(self.jobs) as pool:
            return timed(lambda: list(pool.map(run, commands)))

    def glslc_per_file(self, files: Sequence[Path]) -> float:
        return self.in_parallel([["glslc", *TARGET, file, "-o", f"{file}.out"] for file in files], self.scratch)

    def glslc_batched(self, files: Sequence[Path], output: Path) -> float:
        """One process for each job. The files must have distinct names."""
        output.mkdir(exist_ok=True)
        return self.in_parallel([["glslc", *TARGET, "-c", *files[k :: self.jobs]] for k in range(self.jobs)], output)

    def bake(self, words: Command, cold: bool) -> float:
        self.caches += cold
        command: Command = [self.kiln, "bake", *words, *TARGET, f"-j{self.jobs}", f"--cache=cache{self.caches}"]
        start = time.perf_counter()
        with subprocess.Popen([*command, "-w", "-o", "out.kpack"], cwd=self.scratch, stdout=subprocess.PIPE) as child:
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
            if status != 0 or child.stdout is None:
                raise SystemExit("the bake failed")
            self.summary = child.stdout.read().decode().strip()
        self.peak_mib = usage.ru_maxrss / 1024
        return seconds

    def compare(self, words: Command, files: Sequence[Path], per_file: float, repeats: int) -> None:
        theirs = Path(tempfile.mkdtemp(dir=self.scratch))
        ours = Path(tempfile.mkdtemp(dir=self.scratch))
        # In turns, so that a change in the machine's load falls on both.
        runs = [(self.glslc_batched(files, theirs), self.bake(words, cold=True)) for _ in range(repeats)]
        batched, cold = (statistics.median(times) for times in zip(*runs, strict=True))
        print(f"  {self.summary}")
        warm = statistics.median(self.bake(words, cold=False) for _ in range(9))
        subprocess.run([self.kiln, "merge", "out.kpack", "--loose", ours, "-q"], cwd=self.scratch, check=True)
        print(f"  glslc per file   {per_file:8.3f} s")
        print(f"  glslc batched    {batched:8.3f} s")
        print(f"  kiln cold        {cold:8.3f} s   {per_file / cold:.1f}x per file, {batched / cold:.2f}x batched")
        print(f"  nothing changed  {warm:8.3f} s   {cold / warm:.1f}x cold")
        print(f"  modules          {bytes_in(ours)} bytes, {bytes_in(ours) / bytes_in(theirs) - 1:+.2%} on glslc's")

    def real_shaders(self, folder: Path) -> None:
        copy = Path(shutil.copytree(folder, self.scratch / "real", ignore=shutil.ignore_patterns("*.spv")))
        # glslc -c writes all its outputs into one folder, so the names are made distinct.
        found = sorted(file for file in copy.rglob("*") if file.suffix[1:] in STAGES)
        files = [file.rename(file.with_name(f"{k}-{file.name}")) for k, file in enumerate(found)]
        # Both get only the shaders that both can compile.
        subprocess.run(["glslc", *TARGET, "-c", *files], cwd=copy, capture_output=True, check=False)
        files = [file for file in files if (copy / f"{file.name}.spv").exists()]
        print(f"Real shaders: {len(files)} of {len(found)} compile with glslc")
        self.compare(files, files, self.glslc_per_file(files), self.repeats)
        with files[0].open("a") as edited:
            edited.write("\n// edited\n")
        print(f"  one edit         {self.bake(files, cold=False):8.3f} s   {self.summary}")

    def uber_shader(self) -> None:
        text = UBER.read_text()
        switches = re.findall(r"^#if (\w+)", text, re.MULTILINE)
        files = []
        for number, values in enumerate(itertools.product("01", repeat=len(switches))):
            defines = "".join(f"\n#define {name} {value}" for name, value in zip(switches, values, strict=True))
            files.append(self.scratch / f"uber{number}.frag")
            files[-1].write_text(text.replace("#version 450", "#version 450" + defines))
        print(f"Uber-shader (glslc per file is scaled up from {PER_FILE_SAMPLE} variants)")
        per_file = self.glslc_per_file(files[:: len(files) // PER_FILE_SAMPLE + 1]) * len(files) / PER_FILE_SAMPLE
        self.compare([UBER.resolve(), *(f"-D{name}={{0,1}}" for name in switches)], files, per_file, 1)

    def scale(self) -> None:
        print("Scale, with every variant distinct")
        (self.scratch / "small.frag").write_text(SMALL)
        for count in (4_000, 40_000):
            values = [",".join(str(k + 2) for k in range(size)) for size in (200, count // 200)]
            seconds = self.bake(["small.frag", f"-DA={{{values[0]}}}", f"-DB={{{values[1]}}}"], cold=True)
            print(f"  {seconds / count * 1e3:.3f} ms a variant, {self.peak_mib:.0f} MiB: {self.summary}", flush=True)
            subprocess.run([self.kiln.with_name("kiln-bench-pack"), "out.kpack"], cwd=self.scratch, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of GLSL shaders, at any depth")
    parser.add_argument("--kiln", type=Path, default=Path(__file__).parents[3] / "build/bin/kiln")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeats", type=int, default=5, help="cold runs on the folder, of which the median counts")
    parser.add_argument("--only", action="append", choices=["real", "uber", "scale"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.kiln.resolve(), options.jobs, options.repeats, Path(scratch))
        print(f"{options.jobs} jobs")
        parts: dict[str, Callable[[], None]] = {
            "real": lambda: bench.real_shaders(options.folder),
            "uber": bench.uber_shader,
            "scale": bench.scale,
        }
        for name in options.only or parts:
            parts[name]()


if __name__ == "__main__":
    main()
