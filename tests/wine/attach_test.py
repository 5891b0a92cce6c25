"""`kiln attach` on a Windows program, through the loader in this folder. usage: attach_test.py KILN SAMPLE"""

import re
import subprocess
import sys
import unittest
from pathlib import Path

from desktop import DesktopTest, with_validation

KILN = Path(sys.argv.pop(1)).resolve()
BUILD = KILN.parents[1]
# kiln.exe starts the program itself, and so has no use for its launcher.
SAMPLE = BUILD / "bin" / f"{Path(sys.argv.pop(1)).name}.exe"
PLAIN = "#version 450\nlayout(location = 0) out vec4 colour;\nvoid main() { colour = gl_FragCoord.zzzz; }\n"


class Attach(DesktopTest):
    def attach(self, *flags):
        self.write("own.frag", PLAIN)
        command = [KILN, "attach", *flags, "--out", "édits 色", "--", SAMPLE, "own.frag"]
        with (self.dir / "log").open("w") as log:
            environment = self.environment | with_validation()
            self.program = subprocess.Popen(command, cwd=self.dir, env=environment, stdout=log, stderr=log)
        self.addCleanup(self.program.wait)
        self.addCleanup(self.program.kill)

    def windows(self):
        return self.xdotool("search", "--onlyvisible", "--class", r"\.exe", check=False).split()

    def shader_of_the_widgets(self):
        """Dear ImGui's, which is inside the program, and is the only one that reads a texture."""
        texts = {file: file.read_text(encoding="utf-8") for file in self.dir.glob("édits 色/*.frag")}
        return next((file for file, text in texts.items() if "texture(" in text), None)

    def test_an_edit_to_a_shader_with_no_source_shows(self):
        self.attach("--no-ui")
        file = self.until(self.shader_of_the_widgets, "the shader is written out")
        text = file.read_text(encoding="utf-8")
        output = re.search(r"out vec4 (\w+)", text)[1]
        file.write_text(f"{text[: text.rindex('}')]}{output} = vec4(1, 0, 1, 1);\n}}\n", encoding="utf-8")
        self.until_pixel((900, 560), (255, 0, 255))
        self.close()
        self.assertNotIn("Validation", self.log())

    def test_the_inspector_opens_beside_the_program(self):
        self.attach()
        self.until(lambda: len(self.windows()) == 2, "both windows open")
        self.xdotool("search", "--onlyvisible", "--class", SAMPLE.name, "windowactivate", "--sync")
        self.close()

    def test_the_exit_code_passes(self):
        command = [KILN, "attach", "--no-ui", "--", "cmd", "/c", "exit", "7"]
        self.assertEqual(subprocess.run(command, cwd=self.dir, capture_output=True, check=False).returncode, 7)

    def test_the_layer_exports_only_its_entry_point(self):
        command = ["x86_64-w64-mingw32-objdump", "-p", BUILD / "lib/kiln/VkLayer_kiln.dll"]
        exports = subprocess.check_output(command, text=True).split("[Ordinal/Name Pointer] Table")[1].split("\n\n")[0]
        self.assertEqual(re.findall(r"\] (\S+)", exports), ["vkNegotiateLoaderLayerInterfaceVersion"])


if __name__ == "__main__":
    unittest.main()
