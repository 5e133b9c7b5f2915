"""Writes a generated scene and its settings.

usage: python3 -m bench.generate FOLDER/NAME.glb
"""

import sys
from pathlib import Path

from .dungeon import write_dungeon
from .house import write_house
from .stress import write_emitters, write_lamps, write_town10

WRITERS = {
    "town10": write_town10,
    "lamps": write_lamps,
    "emitters": write_emitters,
    "dungeon": write_dungeon,
    "house": write_house,
}

if __name__ == "__main__":
    path = Path(sys.argv[1])
    WRITERS[path.stem](path)
