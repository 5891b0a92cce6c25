"""Kiln within a host's build, by the manual's FetchContent lines and a local git URL. usage: fetch_test.py KILN"""

import shutil
import unittest

from host_case import ROOT, HostCase, examples

(FETCH,) = (example.text for example in examples("cmake") if "FetchContent" in example.text)
# It has none of the headers or symbols that Kiln needs, as a very different version would not.
OWN_FMT = "add_library(own_fmt INTERFACE)\nadd_library(fmt::fmt ALIAS own_fmt)"
READS_A_PACK = """#include <kiln/pack.hpp>
int main() {
  const kiln::Result<kiln::Pack> pack = kiln::Pack::open("game.kpack");
  return pack && pack->find("empty.comp") ? 0 : 1;
}
"""


class Fetched(HostCase):
    def setUp(self):
        super().setUp()
        repository = self.dir / "kiln"
        shutil.copytree(ROOT, repository, ignore=self.unwanted)
        identity = "-c", "user.name=Kiln", "-c", "user.email=kiln@localhost", "-c", "commit.gpgsign=false"
        for words in (["init", "--initial-branch=main"], ["add", "."], [*identity, "commit", "-m", "All"]):
            self.run_tool("git", *words, cwd=repository)
        self.options = [f"-Dkiln_url={repository.as_uri()}", "-DKILN_UNITY=ON"]

    @staticmethod
    def unwanted(folder, names):
        made_here = (".", "build") if folder == str(ROOT) else ("node_modules",)
        return [name for name in names if name.startswith(made_here)]

    def host(self, library, source):
        self.write("host/main.cpp", source)
        uses = f"add_executable(game main.cpp)\ntarget_link_libraries(game PRIVATE {library})"
        return self.project("host", f"enable_testing()\n{OWN_FMT}\n{FETCH}\n{uses}")

    def assert_built_only(self, build, libraries):
        self.assertEqual({path.name for path in build.rglob("*.a")}, {f"libkiln_{name}.a" for name in libraries})
        self.assertFalse(list((build / "_deps/kiln-build").glob("bin/*")))
        self.assertIn("Total Tests: 0", self.run_tool("ctest", "--test-dir", build, "-N"))
        self.run_tool("cmake", "--install", build, "--prefix", "installed")
        self.assertFalse((self.dir / "installed").exists())

    def test_pack_alone_needs_no_compiler(self):
        absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("glslang", "SPIRV-Tools", "glfw3", "CLI11")]
        build = self.build(self.host("kiln::pack", READS_A_PACK), *self.options, *absent)
        self.write("empty.comp", "#version 450\nvoid main() {}")
        self.kiln("bake", "empty.comp", "-o", "game.kpack")
        self.run_tool(build / "game")
        self.assert_built_only(build, ["core", "pack"])

    def test_shadergen_alone(self):
        self.write("host/write_shader.hpp", (ROOT / "samples/write_shader.hpp").read_bytes())
        build = self.build(self.host("kiln::shadergen", (ROOT / "samples/prefix_sum.cpp").read_bytes()), *self.options)
        self.run_tool(build / "game", "sum.spv")
        self.assert_valid_module("sum.spv")
        self.assert_built_only(build, ["core", "shadergen"])

    def test_the_command_is_built_when_a_bake_or_a_test_asks_for_it(self):
        self.write("host/empty.comp", "#version 450\nvoid main() {}")
        for use in ("kiln_add_shaders(game TARGET_ENV vulkan1.2 SOURCES empty.comp)", "kiln_add_tests(.)"):
            host = self.project("host", f"{FETCH}\n{use}")
            self.configure(host, *self.options)
            self.assertIn(
                "-o _deps/kiln-build/bin/kiln ", self.run_tool("ninja", "-C", host / "build", "-t", "commands", "all")
            )


if __name__ == "__main__":
    unittest.main()
