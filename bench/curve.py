"""Cycles' error and time against its samples, and the arithmetic of the race."""

import itertools
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from .programs import BenchError, Score

STORED = Path(__file__).with_name("cycles_errors.json")
UV_TOLERANCE = 0.05  # the change in atlas texels or fill that calls for a new curve


@dataclass
class Versions:
    bpy: str
    oidn: str


@dataclass
class Point(Score, Versions):
    """Cycles' score at one sample count, with the programs and the UVs that gave it."""


def load_curves() -> dict[str, dict[int, Point]]:
    return {
        scene: {int(samples): Point(**point) for samples, point in curve.items()}
        for scene, curve in json.loads(STORED.read_text()).items()
    }


def store_point(scene: str, samples: int, point: Point) -> None:
    curves = load_curves()
    curves.setdefault(scene, {})[samples] = point
    STORED.write_text(json.dumps(curves, indent=2, sort_keys=True, default=asdict) + "\n")


def fault_of(point: Point | None, versions: Versions, ours: Score) -> str | None:
    if point is None:
        return "not measured"
    if Versions(point.bpy, point.oidn) != versions:
        return f"measured with bpy {point.bpy} and OIDN {point.oidn}"
    changes = (ours.atlas_texels / point.atlas_texels, ours.fill / point.fill)
    if any(abs(change - 1) > UV_TOLERANCE for change in changes):
        return f"measured on other UVs, of {point.atlas_texels} texels and fill {point.fill}"
    return None


def faults(
    curve: Mapping[int, Point], sample_counts: Sequence[int], versions: Versions, ours: Score
) -> dict[int, str]:
    """The points that must be measured before the curve can be trusted, each with the reason."""
    found = {samples: fault_of(curve.get(samples), versions, ours) for samples in sample_counts}
    return {samples: fault for samples, fault in found.items() if fault}


@dataclass
class TimeLine:
    fixed: float
    per_sample: float

    def seconds(self, samples: int) -> float:
        return self.fixed + self.per_sample * samples


def fit_time(short: tuple[int, float], long: tuple[int, float], denoising: float) -> TimeLine:
    """The line through two bakes, each given as samples and seconds.

    A slope that implies a negative set-up time is scatter, and would flatter us, so it is cut.
    """
    slope = min((long[1] - short[1]) / (long[0] - short[0]), long[1] / long[0])
    if slope <= 0:
        raise BenchError("Cycles took no longer with more samples; time it on an idle machine")
    return TimeLine(long[1] - slope * long[0] + denoising, slope)


@dataclass
class SpeedUp:
    factor: float
    bound: str = ""  # "at least" or "at most" beyond the ends of Cycles' curve

    def reaches(self, target: float) -> bool:
        return self.factor >= target and self.bound != "at most"

    def __str__(self) -> str:
        return f"{self.bound} {self.factor:.1f}×".lstrip()


def speed_up(cycles: Sequence[tuple[float, float]], seconds: float, error: float) -> SpeedUp:
    """When Cycles first reaches our error, over our time.

    `cycles` holds seconds and error, in order of time. They are joined by straight lines on
    logarithmic axes, and never extended.
    """
    if error >= cycles[0][1]:
        return SpeedUp(cycles[0][0] / seconds, "at most" if error > cycles[0][1] else "")
    for (early, worse), (late, better) in itertools.pairwise(cycles):
        if better <= error:
            share = math.log(worse / error) / math.log(worse / better)
            return SpeedUp(early * math.pow(late / early, share) / seconds)
    return SpeedUp(cycles[-1][0] / seconds, "at least")


def converged_error(at_quarter: float, at_full: float) -> float:
    """The error of endless path tracing, from one bake and another with a quarter of the samples.

    Noise would make that an easy mark, so it is taken out: error² = floor² + noise² / samples.
    """
    return min(at_full, math.sqrt(max(0, (4 * at_full**2 - at_quarter**2) / 3)))
