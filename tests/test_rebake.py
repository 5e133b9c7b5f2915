"""A bake's own model, baked again, gives the same light and stays the same model."""

import json
import struct
import unittest

import numpy as np
import OpenImageIO as oiio
from support.box_scenes import SLANTING, Scene, box, floor
from test_uvs import SOUND, Case, in_boxes, tiles

CRATE = box((0, 0, 0), (1, 1, 1))
POINTS = [(x + 0.5, 0, z + 0.5, 0, 1, 0) for x in range(-4, 4) for z in (-1, 1)]
POINTS += [(x, 1, 0.5, 0, 1, 0) for x in (-2.5, 0.5, 2.5)] + [(1, 0.5, -3, 0, 1, 0)]


def yard():
    """A wide floor, instances with hidden faces, levels of detail and a kept set."""
    scene = Scene(Floor=np.vstack([floor(1, x, z) for x in (-3, -1, 1, 3) for z in (-3, -1, 1, 3)]))
    scene.shape("Crate", CRATE)
    scene.node(name="Copy", mesh=1, translation=[2, 0, 0])
    scene.node(name="Small", mesh=1, translation=[2, 0, 3], scale=[0.3] * 3)
    scene.shape("Rock_LOD0", CRATE - (3, 0, 0)).shape("Rock_LOD1", CRATE * 0.9 - (3, 0, 0))
    sets = {"TEXCOORD_0": in_boxes((0, 0, 1, 1), (0, 0, 1, 1)), "TEXCOORD_1": SOUND}
    scene.node(scene.primitive(tiles(0.5, 0.5) * (0.8, 1, 0.8) - (0, 0, 4), **sets), name="Kept")
    return scene.light("Sun", "directional", rotation=SLANTING, intensity=3)


class Again(Case):
    flags = ("--samples=8",)
    tolerance = 1e-3

    def bake_file(self, path, folder, *flags):
        """The model's path, the readings, and what must not change."""
        fixed = ["--device=cpu", "--threads=1", "--json", *self.flags]
        report = json.loads(self.luxkiln("bake", path, "-o", folder, *fixed, *flags).stdout)
        model = f"{folder}/" + json.loads((self.folder / folder / "bake.json").read_text())["model"]
        raw = (self.folder / model).read_bytes()
        document = json.loads(raw[20 : 20 + struct.unpack_from("<I", raw, 12)[0]])
        np.savetxt(self.folder / "points.csv", POINTS, delimiter=",")
        rows = self.luxkiln("sample", folder, "points.csv").stdout.splitlines()
        primitives = [part for mesh in document["meshes"] for part in mesh["primitives"]]
        facts = {
            "attributes": [sorted(part["attributes"]) for part in primitives],
            "nodes": len(document["nodes"]),
            "texel_size": report["texel_size"],
            "kept": report["meshes"]["kept"],
        }
        return model, np.loadtxt(rows, delimiter=",")[:, 6:], facts, report["warnings"]

    def assert_same_again(self, scene, settings, most_warnings=0):
        (self.folder / "in.gltf").write_text(scene.text())
        (self.folder / "settings.json").write_text(json.dumps(settings | {"texel_size": 0.25}))
        given = "--settings=settings.json"
        model, first, facts, warnings = self.bake_file("in.gltf", "first", given)
        self.assertEqual(warnings, [])
        self.assertGreater(first.min(), 0)
        # The last one goes into the folder that it is read from.
        for folder, flags in ("second", [given]), ("third", []), ("third", []):
            with self.subTest(folder=folder, flags=flags):
                model, again, facts_again, warnings = self.bake_file(model, folder, *flags)
                np.testing.assert_allclose(again, first, rtol=self.tolerance)
                self.assertEqual(facts_again, facts)
                self.assertLessEqual(len(warnings), most_warnings, warnings)

    def test_under_a_sky_image(self):
        sky = np.ones((8, 16, 3), "f4")
        sky[:, :8] = 1.5, 1, 0.5
        oiio.ImageBuf(sky).write(str(self.folder / "sky.exr"))
        self.assert_same_again(
            yard(), {"sky": {"image": "sky.exr", "intensity": 2, "rotation": 70}}
        )

    def test_a_vast_ground_keeps_the_texels_that_it_was_given(self):
        self.bake(Scene(Ground=floor(500), Crate=CRATE), "--texel-size=10", "--threads=1")
        again = self.luxkiln("bake", self.model, "-o=again", "--samples=1", "--threads=1", "--json")
        report = json.loads(again.stdout)
        self.assertEqual(report["atlases"][0]["width"], self.manifest["atlases"][0]["width"])

    def test_a_sky_that_only_stood_in_for_lights_is_not_kept(self):
        self.on(Scene(Floor=floor(2)), "bake", "-o=first")
        (model,) = (self.folder / "first").glob("*.glb")
        lights = {"new_lights": {"Sun": {"type": "sun", "intensity": 1}}}
        (self.folder / "sun.json").write_text(json.dumps(lights))
        self.luxkiln("bake", model, "-o=out", "--settings=sun.json", "--samples=1", "--device=cpu")
        self.assertAlmostEqual(self.lux_at(0.3, 0, 0.2), 1, delta=0.01)

    def test_a_model_that_has_left_its_folder(self):
        self.bake(Scene(Floor=floor(100)), "--scale=0.01", "--threads=1")
        self.model.rename(self.folder / "moved.glb")
        flags = ["--scale=0.01", "--texel-size=0.1", "--samples=1", "--threads=1", "--json"]
        report = json.loads(self.luxkiln("bake", "moved.glb", *flags).stdout)
        self.assertEqual(report["atlases"][0]["width"], self.manifest["atlases"][0]["width"])
        self.assertRegex("".join(report["warnings"]), "not applied to it again.*whose sky")

    def test_a_scale_that_was_forgotten_at_first(self):
        self.bake(Scene(Floor=floor(100)), "--texel-size=10", "--threads=1")
        flags = ["--scale=0.01", "--texel-size=0.1", "--samples=1", "--threads=1", "--json"]
        report = json.loads(self.luxkiln("bake", self.model, "-o=again", *flags).stdout)
        self.assertEqual(report["atlases"][0]["width"], self.manifest["atlases"][0]["width"])

    def test_a_split_mesh(self):
        # Its parts are packed anew, so the noise differs.
        self.flags, self.tolerance = ("--samples=256", "--max-atlas-size=32"), 0.01
        self.assert_same_again(yard(), {"sky": {"intensity": 2}})

    def test_with_settings_for_lights_materials_and_nodes(self):
        settings = {
            "sky": {"color": [0.2, 0.3, 0.5]},
            "light_factor": 2,
            "lights": {"Sun": {"factor": 1.5, "angle": 5}},
            "new_lights": {"Fill": {"position": [0, 3, 2], "intensity": 9}},
            "materials": {"*": {"albedo": [0.8, 0.3, 0.1]}},
            "nodes": {"Copy": {"no_shadow": True}, "Rock*": {"density": 2}},
        }
        self.assert_same_again(yard(), settings)

    def test_an_engine_s_units_are_not_applied_twice(self):
        lamp = {"position": [0, 200, 300], "intensity": 900}
        settings = {"engine": "unreal", "sky": {"intensity": 2}, "new_lights": {"Fill": lamp}}
        self.assert_same_again(yard(), settings, most_warnings=1)

    def test_a_scale_is_not_applied_twice(self):
        scene = yard()
        roots, scene.json["scenes"][0]["nodes"] = scene.json["scenes"][0]["nodes"], []
        scene.node(name="Centimetres", children=roots, scale=[100] * 3)
        self.assert_same_again(scene, {"scale": 0.01, "sky": {"intensity": 2}}, most_warnings=1)


if __name__ == "__main__":
    unittest.main()
