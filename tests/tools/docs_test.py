"""The manual's examples, on an installed Kiln, and its links and codes. usage: docs_test.py KILN"""

import json
import re
import shutil
import unittest

from host_case import ROOT, HostCase, examples
from tutorial import Tutorial  # noqa: F401

CPP_PROJECT = """find_package(kiln REQUIRED)
find_package(GTest REQUIRED)
find_library(loader vulkan REQUIRED)
add_executable(examples examples.cpp)
target_link_libraries(examples PRIVATE kiln::inspector kiln::testing GTest::gtest_main ${loader})
"""
SKY = """#version 450
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform Look { float haze; };
void main() { colour = vec4(haze); }
"""
SKY_TEST = 'version = 1\n[[tests]]\nname = "sky"\nshader = "sky.frag"\n'
# For an external compiler: it copies a module to the output.
COPIES = '["sh", "-c", "cp water.spv \\"$0\\"", "{output}", "{defines}"]'


def outside_tutorial(language):
    """The tutorial's files are whole, and its own test uses them."""
    return [example for example in examples(language) if not example.place.startswith("docs/tutorial.md")]


def shows_output(example):
    return example.text.startswith("namespace")


def as_cpp(example, index):
    """An example that makes a shader is run too, and fails if it has made none."""
    page, line = example.place.split(":")
    includes = "".join(re.findall(r"^#include.*\n", example.text, re.MULTILINE))
    body = f'#line {line} "{page}"\n' + re.sub(r"^#include.*", "", example.text, flags=re.MULTILINE)
    if example.text.startswith("TEST("):
        return includes + body
    if page.endswith("builder.md"):
        builder = re.search(r"\b(\w+) = kiln::(?:fragment|compute|vertex)\(", body)
        if ".finish()" not in body:
            body += f"auto shader = {builder[1]}.finish();\n"
        body = f"using namespace kiln::sl;\n{body}ASSERT_TRUE(shader) << to_string(shader.error());\n"
        return f"{includes}TEST(Builder, Line{line}) {{\n{body}}}\n"
    return f"{includes}void example_{index}() {{\n{body}}}\n"


class Examples(HostCase):
    def write_shaders(self, folder):
        self.write(f"{folder}/sky.frag", SKY)
        self.write(f"{folder}/mesh.frag", SKY)
        self.write(f"{folder}/mesh.vert", "#version 450\nvoid main() { gl_Position = vec4(0); }")
        self.write(f"{folder}/kiln.toml", SKY_TEST)

    def test_cpp(self):
        code = [as_cpp(example, index) for index, example in enumerate(examples("cpp")) if not shows_output(example)]
        self.write("host/examples.cpp", f'#include "{ROOT}/tests/tools/docs_given.hpp"\n' + "".join(code))
        self.write_shaders("shaders")
        self.run_tool(
            self.build(self.project("host", CPP_PROJECT), f"-DCMAKE_PREFIX_PATH={self.install()}") / "examples"
        )

    def test_cmake(self):
        prefix = self.install()
        for index, example in enumerate(examples("cmake")):
            if "FetchContent" in example.text:
                continue  # fetch_test.py has it.
            with self.subTest(example.place):
                self.write_shaders(f"{index}/shaders")
                self.write(f"{index}/main.cpp", "int main() {}")
                finds = "" if "find_package" in example.text else "find_package(kiln REQUIRED)\n"
                host = self.project(str(index), f"add_executable(game main.cpp)\n{finds}{example.text}")
                build = self.build(host, f"-DCMAKE_PREFIX_PATH={prefix}")
                self.assertEqual("kiln_add_shaders" in example.text, (build / "game.kpack").exists())
                if "kiln_add_tests" in example.text:
                    self.run_tool("ctest", "--test-dir", build, "--no-tests=error", "--output-on-failure")

    def test_glsl_and_the_header_made_of_it(self):
        header = ""
        for example in outside_tutorial("glsl"):
            with self.subTest(example.place):
                version = "" if example.place.startswith("docs/opengl.md") else "#version 450\n"
                main = "" if "main()" in example.text else "void main() {}"
                self.write("sky.frag", version + example.text + main)
                self.assertEqual(
                    self.kiln("bake", "sky.frag", "-o", "a.kpack", "--header", "a.hpp", "--quiet").stderr, ""
                )
                header += (self.dir / "a.hpp").read_text(encoding="utf-8")
        for example in filter(shows_output, examples("cpp")):
            for line in example.text.splitlines():
                self.assertIn(line.split("//")[0].strip(), header, example.place)

    def test_graphs(self):
        for example in examples("json"):
            graph = json.loads(f"{{{example.text}}}" if example.text.startswith('"') else example.text)
            if "frames" in graph:
                graph |= {"version": 2, "kind": "fragment", "nodes": [{"id": "output", "type": "output"}]}
            elif "nodes" not in graph:
                output = {"id": "output", "type": "output", "inputs": {"color": graph["id"]}}
                graph = {
                    "version": 1,
                    "kind": "fragment",
                    "nodes": [{"id": "place", "type": "texcoord"}, graph, output],
                }
            with self.subTest(example.place):
                self.kiln("compile", self.write("a.graph.json", json.dumps(graph)), "-o", "a.spv")
                self.assert_valid_module("a.spv")

    def test_toml(self):
        """Each is used beside shaders that fit it. One that shows only some keys is given its table."""
        shutil.copytree(ROOT / "assets/scenes/particles", self.dir, dirs_exist_ok=True)
        for name in ("sky.frag", "lit.frag", "water.hlsl", "lib/empty.glsl"):
            self.write(name, SKY)
        self.write("waves.glsl", "void mainImage(out vec4 colour, vec2 place) { colour = vec4(1); }")
        self.write("lit.vs", "attribute vec4 a_position;\nvoid main() { gl_Position = a_position; }")
        self.write("lit.fs", "void main() { gl_FragColor = vec4(1.0); }")
        self.kiln("compile", "sky.frag", "-o", "water.spv")
        self.kiln("render", "sky.frag", "--size", "8x4", "-o", "sky.hdr")
        self.kiln("new", "material")
        for name in ("model.glb", "other.glb"):
            shutil.copy(ROOT / "assets/scenes/bloom/gem.gltf", self.dir / name)
        for example in outside_tutorial("toml"):
            with self.subTest(example.place):
                self.use_toml(example.text)

    def use_toml(self, text):
        if "[[tests]]" in text:
            self.write("kiln.toml", text)
            self.kiln("test", "--update")
        elif "[[passes]]" in text:
            self.write("kiln.toml", text)
            self.kiln("render", "kiln.toml", "--size", "32x32", "-o", "a.png")
        elif "[passes.show]" in text:
            shutil.copytree(ROOT / "tests/formats/1", self.dir / "saved")
            self.write("saved/kiln.values.toml", text)
            (self.dir / "saved/art").mkdir()
            shutil.copy(self.dir / "saved/all.png", self.dir / "saved/art/wood.png")
            self.kiln("render", "saved", "--size", "8x8", "-o", "a.png")
            shutil.rmtree(self.dir / "saved")
        elif "[shaders." in text:
            self.write("kiln.toml", re.sub(r"(?m)^command = .*", lambda _: f"command = {COPIES}", text))
            self.kiln("bake", "kiln.toml", "-o", "a.kpack", "--cache", "cache")
        elif text.startswith("bind"):
            images = "[images.half]\n[images.light]\n[images.wood]\n"
            self.write("bound.frag", "#version 450\nlayout(binding = 0) uniform sampler2D source;\n"
                       "layout(binding = 1) uniform sampler2D layers[2];\nlayout(binding = 2) uniform sampler2D map;\n"
                       "layout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(1); }")  # fmt: skip
            self.use_toml(f'version = 1\n{images}[[passes]]\nfragment = "bound.frag"\n{text}')
        else:
            self.write("kiln.toml", SKY_TEST + text)
            self.assertEqual(self.kiln("test", "--list").stdout, "sky\n")


class Pages(unittest.TestCase):
    def test_links_lead_somewhere(self):
        for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
            prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name}: {path}")
                if anchor:
                    headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
                    anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
                    self.assertIn(anchor, anchors, f"{page.name}: {path}")

    def test_diagnostics_lists_the_codes_of_the_source(self):
        page = (ROOT / "docs/diagnostics.md").read_text(encoding="utf-8")
        listed = set(re.findall(r"`([a-z][a-z0-9-]*)`", " ".join(re.findall(r"(?m)^\| `[^|]*", page))))
        header = (ROOT / "shadergen/include/kiln/codes.hpp").read_text(encoding="utf-8")
        declared = dict(re.findall(r'DiagnosticCode (\w+)\("(.*)"\)', header))
        self.assertEqual(listed | {"usage"}, set(declared.values()))
        self.assertEqual(declared, {code.replace("-", "_"): code for code in declared.values()})
        sources = [path for folder in ("shadergen", "engine", "tools/kiln") for path in (ROOT / folder).rglob("*.?pp")]
        text = "".join(path.read_text(encoding="utf-8") for path in sources)
        self.assertEqual(set(re.findall(r"codes::(\w+)", text)), set(declared))

    def test_the_readme_lists_every_page(self):
        readme = (ROOT / "README.md").read_text(encoding="utf-8")
        for page in (ROOT / "docs").glob("*.md"):
            self.assertIn(f"(docs/{page.name})", readme)


if __name__ == "__main__":
    unittest.main()
