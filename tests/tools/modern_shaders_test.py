"""Modern shaders in `kiln bake` and `kiln test`. usage: modern_shaders_test.py KILN"""

import unittest

from kiln_case import KilnCase

TASK = """#version 460
#extension GL_EXT_mesh_shader : require
void main() { EmitMeshTasksEXT(1, 1, 1); }
"""
MESH = """#version 460
#extension GL_EXT_mesh_shader : require
layout(triangles, max_vertices = 3, max_primitives = 1) out;
void main() { SetMeshOutputsEXT(0, 0); }
"""
COUNT = """#version 460
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 4) in;
layout(buffer_reference) buffer Numbers { uint items[]; };
layout(push_constant) uniform Push { Numbers numbers; };
void main() { numbers.items[gl_GlobalInvocationID.x] = gl_NumWorkGroups.x; }
"""


class ModernShaders(KilnCase):
    def test_a_mesh_pass_is_baked_with_no_device(self):
        self.write("a.task", TASK)
        self.write("a.mesh", MESH)
        self.write("kiln.toml", "version = 1\n[[passes]]\ntask = 'a.task'\nmesh = 'a.mesh'")
        done = self.kiln("bake", "kiln.toml", "-o", "a.kpack", "--no-cache")
        self.assertIn("2 shaders", done.stdout + done.stderr)

    def test_a_test_reads_a_buffer_that_is_written_by_address(self):
        self.write("a.comp", COUNT)
        self.write(
            "kiln.toml",
            """version = 1
            buffers.numbers.count = 12
            [[passes]]
            compute = 'a.comp'
            groups = 2
            [[tests]]
            name = 'scene'
            buffers = { 'numbers.items[7]' = 2, 'numbers.items[8]' = 0 }
            [[tests]]
            name = 'alone'
            shader = 'a.comp'
            buffers = { 'numbers.items[11]' = 3 }
            """,
        )
        self.assertIn("2 passed", self.kiln("test").stdout)

    def test_keys_that_do_not_go_together_are_refused(self):
        for keys, cause in (
            ("task = 'a.task'", "needs a 'mesh' shader"),
            ("mesh = 'a.mesh'\ninstances = 2", "'instances' does not apply"),
            ("mesh = 'a.mesh'\ngroups = 2\nthreads = 2", "'threads' does not apply"),
            ("mesh = 'ball'\n[meshes.ball]", "needs a 'file' or a 'shape'"),
        ):
            self.write("kiln.toml", f"version = 1\n[[passes]]\n{keys}")
            self.assertIn(cause, self.kiln("bake", "kiln.toml", "-o", "a.kpack", code=1).stderr)


if __name__ == "__main__":
    unittest.main()
