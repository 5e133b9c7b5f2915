"""Single meshes for measuring the unwrapper."""

from pathlib import Path

import numpy as np

from .gltf import Array, Document, Shape, soup
from .paths import SHARED

SPOT = SHARED / "data/meshes/spot/spot_triangulated.obj"


def write_smooth(path: Path, vertices: Array, triangles: Array, texel_size: float) -> None:
    normals = np.zeros_like(vertices)
    np.add.at(normals, triangles, soup.area_vectors(vertices[triangles])[:, None])
    document = Document()
    shape = Shape(vertices[triangles], soup.unit(normals)[triangles])
    document.place(document.add_mesh(shape, document.add_material((0.5, 0.5, 0.5))))
    document.save(path, {"texel_size": texel_size})


def write_spot(path: Path) -> None:
    rows = [line.split() for line in SPOT.read_text().splitlines()]
    vertices = np.array([row[1:] for row in rows if row[:1] == ["v"]], float)
    faces = [[int(word.split("/")[0]) - 1 for word in row[1:]] for row in rows if row[:1] == ["f"]]
    write_smooth(path, vertices, np.array(faces), 0.004)


def write_lumpy_ring(path: Path, triangles: int) -> None:
    """The same curved surface at any count of triangles."""
    side = round((triangles / 2) ** 0.5)
    around, across = np.indices((side, side)).reshape(2, -1)
    u, v = 2 * np.pi * around / side, 2 * np.pi * across / side
    tube = 4 + 0.5 * np.sin(13 * u) * np.sin(5 * v) + 0.1 * np.sin(41 * u + 17 * v)
    radius = 10 + tube * np.cos(v)
    vertices = np.column_stack([radius * np.cos(u), tube * np.sin(v), radius * np.sin(u)])
    a, b, c, d = (
        (around + i) % side * side + (across + j) % side
        for i, j in ((0, 0), (0, 1), (1, 1), (1, 0))
    )
    write_smooth(path, vertices, np.column_stack([a, b, c, a, c, d]).reshape(-1, 3), 0.05)
