"""What `kiln lsp` answers about GLSL. usage: lsp_questions_test.py KILN"""

import unittest

from lsp_case import LspCase, fragment
from lsp_client import path_of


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


if __name__ == "__main__":
    unittest.main()
