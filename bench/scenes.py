"""Finds or makes each scene, and its reference irradiance."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from . import cycles
from .paths import SHARED, WORK
from .programs import PYTHON, run

SHARED_SCENES = ("atrium", "living-room", "arena", "town")
HELD_OUT_SCENES = ("dungeon", "house")


@dataclass
class Survey:
    """How to measure a reference. The eyes are places where a visitor stands."""

    points: int
    samples: int
    eyes: str


ARENA_SURVEY = Survey(
    500,
    4096,
    "8.3,-1.8,-8 -13.7,-2.2,8 23,7,1.8 31,0.2,16.8 -17.6,0.6,-11.6 -10,11,-10 2,-0.2,18.4",
)
SURVEYS = {
    "lamps": ARENA_SURVEY,
    "emitters": ARENA_SURVEY,
    "dungeon": Survey(
        1000, 16384, "8,1.7,8 0,1.7,0 14,1.7,0 22,1.7,3 24,1.7,12 18,1.7,18 10,1.7,20 3,1.7,19"
    ),
    "house": Survey(1000, 16384, "2,1.6,3 5,1.6,4 8.5,1.6,2 2.5,4.6,3.5 6,4.6,1.5 8.5,4.6,3"),
}


def sample_counts(name: str) -> tuple[int, ...]:
    """The points of Cycles' curve. The last is "Cycles' best"."""
    return (32, 128) if name == "town" else (32, 128, 512)


def generate(name: str) -> Path:
    model = WORK / f"scenes/{name}.glb"
    model.parent.mkdir(parents=True, exist_ok=True)
    run(PYTHON, "-B", "-m", "bench.generate", model)
    return model


def prepare(name: str) -> tuple[Path, Path]:
    """Returns the paths of the scene's model and of its reference."""
    if name in SHARED_SCENES:
        return SHARED / f"scenes/{name}.glb", SHARED / f"scenes/{name}.csv"
    model = generate(name)
    if name == "town10":
        return model, prepare("town")[1]
    return model, cached_reference(model, SURVEYS[name])


def extra_noise(name: str) -> float:
    """The noise of a reference that was measured here. Other scenes use a shared one, and add 0."""
    return float(prepare(name)[1].with_suffix(".noise").read_text()) if name in SURVEYS else 0


def cached_reference(model: Path, survey: Survey) -> Path:
    """Its name holds a hash of what it was made from, so a changed scene gets a new one."""
    settings = model.with_suffix(".luxkiln.json")
    digest = hashlib.sha256(model.read_bytes() + settings.read_bytes() + repr(survey).encode())
    reference = model.with_name(f"{model.stem}-{digest.hexdigest()[:12]}.csv")
    if not reference.exists():
        unfinished = reference.with_suffix(".part")
        eyes = survey.eyes.split()
        noise = cycles.write_reference(model, unfinished, survey.points, survey.samples, eyes)
        reference.with_suffix(".noise").write_text(f"{noise}\n")
        unfinished.rename(reference)
    return reference
