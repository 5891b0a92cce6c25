"""Where things are in `kiln live`, for the tests that drive it. The command is their first argument."""

import sys
from pathlib import Path

import file_drop
from desktop import DesktopTest, near

KILN = Path(sys.argv.pop(1)).resolve()

# Areas and places in the default layout of a 1000x520 window.
VIEWPORT, PANEL = (0, 31, 438, 253), (4, 315, 434, 494)
CODE, PROBLEMS, STATUS = (447, 62, 996, 420), (447, 431, 996, 496), (0, 498, 1000, 520)
PICTURE, FIRST_SETTING = (200, 200), (178, 353)
TABS = {"Parameters": 49, "Probe": 113, "Images": 165, "Buffers": 222, "Module": 279, "Layouts": 338, "Time": 389}
TAB_TOP = 293
TOOLBAR = {"play": 21, "step": 50, "restart": 79, "timeline": 338, "size": 615, "screenshot": 747, "record": 776}

PROBE_TEXT, ERROR_TEXT, WARNING_TEXT = (105, 215, 235), (255, 115, 102), (255, 204, 102)
KEYWORD, SELECTED_TAB = (205, 150, 235), (140, 79, 34)


class WorkspaceTest(DesktopTest):
    def live(self, name, *flags, **environment):
        self.start(KILN, "live", name, "--size", "1000x520", *flags, KILN_UI_SCALE="1", **environment)

    def until_picture(self, colour):
        self.until_pixel(PICTURE, colour)

    def click(self, place, button=1):
        self.xdotool("mousemove", *place, "sleep", 0.1, "mousedown", button, "sleep", 0.1, "mouseup", button)

    def press_tool(self, name):
        self.click((TOOLBAR[name], 15))

    def open_tab(self, name):
        def is_open():
            self.xdotool("mousemove", 300, 510)  # A tab under the pointer has another colour.
            return near(self.screen().getpixel((TABS[name], TAB_TOP)), SELECTED_TAB, 6)

        self.click_until((TABS[name], TAB_TOP + 8), is_open, f"{name} is open")

    def drop(self, place, *names):
        """As from a file manager."""
        self.xdotool("mousemove", *place)
        file_drop.drop(self.display, int(self.window), place, [self.dir / name for name in names])
