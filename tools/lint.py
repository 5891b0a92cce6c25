#!/usr/bin/env python3
"""Run the linters over the given files, or over every file of the project.

It needs the tools from `tools/install.sh --tests --lint`. clang-tidy takes a folder at a time, as the unity
build does. A folder that passed is not checked again until it, a header of ours that it includes, or the
settings change.
"""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path.home() / ".cache/kiln"
BUILD = ROOT / "build-lint"
# From release 22 it leaves system headers alone, which makes it several times faster.
CLANG_TIDY = CACHE / "lint/bin/clang-tidy"
TIDY_FLAGS = ("--quiet", "--experimental-custom-checks", f"-p={BUILD}")


@dataclass(frozen=True)
class Unit:
    """A source file and the compiler's arguments for it, without the input and output."""

    source: Path
    arguments: list[str]

    def parts(self) -> list[Path]:
        """The project's own sources: those that a unity file includes, or else this one."""
        if not self.source.is_relative_to(BUILD):
            return [self.source]
        return [Path(name) for name in re.findall(r'#include "(.*)"', self.source.read_text())]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout


def passes(*command: str | Path) -> bool:
    done = subprocess.run(command, cwd=ROOT, check=False, capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def project_files() -> list[Path]:
    listed = output_of("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return [ROOT / name for name in listed.split("\0") if (ROOT / name).is_file()]


def compiled_units() -> list[Unit]:
    output_of("cmake", "--preset", "distro", "-B", BUILD, "-DKILN_UNITY=ON", "-DKILN_BUILD_TESTS=ON")
    units = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        arguments = shlex.split(entry["command"])
        units[entry["file"]] = Unit(Path(entry["file"]), arguments[: arguments.index("-o")])
    return list(units.values())


def fingerprint(unit: Unit, settings: str) -> str:
    digest = hashlib.sha256((settings + " ".join(unit.arguments).replace(str(ROOT), "")).encode())
    rule = output_of(*unit.arguments, "-MM", unit.source).replace("\\\n", " ")
    for path in shlex.split(rule)[1:]:
        digest.update(Path(path).read_bytes().replace(bytes(ROOT), b""))
    return digest.hexdigest()


def tidy(units: list[Unit], jobs: int) -> bool:
    settings = output_of(CLANG_TIDY, "--version") + (ROOT / ".clang-tidy").read_text()
    stamps = CACHE / "tidy"
    stamps.mkdir(parents=True, exist_ok=True)

    def check(unit: Unit) -> bool:
        stamp = stamps / fingerprint(unit, settings)
        if not stamp.exists() and passes(CLANG_TIDY, *TIDY_FLAGS, unit.source):
            stamp.touch()
        return stamp.exists()

    with ThreadPoolExecutor(jobs) as pool:
        return all(list(pool.map(check, units)))


def typescript_passes() -> bool:
    os.environ["PATH"] = f"{CACHE / 'lint/bin'}{os.pathsep}{os.environ['PATH']}"
    npm = ("npm", "--prefix", ROOT / "tools/vscode")
    return passes(*npm, "ci", "--no-audit", "--no-fund", "--ignore-scripts") and passes(*npm, "run", "lint")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()

    files = [path.resolve() for path in args.files] or project_files()
    files = [path for path in files if "generated" not in path.relative_to(ROOT).parts]
    cpp = [path for path in files if path.suffix in (".cpp", ".hpp")]
    python = [path for path in files if path.suffix == ".py"]
    typed = [path for path in python if not path.is_relative_to(ROOT / "tests")]
    shell = [path for path in files if path.suffix == ".sh" or path.parent.name == ".ci"]
    units = [unit for unit in compiled_units() if set(unit.parts()) & set(cpp)] if cpp else []

    verdicts = {
        "clang-format": not cpp or passes("clang-format-19", "--dry-run", "--Werror", *cpp),
        "ruff": not python or passes(CACHE / "lint/bin/ruff", "check", *python),
        "mypy": not typed or passes("mypy", "--strict", *typed),
        "shellcheck": not shell or passes("shellcheck", *shell),
        "clang-tidy": tidy(units, args.jobs),
        "prettier, tsc and eslint": all(path.suffix not in (".ts", ".mts") for path in files) or typescript_passes(),
    }
    for linter, clean in verdicts.items():
        print(f"{linter}: {'clean' if clean else 'FAILED'}")
    return 0 if all(verdicts.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
