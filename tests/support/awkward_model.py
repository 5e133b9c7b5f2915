"""A valid glTF model with everything that is hard to write back. LUXKILN names the program."""

import json
import os
import subprocess

import numpy as np
import OpenImageIO as oiio

COMPONENT_TYPES = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
POINTS, LINES, TRIANGLES, STRIP, FAN = 0, 1, 4, 5, 6
INSTANCING = "EXT_mesh_gpu_instancing"
SECRET = b"only an extension knows these"


class Writer:
    def __init__(self):
        self.data, self.views, self.accessors = b"", [], []

    def view(self, data, **members):
        self.data += bytes(-len(self.data) % 4)
        place = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        self.views.append(place | members)
        self.data += data
        return len(self.views) - 1

    def describe(self, values, **members):
        rows = values.reshape(len(values), -1)
        shape = {"componentType": COMPONENT_TYPES[values.dtype.str[1:]], "count": len(rows)}
        bounds = {"min": rows.min(0).tolist(), "max": rows.max(0).tolist()}
        self.accessors.append(shape | {"type": TYPES[rows.shape[1]]} | bounds | members)
        return len(self.accessors) - 1

    def add(self, values, kind="f4"):
        values = np.array(values, kind)
        return self.describe(values, bufferView=self.view(values.tobytes()))


def add_cube(writer):
    """Eight interleaved vertices, which unwrapping must split. Lines share their view."""
    corners = np.array([(i & 1, i >> 1 & 1, i >> 2) for i in range(8)])
    kinds = {"POSITION": "3f4", "COLOR_0": "3u1", "TEXCOORD_0": "2u2", "_TAG": "i2"}
    offsets = [0, 12, 16, 20]
    record = {"names": [*kinds], "formats": [*kinds.values()], "offsets": offsets, "itemsize": 24}
    records = np.zeros(8, record)
    records["POSITION"], records["COLOR_0"] = corners, 50 + 150 * corners
    records["TEXCOORD_0"], records["_TAG"] = 65535 * corners[:, :2], np.arange(-4, 4)
    view = writer.view(records.tobytes(), byteStride=24, target=34962)
    attributes = {}
    for name, offset in zip(kinds, offsets, strict=True):
        members = {"bufferView": view, "byteOffset": offset, "normalized": "u" in kinds[name]}
        attributes[name] = writer.describe(records[name], name=name.lower(), **members)
    quads = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
    indices = writer.add(np.array(quads)[:, [0, 1, 2, 0, 2, 3]].ravel(), "u1")
    cube = {"attributes": attributes, "indices": indices, "material": 0, "extras": {"kind": "cube"}}
    ends = writer.describe(records["POSITION"], bufferView=view)
    return cube, {"attributes": {"POSITION": ends}, "mode": LINES}


def add_sparse_fan(writer):
    flat = np.array([(2, 0, 0), (2, 0, 1), (3, 0, 1), (3, 0, 0)], "f4")
    lifted = flat.copy()
    lifted[2, 1] = 0.25
    sparse = {
        "count": 1,
        "indices": {"bufferView": writer.view(bytes([2])), "componentType": 5121},
        "values": {"bufferView": writer.view(lifted[2].tobytes())},
    }
    positions = writer.describe(lifted, bufferView=writer.view(flat.tobytes()), sparse=sparse)
    return {"attributes": {"POSITION": positions}, "mode": FAN}


def add_road(writer, first_metre):
    """A strip of 24 x 8 m. Eight of them are too much for one small atlas."""
    points = [(first_metre + x, 0, z) for x in range(0, 25, 2) for z in (0, 8)]
    return {"attributes": {"POSITION": writer.add(points)}, "mode": STRIP}


def add_skinned_morphed_triangle(writer):
    attributes = {
        "POSITION": writer.add([(0, 0, 0), (1, 0, 0), (0, 1, 0)]),
        "JOINTS_0": writer.add([(0, 0, 0, 0)] * 3, "u1"),
        "WEIGHTS_0": writer.add([(1, 0, 0, 0)] * 3),
    }
    return {"attributes": attributes, "targets": [{"POSITION": writer.add([(0, 0, 1)] * 3)}]}


def add_meshes(writer):
    cube, lines = add_cube(writer)
    points = {"attributes": {"POSITION": writer.add([(0, 2, 0)])}, "mode": POINTS}
    mixed = [lines, cube, points, add_sparse_fan(writer)]
    roads = [[add_road(writer, 24 * i) for i in range(8)] for _ in range(2)]
    return [
        {"name": "mixed", "primitives": mixed, "extras": {"note": "café"}},
        {"name": "road", "primitives": [*roads[0], points]},
        {"name": "shared road", "primitives": roads[1]},
        {"name": "actor", "primitives": [add_skinned_morphed_triangle(writer)], "weights": [0.5]},
    ]


def add_instancing(writer, scales):
    attributes = {
        "TRANSLATION": writer.add([(4 * i, 0, 0) for i in range(len(scales))]),
        "SCALE": writer.add([(scale,) * 3 for scale in scales]),
        "_ID": writer.add(range(len(scales)), "u2"),
    }
    return {INSTANCING: {"attributes": attributes}}


def add_nodes(writer):
    crowd, family = add_instancing(writer, [1, 1, 1]), add_instancing(writer, [0.5, 4, 0.5])
    return [
        {"name": "small", "mesh": 0, "translation": [0, 1, 0], "extras": {"id": 2**40}},
        {"name": "large", "mesh": 0, "translation": [8, 1, 0], "scale": [-4, 4, 4]},
        {"name": "crowd", "mesh": 0, "translation": [20, 1, 0], "extensions": crowd},
        {"name": "family", "mesh": 0, "translation": [40, 1, 0], "extensions": family},
        {"name": "road", "mesh": 1, "children": [0]},
        {"name": "shared road", "mesh": 2, "translation": [0, 0, 10]},
        {"name": "moving", "mesh": 0},
        {"name": "actor", "mesh": 3, "skin": 0},
        {"name": "joint"},
        {"name": "elsewhere", "mesh": 2},
    ]


def write_awkward_model(folder):
    """Writes a .gltf file with its buffer and image beside it, and returns its path."""
    writer = Writer()
    meshes, nodes = add_meshes(writer), add_nodes(writer)
    sampler = {"input": writer.add([0, 1]), "output": writer.add([(0, 5, 0), (0, 6, 0)])}
    channel = {"sampler": 0, "target": {"node": 6, "path": "translation"}}
    collider = meshes[0]["primitives"][1]["indices"]
    document = {
        "asset": {"version": "2.0", "copyright": "nobody"},
        "extensionsUsed": [INSTANCING, "ACME_physics"],
        "extensions": {"ACME_physics": {"accessor": collider, "view": writer.view(SECRET)}},
        "scene": 0,
        "scenes": [{"nodes": [1, 2, 3, 4, 5, 6, 7, 8]}, {"nodes": [9]}],
        "nodes": nodes,
        "meshes": meshes,
        "skins": [{"joints": [8], "inverseBindMatrices": writer.add([np.eye(4)])}],
        "animations": [{"samplers": [sampler], "channels": [channel]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"name": "paint", "uri": "wall%20paint.png"}],
        "accessors": writer.accessors,
        "bufferViews": writer.views,
        "buffers": [{"uri": "awkward.bin", "byteLength": len(writer.data), "name": "all"}],
    }
    image = oiio.ImageBuf(oiio.ImageSpec(3, 2, 3, oiio.UINT8))
    oiio.ImageBufAlgo.fill(image, (0.2, 0.4, 0.6))
    assert image.write(str(folder / "wall paint.png"))
    (folder / "awkward.bin").write_bytes(writer.data)
    (folder / "awkward.gltf").write_text(json.dumps(document))
    return folder / "awkward.gltf"


def bake(model, folder):
    """Bakes into small atlases, and returns the manifest."""
    options = ["--device=cpu", "--quality=draft", "--texel-size=0.5", "--max-atlas-size=64"]
    command = [os.environ["LUXKILN"], "bake", model, "-o", folder, *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads((folder / "bake.json").read_text())
