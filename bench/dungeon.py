"""A sealed, torch-lit level of rooms and corridors, from Kay Lousberg's kit in ../shared."""

import itertools
from pathlib import Path

import numpy as np

from .gltf import Document, Shape, read_shape, soup
from .paths import SHARED

KIT = SHARED / "data/kit/kaykit-dungeon"
CELL = 4  # the width and height of the kit's walls, in metres
TEXEL_SIZE = 0.17

# A letter is a cell of a room, and + a cell of a corridor. Columns run along x and rows along z.
PLAN = (
    "HHH++BB",
    "HHH  BB",
    "HHH   +",
    " +    +",
    " +  SS+",
    "CC++SS ",
)
FLOORS = {"B": "floor_wood_large", "C": "floor_dirt_large"}

# The turn of a piece that stands on each side of a cell and faces into it.
NORTH, WEST, SOUTH, EAST = 0, 90, 180, 270
STEPS = {NORTH: (0, -1), WEST: (-1, 0), SOUTH: (0, 1), EAST: (1, 0)}

# Column, row and side.
TORCHES = (
    (0, 0, WEST),
    (0, 2, WEST),
    (1, 0, NORTH),
    (2, 2, EAST),
    (4, 0, SOUTH),
    (6, 0, NORTH),
    (5, 1, WEST),
    (6, 3, EAST),
    (4, 4, NORTH),
    (5, 5, SOUTH),
    (1, 4, WEST),
    (0, 5, SOUTH),
)
BANNERS = ((0, 0, NORTH), (2, 0, NORTH), (0, 1, WEST), (6, 1, EAST))
TORCH_LIGHT = {
    "type": "point",
    "intensity": 25,
    "color": [1, 0.62, 0.3],
    "extras": {"luxkiln": {"radius": 0.06}},
}

# Piece, x and z in metres, and turn.
PROPS = (
    ("pillar_decorated", 2, 2, 0),
    ("pillar", 6, 2, 0),
    ("pillar", 2, 6, 0),
    ("pillar", 6, 6, 0),
    ("table_long_decorated_A", 4, 4, 0),
    ("chair", 8, 4.5, 200),
    ("chair", 0.2, 3.8, 15),
    ("bed_decorated", 19.6, 3.6, 180),
    ("bed_decorated", 23, 0.4, 0),
    ("crates_stacked", 20, 15.9, 10),
    ("barrel_large", 15.8, 15.8, 0),
    ("barrel_large", 20.3, 20.2, 40),
    ("chest", -0.4, 19.6, 80),
    ("candle_triple", 3, 20.8, 0),
)


class Level:
    def __init__(self) -> None:
        self.document = Document()
        texture = soup.Model(KIT / "wall.gltf.glb").image_bytes(0)  # all pieces share it
        self.material = self.document.add_material((0.9, 0.9, 0.9), texture)
        self.meshes: dict[str, int] = {}

    def put(self, piece: str, at: tuple[float, float, float], turn: float = 0) -> None:
        if piece not in self.meshes:
            self.meshes[piece] = self.document.add_mesh(read_piece(piece), self.material)
        self.document.place(self.meshes[piece], at, turn)


def read_piece(piece: str) -> Shape:
    """The kit has no ceiling, so a wooden floor is turned over. Doorways lose their doors."""
    if piece == "ceiling":
        floor, over = read_piece("floor_wood_large"), np.array([1, -1, -1])
        return Shape(floor.positions * over, floor.normals * over, floor.uvs)
    (path,) = KIT.glob(f"{piece}.*")
    return read_shape(path, leave_out="wall_doorway_door")


def by_wall(
    column: int, row: int, side: int, height: float = 0, inset: float = 0
) -> tuple[float, float, float]:
    step_x, step_z = STEPS[side]
    reach = CELL / 2 - inset
    return CELL * column + reach * step_x, height, CELL * row + reach * step_z


def build_shell(level: Level) -> None:
    cells = {
        (column, row): kind
        for row, line in enumerate(PLAN)
        for column, kind in enumerate(line)
        if kind != " "
    }
    for (column, row), kind in cells.items():
        level.put(FLOORS.get(kind, "floor_tile_large"), (CELL * column, 0, CELL * row))
        level.put("ceiling", (CELL * column, CELL - 0.1, CELL * row))
    for ((column, row), kind), (side, step) in itertools.product(cells.items(), STEPS.items()):
        neighbour = cells.get((column + step[0], row + step[1]))
        if neighbour is None:
            level.put("wall", by_wall(column, row, side), side)
        elif kind == "+" and neighbour != "+":
            level.put("wall_doorway", by_wall(column, row, side), side)


def write_dungeon(path: Path) -> None:
    level = Level()
    build_shell(level)
    for column, row, side in TORCHES:
        level.put("torch_mounted", by_wall(column, row, side, 2.2, 0.45), side)
        level.document.add_light(TORCH_LIGHT, by_wall(column, row, side, 3.05, 0.9))
    for column, row, side in BANNERS:
        level.put("banner_red", by_wall(column, row, side), side)
    for piece, x, z, turn in PROPS:
        level.put(piece, (x, 0.03, z), turn)
    level.document.save(path, {"texel_size": TEXEL_SIZE})
