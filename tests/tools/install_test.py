"""The installed tree and the packages, used from outside the checkout. usage: install_test.py KILN"""

import json
import re
import unittest

from host_case import BUILD, ROOT, HostCase

OWN_IMGUI = """find_package(kiln 0.1 REQUIRED COMPONENTS inspector_sources editor_sources)
if(TARGET kiln::inspector OR TARGET kiln::editor)
  message(FATAL_ERROR "Kiln looked for an ImGui")
endif()
add_executable(host main.cpp)
target_link_libraries(host PRIVATE kiln::inspector_sources kiln::editor_sources ${own_imgui})
target_include_directories(host PRIVATE ${own_imgui_headers})
set_target_properties(host PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
"""
DRAWS_PANELS = """#include <kiln/graph_editor.hpp>
#include <kiln/inspector.hpp>
int main() {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {1280, 720};
  io.IniFilename = nullptr;
  io.Fonts->Build();
  kiln::Runtime shaders({});
  auto editor = kiln::GraphEditor::open(shaders, {.file = "a.graph.json"});
  if (!editor) return 2;
  for (int frame = 0; frame < 3; ++frame) {
    ImGui::NewFrame();
    kiln::draw_inspector(shaders);
    ImGui::SetNextWindowSize({600, 400});
    ImGui::Begin("Graph");
    editor->draw_canvas();
    ImGui::End();
    ImGui::Render();
  }
  const bool drew = ImGui::GetDrawData()->TotalVtxCount > 0;
  ImGui::DestroyContext();
  return drew ? 0 : 1;
}
"""
PLUGIN = """find_package(kiln REQUIRED COMPONENTS app)
add_library(plugin SHARED plugin.cpp)
target_link_libraries(plugin PRIVATE kiln::app)
add_executable(host main.cpp)
target_link_libraries(host PRIVATE plugin)
"""
RENDERS = """#include <kiln/app.hpp>
int red_of(const char* file) {
  const kiln::Result<kiln::Picture> picture = kiln::render({.input = file, .width = 4, .height = 4, .validate = true});
  return picture ? picture->pixels[0] : -1;
}
"""
OWN_FMT = """add_library(own_fmt INTERFACE)
add_library(fmt::fmt ALIAS own_fmt)
find_package(kiln REQUIRED COMPONENTS pack)
add_executable(host main.cpp)
target_link_libraries(host PRIVATE kiln::pack fmt::fmt)
"""
RED = "void mainImage(out vec4 colour, vec2 place) { colour = vec4(0.2, 0, 0, 1); }"


def cached(name):
    return re.search(rf"^{name}:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(encoding="utf-8"), re.MULTILINE)[1]


class Installed(HostCase):
    def assert_does_the_job(self, prefix):
        kiln = prefix / "bin/kiln"
        self.assertRegex(self.run_tool(kiln, "test", prefix / "share/kiln/assets/shaders"), r"\b4 passed")
        for name in ("include/kiln/runtime.hpp", "share/doc/kiln/LICENSE", "share/doc/kiln/docs/embedding.md"):
            self.assertTrue((prefix / name).is_file(), name)
        self.assertTrue(list(prefix.glob("lib*/**/libkiln_engine.a")))
        # A checkout at /kiln must not be taken for the end of share/kiln.
        path_into_checkout = rf"(?<![\w}}]){re.escape(str(ROOT))}\b"
        for file in prefix.glob("lib*/**/*.cmake"):
            self.assertNotRegex(file.read_text(encoding="utf-8"), path_into_checkout)

        bakes = "kiln_add_shaders(game TARGET_ENV vulkan1.3 SOURCES red.glsl LOOSE spv)"
        host = self.project("bakes", f"find_package(kiln REQUIRED)\n{bakes}", "NONE")
        self.write("bakes/red.glsl", RED)
        self.assert_valid_module(self.build(host, f"-DCMAKE_PREFIX_PATH={prefix}") / "spv/red.glsl.spv")

    def assert_attaches(self, prefix):
        watched = ["env", "VK_LOADER_DEBUG=layer", prefix / "bin/kiln", "attach", "--no-ui", "--", "vkcube", "--c", "2"]
        self.assertIn(f"{prefix}/lib/kiln/VkLayer_kiln.json", self.run_tool("xvfb-run", "--auto-servernum", *watched))
        self.assertEqual(sorted(file.suffix for file in self.dir.glob("kiln-attach/*")), [".frag", ".vert"])

    def pack(self, generator, pattern):
        self.run_tool("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", self.dir)
        (package,) = self.dir.glob(pattern)
        return package

    def test_the_installed_command(self):
        self.assert_does_the_job(self.install())

    def test_the_installed_command_attaches(self):
        self.assert_attaches(self.install())

    def test_the_archive(self):
        archive = self.pack("TGZ", "kiln-*.tar.gz")
        self.run_tool("tar", "xf", archive)
        self.assert_does_the_job(self.dir / archive.name.removesuffix(".tar.gz"))

    def test_the_debian_package(self):
        package = self.pack("DEB", "kiln_*.deb")
        self.assertRegex(self.run_tool("dpkg-deb", "--field", package, "Depends"), r"libvulkan1.*libglfw3")
        installed_for_the_build = (ROOT / "tools/install.sh").read_text(encoding="utf-8").split()
        for choices in self.run_tool("dpkg-deb", "--field", package, "Recommends").split(","):
            self.assertIn(choices.split()[0], installed_for_the_build)
        self.run_tool("dpkg-deb", "--extract", package, "root")
        self.assert_does_the_job(self.dir / "root/usr")
        self.assert_attaches(self.dir / "root/usr")

    def test_the_samples_build_on_the_package(self):
        prefix = self.install()
        programs = self.build(prefix / "share/kiln/samples", f"-DCMAKE_PREFIX_PATH={prefix}") / "bin"
        self.run_tool(programs / "sample-ray-march", "march.spv")
        self.assert_valid_module("march.spv")
        self.assertIn("0 1 8 27", self.run_tool(programs / "sample-pack", programs / "sample.kpack", "3"))
        self.assertTrue((programs / "sample-embed").is_file())
        self.assertTrue((programs / "sample-pipelines").is_file())

    def test_a_shared_library_can_hold_kiln(self):
        host = self.project("host", PLUGIN)
        self.write("host/plugin.cpp", RENDERS)
        self.write("host/main.cpp", 'int red_of(const char*);\nint main() { return red_of("red.glsl"); }')
        self.write("red.glsl", RED)
        self.run_tool(self.build(host, f"-DCMAKE_PREFIX_PATH={self.install()}") / "host", code=51)

    def test_a_host_may_have_its_own_fmt(self):
        host = self.project("host", OWN_FMT)
        self.write("host/main.cpp", '#include <kiln/pack.hpp>\nint main() { return kiln::Pack::open("a") ? 1 : 0; }')
        prefix = self.install()
        self.run_tool(self.build(host, f"-DCMAKE_PREFIX_PATH={prefix}") / "host")
        symbols = self.run_tool("nm", "--demangle", *prefix.rglob("libkiln_*.a"))
        self.assertEqual(set(re.findall(r"\bfmt::(\w+)", symbols)), {"kiln_copy"})

    def test_the_widgets_compile_against_the_hosts_imgui(self):
        host = self.project("host", OWN_IMGUI)
        self.write("host/main.cpp", DRAWS_PANELS)
        self.run_tool(BUILD / "bin/kiln", "new", "a.graph.json")
        imgui = [f"-Down_imgui={cached('KILN_IMGUI_LIBRARY')};{cached('KILN_STB_LIBRARY')}",
                 f"-Down_imgui_headers={cached('KILN_IMGUI_INCLUDE_DIR')}"]  # fmt: skip
        self.run_tool(self.build(host, f"-DCMAKE_PREFIX_PATH={self.install()}", *imgui) / "host")

    def test_a_missing_library_costs_only_the_components_that_need_it(self):
        options = f"-DCMAKE_PREFIX_PATH={self.install()}", "-DCMAKE_DISABLE_FIND_PACKAGE_glslang=ON"
        report = 'if(TARGET kiln::pack AND NOT TARGET kiln::engine)\nmessage("packs only")\nendif()'
        said = self.configure(self.project("any", f"find_package(kiln REQUIRED)\n{report}"), *options)
        self.assertRegex(said, r"(?s)leaves out engine, for want of glslang.*packs only")
        for component, complaint in (("engine", "engine needs glslang"), ("motor", "no component 'motor'")):
            host = self.project(component, f"find_package(kiln REQUIRED COMPONENTS {component})")
            self.assertIn(complaint, " ".join(self.configure(host, *options, code=1).split()))

    def test_the_vcpkg_manifest_has_the_projects_version(self):
        manifest = json.loads((ROOT / "vcpkg.json").read_text(encoding="utf-8"))
        self.assertEqual(manifest["version"], cached("CMAKE_PROJECT_VERSION"))


if __name__ == "__main__":
    unittest.main()
