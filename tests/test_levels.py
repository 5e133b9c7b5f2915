"""Scenes of several files, and terrains. LUXKILN holds the program's path."""

import json
import math
import resource
import unittest

import numpy as np
from support.awkward_model import write_awkward_model
from support.foreign_models import SceneCase, floor_corners, obj_quads, rigged_fbx, write_image
from validator.test_validator import errors_in

PUNCTUAL = "KHR_lights_punctual"
FLOOR = obj_quads(("Floor", floor_corners(4)))


def moved(x, y, z):
    return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1]


def lamp_model(position, **light):
    return {
        "asset": {"version": "2.0"},
        "extensionsUsed": [PUNCTUAL],
        "extensions": {PUNCTUAL: {"lights": [{"type": "point", "intensity": 5} | light]}},
        "nodes": [{"translation": position, "extensions": {PUNCTUAL: {"light": 0}}}],
    }


def nothing_but(model, value, lists):
    """The value with each index replaced by what it stands for, by its key."""
    if isinstance(value, list):
        return [nothing_but(model, item, lists) for item in value]
    if not isinstance(value, dict):
        return value
    resolved = {}
    for key, member in value.items():
        if key == "bufferView":
            resolved[key] = model.view(member)
        elif key == "attributes":
            resolved[key] = {
                name: model.json["accessors"][at]["count"] for name, at in member.items()
            }
        elif key in lists and isinstance(member, int):
            resolved[key] = nothing_but(model, model.json[lists[key]][member], lists)
        else:
            resolved[key] = nothing_but(model, member, lists)
    return resolved


class Levels(SceneCase):
    def test_several_files_make_one_scene(self):
        lamps = [self.write(f"{x}.gltf", lamp_model([x, 2, 0], intensity=5 * x)) for x in (0, 1)]
        self.write("1.luxkiln.json", {})
        scene = [self.write("floor.obj", FLOOR), *lamps]
        self.bake(*scene)
        self.assert_lamp((1, 2, 0), 5, (0, 0, 0), (2, 0, 1))
        self.assertIn("1.luxkiln.json is not read", self.luxkiln("check", *scene, status=1).stderr)

    def test_matrices_are_in_the_engines_space(self):
        """The lamp is at (1, 2, 0.5) in its file, and is turned a quarter about the engine's up."""
        self.write("lamp.gltf", lamp_model([1, 2, 0.5]))
        self.write("floor.obj", FLOOR)
        floor = {"file": "floor.obj", "scale": 1, "axes": "y_up"}
        x_to_y = [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0]
        z_to_x = [0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0]
        cases = {
            # In the engine it is at (100, 50, 200), then (-50, 100, 200), then (-20, 160, 250).
            "unreal": ([*x_to_y, 30, 60, 50, 1], (-0.2, 2.5, 1.6)),
            # (1, -0.5, 2), then (0.5, 1, 2), then (0.8, 1.6, 2.5).
            "blender": ([*x_to_y, 0.3, 0.6, 0.5, 1], (0.8, 2.5, -1.6)),
            # (-1, 2, 0.5), then (0.5, 2, 1), then (0.8, 2.6, 1.5).
            "unity": ([*z_to_x, 0.3, 0.6, 0.5, 1], (-0.8, 2.6, 1.5)),
        }
        for engine, (matrix, position) in cases.items():
            with self.subTest(engine):
                models = [floor, {"file": "lamp.gltf", "matrix": matrix}]
                self.bake(self.write("level.json", {"engine": engine, "models": models}))
                points = np.array([(0, 0, 0), (1, 0, 1), (-1, 0, 0.5)])
                ways = position - points
                shape = self.lux(*points)[:, 0] * np.linalg.norm(ways, axis=1) ** 3
                np.testing.assert_allclose(shape / shape[0], 1, rtol=0.01)

    def test_ids_lead_to_placements_and_uses_share_a_mesh(self):
        self.write("kit/floor.obj", FLOOR)
        ids = ["{7F3A-01}", "Tür / 2", 2**60 + 1]
        sheared = [1, 0, 0, 0, 0, 1, 0, 0, 0.3, 0, 1, 0, 40, 0, 0, 1]
        matrices = [moved(0, 0, 0), moved(20, 0, 0), sheared]
        models = [
            {"file": "floor.obj", "id": i, "matrix": m} for i, m in zip(ids, matrices, strict=True)
        ]
        level = self.write("kit/town.luxkiln.json", {"models": models})
        self.unwrap(level, "--settings", f"./{level}")
        mapped = [placement["node"] for placement in self.manifest["placements"]]
        roots = self.model.json["scenes"][0]["nodes"]
        found = {
            self.model.json["nodes"][root]["name"]: len(set(self.model.below(root)) & set(mapped))
            for root in roots
        }
        self.assertEqual((found, len(mapped)), ({str(i): 1 for i in ids}, 3))
        self.assertEqual(len(self.model.json["meshes"]), 1)
        self.luxkiln("unwrap", level)
        self.assertTrue((self.folder / "town.unwrapped.glb").exists())

    def test_a_merged_model_keeps_all_that_its_indices_stand_for(self):
        write_awkward_model(self.folder)
        (self.folder / "copy").mkdir()
        write_awkward_model(self.folder / "copy")
        files = ["awkward.gltf", "copy/awkward.gltf", "copy/awkward.gltf"]
        models = [{"file": file, "matrix": moved(0, 0, 50 * i)} for i, file in enumerate(files)]
        self.assertIn(
            "ACME_physics is left out", self.unwrap(self.write("a.json", {"models": models}))
        )
        document = self.model.json
        self.assertNotIn("ACME", json.dumps(document))
        lists = {"mesh": "meshes", "material": "materials", "index": "textures", "source": "images"}
        lists |= dict.fromkeys(("POSITION", "indices", "input", "output"), "accessors")
        looks = []
        for use, root in enumerate(document["scenes"][0]["nodes"]):
            own = {document["nodes"][node].get("name"): node for node in self.model.below(root)}
            animation, actor = document["animations"][use], document["nodes"][own["actor"]]
            self.assertEqual(animation["channels"][0]["target"]["node"], own["moving"])
            self.assertEqual(document["skins"][actor["skin"]]["joints"], [own["joint"]])
            parts = [animation["samplers"], {"mesh": actor["mesh"]}, {"material": min(use, 1)}]
            looks.append(nothing_but(self.model, parts, lists))
            self.assertEqual(document["textures"][min(use, 1)]["source"], 0)
        self.assertEqual(looks[1:], looks[:1] * 2)
        self.assertEqual(document["asset"]["copyright"], "nobody")

    def test_a_level_of_every_kind_of_file_is_valid(self):
        write_awkward_model(self.folder)
        write_image(self.folder / "hills.png", hills(9), np.uint16)
        files = [self.write("a.obj", FLOOR), self.write("a.fbx", rigged_fbx()), "awkward.gltf"]
        models = [{"file": file, "matrix": moved(0, 0, 50 * i)} for i, file in enumerate(files * 2)]
        land = {"height_map": "hills.png", "height": 9, "color_map": "wall paint.png"}
        self.unwrap(self.write("a.json", {"models": models, "terrains": [land]}))
        self.assertEqual(errors_in(self.folder / "out.glb"), [])

    def test_equal_images_are_stored_once_and_others_stay_apart(self):
        for name, value in (("a", 10), ("b", 200)):
            write_image(self.folder / f"{name}.png", np.full((2, 2, 3), value))
            self.write(f"{name}.mtl", f"newmtl Floor\nmap_Kd {name}.png\n")
        floors = [obj_quads(("Floor", floor_corners(1)), library=f"{name}.mtl") for name in "abb"]
        self.unwrap(*(self.write(f"{i}.obj", floor) for i, floor in enumerate(floors)))
        images = [self.model.json["images"][t["source"]] for t in self.model.json["textures"]]
        files = [(self.folder / f"{name}.png").read_bytes() for name in "abb"]
        self.assertEqual([self.model.view(image["bufferView"]) for image in images], files)
        self.assertEqual(self.model.binary.count(files[1]), 1)

    def test_pointers_and_variants_are_renumbered(self):
        path = write_awkward_model(self.folder)
        document = json.loads(path.read_text())
        variants, pointer = "KHR_materials_variants", "KHR_animation_pointer"
        document["extensionsUsed"] += [variants, pointer]
        document["extensions"][variants] = {"variants": [{"name": "wet"}]}
        mappings = {"mappings": [{"material": 0, "variants": [0]}]}
        document["meshes"][3]["primitives"][0]["extensions"] = {variants: mappings}
        target = {
            "path": "pointer",
            "extensions": {pointer: {"pointer": "/materials/0/emissiveFactor"}},
        }
        document["animations"][0]["channels"].append({"sampler": 0, "target": target})
        self.unwrap(self.write("a.gltf", document), self.write("b.gltf", document))
        merged = self.model.json
        target = merged["animations"][1]["channels"][1]["target"]
        self.assertEqual(target["extensions"][pointer]["pointer"], "/materials/1/emissiveFactor")
        second = merged["meshes"][7]["primitives"][0]["extensions"][variants]
        self.assertEqual(second["mappings"], [{"material": 1, "variants": [1]}])

    def test_scale_and_axes_convert_a_gltf_file_with_its_ranges(self):
        document = json.loads(write_awkward_model(self.folder).read_text())
        lamp = lamp_model([0, 0, 300], range=500, extras={"luxkiln": {"radius": 10}})
        document["extensionsUsed"].append(PUNCTUAL)
        document["extensions"] |= lamp["extensions"]
        self.unwrap(self.write("a.gltf", document), "--scale", 0.01, "--axes", "z_up")
        converted = self.model.json
        light = converted["extensions"][PUNCTUAL]["lights"][0]
        self.assertEqual((light["range"], light["extras"]["luxkiln"]["radius"]), (5, 0.1))
        (root,) = converted["scenes"][0]["nodes"]
        np.testing.assert_allclose(converted["nodes"][root]["scale"], 0.01, rtol=1e-12)
        half = math.sqrt(0.5)
        np.testing.assert_allclose(
            converted["nodes"][root]["rotation"], (-half, 0, 0, half), atol=1e-12
        )
        self.assertIn("ACME_physics", converted["extensions"])

    def test_a_bakes_own_model_is_not_converted_twice(self):
        settings = self.write("level.json", {"scale": 0.5, "models": [{"file": "floor.obj"}]})
        self.write("floor.obj", FLOOR)
        self.bake(settings)
        nodes = self.model.json["nodes"]
        self.assertIn("not applied", self.bake(f"out/{self.manifest['model']}", settings))
        self.assertEqual(self.model.json["nodes"], nodes)

    def test_no_input_is_replaced(self):
        self.unwrap(self.write("floor.obj", FLOOR))
        before = (self.folder / "out.glb").read_bytes()
        level = self.write("level.json", {"models": [{"file": "out.glb"}]})
        self.luxkiln("unwrap", "floor.obj", level, "-o", "out.glb", status=1)
        self.assertEqual((self.folder / "out.glb").read_bytes(), before)

    def test_faults_are_named(self):
        self.write("floor.obj", FLOOR)
        rows = np.array(moved(1, 2, 3)).reshape(4, 4).T.ravel().tolist()
        for model, words in [
            ({"matrix": rows, "id": "hut"}, ["'hut'", "column by column"]),
            ({"matrix": [1, 0, 0, 0] * 3 + [0, 0, 0, 1]}, ["models[0]", "floor.obj", "flattens"]),
            ({"file": "none.glb"}, ["none.glb"]),
        ]:
            self.refuse([self.write("a.json", {"models": [{"file": "floor.obj"} | model]})], *words)
        self.refuse([self.write("a.json", {})], "no model")
        # Once merged, this index would be that of the floor's mesh.
        stray = self.write("stray.gltf", {"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}]})
        self.refuse([stray, "floor.obj"], "stray.gltf", "nodes[0]", "out of range")

    def test_repeats_are_warned_of_and_a_flat_matrix_is_taken(self):
        flat = {"file": self.write("a.obj", FLOOR), "id": 7, "matrix": moved(20, 0, 0)}
        flat["matrix"][5] = 0
        self.write("a.luxkiln.json", {"models": [flat, {"file": "a.obj", "id": "7"}]})
        warnings = self.unwrap("a.obj")
        self.assertIn("placed both", warnings)
        self.assertIn("the id '7'", warnings)
        self.assertEqual(len(self.manifest["placements"]), 3)

    def test_many_placements_load_in_linear_time(self):
        self.write("lamp.gltf", lamp_model([0, 1, 0]))

        def seconds(count):
            # The last one is missing, so nothing but loading is done.
            models = [{"file": "lamp.gltf", "matrix": moved(i, 0, 0)} for i in range(count)]
            level = self.write("a.json", {"models": [*models, {"file": "end.glb"}]})
            start = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
            self.refuse([level], "end.glb")
            return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - start

        self.assertLess(seconds(20000), 30 * seconds(2000) + 0.3)


def hills(side):
    z, x = np.mgrid[:side, :side]
    return np.round(30000 + 9000 * np.sin(x / 11) + 7000 * np.cos(z / 7 + x / 23)).astype("<u2")


class Terrains(SceneCase):
    def level(self, engine="gltf", **terrain):
        return self.write("level.json", {"engine": engine, "terrains": [{"height": 10} | terrain]})

    def unwrapped(self, **terrain):
        self.unwrap(self.level(id="land", **terrain))
        return (self.folder / "out.glb").read_bytes()

    def write_tiles(self, name, whole, side, stride, dtype=np.uint16):
        for y, x in np.ndindex(2, 2):
            tile = whole[y * stride :, x * stride :][:side, :side]
            write_image(self.folder / f"{name}_x{x}_y{y}.png", tile, dtype)
        return f"{name}_x0_y0.png"

    def test_a_slope_has_its_heights_and_the_suns_cosine(self):
        z, x = np.mgrid[:9, :17]
        write_image(self.folder / "ramp.png", 3000 * x + 1000 * z, np.uint16)
        sun = self.write("sun.json", {"new_lights": {"Sun": {"type": "sun", "intensity": 10}}})
        level = self.level(height_map="ramp.png", height=6.5535, spacing=0.5, position=[10, 1, 20])
        self.bake(level, sun, texel_size=0.25)
        normal = np.array((-0.6, 1, -0.2))
        lux = self.lux((17, 1 + 4.2 + 0.2, 21), (11, 1 + 0.6 + 0.6, 23), normal=normal)
        np.testing.assert_allclose(lux, 10 / np.linalg.norm(normal), rtol=0.01)

    def test_a_terrain_lies_along_the_engines_axes(self):
        write_image(self.folder / "flat.png", np.full((3, 5), 65535), np.uint16)
        self.bake(
            self.level(
                "unreal", height_map="flat.png", height=50, spacing=100, position=[100, 200, 300]
            )
        )
        np.testing.assert_allclose(self.lux((4.9, 3.5, 3.9), (1.1, 3.5, 2.1)), math.pi, rtol=0.01)
        self.bake(self.level("unity", height_map="flat.png", height=1, position=[1, 0, 2]))
        np.testing.assert_allclose(self.lux((-4.9, 1, 3.9), (-1.1, 1, 2.1)), math.pi, rtol=0.01)

    def test_every_way_to_store_a_map_gives_the_same_model(self):
        for side, tile, stride in [(33, 17, 16), (32, 16, 16), (31, 16, 15), (30, 15, 15)]:
            with self.subTest(side):
                heights = hills(side)
                write_image(self.folder / "whole.png", heights, np.uint16)
                whole = self.unwrapped(height_map="whole.png")
                self.assertTrue(
                    whole == self.unwrapped(height_map=self.write_tiles("a", heights, tile, stride))
                )
        self.assertTrue(whole == self.unwrapped(height_map=self.write("a.r16", heights.tobytes())))
        other = self.write("a.raw", heights[::-1].astype(">u2").tobytes())
        self.assertTrue(whole == self.unwrapped(height_map=other, big_endian=True, flip_rows=True))
        self.assertIn("big_endian", self.unwrap(self.level(height_map=other)))

    def test_tiles_may_be_counted_from_the_bottom_and_must_meet(self):
        write_image(self.folder / "whole.png", hills(33), np.uint16)
        whole, tiles = (
            self.unwrapped(height_map="whole.png"),
            self.write_tiles("a", hills(33), 17, 16),
        )
        for x in range(2):
            top, bottom = (self.folder / f"a_x{x}_y{y}.png" for y in range(2))
            contents = top.read_bytes()
            bottom.replace(top)
            bottom.write_bytes(contents)
        self.assertTrue(whole == self.unwrapped(height_map=tiles))
        self.assertIn("read alone", self.unwrap(self.level(height_map="a_x1_y1.png")))
        both = [{"height_map": name, "height": 1} for name in ("a_x1_y0.png", tiles)]
        self.refuse([self.write("b.json", {"terrains": both})], "do not list a_x1_y0.png")
        write_image(self.folder / "a_x1_y1.png", np.zeros((17, 17)), np.uint16)
        self.assertIn("do not meet", self.unwrap(self.level(height_map=tiles)))
        self.write("a_x3_y0.png", "")
        self.refuse([self.level(height_map=tiles)], "a_x2_y0.png")

    def test_chunks_meet_without_a_step_in_shape_or_light(self):
        write_image(self.folder / "hills.png", hills(80)[:20], np.uint16)
        sun = {"Sun": {"type": "sun", "intensity": 10, "direction": [0.5, -1, 0.2]}}
        self.bake(
            self.level(height_map="hills.png"),
            self.write("sun.json", {"new_lights": sun}),
            texel_size=1,
        )
        edges = []
        for name in ("chunk_x0_y0", "chunk_x1_y0"):
            attributes = self.model.attributes(self.model.named("nodes", name))
            vertices = np.hstack(
                [self.model.floats(attributes[key]) for key in ("POSITION", "NORMAL")]
            )
            edges.append(sorted({tuple(vertex) for vertex in vertices if vertex[0] == 64}))
        self.assertEqual((edges[0], len(edges[0])), (edges[1], 20))
        points = np.array(edges[0])[1:-1, :3]
        aside = np.array((0.01, 0, 0))
        np.testing.assert_allclose(self.lux(*points - aside), self.lux(*points + aside), rtol=0.01)

    def test_colour_tiles_lie_as_height_tiles_do(self):
        colors = np.zeros((8, 8, 3), int)
        colors[:4, 4:] = (255, 0, 0)
        write_image(self.folder / "a.png", hills(9), np.uint16)
        self.unwrapped(
            height_map="a.png", color_map=self.write_tiles("c", colors, 4, 4, np.uint8), step=3
        )
        model = self.model
        np.testing.assert_array_equal(self.stored_image()[..., :3], colors)
        attributes = model.attributes(model.named("nodes", "chunk_x0_y0"))
        positions = model.floats(attributes["POSITION"])
        np.testing.assert_array_equal(model.floats(attributes["TEXCOORD_0"]) * 8, positions[:, ::2])
        self.assertEqual(set(positions[:, 0]), {0, 3, 6, 8})

    def test_faults_are_named(self):
        tiles = self.write_tiles("a", hills(8), 4, 4)
        write_image(self.folder / "a_x0_y1.png", hills(5), np.uint16)
        self.refuse([self.level(height_map=tiles)], "a_x0_y1.png", "5 x 5")
        (self.folder / "a_x1_y0.png").unlink()
        self.refuse([self.level(height_map=tiles)], "a_x1_y0.png", "No such file")
        self.refuse([self.level(height_map=self.write("b.raw", bytes(24)))], "b.raw", "raw_width")
        self.refuse(
            [self.level(height_map=self.write("c.raw", bytes(2 * 4098**2)))], "4098 x 4098", "step"
        )
        write_image(self.folder / "coarse.png", np.zeros((2, 2)))
        self.assertIn("8 bits", self.unwrap(self.level(height_map="coarse.png")))


if __name__ == "__main__":
    unittest.main()
