"""When `kiln lsp` runs other compilers. usage: lsp_trust_test.py KILN"""

import os
import sys
import unittest

from kiln_case import KILN
from lsp_case import MANIFEST, LspCase, fragment
from lsp_client import ON_WINDOWS, PATIENCE


class Trust(LspCase):
    def diagnose(self, **options):
        script = "open('ran', 'w'); print('a.frag:2: error: it ran'); exit(1)"
        compiler = f'[compilers.own]\ncommand = ["{sys.executable}", "-c", "{script}", "{{output}}"]\n'
        self.write("kiln.toml", MANIFEST + compiler + '[shaders.a]\nfile = "a.frag"\ncompiler = "own"\n')
        client = self.start(**options)
        client.notify("workspace/didChangeConfiguration", {"settings": {"kiln": {"trusted": True}}})
        return client.settled(self.open("a.frag", fragment()))

    def test_a_compiler_does_not_run_by_default_or_for_a_setting(self):
        self.assertEqual([one["code"] for one in self.diagnose()], ["compiler-untrusted"])
        self.assertFalse((self.dir / "ran").exists())

    def test_a_compiler_runs_in_a_trusted_workspace(self):
        (diagnostic,) = self.diagnose(trusted=True)
        self.assertEqual((diagnostic["message"], diagnostic["range"]["start"]["line"]), ("it ran", 1))

    def test_a_compiler_runs_again_at_each_save(self):
        glslc = self.dir / ("glslc.exe" if ON_WINDOWS else "glslc")
        glslc.symlink_to(KILN.parents[1] / "bin/kiln.exe" if ON_WINDOWS else KILN)
        compiler = '[compilers.own]\ncommand = ["./glslc", "{input}", "-o", "{output}"]\n'
        self.write("kiln.toml", MANIFEST + compiler + '[shaders.a]\nfile = "a.frag"\ncompiler = "own"\n')
        client = self.start(trusted=True)
        path = self.open("a.frag", fragment("colour = oops;"))
        self.assert_one_about("'oops'", client.settled(path))
        client.replace(path, "oops", "vec4(1)")
        client.save(path)
        client.until(lambda: not client.diagnostics(path))

    def test_a_compiler_that_hangs_ends_with_the_server(self):
        os.mkfifo(self.dir / "alive")
        script = "import time; pipe = open('alive', 'w'); time.sleep(600)"
        compiler = f'[compilers.own]\ncommand = ["{sys.executable}", "-c", "{script}", "{{output}}"]\n'
        self.write("kiln.toml", MANIFEST + compiler + '[shaders.a]\nfile = "a.frag"\ncompiler = "own"\n')
        client = self.start(trusted=True)
        self.open("a.frag", fragment())
        with (self.dir / "alive").open() as alive:
            client.request("shutdown")
            client.notify("exit")
            self.assertEqual(client.process.wait(PATIENCE), 0)
            self.assertEqual(alive.read(), "")

    def test_hlsl_needs_trust_too(self):
        client = self.start()
        path = self.open("a.hlsl", '[shader("pixel")] float4 main() : SV_Target { return 1; }\n')
        self.assertEqual([one["code"] for one in client.settled(path)], ["compiler-untrusted"])


if __name__ == "__main__":
    unittest.main()
