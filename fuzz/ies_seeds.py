"""Writes an IES file of each type and symmetry into the folder that is given."""

import sys
from collections.abc import Iterable
from pathlib import Path

TILTS = ["NONE", "INCLUDE\n1\n2\n0 90\n1 0.9", "lamp.tlt"]
TABLES = [
    (1, [0, 45, 90], [0]),
    (1, [0, 90, 180], [0, 45, 90]),
    (1, [90, 180], [0, 180]),
    (1, [0, 90], [90, 180, 270]),
    (1, [0, 90], [0, 120, 240, 360]),
    (2, [-90, 0, 90], [0, 30]),
    (3, [-10, 10], [-90, 0, 90]),
]


def main() -> None:
    for number, (photometry, verticals, horizontals) in enumerate(TABLES):
        rows: list[Iterable[float]] = [
            [1, -1, 2.5, len(verticals), len(horizontals), photometry, 2, 0, 0, 0, 1, 1, 9],
            verticals,
            horizontals,
            range(len(verticals) * len(horizontals)),
        ]
        table = "\r\n".join(" ".join(map(str, row)) for row in rows)
        text = f"IES:LM-63-2019\r\n[TEST] {number}\r\nTILT={TILTS[number % 3]}\r\n{table}\r\n"
        (Path(sys.argv[1]) / f"{number}.ies").write_bytes(text.encode())


main()
