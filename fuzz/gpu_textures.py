"""Writes DDS and KTX2 files around pixels that are already packed."""

import struct
from collections.abc import Sequence

CUBE_FLAGS = 0xFE00


def dds_code(code: bytes) -> bytes:
    return struct.pack("<2I4s20x", 32, 4, code)


def dds_masks(bits: int, red: int, blue: int) -> bytes:
    return struct.pack("<8I", 32, 0x40, 0, bits, red, 0xFF00, blue, 0)


def dds(
    form: int | bytes, width: int, height: int, faces: Sequence[bytes], levels: int = 1
) -> bytes:
    """`form` is a DXGI number or an old pixel format. Each face holds all its levels."""
    is_cube = len(faces) == 6
    header = b"DDS " + struct.pack("<7I44x", 124, 0x21007, height, width, 0, 0, levels)
    header += form if isinstance(form, bytes) else dds_code(b"DX10")
    header += struct.pack("<2I12x", 0x1000, CUBE_FLAGS if is_cube else 0)
    if isinstance(form, int):
        header += struct.pack("<5I", form, 3, 4 if is_cube else 0, 1, 0)
    return header + b"".join(faces)


def ktx2(
    form: int, size: tuple[int, int, int], level: bytes, scheme: int = 0, orientation: bytes = b"rd"
) -> bytes:
    """`size` is the width, the height and the faces. There is no data format descriptor."""
    width, height, faces = size
    keys = b""
    for entry in b"KTXglFormat\0" + bytes(13), b"KTXorientation\0" + orientation + b"\0":
        keys += struct.pack("<I", len(entry)) + entry + bytes(-len(entry) % 4)
    header = b"\xabKTX 20\xbb\r\n\x1a\n"
    header += struct.pack("<9I", form, 1, width, height, 0, 0, faces, 1, scheme)
    header += struct.pack("<4I16x3Q", 0, 0, 104, len(keys), 104 + len(keys), len(level), 0)
    return header + keys + level


def zstd_frame(data: bytes) -> bytes:
    """One block of up to 128 KiB, stored as it is."""
    header = struct.pack("<IBI", 0xFD2FB528, 0xA0, len(data))
    return header + (len(data) << 3 | 1).to_bytes(3, "little") + data
