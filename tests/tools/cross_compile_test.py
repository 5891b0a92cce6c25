"""What `--emit` writes in another shading language compiles, and keeps resources apart."""

import re
import subprocess
import unittest

from kiln_case import KilnCase

OUTPUT = "layout(location = 0) out vec4 colour;"


class CrossCompile(KilnCase):
    def emit(self, language, name, source, code=0):
        self.write(name, f"#version 460\n{source}")
        done = self.kiln("compile", name, "--emit", language, "-o", "-", code=code)
        if code:
            return done.stderr
        if language == "essl":
            subprocess.run(["glslangValidator", "-l", self.write(f"es.{name}", done.stdout)], check=True)
        return done.stdout

    def bindings(self, name, source):
        """By the name of each block or variable."""
        text = self.emit("essl", name, source)
        found = re.findall(r"(?m)binding = (\d+).*?(\w+)(?:\[\d+\])?;?$", text)
        return {resource: int(number) for number, resource in found}

    def test_glsl_es_takes_the_version_that_has_each_feature(self):
        for version, declarations, value in [
            (310, "", "vec4(gl_HelperInvocation)"),
            (310, "layout(early_fragment_tests) in;", "vec4(1)"),
            (320, "layout(binding = 0) uniform sampler2D maps[4];", "texture(maps[int(gl_FragCoord.x)], vec2(0))"),
        ]:
            with self.subTest(value):
                text = self.emit("essl", "a.frag", f"{OUTPUT}{declarations} void main() {{ colour = {value}; }}")
                self.assertEqual(text.splitlines()[0], f"#version {version} es")

    def test_what_no_glsl_es_has_is_refused_with_its_line(self):
        source = "layout(binding = 0, rgba8) uniform image2D both;"
        source += "void main() { imageStore(both, ivec2(0), imageLoad(both, ivec2(1))); }"
        self.assertRegex(self.emit("essl", "a.comp", source, code=1), "cannot write it as GLSL ES: .*image2D both")

    def test_stages_agree_on_the_bindings_of_a_set(self):
        camera = "layout(set = 0, binding = 0) buffer Camera { vec4 eye; };"
        material = "layout(set = 1, binding = 0) buffer Material { vec4 tint; };"
        vertex = self.bindings("a.vert", f"{camera}{material} void main() {{ gl_Position = eye + tint; }}")
        fragment = self.bindings("a.frag", f"{OUTPUT}{material} void main() {{ colour = tint; }}")
        self.assertEqual((vertex, fragment), ({"Camera": 0, "Material": 8}, {"Material": 8}))

    def test_a_compute_shaders_sets_follow_each_other(self):
        source = "layout(set = 0, binding = 1) buffer A { int a; }; layout(set = 2, binding = 0) buffer B { int b; };"
        self.assertEqual(self.bindings("a.comp", source + "void main() { a = b; }"), {"A": 1, "B": 2})

    def test_textures_follow_an_array_in_glsl_es(self):
        source = """layout(binding = 0) uniform sampler2D maps[3]; layout(binding = 1) uniform texture2D mask;
            layout(binding = 2) uniform sampler linear; layout(binding = 3) buffer B { vec4 sum; };
            void main() { sum = textureLod(maps[2], sum.xy, 0) + textureLod(sampler2D(mask, linear), sum.xy, 0); }"""
        self.assertEqual(self.bindings("a.comp", source), {"maps": 0, "mask_linear": 3, "B": 3})

    def test_registers_follow_an_array_in_hlsl(self):
        source = f"""{OUTPUT} layout(binding = 0) uniform sampler2D maps[3]; layout(binding = 1) uniform sampler2D mask;
            layout(binding = 2) uniform U {{ vec2 uv; }};
            void main() {{ colour = texture(maps[2], uv) + texture(mask, uv); }}"""
        registers = re.findall(r"register\((\w+), space0", self.emit("hlsl", "a.frag", source))
        self.assertCountEqual(registers, ["t0", "s0", "t3", "s3", "b2"])

    def test_nothing_can_follow_an_unsized_array_in_hlsl(self):
        source = f"""#extension GL_EXT_nonuniform_qualifier : require
            {OUTPUT} layout(binding = 0) uniform sampler2D maps[]; layout(binding = 1) uniform sampler2D mask;
            void main() {{ colour = texture(maps[int(gl_FragCoord.x)], vec2(0)) + texture(mask, vec2(0)); }}"""
        self.assertIn("registers of 'mask'", self.emit("hlsl", "a.frag", source, code=1))

    def test_doubles_are_refused_in_msl(self):
        source = "layout(binding = 0) buffer B { double d; }; void main() { d *= d; }"
        self.assertIn("no doubles", self.emit("msl", "a.comp", source, code=1))

    def test_buffer_references_are_refused_in_hlsl(self):
        source = """#extension GL_EXT_buffer_reference : require
            layout(buffer_reference) buffer R { int n; }; layout(push_constant) uniform P { R r; };
            void main() { r.n = 1; }"""
        self.assertIn("no buffer references", self.emit("hlsl", "a.comp", source, code=1))

    def test_a_function_that_only_glsl_has_is_refused(self):
        source = """#extension GL_AMD_gcn_shader : require
            layout(binding = 0) buffer B { vec3 v; }; void main() { v.x = cubeFaceIndexAMD(v); }"""
        for language in ("hlsl", "msl"):
            self.assertIn("cubeFaceIndexAMD", self.emit(language, "a.comp", source, code=1))

    def test_the_users_own_function_of_such_a_name_is_written(self):
        source = "layout(binding = 0) buffer B { float f; }; float min3() { return f; } void main() { f += min3(); }"
        self.assertIn("min3(", self.emit("hlsl", "a.comp", source))


if __name__ == "__main__":
    unittest.main()
