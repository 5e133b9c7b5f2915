"""Writes small models to a folder: one for each thing that the reader knows."""

import base64
import json
import struct
import sys
import zlib
from pathlib import Path
from typing import Any

Json = dict[str, Any]

CORNERS = struct.pack("<12f", 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0)
INDICES = struct.pack("<6H", 0, 1, 2, 0, 2, 3)
# The same square from tests/validator/compress.js.
DRACO = base64.b64decode(
    "RFJBQ08CAgEBAAAABAIAAgAAAR//AREB/wAAAQAJAwAAAgEBAQADAwEwARADACiCmAAAAAAA/z8AAAAAAAAAAAAAAAAA"
    "AAAAgD8O"
)
MESHOPT_CORNERS = base64.b64decode("oerqqgB/AH8AAH8AAAAAAAAAAAAAAAAAAAAAAAAAAAAAEgEA")
MESHOPT_INDICES = base64.b64decode("4fAAAHaHVmd4qYZliWiYAWkAAA==")
IES = b"IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 2 1 1 2 0 0 0\n1 1 10\n0 90\n0\n5 1\n"
TEXTURE = {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [2, 2], "texCoord": 0}}}


def png() -> bytes:
    header = struct.pack(">IIBBBBB", 1, 1, 8, 6, 0, 0, 0)
    chunks = b"IHDR" + header, b"IDAT" + zlib.compress(b"\0abcd"), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )


def data_uri(data: bytes) -> str:
    return "data:;base64," + base64.b64encode(data).decode()


def write(name: str, changes: Json, primitive: Json, data: bytes = CORNERS + INDICES) -> None:
    document: Json = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": len(data)}],
        "bufferViews": [
            {"buffer": 0, "byteLength": 48, "byteStride": 12},
            {"buffer": 0, "byteOffset": 48, "byteLength": 12},
        ],
        "accessors": [POSITIONS | {"bufferView": 0}, TRIANGLES | {"bufferView": 1}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1} | primitive]}],
        "nodes": [{"mesh": 0}],
    } | changes
    text = json.dumps(document, separators=(",", ":")).encode()
    body = struct.pack("<I4s", len(text), b"JSON") + text
    body += struct.pack("<I4s", len(data), b"BIN") + data
    Path(sys.argv[1], f"{name}.glb").write_bytes(
        struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
    )
    # As text it can grow and shrink without lengths to keep right.
    first, *others = document["buffers"]
    document["buffers"] = [first | {"uri": data_uri(data)}, *others]
    Path(sys.argv[1], f"{name}.gltf").write_text(json.dumps(document, separators=(",", ":")))


POSITIONS: Json = {"componentType": 5126, "type": "VEC3", "count": 4}
TRIANGLES: Json = {"componentType": 5123, "type": "SCALAR", "count": 6}
UVS = {"bufferView": 0, "componentType": 5121, "type": "VEC2", "count": 4, "normalized": True}
SPARSE = {
    "count": 2,
    "indices": {"bufferView": 1, "componentType": 5123},
    "values": {"bufferView": 0},
}


def write_materials() -> None:
    extensions = {
        "KHR_materials_pbrSpecularGlossiness": {"diffuseTexture": TEXTURE},
        "KHR_materials_transmission": {"transmissionFactor": 1, "transmissionTexture": TEXTURE},
        "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 2},
    }
    material = {"alphaMode": "MASK", "emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}}
    changes = {
        "accessors": [POSITIONS | {"sparse": SPARSE}, TRIANGLES | {"bufferView": 1}, UVS],
        "materials": [material | {"extensions": extensions, "normalTexture": {"index": 1}}],
        "textures": [
            {"source": 0, "sampler": 0},
            {"extensions": {"EXT_texture_webp": {"source": 1}}},
        ],
        "samplers": [{"wrapS": 33071}],
        "images": [{"uri": data_uri(png())}, {"uri": "gone.webp"}],
    }
    attributes = {"POSITION": 0, "NORMAL": 0, "COLOR_0": 0, "TEXCOORD_0": 2, "TEXCOORD_1": 2}
    write("materials", changes, {"attributes": attributes, "material": 0, "mode": 5})


def write_nodes() -> None:
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}
    lights = {"KHR_lights_punctual": {"light": 0}, "EXT_lights_ies": {"light": 0}}
    pointer = {"KHR_animation_pointer": {"pointer": "/nodes/2/scale"}}
    changes = {
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"children": [1, 2], "rotation": [0, 0, 0, 1], "extras": {"luxkiln": {"density": 2}}},
            {"name": "a_LOD0", "mesh": 0, "extensions": instancing | {"MSFT_lod": {"ids": [3]}}},
            {"camera": 0, "extensions": lights},
            {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": False}}},
        ],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1}}],
        "animations": [{"channels": [{"target": {"path": "pointer", "extensions": pointer}}]}],
        "extensions": {
            "KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {}}]},
            "EXT_lights_ies": {"lights": [{"uri": data_uri(IES)}]},
        },
    }
    write("nodes", changes, {})


def write_meshopt(filter_name: str, stride: int) -> None:
    name = "KHR_meshopt_compression"
    corners = {"byteOffset": len(MESHOPT_INDICES), "byteLength": len(MESHOPT_CORNERS), "count": 4}
    corners_mode = {"byteStride": stride, "mode": "ATTRIBUTES", "filter": filter_name}
    indices = {"byteLength": len(MESHOPT_INDICES), "count": 6, "byteStride": 2, "mode": "TRIANGLES"}
    streams: list[Json] = [{**corners, **corners_mode}, indices]
    data = MESHOPT_INDICES + MESHOPT_CORNERS
    changes = {
        "extensionsUsed": [name],
        "buffers": [{"byteLength": len(data)}, {"byteLength": 96}],
        "bufferViews": [
            {
                "buffer": 1,
                "byteOffset": 48 * i,
                "byteLength": 48,
                "extensions": {name: s | {"buffer": 0}},
            }
            for i, s in enumerate(streams)
        ],
    }
    write(f"meshopt_{filter_name}", changes, {}, data)


def write_draco() -> None:
    changes = {
        "bufferViews": [{"buffer": 0, "byteLength": len(DRACO)}],
        "accessors": [POSITIONS, TRIANGLES],
    }
    extension = {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}
    write("draco", changes, {"extensions": extension}, DRACO)


write("plain", {}, {"targets": []})
write_materials()
write_nodes()
write_draco()
for filter_and_stride in ("NONE", 12), ("EXPONENTIAL", 12), ("COLOR", 4), ("QUATERNION", 8):
    write_meshopt(*filter_and_stride)
