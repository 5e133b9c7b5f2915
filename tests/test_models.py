"""Models that are not glTF, against closed forms. LUXKILN holds the program's path."""

import math
import os
import unittest

import numpy as np
from support.foreign_models import (
    Fbx,
    SceneCase,
    collada,
    floor_corners,
    obj_quads,
    rigged_fbx,
    to_z_up,
    words,
    write_image,
)

LAMP = (0.5, 2, -1)
POINTS = [(0, 0, 0), (1.2, 0, -0.7), (-1, 0, 1.4)]
Z_UP = {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1}
SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]
SUN = {"new_lights": {"Sun": {"type": "sun", "intensity": 10}}}


def lit_floor(creator="a test", **light):
    model = Fbx(creator, UnitScaleFactor=100.0)
    model.quad(model.node("Floor"), floor_corners(2))
    model.light(model.node("Lamp", Lcl_Translation=LAMP), **light)
    return model


class UnitsAndLights(SceneCase):
    def test_fbx_in_inches_with_z_up(self):
        model = Fbx(UnitScaleFactor=2.54, **Z_UP)
        model.quad(model.node("Floor"), [to_z_up(corner, 0.0254) for corner in floor_corners(2)])
        model.light(model.node("Lamp", Lcl_Translation=to_z_up(LAMP, 0.0254)), Intensity=300.0)
        self.assertIn("no unit", self.bake(self.write("a.fbx", model.text())))
        self.assert_lamp(LAMP, 3 * math.pi, *POINTS)

    def test_collada_in_centimetres_with_z_up(self):
        corners = [to_z_up(corner, 0.01) for corner in floor_corners(2)]
        self.bake(self.write("a.dae", collada(corners, to_z_up(LAMP, 0.01), 0.01, "Z_UP")))
        self.assert_lamp(LAMP, 2 * math.pi, *POINTS)
        self.assertEqual(self.mapped_names(), {"Floor tile"})

    def test_a_spot_from_blender_is_in_watts_and_shines_down_its_y(self):
        cone = {"LightType": 2, "OuterAngle": 90.0, "InnerAngle": 80.0}
        model = lit_floor("Blender (stable FBX IO)", Intensity=1000.0, **cone)
        self.assertNotIn("no unit", self.bake(self.write("a.fbx", model.text())))
        self.assert_lamp(LAMP, 10 * 683 / (4 * math.pi), *POINTS[:2])
        np.testing.assert_array_equal(self.lux(POINTS[2]), 0)

    def test_an_area_light_is_warned_of(self):
        warnings = self.unwrap(self.write("a.fbx", lit_floor(LightType=3).text()))
        self.assertIn("light 'Lamp' is left out", warnings)

    def test_an_engine_stands_in_only_for_what_a_file_does_not_state(self):
        self.bake(self.write("a.fbx", lit_floor().text()), "--engine", "unreal")
        self.assertTrue(np.all(self.lux(*POINTS) > 0))
        # Unreal's +Y is glTF's +Z.
        tile = [(100, 200, 50), (200, 200, 50), (200, 300, 50), (100, 300, 50)]
        self.bake(self.write("b.obj", obj_quads(("Tile", tile))), "--engine", "unreal")
        np.testing.assert_allclose(self.lux((1.5, 0.5, 2.5)), math.pi, rtol=0.01)


class Nodes(SceneCase):
    def test_pivots_are_folded_in_and_instances_share_a_mesh(self):
        model = Fbx(UnitScaleFactor=100.0)
        turned = model.node("Turned", RotationPivot=(3, 0, 0), Lcl_Rotation=(0, 90, 0))
        mesh = model.quad(turned, floor_corners(0.5))
        model.link(
            mesh, model.node("Flat", turned, Lcl_Translation=(0, 0, 4), Lcl_Scaling=(1, 0, 1))
        )
        model.link(mesh, model.node("Twin"))
        model.link(mesh, model.node("UCX_Turned", Lcl_Translation=(3, 0.2, 3)))
        self.assertIn("collision", self.bake(self.write("a.fbx", model.text())))
        np.testing.assert_allclose(self.lux((3, 0, 3), (7, 0, 3)), math.pi, rtol=0.01)
        names = [node["name"] for node in self.model.json["nodes"]]
        self.assertEqual(names, ["RootNode", "Turned", "Flat", "Twin", "UCX_Turned"])
        meshes = [self.model.named("nodes", name)["mesh"] for name in ("Turned", "Twin")]
        self.assertEqual(meshes[0], meshes[1])

    def test_instances_that_lose_their_own_material_are_warned_of(self):
        model = Fbx(UnitScaleFactor=100.0)
        nodes = [model.node(name, Lcl_Translation=(3 * i, 0, 0)) for i, name in enumerate("AB")]
        model.link(model.quad(nodes[0], floor_corners(1), material=True), nodes[1])
        for node in nodes:
            model.add("Material", f"paint {node}", "", "Properties70: {\n}\n", node)
        warnings = self.unwrap(self.write("a.fbx", model.text()))
        self.assertEqual("1 of its 2 materials" in warnings, len(self.model.json["materials"]) == 1)

    def test_what_moves_is_carried_and_not_baked(self):
        self.unwrap(self.write("a.fbx", rigged_fbx()))
        model = self.model
        self.assertEqual(self.mapped_names(), {"Floor", "Still"})
        (animation,) = model.json["animations"]
        sampler = animation["samplers"][0]
        np.testing.assert_allclose(model.floats(sampler["input"]).ravel(), [0, 1], atol=1e-6)
        np.testing.assert_allclose(np.diff(model.floats(sampler["output"])[:, 0]), 1)
        cloth = model.named("nodes", "Cloth")
        bone = model.json["skins"][cloth["skin"]]["joints"][0]
        self.assertEqual(model.json["nodes"][bone]["name"], "Bone")
        np.testing.assert_allclose(model.floats(model.attributes(cloth)["WEIGHTS_0"]).sum(1), 1)
        face = model.json["meshes"][model.named("nodes", "Face")["mesh"]]["primitives"][0]
        np.testing.assert_array_equal(
            model.floats(face["targets"][0]["POSITION"]).sum(0), (0, 1, 0)
        )

    def test_the_levels_of_a_maya_group_do_not_shade_each_other(self):
        model = Fbx(UnitScaleFactor=100.0)
        group = model.node("Rock")
        for level in range(2):
            model.quad(
                model.node(f"LOD_{level}", group, Lcl_Translation=(0, level, 0)), floor_corners(1)
            )
        self.bake(self.write("a.fbx", model.text()))
        np.testing.assert_allclose(self.lux((0, 0, 0)), math.pi, rtol=0.01)

    def test_the_set_named_lightmapuv_is_kept(self):
        model = Fbx(UnitScaleFactor=100.0)
        own = np.array(SQUARE) * 0.75
        sets = {"map1": SQUARE, "tiles": np.array(SQUARE) * 8, "lightMapUV": own}
        model.quad(model.node("Floor"), floor_corners(8), sets)
        self.unwrap(self.write("a.fbx", model.text()), "--uv-mode", "keep")
        attributes = self.model.attributes(self.model.named("nodes", "Floor"))
        kept = self.model.floats(attributes[f"TEXCOORD_{self.manifest['placements'][0]['uv_set']}"])
        self.assertEqual({(u, 1 - v) for u, v in kept}, set(map(tuple, own)))
        self.assertEqual(self.model.floats(attributes["TEXCOORD_1"]).max(), 8)

    def test_a_hidden_node_casts_no_shadow(self):
        model = Fbx(UnitScaleFactor=100.0)
        mesh = model.quad(model.node("Floor"), floor_corners(1))
        model.link(mesh, model.node("Lid", Lcl_Translation=(0, 0.5, 0), Show=False))
        self.bake(self.write("a.fbx", model.text()))
        np.testing.assert_allclose(self.lux((0, 0, 0)), math.pi, rtol=0.01)

    def test_vertex_colours_are_srgb(self):
        corners = "".join(f"v {x} {y} {z} 0.5 1 0\n" for x, y, z in floor_corners(1))
        self.unwrap(self.write("a.obj", corners + "f 1 2 3 4\n"))
        primitive = self.model.json["meshes"][0]["primitives"][0]
        material = self.model.json["materials"][primitive["material"]]
        color = self.model.floats(primitive["attributes"]["COLOR_0"])[0]
        factor = material["pbrMetallicRoughness"]["baseColorFactor"]
        np.testing.assert_allclose(color * factor, (0.21404, 1, 0, 1), atol=1e-4)
        black = corners.replace("0.5 1 0", "0 0 0")
        self.unwrap(self.write("a.obj", black + "f 1 2 3 4\n"))
        self.assertIn("COLOR_0", self.model.json["meshes"][0]["primitives"][0]["attributes"])
        warnings = self.unwrap(self.write("a.obj", black + "usemtl own\nf 1 2 3 4\n"))
        self.assertIn("defines material 'own'", warnings)
        self.assertNotIn("COLOR_0", self.model.json["meshes"][0]["primitives"][0]["attributes"])


def concave_outlines():
    """Each from every corner, and in a place and a plane of its own."""
    plain = [
        "00 20 21 11 12 02",
        "00 30 33 03 00 11 12 22 21 11",
        "00 10 20 50 52 42 41 31 32 22 21 11 12 02 01",
        "00 21 40 23",
    ]
    random = np.random.default_rng(1)
    for text in plain * 3:
        corners = np.array([(int(x), int(y), 0) for x, y in text.split()])
        for start in range(len(corners)):
            turn = np.linalg.qr(random.normal(size=(3, 3)))[0] if start % 4 else np.eye(3)
            yield np.roll(corners, start, 0) @ turn + random.integers(300, size=3)


class Polygons(SceneCase):
    def test_no_vertex_of_an_obj_file_is_skipped(self):
        text = "\ufeffv -.5 0 .5\r\n  v 1 0 1 # two\r\n\tv 1 0 -2 1 1 1 .5\nv 9 9 9\n f 1 2 3 # one"
        self.unwrap(self.write("a.obj", text))
        node = next(node for node in self.model.json["nodes"] if "mesh" in node)
        corners = {tuple(corner[0]) for corner in self.model.triangles(node)}
        self.assertEqual(corners, {(-0.5, 0, 0.5), (1, 0, 1), (1, 0, -2)})
        self.refuse([self.write("a.obj", "# one\nv 1 2\n")], "a.obj", "line 2")
        self.refuse([self.write("a.obj", text.encode("utf-16"))], "UTF-16")

    def test_triangles_cover_a_concave_face_once(self):
        outlines = list(concave_outlines())
        text = ""
        for number, corners in enumerate(outlines):
            text += f"o {number}\n" + "".join(f"v {words(corner)}\n" for corner in corners)
            text += f"f {words(range(-len(corners), 0))}\n"
        self.unwrap(self.write("a.obj", text))
        for number, corners in enumerate(outlines):
            a, b, c = self.model.triangles(self.model.named("nodes", str(number)))
            areas = np.cross(b - a, c - a)
            whole = np.cross(corners, np.roll(corners, -1, 0)).sum(0)
            np.testing.assert_allclose(areas.sum(0), whole, atol=1e-2)
            self.assertAlmostEqual(
                np.linalg.norm(areas, axis=1).sum(), np.linalg.norm(whole), delta=1e-2
            )


class Materials(SceneCase):
    def roof(self, material, folder=""):
        """A small floor under a wide roof of this material."""
        self.write(f"{folder}a.mtl", f"newmtl Floor\nKd 0 0 0\nnewmtl Roof\nKd 0 0 0\n{material}\n")
        roof = [(x, 1, z) for x, _, z in floor_corners(4)]
        quads = obj_quads(("Floor", floor_corners(3)), ("Roof", roof), library="a.mtl")
        return self.write(f"{folder}a.obj", quads)

    def color_of(self, name):
        return self.model.named("materials", name)["pbrMetallicRoughness"]["baseColorFactor"]

    def test_a_byte_order_mark_costs_no_line(self):
        self.write("b.mtl", "\ufeffnewmtl Floor \r\nKd 1 0 0\r\n")
        floor = obj_quads(("Floor", floor_corners(1)), library="b.mtl")
        self.assertEqual(self.unwrap(self.write("a.obj", "\ufeff" + floor)), "")
        self.assertEqual(self.color_of("Floor"), [1, 0, 0, 1])

    def test_what_has_no_colour_is_grey(self):
        corners = "".join(f"vertex {words(corner)}\n" for corner in floor_corners(1)[:3])
        facet = f"facet normal 0 1 0\nouter loop\n{corners}endloop\nendfacet"
        self.unwrap(self.write("a.stl", f"solid a\n{facet}\nendsolid a\n"))
        self.assertLessEqual(max(self.color_of("DefaultMaterial")[:3]), 0.6)
        self.assertRegex(self.unwrap(self.roof("Kd 1 1 1\nmap_Kd gone.png")), "'Roof'.*albedo")
        self.assertEqual(self.color_of("Roof"), [0.5, 0.5, 0.5, 1])

    def test_opacity_multiplies_its_image(self):
        write_image(self.folder / "a.png", np.full((2, 2, 3), 255))
        self.bake(self.roof("d 0.25\nmap_d a.png"), self.write("sun.json", SUN), texel_size=0.5)
        np.testing.assert_allclose(self.lux((0, 0, 0)), 7.5, rtol=0.01)

    def test_emission(self):
        self.bake(self.roof("Ke 1 2 4"), texel_size=0.5)
        slant = 4 / math.hypot(4, 1)
        np.testing.assert_allclose(
            self.lux((0, 0, 0))[0], np.array((1, 2, 4)) * 4 * slant * math.atan(slant), rtol=0.02
        )

    def test_opacity(self):
        self.bake(self.roof("d 0.75"), self.write("sun.json", SUN), texel_size=0.5)
        np.testing.assert_allclose(self.lux((0, 0, 0)), 2.5, rtol=0.01)
        self.assertIn("'Roof' of a.obj is taken as opaque", self.unwrap(self.roof("d 0")))

    def test_an_opacity_image_from_another_machine_cuts_holes_the_right_way_up(self):
        pixels = np.full((16, 16, 3), 255)
        pixels[:8, :8] = 0
        write_image(self.folder / "Maps/holes.tga", pixels)
        scene = self.roof(r"map_d C:\Users\Ann\maps\Holes.tga")
        self.bake(scene, self.write("sun.json", SUN), texel_size=0.25)
        lux = self.lux((-2, 0, -2), (2, 0, -2), (-2, 0, 2), (2, 0, 2))[:, 0]
        np.testing.assert_allclose(lux, (10, 0, 0, 0), atol=0.05)

    def test_a_png_is_copied_as_it_is_and_replaces_the_colour(self):
        write_image(self.folder / "textures/wood.png", np.full((2, 2, 3), 99))
        self.unwrap(self.roof("map_Kd /home/ann/wood.png", "source/"))
        (image,) = self.model.json["images"]
        self.assertEqual(
            self.model.view(image["bufferView"]), (self.folder / "textures/wood.png").read_bytes()
        )
        factor = self.model.named("materials", "Roof")["pbrMetallicRoughness"]["baseColorFactor"]
        self.assertEqual(factor, [1, 1, 1, 1])
        self.luxkiln("unwrap", "source/a.obj", "--picture", "textures/wood.png", status=1)

    def test_what_is_missing_or_no_image_is_named_and_stays_out(self):
        self.write("notes.png", b"\x89PNG private notes")
        warnings = self.unwrap(self.roof("map_Kd gone.bmp\nmap_Ke notes.png\nKe 1 1 1"))
        self.assertRegex(warnings, "gone.bmp.*missing")
        self.assertIn("notes.png", warnings)
        self.assertNotIn(b"private", (self.folder / "out.glb").read_bytes())
        self.assertNotIn("emissiveFactor", self.model.named("materials", "Roof"))

    def test_other_image_formats_are_re_encoded_unless_they_are_cut_short(self):
        pixels = np.random.default_rng(1).integers(256, size=(9, 31, 3))
        for name in ("a.tga", "a.bmp", "a.ppm"):
            write_image(self.folder / name, pixels)
            self.unwrap(self.roof(f"map_Kd {name}"))
            np.testing.assert_array_equal(self.stored_image()[..., :3], pixels)
            self.write(name, (self.folder / name).read_bytes()[:500])
            self.assertRegex(self.unwrap("a.obj"), f"{name}.*(truncated|damaged)")

    def test_a_material_library_outside_the_folder_needs_leave(self):
        self.write("all.mtl", "newmtl Floor\nKd 0.25 0 0\n")
        scene = self.write(
            "inner/a.obj", obj_quads(("Floor", floor_corners(1)), library="../all.mtl")
        )
        self.assertRegex(self.unwrap(scene), "all.mtl.*allow_folder")
        self.assertEqual(self.unwrap(scene, "--allow-folder", "."), "")
        factor = self.model.named("materials", "Floor")["pbrMetallicRoughness"]["baseColorFactor"]
        self.assertEqual(factor, [0.25, 0, 0, 1])

    def test_a_pipe_for_a_material_library_does_not_block(self):
        os.mkfifo(self.folder / "pipe.mtl")
        scene = self.write("a.obj", obj_quads(("Floor", floor_corners(1)), library="pipe.mtl"))
        self.assertIn("pipe.mtl", self.unwrap(scene))


class Refusals(SceneCase):
    def test_other_formats_get_advice(self):
        for ending in ("usd", "usda", "usdc", "USDZ"):
            self.refuse(
                [self.write(f"a.{ending}", "#usda 1.0")], f"a.{ending}", "USD", "Blender", "glTF"
            )
        self.refuse([self.write("a.blend", b"\x28\xb5\x2f\xfd" * 9)], "a.blend", "Export > glTF")
        self.refuse([self.write("a.raw", bytes(8))], "a.raw", '"terrains"')
        self.refuse([self.write("a.max", "text")], "a.max", "export it as glTF")
        self.refuse(
            [self.write("a.fbx", Fbx().text().replace("7400", "6100"))], "FBX 2013 or later"
        )

    def test_bad_files_are_named(self):
        self.refuse(["none.fbx"], "none.fbx: No such file")
        self.refuse([self.write("a.obj", "")], "a.obj", "empty")
        self.refuse([self.write("a.fbx", {"asset": {"version": "2.0"}})], "a.fbx", "holds glTF")
        self.refuse([self.write("b.fbx", lit_floor().text()[:400])], "b.fbx", "cannot read")
        corners = [(math.nan, 0, 0), *floor_corners(1)[1:]]
        self.refuse(
            [self.write("b.obj", obj_quads(("Odd", corners)))], "b.obj", "'Odd'", "positions"
        )

    def test_a_crash_in_assimp_is_an_error(self):
        # Its FBX parser has no limit on nesting, so this uses up the stack.
        scene = self.write("deep.fbx", "; FBX 7.4.0 project file\n" + "A: {\n" * 300000)
        self.refuse(
            [self.write("fine.obj", obj_quads(("Floor", floor_corners(1)))), scene], "deep.fbx"
        )


if __name__ == "__main__":
    unittest.main()
