"""kiln.toml in `kiln lsp`. usage: lsp_manifest_test.py KILN"""

import unittest

from lsp_case import MANIFEST, LspCase, fragment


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
