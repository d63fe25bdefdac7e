#!/usr/bin/python3
"""Prints a Flare or FreedroidRPG atlas index as eyebake's CSV.

Usage: index_to_csv.py INDEX.txt > frames.csv
"""

import csv
import re
import sys
from collections.abc import Iterator
from pathlib import Path

HEADER = "pose,direction,x,y,width,height,pivot_x,pivot_y,animation,ms".split(",")
DROID_FRAME = re.compile(
    r"enemy_rot_(\d+)_(\w+)-(\d+)\.png (\d+) (\d+) (\d+) (\d+) off (-?\d+) (-?\d+)"
)


def flare_rows(lines: list[str]) -> Iterator[list[object]]:
    """A `frame=` line has our first eight columns, in our order."""
    animation, frames, duration_ms = "", 1, 100
    for line in lines:
        key, _, value = line.strip().partition("=")
        if key.startswith("["):
            animation = key.strip("[]")
        elif key == "frames":
            frames = int(value)
        elif key == "duration":
            duration_ms = int(value.rstrip("ms")) * (1 if "ms" in value else 1000)
        elif key == "frame":
            yield [*value.split(","), animation, round(duration_ms / frames)]


def freedroid_rows(lines: list[str]) -> Iterator[list[object]]:
    """Its offsets lead from the pivot to the corner, the other way from ours."""
    for match in map(DROID_FRAME.match, sorted(lines)):
        if match:
            direction, animation, pose, *rectangle, left, top = match.groups()
            yield [pose, direction, *rectangle, -int(left), -int(top), animation, ""]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    lines = Path(sys.argv[1]).read_text(encoding="utf-8-sig").splitlines()
    rows = [*flare_rows(lines), *freedroid_rows(lines)]
    if not rows:
        sys.exit(f"{sys.argv[1]}: no Flare or FreedroidRPG frames found")
    csv.writer(sys.stdout, lineterminator="\n").writerows([HEADER, *rows])


if __name__ == "__main__":
    main()
