"""The targets that need no race: scale, many lights, time budgets and the GPU."""

import json
from dataclasses import replace
from statistics import median

from . import curve, scenes
from .paths import BUILD
from .programs import Bake, bake, bake_unscored, first_gpu, run
from .race import distrust, falling_errors
from .results import Result, Row, at_most, check, describe

TOWN10_TIME_RATIO = 12
TOWN10_GIGABYTES = 8
MANY_LIGHTS_TIME_RATIO = 2

BUDGETS = (1.5, 3, 6)  # times a draft's time, so that they suit any machine
BUDGET_TOLERANCE = 0.1

GPU_SECONDS = {"atrium": 2, "town": 6}
GPU_RUNS = 3
GIGARAYS_PER_SECOND = 2.8
CARDS_WITH_RAY_TARGET = ("H100", "H200")

# Speed must not be bought with noise, so a variant's error may pass the original's by only this
# much. Scenes with many lights have noisy references, whose own noise is allowed as well.
STRESS_EXTRA_ERROR = 0.005
STRESS_BIAS = 0.03


def against_original(original: str, variants: tuple[str, ...], ratio: float) -> Result:
    names = (original, *variants)
    bakes = {name: bake(*scenes.prepare(name), "--quality", "standard") for name in names}
    rows = [describe(name, each) for name, each in bakes.items()]
    for name in variants:
        slowdown = bakes[name].seconds / bakes[original].seconds
        rows.append(at_most(f"{name}: time over {original}'s", slowdown, ratio, "×"))
        allowed = bakes[original].error + STRESS_EXTRA_ERROR + scenes.extra_noise(name)
        rows += [
            at_most(f"{name}: error", bakes[name].error, allowed),
            at_most(f"{name}: size of bias", abs(bakes[name].bias), STRESS_BIAS),
        ]
    return Result(f"stress {original}", bakes, rows)


def scale() -> Result:
    result = against_original("town", ("town10",), TOWN10_TIME_RATIO)
    gigabytes = result.figures["town10"].gigabytes
    result.rows.append(at_most("town10: peak memory", gigabytes, TOWN10_GIGABYTES, " GB"))
    return result


def lights() -> Result:
    return against_original("arena", ("lamps", "emitters"), MANY_LIGHTS_TIME_RATIO)


def budget(name: str) -> Result:
    model, reference = scenes.prepare(name)
    draft = bake_unscored(model, "--quality", "draft")
    budgets = [round(factor * draft.seconds, 1) for factor in BUDGETS]
    bakes = [bake(model, reference, "--time", seconds) for seconds in budgets]
    rows = []
    for seconds, each in zip(budgets, bakes, strict=True):
        lands = abs(each.seconds / seconds - 1) <= BUDGET_TOLERANCE
        target = f"±{BUDGET_TOLERANCE:.0%}"
        rows.append(check(f"--time {seconds}", f"{each.seconds:.2f} s", target, lands))
    gain = bakes[0].error - bakes[-1].error
    rows.append(falling_errors("error by budget", bakes))
    rows.append(check("error removed by the extra time", f"{gain:.4f}", "> 0", gain > 0))
    return Result(f"budget {name}", {"budgets": budgets, "bakes": bakes}, rows)


def warm_bake(name: str, device: str) -> Bake:
    """The first bake fills the driver's kernel cache and gives the score. The rest are timed."""
    model, reference = scenes.prepare(name)
    flags = ("--quality", "standard")
    first = bake(model, reference, *flags, device=device)
    runs = [bake_unscored(model, *flags, device=device) for _ in range(GPU_RUNS)]
    seconds, gigabytes = median(r.seconds for r in runs), max(r.gigabytes for r in runs)
    return replace(first, seconds=seconds, gigabytes=gigabytes)


def traversal_row(card: str, rays_per_second: float) -> Row:
    gigarays = rays_per_second / 1e9
    what, measured = "diffuse rays in the atrium", f"{gigarays:.2f} G/s on {card}"
    if not any(model in card for model in CARDS_WITH_RAY_TARGET):
        return Row(what, measured)
    return check(what, measured, f"≥ {GIGARAYS_PER_SECOND} G/s", gigarays >= GIGARAYS_PER_SECOND)


def against_best_of_cycles(name: str, ours: Bake) -> list[Row]:
    """A machine with a GPU need not have Cycles, so any stored version of it will do."""
    samples = scenes.sample_counts(name)[-1]
    best = curve.load_curves().get(name, {}).get(samples)
    if best is None:
        return distrust([], {samples: "not measured"})
    faults = curve.faults({samples: best}, [samples], curve.Versions(best.bpy, best.oidn), ours)
    return distrust([at_most(f"{name}: error", ours.error, best.error)], faults)


def gpu() -> Result:
    device = first_gpu()
    if device is None:
        return Result("gpu", rows=[Row("not measured", "`luxkiln devices` lists no GPU")])
    bakes = {name: warm_bake(name, device) for name in GPU_SECONDS}
    traversal = json.loads(run(BUILD / "traversal", scenes.prepare("atrium")[0], device).output)
    rows = [describe(name, each) for name, each in bakes.items()]
    for name, limit in GPU_SECONDS.items():
        rows.append(at_most(f"{name}: time", bakes[name].seconds, limit, " s"))
        rows += against_best_of_cycles(name, bakes[name])
    rows.append(traversal_row(traversal["device"], traversal["rays_per_second"]))
    rows.append(Row("the same, shuffled", f"{traversal['shuffled_rays_per_second'] / 1e9:.2f} G/s"))
    return Result("gpu", {"bakes": bakes, "traversal": traversal}, rows)
