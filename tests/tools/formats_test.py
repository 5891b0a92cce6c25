"""Files as each version of the formats stored them still open whole. usage: formats_test.py KILN"""

import json
import shutil
import unittest
from pathlib import Path

from kiln_case import KilnCase
from spirv_val import validate

STORED = Path(__file__).resolve().parent.parent / "formats"


class Version1(KilnCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(STORED / "1", self.dir, dirs_exist_ok=True)

    def variants_in(self, pack):
        listing = json.loads(self.kiln("reflect", pack, "--json").stdout)
        return listing["target_env"], {shader["name"]: len(shader["variants"]) for shader in listing["shaders"]}

    def test_the_scene_draws_its_reference_with_its_graph_and_saved_values(self):
        self.assertEqual(self.kiln("test").stderr, "")
        (self.dir / "kiln.values.toml").unlink()
        self.kiln("test", code=1)

    def test_the_manifest_bakes_what_the_pack_holds(self):
        self.kiln("bake", "kiln.toml", "-o", "new.kpack", "--cache", "cache")
        expected = ("vulkan1.2", {"paint.graph.json": 1, "show": 5, "squares.comp": 1})
        self.assertEqual(self.variants_in("all.kpack"), expected)
        self.assertEqual(self.variants_in("new.kpack"), expected)

    def test_the_pack_gives_its_code_and_reflection(self):
        reflection = json.loads(self.kiln("reflect", "all.kpack", "--shader", "show", "-DLEVEL=2", "--json").stdout)
        self.assertEqual([binding["name"] for binding in reflection["bindings"]], ["source", "Look"])
        self.kiln("merge", "all.kpack", "--loose", "loose")
        modules = list(self.dir.glob("loose/**/*.spv"))
        self.assertEqual(len(modules), 7)
        for module in modules:
            validate(module, "vulkan1.2")

    def test_newer_text_files_are_refused_by_name(self):
        for name, mark in (
            ("kiln.toml", "version = "),
            ("kiln.values.toml", "version = "),
            ("paint.graph.json", '"version": '),
        ):
            with self.subTest(name):
                stored = (self.dir / name).read_text(encoding="utf-8")
                self.write(name, stored.replace(mark + "1", mark + "99"))
                self.assertRegex(self.kiln("render", ".", "-o", "a.png", code=1).stderr, f"{name}.*version 99")
                self.write(name, stored)


class Version2(KilnCase):
    def test_saved_values_place_the_camera(self):
        shutil.copytree(STORED / "2", self.dir, dirs_exist_ok=True)
        self.assertIn("1 passed", self.kiln("test", "kiln.toml").stdout)
        (self.dir / "kiln.values.toml").unlink()
        self.kiln("test", "kiln.toml", code=1)

    def test_a_graph_with_frames_and_a_preview_mesh_draws(self):
        shutil.copytree(STORED / "2" / "graph", self.dir, dirs_exist_ok=True)
        self.assertIn("1 passed", self.kiln("test").stdout)

    def test_a_pack_links_its_opengl_style_varyings_by_name(self):
        shutil.copytree(STORED / "2" / "opengl", self.dir, dirs_exist_ok=True)
        self.assertIn("1 passed", self.kiln("test", "--pack", "pair.kpack").stdout)

    def test_saved_textures_reach_their_samplers(self):
        shutil.copytree(STORED / "2" / "tuned", self.dir, dirs_exist_ok=True)
        self.assertIn("1 passed", self.kiln("test").stdout)

    def test_a_pack_keeps_its_enumerations_and_directions(self):
        pack = STORED / "2" / "tuned" / "choose.kpack"
        mode, wind = json.loads(self.kiln("reflect", pack, "--shader", "choose.frag", "--json").stdout)["parameters"]
        self.assertEqual(mode["enumerators"], [{"name": "off", "value": -1}, {"name": "on", "value": 7}])
        self.assertEqual(wind["widget"], "direction")


if __name__ == "__main__":
    unittest.main()
