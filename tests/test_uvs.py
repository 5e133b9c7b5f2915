"""Authored UVs, node settings and levels of detail, through unwrap, check, bake and render."""

import base64
import json
import math
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import OpenImageIO as oiio

LUXKILN = os.path.abspath(os.environ["LUXKILN"])
QUICK = ["--device=cpu", "--samples=8", "--texel-size=0.1"]
SQUARE = np.array([(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)], float)


def tiles(*heights):
    """A floor tile of 2 x 2 m at each height, side by side."""
    corners = [
        (2 * u + 3 * i, height, 2 * v) for i, height in enumerate(heights) for u, v in SQUARE
    ]
    return np.array(corners, float)


def in_boxes(*boxes):
    """UVs for tiles, each in a box given as left, top, width and height."""
    return np.concatenate([SQUARE * box[2:] + box[:2] for box in boxes])


SOUND = in_boxes((0, 0.25, 0.4, 0.4), (0.55, 0.3, 0.4, 0.4))


class Document:
    def __init__(self):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}

    def add(self, kind, item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def accessor(self, rows):
        rows = np.asarray(rows, "<f4")
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes}
        self.data += rows.tobytes()
        shape = {"count": len(rows), "type": f"VEC{rows.shape[1]}", "componentType": 5126}
        bounds = {"min": rows.min(0).tolist(), "max": rows.max(0).tolist()}
        return self.add("accessors", {"bufferView": self.add("bufferViews", view)} | shape | bounds)

    def primitive(self, positions, material=None, **sets):
        arrays = {"POSITION": positions} | sets
        primitive = {"attributes": {name: self.accessor(rows) for name, rows in arrays.items()}}
        return primitive | ({"material": self.add("materials", material)} if material else {})

    def node(self, *primitives, name="tiles", root=True, **fields):
        if primitives:
            fields["mesh"] = self.add("meshes", {"name": name, "primitives": list(primitives)})
        number = self.add("nodes", {"name": name} | fields)
        if root:
            self.json["scenes"][0]["nodes"].append(number)
        return number

    def text(self):
        uri = "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps(self.json | {"buffers": [{"byteLength": len(self.data), "uri": uri}]})


def authored(uvs, material=None, name="TEXCOORD_1"):
    document = Document()
    sets = {"TEXCOORD_0": in_boxes((0, 0, 9, 9), (0, 0, 9, 9))} | {name: uvs}
    document.node(document.primitive(tiles(0, 1), material, **sets))
    return document


def corner_uvs(path, uv_set, mesh=0):
    raw = path.read_bytes()
    (size,) = struct.unpack_from("<I", raw, 12)
    model, data = json.loads(raw[20 : 20 + size]), raw[28 + size :]

    def values(number, kind):
        accessor = model["accessors"][number]
        view = model["bufferViews"][accessor["bufferView"]]
        return np.frombuffer(data[view["byteOffset"] :][: view["byteLength"]], kind)

    primitive = model["meshes"][mesh]["primitives"][0]
    uvs = values(primitive["attributes"][f"TEXCOORD_{uv_set}"], "<f4").reshape(-1, 2)
    return uvs[values(primitive["indices"], "<u2")]


def read_image(path):
    file = oiio.ImageInput.open(str(path))
    pixels = file.read_image(oiio.FLOAT)
    file.close()
    return pixels[..., :3]


class Case(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def luxkiln(self, *words, status=0):
        done = subprocess.run(
            [LUXKILN, *words], cwd=self.folder, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def on(self, document, command, *words, status=0, settings=None):
        (self.folder / "in.gltf").write_text(document.text())
        (self.folder / "in.luxkiln.json").write_text(json.dumps(settings or {}))
        return self.luxkiln(command, "in.gltf", *QUICK, *words, status=status)

    def bake(self, document, *words, **options):
        """Returns the report, and keeps the manifest and the model's path."""
        done = self.on(document, "bake", "-o=out", "--json", "--sky-intensity=1", *words, **options)
        self.manifest = json.loads((self.folder / "out/bake.json").read_text())
        self.model = self.folder / "out" / self.manifest["model"]
        return json.loads(done.stdout)

    def lux_at(self, x, y, z):
        (self.folder / "points.csv").write_text(f"{x},{y},{z},0,1,0\n")
        row = self.luxkiln("sample", "out", "points.csv").stdout.splitlines()[-1]
        return float(row.split(",")[-1])


class Modes(Case):
    def test_a_sound_set_is_kept_exactly_and_lit(self):
        for name, uv_set in [("TEXCOORD_1", 1), ("_LightMapUV", 1)]:
            report = self.bake(authored(SOUND, name=name))
            self.assertEqual(report["meshes"], {"unwrapped": 0, "repacked": 0, "kept": 1})
            self.assertEqual(report["warnings"], [])
            self.assertEqual(self.manifest["placements"][0]["uv_set"], uv_set)
            np.testing.assert_array_equal(corner_uvs(self.model, uv_set), SOUND.astype("f4"))
            self.assertAlmostEqual(self.lux_at(4, 1, 1), math.pi, delta=0.03)

    def test_a_kept_set_gets_the_texels_that_its_gutters_need(self):
        self.bake(authored(in_boxes((0, 0, 0.48, 0.48), (0.52, 0, 0.48, 0.48))))
        width = self.manifest["placements"][0]["uv_scale"][0] * self.manifest["atlases"][0]["width"]
        self.assertAlmostEqual(0.04 * width, 3, delta=0.01)

    def test_instances_of_any_scale_share_a_kept_mesh(self):
        document = authored(SOUND)
        document.node(mesh=0, translation=[0, 0, 9], scale=[3, 3, 3])
        self.bake(document)
        small, large = (placement["uv_scale"][0] for placement in self.manifest["placements"])
        self.assertAlmostEqual(large / small, 3, delta=0.01)
        self.assertRaises(IndexError, corner_uvs, self.model, 1, mesh=1)

    def test_many_small_instances_do_not_pay_for_an_authored_gutter(self):
        document = authored(in_boxes((0, 0, 0.48, 0.48), (0.52, 0, 0.48, 0.48)))
        for i in range(200):
            document.node(mesh=0, translation=[0, 0, 3 + 3 * i])
        report = self.bake(document, "--texel-size=1")
        self.assertRegex(report["warnings"][0], "unwrapped anew.*gutters are thin")
        self.assertLess(report["atlas_texels"], 201 * 100)

    def test_a_source_that_a_mesh_lacks_is_named(self):
        report = self.bake(authored(SOUND), "--uv-source=3")
        self.assertEqual(report["warnings"], ["mesh 'tiles' has no TEXCOORD_3, so it is unwrapped"])

    def test_a_faulty_set_is_unwrapped_with_the_reason(self):
        report = self.bake(authored(in_boxes((0, 0, 1, 1), (0, 0, 1, 1))))
        self.assertEqual(report["meshes"]["unwrapped"], 1)
        self.assertRegex(report["warnings"][0], "'tiles' is unwrapped anew.*100 % overlaps")
        self.assertEqual(self.manifest["placements"][0]["uv_set"], 2)

    def test_a_damaged_set_is_unwrapped_unless_it_must_be_kept(self):
        document = authored(SOUND)
        document.data = document.data[:-4] + struct.pack("<f", math.nan)
        report = self.bake(document)
        self.assertEqual(report["meshes"]["unwrapped"], 1)
        self.assertRegex(report["warnings"][0], "tiles.*unwrapped anew")
        self.assertAlmostEqual(self.lux_at(4, 1, 1), math.pi, delta=0.03)
        self.on(document, "bake", "--uv-mode=keep", status=1)

    def test_texture_uvs_are_never_taken_unasked(self):
        document = authored(SOUND, {"normalTexture": {"index": 0, "texCoord": 1}})
        self.assertEqual(self.bake(document)["meshes"]["unwrapped"], 1)
        for mode in ("keep", "repack"):
            refusal = self.on(document, "bake", f"--uv-mode={mode}", status=1).stderr
            self.assertIn(f"mesh 'tiles' has no lightmap UVs to {mode}", refusal)
        self.assertEqual(self.bake(document, "--uv-source=1")["meshes"]["kept"], 1)
        refusal = self.on(document, "bake", "--uv-set=1", status=1).stderr
        self.assertIn("a texture reads TEXCOORD_1", refusal)

    def test_a_kept_set_that_must_shrink_says_so(self):
        far_apart = authored(in_boxes((0, 0, 0.4, 0.4), (0.6, 0.6, 0.4, 0.4)))
        report = self.bake(far_apart, "--uv-mode=keep", "--max-atlas-size=32")
        self.assertRegex(report["warnings"][0], "'tiles' keeps .* larger texels")

    def test_overlapping_uvs_cannot_be_kept(self):
        done = self.on(authored(SOUND), "bake", "--uv-mode=keep", "--uv-source=0", status=1)
        self.assertIn("cannot be kept", done.stderr)

    def test_repacking_keeps_seams_and_evens_the_density(self):
        # One flat tile, whose two triangles the author has parted, mirrored and scaled.
        document = Document()
        uvs = np.concatenate([SQUARE[:3] * 7, SQUARE[3:] * (-0.1, 0.1) - 3])
        document.node(document.primitive(tiles(0), TEXCOORD_0=uvs))
        self.assertEqual(self.bake(document)["charts"], 1)
        report = self.bake(document, "--uv-mode=repack", "--uv-source=0")
        self.assertEqual((report["meshes"]["repacked"], report["charts"]), (1, 2))
        size = [self.manifest["atlases"][0][side] for side in ("width", "height")]
        for a, b, c in (corner_uvs(self.model, 1) * size).reshape(2, 3, 2):
            self.assertAlmostEqual(np.linalg.det([b - a, c - a]) / 2, 200, delta=10)

    def test_the_output_set_can_be_chosen(self):
        self.bake(authored(SOUND), "--uv-set=3")
        self.assertEqual(self.manifest["placements"][0]["uv_set"], 3)
        np.testing.assert_array_equal(corner_uvs(self.model, 3), SOUND.astype("f4"))
        self.bake(authored(SOUND), "--uv-set=1", "--uv-mode=unwrap")
        self.assertFalse(np.allclose(corner_uvs(self.model, 1), SOUND))
        self.assertAlmostEqual(self.lux_at(4, 1, 1), math.pi, delta=0.03)


class Check(Case):
    def test_each_fault_is_named(self):
        first = (0, 0, 0.4, 0.4)
        for faults, uvs in [
            ([], SOUND),
            (["missing"], in_boxes(first, (0.9, 0.9, 0, 0))),
            (["out_of_range"], in_boxes(first, (0.9, 0, 0.4, 0.4))),
            (["overlapping"], in_boxes(first, (0.3, 0.3, 0.4, 0.4))),
            (["stretched"], in_boxes(first, (0.8, 0, 0.02, 0.4))),
            (["thin_gutters"], in_boxes(first, (0.42, 0, 0.4, 0.4))),
        ]:
            with self.subTest(faults):
                done = self.on(authored(uvs), "check", "--json", status=len(faults))
                (mesh,) = json.loads(done.stdout)["meshes"]
                self.assertEqual((mesh["faults"], mesh["set"]), (faults, "TEXCOORD_1"))
        self.assertEqual((mesh["width"], mesh["charts"]), (50, 2))
        self.assertAlmostEqual(mesh["gap"], 1, delta=1e-3)

    def faults_of(self, positions, uvs, *words):
        document = Document()
        document.node(document.primitive(positions, TEXCOORD_0=uvs, TEXCOORD_1=uvs))
        done = self.on(document, "check", "--json", *words, status=1)
        return json.loads(done.stdout)["meshes"][0]["faults"]

    def test_two_sides_of_a_sheet_may_not_be_joined(self):
        positions = np.concatenate([tiles(0), tiles(0)[::-1]])
        uvs = np.concatenate([in_boxes((0.5, 0, 0.5, 0.5)), in_boxes((0.5, 0, -0.5, 0.5))[::-1]])
        self.assertEqual(self.faults_of(positions, uvs), ["thin_gutters"])

    def test_an_overlap_of_very_narrow_triangles_is_found(self):
        strips = np.concatenate([(SQUARE + (i, 0)) / (400, 1) for i in range(400)])
        half = np.insert(strips, 1, 0, axis=1)
        positions, uvs = np.concatenate([half, half + (0, 5, 0)]), np.concatenate([strips, strips])
        self.assertEqual(self.faults_of(positions, uvs, "--texel-size=0.3"), ["overlapping"])

    def test_a_resolution_is_judged_as_a_bake_would_fit_it(self):
        # The charts span the square, and 40 texels less two gutters and one to spare are 35.
        document = authored(in_boxes((0, 0, 0.48, 0.48), (0.52, 0, 0.48, 0.48)))
        settings = {"nodes": {"*": {"resolution": 40}}}
        done = self.on(document, "check", "--json", settings=settings, status=1)
        self.assertAlmostEqual(json.loads(done.stdout)["meshes"][0]["gap"], 0.04 * 35, delta=0.01)
        settings = {"nodes": {"*": {"resolution": 8}}, "gutter": 8}
        refusal = self.on(document, "check", settings=settings, status=1).stderr
        self.assertIn("its resolution is 8", refusal)

    def test_lines_name_only_faulty_meshes_and_stay_lines(self):
        document = authored(SOUND)
        document.node(document.primitive(tiles(5)), name="bare\n\x1b[2J")
        done = self.on(document, "check", status=1)
        self.assertEqual(done.stdout, "mesh 1 'bare  [2J': lightmap UVs are missing\n")
        self.assertIn("1 of 2 meshes", done.stderr)


class Unwrap(Case):
    def test_its_model_passes_the_check_and_is_kept_by_a_bake(self):
        document = Document()
        document.node(document.primitive(tiles(0, 1, 2)))
        document.node(document.primitive(tiles(4, 5)), name="more")
        self.on(document, "unwrap", "--picture=atlas.png")
        layout = json.loads((self.folder / "in.unwrapped.layout.json").read_text())
        (atlas,) = layout["atlases"]
        picture = read_image(self.folder / "atlas.png")
        self.assertEqual(picture.shape[:2], (atlas["height"], atlas["width"]))
        self.assertEqual((picture.sum(2) > 0).sum(), 5 * 20 * 20)
        self.assertGreaterEqual(len(np.unique(picture.reshape(-1, 3).round(1), axis=0)), 1 + 5)
        self.luxkiln("check", "in.unwrapped.glb", *QUICK)
        done = self.luxkiln("bake", "in.unwrapped.glb", *QUICK, "--json")
        self.assertEqual(json.loads(done.stdout)["meshes"]["kept"], 2)

    def test_as_baked_gives_the_model_of_the_bake(self):
        self.bake(authored(SOUND), "--uv-mode=unwrap")
        self.on(authored(SOUND), "unwrap", "--uv-mode=unwrap", "--as-baked", "-o=a.glb")
        self.assertEqual((self.folder / "a.glb").read_bytes(), self.model.read_bytes())

    def test_only_a_model_is_replaced_and_never_the_scene(self):
        self.on(authored(SOUND), "unwrap", "-o=in.gltf", status=2)
        self.on(authored(SOUND), "unwrap", "-o=a.glb")
        before = (self.folder / "a.glb").read_bytes()
        done = self.luxkiln("unwrap", "a.glb", "-o=./a.glb", "--uv-mode=unwrap", status=1)
        self.assertIn("is the scene itself", done.stderr)
        self.assertEqual((self.folder / "a.glb").read_bytes(), before)


class Nodes(Case):
    def roles(self):
        return {item["node"]: item["role"] for item in self.manifest["unmapped"]}

    def test_rules_beat_extras_and_both_reach_children(self):
        document = Document()
        document.node(document.primitive(tiles(0)), name="floor")
        probes = {"luxkiln": {"role": "probes"}}
        children = [
            document.node(
                document.primitive(tiles(0)), name=name, root=False, translation=[0, y, 9]
            )
            for y, name in enumerate(["cup", "jug", "bowl"])
        ]
        document.node(name="table", children=children, extras=probes)
        rules = {"j*": {"role": "ignored"}, "bowl": {"role": "lightmap"}, "nobody": {"density": 2}}
        report = self.bake(document, settings={"nodes": rules})
        self.assertEqual(self.roles(), {1: "probes", 2: "ignored"})
        self.assertEqual([p["node"] for p in self.manifest["placements"]], [0, 3])
        self.assertEqual(report["warnings"], ['no node\'s name matches "nobody" in the settings'])
        self.assertAlmostEqual(self.lux_at(1, 2, 10), math.pi, delta=0.03)

    def test_a_density_takes_back_an_earlier_resolution(self):
        document = Document()
        document.node(document.primitive(tiles(0)), extras={"luxkiln": {"resolution": 200}})
        report = self.bake(document, settings={"nodes": {"tiles": {"density": 0.5}}})
        self.assertEqual(report["covered_texels"], 10 * 10)

    def test_each_atlas_names_its_streaming_group(self):
        document = Document()
        for x, z in [(0, 0), (-7, 12)]:
            document.node(document.primitive(tiles(0)), translation=[x, 0, z])
        self.bake(document, "--group-size=5")
        groups = [
            self.manifest["atlases"][p["atlas"]]["group"] for p in self.manifest["placements"]
        ]
        self.assertEqual(groups, [{"x": [0, 5], "z": [0, 5]}, {"x": [-10, -5], "z": [10, 15]}])

    def test_a_slip_in_a_rule_is_named(self):
        settings = {"nodes": {"tiles": {"densty": 2}}}
        done = self.on(authored(SOUND), "bake", settings=settings, status=1)
        self.assertIn(
            'nodes "tiles": unknown setting "densty"; did you mean "density"', done.stderr
        )

    def test_clear_surfaces_are_left_to_probes(self):
        glass = {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.1]}}
        document = Document()
        document.node(document.primitive(tiles(0)), document.primitive(tiles(0) + (0, 0, 9), glass))
        document.node(document.primitive(tiles(0) + (9, 0, 0), glass), name="pane")
        self.assertEqual(self.bake(document)["covered_texels"], 20 * 20)
        self.assertEqual(
            self.manifest["unmapped"],
            [{"node": 1, "role": "probes"}, {"node": 0, "primitive": 1, "role": "probes"}],
        )
        self.assertAlmostEqual(self.lux_at(1, 0, 1), math.pi, delta=0.03)
        report = self.bake(document, settings={"nodes": {"*": {"role": "lightmap"}}})
        self.assertEqual(report["covered_texels"], 3 * 20 * 20)
        self.assertAlmostEqual(self.lux_at(10, 0, 1), math.pi, delta=0.03)


class Levels(Case):
    def check_levels(self, document, *levels):
        """The tiles lie one above the other, so each is dark if one above it is there."""
        self.bake(document)
        atlases = self.manifest["atlases"]
        found = {p["node"]: atlases[p["atlas"]]["lod"] for p in self.manifest["placements"]}
        self.assertEqual([found[node] for node in sorted(found)], list(levels))
        for atlas in atlases:
            light = read_image(self.folder / "out" / atlas["light"]) * self.manifest["scale"]
            np.testing.assert_allclose(light[light > 0], 1, atol=0.01)

    def test_msft_lod(self):
        document = Document()
        lod = {"MSFT_lod": {"ids": [1, 2]}}
        finest = document.node(document.primitive(tiles(0.2)), root=False, extensions=lod)
        document.node(document.primitive(tiles(0.1)), root=False)
        document.node(document.primitive(tiles(0)), root=False)
        document.node(children=[finest], translation=[0, 5, 0])
        self.check_levels(document, 0, 1, 2)
        self.assertAlmostEqual(self.lux_at(1, 5.2, 1), math.pi, delta=0.03)
        self.luxkiln("render", "out", "-o=a.png", "--size=64x64", "--lod=2")
        lod["MSFT_lod"]["ids"] = [1, 0]
        self.assertIn("more than once", self.on(document, "bake", status=1).stderr)

    def test_names_as_exporters_write_them(self):
        for names, levels in [
            (["Rock_LOD0", "Rock_LOD1", "Rock_LOD2"], [0, 1, 2]),
            (["Rock", "Rock_lod1"], [0, 1]),
            (["Rock_LOD0.001", "Rock_LOD3.002"], [0, 3]),
            (["Rock_LOD1", "Rock_LOD2"], [0, 2]),
            (["Rock_LOD2"], [0]),
            (["Rock_LOD12"], [0]),
        ]:
            with self.subTest(names):
                document = Document()
                for i, name in enumerate(names):
                    document.node(document.primitive(tiles(-0.1 * i)), name=name)
                self.check_levels(document, *levels)

    def test_a_level_below_the_finest_and_a_child_of_a_level(self):
        document = Document()
        part = document.node(document.primitive(tiles(0)), name="moss", root=False)
        coarse = document.node(name="Rock_LOD1", root=False, children=[part])
        document.node(document.primitive(tiles(0.1)), name="Rock", children=[coarse])
        self.check_levels(document, 1, 0)

    def test_a_copy_without_levels_is_there_at_all_of_them(self):
        for name, shift in [("Roof.001", (0, 0, 0)), ("Roof", (9, 0, 0))]:
            document = Document()
            document.node(document.primitive(tiles(1)), name="Roof")
            document.node(document.primitive(tiles(1)), name="Roof_LOD1")
            document.node(
                document.primitive(tiles(1) + (9, 0, 0) - shift), name=name, translation=shift
            )
            for level in range(2):
                under = tiles(0.9) * (0.1, 1, 0.1) + (10, 0, 1)
                document.node(document.primitive(under), name=f"Box_LOD{level}")
            self.bake(document)
            light = read_image(self.folder / "out" / self.manifest["atlases"][1]["light"])
            self.assertLess(light[light > 0].min() * self.manifest["scale"], 0.3)

    def test_levels_within_levels(self):
        document = Document()
        for house in range(2):
            doors = [
                document.node(
                    document.primitive(tiles(house + door / 2)), name=f"Door_LOD{door}", root=False
                )
                for door in range(2)
            ]
            document.node(name=f"House_LOD{house}", children=doors)
        self.check_levels(document, 0, 1)
        self.assertEqual([item["node"] for item in self.manifest["unmapped"]], [1, 3])

    def test_a_level_apart_from_its_namesake_is_named(self):
        document = Document()
        for level in range(2):
            rock = document.node(
                document.primitive(tiles(level)), name=f"Rock_LOD{level}", root=False
            )
            document.node(name="group", children=[rock])
        self.assertRegex(self.bake(document)["warnings"][0], "'Rock_LOD1' is baked as an ordinary")

    def test_levels_survive_a_finest_level_that_is_saved_in_parts(self):
        document = Document()
        coarse = document.node(document.primitive(tiles(0.1)), name="Rock_LOD1", root=False)
        document.node(document.primitive(tiles(0, 0, 0)), name="Rock", children=[coarse])
        self.bake(document, "--max-atlas-size=32")
        done = self.luxkiln("bake", self.model, *QUICK, "-o=again")
        atlases = json.loads((self.folder / "again/bake.json").read_text())["atlases"]
        self.assertEqual({atlas["lod"] for atlas in atlases}, {0, 1}, done.stderr)


class Views(Case):
    def test_a_white_model_without_lights_stands_out(self):
        self.on(authored(SOUND), "bake", "-o=out")
        self.luxkiln("render", "out", "-o=a.png", "--size=64x64")
        for path in ("out/preview.png", "a.png"):
            self.assertGreater(np.ptp(read_image(self.folder / path)), 0.25)

    def colors_at_tiles(self, *words):
        view = ["--eye=2.5,20,1", "--target=2.5,0,1", "--fov=8", "--size=200x100"]
        self.luxkiln("render", "out", "-o=a.png", *view, *words)
        picture = read_image(self.folder / "a.png")
        return picture[40:60, 35:55].reshape(-1, 3), picture[40:60, 145:165].reshape(-1, 3)

    def test_density_and_charts(self):
        document = Document()
        document.node(document.primitive(tiles(0)))
        coarse = {"luxkiln": {"density": 0.25}}
        document.node(document.primitive(tiles(0)), translation=[3, 0, 0], extras=coarse)
        self.bake(document)
        usual, coarser = self.colors_at_tiles("--view=density")
        self.assertEqual((usual.mean(0).argmax(), coarser.mean(0).argmax()), (1, 2))
        self.assertGreater(usual[:, 1].std(), 0.03)
        left, right = self.colors_at_tiles("--view=charts")
        self.assertLess(left.std(0).max(), 0.01)
        self.assertGreater(np.abs(left[0] - right[0]).max(), 0.05)
        self.luxkiln("render", "out", "-o=a.png", "--atlas=0")
        self.assertEqual((read_image(self.folder / "a.png").sum(2) > 0).sum(), 20 * 20 + 5 * 5)
        self.assertIn(
            "no atlas 1", self.luxkiln("render", "out", "-o=a.png", "--atlas=1", status=2).stderr
        )
        self.luxkiln("render", "out", "-o=a.png", "--view=uv", status=2)


if __name__ == "__main__":
    unittest.main()
