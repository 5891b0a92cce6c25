"""`kiln attach` on Debian's programs, with the validation layer beneath. usage: attach_programs_test.py KILN"""

import re
import signal
import subprocess
import sys
import unittest
from pathlib import Path

from desktop import PATIENCE, DesktopTest, with_validation

KILN = Path(sys.argv.pop(1)).resolve()
MAGENTA, GREEN = (255, 0, 255), (0, 255, 0)
ZINK = {"GALLIUM_DRIVER": "zink", "MESA_LOADER_DRIVER_OVERRIDE": "zink", "LIBGL_ALWAYS_SOFTWARE": "1"}


def painted(text, colour):
    """The fragment shader, with a last statement that gives its first output that colour."""
    output = re.search(r"location = 0[^)]*\) out vec4 (\w+)", text)[1]
    end = text.rindex("}")
    return f"{text[:end]}    {output} = vec4({', '.join(str(level // 255) for level in colour)}, 1);\n}}\n"


def message_ids(log):
    return set(re.findall(r"Validation [\w ]+: \[ (\S+) \]", log))


class Program(DesktopTest):
    SCREEN = "640x480x24"
    COMMAND: tuple[str, ...] = ()
    SETTINGS: tuple[tuple[str, str], ...] = ()
    bare_messages: set[str] | None = None

    def launch(self, *command):
        """Returns once the program has drawn."""
        settings = with_validation() | dict(self.SETTINGS) | {"XDG_CACHE_HOME": str(self.dir / ".cache")}
        with (self.dir / "log").open("w") as log:
            options = {"cwd": self.dir, "env": self.environment | settings, "stdin": subprocess.DEVNULL}
            self.program = subprocess.Popen(command, stdout=log, stderr=log, **options)
        self.addCleanup(self.program.wait)
        self.addCleanup(self.program.kill)
        self.until_screen(lambda colours: len(colours) > 2, "the program draws")

    def attach(self, *flags):
        if self.bare_messages is None:
            self.launch(*self.COMMAND)
            self.end()
            type(self).bare_messages = message_ids(self.log())
        self.launch(KILN, "attach", "--no-ui", *flags, "--", *self.COMMAND)

    def end(self):
        self.program.terminate()
        self.assertEqual(self.program.wait(PATIENCE), -signal.SIGTERM, self.log())

    def finish(self):
        self.end()
        self.assertLessEqual(message_ids(self.log()), self.bare_messages, self.log())

    def until_screen(self, condition, what):
        """The condition gets the number of pixels of each colour."""
        self.until(lambda: condition({colour: count for count, colour in self.screen().getcolors(1 << 20)}), what)

    def until_shown(self, colour):
        self.until_screen(lambda colours: colours.get(colour, 0) > 200, f"the picture has {colour}")

    def until_said(self, pattern):
        self.until(lambda: re.search(pattern, self.log()), f"the log has {pattern}")

    def decompiled(self, pattern, count=1, folder="kiln-attach"):
        def files():
            found = sorted((self.dir / folder).glob(pattern))
            return found if len(found) >= count else None

        return self.until(files, f"{folder} has {pattern}")

    def paint(self, files, colour):
        for file in files:
            file.write_text(painted(file.read_text(encoding="utf-8"), colour), encoding="utf-8")


class Cube(Program):
    """It records its command buffers once, and its shaders are inside the executable."""

    COMMAND = ("vkcube", "--width", "200", "--height", "200")

    def test_an_edit_shows_and_undoing_it_brings_the_original_back(self):
        self.attach()
        (file,) = self.decompiled("vkcube-*.frag")
        original = file.read_bytes()
        self.paint([file], MAGENTA)
        self.until_shown(MAGENTA)
        file.write_bytes(original)
        self.until_screen(lambda colours: MAGENTA not in colours and len(colours) > 16, "the cube is back")
        self.finish()

    def test_a_broken_save_keeps_the_last_good_one(self):
        self.attach()
        (file,) = self.decompiled("*.frag")
        good = painted(file.read_text(encoding="utf-8"), MAGENTA)
        file.write_text(good, encoding="utf-8")
        self.until_shown(MAGENTA)
        file.write_text(good + "oops\n", encoding="utf-8")
        self.until_said(rf"{file.name}:\d+: error")
        before = self.screen()
        self.until(lambda: self.screen() != before, "the cube turns on")
        self.until_shown(MAGENTA)
        file.write_text(painted(good, GREEN), encoding="utf-8")
        self.until_shown(GREEN)
        self.finish()

    def test_an_edit_with_a_byte_order_mark_and_crlf_applies_again_in_the_next_run(self):
        self.attach("--out", "my édits")
        (file,) = self.decompiled("*.frag", folder="my édits")
        self.finish()
        edited = painted(file.read_text(encoding="utf-8"), MAGENTA).replace("\n", "\r\n").encode("utf-8-sig")
        file.write_bytes(edited)
        self.attach("--out", "my édits")
        self.until_shown(MAGENTA)
        self.finish()
        self.assertEqual(file.read_bytes(), edited)

    def test_a_source_is_found_and_followed_through_its_include(self):
        self.attach()
        (file,) = self.decompiled("*.frag")
        self.finish()
        text = file.read_text(encoding="utf-8").split("\n", 2)[2]
        file.unlink()
        (self.dir / "src é/lib").mkdir(parents=True)
        self.write("src é/lib/body.h", text)
        self.write("src é/cube.frag", '#version 450\n#include "body.h"\n')
        self.attach("--sources", "src é")
        self.until_said("src é/cube.frag: note: followed")
        self.write("src é/lib/body.h", painted(text, GREEN))
        self.until_shown(GREEN)
        self.finish()
        self.assertFalse(file.exists())

    def test_a_short_run_ends_well_and_leaves_its_shaders(self):
        command = [KILN, "attach", "--no-ui", "--", *self.COMMAND, "--c", "2"]
        subprocess.run(command, cwd=self.dir, env=self.environment, capture_output=True, check=True, timeout=PATIENCE)
        self.assertEqual(sorted(file.suffix for file in (self.dir / "kiln-attach").iterdir()), [".frag", ".vert"])


class Gears(Program):
    """Direct3D 12 through vkd3d, which makes its modules from DXBC."""

    COMMAND = ("vkd3d-gears",)

    def test_an_edit_shows(self):
        self.attach()
        self.paint(self.decompiled("*.frag", 2), MAGENTA)
        self.until_shown(MAGENTA)
        self.finish()


class Zink(Program):
    """OpenGL through zink, which makes its modules from NIR."""

    COMMAND = ("glmark2", "--size", "200x200", "--benchmark", "shading:shading=phong:model=cube:duration=600")
    SETTINGS = tuple(ZINK.items())

    @classmethod
    def setUpClass(cls):
        """A newer lavapipe cannot load beside the libraries that the distribution's zink has loaded."""
        super().setUpClass()
        system = Path("/usr/share/vulkan")
        cls.environment["VK_ICD_FILENAMES"] = str(next(system.glob("icd.d/lvp_icd*.json")))
        cls.environment["VK_LAYER_PATH"] = str(system / "explicit_layer.d")

    def test_an_edit_shows(self):
        self.attach()
        self.paint(self.decompiled("*.frag"), MAGENTA)
        self.until_shown(MAGENTA)
        self.finish()

    def test_decompiled_shaders_draw_what_glmark2_expects(self):
        scenes = ["texture", "shading:shading=phong", "bump:bump-render=height", "effect2d:kernel=0,1,0;1,-4,1;0,1,0;"]
        scenes.append("loop:fragment-steps=5:fragment-uniform=true:vertex-steps=5")
        command = [KILN, "attach", "--no-ui", "--", "glmark2", "--validate", *(f"-b{scene}" for scene in scenes)]
        options = {"cwd": self.dir, "env": self.environment | ZINK, "capture_output": True, "text": True}

        def verdicts():
            return re.findall(r"Validation: (\w+)", subprocess.run(command, **options, check=True).stdout)

        self.assertEqual(verdicts(), ["Success"] * len(scenes))
        files = sorted((self.dir / "kiln-attach").iterdir())
        for file in files:
            file.write_text(file.read_text(encoding="utf-8") + "// Edited, so it is drawn with.\n", encoding="utf-8")
        self.assertEqual(verdicts(), ["Success"] * len(scenes))
        self.paint([file for file in files if file.suffix == ".frag"], MAGENTA)
        self.assertEqual(verdicts(), ["Failure"] * len(scenes))


if __name__ == "__main__":
    unittest.main()
