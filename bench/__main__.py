"""Measures Luxkiln against its targets. Run it on an idle machine, with ../shared in place.

parts:
  race    every quality on the CPU, against Cycles and Open Image Denoise
  budget  --time keeps to its budget, and more of it lowers the error
  lights  the arena with 1,000 lamps, and with 100,000 emissive triangles
  scale   the town ten times over
  uvs     texels and time beside xatlas, and a mesh of a million triangles
  seams   steps in light across seams, and --adaptive-density
  loading a million triangles of glTF, and 100 textures of 4096²
  gpu     traversal and whole bakes, where there is a GPU
only on request:
  curve   measure the missing or stale points of bench/cycles_errors.json; takes hours, resumes
  report  measure nothing; show the results of all earlier runs

Results add up in build/bench/results.json, and the chart is build/bench/race.svg.
Exit status: 0 all that were measured are met, 1 a target is missed or unproven, 2 bad usage or
a failed measurement.
"""

import argparse
import sys
from collections.abc import Iterator

from . import atlas, limits, loading, race, results
from .paths import SHARED, WORK, YARDSTICK
from .programs import PYTHON, BenchError, run
from .results import Result
from .scenes import HELD_OUT_SCENES, SHARED_SCENES

USUAL_PARTS = ("race", "budget", "lights", "scale", "uvs", "seams", "loading", "gpu")
PARTS = (*USUAL_PARTS, "curve", "report")
BUDGET_SCENES = ("living-room",)
CHART = WORK / "race.svg"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        usage='make bench ARGS="[PART ...] [OPTIONS]"',
        prog="bench",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", metavar="PART", default=USUAL_PARTS)
    parser.add_argument(
        "--scenes",
        nargs="+",
        choices=SHARED_SCENES + HELD_OUT_SCENES,
        metavar="SCENE",
        help=f"for race, curve, budget and seams: {', '.join(SHARED_SCENES)}, "
        f"and on request {', '.join(HELD_OUT_SCENES)}",
    )
    parser.add_argument(
        "--qualities", nargs="+", choices=race.QUALITIES, default=race.QUALITIES, help="for race"
    )
    parser.add_argument(
        "--converged",
        type=int,
        metavar="SAMPLES",
        help="for race: also let high pass by coming close to reference mode; slow",
    )
    parser.add_argument(
        "--points", nargs="+", type=int, choices=(32, 128, 512), help="for curve: only these"
    )
    arguments = parser.parse_args()
    for part in set(arguments.parts) - set(PARTS):
        parser.error(f"no part is called {part}; choose from {', '.join(PARTS)}")
    return arguments


def measure(arguments: argparse.Namespace) -> Iterator[Result]:
    names = arguments.scenes or SHARED_SCENES
    if "curve" in arguments.parts:
        for name in names:
            race.measure_curve(name, arguments.points)
    if "race" in arguments.parts:
        yield from (race.race(name, arguments.qualities, arguments.converged) for name in names)
    if "budget" in arguments.parts:
        yield from (limits.budget(name) for name in arguments.scenes or BUDGET_SCENES)
    if "uvs" in arguments.parts:
        yield from atlas.layouts()
    if "seams" in arguments.parts:
        yield from (atlas.lit(name) for name in names)
    if "loading" in arguments.parts:
        yield loading.measure()
    for part, work in (("lights", limits.lights), ("scale", limits.scale), ("gpu", limits.gpu)):
        if part in arguments.parts:
            yield work()


def main() -> int:
    arguments = parse_arguments()
    if not YARDSTICK.is_dir():
        raise BenchError(f"the scenes and the yardstick are not in {SHARED}")
    WORK.mkdir(parents=True, exist_ok=True)
    shown = []
    for result in measure(arguments):
        results.store(result)
        shown.append(result)
    if "report" in arguments.parts:
        shown = results.stored()
        if len({entry["program"] for entry in results.load().values()}) > 1:
            print("Warning: these results come from different builds of Luxkiln.")
    if shown:
        print(f"\n{results.table(shown)}\n\nThe figures are in {results.RESULTS}")
    if any(result.name.startswith("race ") for result in shown):
        run(PYTHON, "-B", "-m", "bench.chart", results.RESULTS, CHART)
        print(f"The chart is {CHART}")
    return int(any(row.failed for result in shown for row in result.rows))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (BenchError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        sys.exit(2)
