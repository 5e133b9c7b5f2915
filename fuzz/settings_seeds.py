"""Writes settings files, and a model's record of settings, into the folder that is given."""

import json
import sys
from pathlib import Path

PROFILE = "TILT=NONE\n1 -1 1 2 1 1 2 0 0 0 1 1 9\n0 90\n0\n100 50"
PLACE = {"position": [1, 2, 3], "direction": [0, -1, 0], "x_axis": [1, 0, 1]}
FADE = {"range": 9, "falloff": "smoothstep", "fade_start": 2, "exponent": 4}
SEEDS = [
    {"quality": "draft", "device": "opencl:0", "threads": 2, "reference": True, "uv_set": 1},
    {"sky": {"color": [1, 2, 3], "image": "a\\b.hdr", "intensity": 2, "occlusion": 1}},
    {"engine": "unreal", "scale": 0.01, "axes": "z_up", "lights": {"*": PLACE | FADE}},
    {"light_unit": "lumens", "light_unit_factor": 2, "lights": {"La*": {"intensity": 5}}},
    {"color_space": "srgb", "lights": {"Sun": {"color": [1, 0.5, 0], "temperature": 3000}}},
    {"falloff": "exponent", "light_factor": 3, "lights": {"*": {"off": False, "range": 4}}},
    {"new_lights": {"A": {"type": "rectangle", "intensity": 1, "unit": "watts", "width": 2}}},
    {"new_lights": {"A": {"type": "spot", "intensity": 1, "outer_cone": 30, "ies": "a.ies"}}},
    {"emission_factor": 2, "materials": {"W*": {"opacity": 0.5, "emission": [1, 2, 3]}}},
    {"materials": {"*": {"albedo": [1, 1, 1]}}, "nodes": {"*": {"role": "ignored", "density": 2}}},
    {"models": [{"file": "a.glb", "id": 7}], "terrains": [{"height_map": "a.png", "height": 5}]},
    {"new_lights": {"rules": [["A", {"ies": "0", "unit": "lumens"}]], "profiles": {"0": PROFILE}}},
    {"sky.occlusion": 1, "lights": {"rules": [["*", PLACE | {"radius": 1, "angle": 2}]]}},
]


def main() -> None:
    for number, seed in enumerate(SEEDS):
        (Path(sys.argv[1]) / f"{number}.json").write_text(json.dumps(seed))


main()
