"""`kiln lsp` joined to `kiln live` and `kiln attach`. usage: editor_link_test.py KILN"""

import re
import shutil
import stat
import subprocess
import sys
import unittest
from pathlib import Path

from desktop import PATIENCE, DesktopTest
from lsp_client import ON_WINDOWS, Client, state_folder

KILN = Path(sys.argv.pop(1)).resolve()
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
SHADER = '#include "tint.glsl"\nvoid mainImage(out vec4 colour, vec2 at) {\n  colour = vec4(tint(), 1.0); // é😀\n}\n'
TINT = "vec3 tint() { return vec3(1.0, 0.0, 0.0); }\n"
# In the picture, with or without the panes.
PLACE = (150, 120)
WHOLE_SCREEN = (0, 0, 1000, 560)


class Link(DesktopTest):
    SCREEN = "1000x560x24"

    def setUp(self):
        super().setUp()
        self.write("a.glsl", SHADER)
        self.write("tint.glsl", TINT)
        self.shader, self.tint = self.dir / "a.glsl", self.dir / "tint.glsl"
        self.state = state_folder(self.dir / "state")

    def editor(self, *files, **options):
        client = Client(KILN, self.environment | {"XDG_STATE_HOME": str(self.dir / "state")})
        self.addCleanup(client.end)
        client.initialize(self.dir, {"workspace": {"inlayHint": {"refreshSupport": True}}}, **options)
        for file in files:
            client.open(file)
        return client

    def entries(self):
        return list(self.state.glob("kiln/editors*/*"))

    def live(self):
        self.start(KILN, "live", "a.glsl", "--size", "320x200", "--no-ui")

    def until_joined(self, client, file):
        client.until(lambda: client.states.get(file, {}).get("live"))

    def test_text_previews_as_it_is_typed_until_the_file_is_closed(self):
        self.live()
        self.until_pixel(PLACE, RED)
        client = self.editor(self.tint)
        client.replace(self.tint, "1.0, 0.0", "0.0, 1.0")
        self.until_pixel(PLACE, GREEN)
        client.replace(self.tint, "0.0, 1.0, 0.0", "0.0, 0.0, abs(1.0)")
        self.until_pixel(PLACE, BLUE)
        client.close(self.tint)
        self.until_pixel(PLACE, RED)
        self.close()
        self.assertEqual(self.tint.read_text(), TINT)

    def test_the_editor_may_start_first_and_a_save_ends_the_preview(self):
        client = self.editor(self.tint)
        client.replace(self.tint, "1.0, 0.0", "0.0, 1.0")
        self.live()
        self.until_pixel(PLACE, GREEN)
        client.save(self.tint)
        client.refusal("ping")
        self.write("tint.glsl", TINT.replace("1.0, 0.0, 0.0", "0.0, 0.0, 1.0"))
        self.until_pixel(PLACE, BLUE)
        self.close()
        client.until(lambda: client.states.get(self.tint, {}).get("live") is False)

    def test_an_editor_that_dies_takes_its_preview_and_its_entry_along(self):
        client = self.editor(self.tint)
        client.replace(self.tint, "1.0, 0.0", "0.0, 1.0")
        self.live()
        self.until_pixel(PLACE, GREEN)
        channel = self.entries()[0].read_text()
        # A named pipe has the name of its temporary folder.
        (folder,) = self.state.parents[1].rglob(channel.split("\\")[-1]) if ON_WINDOWS else [Path(channel).parent]
        client.process.kill()
        self.until_pixel(PLACE, RED)
        self.until(lambda: not self.entries() and not folder.exists(), "nothing is left")
        self.close()

    def test_only_the_user_can_reach_the_channel(self):
        self.editor()
        (entry,) = self.entries()
        socket = Path(entry.read_text())
        self.assertTrue(socket.is_socket())
        self.assertEqual([stat.S_IMODE(path.parent.stat().st_mode) for path in (entry, socket)], [0o700, 0o700])

    def test_a_channel_whose_folder_is_open_to_others_is_not_joined(self):
        client = self.editor(self.tint)
        client.replace(self.tint, "1.0, 0.0", "0.0, 1.0")
        Path(self.entries()[0].read_text()).parent.chmod(0o777)
        self.live()
        self.until(lambda: not self.entries(), "the entry is gone")
        self.until_pixel(PLACE, RED)
        self.close()

    def test_a_link_that_cannot_be_made_is_a_warning(self):
        self.state.mkdir(exist_ok=True)
        shutil.rmtree(self.state / "kiln", ignore_errors=True)
        (self.state / "kiln").write_text("a file where the folder should be")
        self.addCleanup((self.state / "kiln").unlink)
        client = self.editor(self.shader)
        self.assertEqual(client.settled(self.shader), [])
        self.assertIn("[editor-link]", client.heard_of("window/showMessage")[0]["message"])

    def test_previews_can_be_turned_off(self):
        client = self.editor(self.tint)
        client.replace(self.tint, "1.0, 0.0", "0.0, 1.0")
        self.live()
        self.until_pixel(PLACE, GREEN)
        client.notify("workspace/didChangeConfiguration", {"settings": {"kiln": {"preview": False}}})
        self.until_pixel(PLACE, RED)
        self.close()

    def test_the_probes_values_are_inlay_hints_that_follow_the_text(self):
        client = self.editor(self.shader, self.tint)
        self.start(KILN, "live", "a.glsl", "--size", "1000x520")
        self.until_pixel(PLACE, RED)
        everything = {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}

        def hints():
            return client.request("textDocument/inlayHint", client.document(self.shader) | {"range": everything})

        self.xdotool("keydown", "ctrl")
        self.click_until(PLACE, hints, "there are hints")
        self.xdotool("keyup", "ctrl")
        (hint,) = [hint for hint in hints() if "colour = (1, 0, 0, 1)" in hint["label"]]
        self.assertEqual(hint["position"], client.place(self.shader, "😀‸")["position"])
        refreshes = len(client.heard_of("workspace/inlayHint/refresh"))
        client.replace(self.tint, "1.0, 0.0", "0.25, 1.0")
        self.until(lambda: any("colour = (0.25, 1, 0, 1)" in hint["label"] for hint in hints()), "the hint follows")
        self.assertGreater(len(client.heard_of("workspace/inlayHint/refresh")), refreshes)
        self.close()

    def test_an_attached_program_previews_too(self):
        cube = ["vkcube", "--width", "300", "--height", "240"]
        homes = {"XDG_STATE_HOME": str(self.dir / "state"), "XDG_CACHE_HOME": str(self.dir / ".cache")}
        with (self.dir / "log").open("w") as log:
            options = {"cwd": self.dir, "env": self.environment | homes, "stdout": log, "stderr": log}
            self.program = subprocess.Popen([KILN, "attach", "--no-ui", "--", *cube], **options)
        self.addCleanup(self.program.wait, PATIENCE)
        self.addCleanup(self.program.terminate)
        (file,) = self.until(lambda: list(self.dir.glob("kiln-attach/*.frag")), "the shader is decompiled")
        client = self.editor(file)
        self.until_joined(client, file)
        text = client.texts[file]
        output = re.search(r"out vec4 (\w+)", text)[1]
        client.set_text(file, f"{text[: text.rindex('}')]}{output} = vec4(0, 1, 0, 1);\n}}\n")
        self.until(lambda: self.has(WHOLE_SCREEN, GREEN), "the cube is green")
        client.close(file)
        self.until(lambda: not self.has(WHOLE_SCREEN, GREEN), "the program's own shader is back")


if __name__ == "__main__":
    unittest.main()
