"""Does what docs/tutorial.md tells a newcomer to do, in its order. docs_test.py runs this."""

import re
import shlex
import subprocess

from desktop import DesktopTest
from host_case import ROOT
from kiln_case import KILN

BLOCK = re.compile(r"(?:`([^`\n]*)`:\n\n)?^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
OPENS_A_WINDOW = ("kiln live", "sample-embed")


def rounded(text):
    """Drivers differ in a cosine's last digits."""
    return re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.2f}", text)


class Tutorial(DesktopTest):
    def test_from_a_first_shader_to_an_embedding(self):
        (self.dir / "shaders").mkdir()
        self.blue = 0
        for file, language, text in BLOCK.findall((ROOT / "docs/tutorial.md").read_text(encoding="utf-8")):
            if file:
                self.write(file, text)
            elif language == "console":
                for step in text.split("$ ")[1:]:
                    self.run_step(*step.splitlines())
            elif language == "diff":
                self.edit_live(*(line[1:] for line in text.splitlines()))
        self.assertEqual(self.blue, 255)
        self.assertTrue((self.dir / "game.kpack").exists())
        self.close()

    def run_step(self, command, *shown):
        program, *words = shlex.split(command)
        if command.startswith(OPENS_A_WINDOW):
            self.start(KILN.with_name(program), *words)
            self.until(self.shows_rings, "the rings show")
            return
        done = subprocess.run([KILN, *words], cwd=self.dir, capture_output=True, encoding="utf-8", check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        for line in shown:
            self.assertIn(rounded(line), rounded(done.stdout))

    def edit_live(self, before, after):
        name = "shaders/rings.frag"
        self.write(name, (self.dir / name).read_text(encoding="utf-8").replace(before, after))
        self.blue = 255
        self.until(self.shows_rings, "the edit shows")
        self.close()

    def shows_rings(self):
        """Rings have many levels of red, and the panels' greys have none with this blue."""
        colours = self.screen().getcolors(1 << 24)
        return len({red for _, (red, green, blue) in colours if blue == self.blue and green < red}) > 50
