"""The shared town and arena, pushed to extremes of size and of light count."""

import itertools
import json
from pathlib import Path

import numpy as np

from .gltf import Array, Document, Json, Shape, read_shape, triangle_areas
from .paths import SHARED

TOWN = SHARED / "scenes/town.glb"
ARENA = SHARED / "scenes/arena.glb"

TOWN_COLUMNS, TOWN_ROWS = 5, 2
LAMPS = 1000
GLOBES, GLOBE_SEGMENTS, GLOBE_RINGS = 250, 20, 11  # 400 triangles each
GLOBE_RADII = (0.12, 0.25)
HEIGHTS = (1.0, 3.0)  # of lights above the floor, in metres
CLEARANCE = 0.4  # between the centre of a light and any surface


def settings_of(model: Path) -> Json:
    """The model's settings, in a form that works from any folder."""
    settings: Json = json.loads(model.with_suffix(".luxkiln.json").read_text())
    if "image" in settings["sky"]:
        settings["sky"]["image"] = str((model.parent / settings["sky"]["image"]).resolve())
    return settings


def write_town10(path: Path) -> None:
    """The first copy stays in place at a corner, so the town's reference points lie on it."""
    town = Document(TOWN)
    corners = read_shape(TOWN).positions.reshape(-1, 3)
    width, _, depth = np.ptp(corners, axis=0).round()
    originals = list(town.json["nodes"])
    plots = list(itertools.product(range(TOWN_COLUMNS), range(TOWN_ROWS)))
    for (column, row), node in itertools.product(plots[1:], originals):
        x, y, z = node["translation"]
        town.add_node(node | {"translation": [x + column * width, y, z + row * depth]})
    town.save(path, settings_of(TOWN))


def scatter(triangles: Array, count: int, random: np.random.RandomState) -> Array:
    """Points spread evenly over the triangles' area."""
    areas = triangle_areas(triangles)
    chosen = triangles[random.choice(len(triangles), count, p=areas / areas.sum())]
    points: Array = (random.dirichlet((1, 1, 1), count)[..., None] * chosen).sum(axis=1)
    return points


def open_places(shape: Shape, count: int, random: np.random.RandomState) -> Array:
    """Points above the floors, with clear air around them and all the way down."""
    origin = shape.positions.min(axis=(0, 1)) - 2 * CLEARANCE

    def cells(points: Array) -> Array:
        indices: Array = ((points - origin) / CLEARANCE).astype(int)
        return indices

    cell_faces = triangle_areas(shape.positions).sum() / CLEARANCE**2
    solid = np.zeros(cells(shape.positions.max(axis=(0, 1))) + 3, bool)
    solid[tuple(cells(scatter(shape.positions, int(6 * cell_faces), random)).T)] = True

    floors = shape.positions[shape.normals[:, :, 1].min(axis=1) > 0.9]
    feet = scatter(floors, 10 * count, random)
    heads = feet + np.outer(random.uniform(*HEIGHTS, len(feet)), (0, 1, 0))
    clear = [
        not solid[x - 1 : x + 2, floor + 1 : y + 2, z - 1 : z + 2].any()
        for floor, (x, y, z) in zip(cells(feet)[:, 1], cells(heads), strict=True)
    ]
    places: Array = heads[clear][:count]
    if len(places) < count:
        raise ValueError(f"only {len(places)} of {count} lights found room")
    return places


def write_lamps(path: Path) -> None:
    """Dimmed copies of the arena's own lamps, with the same power in all."""
    arena = Document(ARENA)
    originals = arena.take_lights()
    lamps = list(itertools.islice(itertools.cycle(originals), LAMPS))
    dimming = total_intensity(originals) / total_intensity(lamps)
    places = open_places(read_shape(ARENA), LAMPS, np.random.RandomState(1))
    for lamp, place in zip(lamps, places.tolist(), strict=True):
        arena.add_light(lamp | {"intensity": lamp["intensity"] * dimming}, place)
    arena.save(path, settings_of(ARENA))


def total_intensity(lights: list[Json]) -> float:
    return float(sum(light["intensity"] for light in lights))


def unit_globe() -> Array:
    polar, azimuth = np.meshgrid(
        np.linspace(0, np.pi, GLOBE_RINGS + 1),
        np.linspace(0, 2 * np.pi, GLOBE_SEGMENTS + 1),
        indexing="ij",
    )
    across = np.sin(polar)
    grid = np.stack([across * np.cos(azimuth), np.cos(polar), across * np.sin(azimuth)], axis=-1)
    # Each quad has two triangles, except at the poles.
    upper = np.stack([grid[1:-1, :-1], grid[1:-1, 1:], grid[2:, 1:]], axis=2)
    lower = np.stack([grid[:-2, :-1], grid[1:-1, 1:], grid[1:-1, :-1]], axis=2)
    triangles: Array = np.concatenate([upper, lower]).reshape(-1, 3, 3)
    return triangles.round(9)


def write_emitters(path: Path) -> None:
    """Glowing globes in place of the arena's lamps, with their colours and their power in all."""
    arena = Document(ARENA)
    lamps = arena.take_lights()
    random = np.random.RandomState(2)
    places = open_places(read_shape(ARENA), GLOBES, random)
    radii = random.uniform(*GLOBE_RADII, GLOBES)
    globe = unit_globe()
    # A convex body shows a quarter of its area, on average over all directions.
    strength = total_intensity(lamps) / (triangle_areas(globe).sum() * (radii**2).sum() / 4)
    colors = sorted({tuple(lamp["color"]) for lamp in lamps})
    materials = [arena.add_glowing_material(color, float(strength)) for color in colors]
    for place, radius, material in zip(places.tolist(), radii, itertools.cycle(materials)):
        arena.place(arena.add_mesh(Shape(globe * radius, globe), material), place)
    arena.save(path, settings_of(ARENA))
