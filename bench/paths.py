"""Where the benchmark finds things, and where it leaves them."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = (ROOT.parent / "shared").resolve()
YARDSTICK = SHARED / "yardstick"
BUILD = ROOT / "build"
WORK = BUILD / "bench"
CYCLES_ENVIRONMENT = BUILD / "cycles"
XATLAS_ENVIRONMENT = BUILD / "xatlas"
