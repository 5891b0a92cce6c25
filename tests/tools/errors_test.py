"""What the terminal shows of an error: its heading, its line and a caret."""

import json
import sys
import unittest

from kiln_case import KilnCase

TYPO = "#version 450\nvoid main() {\n\tfloat gain = 1.0;\n\tgain *= gian;\n}\n"


class Terminal(KilnCase):
    def test_shows_the_line_under_a_heading_without_a_column(self):
        self.write("a.frag", TYPO)
        self.assertEqual(
            self.kiln("compile", "a.frag", code=1).stderr.splitlines(),
            [
                "a.frag:4: error: undeclared identifier 'gian'; did you mean 'gain'?",
                "    4 |     gain *= gian;",
                "      |             ^~~~",
            ],
        )

    def test_check_gives_the_range_too(self):
        self.write("a.frag", TYPO)
        self.assertIn("      |             ^~~~\n", self.kiln("check", "a.frag", code=1).stderr)
        (finding,) = json.loads(self.kiln("check", "--json", "a.frag", code=1).stdout)[0]["findings"]
        self.assertEqual((finding["line"], finding["column"], finding["end_column"]), (4, 10, 14))

    def test_passes_no_escape_sequence_on(self):
        self.write("a.frag", "#version 450\n#error \x1b[2J\nvoid main() {}\n")
        self.assertNotIn("\x1b", self.kiln("compile", "a.frag", code=1).stderr)

    def test_a_cached_warning_prints_as_a_fresh_one(self):
        self.write("a.frag", "#version 450\n#define A__B 1\nvoid main() {}\n")
        fresh, cached = (self.kiln("bake", "a.frag", "-o", "a.kpack", "--cache", "cache") for _ in range(2))
        excerpt = "    2 | #define A__B 1\n      |         ^~~~\n"
        self.assertIn(excerpt, fresh.stderr)
        self.assertIn(excerpt, cached.stderr)
        self.assertIn("1 cached", cached.stdout + cached.stderr)

    def test_marks_a_manifests_key_after_accents(self):
        self.write("a.frag", TYPO)
        self.write("kiln.toml", 'version = 1\npasses = [{ name = "é", fragmnt = "a.frag" }]\n')
        said = self.kiln("bake", ".", "-o", "a.kpack", code=1).stderr
        self.assertIn('    2 | passes = [{ name = "é", fragmnt = "a.frag" }]\n', said)
        self.assertIn("      |                         ^~~~~~~\n", said)

    def test_marks_where_a_graph_stops_being_json(self):
        self.write("a.graph.json", '{\n  "version": 1 "nodes": []\n}\n')
        said = self.kiln("compile", "a.graph.json", code=1).stderr
        self.assertIn('    2 |   "version": 1 "nodes": []\n      |                ^~~~~~~\n', said)

    def test_marks_the_word_at_another_compilers_column(self):
        self.write("a.frag", TYPO)
        self.write("cc.py", "import sys\nsys.exit(sys.argv[1] + ':4:10: error: no such name')\n")
        command = json.dumps([sys.executable, "cc.py", "{input}", "{output}"])
        shader = '[shaders.a]\nfile = "a.frag"\ncompiler = "cc"\n'
        self.write("kiln.toml", f"version = 1\n[compilers.cc]\ncommand = {command}\n{shader}")
        said = self.kiln("bake", ".", "-o", "a.kpack", "--cache", "cache", code=1).stderr
        self.assertIn("    4 |     gain *= gian;\n      |             ^~~~\n", said)


if __name__ == "__main__":
    unittest.main()
