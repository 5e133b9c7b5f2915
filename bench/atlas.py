"""UVs against xatlas's, the unwrapper on a large mesh, adaptive density, and steps across seams."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from . import scenes
from .paths import SHARED, WORK, XATLAS_ENVIRONMENT
from .programs import LUXKILN, PYTHON, bake, bake_folder, run
from .results import Result, Row, at_most, check, describe

MEAN_TEXEL_SHARE = 0.8
TOWN_TEXEL_SHARE = 0.6
SPEED_UP = 10
SLOW_SECONDS = 1  # the speed-up is asked for only where xatlas takes longer
MILLION_SECONDS = 10
TENFOLD_TIME_RATIO = 15

ADAPTIVE_SCENES = ("atrium", "arena")
ADAPTIVE_TEXEL_SHARE = 0.5
ADAPTIVE_EXTRA_ERROR = 0.005
SMALL_STEP_SHARE = 0.99


@dataclass
class Figures:
    texels: int
    seconds: float
    charts: int
    seam_metres: float
    stretch: float
    texel_size: float
    gap: int
    unmapped_share: float

    def __str__(self) -> str:
        return (
            f"{self.texels / 1e6:.2f} M texels, {self.seconds:.2f} s, {self.charts} charts, "
            f"{self.seam_metres:.0f} m of seam, stretch {self.stretch:.1%}, gap {self.gap}"
        )


def unwrap(model: Path) -> tuple[Path, float, float]:
    """Returns the unwrapped model, its texel size, and the seconds for charts and packing."""
    print(f"Unwrapping {model.stem}", flush=True)
    output = WORK / "unwrapped.glb"
    flags = ("--as-baked", "--uv-mode", "unwrap", "--json")
    report = json.loads(run(LUXKILN, "unwrap", model, "-o", output, *flags).output)
    return output, report["texel_size"], report["stages"]["unwrap"]


def survey(*arguments: object) -> Figures:
    python = XATLAS_ENVIRONMENT / "bin/python"
    return Figures(**json.loads(run(python, "-B", "-m", "bench.layouts", *arguments).output))


def models() -> dict[str, Path]:
    named = {name: scenes.prepare(name)[0] for name in scenes.SHARED_SCENES}
    named |= {path.parent.name: path for path in sorted(SHARED.glob("data/meshes/*/*.gltf"))}
    return named | {"spot": scenes.generate("spot")}


def against_xatlas() -> Result:
    published = json.loads((SHARED / "scenes/peers.json").read_text())
    rows, shares, figures = [], [], {}
    for name, model in models().items():
        unwrapped, texel_size, seconds = unwrap(model)
        ours = survey("luxkiln", unwrapped)
        ours.seconds = seconds
        theirs = survey("xatlas-per-mesh" if name == "town" else "xatlas", model, texel_size)
        figures[name] = {"luxkiln": ours, "xatlas": theirs}
        # Other options suit xatlas better on some scenes, and it gets the benefit.
        fewest = min(theirs.texels, published.get(name, {}).get("xatlas_texels", theirs.texels))
        shares.append(ours.texels / fewest)
        rows += [
            Row(f"{name}: Luxkiln", str(ours)),
            Row(f"{name}: xatlas", str(theirs)),
            at_most(f"{name}: texels", shares[-1], TOWN_TEXEL_SHARE if name == "town" else 1, "×"),
        ]
        if theirs.seconds > SLOW_SECONDS:
            gain = theirs.seconds / seconds
            rows.append(
                check(f"{name}: speed-up", f"{gain:.1f}×", f"≥ {SPEED_UP}×", gain >= SPEED_UP)
            )
    rows.append(at_most("texels, geometric mean", geometric_mean(shares), MEAN_TEXEL_SHARE, "×"))
    return Result("atlas xatlas", figures, rows)


def large_mesh() -> Result:
    tenth, million = (unwrap(scenes.generate(name))[2] for name in ("ring100k", "ring1m"))
    rows = [
        at_most("a million triangles", million, MILLION_SECONDS, " s"),
        at_most("time over that of a tenth", million / tenth, TENFOLD_TIME_RATIO, "×"),
    ]
    return Result("atlas large mesh", {"seconds": [tenth, million]}, rows)


def lit(name: str) -> Result:
    """The measures that need a bake."""
    model, reference = scenes.prepare(name)
    plain = bake(model, reference, "--quality", "standard")
    seams = json.loads(run(PYTHON, "-B", "-m", "bench.seam_steps", bake_folder(model)).output)
    share = seams["share_of_small_steps"]
    target = f"≥ {SMALL_STEP_SHARE:.0%}"
    rows = [
        describe("standard", plain),
        check("seams with a step under 1%", f"{share:.1%}", target, share >= SMALL_STEP_SHARE),
    ]
    figures = {"standard": plain, "seams": seams}
    if name in ADAPTIVE_SCENES:
        figures["adaptive"] = adaptive = bake(model, reference, "--adaptive-density")
        texel_share = adaptive.atlas_texels / plain.atlas_texels
        rows += [
            describe("adaptive", adaptive),
            at_most("adaptive: texels", texel_share, ADAPTIVE_TEXEL_SHARE, "×"),
            at_most("adaptive: added error", adaptive.error - plain.error, ADAPTIVE_EXTRA_ERROR),
        ]
    return Result(f"atlas {name}", figures, rows)


def layouts() -> Iterator[Result]:
    yield against_xatlas()
    yield large_mesh()
