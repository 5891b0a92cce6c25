"""Runs a command in a Wine session of its own, in which Windows programs can open windows. usage: session.py COMMAND...

A session has its own X server, registry and user folders, so that tests can run side by side.
"""

import contextlib
import fcntl
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TEMPLATE = Path.home() / ".cache/kiln/windows/wine"
SETTINGS = {
    "LC_ALL": "C.UTF-8",
    "WINEDEBUG": "-all",
    # Wine would offer to download Mono and Gecko, add to the user's menus, hold a crash open in its debugger, and poll
    # for game controllers. Its XInput leaves a thread running, which can crash a program once GLFW has unloaded it.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe,winebus.sys,wineusb.sys,"
    "dinput8,xinput1_1,xinput1_2,xinput1_3,xinput1_4,xinput9_1_0=",
}
QUIET = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@contextlib.contextmanager
def x_server():
    ready, announce = os.pipe()
    command = ["Xvfb", "-displayfd", str(announce), "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[announce], **QUIET) as server, os.fdopen(ready) as number:
        os.close(announce)
        try:
            yield ":" + number.readline().strip()
        finally:
            server.terminate()


def make_template(environment):
    """Makes the prefix that sessions start from, once for each version of Wine."""
    version = subprocess.run(["wine", "--version"], env=environment, capture_output=True, text=True, check=True).stdout
    stamp = TEMPLATE / "kiln-version"
    TEMPLATE.parent.mkdir(parents=True, exist_ok=True)
    with open(TEMPLATE.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if stamp.exists() and stamp.read_text() == version:
            return
        shutil.rmtree(TEMPLATE, ignore_errors=True)
        for command in ["wine", "wineboot", "--init"], ["wineserver", "--wait"]:
            subprocess.run(command, env=environment | {"WINEPREFIX": str(TEMPLATE)}, check=True, **QUIET)
        # Programs then find loader.cpp's along the PATH.
        (TEMPLATE / "drive_c/windows/system32/vulkan-1.dll").unlink()
        stamp.write_text(version)


@contextlib.contextmanager
def session(display):
    """Gives the environment variables for programs that are to run in the session."""
    settings = SETTINGS | {"DISPLAY": display}
    make_template(os.environ | settings)
    with tempfile.TemporaryDirectory(prefix="kiln-wine-") as prefix:
        # Windows's own folder is large and only read, so sessions share it.
        shutil.copytree(TEMPLATE, prefix, symlinks=True, dirs_exist_ok=True, ignore=shutil.ignore_patterns("windows"))
        Path(prefix, "drive_c/windows").symlink_to(TEMPLATE / "drive_c/windows")
        settings |= {"WINEPREFIX": prefix, "KILN_WINE": "1"}
        environment = os.environ | settings
        try:
            # Wine's services start here, since they would keep the pipes of a test's first program open.
            subprocess.run(["wineserver", "--persistent"], env=environment, check=True, **QUIET)
            subprocess.run(["wine", "rundll32"], env=environment, check=False, **QUIET)
            yield settings
        finally:
            subprocess.run(["wineserver", "--kill"], env=environment, check=False, **QUIET)


if __name__ == "__main__":
    with x_server() as screen, session(screen) as variables:
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | variables, check=False).returncode)
