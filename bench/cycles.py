"""Runs the yardstick's Cycles scripts, in the environment that `setup.sh bench` makes."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from .curve import TimeLine, Versions, fit_time
from .paths import CYCLES_ENVIRONMENT, WORK, YARDSTICK
from .programs import BenchError, Score, bake_folder, run, score

OIDN_LIBRARY = CYCLES_ENVIRONMENT / "lib/libOpenImageDenoise.so"
BAKES = WORK / "cycles"
FEW_SAMPLES, MORE_SAMPLES = 1, 5


def python(*arguments: object) -> str:
    if not OIDN_LIBRARY.exists():
        raise BenchError("this needs Cycles, which `scripts/setup.sh bench` installs")
    programs = CYCLES_ENVIRONMENT / "bin"
    # The yardstick starts its denoiser with the first python3 on the path.
    changes = {"PATH": f"{programs}:{os.environ['PATH']}", "OIDN_LIBRARY": str(OIDN_LIBRARY)}
    return run(programs / "python", "-B", *arguments, environment=os.environ | changes).output


def script(name: str, *arguments: object) -> list[dict[str, float]]:
    """Returns the JSON lines among Blender's own messages."""
    lines = python(YARDSTICK / name, "--", *arguments).splitlines()
    return [json.loads(line) for line in lines if line.startswith("{")]


def versions() -> Versions:
    bpy = python("-c", "import importlib.metadata as m; print(m.version('bpy'))").strip()
    return Versions(bpy, OIDN_LIBRARY.resolve().name.partition(".so.")[2])


def bake(model: Path, *sample_counts: int) -> list[dict[str, float]]:
    """Bakes on the UVs of Luxkiln's latest bake. Each count gives a raw and a denoised entry."""
    print(f"Baking {model.stem} with Cycles, samples:", *sample_counts, flush=True)
    settings = model.with_suffix(".luxkiln.json")
    out = BAKES / model.stem
    return script("cycles_bake.py", bake_folder(model), settings, out, *sample_counts)


def measure_error(model: Path, reference: Path, samples: int) -> Score:
    bake(model, samples)
    return score(BAKES / model.stem / f"{samples}-oidn", reference)


def measure_time(model: Path) -> TimeLine:
    """The first bake only warms Cycles up.

    The denoiser's time does not depend on the samples, so its scatter is kept out of the slope.
    """
    seconds = [entry["seconds"] for entry in bake(model, FEW_SAMPLES, FEW_SAMPLES, MORE_SAMPLES)]
    raw, denoised = seconds[0::2], seconds[1::2]
    denoising = min(after - before for before, after in zip(raw, denoised, strict=True))
    return fit_time((FEW_SAMPLES, raw[1]), (MORE_SAMPLES, raw[2]), denoising)


def write_reference(
    model: Path, out: Path, points: int, samples: int, eyes: Sequence[str]
) -> float:
    """Returns the reference's own noise."""
    print(f"Measuring {model.stem} with Cycles: {points} points, {samples} samples", flush=True)
    (report,) = script("cycles_reference.py", model, out, points, samples, *eyes)
    print(f"The reference's own noise is {report['noise']}", flush=True)
    return report["noise"]
