"""Writes small Radiance files to a folder, flat and in runs."""

import sys
from pathlib import Path

HEADER = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n"
RUNS = bytes([2, 2, 0, 8, 136, 9, 8, *range(8), 132, 1, 132, 2, 136, 128])

Path(sys.argv[1], "flat.hdr").write_bytes(HEADER + bytes(range(100, 164)))
Path(sys.argv[1], "runs.hdr").write_bytes(HEADER + 2 * RUNS)
