"""A daylit house of two storeys, with a stair, two light panels and furniture from ../shared."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .gltf import Array, Document, Vector, flat_shape, read_shape
from .paths import SHARED

TEXEL_SIZE = 0.09
WIDTH, DEPTH, STOREY, SLAB, WALL = 10, 7, 3.0, 0.25, 0.2
CEILING = STOREY - SLAB
STAIR_START, STAIR_END, STAIR_WIDTH, STEPS = 1.2, 5.4, 1.1, 15
X, Z = 0, 2

PLASTER, WOOD, GRASS = (0.8, 0.78, 0.72), (0.45, 0.28, 0.15), (0.15, 0.25, 0.08)
RED, BLUE, GREY = (0.65, 0.15, 0.1), (0.15, 0.3, 0.55), (0.3, 0.3, 0.32)

Opening = tuple[float, float, float, float]  # start and end along the wall, bottom and top

# Model, colour, scale, and the x, y, z and turn of each copy.
FURNITURE = (
    (
        "SheenChair/SheenChair.gltf",
        BLUE,
        1.2,
        ((1.2, 0, 5.6, 130), (3.0, 0, 5.9, 200), (1.5, STOREY, 5.5, 150)),
    ),
    (
        "monobloc-chair/plastic_monobloc_chair_01_1k.gltf",
        PLASTER,
        1.0,
        ((7.8, 0, 3.7, 0), (8.6, 0, 3.7, 10), (8.2, 0, 5.5, 180), (4.0, STOREY, 5.3, 0)),
    ),
    ("AntiqueCamera/AntiqueCamera.gltf", GREY, 0.22, ((5.3, 0, 5.8, 220),)),
)


def box(low: Vector, high: Vector) -> Array:
    corners = np.array(list(itertools.product(*zip(low, high, strict=True))), float)
    faces = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
    triangles: Array = corners[np.array(faces)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)]
    return triangles


def wall(along: int, at: float, storey: int, openings: Sequence[Opening] = ()) -> list[Array]:
    """Boxes that cross the house along an axis, from `at` to `at + WALL` on the other."""
    start, end = (-WALL, WIDTH + WALL) if along == X else (0, DEPTH)
    spans: list[Opening] = []
    for left, right, bottom, top in openings:
        spans += [(start, left, 0, CEILING), (left, right, 0, bottom), (left, right, top, CEILING)]
        start = right
    spans.append((start, end, 0, CEILING))
    order = 1 if along == X else -1
    floor = storey * STOREY
    return [
        box((left, floor + bottom, at)[::order], (right, floor + top, at + WALL)[::order])
        for left, right, bottom, top in spans
        if top > bottom
    ]


def window(start: float, end: float) -> Opening:
    return start, end, 0.9, 2.3


def door(start: float, width: float = 0.9) -> Opening:
    return start, start + width, 0, 2.1


def outer_walls() -> list[Array]:
    return [
        *wall(X, -WALL, 0, [window(7, 9)]),
        *wall(X, DEPTH, 0, [door(1, 3.2), window(7, 9.3)]),
        *wall(Z, -WALL, 0, [window(2.5, 5.5)]),
        *wall(Z, WIDTH, 0, [window(3, 5.5)]),
        *wall(X, -WALL, 1, [window(2, 4.5)]),
        *wall(X, DEPTH, 1, [window(0.8, 2.6), window(3.4, 5.2)]),
        *wall(Z, -WALL, 1, [window(3, 5)]),
        *wall(Z, WIDTH, 1, [window(1, 2)]),
    ]


def slabs() -> list[Array]:
    """The upper floor, in four pieces around the stairwell, and the roof."""
    left, right, back, front = -WALL, WIDTH + WALL, -WALL, DEPTH + WALL
    return [
        box((left, CEILING, STAIR_WIDTH), (right, STOREY, front)),
        box((left, CEILING, back), (STAIR_START, STOREY, STAIR_WIDTH)),
        box((STAIR_END, CEILING, back), (right, STOREY, STAIR_WIDTH)),
        box((STAIR_START, CEILING, back), (STAIR_END, STOREY, 0)),
        box((left - 0.3, STOREY + CEILING, back - 0.3), (right + 0.3, 2 * STOREY, front + 0.3)),
    ]


def stair() -> list[Array]:
    """Open treads, and a railing around the well."""
    run, rise = (STAIR_END - STAIR_START) / STEPS, STOREY / STEPS
    rail_height, edge = STOREY + 0.95, STAIR_WIDTH
    parts = [box((STAIR_START, rail_height, edge), (STAIR_END, rail_height + 0.05, edge + 0.06))]
    for step in range(STEPS):
        x, y = STAIR_START + step * run, (step + 1) * rise
        parts.append(box((x, y - 0.06, 0), (x + run, y, edge)))
        parts.append(box((x, STOREY, edge + 0.01), (x + 0.04, rail_height, edge + 0.05)))
    return parts


def table(x: float, y: float, z: float, width: float, depth: float) -> list[Array]:
    feet = itertools.product((x + 0.05, x + width - 0.11), (z + 0.05, z + depth - 0.11))
    legs = [box((a, y, b), (a + 0.06, y + 0.7, b + 0.06)) for a, b in feet]
    return [*legs, box((x, y + 0.7, z), (x + width, y + 0.75, z + depth))]


def panel(x: float, storey: int, z: float) -> Array:
    """One face that shines down from just under the ceiling."""
    y = storey * STOREY + CEILING - 0.03
    underside: Array = box((x, y, z), (x + 1.2, y, z + 0.6))[4:6]
    return underside


def write_house(path: Path) -> None:
    house = Document()
    floor = box((-WALL, -SLAB, -WALL), (WIDTH + WALL, 0, DEPTH + WALL))
    lawn = box((-3, -1, -3), (WIDTH + 3, -0.15, DEPTH + 3))[6:8]
    shelves = [box((6.4, y, 0.4), (6.75, y + 0.03, 2.4)) for y in (0.5, 1.0, 1.5, 2.0)]
    tables = table(7.3, 0, 4.1, 1.8, 1.0) + table(3.3, STOREY, 5.8, 1.5, 0.8)
    bed = box((7.8, STOREY + 0.2, 4.8), (9.9, STOREY + 0.55, 6.5))
    for color, parts in (
        (PLASTER, outer_walls() + slabs()),
        (WOOD, [floor, *stair(), *shelves, *tables]),
        (RED, wall(Z, 6.2, 0, [door(3, 1.4)])),
        (BLUE, wall(Z, 6.8, 1, [door(2)])),
        (GREY, [bed]),
        (GRASS, [lawn]),
    ):
        house.place(house.add_mesh(flat_shape(np.concatenate(parts)), house.add_material(color)))
    panels = flat_shape(np.concatenate([panel(3, 0, 2.2), panel(7.9, 1, 4.2)]))
    house.place(house.add_mesh(panels, house.add_glowing_material((1, 0.9, 0.75), 4)))
    for model, color, scale, copies in FURNITURE:
        mesh = house.add_mesh(read_shape(SHARED / "data/meshes" / model), house.add_material(color))
        for x, y, z, turn in copies:
            house.place(mesh, (x, y, z), turn, scale)
    sky = SHARED / "data/skies/noon_grass_1k.hdr"
    house.save(path, {"texel_size": TEXEL_SIZE, "sky": {"image": str(sky)}})
