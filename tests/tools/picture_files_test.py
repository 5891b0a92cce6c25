"""The pictures that scenes read and `kiln render` writes. usage: picture_files_test.py KILN"""

import io
import random
import struct
import subprocess
import unittest

from kiln_case import KILN, KilnCase, png
from PIL import Image, ImageChops, ImageOps

SHOW = """#version 450
#include "scale.glsl"
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D source;
void main() { colour = texelFetch(source, ivec2(gl_FragCoord), 0) * scale; }
"""


class Pictures(KilnCase):
    def scene(self, name, content, keys="", scale=1):
        self.write(name, content)
        self.write("show.frag", SHOW)
        self.write("scale.glsl", f"const float scale = {scale};")
        self.write(
            "kiln.toml", f"version = 1\n[[passes]]\nfragment = 'show.frag'\n[images.source]\nfile = '{name}'\n{keys}"
        )

    def render(self, output, *more, code=0):
        return self.kiln("render", ".", "-o", output, "--size", "2x2", *more, code=code).stderr

    def drawn(self, size):
        self.kiln("render", ".", "-o", "out.png", "--size", "{}x{}".format(*size))
        with Image.open(self.dir / "out.png") as picture:
            return picture.convert("RGB")


def encoded(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


class Reading(Pictures):
    def test_a_jpeg_is_turned_as_pillow_turns_it(self):
        stored = Image.frombytes("L", (3, 2), bytes(range(0, 240, 40))).resize((24, 16), Image.Resampling.NEAREST)
        for orientation in range(1, 9):
            with self.subTest(orientation):
                exif = Image.Exif()
                exif[0x112] = orientation
                jpeg = encoded(stored, "JPEG", exif=exif, quality=100)
                self.scene("a.jpg", jpeg)
                upright = ImageOps.exif_transpose(Image.open(io.BytesIO(jpeg))).convert("RGB")
                self.assertEqual(self.drawn(upright.size).tobytes(), upright.tobytes())

    def test_exif_is_found_behind_other_segments(self):
        exif = Image.Exif()
        exif[0x112] = 3
        jpeg = encoded(Image.frombytes("L", (2, 1), bytes([0, 255])), "JPEG", exif=exif, quality=100)
        for segment in (b"\xff\xfe\0\7hello", b"\xff\xff\xe1\0\6<x/>"):
            with self.subTest(segment):
                self.scene("a.jpg", jpeg[:2] + segment + jpeg[2:])
                self.assertEqual([level > 128 for level in self.drawn((2, 1)).getdata(0)], [True, False])

    def test_a_radiance_file_may_run_any_way(self):
        # The format's y points up. The pixel at (x, y) has the mantissa 10 + 10 x + 100 y.
        lengths = {"X": 3, "Y": 2}
        for across, along in ((a + p, b + q) for p, q in ("XY", "YX") for a in "+-" for b in "+-"):
            with self.subTest(across + along):
                steps = [range(lengths[axis[1]])[:: int(axis[0] + "1")] for axis in (across, along)]
                places = [{across[1]: one, along[1]: other} for one in steps[0] for other in steps[1]]
                pixels = b"".join(bytes([10 + 10 * at["X"] + 100 * at["Y"], 0, 0, 136]) for at in places)
                head = f"#?RADIANCE\n\n{across} {len(steps[0])} {along} {len(steps[1])}\n"
                self.scene("a.hdr", head.encode() + pixels, scale="1 / 255.0")
                self.assertEqual(list(self.drawn((3, 2)).getdata(0)), [110, 120, 130, 10, 20, 30])

    def test_exposures_are_divided_out_of_run_length_coded_values(self):
        head = b"#?RADIANCE\nEXPOSURE=4\nFORMAT=32-bit_rle_rgbe\nEXPOSURE= 5e-1\n\n-Y 2 +X 8\n"
        channels = bytes([2, 2, 0, 8, 2, 20, 40, 134, 60, 136, 0, 136, 0, 136, 136])
        repeats = bytes([80, 0, 0, 136, 1, 1, 1, 7])
        self.scene("a.hdr", head + channels + repeats, scale="1 / 255.0")
        self.assertEqual(list(self.drawn((8, 2)).getdata(0)), [10, 20] + [30] * 6 + [40] * 8)

    def test_a_rendered_exr_reads_back_as_it_was(self):
        self.write("a.glsl", "void mainImage(out vec4 c, vec2 at) { c = vec4(at / 3., -1e30, 1e-30); }")
        self.kiln("render", "a.glsl", "-o", "first.exr", "--size", "2x2")
        first = (self.dir / "first.exr").read_bytes()
        self.scene("a.exr", first)
        self.render("again.exr")
        self.assertEqual((self.dir / "again.exr").read_bytes(), first)

    def test_an_exr_of_ffmpeg_is_read(self):
        levels = range(0, 240, 4)
        for compression, kind in (("rle", "half"), ("zip1", "float"), ("zip16", "half")):
            with self.subTest(compression):
                command = "ffmpeg -v error -f rawvideo -pix_fmt gbrpf32le -s 5x4 -i - -f image2pipe -c:v exr".split()
                planes = struct.pack("<60f", *levels)
                options = ["-compression", compression, "-format", kind, "-"]
                exr = subprocess.run(command + options, input=planes, capture_output=True, check=True).stdout
                self.scene("a.exr", exr, scale="1 / 255.0")
                drawn = self.drawn((5, 4))
                self.assertEqual([level for band in (1, 2, 0) for level in drawn.getdata(band)], list(levels))

    def test_a_dds_is_read_as_pillow_reads_it(self):
        plain = encoded(Image.frombytes("RGB", (8, 8), bytes(range(192))), "DDS")
        blocks = random.Random(1).randbytes(64)
        codes = {b"DXT1": b"", b"DXT3": b"", b"DXT5": b"", b"ATI2": b"", b"DX10": struct.pack("<5I", 98, 3, 0, 1, 0)}
        coded = [plain[:80] + b"\4\0\0\0" + code + plain[88:128] + more + blocks for code, more in codes.items()]
        for dds in (plain, *coded):
            self.scene("a.dds", dds)
            difference = ImageChops.difference(self.drawn((8, 8)), Image.open(io.BytesIO(dds)).convert("RGB"))
            self.assertLessEqual(max(difference.tobytes()), 2)

    def test_srgb_keeps_sixteen_bits(self):
        levels = (100, 101, 200)
        self.scene(
            "a.png", encoded(Image.frombytes("I;16", (3, 1), struct.pack("<3H", *levels)), "PNG"), "srgb = true", 4000
        )
        wanted = [round(min(level / 65535 / 12.92 * 4000, 1) * 255) for level in levels]
        self.assertEqual(list(self.drawn((3, 1)).getdata(0)), wanted)

    def test_a_reference_may_have_sixteen_bits(self):
        self.scene("a.png", encoded(Image.frombytes("I;16", (2, 1), struct.pack("<2H", 0x4040, 0xC0C0)), "PNG"))
        test = "[[tests]]\nname = 'same'\nsize = [2, 1]\nreference = 'a.png'\n"
        self.write("kiln.toml", (self.dir / "kiln.toml").read_text() + test)
        self.kiln("test")

    def test_a_file_that_ends_early_is_refused_and_a_whole_one_is_not(self):
        picture = Image.frombytes("RGB", (8, 8), bytes(range(192)))
        for kind in ("PNG", "JPEG", "BMP", "TGA", "GIF", "PPM"):
            with self.subTest(kind):
                whole = encoded(picture, kind)
                self.scene("a.picture", whole)
                self.render("out.png")
                self.scene("a.picture", whole[:-40])
                self.assertIn("a.picture: error", self.render("out.png", code=1))


class Writing(Pictures):
    TEXTURE = png([[(255, 0, 0, 255)] * 2] * 2)

    def setUp(self):
        super().setUp()
        self.scene("wood-2.png", self.TEXTURE)

    def test_a_name_of_no_known_format_is_refused(self):
        for name in ("clip.mov", "a.JPG", "a.p_n_g", "plain", "frames/%04d", "show.frag"):
            self.assertIn(".png, .exr and .hdr", self.render(name, code=1))
        self.assertEqual(len(list(self.dir.iterdir())), 4)

    def test_an_extension_counts_in_any_letter_case(self):
        for name, magic in (("a.PNG", b"\x89PNG"), ("a.Exr", b"v/1\x01"), ("a.HDR", b"#?RA")):
            self.render(name)
            self.assertEqual((self.dir / name).read_bytes()[:4], magic)

    def test_a_dash_is_standard_output(self):
        done = subprocess.run(
            [KILN, "render", ".", "-o", "-", "--size=2x2"], cwd=self.dir, capture_output=True, check=True
        )
        self.assertEqual(Image.open(io.BytesIO(done.stdout)).getpixel((1, 1)), (255, 0, 0, 255))
        self.assertFalse((self.dir / "-").exists())

    def test_no_frame_replaces_what_the_scene_reads(self):
        (self.dir / "link.png").symlink_to("scale.glsl")
        for name in ("wood-2.png", "wood-%d.png", "link.png"):
            self.render(name, "--frames", "4", code=2)
        self.assertEqual((self.dir / "wood-2.png").read_bytes(), self.TEXTURE)
        self.assertIn("scale", (self.dir / "scale.glsl").read_text())
        self.assertFalse((self.dir / "wood-0.png").exists())

    def test_a_scene_that_draws_no_picture_writes_none(self):
        self.write(
            "kiln.toml",
            (self.dir / "kiln.toml").read_text().replace("fragment", "targets = 'b'\nfragment") + "[images.b]",
        )
        self.assertIn("no pass writes", self.render("out.png", code=1))
        self.assertFalse((self.dir / "out.png").exists())


if __name__ == "__main__":
    unittest.main()
