"""Bakes one scene from Blender in several formats and spaces, and compares light-meter readings.

python3 -m bench.formats
"""

import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from . import cycles
from .paths import WORK
from .programs import LUXKILN, run

FOLDER = WORK / "formats"
TOLERANCE = 0.01
FLAGS = ["--device", "cpu", "--texel-size", 0.1, "--samples", 1024, "--sky-color", "0.3,0.4,0.6"]
CENTIMETRES_Z_UP = ["--scale", "0.01", "--axes", "z_up"]
SUN = (0.5, -0.75, -0.4)

# The first of each is what the others are held to. OBJ has no lights, so the settings add a sun.
WITH_LIGHTS = {
    "lit.glb": [],
    "lit.fbx": [],
    "lit_m.fbx": [],
    "lit_cm_z_up.fbx": [],
    "lit_z_up.glb": ["--axes", "z_up"],
    "lit_cm_z_up.glb": CENTIMETRES_Z_UP,
}
WITHOUT_LIGHTS = {
    "bare.glb": [],
    "bare.fbx": [],
    "bare.obj": [],
    "bare_cm_z_up.obj": CENTIMETRES_Z_UP,
}

Readings = NDArray[np.float64]


def write_points() -> Path:
    """A grid on the ground, without the points under the wall and the post."""
    rows = []
    for x in np.arange(-3.2, 4.3, 0.4):
        for z in np.arange(-3, 2.6, 0.4):
            under_wall = abs(x + 0.5) < 1.35 and abs(z + 1 + 0.31 * (x + 0.5)) < 0.3
            if not under_wall and np.hypot(x - 2, z - 1) > 0.55:
                rows.append(f"{x:.2f},0,{z:.2f},0,1,0\n")
    path = FOLDER / "points.csv"
    path.write_text("".join(rows))
    return path


def sun_settings(z_up: bool) -> list[str]:
    x, y, z = SUN
    sun = {"type": "sun", "intensity": 6, "direction": (x, -z, y) if z_up else SUN}
    path = FOLDER / "sun.json"
    path.write_text(json.dumps({"new_lights": {"Sun": sun}}))
    return ["--settings", str(path)]


def measure(name: str, flags: list[str], points: Path) -> Readings:
    bake = FOLDER / f"{name}.bake"
    sun = sun_settings("z_up" in flags) if name in WITHOUT_LIGHTS else []
    run(LUXKILN, "bake", FOLDER / name, "-o", bake, *FLAGS, *flags, *sun)
    lines = run(LUXKILN, "sample", bake, points).output.splitlines()
    return np.array([line.split(",")[-3:] for line in lines if line[0] != "x"], float)


def compare(files: dict[str, list[str]], points: Path) -> bool:
    readings = {name: measure(name, flags, points) for name, flags in files.items()}
    reference = readings.pop(next(iter(files)))
    print(f"{len(reference)} points, from {reference.min():.2f} to {reference.max():.1f} lux")
    errors = {name: np.abs(lux / reference - 1) for name, lux in readings.items()}
    for name, error in errors.items():
        print(f"{name:18} mean {error.mean():.3%}  worst {error.max():.3%}")
    return all(error.max() <= TOLERANCE for error in errors.values())


def main() -> int:
    FOLDER.mkdir(parents=True, exist_ok=True)
    cycles.python(Path(__file__).with_name("shadow_scene.py"), FOLDER)
    points = write_points()
    agreed = [compare(files, points) for files in (WITH_LIGHTS, WITHOUT_LIGHTS)]
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
