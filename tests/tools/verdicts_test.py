"""A test that passes has checked the shader that ships, and loses no file. usage: verdicts_test.py KILN"""

import json
import os
import subprocess
import unittest

from kiln_case import KILN, png
from run_cases import read_png
from test_command_test import RED_TEST, Suite
from toy_export_test import FEEDBACK

RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)
BLUE_TEST = RED_TEST.replace("[1, 0, 0, 1]", "[0, 0, 1, 1]")
# The driver cannot know that a push constant is zero.
ZERO = "layout(push_constant) uniform Push { float zero; };"
NAN = "vec4(zero / zero)"
WOOD = "layout(binding = 0) uniform sampler2D wood;"


def fragment(colour, declarations="", before=""):
    return (
        f"#version 450\n{declarations}\nlayout(location = 0) out vec4 colour;\n"
        f"void main() {{ {before}; colour = {colour}; }}\n"
    )


def stores(texel, image_format="rgba8"):
    return f"""#version 450
        layout(local_size_x = 4, local_size_y = 4) in;
        layout(binding = 0, {image_format}) uniform writeonly image2D result;
        {ZERO}
        void main() {{ ivec2 p = ivec2(gl_GlobalInvocationID); imageStore(result, p, {texel}); }}"""


class Verdicts(Suite):
    def passing(self, *words, code=0):
        """The names of the tests that pass."""
        self.kiln("test", "--junit", "out/junit.xml", *words, code=code)
        return [name for name, failure in self.failures().items() if failure is None]

    def bake(self, *words):
        self.kiln("bake", *words, "--no-cache", "-o", "game.kpack")


class WhatShips(Verdicts):
    def setUp(self):
        super().setUp()
        self.write("lit.frag", fragment("vec4(LEVEL * GAIN)"))
        self.head = """shaders.lit = { file = 'lit.frag', defines.GAIN = 0.25, variants.LEVEL = [1, 2] }
            passes = [{ name = 'dim', fragment = 'lit' }, { name = 'bright', fragment = 'lit', defines.GAIN = 0.5 }]"""

    def test_flags_override_the_manifest_as_they_do_in_a_bake(self):
        tests = {"half": "shader = 'lit'\npixels.value = 0.5", "old": "shader = 'lit'\nreflection.spirv = '1.3'"}
        self.declare(tests, self.head + "\nbake.target_env = 'vulkan1.1'")
        self.assertEqual(self.passing(code=1), ["old"])
        self.assertEqual(self.passing("-DGAIN=0.5", "--target-env=vulkan1.3", code=1), ["half"])

    def test_compile_with_a_project_gives_the_words_of_a_bake(self):
        self.declare({}, self.head + "\nbake = { target_env = 'vulkan1.1', optimize = true }")
        self.kiln("bake", "kiln.toml", "--no-cache", "--loose", "loose")
        for flags, variant in (([], "LEVEL=1"), (["-DLEVEL=2"], "LEVEL=2")):
            self.kiln("compile", "--project", "kiln.toml", "lit.frag", *flags, "-MD", "-o", "a.spv")
            self.assertEqual((self.dir / "a.spv").read_bytes(), (self.dir / f"loose/lit.{variant}.spv").read_bytes())
        self.assertIn("kiln.toml", (self.dir / "a.spv.d").read_text())

    def test_reflect_heeds_a_project_only_when_asked(self):
        self.declare({}, self.head + "\nbake.target_env = 'vulkan1.1'")
        printed = self.kiln("reflect", "--project", ".", "lit.frag", "--json").stdout
        self.assertEqual(json.loads(printed)["spirv"], "1.3")
        self.assertIn("LEVEL", self.kiln("reflect", "lit.frag", code=1).stderr)

    def test_threads_fail_a_test_of_a_fragment_shader(self):
        self.declare({"a": RED_TEST + "threads = 4"})
        self.assertIn("'threads' does not apply", self.kiln("test", code=1).stderr)

    def test_a_pack_holds_every_pass_of_an_export(self):
        self.write("toy.json", json.dumps(FEEDBACK))
        self.declare({"toy": "scene = 'toy.json'\nframes = 3\npixels.value = [0, 1, 0]"})
        self.bake("toy.json")
        self.assertEqual(self.passing("--pack", "game.kpack"), ["toy"])

    def test_a_file_is_built_as_its_declaration_says(self):
        self.declare({"a": "shader = 'lit.frag'\npixels.value = 0.25"}, self.head)
        self.kiln("test")

    def test_a_pack_is_tested_without_its_sources(self):
        self.declare({
            "shader": "shader = 'lit'\nvariants.LEVEL = 2\npixels.value = 0.5",
            "passes": "pixels.value = 0.5",
            "sweep": "shader = 'lit'\nsweep = ['variants', 'spirv']\nreflection.outputs = ['colour']",
        }, self.head)
        self.bake(".", "-O")
        self.write("lit.frag", fragment("vec4(0)"))
        self.kiln("test", "--pack", "game.kpack")
        (self.dir / "lit.frag").unlink()
        self.kiln("test", "--pack", "game.kpack")

    def test_what_a_pack_lacks_fails(self):
        self.declare({
            "baked": "shader = 'lit'",
            "variant": "shader = 'lit'\nvariants.LEVEL = 2",
            "macro": "shader = 'lit'\nvariants.GAIN = 1",
            "sweep": "shader = 'lit'\nsweep = 'variants'\nreflection.stage = 'fragment'",
            "shader": RED_TEST,
        }, self.head)
        self.bake(".", "--exclude", "LEVEL=2")
        self.assertEqual(self.passing("--pack", "game.kpack", code=1), ["baked"])
        codes = [failure.split()[0] for failure in self.failures().values() if failure]
        self.assertEqual(codes, ["pack-no-variant"] * 3 + ["pack-no-shader"])
        self.kiln("test", "--pack", "", code=1)
        self.kiln("test", "--pack", "game.kpack", "-O", code=2)

    def test_each_manifest_finds_its_own_shaders_in_a_pack(self):
        for folder, level in (("all/sea", 0.25), ("all/sky", 0.75)):
            self.write(f"{folder}/a.frag", fragment(f"vec4({level})"))
            tests = {"a": f"shader = 'a'\npixels.value = {level}"}
            self.declare(tests, "shaders.a.file = 'a.frag'", f"{folder}/kiln.toml")
        self.declare({"by file": "shader = 'all/sea/a.frag'\npixels.value = 0.25"})
        self.bake("all")
        self.kiln("test", "--pack", "game.kpack")
        self.kiln("test", "all/sky", "--pack", "game.kpack")
        self.bake("all/sea", "--root", "all")
        self.assertEqual(self.passing("all", "--pack", "game.kpack", code=1), ["sea/a"])

    def test_saved_values_are_named_in_the_console_and_both_reports(self):
        self.declare({"a": "pixels.value = 1", "b": "variants.LEVEL = 1\npixels.value = 0.5"}, self.head)
        self.write("kiln.values.toml", "version = 1\nvariants.bright.LEVEL = 2")
        console = self.kiln("test", "--junit", "a.xml", "--html", "a.html").stdout
        for text in (console, (self.dir / "a.xml").read_text(), (self.dir / "a.html").read_text()):
            self.assertRegex(text, "kiln.values.toml:2: .*bright.*LEVEL = 2")
            self.assertEqual(text.count("took saved values"), 1)

    def test_a_saved_constant_applies_to_a_stripped_shader(self):
        declarations = f"layout(constant_id = 0) const float gain = 0; {WOOD}"
        self.write("a.frag", fragment("gain * texture(wood, vec2(0))", declarations))
        self.write("wood.png", png([[RED]]))
        self.write("a.frag.values.toml", "version = 1\nconstants.main.gain = 0.5")
        self.declare({"a": "shader = 'a.frag'\npixels.value = [0.5, 0]"}, "images.wood.file = 'wood.png'")
        self.assertIn("gain = 0.5", self.kiln("test", "-O").stdout)


class NothingUnchecked(Verdicts):
    def test_empty_expectations_fail(self):
        keys = ["error = {}", "error = ' '", "pixels = []", "buffers = {}", "buffers.Sums = {}", "reflection = {}",
                "reflection.bindings = {}", "variants = {}", "sweep = []"]
        self.expect([(RED_TEST + key, "would check nothing") for key in keys])
        for key in ("error = ''", "error.text = ''", "pixels = [{}]", "pixels.value = []", "variants.SHADE = []"):
            self.declare({"a": RED_TEST + key})
            self.assertIn("kiln.toml:8: error", self.kiln("test", code=1).stderr)

    def test_a_variant_must_be_an_axis_or_a_macro_that_is_read(self):
        self.write("deep.h", "#ifdef DEEP\n#endif\n// COMMENT\n#define JOIN(a, b) a##b")
        self.write("a.frag", fragment("vec4(JOIN(PAS, TED))", '#include "deep.h"'))
        test = "shader = 'a'\nreflection.stage = 'fragment'\n"
        self.expect([
            (test + "variants = { LEVEL = 2, DEEP = 1, PASTED = 0.5 }", None),
            (test + "variants.LEVL = 2", "did you mean 'LEVEL'?"),
            (test + "variants.COMMENT = 1", "no variant axis or macro"),
            (test + "sweep = 'variants'\nvariants.LEVEL = [1, 3]", "no variant in which LEVEL is 3"),
        ], "shaders.a = { file = 'a.frag', defines.PASTED = 1, variants.LEVEL = [1, 2] }")

    def test_a_parameter_must_reach_a_run(self):
        self.write("a.frag", fragment("vec4(1)", "#if FOG\nlayout(binding = 0) uniform U { float fog; };\n#endif"))
        test = "shader = 'a.frag'\nparameters.fog = 1\n"
        self.expect([(test + "variants.FOG = [0, 1]", None), (test + "variants.FOG = 0", "member named 'fog'")])

    def test_a_member_needs_all_its_numbers(self):
        self.expect([("shader = 'sums.comp'\nthreads = 4\nbuffers.'items[1].place' = [1]", "holds 2 numbers")])

    def test_an_image_that_nothing_draws_fails(self):
        head = "images.idle = {}\npasses = [{ fragment = 'flat.frag' }]"
        self.expect([("pixels = { image = 'idle', max = 1 }", "nothing draws the image 'idle'")], head)

    def test_a_shader_takes_its_files_parameters_images_and_buffers(self):
        self.write("a.frag", fragment("texture(wood, vec2(0))", WOOD))
        self.write("wood.png", png([[BLUE]]))
        head = "parameters = { tint = [0, 1, 0, 1], scale = 2 }\nimages.wood.file = 'wood.png'\nbuffers.items.count = 8"
        self.declare({
            "parameters": "shader = 'flat.frag'\npixels = { at = [0, 0], value = [0, 1, 0] }",
            "own": RED_TEST + "pixels = { at = [0, 0], value = [1, 0, 0] }",
            "images": "shader = 'a.frag'\npixels.value = [0, 0, 1]",
            "buffers": "shader = 'sums.comp'\nbuffers = { total = 28, 'items[7].place' = [7, 0.5] }",
        }, head)
        self.kiln("test")

    def test_a_compute_shaders_declared_image_is_still_its_picture(self):
        self.write("a.comp", stores("vec4(1)", "rgba16f"))
        test = "shader = 'a.comp'\npixels.value = 1\n"
        self.declare({"picture": test, "named": test + "pixels.image = 'result'"}, "images.result.size = [4, 4]")
        self.kiln("test")

    def test_a_mistake_in_the_file_fails_its_shaders_test(self):
        self.write("a.frag", fragment("zero + texture(wood, vec2(0))", WOOD + ZERO))
        self.write("wood.png", png([[BLUE]]))
        for head, cause in (
            ("parameters.zerro = 1", "did you mean 'zero'?"),
            ("parameters.zero = [1, 2]", "takes 1 number"),
            ("images.wood.file = 'absent.png'", "absent.png"),
            ("images.wood = { file = 'absent.png', optional = true }", "absent.png"),
            ("images.wod.file = 'wood.png'", "'wood' would get a stand-in"),
        ):
            self.declare({"a": "shader = 'a.frag'"}, head)
            self.assertRegex(self.kiln("test", code=1).stderr, f"kiln.toml:2: error: .*{cause}")

    def test_finite_sees_what_normalized_formats_hide(self):
        shaders = {
            "nan.comp": (stores(f"p == ivec2(1, 2) ? {NAN} : vec4(0)"), "at [1, 2] is given a NaN"),
            "infinity.comp": (stores("vec4(1 / zero)", "rgba16"), "given an infinity"),
            "outside.comp": (stores(f"p.x < 3 ? vec4(0) : {NAN}"), None),
            "dropped.comp": (stores(f"vec4(0, {NAN})", "r8"), None),
            "nan.frag": (fragment(NAN, ZERO), "given a NaN"),
            "returns.frag": (fragment("vec4(0)", ZERO, f"if (zero == 0) {{ colour = {NAN}; return; }}"), "a NaN"),
            "discards.frag": (fragment(NAN, ZERO, "if (zero == 0) discard"), None),
            "toy.glsl": ("void mainImage(out vec4 c, vec2 p) { c = vec4(p.y < 1. ? 1. / iTime : 0.); }", "[0, 2]"),
        }
        for name, (text, _) in shaders.items():
            self.write(name, text)
        cases = [(f"shader = '{name}'\nsize = [3, 3]", part) for name, (_, part) in shaders.items()]
        self.expect([*cases, ("shader = 'nan.frag'\nfinite = false", None)], "bake.optimize = true")

    def test_finite_sees_earlier_passes_and_frames(self):
        self.write("nan.frag", fragment(NAN, ZERO))
        head = """images.mask.format = 'r8'
            passes = [{ fragment = 'nan.frag', targets = 'mask', run = 'once' }, { fragment = 'flat.frag' }]"""
        self.expect([("frames = 2", "'mask' at [0, 0] is given a NaN by the pass 'nan'")], head)

    def test_finite_overlooks_hidden_fragments(self):
        corner = "vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1"
        self.write("a.vert", f"#version 450\nvoid main() {{ gl_Position = vec4({corner}, Z, 1); }}")
        self.write("nan.frag", fragment(NAN, ZERO))
        draw = "[[passes]]\nvertex = 'a.vert'\nvertices = 3\ndepth = true\n"
        head = f"{draw}fragment = 'flat.frag'\ndefines.Z = 0.25\n{draw}fragment = 'nan.frag'\ndefines.Z = 0.5"
        self.declare({"a": "size = [2, 2]"}, head)
        self.kiln("test")

    def test_loops_fail_exactly_when_the_driver_cuts_them(self):
        loop = "for (int {0} = 0; {0} < {1} + zero; ++{0}) ".format
        for name, loops, total in (
            ("under", loop("i", 65000) + "sum += 1", 65000),
            ("over", loop("i", 70000) + "sum += 1", 70000),
            ("nested", loop("i", 300) + loop("j", 300) + "sum += 1", 90000),
            ("in a row", (loop("i", 40000) + "sum += 1;") * 2, 80000),
            ("discards", loop("i", 70000) + "sum += 1; if (sum < 70000) discard", 70000),
            ("may discard", loop("i", 65000) + "{ sum += 1; if (sum < zero) discard; }", 65000),
        ):
            with self.subTest(name):
                self.write("a.frag", fragment(f"vec4(sum == {total})", ZERO, f"float sum = 0; {loops}"))
                self.kiln("render", "a.frag", "--size", "1x1", "-o", "a.png")
                is_cut = read_png(self.dir / "a.png")[0][0][0] == 0
                self.declare({"a": "shader = 'a.frag'\nsize = [1, 1]\npixels.min = 0"})
                self.assertEqual("65535 iterations" in self.kiln("test", code=int(is_cut)).stderr, is_cut)
                self.assertFalse(is_cut and total < 65535)

    def test_too_many_runs_are_refused_in_little_memory(self):
        def axes(count):
            return "".join(f"variants.A{at} = [0, 1]\n" for at in range(count))

        head = "[shaders.a]\nfile = 'flat.frag'\n"
        for declared, test in (
            (axes(20), "sweep = 'variants'"),
            (axes(20) + "exclude = [{ A19 = 0 }]", "sweep = 'variants'"),
            (axes(10), "sweep = ['variants', 'spirv']"),
            (axes(12), "sweep = 'variants'\nvariants.SHADE = [" + "1,\n" * 4000 + "]"),
        ):
            self.declare({"a": "shader = 'a'\n" + test}, head + declared)
            pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
            with subprocess.Popen([KILN, "test"], cwd=self.dir, text=True, **pipes) as run:
                self.assertIn("4096 runs", run.stderr.read())
                usage = os.wait4(run.pid, 0)[2]
            self.assertLess(usage.ru_maxrss, 200_000)


class Searches(Verdicts):
    def baked(self, *words):
        self.bake(*words)
        return [shader["name"] for shader in json.loads(self.kiln("reflect", "game.kpack", "--json").stdout)["shaders"]]

    def test_linked_folders_are_entered_once(self):
        for folder in ("library", "project/own"):
            self.write(f"{folder}/a.frag", fragment("vec4(1)"))
            self.declare({"a": "shader = 'a.frag'"}, file=f"{folder}/kiln.toml")
        links = {"first": "../library", "second": "../library", "alias": "own", "own/loop": "..", "broken": "absent"}
        for link, target in links.items():
            (self.dir / "project" / link).symlink_to(target)
        self.assertEqual(self.kiln("test", "project", "--list").stdout.split(), ["first/a", "own/a"])
        self.assertEqual(self.baked("project"), ["first/a.frag", "own/a.frag"])
        self.kiln("test", "project", "--pack", "game.kpack")

    def test_a_bake_takes_what_compile_takes(self):
        staged = fragment("vec4(1)", "#pragma shader_stage(fragment)")
        self.write("lib/image.h", "void mainImage(out vec4 c, vec2 p) { c = vec4(SHADE); }")
        for name, text in {
            "toy.glsl": "#define SHADE 1\n#include <image.h>",
            "unasked.glsl": "#ifdef NEVER\n#include <image.h>\n#endif\nfloat helper() { return 1; }",
            "sky.fs": staged,
            "sky.fs~": staged,
            "notes.md": f"Start with:\n\n{staged}",
            "stage.glsl": "#pragma shader_stage(compute)",
            "sum.shader": '#version 450\n#include "stage.glsl"\nvoid main() {}',
        }.items():
            self.write(f"all/{name}", text)
        self.assertEqual(self.baked("all", "-Ilib"), ["sky.fs", "sum.shader", "toy.glsl"])


class Pictures(Verdicts):
    def colour(self, name):
        return read_png(self.dir / name)[0][0]

    def test_a_failure_in_any_run_leaves_the_reference_alone(self):
        self.write("a.png", png([[BLUE]]))
        for keys in ("pixels.max = 0", "variants.SHADE = ['tint', 'oops']", "variants.SHADE = ['tint', 'vec4(0)']"):
            self.declare({"a": f"{RED_TEST}reference = 'a.png'\n{keys}"})
            self.kiln("test", "--update", code=1)
            self.assertEqual(self.colour("a.png"), BLUE)

    def test_a_shared_reference_changes_only_if_all_its_tests_agree(self):
        self.write("a.png", png([[BLUE]]))
        (self.dir / "alias.png").symlink_to("a.png")
        self.declare({"a": RED_TEST + "reference = 'a.png'"})
        other = "reference = '../alias.png'\n"
        self.declare({"b": other + BLUE_TEST.replace("flat", "../flat")}, file="sub/kiln.toml")
        for words in (["-j", "2"], ["--only", "a"], ["--only", "sub/b"]):
            self.assertIn("shares it", self.kiln("test", "--update", *words, code=1).stderr)
            self.assertEqual(read_png(self.dir / "a.png"), [[BLUE]])
        self.declare({"b": other + RED_TEST.replace("flat", "../flat")}, file="sub/kiln.toml")
        self.kiln("test", "--update", "--only", "sub/b")
        self.assertEqual(self.colour("a.png"), RED)

    def test_tests_that_disagree_write_no_first_reference(self):
        self.declare({"a": RED_TEST + "reference = 'a.png'", "b": BLUE_TEST + "reference = 'a.png'"})
        self.assertEqual(self.passing("--update", code=1), [])
        self.assertFalse((self.dir / "a.png").exists())

    def test_a_reference_never_replaces_a_texture_or_a_source(self):
        self.write("a.frag", fragment("texture(wood, vec2(0)).bgra", WOOD))
        self.write("wood.png", png([[BLUE]]))
        (self.dir / "link.png").symlink_to("sums.comp")
        for reference in ("wood.png", "link.png"):
            before = (self.dir / reference).read_bytes()
            self.declare({"a": f"shader = 'a.frag'\nreference = '{reference}'"}, "images.wood.file = 'wood.png'")
            self.assertIn("would overwrite", self.kiln("test", "--update", code=1).stderr)
            self.assertEqual((self.dir / reference).read_bytes(), before)

    def test_a_failure_leaves_its_pictures_until_the_test_passes(self):
        self.write("a.png", png([[BLUE] * 2] * 2))
        self.declare({"look": RED_TEST + "reference = 'a.png'"})
        errors = self.kiln("test", code=1).stderr
        self.assertIn("kiln-failures/look.actual.png", errors)
        self.assertIn("kiln-failures/look.difference.png", errors)
        self.assertEqual(self.colour("kiln-failures/look.actual.png"), RED)
        self.kiln("test", "--update")
        self.assertFalse((self.dir / "kiln-failures").exists())

    def test_a_failures_pictures_spare_the_users_files_whatever_its_name(self):
        self.write("kiln-failures/look.actual.png", png([[BLUE]]))
        names = ["look", "../../up", "a/b", "a:b", "é" * 300]
        self.declare(dict.fromkeys(names, RED_TEST + "reference = 'a.png'"))
        self.kiln("test", code=1)
        self.assertEqual(len(list(self.dir.glob("kiln-failures/*.png"))), 1 + len(names))
        self.kiln("test", "--update")
        self.assertEqual([self.colour(path) for path in self.dir.glob("kiln-failures/*")], [BLUE])


if __name__ == "__main__":
    unittest.main()
