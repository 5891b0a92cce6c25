"""What the tests of `kiln test`, `render` and `import` share. The command is their first argument."""

import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

KILN = Path(sys.argv.pop(1)).resolve()


def png(rows):
    """The bytes of a file, from rows of RGBA pixels."""

    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)
    data = b"".join(b"\0" + bytes(level for pixel in row for level in pixel) for row in rows)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b"")


class KilnCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="kiln é ")
        self.addCleanup(folder.cleanup)
        self.dir = Path(folder.name)

    def write(self, name, content):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def kiln(self, *words, code=0, env=None):
        done = subprocess.run(
            [KILN, *words], cwd=self.dir, env=env, capture_output=True, encoding="utf-8", errors="replace", check=False
        )
        self.assertEqual(done.returncode, code, f"{words}: {done.stdout}{done.stderr}")
        return done
