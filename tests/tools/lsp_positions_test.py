"""The places and file names that `kiln lsp` gives and takes. usage: lsp_positions_test.py KILN"""

import unittest

from lsp_case import LspCase, fragment
from lsp_client import ON_WINDOWS, path_of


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


class OnWindows(LspCase):
    def test_an_include_in_another_letter_case_is_the_open_file(self):
        client = self.start()
        include = self.open("Lib/Noise.glsl", "float f() { return 1.0; }\n")
        shader = self.open("a.frag", fragment("colour = vec4(f());", '#include "LIB\\noise.GLSL"\n'))
        client.replace(include, "1.0", "oops")
        self.assert_one_about("'oops'", client.until(lambda: client.diagnostics(include)))
        (definition,) = client.request("textDocument/definition", client.place(shader, "‸f()"))
        self.assertEqual(path_of(definition["uri"]), include)

    def test_an_include_that_is_not_open_is_named_as_on_disk(self):
        client = self.start()
        include = self.write("Lib/Noise.glsl", "float f() { return oops; }\n")
        client.settled(self.open("a.frag", fragment(before='#include "LIB/noise.GLSL"\n')))
        self.assert_one_about("'oops'", client.diagnostics(include))

    def test_an_include_is_checked_through_a_shader_that_names_it_in_another_letter_case(self):
        client = self.start()
        self.write("a.frag", fragment(before='#include "LIB/noise.GLSL"\n'))
        self.assert_one_about("'oops'", client.settled(self.open("Lib/Noise.glsl", "float f = oops;\n")))


if __name__ == "__main__":
    unittest.main(defaultTest=["Positions", "OnWindows"] if ON_WINDOWS else "Positions")
