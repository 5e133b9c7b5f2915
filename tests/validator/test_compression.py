"""Compressed meshes from other people's encoders, and the Khronos validator on what is saved."""

import base64
import json
import subprocess
import unittest
from pathlib import Path

import numpy as np
from support.awkward_model import Writer
from support.small_model import CORNERS, ModelCase, textured
from test_stored_model import read_glb
from test_validator import errors_in

DRACO = "KHR_draco_mesh_compression"
COUNT = 700  # more than two blocks, and no whole number of groups
RANDOM = np.random.default_rng(1)


def compress(jobs):
    command = ["node", Path(__file__).with_name("compress.js")]
    done = subprocess.run(
        command, input=json.dumps(jobs), stdout=subprocess.PIPE, check=True, text=True
    )
    return json.loads(done.stdout)


def job(values, stride, **members):
    usual = {"count": len(values), "byteStride": stride, "mode": "ATTRIBUTES", "filter": "NONE"}
    return {"data": base64.b64encode(values.tobytes()).decode()} | usual | members


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def attribute_jobs(version):
    """Walks of every pace and width, so that the encoder takes each of its ways."""
    paces = np.geomspace(0.01, 3000, 24)
    walks = np.cumsum(RANDOM.normal(size=(COUNT, len(paces))) * paces, axis=0)
    flags = RANDOM.integers(0, 8, (COUNT, 4)) << [3, 7, 14, 21]
    turns = unit(RANDOM.normal(size=(COUNT, 4))).astype("f4")
    normals = np.column_stack([unit(turns[:, :3]), np.ones(COUNT)]).astype("f4")
    jobs = [
        job(values, values[0].nbytes)
        for values in (
            *(walks.astype(int).astype(t) for t in ("u1", "u2", "f4")),
            flags.astype("u4"),
        )
    ]
    jobs += [
        job(normals, 4, filter="OCTAHEDRAL", bits=8),
        job(turns, 8, filter="QUATERNION", bits=12),
        job(turns, 16, filter="EXPONENTIAL", bits=15),
        job(abs(turns), 4, filter="COLOR", bits=6),
        job(abs(turns), 8, filter="COLOR", bits=13),
    ]
    return [each | {"version": version} for each in jobs]


class Compression(ModelCase):
    def write_meshopt(self, name, jobs, results, fallback):
        """The first two jobs are the square's positions and indices."""
        writer, views, size = Writer(), [], 0
        for each, result in zip(jobs, results, strict=True):
            place = writer.views[writer.view(base64.b64decode(result["stream"]))]
            stream = place | {key: each[key] for key in ("count", "byteStride", "mode", "filter")}
            length = each["count"] * each["byteStride"]
            views.append({"buffer": 1, "byteOffset": size, "byteLength": length})
            views[-1]["extensions"] = {name: stream}
            size += length + -length % 4
        positions = writer.describe(CORNERS.astype("f4"), bufferView=0)
        indices = writer.describe(np.array([0, 1, 2, 0, 2, 3], "u2"), bufferView=1)
        changes = {"bufferViews": views, "extensionsUsed": [name], "extensionsRequired": [name]}
        self.write(changes, writer, {"attributes": {"POSITION": positions}, "indices": indices})
        self.change({"buffers": [*self.document["buffers"], fallback | {"byteLength": size}]})

    def test_meshopt_decodes_as_its_authors_decoder_does(self):
        old, new = "EXT_meshopt_compression", "KHR_meshopt_compression"
        lost = {"uri": "gone.bin", "extensions": {old: {"fallback": True}}}
        for name, version, fallback in (old, 0, lost), (new, 1, {}):
            jobs = [
                job(CORNERS.astype("f4"), 12, version=version),
                job(np.array([0, 1, 2, 0, 2, 3], "u2"), 2, mode="TRIANGLES"),
                job(RANDOM.integers(0, 10**6, COUNT).astype("u4"), 4, mode="INDICES"),
                *attribute_jobs(version),
            ]
            results = compress(jobs)
            self.write_meshopt(name, jobs, results, fallback)
            self.unwrap()
            saved = read_glb(self.output)
            self.assertEqual(errors_in(self.output), [])
            self.assertNotIn("meshopt", json.dumps(saved.json))
            corners = saved.values(saved.meshes[0]["primitives"][0]["attributes"]["POSITION"])
            self.assertEqual(corners.tolist(), CORNERS.tolist())
            for number, (each, result) in list(enumerate(zip(jobs, results, strict=True)))[2:]:
                # The specification lets these filters differ in the last place.
                rounded = each["filter"] in ("OCTAHEDRAL", "QUATERNION", "COLOR")
                kind = "u2" if rounded and each["byteStride"] == 8 else "u1"
                ours = np.frombuffer(saved.view(number), kind)
                theirs = np.frombuffer(base64.b64decode(result["decoded"]), kind)
                difference = (ours - theirs).astype(kind.replace("u", "i"))
                self.assertLessEqual(abs(difference.astype(int)).max(), rounded, (name, number))
            self.document["bufferViews"][3]["extensions"][name]["byteLength"] -= 1
            self.change({})
            self.assertIn("buffer view 3: its meshopt data is damaged", self.unwrap(status=1))

    def write_draco(self):
        """Three meshes share accessors. The second is unused, and shares the first stream."""
        arrays = {
            "POSITION": CORNERS,
            "NORMAL": unit(RANDOM.normal(size=(4, 3))),
            "TANGENT": np.column_stack([unit(RANDOM.normal(size=(4, 3))), [1, -1, 1, -1]]),
            "COLOR_0": RANDOM.random((4, 3)),
        }
        writer = Writer()
        attributes = {name: writer.describe(rows.astype("f4")) for name, rows in arrays.items()}
        indices = np.array([0, 1, 2, 0, 2, 3], "u1")
        primitive = {"attributes": attributes, "indices": writer.describe(indices)}
        lists = {name: rows.tolist() for name, rows in arrays.items()}
        jobs = [
            {
                "indices": indices.tolist(),
                "attributes": lists | {"POSITION": (scale * CORNERS).tolist()},
            }
            for scale in (1, 2)
        ]
        streams = [
            {
                "bufferView": writer.view(base64.b64decode(result["stream"])),
                "attributes": result["ids"],
            }
            for result in compress(jobs)
        ]
        meshes = [
            {"primitives": [primitive | {"extensions": {DRACO: streams[i]}}]} for i in (0, 0, 1)
        ]
        changes = {"meshes": meshes, "nodes": [{"mesh": 0}, {"mesh": 2}]}
        self.write(
            changes | {"extensionsUsed": [DRACO], "extensionsRequired": [DRACO]}, writer, primitive
        )

    def test_draco_becomes_plain_and_valid(self):
        self.write_draco()
        self.unwrap()
        saved = read_glb(self.output)
        self.assertEqual(errors_in(self.output), [])
        self.assertNotIn(b"DRACO", self.output.read_bytes().upper())
        for mesh, scale in zip(saved.meshes, (1, 1, 2), strict=True):
            (primitive,) = mesh["primitives"]
            corners = saved.values(primitive["attributes"]["POSITION"])
            a, b, c = corners[saved.values(primitive["indices"]).reshape(-1, 3).T]
            np.testing.assert_allclose(np.cross(b - a, c - a), [(0, scale**2, 0)] * 2, atol=1e-3)
        self.document["bufferViews"][1]["byteLength"] //= 2
        self.change({})
        self.assertIn("mesh 2: its Draco data is damaged", self.unwrap(status=1))

    def test_a_missing_webp_image_leaves_a_valid_model(self):
        name = "EXT_texture_webp"
        self.write(textured("gone.webp") | {"textures": [{"extensions": {name: {"source": 0}}}]})
        self.change({"extensionsUsed": [name], "extensionsRequired": [name]})
        self.unwrap()
        self.assertEqual(errors_in(self.output), [])


if __name__ == "__main__":
    unittest.main()
