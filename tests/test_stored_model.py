"""A bake's model beside its input, both read by a decoder that shares no code with Luxkiln."""

import json
import struct
import tempfile
import unittest
from collections import Counter
from pathlib import Path

import numpy as np
from support import awkward_model as awkward

KINDS = {number: kind for kind, number in awkward.COMPONENT_TYPES.items()}
WIDTHS = {name: width for width, name in awkward.TYPES.items()}


class Model:
    def __init__(self, text, data):
        self.json, self.data = json.loads(text), data
        self.nodes, self.meshes = self.json["nodes"], self.json["meshes"]

    def view(self, number):
        view = self.json["bufferViews"][number]
        return self.data[view["byteOffset"] :][: view["byteLength"]]

    def values(self, number):
        accessor = self.json["accessors"][number]
        kind, width = np.dtype(KINDS[accessor["componentType"]]), WIDTHS[accessor["type"]]
        view = accessor["bufferView"]
        stride = self.json["bufferViews"][view].get("byteStride", kind.itemsize * width)
        shape, start = (accessor["count"], width), accessor.get("byteOffset", 0)
        values = np.ndarray(shape, kind, self.view(view), start, (stride, kind.itemsize)).copy()
        if sparse := accessor.get("sparse"):
            indices = sparse["indices"]
            places = np.frombuffer(
                self.view(indices["bufferView"]), KINDS[indices["componentType"]]
            )
            values[places] = np.frombuffer(self.view(sparse["values"]["bufferView"]), kind)
        return values

    def rows(self, attributes):
        """Each vertex or instance, as the name, type and bytes of each of its attributes."""
        columns = []
        for name, number in sorted(attributes.items()):
            accessor = self.json["accessors"][number]
            kind = (name, accessor["componentType"], accessor.get("normalized", False))
            columns.append([(kind, value.tobytes()) for value in self.values(number)])
        return list(zip(*columns, strict=True))

    def instances(self, node):
        instancing = node.get("extensions", {}).get(awkward.INSTANCING)
        return self.rows(instancing["attributes"]) if instancing else [()]

    def shapes(self, primitive):
        """A primitive's triangles, or the whole of its points or lines."""
        textured = "material" in primitive
        kept = {
            name: number
            for name, number in primitive["attributes"].items()
            if not name.startswith("TEXCOORD") or (textured and name == "TEXCOORD_0")
        }
        run = self.rows(kept)
        if "indices" in primitive:
            run = [run[i] for i in self.values(primitive["indices"]).ravel()]
        mode = primitive.get("mode", awkward.TRIANGLES)
        starts = range(len(run) - 2)
        if mode == awkward.STRIP:
            return [(run[i], run[i + 1 + i % 2], run[i + 2 - i % 2]) for i in starts]
        if mode == awkward.FAN:
            return [(run[i + 1], run[i + 2], run[0]) for i in starts]
        if mode == awkward.TRIANGLES:
            return [tuple(run[i : i + 3]) for i in starts[::3]]
        return [(mode, *run)]

    def drawn(self, node):
        primitives = self.meshes[node["mesh"]]["primitives"] if "mesh" in node else []
        return Counter(
            (instance, primitive.get("material"), str(primitive.get("extras")), shape)
            for primitive in primitives
            for shape in self.shapes(primitive)
            for instance in self.instances(node)
        )


def read_glb(path):
    raw = path.read_bytes()
    (size,) = struct.unpack_from("<I", raw, 12)
    return Model(raw[20 : 20 + size], raw[28 + size :])


def without(item, *keys):
    return {key: value for key, value in item.items() if key not in keys}


class StoredModel(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            source = awkward.write_awkward_model(folder)
            cls.before = Model(source.read_text(), (folder / "awkward.bin").read_bytes())
            cls.image = (folder / "wall paint.png").read_bytes()
            cls.manifest = awkward.bake(source, folder / "out")
            cls.after = read_glb(folder / "out" / cls.manifest["model"])

    def node(self, name):
        return next(node for node in self.after.nodes if node["name"] == name)

    def parts(self, node):
        added = [i for i in node.get("children", []) if i >= len(self.before.nodes)]
        return [self.after.nodes[i] for i in added]

    def test_every_node_draws_what_it_did(self):
        for old, new in zip(self.before.nodes, self.after.nodes, strict=False):
            with self.subTest(old["name"]):
                drawn = sum(map(self.after.drawn, self.parts(new)), self.after.drawn(new))
                self.assertEqual(drawn, self.before.drawn(old))
                changing = ("mesh", "children", "extensions")
                self.assertEqual(without(new, *changing), without(old, *changing))
                for part in self.parts(new):
                    self.assertLessEqual(set(part), {"name", "mesh", "extensions"})

    def test_all_else_is_kept(self):
        changing = ("nodes", "meshes", "images", "accessors", "bufferViews", "buffers")
        self.assertEqual(without(self.after.json, *changing), without(self.before.json, *changing))
        self.assertEqual(self.after.meshes[3], self.before.meshes[3])
        self.assertEqual(self.after.json["buffers"][0]["name"], "all")
        document = self.before.json
        for number in (
            document["skins"][0]["inverseBindMatrices"],
            document["extensions"]["ACME_physics"]["accessor"],
            document["meshes"][3]["primitives"][0]["targets"][0]["POSITION"],
            *document["animations"][0]["samplers"][0].values(),
        ):
            np.testing.assert_array_equal(self.after.values(number), self.before.values(number))
        view = document["extensions"]["ACME_physics"]["view"]
        self.assertEqual(self.after.view(view), awkward.SECRET)

    def test_the_image_is_embedded(self):
        image = self.after.json["images"][0]
        self.assertEqual(without(image, "bufferView"), {"name": "paint", "mimeType": "image/png"})
        self.assertEqual(self.after.view(image["bufferView"]), self.image)

    def test_replaced_geometry_is_gone(self):
        interleaved = self.before.view(0)
        self.assertNotIn(interleaved, self.after.data)
        views = self.after.json["bufferViews"]
        padding = len(self.after.data) - sum(view["byteLength"] for view in views)
        self.assertLess(padding, 8 * len(views))

    def test_instances_share_meshes_and_copies_keep_their_primitives(self):
        self.assertEqual(self.node("small")["mesh"], self.node("crowd")["mesh"])
        self.assertEqual(self.node("crowd")["extensions"], self.before.nodes[2]["extensions"])
        for name in ("small", "large"):
            mesh = self.after.meshes[self.node(name)["mesh"]]
            self.assertEqual(mesh["extras"], {"note": "café"})
            modes = [primitive.get("mode") for primitive in mesh["primitives"]]
            self.assertEqual(modes, [awkward.LINES, None, awkward.POINTS, None])

    def test_nodes_with_several_unwraps_are_split(self):
        for name in ("road", "shared road", "family"):
            self.assertGreater(len(self.parts(self.node(name))), 1, name)
        self.assertEqual(self.node("road")["children"][0], 0)

    def test_each_static_primitive_has_one_placement(self):
        expected = [
            (number, i, instance)
            for number, node in enumerate(self.after.nodes)
            if "mesh" in node and node["name"] not in ("moving", "actor", "elsewhere")
            for i, primitive in enumerate(self.after.meshes[node["mesh"]]["primitives"])
            if "mode" not in primitive
            for instance in range(len(self.after.instances(node)))
        ]
        placed = [(p["node"], p["primitive"], p["instance"]) for p in self.manifest["placements"]]
        self.assertCountEqual(placed, expected)

    def test_lightmap_uvs_are_the_second_set_and_inside_the_atlas(self):
        for placement in self.manifest["placements"]:
            mesh = self.after.meshes[self.after.nodes[placement["node"]]["mesh"]]
            attributes = mesh["primitives"][placement["primitive"]]["attributes"]
            self.assertEqual(placement["uv_set"], 1)
            self.assertIn("TEXCOORD_0", attributes)
            uvs = self.after.values(attributes["TEXCOORD_1"])
            uvs = uvs * placement["uv_scale"] + placement["uv_offset"]
            self.assertTrue(0 < uvs.min() < uvs.max() < 1)


if __name__ == "__main__":
    unittest.main()
