"""The clips that `kiln render` writes, decoded again by ffmpeg. usage: clips_test.py KILN"""

import json
import os
import pty
import signal
import subprocess
import sys
import unittest

from kiln_case import KILN, KilnCase
from PIL import Image, ImageChops, ImageSequence, ImageStat

# Saturated colours show a wrong matrix or range, and each frame's red tells it from the others.
BANDS = """void mainImage(out vec4 colour, vec2 at) {
  vec3 bands[4] = vec3[](vec3(1, 0, 0), vec3(0, 1, 0), vec3(0), vec3(iTime * 2., 0.5, 1));
  colour = vec4(bands[min(int(at.x) / 16, 3)] * (at.y < 16. ? 1. : 0.5), 0);
}"""
MIDDLES = [(x, y) for x in (8, 24, 40, 56) for y in (7, 24)]


class Clips(KilnCase):
    def setUp(self):
        super().setUp()
        self.write("a.glsl", BANDS)
        (self.dir / "temp").mkdir()
        self.env = {**os.environ, "TMPDIR": str(self.dir / "temp")}

    def render(self, output, *more, size="64x32", code=0):
        return self.kiln("render", "a.glsl", f"--output={output}", "--size", size, *more, code=code, env=self.env)

    def stream_of(self, name):
        command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", self.dir / name]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["streams"][0]

    def frames_of(self, name, size=(64, 32)):
        options = "-v error -fps_mode passthrough -sws_flags +accurate_rnd -f rawvideo -pix_fmt rgb24 -".split()
        raw = subprocess.run(["ffmpeg", "-i", self.dir / name, *options], capture_output=True, check=True).stdout
        length = 3 * size[0] * size[1]
        return [Image.frombytes("RGB", size, raw[at : at + length]) for at in range(0, len(raw), length)]

    def picture(self, name):
        with Image.open(self.dir / name) as picture:
            return picture.convert("RGB")

    def assert_alike(self, one, other, places=MIDDLES):
        difference = ImageChops.difference(one, other)
        self.assertLessEqual(max(max(difference.getpixel(place)) for place in places), 5)

    def stand_in_for_ffmpeg(self, script):
        self.write("bin/ffmpeg", f"#!{sys.executable}\nimport os, sys, time\n{script}").chmod(0o755)
        self.env["PATH"] = str(self.dir / "bin")


class Encoding(Clips):
    def test_a_clip_holds_the_frames_at_their_rate(self):
        timing = ("--frames", "5", "--fps", "10")
        self.render("%d.png", *timing)
        for name in ("a.mp4", "a.WebM", "a.gif"):
            with self.subTest(name):
                self.render(name, *timing)
                self.assertEqual(self.stream_of(name)["r_frame_rate"], "10/1")
                frames = self.frames_of(name)
                self.assertEqual(len(frames), 5)
                for number, frame in enumerate(frames):
                    self.assert_alike(frame, self.picture(f"{number}.png"))

    def test_an_mp4_is_of_the_kind_that_all_players_open(self):
        self.render("a.mp4", "--frames", "2", "--fps", "29.97", size="65x33")
        stream = self.stream_of("a.mp4")
        wanted = {"codec_name": "h264", "pix_fmt": "yuv420p", "color_space": "bt709", "r_frame_rate": "2997/100"}
        self.assertEqual({key: stream[key] for key in wanted}, wanted)
        file = (self.dir / "a.mp4").read_bytes()
        self.assertLess(file.index(b"moov"), file.index(b"mdat"))

    def test_an_odd_side_is_kept_or_in_an_mp4_gains_a_pixel(self):
        self.render("a.png", size="65x33")
        picture = self.picture("a.png")
        for name, size in (("a.mp4", (66, 34)), ("a.webm", (65, 33)), ("a.gif", (65, 33))):
            with self.subTest(name):
                self.render(name, "--frames", "1", size="65x33")
                (frame,) = self.frames_of(name, size)
                self.assert_alike(frame, picture, [*MIDDLES, (64, 32)])

    def test_a_gifs_palette_suits_its_frames(self):
        self.write("a.glsl", "void mainImage(out vec4 c, vec2 at) { c = vec4(0.3, at.x / 255., iTime, 1); }")
        self.render("a.png", "--frames", "3", "--fps", "4")
        self.render("a.gif", "--frames", "3", "--fps", "4")
        difference = ImageChops.difference(self.frames_of("a.gif")[2], self.picture("a.png"))
        self.assertLess(max(ImageStat.Stat(difference).mean), 1)

    def test_a_gif_too_fast_for_browsers_keeps_its_speed(self):
        self.assertIn("warning", self.render("a.gif", "--frames", "20", "--fps", "100").stderr)
        with Image.open(self.dir / "a.gif") as gif:
            self.assertEqual([frame.info["duration"] for frame in ImageSequence.Iterator(gif)], [20] * 10)

    def test_a_clip_lasts_five_seconds_unless_told(self):
        cases = (("a.mp4", "--fps=2", 10), ("a.gif", "--duration=0.2", 5), ("b.mp4", "--duration=0.1", 6))
        for name, more, frames in cases:
            self.render(name, more)
            self.assertEqual(int(self.stream_of(name)["nb_read_frames"]), frames)

    def test_frames_of_warming_up_are_drawn_and_not_written(self):
        self.write("a.glsl", "void mainImage(out vec4 c, vec2 at) { c = texture(iChannel0, at) + 0.1; }")
        self.write("kiln.toml", "version = 1\n[[passes]]\nfragment = 'a.glsl'\nbind = { iChannel0 = 'picture' }")
        for name in ("a.gif", "frames/%d.png"):
            self.kiln("render", ".", "-o", name, "--size=64x32", "--frames=2", "--warm-up=4")
        self.assertEqual(sorted(os.listdir(self.dir / "frames")), ["0.png", "1.png"])
        for number, frame in enumerate(self.frames_of("a.gif")):
            self.assertEqual(frame, self.picture(f"frames/{number}.png"))
            self.assertAlmostEqual(frame.getpixel((0, 0))[0], 25.5 * (5 + number), delta=4)

    def test_a_name_is_only_a_name(self):
        for name in ("-y.gif", "pipe:1 é%d.gif"):
            self.render(name, "--frames=1")
            self.assertEqual((self.dir / name).read_bytes()[:6], b"GIF89a")

    def test_a_terminal_shows_progress(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        command = [KILN, "render", "a.glsl", "-o", "a.gif", "--size=8x8", "--frames=2", "--warm-up=1"]
        subprocess.run(command, cwd=self.dir, stderr=theirs, check=True)
        self.assertIn(b"#] 3/3", os.read(ours, 4096))


class Failing(Clips):
    def setUp(self):
        super().setUp()
        self.write("a.mp4", "the old clip")

    def assert_nothing_changed(self):
        self.assertEqual((self.dir / "a.mp4").read_text(), "the old clip")
        self.assertEqual({path.name for path in self.dir.iterdir()} - {"bin"}, {"a.glsl", "a.mp4", "temp"})
        self.assertEqual(os.listdir(self.dir / "temp"), [])

    def test_no_ffmpeg_is_said_so(self):
        self.env["PATH"] = str(self.dir)
        self.assertRegex(self.render("a.mp4", code=1).stderr, r"a\.mp4: error.*needs ffmpeg.*PATH")
        self.assert_nothing_changed()

    def test_an_ffmpeg_that_dies_gives_its_reason(self):
        for reading in ("", "sys.stdin.buffer.read()"):
            self.stand_in_for_ffmpeg(f"open(sys.argv[-1], 'w').write('half')\n{reading}\nsys.exit('No such encoder')")
            errors = self.render("a.mp4", "--frames=3", size="256x256", code=1).stderr
            self.assertIn("ffmpeg exited with code 1: No such encoder", errors)
            self.assert_nothing_changed()

    def test_an_interrupt_ends_ffmpeg_and_leaves_nothing(self):
        self.stand_in_for_ffmpeg("os.read(0, 1)\nos.kill(os.getppid(), 2)\ntime.sleep(600)")
        self.render("a.mp4", size="256x256", code=-signal.SIGINT)
        self.assert_nothing_changed()

    def test_a_clip_does_not_replace_a_texture(self):
        Image.new("P", (1, 1)).save(self.dir / "a.gif")
        self.write("kiln.toml", "version = 1\n[[passes]]\nfragment = 'a.glsl'\n[images.iChannel0]\nfile = 'a.gif'")
        self.assertIn("which the command reads", self.kiln("render", ".", "-o", "a.gif", code=2).stderr)


if __name__ == "__main__":
    unittest.main()
