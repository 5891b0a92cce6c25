"""`kiln lsp`, through a client over pipes. usage: lsp_test.py KILN"""

import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from kiln_case import KILN, KilnCase
from lsp_client import PATIENCE, Client, path_of

ROOT = Path(__file__).resolve().parents[2]
MANIFEST = "version = 1\n"
VARIANTS = MANIFEST + (
    '[shaders.lit]\nfile = "lit.frag"\nexclude = [{ QUALITY = 2, FOG = true }]\n'
    "variants = { QUALITY = [0, 1, 2], FOG = { optional = true } }\n"
)


def fragment(body="", before=""):
    return f"#version 450\n{before}layout(location = 0) out vec4 colour;\nvoid main() {{\n{body}\n}}\n"


class LspCase(KilnCase):
    def connect(self):
        client = Client(KILN, os.environ | {"XDG_STATE_HOME": str(self.dir / ".state")})
        self.addCleanup(client.end)
        return client

    def start(self, capabilities=None, **options):
        self.client = self.connect()
        self.client.initialize(self.dir, capabilities, **options)
        return self.client

    def open(self, name, text):
        path = self.write(name, text)
        self.client.open(path)
        return path

    def assert_one_about(self, word, diagnostics):
        self.assertEqual([word in diagnostic["message"] for diagnostic in diagnostics], [True], diagnostics)

    def select(self, path, **choice):
        return {"command": "kiln.select", "arguments": [{"uri": path.as_uri(), **choice}]}


class Protocol(LspCase):
    def assert_still_serves(self):
        self.assert_one_about("'oops'", self.client.settled(self.open("late.frag", fragment("colour = oops;"))))

    def test_shutdown_and_exit_end_it_cleanly(self):
        client = self.start()
        self.open("a.frag", fragment())
        self.assertIsNone(client.request("shutdown"))
        self.assertEqual(client.refusal("textDocument/hover")["code"], -32600)
        client.notify("exit")
        self.assertEqual(client.process.wait(PATIENCE), 0)
        self.assertEqual(list(self.dir.glob(".state/kiln/editors*/*")), [])

    def test_the_end_of_the_input_ends_it(self):
        client = self.start()
        client.send_bytes(b"Content-Length: 100\r\n\r\n{")
        client.process.stdin.close()
        self.assertEqual(client.process.wait(PATIENCE), 1)

    def test_a_request_before_initialize_is_refused(self):
        self.assertEqual(self.connect().refusal("textDocument/hover")["code"], -32002)

    def test_an_unknown_method_is_refused(self):
        self.assertEqual(self.start().refusal("textDocument/dance")["code"], -32601)

    def test_malformed_content_gets_an_error(self):
        client = self.start()
        cases = [(b"{", -32700), (b"", -32700), (b'"\xff"', -32700), (b"[" * 100_000, -32700), (b"[1]", -32600)]
        for content, code in [*cases, (b"7", -32600), (b'{"method": 1}', -32600)]:
            client.responses.pop(None, None)
            client.send_content(content)
            self.assertEqual(client.response_to(None)["error"]["code"], code, content[:20])
        self.assert_still_serves()

    def test_it_finds_the_next_message_after_bad_framing(self):
        client = self.start()
        for data in (b"hello\r\n\r\n", b"Content-Length: -1\r\n\r\n{}", b"Content-Length: 2\r\n\r\n{}" + b"x" * 9999):
            client.send_bytes(data)
            self.assertEqual(client.refusal("ping")["code"], -32601)
        client.send_bytes(b"content-length: 99999999999\r\n\r\n")
        self.assert_still_serves()

    def test_malformed_parameters_are_invalid(self):
        client = self.start()
        path = self.open("a.frag", fragment())
        for params in (None, [], client.document(path), client.document(path) | {"position": {"line": "1"}}):
            self.assertEqual(client.refusal("textDocument/hover", params)["code"], -32602, params)
        for method in ("didOpen", "didChange"):
            for params in (None, 1, client.document(path), client.document(path) | {"contentChanges": [1]}):
                client.notify("textDocument/" + method, params)
        self.assert_still_serves()

    def test_a_position_past_the_end_is_answered(self):
        client = self.start()
        params = client.document(self.open("a.frag", fragment())) | {"position": {"line": 999, "character": 999}}
        self.assertIsNone(client.request("textDocument/hover", params))

    def test_a_document_that_is_no_file_is_left_alone(self):
        client = self.start()
        item = {"uri": "untitled:1", "version": 1, "text": "x"}
        client.notify("textDocument/didOpen", {"textDocument": item})
        self.assertIsNone(client.request("textDocument/documentSymbol", {"textDocument": item}))

    def test_a_request_can_be_cancelled(self):
        client = self.start()
        functions = "".join(f"float f{n}() {{ return base; }}\n" for n in range(200))
        for number in range(100):
            self.write(f"{number}.frag", fragment(before='#include "a.glsl"\n' + functions))
        path = self.open("a.glsl", "float base;\n")
        params = client.place(path, "‸base") | {"newName": "ground"}
        numbers = [client.start_request("textDocument/rename", params) for _ in range(20)]
        for number in reversed(numbers):
            client.notify("$/cancelRequest", {"id": number})
        self.assertEqual(client.response_to(numbers[-1])["error"]["code"], -32800)

    def test_every_truncation_of_a_shader_gets_the_bakes_diagnostics_at_once(self):
        client = self.start()
        whole = fragment("  colour = vec4(F(1.0), s.a.xy, 1); /* é */", "#define F(x) x\nstruct S { vec2 a; } s;\n")
        path = self.open("a.frag", whole)
        for size in range(len(whole) + 1):
            client.set_text(path, whole[:size])
            at_end = client.document(path) | {"position": client.position(whole, size)}
            for method in ("completion", "signatureHelp", "hover", "documentSymbol"):
                client.start_request("textDocument/" + method, at_end)
            first = client.first_diagnostics(path)
            self.assertEqual(first, client.settled(path), whole[:size])
        self.assertEqual(first, [])

    def test_the_newest_text_wins(self):
        client = self.start()
        path = self.open("a.frag", fragment("colour = wrong0;"))
        for number in range(200):
            client.replace(path, f"wrong{number}", f"wrong{number + 1}")
        self.assert_one_about("'wrong200'", client.settled(path))
        for said in client.heard_of("textDocument/publishDiagnostics"):
            self.assert_one_about(f"'wrong{said['version'] - 1}'", said["diagnostics"])


class Positions(LspCase):
    def check(self, client, text):
        path = self.write("a b#é%.frag", "")
        client.open(path, text)
        client.replace(path, "vec4(1)", "/* 😀ü */ oops")
        (diagnostic,) = client.settled(path)
        self.assertEqual(client.covered(path, diagnostic["range"]), "oops")
        (definition,) = client.request("textDocument/definition", client.place(path, "col‸our ="))
        self.assertEqual((path_of(definition["uri"]), client.covered(path, definition["range"])), (path, "colour"))

    def test_utf16_and_utf8_with_each_line_end(self):
        text = fragment("/* é😀 */ colour = vec4(1);", "// 😀\n/* 漢😀 */ ")
        for encodings in ([], ["utf-8", "utf-16"]):
            for line_end in ("\n", "\r\n", "\r"):
                with self.subTest(encodings=encodings, line_end=line_end):
                    client = self.start({"general": {"positionEncodings": encodings}})
                    self.assertEqual(client.codec, "utf-8" if encodings else "utf-16-le")
                    self.check(client, text.replace("\n", line_end))

    def test_a_byte_order_mark_in_the_editors_text(self):
        client = self.start()
        path = self.write("a.glsl", "")
        client.open(path, "\ufeffvoid mainImage(out vec4 colour, vec2 at) { colour = oops; }")
        self.assertEqual(client.covered(path, client.settled(path)[0]["range"]), "oops")

    def test_an_include_on_disk_with_a_byte_order_mark(self):
        client = self.start()
        include = self.write("lib é.glsl", "\ufeff/* 😀 */ float f() { return oops; }\r\n")
        client.settled(self.open("a.frag", fragment(before='#include "lib é.glsl"\n')))
        self.assertEqual(client.covered(include, client.diagnostics(include)[0]["range"]), "oops")

    def test_an_error_after_a_line_directive_is_marked_where_it_stands(self):
        client = self.start()
        twin = "#if 0\n  colour = oops;\n#endif\n"
        for number, directive in enumerate(("#line 1", "#line 100", '#line 7 "elsewhere.glsl"')):
            with self.subTest(directive):
                before = "#extension GL_GOOGLE_cpp_style_line_directive : enable\n"
                path = self.open(f"{number}.frag", fragment(f"{directive}\n{twin}  colour = oops;\n{twin}", before))
                (diagnostic,) = client.settled(path)
                self.assertEqual(client.covered(path, diagnostic["range"]), "oops")
                self.assertEqual(diagnostic["range"]["start"]["line"], 8)

    def test_an_include_that_is_open_through_a_link(self):
        client = self.start()
        self.write("real/a.glsl", "float f() { return 1.0; }\n")
        (self.dir / "link").symlink_to("real")
        shader = self.open("a.frag", fragment("colour = vec4(f());", '#include "real/a.glsl"\n'))
        linked = self.dir / "link/a.glsl"
        client.open(linked)
        client.replace(linked, "1.0", "oops")
        self.assert_one_about("'oops'", client.settled(linked))
        (definition,) = client.request("textDocument/definition", client.place(shader, "‸f()"))
        self.assertEqual(path_of(definition["uri"]), linked)


class Diagnostics(LspCase):
    def assert_as_baked(self, subject, opened):
        """What the editor shows, with these files open, is what the command prints."""
        command = [KILN, "bake", "--no-cache", self.dir / subject, "-o", self.dir / "out.kpack"]
        printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=False).stderr
        lines = re.findall(r"(?m)^(/.+?)(?::(\d+))?(?::\d+)?: (error|warning): (.*)$", printed)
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


class Trust(LspCase):
    def diagnose(self, **options):
        script = "open('ran', 'w'); print('a.frag:2: error: it ran'); exit(1)"
        compiler = f'[compilers.own]\ncommand = ["{sys.executable}", "-c", "{script}", "{{output}}"]\n'
        self.write("kiln.toml", MANIFEST + compiler + '[shaders.a]\nfile = "a.frag"\ncompiler = "own"\n')
        client = self.start(**options)
        client.notify("workspace/didChangeConfiguration", {"settings": {"kiln": {"trusted": True}}})
        return client.settled(self.open("a.frag", fragment()))

    def test_a_compiler_does_not_run_by_default_or_for_a_setting(self):
        self.assertEqual([one["code"] for one in self.diagnose()], ["compiler-untrusted"])
        self.assertFalse((self.dir / "ran").exists())

    def test_a_compiler_runs_in_a_trusted_workspace(self):
        (diagnostic,) = self.diagnose(trusted=True)
        self.assertEqual((diagnostic["message"], diagnostic["range"]["start"]["line"]), ("it ran", 1))

    def test_hlsl_needs_trust_too(self):
        client = self.start()
        path = self.open("a.hlsl", '[shader("pixel")] float4 main() : SV_Target { return 1; }\n')
        self.assertEqual([one["code"] for one in client.settled(path)], ["compiler-untrusted"])


class Questions(LspCase):
    LIBRARY = "// Twice *its* <size>.\nfloat twice(float size, int unused_1) { return size * 2.0; }\n"

    def setUp(self):
        super().setUp()
        self.include = self.write("lib/twice.glsl", self.LIBRARY)
        self.other = self.write("far/away/b.frag", fragment("twice(2.0, 0);", '#include "../../lib/twice.glsl"\n'))
        self.start(
            {
                "textDocument": {"hover": {"contentFormat": ["markdown"]}},
                "workspace": {"workspaceEdit": {"documentChanges": True}},
            }
        )
        body = "  float local = twice(1.0, 2);\n  colour = vec4(1.0, 0.5, 0.0, 1.0);"
        self.path = self.open("a.frag", fragment(body, '#include "lib/twice.glsl"\n'))

    def ask(self, method, marked, **more):
        return self.client.request("textDocument/" + method, self.client.place(self.path, marked) | more)

    def test_definition_leads_into_an_include(self):
        (found,) = self.ask("definition", "tw‸ice(")
        self.assertEqual(path_of(found["uri"]), self.include)
        self.assertEqual(self.client.covered(self.include, found["range"]), "twice")

    def test_hover_keeps_a_comment_from_being_markdown(self):
        text = self.ask("hover", "tw‸ice(")["contents"]["value"]
        self.assertRegex(text, r"^```glsl\nfloat twice\(float size")
        self.assertIn(r"Twice \*its\* \<size\>.", text)

    def test_completion_sees_what_was_just_typed(self):
        self.client.settled(self.path)
        self.client.replace(self.path, "  colour =", "  float locket; loc\n  colour =")
        labels = [item["label"] for item in self.ask("completion", "; loc‸\n")["items"]]
        self.assertEqual(set(labels[:2]), {"local", "locket"})

    def test_completion_sees_an_edit_of_another_file(self):
        self.client.settled(self.path)
        self.client.open(self.include, self.LIBRARY + "float twine;\n")
        self.assertIn("twine", [item["label"] for item in self.ask("completion", "= twi‸")["items"]])

    def test_an_include_path_replaces_what_is_typed_of_it(self):
        (item,) = self.ask("completion", '"lib/twice.g‸')["items"]
        edit = item["textEdit"]
        self.assertEqual((self.client.covered(self.path, edit["range"]), edit["newText"]), ("twice.g", "twice.glsl"))

    def test_signature_help_marks_the_parameter(self):
        found = self.ask("signatureHelp", "twice(1.0, ‸")
        (signature,) = found["signatures"]
        start, end = signature["parameters"][found["activeParameter"]]["label"]
        self.assertEqual(signature["label"][start:end], "int unused_1")

    def test_symbols(self):
        symbols = self.client.request("textDocument/documentSymbol", self.client.document(self.path))
        self.assertEqual([(one["name"], one["kind"]) for one in symbols], [("colour", 13), ("main", 12)])

    def test_references_reach_shaders_that_are_not_open(self):
        for declarations, files in ((True, {self.include}), (False, set())):
            found = self.ask("references", "tw‸ice(", context={"includeDeclaration": declarations})
            self.assertEqual({path_of(one["uri"]) for one in found}, {self.path, self.other} | files)

    def test_highlights_stay_in_the_document(self):
        (found,) = self.ask("documentHighlight", "tw‸ice(")
        self.assertEqual(self.client.covered(self.path, found["range"]), "twice")

    def test_after_a_rename_every_shader_still_bakes(self):
        self.assertEqual(self.client.covered(self.path, self.ask("prepareRename", "tw‸ice(")), "twice")
        changes = self.ask("rename", "tw‸ice(", newName="doubled")["documentChanges"]
        versions = {path_of(change["textDocument"]["uri"]): change["textDocument"]["version"] for change in changes}
        self.assertEqual(versions, {self.path: 1, self.other: None, self.include: None})
        for path, change in zip(versions, changes, strict=True):
            text = self.client.text_of(path)
            for edit in reversed(change["edits"]):
                start, end = (self.client.offset(text, edit["range"][side]) for side in ("start", "end"))
                text = text[:start] + edit["newText"] + text[end:]
            self.assertIn("doubled(", text)
            path.write_text(text, encoding="utf-8")
        self.kiln("bake", ".", "--no-cache", "-o", "out.kpack")

    def renamed_files(self, marked):
        changes = self.ask("rename", marked, newName="doubled")["documentChanges"]
        return {path_of(change["textDocument"]["uri"]) for change in changes}

    def test_a_rename_reaches_includes_that_no_shader_reads(self):
        self.write("lib/all.glsl", '#include "twice.glsl"\n')
        user = self.write("lib/more/four.glsl", '#include "../all.glsl"\nfloat four() { return twice(2.0, 0); }\n')
        self.write("lib/namesake.glsl", self.LIBRARY)
        self.assertEqual(self.renamed_files("tw‸ice("), {self.path, self.other, self.include, user})

    def test_a_rename_reaches_a_shader_that_has_never_been_saved(self):
        self.client.open(self.dir / "new.frag", self.client.texts[self.path])
        self.assertIn(self.dir / "new.frag", self.renamed_files("tw‸ice("))

    def test_a_rename_warns_of_users_whose_includes_cannot_be_followed(self):
        self.write("lost.frag", fragment("twice(2.0, size);", '#include "twice.glsl"\n'))
        self.write("macro.frag", fragment("twice(2.0, 0);", '#define FILE "lib/twice.glsl"\n#include FILE\n'))
        self.write("unrelated.frag", fragment("twice(2.0, 0);", '#include "other.glsl"\n'))
        self.write("unused.frag", fragment("// twice", '#include "twice.glsl"\n'))
        self.client.open(self.include)
        self.client.request("textDocument/rename", self.client.place(self.include, "(float si‸ze") | {"newName": "x"})
        self.renamed_files("tw‸ice(")
        (warning,) = self.client.heard_of("window/showMessage")
        self.assertRegex(warning["message"], r"^'twice' is not changed in .*lost\.frag and 1 more like it")

    def test_a_rename_that_would_clash_says_why(self):
        params = self.client.place(self.path, "lo‸cal") | {"newName": "colour"}
        self.assertIn("colour", self.client.refusal("textDocument/rename", params)["message"])

    def test_a_picked_colour_replaces_its_literal(self):
        document = self.client.document(self.path)
        (found,) = self.client.request("textDocument/documentColor", document)
        self.assertEqual(found["color"], {"red": 1, "green": 0.5, "blue": 0, "alpha": 1})
        picked = document | {"range": found["range"], "color": found["color"] | {"blue": 0.25}}
        (presentation,) = self.client.request("textDocument/colorPresentation", picked)
        self.assertEqual(presentation["textEdit"], {"range": found["range"], "newText": "vec4(1.0, 0.5, 0.25, 1.0)"})


class Variants(LspCase):
    TEXT = fragment("#ifdef FOG\n  colour = vec4(1);\n#else\n  colour = vec4(2); // é😀\n#endif")

    def open_lit(self, capabilities=None, **options):
        self.write("kiln.toml", VARIANTS)
        self.start(capabilities, **options)
        return self.open("lit.frag", self.TEXT)

    def until_dimmed(self, path, text):
        dimmed = lambda: [self.client.covered(path, span) for span in self.client.states[path]["inactive"]]  # noqa: E731
        self.client.until(lambda: path in self.client.states and dimmed() == [text])

    def test_the_state_lists_the_axes(self):
        path = self.open_lit()
        self.client.settled(path)
        fog = {"name": "FOG", "values": [None, "1"], "chosen": None}
        quality = {"name": "QUALITY", "values": ["0", "1", "2"], "chosen": "0"}
        wanted = {"shader": "lit", "shaders": ["lit"], "axes": [fog, quality], "subject": str(path), "live": False}
        self.assertEqual({key: self.client.states[path][key] for key in wanted}, wanted)

    def test_a_code_action_chooses_what_is_dimmed(self):
        path = self.open_lit()
        self.until_dimmed(path, "  colour = vec4(1);")
        actions = self.client.request("textDocument/codeAction", self.client.document(path))
        titles = ["Variant: FOG=1", "Variant: QUALITY=1", "Variant: QUALITY=2"]
        self.assertEqual([action["title"] for action in actions], titles)
        self.client.request("workspace/executeCommand", actions[0]["command"])
        self.until_dimmed(path, "  colour = vec4(2); // é😀")

    def test_other_editors_dim_by_semantic_tokens(self):
        path = self.open_lit({"workspace": {"semanticTokens": {"refreshSupport": True}}}, documentState=False)
        client = self.client
        tokens = ("textDocument/semanticTokens/full", client.document(path))
        self.assertEqual(client.request(*tokens)["data"], [4, 0, 19, 0, 0])
        client.request("workspace/executeCommand", self.select(path, variant={"FOG": 1}))
        client.until(lambda: client.heard_of("workspace/semanticTokens/refresh"))
        self.assertEqual(client.request(*tokens)["data"], [6, 0, 26, 0, 0])

    def test_a_wrong_choice_says_what_is_wrong(self):
        path = self.open_lit()
        self.client.settled(path)
        for choice, cause in [
            ({"variant": {"QUALTY": "1"}}, "did you mean 'QUALITY'"),
            ({"variant": {"QUALITY": "7"}}, "its values are 0, 1, 2"),
            ({"variant": {"QUALITY": "2", "FOG": "1"}}, "excludes the variant FOG=1 QUALITY=2"),
            ({"shader": "dark"}, "no shader 'dark'"),
        ]:
            refusal = self.client.refusal("workspace/executeCommand", self.select(path, **choice))
            self.assertIn(cause, refusal["message"])

    def test_an_include_is_seen_through_the_chosen_shader(self):
        client = self.start()
        self.write("a.frag", fragment(before='#include "a.glsl"\n'))
        self.write("b.frag", fragment(before='#define B\n#include "a.glsl"\n'))
        path = self.open("a.glsl", "#ifdef B\nfloat b;\n#else\nfloat a;\n#endif\n")
        self.until_dimmed(path, "float b;")
        client.request("workspace/executeCommand", self.select(path, shader="b.frag"))
        self.until_dimmed(path, "float a;")


class Manifest(LspCase):
    def completions(self, marked):
        client = self.start()
        path = self.dir / "kiln.toml"
        client.open(path, (MANIFEST + marked).replace("‸", ""))
        items = client.request("textDocument/completion", client.place(path, MANIFEST + marked))
        return {item["label"] for item in items}

    def test_unsaved_text_gets_the_readers_errors(self):
        client = self.start()
        path = self.open("kiln.toml", MANIFEST + "[camera]\n  fov = 40\n")
        self.assertEqual(client.first_diagnostics(path), [])
        client.replace(path, "fov", "fog")
        (diagnostic,) = client.first_diagnostics(path)
        self.assertEqual((diagnostic["code"], client.covered(path, diagnostic["range"])), ("scene-unknown-key", "fog"))

    def test_a_shader_that_is_not_there_is_an_error_until_it_is(self):
        client = self.start()
        path = self.open("kiln.toml", MANIFEST + '[[passes]]\nfragment = "a.frag"\n')
        self.assertEqual([one["code"] for one in client.first_diagnostics(path)], ["file-missing"])
        self.write("a.frag", fragment())
        client.until(lambda: not client.diagnostics(path))

    def test_keys_are_those_of_the_table(self):
        axis = {"values", "default", "optional"}
        for marked, keys in [
            ("[meshes.ball]\nsh‸", {"file", "shape"}),
            ('[meshes."a # b"] # [camera]\n‸', {"file", "shape"}),
            ("[shaders.a]\nvariants = { A = [0, 1], B = { op‸", axis),
            ("[shaders.a.variants]\nB.‸", axis),
            ('[[passes]]\nbind = { a = [\n  "b",\n  { ‸', {"image", "filter", "wrap"}),
            ("[[passes]]\ndefines = { ‸", set()),
            ("[meshes.ball]\n# ‸", set()),
        ]:
            self.assertEqual(self.completions(marked), keys, marked)

    def test_a_header_takes_only_tables(self):
        self.assertEqual(self.completions("[[‸") & {"passes", "camera", "version", "preamble"}, {"passes", "camera"})

    def test_values(self):
        self.assertEqual(self.completions('[[passes]]\ncull = "‸"'), {"none", "back", "front"})
        self.assertEqual(self.completions("[[passes]]\ncull = ‸"), {'"none"', '"back"', '"front"'})
        self.assertEqual(self.completions("[bake]\noptimize = ‸"), {"true", "false"})

    def test_hover_describes_a_key(self):
        client = self.start()
        path = self.open("kiln.toml", MANIFEST + "[camera]\nfov = 40\n")
        self.assertIn(
            "field of view", client.request("textDocument/hover", client.place(path, "f‸ov"))["contents"]["value"]
        )

    def test_another_toml_file_is_left_alone(self):
        client = self.start()
        path = self.open("Cargo.toml", "[package]\n")
        self.assertEqual(client.first_diagnostics(path), [])
        self.assertIsNone(client.request("textDocument/completion", client.place(path, "]\n‸")))


if __name__ == "__main__":
    unittest.main()
