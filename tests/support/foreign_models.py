"""Small OBJ, FBX and Collada files, and a test case that bakes them and reads the light."""

import csv
import io
import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import OpenImageIO as oiio

LUXKILN = os.path.abspath(os.environ["LUXKILN"])
QUICK = ["--device", "cpu", "--quality", "draft", "--threads", "1"]
UP = (0, 1, 0)


def floor_corners(half):
    """Counter-clockwise from +Y."""
    return [(-half, 0, half), (half, 0, half), (half, 0, -half), (-half, 0, -half)]


def to_z_up(point, unit=1):
    x, y, z = point
    return (x / unit, -z / unit, y / unit)


def words(numbers, joint=" "):
    return joint.join(f"{number:.9g}" for number in np.ravel(numbers))


def obj_quads(*quads, library=None):
    """Each quad is a name, which is also its material's, and four corners."""
    lines = [f"mtllib {library}"] if library else []
    lines += ["vt 0 0", "vt 1 0", "vt 1 1", "vt 0 1"]
    for name, corners in quads:
        lines += [f"o {name}"] + ([f"usemtl {name}"] if library else [])
        lines += [f"v {words(corner)}" for corner in corners] + ["f -4/1 -3/2 -2/3 -1/4"]
    return "\n".join(lines) + "\n"


def fbx_properties(properties):
    lines = []
    for name, value in properties.items():
        kind = {bool: "bool", int: "int", float: "double"}.get(type(value), "Vector3D")
        lines.append(f'P: "{name}", "{kind}", "", "", {words(value * 1, ",")}')
    return "Properties70: {\n" + "\n".join(lines) + "\n}\n"


def fbx_array(name, numbers):
    return f"{name}: *{np.size(numbers)} {{\na: {words(numbers, ',')}\n}}\n"


class Fbx:
    """An ASCII file of version 7.4."""

    def __init__(self, creator="a test", **settings):
        self.creator, self.settings, self.objects, self.links = creator, settings, [], []

    def add(self, kind, name, subclass, body, parent=None, slot=None):
        number = 100 + len(self.objects)
        self.objects.append(f'{kind}: {number}, "{kind}::{name}", "{subclass}" {{\n{body}}}\n')
        if parent is not None:
            self.link(number, parent, slot)
        return number

    def link(self, child, parent, slot=None):
        self.links.append(
            f'C: "OP",{child},{parent},"{slot}"' if slot else f'C: "OO",{child},{parent}'
        )

    def node(self, name, parent=0, **properties):
        named = {key.replace("_", " "): value for key, value in properties.items()}
        return self.add("Model", name, "Mesh", fbx_properties(named), parent)

    def quad(self, node, corners, uv_sets=None, material=False):
        body = fbx_array("Vertices", corners) + fbx_array("PolygonVertexIndex", [0, 1, 2, -4])
        for number, (name, uvs) in enumerate((uv_sets or {}).items()):
            body += f'LayerElementUV: {number} {{\nName: "{name}"\n'
            body += (
                'MappingInformationType: "ByPolygonVertex"\nReferenceInformationType: "Direct"\n'
            )
            body += fbx_array("UV", uvs) + "}\n"
            body += f'Layer: {number} {{\nLayerElement: {{\nType: "LayerElementUV"\n'
            body += f"TypedIndex: {number}\n}}\n}}\n"
        if material:
            body += 'LayerElementMaterial: 0 {\nMappingInformationType: "AllSame"\n'
            body += f'ReferenceInformationType: "IndexToDirect"\n{fbx_array("Materials", [0])}}}\n'
            body += (
                'Layer: 0 {\nLayerElement: {\nType: "LayerElementMaterial"\nTypedIndex: 0\n}\n}\n'
            )
        return self.add("Geometry", "quad", "Mesh", body, node)

    def light(self, node, **properties):
        self.add("NodeAttribute", "", "Light", fbx_properties(properties), node)

    def slide(self, node, xs):
        """Keys for its X, a second apart."""
        stack = self.add("AnimationStack", "take", "", fbx_properties({}))
        layer = self.add("AnimationLayer", "layer", "", fbx_properties({}), stack)
        curves = self.add("AnimationCurveNode", "T", "", fbx_properties({}), layer)
        self.link(curves, node, "Lcl Translation")
        times = ",".join(str(46186158000 * second) for second in range(len(xs)))
        body = f"KeyTime: *{len(xs)} {{\na: {times}\n}}\n" + fbx_array("KeyValueFloat", xs)
        self.add("AnimationCurve", "", "", body, curves, "d|X")

    def text(self):
        return (
            "; FBX 7.4.0 project file\n"
            f'FBXHeaderExtension: {{\nFBXVersion: 7400\nCreator: "{self.creator}"\n}}\n'
            f"GlobalSettings: {{\n{fbx_properties(self.settings)}}}\n"
            f"Objects: {{\n{''.join(self.objects)}}}\n"
            "Connections: {\n" + "\n".join(self.links) + "\n}\n"
        )


def collada(corners, lamp, metres, up_axis):
    """A quad, and a point lamp of strength 2."""
    return f"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="{metres}"/><up_axis>{up_axis}</up_axis></asset>
<library_lights><light id="l"><technique_common><point><color>2 2 2</color></point>
</technique_common></light></library_lights>
<library_geometries><geometry id="g"><mesh><source id="p">
<float_array id="a" count="12">{words(corners)}</float_array>
<technique_common><accessor source="#a" count="4" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="2"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2 0 2 3</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s">
<node id="n1" name="Floor tile"><instance_geometry url="#g"/></node>
<node id="n2" name="Lamp"><translate>{words(lamp)}</translate><instance_light url="#l"/></node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>"""


def rigged_fbx():
    """A floor, and one mesh each that is animated, keyed without moving, skinned and morphed."""
    model = Fbx(UnitScaleFactor=100.0)
    model.quad(model.node("Floor"), floor_corners(4))
    nodes, shapes = {}, {}
    for place, name in enumerate(("Door", "Still", "Cloth", "Face")):
        nodes[name] = model.node(
            name, Lcl_Translation=(2 * place - 3, 1, 0), RotationPivot=(1, 0, 0)
        )
        shapes[name] = model.quad(nodes[name], floor_corners(0.5))
    model.slide(nodes["Door"], [-3, -2])
    model.slide(nodes["Still"], [-1, -1])
    skin = model.add("Deformer", "skin", "Skin", "", shapes["Cloth"])
    pose = fbx_array("Transform", np.eye(4)) + fbx_array("TransformLink", np.eye(4))
    weights = fbx_array("Indexes", [0, 1]) + fbx_array("Weights", [1, 0.5])
    model.link(model.node("Bone"), model.add("Deformer", "bone", "Cluster", weights + pose, skin))
    morphs = model.add("Deformer", "morphs", "BlendShape", "", shapes["Face"])
    channel = model.add("Deformer", "smile", "BlendShapeChannel", "", morphs)
    moved = fbx_array("Indexes", [0]) + fbx_array("Vertices", UP) + fbx_array("Normals", (0, 0, 0))
    model.add("Geometry", "smile", "Shape", moved, channel)
    return model.text()


def write_image(path, pixels, dtype=np.uint8):
    pixels = np.atleast_3d(np.array(pixels, dtype))
    height, width, channels = pixels.shape
    spec = oiio.ImageSpec(width, height, channels, "uint8" if dtype == np.uint8 else "uint16")
    spec.attribute("oiio:UnassociatedAlpha", 1)
    path.parent.mkdir(parents=True, exist_ok=True)
    file = oiio.ImageOutput.create(str(path))
    assert file.open(str(path), spec) and file.write_image(pixels) and file.close()


class Model:
    """A .glb file."""

    def __init__(self, path):
        data = path.read_bytes()
        (size,) = struct.unpack_from("<I", data, 12)
        self.json, self.binary = json.loads(data[20 : 20 + size]), data[28 + size :]

    def named(self, kind, name):
        return next(item for item in self.json[kind] if item.get("name") == name)

    def view(self, index):
        view = self.json["bufferViews"][index]
        return self.binary[view.get("byteOffset", 0) :][: view["byteLength"]]

    def floats(self, index):
        accessor = self.json["accessors"][index]
        width = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}[accessor["type"]]
        data = self.view(accessor["bufferView"])[accessor.get("byteOffset", 0) :]
        return np.frombuffer(data, "<f4", accessor["count"] * width).reshape(-1, width)

    def attributes(self, node):
        return self.json["meshes"][node["mesh"]]["primitives"][0]["attributes"]

    def triangles(self, node):
        """The first, second and third corners."""
        primitive = self.json["meshes"][node["mesh"]]["primitives"][0]
        accessor = self.json["accessors"][primitive["indices"]]
        kind = {5121: "u1", 5123: "<u2", 5125: "<u4"}[accessor["componentType"]]
        indices = np.frombuffer(self.view(accessor["bufferView"]), kind, accessor["count"])
        return self.floats(primitive["attributes"]["POSITION"])[indices.reshape(-1, 3).T]

    def below(self, index):
        """The node and all that it holds."""
        children = self.json["nodes"][index].get("children", [])
        return [index] + [node for child in children for node in self.below(child)]


class SceneCase(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        contents = json.dumps(contents) if isinstance(contents, dict) else contents
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def luxkiln(self, *arguments, status=0, stdin=None):
        command = [LUXKILN, *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, input=stdin, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def bake(self, *arguments, texel_size=0.1):
        """Returns the warnings as one text."""
        flags = ["-o", "out", "--json", "--texel-size", texel_size, *QUICK]
        report = json.loads(self.luxkiln("bake", *arguments, *flags).stdout)
        self.manifest = json.loads((self.folder / "out/bake.json").read_text())
        self.model = Model(self.folder / "out" / self.manifest["model"])
        return "\n".join(report["warnings"])

    def unwrap(self, *arguments):
        flags = ["-o", "out.glb", "--json", "--texel-size", 1, "--threads", 1]
        report = json.loads(self.luxkiln("unwrap", *arguments, *flags).stdout)
        self.manifest = json.loads((self.folder / "out.layout.json").read_text())
        self.model = Model(self.folder / "out.glb")
        return "\n".join(report["warnings"])

    def refuse(self, arguments, *parts):
        message = self.luxkiln("unwrap", *arguments, status=1).stderr
        self.assertEqual(message.count("\n"), 1, message)
        for part in parts:
            self.assertIn(part, message)

    def lux(self, *points, normal=UP):
        """RGB at each point."""
        rows = "".join(f"{words([*point, *normal], ',')}\n" for point in points)
        table = csv.reader(io.StringIO(self.luxkiln("sample", "out", "-", stdin=rows).stdout))
        return np.array([row[-3:] for row in table][-len(points) :], float)

    def assert_lamp(self, position, candela, *points):
        """Level ground at the points has a lamp's light and no other."""
        ways = np.array(position) - np.array(points)
        expected = candela * ways[:, 1] / np.linalg.norm(ways, axis=1) ** 3
        np.testing.assert_allclose(self.lux(*points)[:, 1], expected, rtol=0.01)

    def stored_image(self):
        self.write("stored.png", self.model.view(self.model.json["images"][0]["bufferView"]))
        file = oiio.ImageInput.open(str(self.folder / "stored.png"))
        self.addCleanup(file.close)
        return file.read_image(oiio.UINT8)

    def mapped_names(self):
        nodes = self.model.json["nodes"]
        return {nodes[placement["node"]].get("name") for placement in self.manifest["placements"]}
