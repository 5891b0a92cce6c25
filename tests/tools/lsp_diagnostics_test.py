"""The diagnostics of `kiln lsp`. usage: lsp_diagnostics_test.py KILN"""

import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from kiln_case import KILN
from lsp_case import MANIFEST, VARIANTS, LspCase, fragment
from lsp_client import PATIENCE, native

ROOT = Path(__file__).resolve().parents[2]


class Diagnostics(LspCase):
    def assert_as_baked(self, subject, opened):
        """What the editor shows, with these files open, is what the command prints."""
        command = [KILN, "bake", "--no-cache", native(self.dir / subject), "-o", self.dir / "out.kpack"]
        printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=False).stderr
        lines = re.findall(r"(?m)^(?:z:)?(/.+?)(?::(\d+))?(?::\d+)?: (error|warning): (.*)$", printed)
        baked = {(Path(os.path.normpath(file)), int(line or 1), kind, text) for file, line, kind, text in lines}
        client = self.start()
        for name in opened:
            client.open(self.dir / name)
        for name in opened:
            client.settled(self.dir / name)
        client.refusal("ping")
        client.until(lambda: not any(state["checking"] for state in client.states.values()))
        shown = {
            (path, one["range"]["start"]["line"] + 1, ["error", "warning"][one["severity"] - 1], one["message"])
            for path in client.published
            for one in client.diagnostics(path)
        }
        self.assertEqual({(*rest, re.sub(r" \(in [^()]*\)$", "", text)) for *rest, text in shown}, baked)
        return baked

    def test_a_manifest_gives_what_bake_gives(self):
        settings = 'include_dirs = ["lib"]\npreamble = "first.glsl"\n[bake]\ntarget_env = "vulkan1.0"\n'
        self.write("kiln.toml", MANIFEST + settings + VARIANTS.removeprefix(MANIFEST))
        self.write("first.glsl", "#define ONE 1.0\n")
        self.write("lib/fog.glsl", "#ifdef FOG\nfloat fog() { return thick; }\n#endif\n")
        body = "#if QUALITY == 1\ncolour = vec4(subgroupAdd(ONE));\n#endif"
        before = '#extension GL_KHR_shader_subgroup_arithmetic : enable\n#include "fog.glsl"\n'
        self.write("lit.frag", fragment(body, before))
        self.assertEqual(len({file for file, *_ in self.assert_as_baked("kiln.toml", ["lit.frag"])}), 2)

    def test_a_scenes_passes_give_what_bake_gives(self):
        passes = "".join(f'[[passes]]\nfragment = "a.frag"\ndefines = {{ VALUE = "{name}" }}\n' for name in "ab")
        self.write("kiln.toml", MANIFEST + passes)
        self.write("a.frag", fragment("colour = VALUE;"))
        self.assertEqual(len(self.assert_as_baked("kiln.toml", ["a.frag"])), 2)

    def test_each_dialect_with_no_manifest_gives_what_bake_gives(self):
        shaders = {
            "toy.glsl": "void mainImage(out vec4 c, vec2 p) {\n  c = vec4(iTime * oops);\n}\n",
            "cube.glsl": "void mainImage(out vec4 c, vec2 p) { c = textureLod(iChannel0, p.xyy, 0.); }\n",
            "old.fs": "uniform float time;\nvoid main() {\n  gl_FragColor = vec4(time, oops);\n}\n",
            "viewer.frag": "void main() {\n#ifdef BUFFER_0\n  oops;\n#endif\n  gl_FragColor = vec4(1);\n}\n",
            "refused.comp": "#version 450\nlayout(binding = 0) buffer B { float f; };\nvoid main() { main(); }\n",
            "absent.vert": '#version 450\n#include "absent.glsl"\nvoid main() {}\n',
        }
        for name, text in shaders.items():
            self.write(name, text)
        self.assertLessEqual(
            set(shaders) - {"cube.glsl"}, {file.name for file, *_ in self.assert_as_baked(".", shaders)}
        )

    def test_a_sample_scene_is_clean(self):
        shutil.copytree(ROOT / "assets/scenes/bloom", self.dir, dirs_exist_ok=True)
        self.assertEqual(self.assert_as_baked(".", [path.name for path in self.dir.glob("*.frag")]), set())

    def test_unsaved_text_counts_until_it_is_closed(self):
        client = self.start()
        shader = self.open("a.frag", fragment("colour = vec4(f());", '#include "a.glsl"\n'))
        include = self.write("a.glsl", "float f() { return 1.0; }\n")
        client.open(include, "float g() { return 1.0; }\n")
        client.until(lambda: any("'f'" in message for message in client.messages(shader)))
        client.close(include)
        client.until(lambda: not client.diagnostics(shader))

    def test_an_error_in_some_variants_names_them(self):
        client = self.start()
        self.write("kiln.toml", VARIANTS)
        path = self.open("lit.frag", fragment("#ifdef FOG\ncolour = oops;\n#endif"))
        self.assert_one_about("(in 2 variants of lit, all with FOG=1)", client.settled(path))

    def test_an_error_in_all_variants_names_none(self):
        client = self.start()
        self.write("kiln.toml", VARIANTS)
        (diagnostic,) = client.settled(self.open("lit.frag", fragment("colour = oops;")))
        self.assertNotIn("variant", diagnostic["message"])

    def test_another_variants_error_stays_on_its_line_while_the_user_types(self):
        client = self.start()
        self.write("kiln.toml", VARIANTS)
        path = self.open("lit.frag", fragment("#ifdef FOG\ncolour = oops;\n#endif"))
        client.settled(path)
        client.replace(path, "void main", "\n\nvoid main")
        (diagnostic,) = client.first_diagnostics(path)
        self.assertEqual(client.covered(path, diagnostic["range"]), "oops")

    def test_the_chosen_variant_does_not_wait_for_thousands_of_others(self):
        client = self.start()
        axes = ", ".join(f"A{number} = [0, 1]" for number in range(18))
        self.write("kiln.toml", MANIFEST + f'[shaders.a]\nfile = "a.frag"\nvariants = {{ {axes} }}\n')
        path = self.open("a.frag", fragment(f"colour = vec4({' + '.join(f'A{number}' for number in range(18))});"))
        self.assertEqual(client.first_diagnostics(path), [])
        client.until(lambda: client.states.get(path))
        client.replace(path, "A17", "oops")
        self.assert_one_about("'oops'", client.first_diagnostics(path))
        self.assertTrue(client.states[path]["checking"])
        client.request("shutdown")
        client.notify("exit")
        self.assertEqual(client.process.wait(PATIENCE), 0)

    def test_an_include_alone_is_checked_through_the_manifests_shaders(self):
        client = self.start()
        shaders = "".join(f'[shaders.{name}]\nfile = "{name}.frag"\n' for name in "ab")
        self.write("kiln.toml", MANIFEST + 'include_dirs = ["lib"]\n' + shaders)
        self.write("a.frag", fragment(before='const float gain = 1;\n#include "gain.glsl"\n'))
        self.write("b.frag", fragment(before='#include "gain.glsl"\n'))
        (diagnostic,) = client.settled(self.open("lib/gain.glsl", "float f() { return gain; }\n"))
        self.assertRegex(diagnostic["message"], r"'gain'.* \(in b\)$")

    def test_an_include_alone_is_checked_through_shaders_elsewhere_in_the_workspace(self):
        client = self.start()
        self.write("game/sky/a.frag", fragment(before='#include "../../common/lib/outer.glsl"\n'))
        self.write("common/lib/outer.glsl", '#include "inner.glsl"\n')
        self.assert_one_about("'oops'", client.settled(self.open("common/lib/inner.glsl", "float f = oops;\n")))

    def test_an_error_in_all_of_an_includes_shaders_is_said_once(self):
        client = self.start()
        for number in range(20):
            self.write(f"{number}.frag", fragment(before='#include "a.glsl"\n'))
        path = self.open("a.glsl", "float f = 1.0;\n")
        client.settled(path)
        for old, new in (("1.0", "oops"), (";", " ;")):
            client.replace(path, old, new)
            client.settled(path)
        said = [one["diagnostics"] for one in client.heard_of("textDocument/publishDiagnostics")]
        self.assertEqual(said, [[], client.diagnostics(path), client.diagnostics(path)])

    def test_a_new_file_is_checked_once_it_is_a_shader(self):
        client = self.start()
        path = self.dir / "unsaved.glsl"
        client.open(path, "")
        self.assertEqual(client.settled(path), [])
        client.set_text(path, "void mainImage(out vec4 c, vec2 p) { c = oops; }")
        self.assert_one_about("'oops'", client.until(lambda: client.diagnostics(path)))

    def test_an_include_is_followed_on_disk(self):
        client = self.start()
        path = self.open("a.frag", fragment(before='#include "a.glsl"\n'))
        self.assertEqual([one["code"] for one in client.settled(path)], ["include-missing"])
        include = self.write("a.glsl", "float f = oops;\n")
        client.until(lambda: client.diagnostics(include) and not client.diagnostics(path))
        self.write("a.glsl", "float f = 1.0;\n")
        client.until(lambda: not client.diagnostics(include))

    def test_a_manifest_is_followed_on_disk(self):
        client = self.start()
        path = self.open("sub/a.frag", fragment("colour = vec4(LEVEL);"))
        self.assert_one_about("'LEVEL'", client.settled(path))
        self.write("kiln.toml", MANIFEST + '[shaders.a]\nfile = "sub/a.frag"\ndefines = { LEVEL = 1 }\n')
        client.until(lambda: not client.diagnostics(path))
        self.write("kiln.toml", MANIFEST + "shader = 1\n")
        client.until(lambda: [one["code"] for one in client.diagnostics(path)] == ["scene-unknown-key"])

    def test_closing_the_last_document_clears_its_includes(self):
        client = self.start()
        include = self.write("a.glsl", "float f = oops;\n")
        path = self.open("a.frag", fragment(before='#include "a.glsl"\n'))
        client.until(lambda: client.diagnostics(include))
        client.close(path)
        client.until(lambda: not client.diagnostics(include))


if __name__ == "__main__":
    unittest.main()
