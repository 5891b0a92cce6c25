#!/usr/bin/env python3
"""Times `kiln bake -O` against `glslc -O`, in one run and at equal job counts."""

import argparse
import itertools
import math
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TARGET = ["-O", "--target-env=vulkan1.3"]
STAGES = "vert frag comp geom tesc tese task mesh rgen rint rahit rchit rmiss rcall".split()
UBER = Path(__file__).with_name("uber.frag")
LARGE_SHADER_SCRIPT = Path(__file__).parents[1] / "large_shader.py"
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


def sizes_in(folder: Path) -> dict[str, int]:
    return {file.name: file.stat().st_size for file in folder.rglob("*.spv")}


def median_and_p95(values: Sequence[float], form: str) -> str:
    p95 = sorted(values)[math.ceil(0.95 * len(values)) - 1]
    return f"median {statistics.median(values):{form}}, p95 {p95:{form}}"


def processor_time(command: Command, folder: Path) -> float:
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"{command} failed")
    return float(usage.ru_utime + usage.ru_stime)


@dataclass
class Bench:
    kiln: Path
    jobs: int
    repeats: int
    sample: int
    scratch: Path
    caches: int = 0
    summary: str = ""
    peak_mib: float = 0

    def glslc_batched(self, files: Sequence[Path], output: Path, check: bool = True) -> float:
        """One process for each job, with even shares of the large files. The files must have distinct names."""
        by_size = sorted(files, key=lambda file: -file.stat().st_size)
        shares = [by_size[k :: self.jobs] for k in range(min(self.jobs, len(files)))]

        def run(share: Sequence[Path]) -> None:
            command: Command = ["glslc", *TARGET, "-c", *share]
            subprocess.run(command, cwd=output, check=check, stderr=subprocess.DEVNULL)

        with ThreadPoolExecutor(self.jobs) as pool:
            return timed(lambda: list(pool.map(run, shares)))

    def accepted_by_glslc(self, files: Sequence[Path]) -> list[Path]:
        output = Path(tempfile.mkdtemp(dir=self.scratch))
        self.glslc_batched(files, output, check=False)
        return [file for file in files if (output / f"{file.name}.spv").exists()]

    def accepted_by_kiln(self, files: Sequence[Path]) -> list[Path]:
        """Halves the files until each part bakes. With the cache, only those that fail are compiled again."""
        command: Command = [self.kiln, "bake", *files, *TARGET, f"-j{self.jobs}", "--cache=trial", "-o", "trial.kpack"]
        if subprocess.run(command, cwd=self.scratch, capture_output=True, check=False).returncode == 0:
            return list(files)
        half = len(files) // 2
        return self.accepted_by_kiln(files[:half]) + self.accepted_by_kiln(files[half:]) if half else []

    def one_by_one(self, files: Sequence[Path]) -> None:
        """A process for each shader, on both sides. That is the only way to time a single shader in glslc."""
        chosen = random.Random(0).sample(files, min(self.sample, len(files)))

        def times_of(file: Path) -> tuple[float, float]:
            words: Command = [*TARGET, file, "-o", f"{file}.out"]
            theirs = processor_time(["glslc", *words], self.scratch)
            return theirs, processor_time([self.kiln, "compile", *words], self.scratch)

        with ThreadPoolExecutor(self.jobs) as pool:
            times = list(pool.map(times_of, chosen))
        scaled = statistics.mean(theirs for theirs, _ in times) * len(files) / self.jobs
        print(f"  glslc per file   {scaled:8.3f} s   scaled up from the processor time of {len(chosen)} shaders")
        print("  each of those in a process of its own, start-up included:")
        print(f"    glslc, ms      {median_and_p95([1e3 * theirs for theirs, _ in times], '.0f')}")
        print(f"    kiln, ms       {median_and_p95([1e3 * ours for _, ours in times], '.0f')}")
        print(f"    kiln / glslc   {median_and_p95([ours / theirs for theirs, ours in times], '.2f')}")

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

    def compare(self, words: Command, files: Sequence[Path], repeats: int) -> None:
        theirs = Path(tempfile.mkdtemp(dir=self.scratch))
        ours = Path(tempfile.mkdtemp(dir=self.scratch))
        # In turns, so that a change in the machine's load falls on both.
        runs = [(self.glslc_batched(files, theirs), self.bake(words, cold=True)) for _ in range(repeats)]
        batched, cold = (statistics.median(times) for times in zip(*runs, strict=True))
        print(f"  {self.summary}")
        peak_mib = self.peak_mib
        warm = statistics.median(self.bake(words, cold=False) for _ in range(9))
        subprocess.run([self.kiln, "merge", "out.kpack", "--loose", ours, "-q"], cwd=self.scratch, check=True)
        print(f"  glslc batched    {batched:8.3f} s")
        print(f"  kiln cold        {cold:8.3f} s   {batched / cold:.2f}x batched, {peak_mib:.0f} MiB")
        print(f"  nothing changed  {warm:8.3f} s   {cold / warm:.1f}x cold")
        our_sizes, their_sizes = sizes_in(ours), sizes_in(theirs)
        total = sum(our_sizes.values())
        print(f"  modules          {total} bytes, {total / sum(their_sizes.values()) - 1:+.2%} on glslc's")
        # Variants have other names than glslc's files.
        if our_sizes.keys() == their_sizes.keys():
            growth = [size / their_sizes[name] - 1 for name, size in our_sizes.items()]
            print(f"    each           {median_and_p95(growth, '+.2%')}, at most {max(growth):+.2%}")
        if self.sample:
            self.one_by_one(files)

    def real_shaders(self, folder: Path) -> None:
        copy = Path(tempfile.mkdtemp(dir=self.scratch))
        shutil.copytree(folder, copy, ignore=shutil.ignore_patterns("*.spv", "kiln.toml"), dirs_exist_ok=True)
        # glslc -c writes all its outputs into one folder, so the names are made distinct.
        found = sorted(file for file in copy.rglob("*") if file.suffix[1:] in STAGES)
        found = [file.rename(file.with_name(f"{k}-{file.name}")) for k, file in enumerate(found)]
        # Both get only the shaders that both can compile.
        theirs = self.accepted_by_glslc(found)
        files = self.accepted_by_kiln(theirs)
        print(f"{folder}: {len(files)} of {len(found)} shaders. ", end="")
        print(f"glslc refuses {len(found) - len(theirs)}, and Kiln {len(theirs) - len(files)} more", flush=True)
        if not files:
            return
        self.compare(files, files, self.repeats)
        with files[0].open("a") as edited:
            edited.write("\n// edited\n")
        print(f"  one edit         {self.bake(files, cold=False):8.3f} s   {self.summary}")

    def large_shaders(self, folder: Path | None) -> None:
        if folder is None:
            folder = self.scratch / "generated"
            folder.mkdir()
            subprocess.run([sys.executable, LARGE_SHADER_SCRIPT, folder], check=True)
        self.real_shaders(folder)

    def uber_shader(self) -> None:
        text = UBER.read_text()
        switches = re.findall(r"^#if (\w+)", text, re.MULTILINE)
        files = []
        for number, values in enumerate(itertools.product("01", repeat=len(switches))):
            defines = "".join(f"\n#define {name} {value}" for name, value in zip(switches, values, strict=True))
            files.append(self.scratch / f"uber{number}.frag")
            files[-1].write_text(text.replace("#version 450", "#version 450" + defines))
        print("Uber-shader")
        self.compare([UBER.resolve(), *(f"-D{name}={{0,1}}" for name in switches)], files, 1)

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
    parser.add_argument("--large", type=Path, help="a folder of large ones (default: generated shaders)")
    parser.add_argument("--kiln", type=Path, default=Path(__file__).parents[3] / "build/bin/kiln")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeats", type=int, default=5, help="cold runs on the folder, of which the median counts")
    parser.add_argument("--sample", type=int, default=64, help="shaders to time one by one; 0 leaves that out")
    parser.add_argument("--only", action="append", choices=["real", "large", "uber", "scale"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.kiln.resolve(), options.jobs, options.repeats, options.sample, Path(scratch))
        print(f"{options.jobs} jobs")
        parts: dict[str, Callable[[], None]] = {
            "real": lambda: bench.real_shaders(options.folder),
            "large": lambda: bench.large_shaders(options.large),
            "uber": bench.uber_shader,
            "scale": bench.scale,
        }
        for name in options.only or parts:
            parts[name]()


if __name__ == "__main__":
    main()
