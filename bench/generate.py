"""Writes a generated scene and its settings.

usage: python3 -m bench.generate FOLDER/NAME.glb
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .dungeon import write_dungeon
from .house import write_house
from .meshes import write_lumpy_ring, write_spot
from .stress import write_emitters, write_lamps, write_town10

WRITERS: dict[str, Callable[[Path], None]] = {
    "town10": write_town10,
    "lamps": write_lamps,
    "emitters": write_emitters,
    "dungeon": write_dungeon,
    "house": write_house,
    "spot": write_spot,
    "ring100k": partial(write_lumpy_ring, triangles=100_000),
    "ring1m": partial(write_lumpy_ring, triangles=1_000_000),
}

if __name__ == "__main__":
    path = Path(sys.argv[1])
    WRITERS[path.stem](path)
