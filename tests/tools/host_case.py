"""What the tests that use Kiln from outside its checkout share: an installed copy, and host projects."""

import os
import re
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path

from kiln_case import KILN, KilnCase
from spirv_val import validate

ROOT = Path(__file__).resolve().parents[2]
BUILD = KILN.parents[1]
JOBS = str(len(os.sched_getaffinity(0)))


@dataclass(frozen=True)
class Example:
    place: str
    text: str


def examples(language):
    """The fenced blocks of the README and the manual."""
    found = []
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        text = page.read_text(encoding="utf-8")
        for block in re.finditer(rf"^ *```{language}\n(.*?)^ *```$", text, re.MULTILINE | re.DOTALL):
            line = text.count("\n", 0, block.start()) + 2
            found.append(Example(f"{page.relative_to(ROOT)}:{line}", textwrap.dedent(block[1])))
    assert found, f"the manual has no example in {language}"
    return found


class HostCase(KilnCase):
    def run_tool(self, *words, code=0, cwd=None):
        """Returns all that the program printed."""
        done = subprocess.run(
            words, cwd=cwd or self.dir, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", check=False
        )
        self.assertEqual(done.returncode, code, f"{words}: {done.stdout}")
        return done.stdout

    def install(self):
        """Returns the prefix. It is moved once installed, so nothing in it may know where it is."""
        self.run_tool("cmake", "--install", BUILD, "--component", "Unspecified", "--prefix", self.dir / "first")
        return (self.dir / "first").rename(self.dir / "prefix")

    def project(self, name, body, languages="CXX"):
        self.write(f"{name}/CMakeLists.txt", f"cmake_minimum_required(VERSION 3.22)\nproject(host {languages})\n{body}")
        return self.dir / name

    def configure(self, source, *options, code=0):
        return self.run_tool("cmake", "-S", source, "-B", source / "build", "-G", "Ninja", *options, code=code)

    def build(self, source, *options):
        """Configures and builds, and returns the build folder."""
        self.configure(source, *options)
        self.run_tool("cmake", "--build", source / "build", "--parallel", JOBS)
        return source / "build"

    def assert_valid_module(self, path):
        validate(self.dir / path)
