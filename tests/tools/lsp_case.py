"""What the tests of `kiln lsp` share. The command is their first argument."""

import os

from kiln_case import KILN, KilnCase
from lsp_client import Client, uri_of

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
        return {"command": "kiln.select", "arguments": [{"uri": uri_of(path), **choice}]}
