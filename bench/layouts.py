"""Surveys a layout, ours or xatlas's, and prints one JSON object.

usage: python -m bench.layouts luxkiln UNWRAPPED.glb
       python -m bench.layouts xatlas|xatlas-per-mesh MODEL TEXEL_SIZE
"""

import importlib
import json
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .gltf import soup, triangle_areas
from .uv_survey import Soup, number_rows, survey

# Without its allowance for bilinear filtering, this leaves our own gap of 4 texels.
XATLAS_PADDING = 2


@dataclass
class Layout:
    triangles: Soup
    texels: int
    seconds: float = 0


def read_unwrapped(path: Path) -> Layout:
    manifest = json.loads(path.with_suffix(".layout.json").read_text())
    sizes = np.array([(atlas["width"], atlas["height"]) for atlas in manifest["atlases"]])
    places = {(p["node"], p["primitive"], p["instance"]): p for p in manifest["placements"]}
    positions, texels, pages = [], [], []
    for draw in soup.Model(path).draws(places):
        place = places[draw.node, draw.primitive, draw.instance]
        uvs = draw.uvs[place["uv_set"]].astype(float) * place["uv_scale"] + place["uv_offset"]
        positions.append(draw.positions)
        texels.append(uvs * sizes[place["atlas"]])
        pages.append(np.full(len(uvs), place["atlas"]))
    triangles = Soup(np.concatenate(positions), np.concatenate(texels), np.concatenate(pages))
    return Layout(triangles, int(sizes.prod(axis=1).sum()))


def indexed(draw: Any) -> tuple[Any, Any, Any]:
    """The positions, indices and normals that xatlas takes."""
    corners = np.concatenate([draw.positions, draw.normals], axis=2).reshape(-1, 6).astype("f4")
    numbers = number_rows(corners)
    vertices = np.empty((numbers.max() + 1, 6), "f4")
    vertices[numbers] = corners
    return vertices[:, :3].copy(), numbers.reshape(-1, 3).astype("u4"), vertices[:, 3:].copy()


def run_xatlas(draws: Sequence[Any], texel_size: float) -> Layout:
    xatlas = importlib.import_module("xatlas")
    meshes = [indexed(draw) for draw in draws]
    options = xatlas.PackOptions()
    options.padding = XATLAS_PADDING
    options.bilinear = False
    options.texels_per_unit = 1 / texel_size
    atlas = xatlas.Atlas()
    start = time.perf_counter()
    for mesh in meshes:
        atlas.add_mesh(*mesh)
    atlas.generate(pack_options=options)
    seconds = time.perf_counter() - start

    positions, texels = [], []
    for number, mesh in enumerate(meshes):
        sources, indices, uvs = atlas[number]
        positions.append(mesh[0][sources][indices].astype(float))
        texels.append(uvs[indices].astype(float) * (atlas.width, atlas.height))
    pages = np.zeros(sum(map(len, positions)), np.int64)
    triangles = Soup(np.concatenate(positions), np.concatenate(texels), pages)
    return Layout(triangles, atlas.width * atlas.height, seconds)


def run_xatlas_per_mesh(model: Any, texel_size: float) -> Layout:
    """One layout for each mesh and scale. No texels are charged for packing their rectangles."""
    instances: dict[tuple[int, int], list[Any]] = {}
    for draw in model.draws():
        instances.setdefault((draw.node, draw.instance), []).append(draw)
    shared: dict[tuple[int, str], Layout] = {}
    used = []
    for (node, _), draws in instances.items():
        area = sum(triangle_areas(draw.positions).sum() for draw in draws)
        key = (model.json["nodes"][node]["mesh"], f"{area:.2g}")
        if key not in shared:
            shared[key] = run_xatlas(draws, texel_size)
        used.append(shared[key])
    counts = [len(layout.triangles.pages) for layout in shared.values()]
    # Each distinct layout is surveyed once, as a page.
    triangles = Soup(
        np.concatenate([layout.triangles.positions for layout in shared.values()]),
        np.concatenate([layout.triangles.texels for layout in shared.values()]),
        np.repeat(np.arange(len(counts)), counts),
    )
    seconds = sum(layout.seconds for layout in shared.values())
    return Layout(triangles, sum(layout.texels for layout in used), seconds)


def make_layout(maker: str, path: Path, arguments: Sequence[str]) -> Layout:
    if maker == "luxkiln":
        return read_unwrapped(path)
    if maker == "xatlas":
        return run_xatlas(list(soup.Model(path).draws()), float(arguments[0]))
    return run_xatlas_per_mesh(soup.Model(path), float(arguments[0]))


if __name__ == "__main__":
    made = make_layout(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
    print(
        json.dumps({"texels": made.texels, "seconds": made.seconds} | vars(survey(made.triangles)))
    )
