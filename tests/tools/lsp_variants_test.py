"""Choosing a variant in `kiln lsp`. usage: lsp_variants_test.py KILN"""

import unittest

from lsp_case import VARIANTS, LspCase, fragment
from lsp_client import native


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
        wanted = {"shader": "lit", "shaders": ["lit"], "axes": [fog, quality], "live": False}
        wanted["subject"] = native(path)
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
        client.until(lambda: client.heard_of("workspace/semanticTokens/refresh"))
        client.request("workspace/executeCommand", self.select(path, variant={"FOG": 1}))
        client.until(lambda: len(client.heard_of("workspace/semanticTokens/refresh")) == 2)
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


if __name__ == "__main__":
    unittest.main()
