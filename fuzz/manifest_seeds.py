"""Writes a bake.json with the fewest keys, and one with all, to a folder."""

import json
import sys
from pathlib import Path

ATLAS = {"width": 8, "height": 4, "light": "light_0.exr"}
PLACEMENT = {"node": 3, "primitive": 0, "atlas": 0, "uv_set": 1}
MAPPING = {"uv_scale": [1, 0.5], "uv_offset": [0, 0.25]}
LEAST = {
    "format": 1,
    "model": "scene.glb",
    "scale": 1.0,
    "atlases": [ATLAS],
    "placements": [PLACEMENT | MAPPING],
}
MORE = {
    "generator": "Luxkiln",
    "texel_size": 0.1,
    "sky": {"color": [1, 1, 1], "image": "sky.exr", "scale": 2},
    "atlases": [ATLAS, ATLAS | {"lod": 1}],
    "placements": [PLACEMENT | MAPPING | {"instance": 2}],
    "unmapped": [{"node": 4, "role": "ignored"}, {"node": 3, "primitive": 1, "role": "probes"}],
}

Path(sys.argv[1], "least.json").write_text(json.dumps(LEAST))
Path(sys.argv[1], "most.json").write_text(json.dumps(LEAST | MORE))
