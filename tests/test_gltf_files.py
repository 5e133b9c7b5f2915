"""The files that a model names: how they are found, which are refused, and what is too large."""

import json
import os
import resource
import struct
import unittest

import numpy as np
import OpenImageIO as oiio
from support.awkward_model import INSTANCING, Writer
from support.small_model import CORNERS, TEXTURED, ModelCase, square, textured, write_image
from test_stored_model import read_glb

RED = [[(200, 10, 10)] * 2] * 2
KTX2 = b"\xabKTX 20\xbb\r\n\x1a\n" + bytes(100)
PROFILE = b"IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 2 1 1 2 0 0 0\n1 1 10\n0 90\n0\n5 1\n"


class Uris(ModelCase):
    def test_images_are_found_as_people_name_them(self):
        for uri, place in (
            ("Maps\\OAK.PNG", "home/maps/oak.png"),
            ("caf%C3%A9%201.png", "home/café 1.png"),
            ("100%25.png", "home/100%25.png"),
            ("../shared/a.png", "shared/a.png"),
            ("C:\\Users\\ann\\b.png", "home/b.png"),
            ("file:///D:/work/c.png", "home/Textures/c.png"),
        ):
            with self.subTest(uri):
                write_image(self.root / place, RED)
                self.write(textured(uri))
                self.assertNotIn("warning", self.unwrap())
                self.assertEqual(self.saved_image(), (self.root / place).read_bytes())

    def test_a_file_that_is_no_image_is_never_copied(self):
        write_image(self.root / "real.png", RED)
        (self.root / "diary.txt").write_text("dear diary")
        (self.root / "dressed.png").write_bytes(
            (self.root / "real.png").read_bytes()[:41] + b"diary"
        )
        (self.home / "link.png").symlink_to(self.root / "dressed.png")
        for material in TEXTURED, {"normalTexture": {"index": 0}}:
            for uri in "../diary.txt", "../dressed.png", "link.png":
                with self.subTest(uri=uri, material=material):
                    self.write(textured(uri, material))
                    self.assertIn(f"image 0: {uri}: ", self.unwrap(status=1))
                    self.assertFalse(self.output.exists())

    def test_an_image_that_cannot_be_decoded_is_copied_only_from_the_models_folder(self):
        for uri, copied in ("a.ktx2", True), ("../b.ktx2", False):
            (self.home / uri).write_bytes(KTX2)
            self.write(textured(uri, {"normalTexture": {"index": 0}}))
            self.assertEqual(uri in self.unwrap(), not copied)
            self.assertEqual(self.saved_image() == KTX2, copied)

    def test_buffers_stay_in_the_models_folder_unless_another_is_allowed(self):
        self.write()
        outside = self.root / "home2" / "model.bin"
        outside.parent.mkdir()
        (self.home / "model.bin").rename(outside)
        (self.home / "link.bin").symlink_to(outside)
        for uri in "../home2/model.bin", "%2e%2e\\home2/model.bin", "link.bin", str(outside):
            with self.subTest(uri):
                self.change({"buffers": [self.document["buffers"][0] | {"uri": uri}]})
                self.assertIn("--allow-folder", self.unwrap(status=1))
                self.unwrap("--allow-folder", outside.parent)

    def test_a_light_profile_is_embedded_only_if_it_is_one(self):
        extensions = {"EXT_lights_ies": {"lights": [{"uri": "../lamp.ies"}]}}
        self.write({"extensionsUsed": [*extensions], "extensions": extensions})
        (self.root / "lamp.ies").write_text("dear diary")
        self.assertIn("light profile 0", self.unwrap(status=1))
        (self.root / "lamp.ies").write_bytes(PROFILE)
        self.unwrap()
        saved = read_glb(self.output)
        (profile,) = saved.json["extensions"]["EXT_lights_ies"]["lights"]
        self.assertEqual(saved.view(profile["bufferView"]), PROFILE)

    def test_a_texture_is_never_replaced(self):
        write_image(self.home / "oak.png", RED)
        before = (self.home / "oak.png").read_bytes()
        self.write(textured("oak.png"))
        self.unwrap("--picture", self.home / "oak.png", status=1)
        self.assertEqual((self.home / "oak.png").read_bytes(), before)

    def test_a_damaged_image_from_elsewhere_is_refused_before_baking(self):
        write_image(self.root / "n.png", RED)
        (self.root / "n.png").write_bytes((self.root / "n.png").read_bytes()[:-20])
        self.write(textured("../n.png", {"normalTexture": {"index": 0}}))
        self.assertEqual(len(self.bake(status=1).splitlines()), 1)

    def test_names_cannot_steer_a_terminal(self):
        self.write(textured("gone.png", TEXTURED | {"name": "a\x1b[2J\x9b1m\x07é"}))
        self.assertIn("material 'a [2J  1m é'", self.unwrap())


class MissingTextures(ModelCase):
    def test_a_colour_is_baked_and_saved_as_grey(self):
        for uri in "gone.png", "scheme://gone.png":
            self.write(textured(uri))
            message = self.unwrap()
            for part in uri, "baseColorTexture of material 'oak'", "albedo":
                self.assertIn(part, message)
            (self.root / "saved.png").write_bytes(self.saved_image())
            pixel = oiio.ImageBuf(str(self.root / "saved.png")).get_pixels(oiio.UINT8)
            self.assertEqual(pixel.tolist(), [[[188, 188, 188, 255]]])

    def test_emission_and_holes_are_refused_until_the_settings_give_them(self):
        glow = {"name": "oak", "emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}}
        settings = self.root / "settings.json"
        for material, given in (
            (glow, {"emission": [1, 1, 1]}),
            (TEXTURED | {"alphaMode": "MASK"}, {"opacity": 0.5}),
        ):
            self.write(textured("gone.png", material))
            self.assertRegex(self.unwrap(status=1), f"material 'oak'.*gone.png.*{[*given][0]}")
            settings.write_text(json.dumps({"materials": {"oak": given}}))
            self.assertIn("gone.png", self.unwrap("--settings", settings))

    def test_holes_are_missed_in_a_scene_of_several_models_too(self):
        self.write(textured("gone.png", TEXTURED | {"alphaMode": "MASK"}))
        other = self.home / "other.gltf"
        other.write_text(self.model.read_text())
        self.assertRegex(self.bake(other, status=1), "material 'oak'.*gone.png.*opacity")

    def test_basis_takes_the_fallback_or_is_named(self):
        (self.home / "a.ktx2").write_bytes(KTX2)
        write_image(self.home / "a.png", RED)
        basis = {"extensions": {"KHR_texture_basisu": {"source": 0}}}
        self.write(textured("") | {"images": [{"uri": "a.ktx2"}, {"uri": "a.png"}]})
        self.change({"textures": [basis | {"source": 1}]})
        self.assertNotIn("warning", self.unwrap())
        self.change({"textures": [basis], "extensionsRequired": ["KHR_texture_basisu"]})
        self.assertRegex(self.unwrap(), "material 'oak'.*image 0 is KTX2")
        self.assertEqual(self.saved_image(), KTX2)


class Light(ModelCase):
    def light_below(self, material, changes):
        """Of a sun of 1 lux, on the floor below the left and the right half of a pane."""
        self.write({"materials": [material]} | changes)
        (pane,) = self.document["meshes"][0]["primitives"]
        sun = {"KHR_lights_punctual": {"light": 0}}
        nodes = [
            {"mesh": 0, "translation": [0, 9, 0]},
            {"mesh": 1},
            {"rotation": [-(0.5**0.5), 0, 0, 0.5**0.5], "extensions": sun},
        ]
        floor = {"primitives": [{key: pane[key] for key in ("attributes", "indices")}]}
        lights = {"KHR_lights_punctual": {"lights": [{"type": "directional"}]}}
        self.change(
            {"nodes": nodes, "meshes": [{"primitives": [pane]}, floor], "extensions": lights}
        )
        self.bake("--samples=8", "--texel-size=0.1")
        (self.root / "points.csv").write_text("0.2,0,0.5,0,1,0\n0.8,0,0.5,0,1,0\n")
        rows = self.luxkiln("sample", self.root / "baked", self.root / "points.csv").stdout
        return np.array([row.split(",")[6:] for row in rows.splitlines()[-2:]], float)

    def test_the_red_of_a_webp_texture_scales_transmission(self):
        write_image(self.home / "t.webp", [[(51, 51, 51)] * 32 + [(255, 0, 0)] * 32] * 16)
        glass = {"transmissionFactor": 0.5, "transmissionTexture": {"index": 0}}
        material = {
            "pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 1, 1]},
            "extensions": {"KHR_materials_transmission": glass},
        }
        texture = {"extensions": {"EXT_texture_webp": {"source": 0}}}
        light = self.light_below(material, {"textures": [texture], "images": [{"uri": "t.webp"}]})
        np.testing.assert_allclose(light, [(0.1, 0.05, 0.1), (0.5, 0.25, 0.5)], atol=0.01)


class MovingNodes(ModelCase):
    def test_the_role_lightmap_bakes_one_where_it_rests_unless_it_is_deformed(self):
        writer = Writer()
        primitive = square(writer) | {"targets": [{"POSITION": writer.add(CORNERS)}]}
        asked = {"mesh": 0, "extras": {"luxkiln": {"role": "lightmap"}}}
        nodes = [{"mesh": 0}, asked, asked | {"weights": [0.5]}]
        self.write({"nodes": nodes}, writer, primitive)
        self.assertIn("2 in all", self.bake("--samples=8", "--texel-size=0.25"))
        manifest = json.loads((self.root / "baked" / "bake.json").read_text())
        self.assertEqual([placement["node"] for placement in manifest["placements"]], [1])
        self.luxkiln("render", self.root / "baked", "-o", self.root / "a.png", "--size=16x16")


class UvSets(ModelCase):
    def sets_after_unwrapping(self, *flags):
        self.unwrap(*flags)
        self.model = self.output.rename(self.home / "again.glb")
        attributes = read_glb(self.model).meshes[0]["primitives"][0]["attributes"]
        return sorted(name for name in attributes if name.startswith("TEXCOORD"))

    def write_with_second_set(self, uvs, changes=None, more=None):
        writer = Writer()
        primitive = square(writer)
        primitive["attributes"]["TEXCOORD_1"] = writer.add(uvs)
        self.write(changes, writer, primitive | (more or {}))

    def test_our_own_set_is_taken_up_or_replaced_and_the_users_is_left(self):
        self.write_with_second_set([(0, 0)] * 4)
        for flags in (), (), ("--uv-mode=unwrap",):
            self.assertEqual(self.sets_after_unwrapping(*flags)[-1], "TEXCOORD_2")
        self.assertNotIn("warning", self.unwrap())

    def test_a_set_that_a_variant_reads_is_no_lightmap_set(self):
        variants = {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
        materials = [{}, {"normalTexture": {"index": 0, "texCoord": 1}}]
        uvs = 0.25 + CORNERS[:, [0, 2]] / 2
        self.write_with_second_set(uvs, {"materials": materials}, {"extensions": variants})
        self.assertEqual(self.sets_after_unwrapping()[-1], "TEXCOORD_2")


def cap_the_process():
    resource.setrlimit(resource.RLIMIT_CPU, (1, 1))
    resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))


class Limits(ModelCase):
    """Each is refused within a second of processor time and a gigabyte."""

    def assert_refused(self, pattern, *flags):
        self.assertRegex(self.bake(*flags, status=1, preexec_fn=cap_the_process), pattern)

    def setUp(self):
        super().setUp()
        with open(os.environ["LUXKILN"], "rb") as program:
            if b"__asan_init" in program.read():
                self.skipTest("AddressSanitizer cannot start under a memory cap")

    def test_file_size(self):
        with self.model.open("wb") as file:
            file.truncate(5 * 10**9)
        self.assert_refused("5.0 GB, and the limit is 4.3 GB")

    def test_json_depth_and_size(self):
        self.model.write_text('{"extras":' + "[" * 5000)
        self.assert_refused("deeper than the limit of 2048")
        self.model.write_text('{"extras":[' + "{}," * 5_000_000 + "{}]}")
        self.assert_refused(r"JSON would need about 1.\d+ GB of memory, and there are 1 GB")

    def test_node_depth(self):
        self.write({"nodes": [{"children": [i + 1]} for i in range(140_000)] + [{}]})
        self.assert_refused("node 131072: it lies deeper than the limit")

    def test_triangles(self):
        writer = Writer()
        primitive = square(writer) | {"indices": writer.add([0, 1, 2] * 10_000, "u2")}
        self.write({"meshes": [{"primitives": [primitive] * 2000}]}, writer, primitive)
        self.assert_refused("triangles would need about 2 GB.*simplify")
        places = {INSTANCING: {"attributes": {"TRANSLATION": writer.add([(0, 0, 0)] * 5000)}}}
        self.write({"nodes": [{"mesh": 0, "extensions": places}]}, writer, primitive)
        self.assert_refused("50000000 triangles.*GB.*simplify")

    def test_texels(self):
        self.write({"nodes": [{"mesh": 0}] * 100})
        self.assert_refused("GB.*texel_size", "--texel-size=0.001")

    def test_image_size(self):
        write_image(self.home / "a.jpg", RED)
        small = (self.home / "a.jpg").read_bytes()
        size = small.index(b"\xff\xc0") + 5
        self.write(textured("a.jpg"))
        for side, pattern in (60_000, "more than the limit"), (16_000, "GB.*scale it down"):
            huge = small[:size] + struct.pack(">HH", side, side) + small[size + 4 :]
            (self.home / "a.jpg").write_bytes(huge)
            self.assert_refused(f"a.jpg: .*{pattern}")

    def test_decompressed_size(self):
        self.write({"extensionsUsed": ["EXT_meshopt_compression"]})
        self.change({"buffers": [*self.document["buffers"], {"byteLength": 3 * 10**9}]})
        self.assert_refused("data would need about 3 GB")


if __name__ == "__main__":
    unittest.main()
