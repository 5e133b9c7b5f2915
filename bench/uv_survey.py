"""Measures a lightmap layout from its triangles alone, whichever program made it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_matrix  # type: ignore[import-untyped]
from scipy.sparse.csgraph import connected_components  # type: ignore[import-untyped]

Floats = NDArray[np.float64]
Numbers = NDArray[np.int64]

WELD = 1e-5  # of the scene's size
WIDEST_GAP = 8
EDGE_STEP = 0.25  # texels between the points that trace a chart's outline


@dataclass
class Soup:
    positions: Floats  # (triangles, 3, 3), metres
    texels: Floats  # (triangles, 3, 2)
    pages: Numbers  # (triangles,)


@dataclass
class Survey:
    charts: int
    seam_metres: float  # where the surface goes on in another place of the atlas
    stretch: float  # the mean, by area, of the most that a length differs from the median, less 1
    texel_size: float  # the median by area
    gap: int  # empty texels between a chart and its nearest, which 99 % of the charts have or pass
    unmapped_share: float  # of the area, in triangles that have none in the atlas


def number_rows(rows: NDArray[np.generic]) -> Numbers:
    """Equal rows get the same number."""
    order = np.lexsort(rows.T)
    changes = (rows[order][1:] != rows[order][:-1]).any(axis=1)
    numbers = np.empty(len(rows), np.int64)
    numbers[order] = np.concatenate([[0], np.cumsum(changes)])
    return numbers


def weld(positions: Floats) -> Numbers:
    """A vertex number for each corner."""
    points = positions.reshape(-1, 3)
    cell = WELD * np.ptp(points, axis=0).max()
    return number_rows(np.round(points / cell).astype(np.int64)).reshape(-1, 3)


def number_edges(vertices: Numbers) -> Numbers:
    """Edge c of a triangle runs from its corner c to the next."""
    following = np.roll(vertices, -1, axis=1)
    keys = np.minimum(vertices, following) << 32 | np.maximum(vertices, following)
    numbers: Numbers = np.unique(keys, return_inverse=True)[1].reshape(-1, 3)
    return numbers


def is_alone(edges: Numbers) -> NDArray[np.bool_]:
    alone: NDArray[np.bool_] = np.bincount(edges.ravel())[edges] == 1
    return alone


def sides_of(corners: Floats) -> Floats:
    return np.roll(corners, -1, axis=1) - corners


def areas_of(soup: Soup) -> tuple[Floats, Floats]:
    """In the world and in the atlas."""
    world, flat = sides_of(soup.positions), sides_of(soup.texels)
    flat_areas = flat[:, 0, 0] * flat[:, 1, 1] - flat[:, 0, 1] * flat[:, 1, 0]
    return np.linalg.norm(np.cross(world[:, 0], world[:, 1]), axis=1) / 2, np.abs(flat_areas) / 2


def weighted_median(values: Floats, weights: Floats) -> float:
    order = values.argsort()
    return float(values[order][np.searchsorted(weights[order].cumsum(), weights.sum() / 2)])


def mean_stretch(soup: Soup, texel_size: float) -> float:
    """From the singular values of each triangle's map into the atlas."""
    areas, flat_areas = areas_of(soup)
    a, b = (sides_of(soup.positions)[:, i] / texel_size for i in (0, 1))
    p, q = (sides_of(soup.texels)[:, i] for i in (0, 1))
    areas = areas / texel_size**2
    squares = (p * p).sum(1) * (b * b).sum(1) + (q * q).sum(1) * (a * a).sum(1)
    squares = (squares - 2 * (p * q).sum(1) * (a * b).sum(1)) / (4 * areas**2)
    growth = flat_areas / areas
    excess = np.maximum(squares - 2 * growth, 0)
    largest = (np.sqrt(excess + 4 * growth) + np.sqrt(excess)) / 2
    return (
        float(np.average(np.minimum(np.maximum(largest, largest / growth), 10), weights=areas)) - 1
    )


def find_charts(atlas_vertices: Numbers) -> Numbers:
    first, others = atlas_vertices[:, [0, 0]].ravel(), atlas_vertices[:, 1:].ravel()
    size = atlas_vertices.max() + 1
    links = coo_matrix((np.ones(len(first), bool), (first, others)), shape=(size, size))
    charts: Numbers = connected_components(links, directed=False)[1][atlas_vertices[:, 0]]
    return charts


def least_gaps(starts: Floats, sides: Floats, charts: Numbers) -> Numbers:
    """For each chart on one page, from its outline: the empty texels up to the nearest other."""
    steps = (np.linalg.norm(sides, axis=1) / EDGE_STEP).astype(np.int64) + 1
    edge = np.repeat(np.arange(len(steps)), steps)
    shares = (np.arange(len(edge)) - (steps.cumsum() - steps)[edge] + 0.5) / steps[edge]
    x, y = (np.floor(starts[edge] + sides[edge] * shares[:, None]).astype(int) + WIDEST_GAP + 1).T
    owners = np.full((y.max() + WIDEST_GAP + 2, x.max() + WIDEST_GAP + 2), -1, np.int32)
    owners[y, x] = charts[edge]
    gaps = np.full(charts.max() + 1, WIDEST_GAP)
    gaps[charts[edge][owners[y, x] != charts[edge]]] = 0
    y, x = np.nonzero(owners >= 0)
    own = owners[y, x]
    for down in range(WIDEST_GAP + 1):
        for across in range(-WIDEST_GAP if down else 1, WIDEST_GAP + 1):
            other = owners[y + down, x + across]
            near = (other >= 0) & (other != own)
            for side in (own[near], other[near]):
                gaps[side] = np.minimum(gaps[side], max(down, abs(across)) - 1)
    found: Numbers = gaps[np.unique(charts)]
    return found


def survey(whole: Soup) -> Survey:
    areas, flat_areas = areas_of(whole)
    mapped = (areas > 0) & (flat_areas > 0)
    soup = Soup(whole.positions[mapped], whole.texels[mapped], whole.pages[mapped])
    vertices = weld(soup.positions)
    places = np.column_stack([vertices.ravel(), soup.pages.repeat(3), soup.texels.reshape(-1, 2)])
    atlas_vertices = number_rows(places).reshape(-1, 3)
    charts = find_charts(atlas_vertices)
    outline = is_alone(number_edges(atlas_vertices))
    seams = outline & ~is_alone(number_edges(vertices))
    texel_size = weighted_median(np.sqrt(areas[mapped] / flat_areas[mapped]), areas[mapped])
    gaps = []
    for page in np.unique(soup.pages):
        edges = outline & (soup.pages == page)[:, None]
        owners = charts[np.nonzero(edges)[0]]
        gaps.append(least_gaps(soup.texels[edges], sides_of(soup.texels)[edges], owners))
    return Survey(
        charts=len(np.unique(charts)),
        seam_metres=float(np.linalg.norm(sides_of(soup.positions)[seams], axis=1).sum() / 2),
        stretch=mean_stretch(soup, texel_size),
        texel_size=texel_size,
        gap=int(np.percentile(np.concatenate(gaps), 1, method="lower")),
        unmapped_share=float(areas[~mapped].sum() / areas.sum()),
    )
