"""Models, materials, the environment and multisampling, through `kiln render` and `test`. usage: models_test.py KILN"""

import base64
import json
import math
import struct
import unittest

from kiln_case import KilnCase, png
from PIL import Image

RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255)
UNLIT = {"extensions": {"KHR_materials_unlit": {}}}
NEAREST, CLAMP, MIRROR = 9728, 33071, 33648
# From far away through a narrow lens, so that every pixel is seen from +z. The picture is 2 units high.
FROM_THE_FRONT = (
    f"camera = {{ target = [0, 0, 0], yaw = 0, pitch = 0, fov = 1, distance = {1 / math.tan(math.pi / 360)} }}\n"
)


def fragment(declarations, colour):
    return f"#version 450\nlayout(location = 0) out vec4 o;\n{declarations}\nvoid main() {{ o = {colour}; }}\n"


def panorama(light, width=64):
    """A Radiance file. `light` gives the colour in a direction."""
    pixels = b""
    for row in range(width // 2):
        for column in range(width):
            down, around = math.pi * (row + 0.5) / (width // 2), 2 * math.pi * ((column + 0.5) / width - 0.5)
            colour = light((math.sin(down) * math.sin(around), math.cos(down), -math.sin(down) * math.cos(around)))
            exponent = math.frexp(max(*colour, 1e-9))[1]
            pixels += bytes([*(min(round(math.ldexp(level, 8 - exponent)), 255) for level in colour), exponent + 128])
    return f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {width // 2} +X {width}\n".encode() + pixels


def dot(one, other):
    return sum(a * b for a, b in zip(one, other, strict=True))


def unit(vector):
    return [part / math.sqrt(dot(vector, vector)) for part in vector]


def specified_brdf(surface, n, v, light):
    """One channel, term for term as appendix B of the glTF 2.0 specification gives it."""
    base, metallic, roughness = surface
    alpha = roughness**2
    h = unit([a + b for a, b in zip(light, v, strict=True)])
    distribution = alpha**2 / (math.pi * (dot(n, h) ** 2 * (alpha**2 - 1) + 1) ** 2)
    visibility = math.prod(
        1 / (abs(dot(n, way)) + math.sqrt(alpha**2 + (1 - alpha**2) * dot(n, way) ** 2)) for way in (light, v)
    )
    specular = visibility * distribution
    weight = (1 - abs(dot(v, h))) ** 5
    metal = specular * (base + (1 - base) * weight)
    fresnel = 0.04 + 0.96 * weight
    dielectric = (1 - fresnel) * base / math.pi + fresnel * specular
    return (1 - metallic) * dielectric + metallic * metal


def under_white_sky(surface, n_dot_v, steps=64):
    """The BRDF's integral over the hemisphere, by the midpoint rule."""
    v = (math.sqrt(1 - n_dot_v**2), 0, n_dot_v)
    total = 0.0
    for ring in range(steps):
        down = math.pi / 2 * (ring + 0.5) / steps
        for step in range(steps):
            around = math.pi * (step + 0.5) / steps
            light = (math.sin(down) * math.cos(around), math.sin(down) * math.sin(around), math.cos(down))
            total += specified_brdf(surface, (0, 0, 1), v, light) * math.cos(down) * math.sin(down)
    return total * math.pi**2 / steps**2


def decoded(level):
    return ((level / 255 + 0.055) / 1.055) ** 2.4


class Strip:
    """A glTF file of squares of side 2 in a row, each of which fills one cell of a picture."""

    def __init__(self):
        lists = ("nodes", "meshes", "materials", "accessors", "bufferViews", "textures", "images", "samplers")
        self.file = {"asset": {"version": "2.0"}} | {name: [] for name in lists}
        self.buffer = b""
        self.cells = 0

    def add(self, kind, item):
        self.file[kind].append(item)
        return len(self.file[kind]) - 1

    def view(self, data):
        index = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data)})
        self.buffer += data + bytes(-len(data) % 4)
        return index

    def accessor(self, rows):
        view = self.view(b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows))
        return self.add(
            "accessors", {"bufferView": view, "componentType": 5126, "count": 4, "type": f"VEC{len(rows[0])}"}
        )

    def texture(self, rows, **sampler):
        image = self.add("images", {"bufferView": self.view(png(rows)), "mimeType": "image/png"})
        return {"index": self.add("textures", {"source": image, "sampler": self.add("samplers", sampler)})}

    def square(self, material, z=0, node=None, **attributes):
        """In a new cell, or with a `z` in the last one. Each of `attributes` has one value for all corners."""
        self.cells += z == 0
        given = {
            "POSITION": [(-1, -1, 0), (1, -1, 0), (-1, 1, 0), (1, 1, 0)],
            "TEXCOORD_0": [(0, 1), (1, 1), (0, 0), (1, 0)],
        }
        given |= {name: [value] * 4 for name, value in attributes.items()}
        accessors = {name: self.accessor(rows) for name, rows in given.items()}
        primitive = {"attributes": accessors, "mode": 5, "material": self.add("materials", material)}
        mesh = self.add("meshes", {"primitives": [primitive]})
        self.add("nodes", {"mesh": mesh, "translation": [2 * self.cells, 0, z]} | (node or {}))

    def text(self):
        root = {"translation": [-self.cells - 1, 0, 0], "children": list(range(len(self.file["nodes"])))}
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.buffer).decode()
        whole = {"nodes": [*self.file["nodes"], root], "scenes": [{"nodes": [len(self.file["nodes"])]}]}
        return json.dumps(self.file | whole | {"buffers": [{"uri": uri, "byteLength": len(self.buffer)}]})


def pbr(colour=(1, 1, 1, 1), **more):
    return {"pbrMetallicRoughness": {"baseColorFactor": colour} | more}


class ModelCase(KilnCase):
    def floats(self, width, height, *words):
        """The rows of the picture, with four floats to a pixel."""
        self.kiln("render", *(words or ["."]), "-o", "a.exr", "--size", f"{width}x{height}")
        # Kiln writes each row uncompressed, after 8 bytes, as the channels A, B, G and R.
        rows = struct.iter_unpack(f"<8x{4 * width}f", (self.dir / "a.exr").read_bytes()[-height * (8 + 16 * width) :])
        return [[row[x::width][::-1] for x in range(width)] for row in rows]

    def cells(self, strip, scene="", keys=""):
        """The colour in the middle of each cell."""
        self.write("a.gltf", strip.text())
        self.write(
            "kiln.toml", f"version = 1\n{FROM_THE_FRONT}{scene}\n[[passes]]\nmesh = 'a.gltf'\nclear = [0, 0, 0]\n{keys}"
        )
        return [pixel[:3] for pixel in self.floats(3 * strip.cells, 3)[1][1::3]]

    def assert_near(self, got, wanted, within=0.002):
        self.assertEqual(len(got), len(wanted))
        for at, (one, other) in enumerate(zip(got, wanted, strict=True)):
            self.assertLess(math.dist(one, other), within, f"at {at}: {one} is not {other}")

    def sky(self, light):
        self.write("sky.hdr", panorama(light))
        return "environment = 'sky.hdr'\n"


def view_of(cell, cells):
    return unit((cells - 1 - 2 * cell, 0, 1 / math.tan(math.pi / 360)))


class Material(ModelCase):
    def test_a_light_is_reflected_as_the_specification_says(self):
        strip = Strip()
        cases = [(m, r, unit(n)) for m in (0, 0.4, 1) for r in (0.25, 0.6, 1) for n in ((0.1, 0.25, 1), (2, 1, 0.5))]
        base, light = (0.9, 0.5, 0.1), unit((0.3, 0.5, 0.8))
        for metallic, roughness, normal in cases:
            strip.square(pbr([*base, 1], metallicFactor=metallic, roughnessFactor=roughness), NORMAL=normal)
        got = self.cells(
            strip, self.sky(lambda _: (0, 0, 0)) + f"parameters = {{ light_direction = {light}, light_intensity = 1 }}"
        )
        for at, (metallic, roughness, n) in enumerate(cases):
            v = view_of(at, len(cases))
            wanted = [specified_brdf((level, metallic, roughness), n, v, light) * dot(n, light) for level in base]
            self.assert_near([got[at]], [wanted], 0.002 * max(wanted))

    def test_a_white_sky_is_reflected_as_the_specifications_integral_says(self):
        strip = Strip()
        cases = [(m, r, unit(n)) for m in (0, 1) for r in (0.4, 0.7, 1) for n in ((0, 0, 1), (0, 2, 1))]
        for metallic, roughness, normal in cases:
            strip.square(pbr([0.9, 0.9, 0.1, 1], metallicFactor=metallic, roughnessFactor=roughness), NORMAL=normal)
        wanted = [
            [under_white_sky((level, m, r), dot(n, view_of(at, len(cases)))) for level in (0.9, 0.1)]
            for at, (m, r, n) in enumerate(cases)
        ]
        got = self.cells(strip, self.sky(lambda _: (1, 1, 1)))
        self.assert_near([cell[1:] for cell in got], wanted, 0.012)

    def test_each_texture_works_as_its_factor_does(self):
        strip = Strip()

        def texel(*levels):
            return strip.texture([[(*levels, 255)]])

        up = {"NORMAL": (0, 0, 1)}
        tilted = unit([(level / 127.5 - 1) * scale for level, scale in ((170, 2), (200, 2), (240, 1))])
        turned = (tilted[1], tilted[0], tilted[2])
        bumpy = pbr(metallicFactor=0) | {"normalTexture": texel(170, 200, 240) | {"scale": 2}}
        strong = {"extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}}
        pairs = [
            (pbr(baseColorTexture=texel(200, 100, 50)), {}, pbr([decoded(200), decoded(100), decoded(50), 1]), {}),
            (pbr([1, 0.5, 1, 1]), {"COLOR_0": (0.5, 0.5, 1)}, pbr([0.5, 0.25, 1, 1]), {}),
            (pbr(metallicRoughnessTexture=texel(0, 153, 51)), {}, pbr(metallicFactor=0.2, roughnessFactor=0.6), {}),
            (strong | {"emissiveFactor": [1, 0.5, 0], "emissiveTexture": texel(99, 99, 99)}, {},
             {"emissiveFactor": [4 * decoded(99), 2 * decoded(99), 0]}, {}),
            (bumpy, up, pbr(metallicFactor=0), {"NORMAL": tilted}),
            (bumpy, up | {"TANGENT": (0, 1, 0, -1)}, pbr(metallicFactor=0), {"NORMAL": turned}),
        ]  # fmt: skip
        for textured, its_attributes, _, _ in pairs:
            strip.square(textured, **its_attributes)
        strip.square({"occlusionTexture": texel(51, 0, 0) | {"strength": 0.5}})
        got = self.cells(strip)
        strip = Strip()
        for _, _, plain, its_attributes in pairs:
            strip.square(plain, **its_attributes)
        strip.square({})
        wanted = self.cells(strip)
        self.assert_near(got, [*wanted[:-1], [level * 0.6 for level in wanted[-1]]], 0.006)

    def test_samplers_transforms_and_uv_sets_choose_the_texel(self):
        strip = Strip()

        def cell(at, more=None, **sampler):
            texture = strip.texture([[RED, GREEN], [BLUE, WHITE]], magFilter=NEAREST, **sampler) | (more or {})
            strip.square(UNLIT | pbr(baseColorTexture=texture), TEXCOORD_0=at, TEXCOORD_1=(0.2, 0.7))

        def transformed(**transform):
            return {"extensions": {"KHR_texture_transform": transform}}

        cell((0.6, 0.4))
        cell((1.2, 1.2))
        cell((1.2, 1.2), wrapS=CLAMP)
        cell((1.2, 1.2), wrapT=MIRROR)
        cell((0.2, 0.2), {"texCoord": 1})
        cell((0.2, 0.2), transformed(offset=[0.1, 0], scale=[3, 1]))
        cell((0.1, 0.3), transformed(rotation=math.pi / 2))
        cell((0.2, 0.2), transformed(texCoord=1, offset=[0.5, 0]))
        wanted = [GREEN, RED, GREEN, BLUE, BLUE, GREEN, BLUE, WHITE]
        self.assert_near(self.cells(strip), [[level / 255 for level in colour[:3]] for colour in wanted])

    def test_alpha_is_ignored_cut_or_blended_from_the_back(self):
        strip = Strip()
        for mode in ({}, {"alphaMode": "MASK"}, {"alphaMode": "MASK", "alphaCutoff": 0.2}, {"alphaMode": "BLEND"}):
            strip.square(UNLIT | pbr([1, 1, 1, 0.25]) | mode)
        strip.square(UNLIT | pbr([1, 0, 0, 0.5]) | {"alphaMode": "BLEND"})
        strip.square(UNLIT | pbr([0, 1, 0, 0.5]) | {"alphaMode": "BLEND"}, z=-0.1)
        strip.square(UNLIT | pbr([0, 0, 1, 1]), z=-0.2)
        strip.square(UNLIT | pbr([1, 1, 1, 0.5]) | {"alphaMode": "BLEND"}, z=-0.3)
        wanted = [(1, 1, 1), (0, 0, 0), (1, 1, 1), (0.25, 0.25, 0.25), (0.5, 0.25, 0.25)]
        self.assert_near(self.cells(strip), wanted)
        # A shader that knows nothing of alpha modes still blends only where the material does.
        self.write("a.frag", fragment("layout(binding = 0) uniform M { vec4 baseColorFactor; };", "baseColorFactor"))
        wanted[1] = (1, 1, 1)
        self.assert_near(self.cells(strip, keys="fragment = 'a.frag'\ndepth = true\nmaterials = true"), wanted)

    def test_only_a_double_sided_material_has_a_back_and_a_mirror_keeps_the_front(self):
        strip = Strip()
        matte = pbr([0.5, 0.5, 0.5, 1], metallicFactor=0)
        for material, node in (
            (matte, {}),
            (matte, {"rotation": [0, 1, 0, 0]}),
            (matte | {"doubleSided": True}, {"rotation": [0, 1, 0, 0]}),
            (matte, {"scale": [-1, 1, 1]}),
        ):
            strip.square(material, node=node, NORMAL=(0, 0, 1))
        front, *others = self.cells(strip)
        self.assertGreater(front[0], 0.3)
        self.assert_near(others, [(0, 0, 0), front, front], 0.01)

    def test_lines_and_points_are_drawn_unlit(self):
        strip = Strip()
        for mode, scale in ((3, [1, 0, 1]), (0, [0, 0, 1])):
            strip.square(pbr([0, 1, 0, 1]), node={"scale": scale})
            strip.file["meshes"][-1]["primitives"][0]["mode"] = mode
        self.assert_near(self.cells(strip, keys="samples = 1"), [(0, 1, 0)] * 2)

    def test_a_stored_scene_keeps_its_own_values_colours_and_sides(self):
        strip = Strip()
        broken = {"index": strip.add("textures", {"source": strip.add("images", {"uri": "gone.png"})})}
        strip.square(
            pbr([0.5, 1, 1, 0.5], baseColorTexture=broken) | {"alphaMode": "BLEND"}, node={"rotation": [0, 1, 0, 0]}
        )
        block = "layout(binding = 0) uniform M {\nvec4 base_color_factor; // @default(1, 0.5, 1, 1)\n"
        block += "float metallic_factor;\n};"
        self.write(
            "a.frag", fragment(block + "layout(location = 3) in vec4 c;", "c * base_color_factor + metallic_factor")
        )
        self.assert_near(self.cells(strip, keys="fragment = 'a.frag'"), [(0.5, 0.5, 1)])
        self.assert_near(
            self.cells(strip, keys="fragment = 'a.frag'\nmaterials = true\ncull = 'none'\nblend = 'none'"),
            [(1.5, 2, 2)],
        )

    def test_a_stored_scenes_unset_values_stay_zero(self):
        strip = Strip()
        strip.square(pbr([0.5, 1, 1, 1]), node={"rotation": [0, 1, 0, 0]})
        block = "layout(binding = 0) uniform M { vec4 base_color_factor; float roughness_factor, target_is_linear; };"
        colour = "c + base_color_factor + roughness_factor + target_is_linear"
        self.write("a.frag", fragment(block + "layout(location = 3) in vec4 c;", colour))
        self.assert_near(self.cells(strip, keys="fragment = 'a.frag'"), [(0.5, 1, 1)])


class Environment(ModelCase):
    def test_a_lone_shaders_own_image_of_such_a_name_gets_a_stand_in(self):
        pictures = []
        for name in ("environment_irradiance", "own"):
            sampler = f"layout(binding = 0) uniform sampler2D {name};"
            self.write("a.frag", fragment(sampler, f"texture({name}, vec2(0))"))
            pictures.append(self.floats(1, 1, "a.frag"))
        self.assertEqual(*pictures)

    def test_its_maps_match_what_a_gradient_gives(self):
        # Light of 1 + d reflects from a matte surface as 1 + 2/3 n, and so it does at a roughness of 1.
        directions = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1), unit((1, 2, -3))]
        listed = ", ".join("vec3({}, {}, {})".format(*direction) for direction in directions)
        samplers = "layout(binding = 0) uniform samplerCube environment_specular;\n"
        samplers += "layout(binding = 1) uniform samplerCube environment_irradiance;\n"
        samplers += f"#define D vec3[]({listed})[int(gl_FragCoord.x)]\n#define Y int(gl_FragCoord.y)"
        self.write(
            "a.frag",
            fragment(
                samplers, "Y < 2 ? textureLod(environment_specular, D, 5 * Y) : texture(environment_irradiance, D)"
            ),
        )
        self.sky(lambda direction: [1 + part for part in direction])
        rows = self.floats(len(directions), 3, "a.frag", "--environment", "sky.hdr")
        for row, share in zip(rows, (1, 2 / 3, 2 / 3), strict=True):
            wanted = [[1 + share * part for part in direction] for direction in directions]
            self.assert_near([pixel[:3] for pixel in row], wanted, 0.06)

    def test_a_sun_falls_off_as_ggx_does_on_every_side(self):
        # The sun is the four texels around -z. Level 2 is the roughness 0.4.
        self.sky(lambda direction: [1000 * (direction[2] < -0.995)] * 3)
        declarations = "layout(binding = 0) uniform samplerCube environment_specular;\n"
        declarations += "#define AWAY (0.8 + 0.2 * int(gl_FragCoord.y))\n#define AROUND gl_FragCoord.x"
        direction = "vec3(sin(AWAY) * vec2(cos(AROUND), sin(AROUND)), -cos(AWAY))"
        self.write("a.frag", fragment(declarations, f"textureLod(environment_specular, {direction}, 2)"))
        inner, outer = self.floats(6, 2, "a.frag", "--environment", "sky.hdr")

        def lobe(away):
            return math.cos(away) / (math.cos(away / 2) ** 2 * (0.4**4 - 1) + 1) ** 2

        for pixel in outer:
            self.assertAlmostEqual(pixel[0] / inner[0][0], lobe(1) / lobe(0.8), delta=0.03)

    def test_the_skybox_shows_what_lies_in_each_pixels_direction(self):
        self.write("a.obj", "v 0 9 0\nv 1 9 0\nv 0 9 1\nf 1 2 3\n")
        camera = "camera = { frame = false, yaw = 90, pitch = 0, fov = 90 }\n"
        sky = self.sky(lambda direction: [1 + part for part in direction])
        self.write("kiln.toml", f"version = 1\n{camera}{sky}[[passes]]\nmesh = 'a.obj'")
        wanted = [[1 + part for part in unit((-1, y, z))] for y in (0.5, -0.5) for z in (0.5, -0.5)]
        self.assert_near([pixel[:3] for row in self.floats(2, 2) for pixel in row], wanted, 0.02)

    def test_a_graph_lights_a_surface_as_the_built_in_material_does(self):
        strip = Strip()
        for metallic, roughness in ((0, 0.3), (1, 0.5)):
            texture = strip.texture([[(200, 100, 50, 255)]])
            strip.square(
                pbr(baseColorTexture=texture, metallicFactor=metallic, roughnessFactor=roughness),
                NORMAL=unit((1, 2, 3)),
            )
        inputs = {"base_color": "base_color_texture", "metallic": "metallic_factor", "roughness": "roughness_factor"}
        nodes = [{"id": name, "type": "image" if name.endswith("texture") else "parameter"} for name in inputs.values()]
        nodes += [
            {"id": "lit", "type": "environment_pbr", "inputs": inputs},
            {"id": "o", "type": "output", "inputs": {"color": "lit"}},
        ]
        self.write("a.graph.json", json.dumps({"version": 1, "kind": "surface", "nodes": nodes}))
        self.assert_near(self.cells(strip, keys="fragment = 'a.graph.json'"), self.cells(strip))


class Multisampling(ModelCase):
    def scene(self, *passes):
        # It covers the first pixel, and the left half of the second.
        corners = "vec2[](vec2(-0.25, -9), vec2(-0.25, 9), vec2(-9, 0))[gl_VertexIndex]"
        self.write("edge.vert", f"#version 450\nvoid main() {{ gl_Position = vec4({corners}, 0.5, 1); }}")
        self.write("red.frag", fragment("", "vec4(1, 0, 0, 1)"))
        self.write("blue.frag", fragment("", "vec4(0, 0, 1, 1)"))
        self.write("kiln.toml", "version = 1\n" + "".join(f"[[passes]]\n{keys}\n" for keys in passes))

    EDGE = "vertex = 'edge.vert'\nvertices = 3\nsamples = 4\n"

    def row(self):
        return [pixel[:3] for pixel in self.floats(4, 1)[0]]

    def test_an_edge_is_averaged_over_what_a_plain_pass_drew(self):
        self.scene("fragment = 'blue.frag'", self.EDGE + "fragment = 'red.frag'")
        self.assert_near(self.row(), [(1, 0, 0), (0.5, 0, 0.5), (0, 0, 1), (0, 0, 1)])

    def test_the_next_multisampled_pass_finds_each_sample_as_it_was(self):
        self.scene(self.EDGE + "fragment = 'blue.frag'", self.EDGE + "fragment = 'red.frag'")
        self.assert_near(self.row(), [(1, 0, 0), (0.5, 0, 0), (0, 0, 0), (0, 0, 0)])

    def test_depth_carries_over_between_plain_and_multisampled_passes(self):
        self.write("deep.frag", fragment("", "vec4(0, 1, 0, 1); gl_FragDepth = DEPTH"))
        deep = "fragment = 'deep.frag'\ndepth = true\ndefines.DEPTH = "
        self.scene(deep + "0.25", self.EDGE + "fragment = 'red.frag'\ndepth = true")
        self.assert_near(self.row()[:1], [(0, 1, 0)])
        self.scene(self.EDGE + "fragment = 'red.frag'\ndepth = true", deep + "0.75")
        self.assert_near(self.row()[::2], [(1, 0, 0), (0, 1, 0)])

    def test_a_count_that_the_device_lacks_is_refused_with_those_that_it_has(self):
        self.scene("fragment = 'red.frag'\nsamples = 64")
        self.assertIn("with 64 samples: it takes 1 or", self.kiln("render", ".", "-o", "a.png", code=1).stderr)


class Commands(ModelCase):
    def setUp(self):
        super().setUp()
        self.strip = Strip()
        self.strip.square(UNLIT | pbr(baseColorTexture=self.strip.texture([[(200, 100, 50, 255)]])))
        self.write("é.gltf", self.strip.text())

    def picture(self, *words):
        self.kiln("render", *words, "-o", "a.png", "--size", "16x16")
        with Image.open(self.dir / "a.png") as picture:
            return picture.copy()

    def test_a_model_alone_is_drawn_as_by_the_new_material(self):
        self.assertEqual(self.kiln("new", "material").stdout, "material.frag\n")
        alone = self.picture("é.gltf")
        self.assertEqual(alone.getpixel((8, 8)), (200, 100, 50, 255))
        self.assertEqual(alone.tobytes(), self.picture("material.frag", "--mesh", "é.gltf").tobytes())
        self.assertEqual(
            self.picture("material.frag").tobytes(), self.picture("material.frag", "--mesh", "sphere").tobytes()
        )

    def test_a_test_takes_a_model_a_mesh_and_an_environment(self):
        self.write(
            "a.frag",
            fragment("layout(binding = 0) uniform sampler2D uBaseColorMap;", "texture(uBaseColorMap, vec2(0))"),
        )
        self.write("sky.hdr", panorama(lambda _: (0, 0, 0)))
        check = "size = [16, 16]\npixels = [{{ at = [8, 8], value = {} }}, {{ at = [0, 0], value = 0 }}]\n"
        check += "environment = 'sky.hdr'\n"
        tests = "[[tests]]\nname = 'alone'\nscene = 'é.gltf'\n" + check.format(200 / 255)
        tests += "[[tests]]\nname = 'on'\nshader = 'a.frag'\nmesh = 'é.gltf'\n" + check.format(decoded(200))
        self.write("kiln.toml", "version = 1\n" + tests)
        self.assertIn("2 passed", self.kiln("test").stdout)

    def test_a_bake_leaves_out_the_built_in_shaders(self):
        self.write("a.frag", fragment("", "vec4(1)"))
        self.write("kiln.toml", "version = 1\npasses = [{ mesh = 'é.gltf' }, { fragment = 'a.frag' }]")
        self.kiln("bake", "kiln.toml", "-o", "a.kpack")

    def test_a_scene_with_the_built_in_material_is_tested_against_its_pack(self):
        test = f"[[tests]]\nname = 'a'\nsize = [16, 16]\npixels = [{{ at = [8, 8], value = {200 / 255} }}]\n"
        self.write("kiln.toml", "version = 1\npasses = [{ mesh = 'é.gltf' }]\n" + test)
        self.kiln("bake", ".", "-o", "a.kpack")
        self.assertIn("1 passed", self.kiln("test", "--pack", "a.kpack").stdout)

    def test_what_cannot_be_drawn_is_refused_with_its_cause(self):
        self.write(
            "a.frag",
            fragment(
                "layout(binding = 0) uniform sampler2D environment_specular;", "texture(environment_specular, vec2(0))"
            ),
        )
        self.write("cut.hdr", panorama(lambda _: (1, 1, 1))[:-9])
        self.write("sky.hdr", panorama(lambda _: (1, 1, 1)))
        self.write("a.fbx", "Kaydara")
        self.write(
            "basis.gltf", json.dumps(json.loads(self.strip.text()) | {"extensionsRequired": ["KHR_texture_basisu"]})
        )
        self.strip.file["bufferViews"][0]["byteLength"] -= 20
        self.write("cut.gltf", self.strip.text())
        for words, cause in (
            (["basis.gltf"], "basis.gltf: error: it requires KHR_texture_basisu"),
            (["cut.gltf"], "cut.gltf: error: image 0: the picture is damaged or cut short"),
            (["é.gltf", "--environment", "cut.hdr"], "cut.hdr: error: the picture is damaged or cut short"),
            (["a.frag", "--mesh", "gone.glb"], "gone.glb"),
            (["a.frag", "--mesh", "spere"], "did you mean 'sphere'"),
            (["a.frag", "--mesh", "a.fbx"], "a.fbx: error: Kiln reads models from"),
            (["a.frag", "--environment", "sky.hdr"], "is for a samplerCube"),
        ):
            with self.subTest(words):
                self.assertIn(cause, self.kiln("render", *words, "-o", "a.png", "--size", "4x4", code=1).stderr)


if __name__ == "__main__":
    unittest.main()
