#!/usr/bin/env python3
"""How often `kiln attach` finds the right source, in a folder where each NAME.spv lies beside its source NAME."""

import argparse
import os
import random
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

MODES = {
    "beside": "with the .spv files in view",
    "embedded": "with only the sources in view",
}


def verdict(followed: set[Path], truth: Path) -> str:
    """`followed` and `truth` are a module's sources: those that were found, and the one that built it."""
    if not followed:
        return "unmatched"
    if truth not in followed:
        return "wrong"
    return "right" if len(followed) == 1 else "ambiguous"


def sources_named_for(module: Path) -> str:
    """A pattern. Slang has all the stages in one file."""
    return module.name.split(".")[0] + ".*[!v]"


def measure(program: Path, corpus: Path, modules: list[Path], mode: str, verbose: bool) -> None:
    with tempfile.TemporaryDirectory() as name:
        view, out = Path(name).resolve() / "view", Path(name).resolve() / "out"
        shutil.copytree(corpus, view, ignore=None if mode == "beside" else shutil.ignore_patterns("*.spv"))
        environment = os.environ | {"XDG_CACHE_HOME": name}
        command = [program, view, out, *modules]
        lines = subprocess.run(command, cwd=corpus, env=environment, capture_output=True, text=True, check=True).stdout
        counts: Counter[str] = Counter()
        for line in lines.splitlines():
            module, how, *files = line.split("\t")
            followed = {Path(file) for file in files if Path(file).is_relative_to(view)}
            sources = {file.relative_to(view) for file in followed if file.suffix != ".spv"}
            outputs = {file.relative_to(view).with_suffix("") for file in followed if file.suffix == ".spv"}
            # HLSL and Slang are followed through their .spv files.
            result = verdict(sources or (outputs if how == "an equal .spv" else set()), Path(module).with_suffix(""))
            counts[result if files else "refused"] += 1
            if verbose and result in ("wrong", "unmatched"):
                print(f"  {result}: {module} {how} {' '.join(map(str, sources))}")
        print(f"{MODES[mode]}: {dict(counts)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="kiln-bench-sources")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--mode", choices=MODES, action="append")
    parser.add_argument("--sample", type=int, help="take only this many modules")
    parser.add_argument("--verbose", action="store_true", help="list the modules that were not found")
    arguments = parser.parse_args()
    modules = sorted(file.relative_to(arguments.corpus) for file in arguments.corpus.rglob("*.spv"))
    # Without a namesake there is no telling which source is right.
    modules = [module for module in modules if any((arguments.corpus / module.parent).glob(sources_named_for(module)))]
    if arguments.sample:
        modules = sorted(random.Random(1).sample(modules, arguments.sample))
    for mode in arguments.mode or MODES:
        measure(arguments.program.resolve(), arguments.corpus, modules, mode, arguments.verbose)


if __name__ == "__main__":
    main()
