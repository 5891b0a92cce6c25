"""`kiln attach` as a command: its errors, and what passes through it. usage: attach_test.py KILN"""

import json
import os
import pty
import re
import select
import shutil
import signal
import subprocess
import sys
import unittest

from kiln_case import KILN, KilnCase

PATIENCE = 60
# Prints each signal as it comes. A real-time signal is passed on last of all that wait, so it ends the list.
LISTENS = """import os, signal
heard = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGRTMIN}
signal.pthread_sigmask(signal.SIG_BLOCK, heard)
print(os.getpid(), flush=True)
while (number := signal.sigwait(heard)) != signal.SIGRTMIN:
    print(signal.Signals(number).name, flush=True)
"""


def without_display(**more):
    return {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")} | more


class Attach(KilnCase):
    def attach(self, *command, **options):
        return self.kiln("attach", "--no-ui", "--", *command, **options)

    def start(self, script, **options):
        """Returns the command, and the process id of its program."""
        command = [KILN, "attach", "--no-ui", "--", sys.executable, "-c", script]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        process = self.enterContext(subprocess.Popen(command, cwd=self.dir, text=True, **pipes, **options))
        self.addCleanup(process.kill)
        return process, int(process.stdout.readline())

    def assert_hears_once(self, process, name):
        self.assertEqual(process.stdout.readline(), name + "\n")
        process.send_signal(signal.SIGRTMIN)
        self.assertEqual(process.communicate(timeout=PATIENCE)[0], "")
        self.assertEqual(process.returncode, 0)


class Passing(Attach):
    def test_arguments_pass_as_they_are(self):
        words = ["--help", "-O0", "", "a b", "é", "--", "--out"]
        said = self.attach(sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))", *words)
        self.assertEqual(json.loads(said.stdout), words)

    def test_standard_input_passes(self):
        done = subprocess.run([KILN, "attach", "--no-ui", "--", "cat"], input=b"typed", capture_output=True, check=True)
        self.assertEqual(done.stdout, b"typed")

    def test_the_exit_code_passes(self):
        self.attach("sh", "-c", "exit 37", code=37)

    def test_death_by_a_signal_shows_as_such(self):
        for number in (signal.SIGTERM, signal.SIGKILL, signal.SIGPIPE):
            self.attach("sh", "-c", f"kill -{number} $$", code=-number)

    def test_a_signal_to_the_command_reaches_the_program_once(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1):
            process, _ = self.start(LISTENS)
            process.send_signal(number)
            self.assert_hears_once(process, number.name)

    def test_a_signal_to_the_group_reaches_the_program_once(self):
        process, _ = self.start(LISTENS, start_new_session=True)
        os.killpg(process.pid, signal.SIGTERM)
        self.assert_hears_once(process, "SIGTERM")

    def test_ctrl_c_reaches_the_program_once(self):
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        # The first terminal that a session's leader opens becomes its own.
        name = os.ttyname(terminal)
        process, _ = self.start(LISTENS, start_new_session=True, preexec_fn=lambda: os.open(name, os.O_RDWR))
        os.write(keyboard, b"\x03")
        self.assert_hears_once(process, "SIGINT")

    def test_the_command_stops_and_goes_on_with_its_program(self):
        process, _ = self.start(LISTENS, process_group=0)
        process.send_signal(signal.SIGTSTP)
        self.assertEqual(os.waitid(os.P_PID, process.pid, os.WSTOPPED).si_status, signal.SIGTSTP)
        process.send_signal(signal.SIGCONT)
        process.send_signal(signal.SIGUSR1)
        self.assert_hears_once(process, "SIGUSR1")

    def test_the_program_does_not_outlive_the_command(self):
        process, program = self.start(LISTENS, env=os.environ | {"TMPDIR": str(self.dir)})
        ended = os.pidfd_open(program)
        self.addCleanup(os.close, ended)
        process.kill()
        self.assertTrue(select.select([ended], [], [], PATIENCE)[0])

    def test_nothing_is_left_behind(self):
        self.attach("true", env=os.environ | {"TMPDIR": str(self.dir)})
        self.assertEqual(list(self.dir.iterdir()), [])


class Mistakes(Attach):
    def test_a_missing_program(self):
        self.assertIn("no such program on the PATH", self.attach("no-such-game", code=127).stderr)
        self.assertIn("./no-such-game: error", self.attach("./no-such-game", code=127).stderr)

    def test_a_program_in_this_folder_needs_its_dot(self):
        self.write("game", "#!/bin/sh\n").chmod(0o755)
        self.assertIn("write ./game", self.attach("game", code=127).stderr)

    def test_a_file_that_is_no_program(self):
        self.write("notes", "")
        self.assertIn("Permission denied", self.attach("./notes", code=126).stderr)

    def test_folders_must_be_folders(self):
        self.write("file", "")
        for flag, name in (("--sources", "absent"), ("--sources", "file"), ("--out", "file")):
            self.assertIn(f"{flag} takes a folder", self.kiln("attach", flag, name, "--", "true", code=2).stderr)

    def test_a_missing_layer(self):
        (self.dir / "bin").mkdir()
        alone = shutil.copy(KILN, self.dir / "bin")
        done = subprocess.run([alone, "attach", "--", "true"], capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 1)
        self.assertIn("layer is missing", done.stderr)

    def test_a_program_that_never_uses_vulkan(self):
        self.assertIn("without using Vulkan", self.attach("true").stderr)


class Layers(Attach):
    def layers_in_order(self, **settings):
        """Those of the instance, the nearest to the program first, as the loader tells them."""
        environment = without_display(VK_LOADER_DEBUG="layer", **settings)
        environment = {name: value for name, value in environment.items() if value is not None}
        said = self.attach("vulkaninfo", "--summary", env=environment).stderr
        self.assertNotIn("without using Vulkan", said)
        chain = re.search(r"(?s)vkCreateInstance layer callstack(.*?)<Drivers>", said)[1]
        return re.findall(r"(?m) (VK_LAYER_\w+)$", chain)

    def test_the_users_layers_go_beneath(self):
        folder = os.environ["VK_LAYER_PATH"]
        validation = "VK_LAYER_KHRONOS_validation"
        for search in ({}, {"VK_LAYER_PATH": None, "VK_ADD_LAYER_PATH": folder}):
            for choice in ({"VK_INSTANCE_LAYERS": validation}, {"VK_LOADER_LAYERS_ENABLE": "*validation"}):
                layers = self.layers_in_order(**search, **choice)
                self.assertEqual(layers[-2:], ["VK_LAYER_KILN_attach", validation], (search, choice))

    def test_implicit_layers_stay(self):
        self.assertIn("VK_LAYER_MESA_device_select", self.layers_in_order(NODEVICE_SELECT=None))

    def test_with_no_display_it_goes_on_in_the_terminal(self):
        said = self.kiln("attach", "--", "sh", "-c", "exit 5", env=without_display(), code=5).stderr
        self.assertIn("going on with no inspector", said)

    def test_the_command_is_found_through_a_link(self):
        (self.dir / "kiln").symlink_to(KILN)
        subprocess.run([self.dir / "kiln", "attach", "--no-ui", "--", "true"], capture_output=True, check=True)


class Record(KilnCase):
    SHADER = "#version 450\nlayout(local_size_x = 1) in;\nvoid main() {}\n"

    def entries(self, *words):
        self.write("a.comp", self.SHADER)
        self.assertEqual(self.kiln(*words, env=os.environ | {"XDG_CACHE_HOME": str(self.dir / "cache")}).stderr, "")
        return [file.read_bytes() for file in self.dir.glob("cache/kiln/sources/*/?/*")]

    def test_compile_and_bake_keep_their_defines(self):
        self.entries("compile", "a.comp", "-DBY_COMPILE")
        kept = b"".join(self.entries("bake", "a.comp", "-DBY_BAKE?", "-o", "a.kpack"))
        self.assertTrue(b"BY_COMPILE" in kept and b"BY_BAKE" in kept)

    def test_a_bake_without_a_cache_keeps_none(self):
        self.assertEqual(self.entries("bake", "a.comp", "--no-cache", "-o", "a.kpack"), [])

    def test_a_record_that_cannot_be_written_is_no_fault(self):
        self.write("cache", "a file")
        self.assertEqual(self.entries("compile", "a.comp"), [])


if __name__ == "__main__":
    unittest.main()
