"""What `kiln lsp` says of an include that no shader reads. usage: lsp_lone_includes_test.py KILN"""

import unittest

from lsp_case import LspCase, fragment


class LoneIncludes(LspCase):
    def setUp(self):
        super().setUp()
        self.start()
        self.path = self.open("lib/a.glsl", "")

    def said_of(self, text):
        self.client.set_text(self.path, text)
        found = self.client.first_diagnostics(self.path)
        return [(one["range"]["start"]["line"] + 1, one["message"]) for one in found]

    def assert_clean(self, *texts):
        for text in texts:
            self.assertEqual(self.said_of(text), [], text)

    def assert_fault(self, text, line, words):
        self.assertEqual([(at, words in said) for at, said in self.said_of(text)], [(line, True)], self.said_of(text))

    def test_a_syntax_error_is_marked_among_names_that_an_includer_supplies(self):
        self.assert_fault("Hit trace(Ray ray) {\n  Hit hit = march(ray, gain * 2.0)\n  return hit;\n}", 2, "';'")
        self.assert_fault("float f() {\n  float t = 2.0 * gain\n  Hit hit = trace(t);\n}", 2, "';'")
        self.assert_fault("float f(Ray ray) {\n  return (ray.t + ;\n}", 2, "expected an expression")

    def test_a_function_that_is_left_for_an_includer_to_close_is_a_warning(self):
        self.assert_fault("float f() {\n  return gain;\n", 2, "expected '}'")
        self.assertEqual(self.client.diagnostics(self.path)[0]["severity"], 2)

    def test_the_preprocessors_errors(self):
        self.assert_fault("\n#ifndef GUARD\n#define GUARD\n", 2, "missing #endif")
        self.assert_fault("#defin A 1\n", 1, "did you mean 'define'")
        self.assert_fault("float f;\n/* open\n", 2, "never closed")

    def test_a_missing_include_is_a_warning_until_it_is_there(self):
        self.assert_fault('#include "b.glsl"\n', 1, "cannot find")
        self.assertEqual(self.client.diagnostics(self.path)[0]["severity"], 2)
        self.write("lib/b.glsl", "")
        self.client.until(lambda: not self.client.diagnostics(self.path))

    def test_an_includes_macros_count(self):
        self.write("lib/b.glsl", "#define HALF(x) (x *)\n")
        self.assert_fault('#include "b.glsl"\nfloat f = HALF(1.0);\n', 2, "syntax error")

    def test_names_and_types_may_come_from_an_includer(self):
        self.assert_clean(
            "Hit[2] trace(in Ray ray, Scene) { Hit hits[2]; hits[0] = Hit(march(ray), u_time); return hits; }",
            "struct Light { Colour colour; };\nuniform Light lights[COUNT];\n",
            "const Light lights[] = Light[](Light(1.0), Light(2.0));",
        )

    def test_an_unknown_name_may_be_a_macro(self):
        self.assert_clean(
            "PRECISION float f(IN Ray ray) { return 1.0; }",
            "DECLARE(float, gain)\nfloat f() { FOR(i, 3) { gain += APPLY(+, i); } DONE }",
            "const vec2 taps[2] = BEGIN_ARRAY(vec2)\n  vec2(0), vec2(1)\nEND_ARRAY;",
            "#ifndef SIZE\n#error define SIZE\n#endif\n",
            "#if AT_LEAST(1, 2)\n#endif\n",
            "float f =\n#if defined(A)\n1.0\n#elif defined(B)\n2.0\n#endif\n;\n",
        )

    def test_an_includer_may_choose_other_branches(self):
        self.assert_clean(
            "float f(bool a) {\n#if MODE == 1\nif (a) {\n#elif MODE == 2\nif (!a) {\n#endif\nx = 1.0; }\nreturn x; }",
            "#if MODE == 1\nfloat f() {\n#elif MODE == 2\nfloat g() {\n#endif\nreturn 1.0;\n}\n",
            "#if QUALITY == 0\n#define S 1\n#endif\n#if SHADOWS == 0\n#define S 2\n#endif\n",
        )

    def test_an_error_after_what_may_be_a_macro_is_still_found(self):
        self.assert_fault("PRECISION float gain;\nfloat f() { return 1.0 }", 2, "';'")

    def test_any_version_and_extension_may_be_in_force(self):
        self.assert_clean(
            "varying vec2 uv; vec4 f(sampler2D s) { vec4 sample = texture2D(s, uv); return sample; }",
            "float16_t f(uint64_t n) { rayQueryEXT query; return 1.0hf * values[nonuniformEXT(n)]; }",
            "layout(location = 0) rayPayloadInEXT vec3 payload;",
        )

    def test_it_may_be_a_part_of_a_function_or_a_list(self):
        self.assert_clean("if (depth > 1.0) discard;\ncolour *= 0.5;\n", "1.0, 2.0,\n3.0\n")

    def test_no_truncation_gets_more_than_one_fault(self):
        whole = "struct S { Ray r[2]; };\n#define F(x) x\nHit f(S s) { for (;;) { return Hit(F(s).r[0], 1.0); } }"
        for size in range(len(whole) + 1):
            self.assertLessEqual(len(self.said_of(whole[:size])), 1, whole[:size])
        self.assert_clean(whole)

    def test_a_shader_that_comes_to_read_it_takes_over(self):
        self.assert_clean("float f = oops;\n")
        self.write("a.frag", fragment(before='#include "lib/a.glsl"\n'))
        self.client.save(self.path)
        self.assert_one_about("'oops'", self.client.until(lambda: self.client.diagnostics(self.path)))


if __name__ == "__main__":
    unittest.main()
