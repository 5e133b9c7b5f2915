"""Luxkiln against Cycles and Open Image Denoise, on the same UVs and the same cores."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from . import curve, cycles, scenes
from .programs import Bake, bake
from .results import Result, Row, Verdict, at_most, check, describe

QUALITIES = ("draft", "standard", "high")

SPEED_UP = 20
DRAFT_SAMPLES = 32
DRAFT_TIME_SHARE = 0.1
HIGH_ERROR_SHARE = 0.75
HIGH_BIAS = 0.01
CONVERGED_MARGIN = 0.005
TOWN_GIGABYTES = 2


@dataclass
class CyclesBake:
    samples: int
    seconds: float
    error: float


def measure_curve(name: str, only: Sequence[int] | None) -> None:
    """Stores the points that are missing or stale, each as soon as it is known."""
    model, reference = scenes.prepare(name)
    versions = cycles.versions()
    ours = bake(model, reference, "--quality", "draft")
    counts = [samples for samples in scenes.sample_counts(name) if not only or samples in only]
    for samples in curve.faults(curve.load_curves().get(name, {}), counts, versions, ours):
        theirs = cycles.measure_error(model, reference, samples)
        curve.store_point(name, samples, curve.Point(**vars(versions), **vars(theirs)))
        print(f"Stored {name} at {samples} samples: error {theirs.error}", flush=True)


def converged_error(model: Path, reference: Path, samples: int) -> float:
    at_quarter, at_full = (
        bake(model, reference, "--reference", "--samples", count).error
        for count in (samples // 4, samples)
    )
    return curve.converged_error(at_quarter, at_full)


def rows_against_cycles(
    ours: Mapping[str, Bake], theirs: Sequence[CyclesBake], converged: float | None
) -> list[Row]:
    best_error = theirs[-1].error
    line = [(point.seconds, point.error) for point in theirs]
    gains = {quality: curve.speed_up(line, b.seconds, b.error) for quality, b in ours.items()}
    rows = []
    quick = next((point for point in theirs if point.samples == DRAFT_SAMPLES), None)
    if quick and (draft := ours.get("draft")):
        rows += [
            Row("draft: speed-up", str(gains["draft"])),
            at_most("draft: error", draft.error, quick.error),
            at_most("draft: time", draft.seconds, DRAFT_TIME_SHARE * quick.seconds, " s"),
        ]
    if standard := ours.get("standard"):
        gain = gains["standard"]
        rows += [
            check("standard: speed-up", gain, f"≥ {SPEED_UP}×", gain.reaches(SPEED_UP)),
            at_most("standard: error", standard.error, best_error),
        ]
    if high := ours.get("high"):
        limit = HIGH_ERROR_SHARE * best_error
        if converged is not None:
            rows.append(Row("reference mode: converged error", f"{converged:.4f}"))
            limit = max(limit, converged + CONVERGED_MARGIN)
        rows += [
            Row("high: speed-up", str(gains["high"])),
            at_most("high: error", high.error, limit),
        ]
    return rows


def falling_errors(what: str, bakes: Sequence[Bake]) -> Row:
    """More time must never make it worse."""
    errors = [each.error for each in bakes]
    falls = all(later <= earlier for earlier, later in itertools.pairwise(errors))
    return check(what, " → ".join(f"{error:.4f}" for error in errors), "never rises", falls)


def rows_of_our_own(name: str, ours: Mapping[str, Bake]) -> list[Row]:
    rows = []
    if high := ours.get("high"):
        unbiased = abs(high.bias) <= HIGH_BIAS
        rows.append(check("high: bias", f"{high.bias:+.4f}", f"±{HIGH_BIAS}", unbiased))
    if len(ours) > 1:
        rows.append(falling_errors("error by quality", list(ours.values())))
    if name == "town" and (standard := ours.get("standard")):
        rows.append(at_most("standard: peak memory", standard.gigabytes, TOWN_GIGABYTES, " GB"))
    return rows


def distrust(rows: Sequence[Row], faults: Mapping[int, str]) -> list[Row]:
    """Nothing is met or missed against a curve with faults."""
    if not faults:
        return list(rows)
    return [replace(row, verdict=Verdict.UNPROVEN) for row in rows] + [
        Row(f"Cycles' error at {samples} samples", fault, "run the part `curve`", Verdict.UNPROVEN)
        for samples, fault in faults.items()
    ]


def race(name: str, qualities: Sequence[str], converged_samples: int | None) -> Result:
    model, reference = scenes.prepare(name)
    versions = cycles.versions()
    ours = {q: bake(model, reference, "--quality", q) for q in QUALITIES if q in qualities}
    time_line = cycles.measure_time(model)
    converged = converged_error(model, reference, converged_samples) if converged_samples else None

    points = curve.load_curves().get(name, {})
    theirs = [CyclesBake(n, time_line.seconds(n), points[n].error) for n in sorted(points)]
    faults = curve.faults(points, scenes.sample_counts(name), versions, next(iter(ours.values())))

    rows = [describe(quality, each) for quality, each in ours.items()]
    rows.append(Row("Cycles", f"{time_line.fixed:.1f} s + {time_line.per_sample:.3f} s a sample"))
    rows += [Row(f"Cycles at {p.samples}", f"error {p.error}, {p.seconds:.0f} s") for p in theirs]
    rows += distrust(rows_against_cycles(ours, theirs, converged) if theirs else [], faults)
    rows += rows_of_our_own(name, ours)
    figures = {
        "luxkiln": ours,
        "cycles": theirs,
        "cycles_time": time_line,
        "versions": versions,
        "curve_faults": faults,
    }
    return Result(f"race {name}", figures, rows)
