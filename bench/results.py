"""Verdicts, their table, and the file in which the results of separate runs add up."""

import datetime
import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from .paths import WORK
from .programs import LUXKILN, Bake

RESULTS = WORK / "results.json"


class Verdict(StrEnum):
    MET = "met"
    MISSED = "MISSED"
    UNPROVEN = "UNPROVEN"  # it rests on a stale or incomplete curve
    NONE = ""


@dataclass
class Row:
    what: str
    measured: str
    target: str = ""
    verdict: Verdict = Verdict.NONE

    @property
    def failed(self) -> bool:
        return self.verdict in (Verdict.MISSED, Verdict.UNPROVEN)


@dataclass
class Result:
    """One unit of work. A later one of the same name replaces it."""

    name: str
    figures: dict[str, Any] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)


def check(what: str, measured: object, target: str, met: bool) -> Row:
    return Row(what, str(measured), target, Verdict.MET if met else Verdict.MISSED)


def at_most(what: str, measured: float, limit: float, unit: str = "") -> Row:
    return check(what, f"{measured:.4g}{unit}", f"≤ {limit:.4g}{unit}", measured <= limit)


def describe(what: str, bake: Bake) -> Row:
    cost = f"{bake.seconds:.1f} s, {bake.gigabytes:.2f} GB"
    return Row(what, f"error {bake.error:.4f}, bias {bake.bias:+.3f}, {cost}")


def load() -> dict[str, Any]:
    results: dict[str, Any] = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    return results


def store(result: Result) -> None:
    entry = {
        "date": datetime.datetime.now().isoformat(timespec="seconds"),
        "program": hashlib.sha256(LUXKILN.read_bytes()).hexdigest()[:12],
        "cores": len(os.sched_getaffinity(0)),
        "figures": result.figures,
        "rows": result.rows,
    }
    RESULTS.write_text(json.dumps(load() | {result.name: entry}, indent=2, default=asdict) + "\n")


def stored() -> list[Result]:
    return [
        Result(name, entry["figures"], [Row(**row) for row in entry["rows"]])
        for name, entry in load().items()
    ]


def table(results: Iterable[Result]) -> str:
    lines = [("", "Measured", "Target", "")]
    for result in results:
        lines.append((result.name, "", "", ""))
        lines += [(f"  {row.what}", row.measured, row.target, row.verdict) for row in result.rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
