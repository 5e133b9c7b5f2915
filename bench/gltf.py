"""Just enough of a glTF writer to make scenes. Reading is left to the yardstick."""

import importlib
import json
import math
import struct
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .paths import YARDSTICK

sys.path.append(str(YARDSTICK))
soup = importlib.import_module("gltf_soup")

Array = NDArray[Any]
Vector = Sequence[float]
Json = dict[str, Any]

FLOAT = 5126
LIGHTS = "KHR_lights_punctual"
EMISSIVE_STRENGTH = "KHR_materials_emissive_strength"


@dataclass
class Shape:
    """Loose triangles. Each array is indexed by triangle, corner and coordinate."""

    positions: Array
    normals: Array
    uvs: Array | None = None


def read_shape(path: Path, leave_out: str | None = None) -> Shape:
    """All of a model's triangles in world space, except those of the node named `leave_out`."""
    model = soup.Model(path)
    names = [node.get("name", "") for node in model.json["nodes"]]
    draws = [draw for draw in model.draws() if names[draw.node] != leave_out]
    has_uvs = all(0 in draw.uvs for draw in draws)
    return Shape(
        np.concatenate([draw.positions for draw in draws]),
        np.concatenate([draw.normals for draw in draws]),
        np.concatenate([draw.uvs[0] for draw in draws]) if has_uvs else None,
    )


def flat_shape(positions: Array) -> Shape:
    normals = soup.unit(soup.area_vectors(positions))
    return Shape(positions, np.repeat(normals[:, None], 3, axis=1))


def triangle_areas(positions: Array) -> Array:
    areas: Array = np.linalg.norm(soup.area_vectors(positions), axis=1) / 2
    return areas


class Document:
    """A .glb file in the making: an empty one, or a copy of `source`."""

    def __init__(self, source: Path | None = None) -> None:
        self.json: Json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}
        self.data = bytearray()
        if source:
            model = soup.Model(source)
            self.json, self.data = model.json, bytearray(model.buffers[0])

    def _add(self, kind: str, item: Json) -> int:
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def _use(self, extension: str) -> None:
        self.json["extensionsUsed"] = sorted({*self.json.get("extensionsUsed", []), extension})

    def _add_view(self, data: bytes) -> int:
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        self.data += data + bytes(-len(data) % 4)
        return self._add("bufferViews", view)

    def _add_accessor(self, corners: Array) -> int:
        rows = corners.reshape(-1, corners.shape[-1]).astype("<f4")
        accessor = {
            "bufferView": self._add_view(rows.tobytes()),
            "componentType": FLOAT,
            "type": f"VEC{rows.shape[1]}",
            "count": len(rows),
            "min": rows.min(axis=0).tolist(),
            "max": rows.max(axis=0).tolist(),
        }
        return self._add("accessors", accessor)

    def add_material(self, color: Vector, png: bytes | None = None) -> int:
        surface: Json = {"baseColorFactor": [*color, 1], "metallicFactor": 0}
        if png:
            image = {"bufferView": self._add_view(png), "mimeType": "image/png"}
            texture = self._add("textures", {"source": self._add("images", image)})
            surface["baseColorTexture"] = {"index": texture}
        return self._add("materials", {"pbrMetallicRoughness": surface})

    def add_glowing_material(self, color: Vector, strength: float) -> int:
        self._use(EMISSIVE_STRENGTH)
        material = self.add_material((0.5, 0.5, 0.5))
        self.json["materials"][material] |= {
            "emissiveFactor": list(color),
            "extensions": {EMISSIVE_STRENGTH: {"emissiveStrength": strength}},
        }
        return material

    def add_mesh(self, shape: Shape, material: int) -> int:
        arrays = {"POSITION": shape.positions, "NORMAL": shape.normals, "TEXCOORD_0": shape.uvs}
        attributes = {name: self._add_accessor(a) for name, a in arrays.items() if a is not None}
        primitive = {"attributes": attributes, "material": material}
        return self._add("meshes", {"primitives": [primitive]})

    def add_node(self, node: Json) -> None:
        self.json["scenes"][0]["nodes"].append(self._add("nodes", node))

    def place(self, mesh: int, at: Vector = (0, 0, 0), turn: float = 0, scale: float = 1) -> None:
        """`turn` is in degrees about the vertical; 90 takes +z to +x."""
        half = math.radians(turn) / 2
        rotation = [0, math.sin(half), 0, math.cos(half)]
        self.add_node(
            {"mesh": mesh, "translation": list(at), "rotation": rotation, "scale": [scale] * 3}
        )

    def add_light(self, light: Json, at: Vector) -> None:
        self._use(LIGHTS)
        lights = self.json.setdefault("extensions", {}).setdefault(LIGHTS, {"lights": []})["lights"]
        self.add_node({"extensions": {LIGHTS: {"light": len(lights)}}, "translation": list(at)})
        lights.append(light)

    def take_lights(self) -> list[Json]:
        """Removes and returns the lights. Their nodes stay, empty."""
        for node in self.json["nodes"]:
            if LIGHTS in node.get("extensions", {}):
                del node["extensions"]
        self.json["extensionsUsed"].remove(LIGHTS)
        lights: list[Json] = self.json["extensions"].pop(LIGHTS)["lights"]
        return lights

    def save(self, path: Path, settings: Json) -> None:
        """Writes the model, and its settings beside it."""
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
        path.with_suffix(".luxkiln.json").write_text(json.dumps(settings, indent=2) + "\n")
