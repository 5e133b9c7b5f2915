"""Each classic mistake is named, and is not once its advice has been taken."""

import json
import unittest

import numpy as np
from support.box_scenes import SLANTING, TOP, UP, Scene, box, flipped, floor
from test_uvs import Case

ROOM = box((-2, 0, -2), (2, 3, 2))
CRATE = box((0.5, 0, 0.5), (1.5, 1, 1.5))
HOUSE = box((-5, 0, -5), (5, 6, 5))
SKY = {"sky": {"intensity": 1}}
COARSE = ["--json", "--texel-size=0.25", "--threads=1"]
TWO_SIDED = {"doubleSided": True}


def room(lamp=(0, 2, 0), **shapes):
    return Scene(Room=flipped(ROOM), **shapes).light("Lamp", "point", lamp)


class Mistakes(Case):
    def warnings(self, scene, settings=None):
        done = self.on(scene, "bake", "-o=out", *COARSE, settings=settings)
        return json.loads(done.stdout)["warnings"]

    def expect(self, scene, *patterns, settings=None):
        warnings = self.warnings(scene, settings)
        self.assertEqual(len(warnings), len(patterns), warnings)
        for warning, pattern in zip(warnings, patterns, strict=True):
            self.assertRegex(warning, pattern)

    def lay_out(self, scene, *flags, settings=None, status=0):
        (self.folder / "in.gltf").write_text(scene.text())
        (self.folder / "in.luxkiln.json").write_text(json.dumps(settings or {}))
        done = self.luxkiln("unwrap", "in.gltf", "--json", "--threads=1", *flags, status=status)
        return done.stderr if status else json.loads(done.stdout)


class Sizes(Mistakes):
    def test_centimetres_and_millimetres(self):
        for factor, unit in (100, "centimetres"), (1000, "millimetres"):
            scene = Scene(Room=flipped(ROOM) * factor, Crate=CRATE * factor)
            (warning,) = self.lay_out(scene)["warnings"]
            advice = f"'Room' is {3 * factor} m tall; if the scene is in {unit}, set --scale"
            self.assertIn(f"{advice} {1 / factor};", warning)
        self.assertIn("--scale 0.001", self.lay_out(scene, "--texel-size=0.01", status=1))

    def test_a_wide_room_and_one_with_a_small_thing(self):
        vase = Scene(Room=flipped(ROOM) * 100, Vase=CRATE * 25)
        for scene in vase, Scene(Room=flipped(ROOM) * (4000, 1000, 4000)):
            self.assertIn("m tall", self.lay_out(scene)["warnings"][0])

    def test_towers_and_mountains_may_be_tall(self):
        cars = {f"Car{i}": CRATE + (20 + 2 * i, 0, 0) for i in range(2)}
        self.assertEqual(self.lay_out(Scene(Tower=HOUSE * (1, 20, 1), **cars))["warnings"], [])
        slope = floor(500) + floor(500)[:, :1] * (0, 0.3, 0)
        self.assertEqual(self.lay_out(Scene(Slope=slope))["warnings"], [])

    def test_a_dome_is_vast_and_not_in_another_unit(self):
        scene = Scene(Hall=HOUSE * 3, Dome=flipped(box((-500,) * 3, (500,) * 3)))
        (warning,) = self.lay_out(scene)["warnings"]
        self.assertRegex(warning, "'Dome' has .* density")

    def test_a_vast_ground_leaves_the_house_its_texels(self):
        alone = self.lay_out(Scene(House=HOUSE))["texel_size"]
        tiles = {f"Ground{x}{z}": floor(500, x, z) for x in (-500, 500) for z in (-500, 500)}
        for ground in {"Ground": floor(1000)}, tiles:
            report = self.lay_out(Scene(House=HOUSE, **ground))
            self.assertEqual(report["texel_size"], alone)
            self.assertLess(report["atlas_texels"], 4e6)
            (warning,) = report["warnings"]
            self.assertRegex(warning, r"'Ground.* 99\.9 % .* gets a density of 0\.0")

    def test_a_ground_with_settings_of_its_own(self):
        scene = Scene(House=HOUSE, Ground=floor(1000))
        alone = self.lay_out(Scene(House=HOUSE))["texel_size"]
        for own in {"density": 0.02}, {"resolution": 256}, {"role": "probes"}:
            report = self.lay_out(scene, settings={"nodes": {"Ground": own}})
            self.assertEqual((report["texel_size"], report["warnings"]), (alone, []))
        self.assertEqual(self.lay_out(scene, "--texel-size=8")["warnings"], [])
        (warning,) = self.lay_out(scene, "--texel-size=1")["warnings"]
        self.assertRegex(warning, "'Ground' .* eats the atlas; set its density")


class Winding(Mistakes):
    def test_a_solid_that_is_inside_out(self):
        self.expect(room(Crate=flipped(CRATE)), "'Crate' has faces that are inside out")
        outdoors = Scene(Ground=floor(3)).shape("Crate", flipped(CRATE), TWO_SIDED)
        self.expect(outdoors, "'Crate' .* inside out", settings=SKY)
        self.expect(room().shape("Mirrored", CRATE, scale=[-1, 1, 1]))

    def test_one_flipped_face(self):
        for face in slice(0, 6), TOP:
            crate = CRATE.copy()
            crate[face] = flipped(CRATE[face])
            self.expect(room(Crate=crate), "'Crate' .* inside out")

    def test_a_floor_that_is_upside_down(self):
        self.expect(Scene(Floor=flipped(floor(3)), Crate=CRATE), "'Floor' .* inside", settings=SKY)
        self.expect(Scene(Floor=np.vstack([floor(3), flipped(floor(3))])), settings=SKY)

    def test_a_picture_that_faces_its_wall(self):
        picture = box((-1, 1, -2), (1, 2, -1.98))[30:]
        self.expect(room(Picture=flipped(picture)), "'Picture' .* inside out")
        self.expect(room(Picture=picture))

    def test_a_label_under_a_chair(self):
        self.expect(Scene(Seat=CRATE, Label=flipped(floor(0.2, 1, 1)) - (0, 0.01, 0)), settings=SKY)

    def test_layers_of_leaves(self):
        leaves = np.vstack([floor(0.5) + (0, 0.02 + 0.02 * i, 0) for i in range(4)])
        self.expect(room(Plant=leaves))

    def test_furniture_in_the_mesh_of_its_room(self):
        cupboard = box((-2.1, -0.1, -2.1), (-1, 2.5, 2.1))
        scene = Scene(Room=np.vstack([flipped(ROOM), cupboard])).light("Lamp", "point", (0, 2, 0))
        self.expect(scene, settings=SKY)

    def test_many_culprits_are_counted(self):
        crates = {f"Crate{i}": flipped(CRATE) + (1.5 * i - 5, 0, 0) for i in range(5)}
        scene = Scene(Ground=floor(6), **crates)
        self.expect(scene, "Crate0", "Crate1", "Crate2", "5 meshes in all", settings=SKY)


class Lamps(Mistakes):
    def test_inside_a_solid_or_behind_a_wall(self):
        self.expect(room((1, 0.5, 1), Crate=CRATE), "'Lamp' is inside node 'Crate'", "black")
        self.expect(room((2.05, 1, 0)), "'Lamp' is behind node 'Room'", "black")
        outward = Scene().shape("Room", ROOM, TWO_SIDED).light("Lamp", "point", (0, 2, 0))
        self.expect(outward, "'Lamp' is inside node 'Room'.* flip", "black")

    def test_shades(self):
        inner, outer = (box((-r, 2 - r, -r), (r, 2 + r, r)) for r in (0.1, 0.12))
        scene = room(Shade=np.vstack([flipped(inner), outer]))
        self.expect(scene, "'Lamp' is shut in by node 'Shade'.* no_shadow")
        self.expect(scene, settings={"nodes": {"Shade": {"no_shadow": True}}})
        self.expect(room(Shade=np.delete(outer, np.s_[12:24], 0)))
        glass = {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.2]}}
        self.expect(room().shape("Globe", outer, glass))

    def test_a_spot_close_to_a_wall(self):
        self.expect(Scene(Room=flipped(ROOM)).light("Spot", "spot", (0, 0.2, 0), spot={}))


class Darkness(Mistakes):
    def test_a_sky_dome(self):
        scene = Scene(Ground=floor(3), Crate=CRATE, Dome=flipped(box((-11,) * 3, (11,) * 3)))
        self.expect(scene, "'Dome' .* blocks the sky", "black", settings=SKY)
        scene.light("Sun", "directional", rotation=SLANTING)
        self.expect(scene, "'Dome' .* blocks the sun.*ignored.*no_shadow", "black")
        for remedy in {"role": "ignored"}, {"role": "probes", "no_shadow": True}:
            self.expect(scene, settings={"nodes": {"Dome": remedy}})

    def test_a_sky_box_of_six_meshes(self):
        sides = flipped(box((-100,) * 3, (100,) * 3)).reshape(6, 6, 3)
        scene = Scene(House=HOUSE, **{f"Sky{i}": side for i, side in enumerate(sides)})
        self.assertEqual(self.lay_out(scene)["warnings"], [])
        done = self.on(scene, "bake", *COARSE, "--texel-size=4", settings=SKY)
        self.assertRegex(done.stderr, r"'Sky\d' covers the whole scene")

    def test_a_tower_is_no_dome(self):
        cars = {f"Car{x}": CRATE + (x, 0, 0) for x in (-20, 20)}
        scene = Scene(Tower=HOUSE * (3, 8, 3), **cars)
        done = self.on(scene, "bake", *COARSE, "--texel-size=1", settings=SKY)
        self.assertEqual(json.loads(done.stdout)["warnings"], [])

    def test_the_cause_of_a_black_bake(self):
        for light, cause in [
            ({"kind": "directional", "rotation": UP}, "shines from below"),
            ({"kind": "point", "at": (0, 5, 0), "range": 2}, "raise its range"),
            ({"kind": "spot", "at": (0, 5, 0), "rotation": UP, "spot": {}}, "points elsewhere"),
        ]:
            self.expect(
                Scene(Floor=floor(2)).light("Key", **light), f"black: light 'Key' .*{cause}"
            )

    def test_a_room_without_windows(self):
        walls = np.vstack([flipped(ROOM), box((-2.5, -0.5, -2.5), (2.5, 3.5, 2.5))])
        scene = Scene(Walls=walls, Crate=CRATE)
        self.expect(scene, "1 of 2 .* 'Crate': node 'Walls' blocks the sky", settings=SKY)
        shell = Scene(Room=flipped(ROOM), Crate=CRATE)
        self.expect(shell, "black: node 'Room' blocks the sky", settings=SKY)


if __name__ == "__main__":
    unittest.main()
