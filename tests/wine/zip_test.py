"""The zip for Windows, unpacked into a folder of its own. usage: zip_test.py KILN"""

import os
import re
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

from host_case import BUILD, ROOT, HostCase

# The DLLs that every Windows has. Vulkan's loader comes with the driver, and is opened only to draw.
SYSTEM = {"advapi32", "bcrypt", "gdi32", "imm32", "iphlpapi", "kernel32", "msvcrt", "ntdll", "ole32", "psapi",
          "shell32", "user32", "userenv", "ws2_32"}  # fmt: skip
HOST = """find_package(kiln REQUIRED COMPONENTS pack)
add_executable(game main.cpp)
target_link_libraries(game PRIVATE kiln::pack)
kiln_add_shaders(game TARGET_ENV vulkan1.2 SOURCES shaders/red.frag PACK game.kpack HEADER gen/shaders.hpp)
enable_testing()
kiln_add_tests(shaders)
"""
GAME = """#include <windows.h>
#include <kiln/pack.hpp>
#include "shaders.hpp"
int main(int, char** argv) { return kiln::Pack::open(argv[1]) ? 42 : 1; }
"""
RED = "#version 450\nlayout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(1, 0, 0, 1); }\n"
TEST = 'version = 1\n[[tests]]\nname = "rouge é 赤"\nshader = "red.frag"\nfinite = true\n'


class Zip(HostCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="kiln é ")
        cls.addClassCleanup(folder.cleanup)
        command = ["cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder.name]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        (archive,) = Path(folder.name).glob("kiln-*.zip")
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(folder.name)
        cls.prefix = archive.with_suffix("")
        cls.command = cls.prefix / "bin/kiln.exe"

    def launcher(self):
        """The build's own, turned to the unpacked command."""
        script = (BUILD / "wine/kiln").read_text(encoding="utf-8")
        path = self.write("kiln", script.replace(str(BUILD / "bin/kiln.exe"), str(self.command)))
        path.chmod(0o700)
        return path

    def test_programs_need_only_what_windows_has(self):
        self.assertTrue((self.prefix / "lib/kiln/VkLayer_kiln.json").is_file())
        for program in self.command, self.prefix / "lib/kiln/VkLayer_kiln.dll":
            headers = self.run_tool("x86_64-w64-mingw32-objdump", "-p", program)
            self.assertEqual(set(re.findall(r"dll name: (\S+)\.dll", headers.lower())) - SYSTEM, set(), program)

    def test_it_compiles_where_there_is_no_vulkan(self):
        self.assertNotIn("WINEPATH", os.environ)
        self.write("red.frag", RED)
        self.run_tool("wine", self.command, "compile", "red.frag", "-o", "red.spv")
        self.assert_valid_module("red.spv")

    def test_its_sample_shaders_draw_their_references(self):
        said = self.run_tool(self.launcher(), "test", self.prefix / "share/kiln/assets/shaders")
        self.assertRegex(said, r"\b4 passed")

    def test_the_licences_go_along(self):
        licences = self.prefix / "share/doc/kiln/licenses"
        self.assertIn("GNU LESSER GENERAL PUBLIC LICENSE", (licences / "libexif.txt").read_text(encoding="utf-8"))
        self.assertLessEqual({"glslang", "imgui", "mingw-w64"}, {file.stem for file in licences.iterdir()})

    def test_a_host_links_bakes_and_tests_with_it(self):
        host = self.project("host", HOST)
        self.write("host/main.cpp", GAME)
        self.write("host/shaders/red.frag", RED)
        self.write("host/shaders/kiln.toml", TEST)
        where = f"-Dkiln_DIR={self.prefix}/lib/cmake/kiln", f"-DKILN_EXECUTABLE={self.launcher()}"
        build = self.build(host, f"--toolchain={ROOT}/cmake/mingw-w64.cmake", *where)
        self.run_tool("wine", "game.exe", "game.kpack", cwd=build, code=42)
        self.assertRegex(self.run_tool("ctest", "--output-on-failure", cwd=build), "rouge é 赤 .*Passed")


if __name__ == "__main__":
    unittest.main()
