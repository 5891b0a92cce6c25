"""The rules on which folder may include what."""

import graphlib
import re
import unittest
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARIES = ["shadergen", "engine"]
PLATFORM = "shadergen/platform"

# C's headers count too: only the <cstdio> forms promise to be the standard's.
SYSTEM_HEADER = re.compile(
    r"(sys|linux|asm|bits|arpa|net|netinet|mach)/.*|csignal|"
    r"(aio|alloca|dirent|dlfcn|elf|endian|errno|execinfo|fcntl|fnmatch|ftw|getopt|glob|grp|iconv|langinfo|libgen|link|"
    r"malloc|netdb|poll|pthread|pty|pwd|regex|sched|semaphore|signal|spawn|stdio|stdlib|string|strings|syslog|termios|"
    r"time|unistd|utime|windows|wordexp)\.h"
)
# The standard library's headers declare these as well, so no include gives them away.
SYSTEM_CALL = re.compile(
    r"(?<![\w.>])(fdopen|fileno|fseeko|gmtime_r|localtime_r|mkdtemp|mkstemp|popen|realpath|setenv|strsignal|unsetenv)\("
)


def sources(*folders):
    files = [file for folder in folders for file in (ROOT / folder).rglob("*") if file.suffix in (".cpp", ".hpp")]
    return {file: file.read_text(encoding="utf-8") for file in sorted(files)}


def includes(text):
    return re.findall(r'^\s*#\s*include\s*[<"]([^>"]+)', text, re.MULTILINE)


def folder_of(file):
    return "/".join(file.resolve().relative_to(ROOT).parts[:2])


def folder_graph():
    """For each folder of the libraries, the other folders of the checkout that it includes."""
    graph = defaultdict(set)
    for file, text in sources(*LIBRARIES).items():
        places = [file.parent, ROOT, *(ROOT / library / "include" for library in LIBRARIES)]
        found = {folder_of(place / name) for name in includes(text) for place in places if (place / name).is_file()}
        graph[folder_of(file)] |= found - {folder_of(file)}
    return graph


class Layering(unittest.TestCase):
    def test_only_the_platform_folder_calls_the_system(self):
        uses = {
            str(file.relative_to(ROOT)): [*filter(SYSTEM_HEADER.fullmatch, includes(text)), *SYSTEM_CALL.findall(text)]
            for file, text in sources(*LIBRARIES, "tools", "samples").items()
        }
        self.assertIn("unistd.h", uses[f"{PLATFORM}/posix/process.cpp"])
        outside = {file: names for file, names in uses.items() if names and not file.startswith(f"{PLATFORM}/posix/")}
        self.assertEqual(outside, {})

    def test_public_headers_show_no_private_library(self):
        headers = sources(*(f"{library}/include" for library in LIBRARIES))
        included = {name for text in headers.values() for name in includes(text) if "." in name}
        foreign = {name for name in included if not name.startswith("kiln/")}
        self.assertEqual(foreign, {"imgui.h", "tl/expected.hpp", "vulkan/vulkan_core.h"})
        for file, text in headers.items():
            self.assertNotRegex(text, r"\b(glslang|spv|spvtools|spirv_cross|nlohmann|toml|fmt)::", file)

    def test_folders_have_no_cycle(self):
        order = list(graphlib.TopologicalSorter(folder_graph()).static_order())
        self.assertLess(order.index("shadergen/spirv"), order.index("engine/app"))

    def test_hosts_use_only_the_runtimes_public_headers(self):
        graph = folder_graph()
        for folder in ("engine/scene", "engine/ui", "engine/app", "engine/testing"):
            self.assertEqual(graph[folder] & {"engine/runtime", "engine/debug"}, set(), folder)

    def test_media_knows_nothing_of_scenes_or_devices(self):
        self.assertEqual(folder_graph()["engine/media"], {"engine/include", "shadergen/include", "shadergen/base"})

    def test_dependencies_run_downwards(self):
        graph = folder_graph()
        self.assertEqual(graph[PLATFORM], set())
        for folder, used in graph.items():
            allowed = LIBRARIES[: LIBRARIES.index(folder.split("/")[0]) + 1]
            self.assertEqual({other for other in used if other.split("/")[0] not in allowed}, set(), folder)


if __name__ == "__main__":
    unittest.main()
