"""Runs Luxkiln and the yardstick's scorer."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .paths import BUILD, ROOT, WORK, YARDSTICK

LUXKILN = BUILD / "luxkiln"
PYTHON = "/usr/bin/python3"  # Debian's own is the one that sees its numpy and OpenImageIO


class BenchError(Exception):
    """Something kept a measurement from being made."""


@dataclass
class Run:
    output: str
    seconds: float
    gigabytes: float


def run(*command: object, environment: Mapping[str, str] | None = None) -> Run:
    """Times a whole process and takes its peak memory.

    Linux starts a child's peak from its parent's, so large data stays out of this process.
    """
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(words, stdout=output, stderr=errors, env=environment, cwd=ROOT)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if child.returncode:
            raise BenchError(
                f"{' '.join(words)} ended with status {child.returncode}:\n{errors.read()[-2000:]}"
            )
        return Run(output.read(), seconds, usage.ru_maxrss * 1024 / 1e9)


@dataclass
class Score:
    error: float
    bias: float
    atlas_texels: int
    fill: float


def score(folder: Path, reference: Path) -> Score:
    figures = json.loads(run(PYTHON, "-B", YARDSTICK / "score.py", folder, reference).output)
    return Score(figures["error"], figures["bias"], figures["atlas_texels"], figures["fill"])


@dataclass
class Bake(Score):
    seconds: float
    gigabytes: float


def bake_folder(model: Path) -> Path:
    """Holds the latest bake of the model."""
    return WORK / "bakes" / model.stem


def bake_unscored(model: Path, *flags: object, device: str = "cpu") -> Run:
    print(f"Baking {model.stem} on {device}:", *flags, flush=True)
    bake_folder(model).mkdir(parents=True, exist_ok=True)
    return run(LUXKILN, "bake", model, "-o", bake_folder(model), "--device", device, *flags)


def bake(model: Path, reference: Path, *flags: object, device: str = "cpu") -> Bake:
    done = bake_unscored(model, *flags, device=device)
    scored = score(bake_folder(model), reference)
    return Bake(**vars(scored), seconds=done.seconds, gigabytes=done.gigabytes)


def first_gpu() -> str | None:
    lines = [line.split() for line in run(LUXKILN, "devices").output.splitlines()]
    return next((words[0] for words in lines if words[1:2] == ["GPU"]), None)
