"""A preamble and kept names, from flags and from a kiln.toml. usage: preamble_test.py KILN"""

import unittest

from kiln_case import KilnCase, png

ENGINE = """#version 450
layout(location = 0) out vec4 colour;
#ifdef BRIGHT
const vec4 tint = vec4(0, 1, 0, 1);
#endif
"""
SOURCE = "void main() { colour = tint; }\n"


class Preamble(KilnCase):
    def setUp(self):
        super().setUp()
        self.write("engine.glsl", ENGINE)
        self.write("a.frag", SOURCE)

    def test_it_is_in_the_depfile(self):
        self.assertEqual(self.kiln("compile", "-M", "a.frag", "--preamble=engine.glsl").stdout.split()[1:],
                         ["a.frag", "engine.glsl"])  # fmt: skip

    def test_preprocessed_text_compiles_without_it(self):
        self.kiln("compile", "-E", "a.frag", "--preamble=engine.glsl", "-DBRIGHT", "-o", "whole.frag")
        self.kiln("compile", "whole.frag")

    def test_its_path_and_its_text_are_in_the_cache_key(self):
        def bake(preamble):
            self.kiln("bake", "a.frag", "-DBRIGHT", f"--preamble={preamble}", "--cache=cache", "--loose=out")
            return (self.dir / "out/a.frag.spv").read_bytes()

        first = bake("engine.glsl")
        self.write("other.glsl", ENGINE.replace("0, 1, 0", "1, 0, 0"))
        second = bake("other.glsl")
        self.write("other.glsl", ENGINE.replace("0, 1, 0", "0, 0, 1"))
        self.assertEqual(len({first, second, bake("other.glsl")}), 3)

    def test_a_manifest_gives_it_to_render_test_and_bake(self):
        self.write("green.png", png([[(0, 255, 0, 255)]]))
        scene = '[[passes]]\nfragment = "a.frag"\ndefines = { BRIGHT = 1 }\n'
        test = '[[tests]]\nname = "green"\nsize = [1, 1]\nreference = "green.png"\n'
        self.write("kiln.toml", f'version = 1\npreamble = "engine.glsl"\n{scene}{test}')
        self.kiln("render", "kiln.toml", "--size=1x1", "-o", "drawn.png")
        self.kiln("test")
        self.kiln("bake", ".", "-o", "a.kpack", "--no-cache")

    def test_a_flag_gives_it_to_a_lone_shader(self):
        self.kiln("render", "a.frag", "--preamble=engine.glsl", "-DBRIGHT", "--size=1x1", "-o", "drawn.png")

    def test_optimizing_keeps_names_on_request(self):
        def has_names(*flags):
            self.kiln("bake", ".", "-O", "-DBRIGHT", "--cache=.cache", "--loose=out", *flags)
            return b"colour" in (self.dir / "out/a.frag.spv").read_bytes()

        manifest = 'version = 1\npreamble = "engine.glsl"\n'
        self.write("kiln.toml", manifest)
        self.assertEqual([has_names(), has_names("--keep-names")], [False, True])
        self.write("kiln.toml", f"{manifest}[bake]\nkeep_names = true")
        self.assertTrue(has_names())


if __name__ == "__main__":
    unittest.main()
