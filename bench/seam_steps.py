"""Measures the step in light across the seams of a bake, as an engine's look-ups would show it.

usage: python3 -m bench.seam_steps BAKE_FOLDER

A seam is an edge that just two triangles share, in one object or in two, where their shading
normals agree and their places in the atlas do not. Prints one JSON object.
"""

import importlib
import json
import sys
from pathlib import Path

import numpy as np

from .gltf import soup
from .uv_survey import Floats, Numbers, Soup, areas_of, number_edges, weld

SMOOTH = np.cos(np.radians(8))
POINTS_PER_TEXEL = 2
DIM_SHARE = 0.05  # of the median light; steps in light far below it do not show, as in score.py
SMALL_STEP = 0.01


def ends_of(corners: Floats, edges: Numbers, backwards: bool) -> Floats:
    """The values at both ends of each edge: (edges, 2, ...)."""
    ends = np.stack([edges % 3, (edges + 1) % 3], axis=1)
    values: Floats = corners[(edges // 3)[:, None], ends[:, ::-1] if backwards else ends]
    return values


def find_seams(layout: Soup, normals: Floats) -> tuple[Numbers, Numbers]:
    """Returns the edges on each side. They run in opposite directions."""
    vertices = weld(layout.positions)
    numbers = number_edges(vertices).ravel()
    paired = np.flatnonzero(np.bincount(numbers)[numbers] == 2)
    here, there = paired[numbers[paired].argsort(kind="stable")].reshape(-1, 2).T
    cosines = (ends_of(normals, here, False) * ends_of(normals, there, True)).sum(axis=2)
    apart = (ends_of(layout.texels, here, False) != ends_of(layout.texels, there, True)).any((1, 2))
    apart |= layout.pages[here // 3] != layout.pages[there // 3]
    has_texels = areas_of(layout)[1] > 0
    seams = apart & (cosines.min(axis=1) > SMOOTH) & has_texels[here // 3] & has_texels[there // 3]
    seams &= vertices.ravel()[here] != vertices.ravel()[there]
    return here[seams], there[seams]


def read_bilinear(images: list[Floats], pages: Numbers, texels: Floats) -> Floats:
    light = np.zeros((len(pages), 3))
    for page, image in enumerate(images):
        points = texels[pages == page] - 0.5
        corner = np.floor(points).astype(int)
        for step in ((0, 0), (0, 1), (1, 0), (1, 1)):
            weights = (1 - np.abs(points - corner - step)).prod(axis=1)
            x, y = (corner + step).T
            light[pages == page] += weights[:, None] * image[y, x]
    return light


def measure_steps(folder: Path) -> tuple[Floats, Floats, Floats]:
    """Points along all seams: their relative steps, the metres they stand for, and their places."""
    meter = importlib.import_module("light_meter").LightMeter(folder)
    draws = meter.bake.model.draws(meter.bake.placements)
    normals = soup.unit(np.concatenate([draw.normals for draw in draws]))
    # A normal that points into its surface cannot light the front, and gives way to the face's.
    faces = soup.unit(soup.area_vectors(meter.triangles))[:, None]
    normals = np.where((normals * faces).sum(axis=2, keepdims=True) > 0.01, normals, faces)
    layout = Soup(
        meter.triangles, meter.uvs * meter.bake.sizes()[meter.pages][:, None], meter.pages
    )
    here, there = find_seams(layout, normals)
    sides = [ends_of(layout.texels, here, False), ends_of(layout.texels, there, True)]
    places = ends_of(layout.positions, here, False)
    counts = (np.linalg.norm(np.diff(sides[0], axis=1)[:, 0], axis=1) * POINTS_PER_TEXEL).astype(
        int
    ) + 1
    seam = np.repeat(np.arange(len(here)), counts)
    shares = ((np.arange(len(seam)) - (counts.cumsum() - counts)[seam] + 0.5) / counts[seam])[
        :, None
    ]

    def along(ends: Floats) -> Floats:
        values: Floats = ends[seam, 0] * (1 - shares) + ends[seam, 1] * shares
        return values

    first, second = (
        read_bilinear(meter.images, layout.pages[edges // 3][seam], along(ends))
        for edges, ends in zip((here, there), sides, strict=True)
    )
    light = (first + second).mean(axis=1) / 2
    steps = np.abs(first - second).mean(axis=1) / (light + DIM_SHARE * np.median(light[light > 0]))
    lengths = np.linalg.norm(places[:, 1] - places[:, 0], axis=1) / counts
    return steps, lengths[seam], along(places)


if __name__ == "__main__":
    all_steps, metres, _ = measure_steps(Path(sys.argv[1]))
    order = all_steps.argsort()
    at_99 = np.searchsorted(metres[order].cumsum(), 0.99 * metres.sum())
    figures = {
        "metres": metres.sum(),
        "share_of_small_steps": metres[all_steps < SMALL_STEP].sum() / metres.sum(),
        "step_at_99": all_steps[order][at_99],
    }
    print(json.dumps(figures))
