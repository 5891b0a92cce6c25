"""Runs programs on a private X server, sends them real input, and looks at their pixels."""

import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from PIL import ImageGrab

PATIENCE = 60


def near(one, other, tolerance=2):
    return all(abs(a - b) <= tolerance for a, b in zip(one, other, strict=True))


def with_validation():
    """The environment for a program that has no code for the layer, which then prints what it finds."""
    settings = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation", "VK_LAYER_VALIDATE_SYNC": "1"}
    if "VK_LAYER_ENABLES" in os.environ:
        more = ":VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"
        settings["VK_LAYER_ENABLES"] = os.environ["VK_LAYER_ENABLES"] + more
    return settings


class DesktopTest(unittest.TestCase):
    """Each class has a server with a window manager, and each test a folder. Windows open at the top left."""

    SCREEN = "1400x900x24"

    @classmethod
    def setUpClass(cls):
        ready, announce = os.pipe()
        server = ["Xvfb", "-displayfd", str(announce), "-screen", "0", cls.SCREEN, "-nolisten", "tcp", "-noreset"]
        cls.keep_running(server, pass_fds=[announce])
        os.close(announce)
        with os.fdopen(ready) as number:
            cls.display = ":" + number.readline().strip()
        cls.environment = os.environ | {"DISPLAY": cls.display, "LC_ALL": "C.UTF-8"}
        cls.environment.pop("WAYLAND_DISPLAY", None)

        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.environment["XDG_RUNTIME_DIR"] = folder.name
        started = Path(folder.name) / "started"
        settings = Path(__file__).with_name("openbox.xml")
        cls.keep_running(["openbox", "--config-file", settings, "--startup", f"touch {started}"], env=cls.environment)
        deadline = time.monotonic() + PATIENCE
        while not started.exists() and time.monotonic() < deadline:
            time.sleep(0.02)

    @classmethod
    def keep_running(cls, command, **options):
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
        cls.addClassCleanup(process.wait)
        cls.addClassCleanup(process.terminate)

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="kiln é ")
        self.addCleanup(folder.cleanup)
        self.dir = Path(folder.name)
        self.program = None
        if "KILN_WINE" in os.environ:  # There the state is the session's, and not in the test's folder.
            for layout in Path(os.environ["WINEPREFIX"]).glob("drive_c/users/*/AppData/Local/kiln/*.ini"):
                layout.unlink()

    def write(self, name, text):
        (self.dir / name).write_bytes(text.encode())

    def start(self, *command, **environment):
        """Starts the program in the test's folder, and waits for its window."""
        environment = self.environment | {"XDG_STATE_HOME": str(self.dir / "state")} | environment
        with (self.dir / "log").open("w") as log:
            self.program = subprocess.Popen(command, cwd=self.dir, env=environment, stdout=log, stderr=log)
        self.addCleanup(self.program.wait)
        self.addCleanup(self.program.kill)
        search = ("search", "--onlyvisible", "--pid", self.program.pid)
        self.window = self.until(lambda: self.xdotool(*search, check=False), "a window opens").split()[0]
        self.xdotool("windowactivate", "--sync", self.window)
        if "KILN_WINE" in os.environ:  # Wine leaves room for a frame, which this desktop does not draw.
            self.until(self.is_moved_to_the_corner, "the window is at the top left")

    def is_moved_to_the_corner(self):
        self.xdotool("windowmove", self.window, 0, 0)
        return "X=0\nY=0\n" in self.xdotool("getwindowgeometry", "--shell", self.window)

    def close(self):
        """Closes the window as a user would. A message from the validation layer makes the exit code 1."""
        self.ask_to_close()
        self.assert_exits()

    def ask_to_close(self):
        self.xdotool("key", "alt+F4")

    def assert_exits(self):
        self.assertEqual(self.program.wait(PATIENCE), 0, self.log())

    def log(self):
        return (self.dir / "log").read_text(encoding="utf-8", errors="replace")

    def xdotool(self, *words, check=True):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=check).stdout

    def screen(self):
        return ImageGrab.grab(xdisplay=self.display).convert("RGB")

    def until(self, condition, what):
        """Returns the condition's first true value."""
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            self.assertIsNone(self.program.poll(), f"the program ended before {what}:\n{self.log()}")
            self.assertLess(time.monotonic(), deadline, f"it is not so that {what}:\n{self.log()}")
            time.sleep(0.03)
        return value

    def until_pixel(self, place, colour):
        self.until(lambda: near(self.screen().getpixel(place), colour), f"the pixel at {place} is {colour}")

    def has(self, area, colour, tolerance=25):
        return any(near(found, colour, tolerance) for _, found in self.screen().crop(area).getcolors(1 << 20))

    def click_until(self, place, condition, what):
        """A window that has only just opened may miss a click, so one that had no effect is repeated."""

        def click():
            self.xdotool("mousemove", *place, "sleep", 0.2, "mousedown", 1, "sleep", 0.1, "mouseup", 1)
            deadline = time.monotonic() + 15
            while time.monotonic() < deadline and not condition():
                time.sleep(0.05)
            return condition()

        self.until(click, what)
