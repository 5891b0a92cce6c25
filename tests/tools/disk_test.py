"""Every command that writes, on a disk that fails it, and the bake among links. usage: disk_test.py KILN FULL_DISK"""

import json
import os
import signal
import subprocess
import sys
import unittest
from pathlib import Path

from kiln_case import KILN, KilnCase

FULL_DISK = Path(sys.argv.pop(1)).resolve()
SHADER = """#version 450
#extension GL_GOOGLE_include_directive : enable
#include "tint.h"
layout(location = 0) out vec4 colour;
void main() { colour = vec4(fract(gl_FragCoord.xyx * gl_FragCoord.yxx * TINT), 1); }
"""
SUITE = "version = 1\n[[tests]]\nname = 'a'\nshader = 'a.frag'\nsize = [16, 16]\n"
# Each command, and the file that it writes.
WRITERS = [
    ("compile a.frag -o out/a.spv", "out/a.spv"),
    ("compile a.frag -M -MF out/a.d -MT the-target-of-a-rule-that-is-longer-than-the-disk-has-room-for", "out/a.d"),
    ("fix in.spv -o out/a.spv", "out/a.spv"),
    ("bake a.frag --no-cache -o out/a.kpack", "out/a.kpack"),
    ("bake a.frag --no-cache --loose out", "out/a.frag.spv"),
    ("bake a.frag --no-cache --header out/a.hpp", "out/a.hpp"),
    (f"bake a.frag --no-cache -o {'long' * 20}.kpack --depfile out/a.d", "out/a.d"),
    ("merge in.kpack -o out/a.kpack", "out/a.kpack"),
    ("render a.frag --size 16x16 -o out/a.png", "out/a.png"),
    ("render a.frag --size 16x16 -o out/%d.exr", "out/0.exr"),
    ("test update.toml --no-validation --update", "out/a.png"),
    ("test absent.toml --junit out/junit.xml", "out/junit.xml"),
]
ROOM = 64
# Root writes to read-only folders by this capability. Another user might not reach the command or its libraries.
UNPRIVILEGED = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
# It replaces an include once that has been read, as a copy that keeps times does.
MEDDLER = """import os, subprocess, sys
subprocess.run(["glslc", *sys.argv[1:]], check=True)
if os.path.exists("next.h"):
    os.replace("next.h", "tint.h")
"""
EXTERNAL = f"""version = 1
[compilers.meddler]
command = ["{sys.executable}", "meddler.py", "{{input}}", "-o", "{{output}}", "-MD", "-MF", "{{depfile}}"]
[shaders.a]
file = "a.frag"
compiler = "meddler"
"""


def full_disk(room=ROOM, kills=False):
    """An environment in which a write past `room` bytes fails, or kills the writer on the spot."""
    # LD_PRELOAD cannot hold a path with a space.
    environment = {**os.environ, "KILN_DISK_ROOM": str(room), "LD_LIBRARY_PATH": str(FULL_DISK.parent)}
    environment["LD_PRELOAD"] = f"{FULL_DISK.name} {os.environ.get('LD_PRELOAD', '')}"
    return environment | {"KILN_DISK_KILLS": "1"} if kills else environment


def has_nameless_files(folder):
    try:
        os.close(os.open(folder, os.O_TMPFILE | os.O_WRONLY))
    except OSError:
        return False
    return Path("/proc/self/fd").exists()


class DiskCase(KilnCase):
    def setUp(self):
        super().setUp()
        self.write("a.frag", SHADER)
        self.write("tint.h", "#define TINT 0.37\n")

    def attempt(self, command, env=None, stdout=subprocess.PIPE, through=()):
        return subprocess.run(
            [*UNPRIVILEGED, *through, KILN, *command.split()],
            cwd=self.dir,
            env=env,
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            check=False,
        )

    def assert_fails(self, done, message):
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertRegex(done.stderr, message)

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.dir.rglob("*")}

    def link(self, name, target):
        (self.dir / name).unlink(missing_ok=True)
        (self.dir / name).symlink_to(target)


class Writers(DiskCase):
    def setUp(self):
        super().setUp()
        self.write("update.toml", SUITE + "reference = 'out/a.png'\n")
        self.kiln("compile", "a.frag", "-o", "in.spv")
        self.kiln("bake", "a.frag", "--no-cache", "-o", "in.kpack")
        for _, output in WRITERS:
            self.write(output, "earlier")

    def check_each_writer(self, cause, env=None):
        earlier = self.contents()
        for command, output in WRITERS:
            with self.subTest(command):
                self.assert_fails(self.attempt(command, env), f"{output}: error: cannot write it: .*{cause}")
                self.assertEqual(self.contents(), earlier)

    def test_a_full_disk(self):
        self.check_each_writer("No space left", full_disk())

    def test_packs_and_stored_files_wait_for_the_disk(self):
        fails_to_flush = full_disk(room=1 << 30)
        earlier = self.contents()
        for command in (
            "fix in.spv -o out/a.spv",
            "bake a.frag --no-cache -o out/a.kpack",
            "merge in.kpack -o out/a.kpack",
            "test update.toml --no-validation --update",
            "new scene out/scene",
        ):
            with self.subTest(command):
                self.assert_fails(self.attempt(command, fails_to_flush), "out/.*: error: .*No space left")
                self.assertEqual(self.contents(), earlier)
        self.assertEqual(self.attempt("compile a.frag -o out/a.spv", fails_to_flush).returncode, 0)

    def test_a_limit_on_the_size_of_files(self):
        earlier = self.contents()
        # Newer lavapipes keep device memory in a file, so the commands that draw are left out.
        for command, output in WRITERS:
            if command.startswith(("render", "test update")):
                continue
            with self.subTest(command):
                done = self.attempt(command, through=["prlimit", f"--fsize={ROOM}"])
                self.assert_fails(done, "error: .*File too large")
                self.assertEqual((self.dir / output).read_bytes(), b"earlier")
                self.assertEqual(self.contents(), earlier)

    def test_a_read_only_folder(self):
        (self.dir / "out").chmod(0o555)
        self.addCleanup((self.dir / "out").chmod, 0o755)
        self.check_each_writer("Permission denied")
        for command in ("new out/deep/a.frag", "bake a.frag --no-cache --loose out/deep"):
            self.assert_fails(self.attempt(command), "its folder cannot be made: Permission denied")

    def test_a_read_only_file(self):
        (self.dir / "out/a.spv").chmod(0o444)
        self.assert_fails(self.attempt("compile a.frag -o out/a.spv"), "it is read-only")
        self.assertEqual((self.dir / "out/a.spv").read_text(), "earlier")

    def test_a_kill_in_mid_write(self):
        earlier = self.contents()
        for command, _ in WRITERS:
            with self.subTest(command):
                done = self.attempt(command, full_disk(kills=True))
                self.assertTrue(done.returncode == -signal.SIGKILL or f"signal {signal.SIGKILL:d}" in done.stderr)
                for draft in [] if has_nameless_files(self.dir) else self.dir.glob("out/.kiln-*"):
                    draft.unlink()
                self.assertEqual(self.contents(), earlier)

    def test_a_full_standard_output(self):
        for command in (
            "--help",
            "compile a.frag -o -",
            "fix in.spv -o -",
            "reflect a.frag --json",
            "reflect in.kpack",
            "check in.spv",
            "bake a.frag --no-cache --report",
            "render a.frag --size 2x2 --probe 0,0",
            "test update.toml --list",
            "test update.toml --no-validation --update",
        ):
            with self.subTest(command), Path("/dev/full").open("w") as full:
                self.assert_fails(self.attempt(command, stdout=full), "standard output: No space left")
        self.assert_fails(self.attempt("compile a.frag -o /dev/full"), "No space left")

    def test_an_output_keeps_its_links_mode_and_owner(self):
        output = self.dir / "out/a.spv"
        output.chmod(0o640)
        owner = (1, 2) if os.geteuid() == 0 else (os.getuid(), os.getgid())
        os.chown(output, *owner)
        self.link("out/near", "a.spv")
        self.link("far", "out/near")
        self.kiln("compile", "a.frag", "-o", "far")
        self.assertEqual((output.stat().st_mode & 0o777, output.stat().st_uid, output.stat().st_gid), (0o640, *owner))
        output.unlink()
        self.kiln("compile", "a.frag", "-o", "far")
        self.assertEqual(output.read_bytes(), (self.dir / "in.spv").read_bytes())
        self.link("out/near", "../far")
        self.assert_fails(self.attempt("compile a.frag -o far"), "Too many levels of symbolic links")

    def test_no_output_is_newer_than_its_rule(self):
        for command, output in (
            ("compile a.frag -MD -MF /dev/full -o out/a.spv", "out/a.spv"),
            ("bake a.frag --no-cache --depfile /dev/full -o out/a.kpack", "out/a.kpack"),
            ("bake a.frag --no-cache --header /dev/full -o out/a.kpack", "out/a.kpack"),
        ):
            self.assert_fails(self.attempt(command), "No space left")
            self.assertEqual((self.dir / output).read_bytes(), b"earlier")


class NewFiles(DiskCase):
    def test_a_failed_command_leaves_nothing_in_the_way_of_another_try(self):
        code = "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }"
        self.write("toy.json", json.dumps({"renderpass": [{"type": "image", "code": code}]}))
        for number, command in enumerate(("new scene {}/deep", "import toy.json -o {}/deep")):
            made = self.kiln(*command.format(f"whole{number}").split()).stdout.splitlines()
            sizes = [(self.dir / name).stat().st_size for name in made]
            self.assertLess(sizes[0], max(sizes), "the first file must fit")
            earlier = self.contents()
            done = self.attempt(command.format("part"), full_disk(max(sizes) - 1))
            self.assert_fails(done, "No space left")
            self.assertEqual(self.contents(), earlier)

    def test_a_file_is_in_the_way_however_it_is_spelt(self):
        self.assert_fails(self.attempt("new absent/../a.frag"), "it exists already")


class Cache(DiskCase):
    def bake(self, *words):
        """The pack, which must be what a bake without the cache gives."""
        self.kiln("bake", *words, "--cache", "cache", "-o", "cached.kpack")
        self.kiln("bake", *words, "--no-cache", "-o", "fresh.kpack")
        self.assertEqual((self.dir / "cached.kpack").read_bytes(), (self.dir / "fresh.kpack").read_bytes())
        return (self.dir / "cached.kpack").read_bytes()

    def test_a_full_or_read_only_cache_costs_only_a_warning(self):
        command = "bake a.frag --cache cache -o /dev/null"
        full = self.attempt(command, full_disk())
        self.assertEqual(self.attempt(command, full_disk(kills=True)).returncode, -signal.SIGKILL)
        first = self.bake("a.frag")
        for folder in filter(Path.is_dir, self.dir.glob("cache/**/*")):
            folder.chmod(0o555)
            self.addCleanup(folder.chmod, 0o755)
        self.assertIn("1 cached", self.attempt(command).stdout)
        self.write("tint.h", "#define TINT 0.73\n")
        for done, cause in ((full, "No space left on device"), (self.attempt(command), "Permission denied")):
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertRegex(done.stderr, f"^[^\n]*warning: the bake was not cached: .*{cause}\n$")
        self.assertNotEqual(self.bake("a.frag"), first)

    def test_links_are_followed_anew(self):
        for name, tint in (("one", 1), ("two", 2)):
            self.write(f"{name}/lib/tint.h", '#include "../value.h"\n')
            os.utime(self.write(f"{name}/value.h", f"#define TINT 0.{tint}\n"), (1, 1))
        packs = []
        for name in ("one", "two"):
            self.link("tint.h", f"{name}/value.h")
            packs.append(self.bake("a.frag"))
        (self.dir / "tint.h").unlink()
        for name, pack in zip(("one", "two"), packs, strict=True):
            self.link("lib", f"{name}/lib")
            self.assertEqual(self.bake("a.frag", "-Ilib"), pack)
        self.assertNotEqual(*packs)

    def test_a_link_differs_from_a_copy_under_pragma_once(self):
        once = "#pragma once\n+ 0.25\n"
        self.write("once.h", once)
        self.write("tint.h", 'const float TINT = 0.0\n#include "once.h"\n#include "again.h"\n;\n')
        self.link("again.h", "once.h")
        linked = self.bake("a.frag")
        (self.dir / "again.h").unlink()
        self.write("again.h", once)
        self.assertNotEqual(self.bake("a.frag"), linked)

    def test_a_file_replaced_behind_an_external_compiler_is_not_cached(self):
        self.write("kiln.toml", EXTERNAL)
        self.write("meddler.py", MEDDLER)
        os.utime(self.write("next.h", "#define TINT 0.73\n"), (1, 1))
        self.kiln("bake", "kiln.toml", "--cache", "cache", "-o", "early.kpack")
        self.assertNotEqual(self.bake("kiln.toml"), (self.dir / "early.kpack").read_bytes())

    def test_make_sees_a_link_turn_to_an_older_file(self):
        (self.dir / "tint.h").unlink()
        for name in ("one", "two"):
            self.write(f"values/{name}.h", "#define TINT 0.5\n")
        self.link("values/chosen.h", "one.h")
        self.write("lib/tint.h", '#include "../values/chosen.h"\n')
        self.kiln("bake", "a.frag", "-Ilib", "--no-cache", "--depfile", "a.d", "-o", "a.kpack")
        self.write("Makefile", "a.kpack:\n\tfalse\ninclude a.d\n")
        for path in self.dir.rglob("*"):
            os.utime(path, (1, 1))

        def is_up_to_date():
            return subprocess.run(["make", "--question"], cwd=self.dir, check=False).returncode == 0

        self.assertTrue(is_up_to_date())
        self.link("values/chosen.h", "two.h")
        self.assertFalse(is_up_to_date())


if __name__ == "__main__":
    unittest.main()
