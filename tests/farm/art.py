"""Turntables of a plain ellipsoid, in any size and number."""

from pathlib import Path

import numpy as np
from PIL import Image

TILT = np.radians(40)


def draw(radius, heading, cell):
    """One view's coverage, depth levels and surface points."""
    h = np.radians(heading)
    right = np.array([np.cos(h), np.sin(h), 0])
    down = np.array(
        [np.sin(h) * np.sin(TILT), -np.cos(h) * np.sin(TILT), -np.cos(TILT)]
    )
    ray = np.cross(right, down)
    axes = radius * np.array([0.6, 1.0, 0.5])
    y, x = np.mgrid[:cell, :cell] + 0.5 - cell / 2
    start, step = (x[..., None] * right + y[..., None] * down) / axes, ray / axes
    a, b, c = step @ step, start @ step, (start**2).sum(-1) - 1
    hit = b * b > a * c
    w = (-b - np.sqrt(np.maximum(b * b - a * c, 0))) / a
    return hit, 128 - w * 100 / radius, start + w[..., None] * step


def write_unit(folder: Path, name, poses=1, radius=10, directions=8, seed=0, keys=""):
    """Writes the sheets, and returns the unit's part of a roster."""
    cell = 2 * radius + 4
    views = [draw(radius, 360 * i / directions, cell) for i in range(directions)]
    hit, levels, points = (np.hstack(layer) for layer in zip(*views))
    colors = []
    for pose in range(poses):
        tint = np.random.default_rng([seed, pose]).integers(60, 196, 3)
        rgb = np.clip(tint + 50 * np.sin(7 * points), 0, 255)
        colors.append(np.dstack([rgb, np.full(hit.shape, 255)]) * hit[..., None])
    folder.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.vstack(colors).astype("u1")).save(folder / f"{name}.png")
    depth = np.vstack([np.clip(levels, 1, 255).round() * hit] * poses)
    Image.fromarray(depth.astype("u1")).save(folder / f"{name}_depth.png")
    return f"""
[[unit]]
name = "{name}"
color = "{name}.png"
depth = "{name}_depth.png"
frame = [{cell}, {cell}]
directions = {directions}
{keys}
"""


def recolor(sheet, pose=0, cell=24):
    pixels = np.array(Image.open(sheet))
    pixels[pose * cell : (pose + 1) * cell, :, 0] //= 2
    Image.fromarray(pixels).save(sheet)


def write_roster(folder: Path, **units):
    """write_roster(folder, ant={"poses": 3}, bee={}) returns the roster's path."""
    parts = [
        write_unit(folder, name, **{"seed": i, **options})
        for i, (name, options) in enumerate(units.items())
    ]
    (folder / "roster.toml").write_text("".join(parts))
    return folder / "roster.toml"
