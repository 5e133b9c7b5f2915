"""Writes small DDS files to a folder: one for each way of storing pixels."""

import random
import sys
from pathlib import Path

from gpu_textures import dds, dds_code, dds_masks

FORMS: list[int | bytes] = [2, 10, 26, 28, 67, 71, 77, 87, 95, 96, 98]
FORMS += [dds_code(b"DXT1"), dds_code(b"q"), dds_masks(24, 0xFF0000, 0xFF)]

for number, form in enumerate(FORMS):
    face = random.Random(number).randbytes(160)
    Path(sys.argv[1], f"cube{number}.dds").write_bytes(dds(form, 3, 3, [face] * 6, levels=2))
    Path(sys.argv[1], f"flat{number}.dds").write_bytes(dds(form, 5, 2, [face]))
