"""The rules on which folder may include what."""

import re
import unittest
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARIES = ["shadergen", "engine"]
PLATFORM = "shadergen/platform"
OWN_HEADERS = ("kiln/", "shadergen/", "engine/", "tools/")

# C's headers count too: only the <cstdio> forms promise to be the standard's.
SYSTEM_HEADER = re.compile(
    r"(sys|linux|asm|bits|arpa|net|netinet|mach)/.*|csignal|"
    r"(aio|alloca|dirent|dlfcn|elf|endian|errno|execinfo|fcntl|fnmatch|ftw|getopt|glob|grp|iconv|langinfo|libgen|link|"
    r"malloc|netdb|poll|pthread|pty|pwd|regex|sched|semaphore|signal|spawn|stdio|stdlib|string|strings|syslog|termios|"
    r"time|unistd|utime|windows|wordexp)\.h"
)
# The standard library's headers declare these as well, so no include gives them away.
SYSTEM_CALL = re.compile(
    r"(?<![\w.>])(fdopen|fileno|fseeko|getenv|gmtime_r|localtime_r|mkdtemp|mkstemp|popen|realpath|setenv|strsignal|unsetenv)\("
)


def sources(*folders):
    files = [file for folder in folders for file in (ROOT / folder).rglob("*") if file.suffix in (".cpp", ".hpp")]
    return {file: file.read_text(encoding="utf-8") for file in sorted(files)}


def includes(text):
    return re.findall(r'^\s*#\s*include\s*[<"]([^>"]+)', text, re.MULTILINE)


def layers():
    """The rows of the table in docs/architecture.md, from the top: each folder, with its public headers."""
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| `((?:tools|engine|shadergen)/[\w/]+)` \|.*\|(.*)\|$", page)
    return {folder: re.findall(r"[\w/]+", headers) for folder, headers in rows}


LAYERS = layers()


def layer_of(path):
    """Of a source's path from the root, or of a public header's from its include folder. None if it has no row."""
    if path.startswith("kiln/"):
        name = path.removeprefix("kiln/").removesuffix(".hpp")
        names = {name, name.split("/")[0] + "/"}
        return next((folder for folder, headers in LAYERS.items() if names.intersection(headers)), None)
    return re.sub(r"/(generated|posix|windows)$", "", path.rpartition("/")[0])


def includes_by_folder():
    """What each folder's sources include of Kiln's."""
    found = defaultdict(set)
    for file, text in sources(*LIBRARIES, "tools/kiln").items():
        path = file.relative_to(ROOT)
        if "include" not in path.parts:
            found[layer_of(path.as_posix())] |= {name for name in includes(text) if name.startswith(OWN_HEADERS)}
    return found


class Layering(unittest.TestCase):
    def test_only_the_platform_folder_calls_the_system(self):
        uses = {
            str(file.relative_to(ROOT)): [*filter(SYSTEM_HEADER.fullmatch, includes(text)), *SYSTEM_CALL.findall(text)]
            for file, text in sources(*LIBRARIES, "tools", "samples").items()
        }
        self.assertIn("unistd.h", uses[f"{PLATFORM}/posix/programs.cpp"])
        back_ends = (f"{PLATFORM}/posix/", f"{PLATFORM}/windows/")
        outside = {file: names for file, names in uses.items() if names and not file.startswith(back_ends)}
        self.assertEqual(outside, {})

    def test_public_headers_show_no_private_library(self):
        headers = sources(*(f"{library}/include" for library in LIBRARIES))
        included = {name for text in headers.values() for name in includes(text) if "." in name}
        foreign = {name for name in included if not name.startswith("kiln/")}
        self.assertEqual(foreign, {"imgui.h", "tl/expected.hpp", "vulkan/vulkan_core.h"})
        for file, text in headers.items():
            self.assertNotRegex(text, r"\b(glslang|spv|spvtools|spirv_cross|nlohmann|toml|fmt)::", file)

    def test_the_table_names_every_folder_and_public_header(self):
        self.assertEqual(set(includes_by_folder()), set(LAYERS))
        for folder in (ROOT / library / "include" for library in LIBRARIES):
            for header in folder.rglob("*.hpp"):
                self.assertIsNotNone(layer_of(header.relative_to(folder).as_posix()), header)

    def test_includes_run_down_the_table(self):
        order = list(LAYERS)
        for folder, included in includes_by_folder().items():
            upwards = {name for name in included if order.index(layer_of(name)) < order.index(folder)}
            self.assertEqual(upwards, set(), folder)

    def test_hosts_use_only_the_runtimes_public_headers(self):
        included = includes_by_folder()
        hosts = ("engine/scene", "engine/ui", "engine/app", "engine/testing", "engine/layer")
        for folder in (folder for folder in included if folder.startswith(hosts)):
            private = {name for name in included[folder] if name.startswith(("engine/runtime/", "engine/debug/"))}
            self.assertEqual(private, set(), folder)

    def test_media_knows_nothing_of_scenes_or_devices(self):
        names = includes_by_folder()["engine/media"] - {"shadergen/project/formats.hpp", "kiln/utf8_path.hpp"}
        used = {layer_of(name) for name in names}
        self.assertEqual(used, {"engine/media", "shadergen/base", PLATFORM})


if __name__ == "__main__":
    unittest.main()
