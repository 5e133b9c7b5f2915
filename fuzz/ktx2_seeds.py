"""Writes small KTX2 files to a folder: one for each way of storing and compressing pixels."""

import random
import sys
import zlib
from pathlib import Path

from gpu_textures import ktx2, zstd_frame

# The bytes of 2 x 2 pixels in some of Vulkan's formats.
SIZES = {29: 12, 44: 16, 97: 32, 106: 48, 122: 16, 123: 16, 131: 8, 137: 16, 143: 16, 146: 16}

for form, size in SIZES.items():
    level = random.Random(form).randbytes(6 * size)
    for scheme, packed in (0, level), (2, zstd_frame(level)), (3, zlib.compress(level)):
        file = ktx2(form, (2, 2, 6), packed, scheme, b"ru" if scheme else b"rd")
        Path(sys.argv[1], f"{form}-{scheme}.ktx2").write_bytes(file)
