#!/usr/bin/python3
"""Draws the map and the heights of the example scene.

scripts/example_scene.py docs/examples/valley
"""

import argparse
from pathlib import Path

import numpy as np
import numpy.typing as npt
from PIL import Image

Field = npt.NDArray[np.float64]

# These agree with docs/examples/scene.toml.
HALF_WIDTH = 4096
LOWEST, HIGHEST = -100, 900

MAP_SIDE = 1024
HEIGHTS_SIDE = 256
WATER_LEVEL = -70


def noise(seed: int, cells: int, octaves: int) -> Field:
    """Smooth, from about -1 to 1."""
    random = np.random.default_rng(seed)
    total = np.zeros((MAP_SIDE, MAP_SIDE))
    for octave in range(octaves):
        grid = random.uniform(-1, 1, (cells << octave,) * 2).astype(np.float32)
        smooth = Image.fromarray(grid).resize(total.shape, Image.Resampling.BICUBIC)
        total += np.asarray(smooth) / 2**octave
    return total / 1.4


def ease(start: float, end: float, value: Field) -> Field:
    share = np.clip((value - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def paint(picture: Field, color: tuple[int, int, int], cover: Field) -> None:
    picture += (np.array(color) - picture) * cover[..., None]


def valley() -> tuple[Field, Field]:
    """The heights and the colours: a road along a valley, past a lake and fields."""
    steps = (np.arange(MAP_SIDE) + 0.5) / MAP_SIDE * 2 - 1
    x, y = np.meshgrid(steps * HALF_WIDTH, -steps * HALF_WIDTH)
    road = np.abs(y - 130 * np.sin(x / 520) - 0.08 * x)
    lake = np.hypot((x - 500) / 900, (y + 1250) / 480) + 0.25 * noise(1, 12, 3)
    hills = ease(800, 2900, np.hypot(0.55 * x, y)) * ease(0.8, 2, lake)
    edge = ease(HALF_WIDTH, 0.8 * HALF_WIDTH, np.maximum(abs(x), abs(y)))
    heights = 48 * noise(2, 12, 2) + hills * (430 + 330 * noise(3, 7, 5))
    heights = edge * (heights + 30)
    heights += (WATER_LEVEL - 25 - heights) * ease(1.35, 0.8, lake)
    heights = np.maximum(heights, WATER_LEVEL)
    slope = np.hypot(*np.gradient(heights, 2 * HALF_WIDTH / MAP_SIDE))

    colors = np.zeros((MAP_SIDE, MAP_SIDE, 3)) + (84, 112, 50)
    paint(colors, (134, 140, 64), ease(-0.3, 0.8, noise(4, 16, 4)))
    paint(colors, (52, 84, 46), ease(0.15, 0.4, noise(5, 20, 4) + hills - 0.55))
    field = ease(430, 410, np.maximum(abs(x + 1100), 1.5 * abs(y + 760)))
    paint(colors, (186, 158, 80), field)
    paint(colors, (132, 104, 62), field * ease(0, 0.8, np.sin(x / 9)))
    paint(colors, (128, 120, 110), ease(0.5, 0.75, slope + 0.15 * noise(6, 64, 2)))
    rough = 30 * noise(7, 96, 2)
    paint(colors, (156, 128, 92), ease(115, 70, road + rough))
    paint(colors, (122, 98, 72), 0.7 * ease(16, 4, abs(road - 38)))
    paint(colors, (190, 172, 128), ease(WATER_LEVEL + 22, WATER_LEVEL + 8, heights))
    water = ease(WATER_LEVEL + 2, WATER_LEVEL, heights)
    paint(colors, (78, 132, 150), water)
    paint(colors, (44, 88, 132), water * ease(0.95, 0.5, lake))
    return heights, colors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    heights, colors = valley()
    Image.fromarray(colors.round().astype(np.uint8)).save(
        folder / "map.jpg", quality=88
    )
    block = MAP_SIDE // HEIGHTS_SIDE
    means = heights.reshape(HEIGHTS_SIDE, block, HEIGHTS_SIDE, block).mean((1, 3))
    levels = np.clip((means - LOWEST) / (HIGHEST - LOWEST), 0, 1)
    # Twelve bits are enough, and make a smaller file.
    Image.fromarray((levels * 4095).round().astype(np.uint16) * 16).save(
        folder / "heights.png", optimize=True
    )


if __name__ == "__main__":
    main()
