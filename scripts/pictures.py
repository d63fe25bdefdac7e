#!/usr/bin/python3
"""Draws the manual's pictures of units from a bake of the examples.

scripts/pictures.py build/bin/eyebake docs/pictures
"""

import argparse
import json
import math
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

Color = tuple[int, int, int]
Point = tuple[int, int]

EXAMPLES = Path(__file__).resolve().parents[1] / "docs/examples"
PANEL = (900, 200)
# The units to the right of this have no depth layer.
DIVIDER = 590
ZOOM = 2
HORIZON = 156
FONT = ImageFont.truetype("DejaVuSans.ttf", 22)
BLUE: Color = (60, 125, 255)
RED: Color = (240, 60, 45)


@dataclass(frozen=True)
class Actor:
    unit: str
    x: int
    heading: float
    player: Color
    pose: int = 0
    turret_heading: float = 0
    altitude: int = 0


CAST = (
    Actor("tank", 90, 123.75, BLUE, turret_heading=101.25),
    Actor("walker", 235, 135, BLUE),
    Actor("flyer", 365, 146.25, BLUE, altitude=50),
    Actor("creature", 510, 180, RED, pose=1),
    Actor("small_walker", 635, 135, RED),
    Actor("small_flyer", 705, 146.25, RED, altitude=40),
    Actor("depot", 820, 0, RED),
)


def tinted(sheets: Path, player: Color) -> Image.Image:
    color = Image.open(sheets / "color.png")
    if not (sheets / "team.png").exists():
        return color
    pixels = np.array(color, float)
    mask = np.asarray(Image.open(sheets / "team.png"))[..., None] / 255
    pixels[..., :3] *= 1 - mask + mask * np.array(player) / 255
    return Image.fromarray(pixels.round().astype(np.uint8))


class Unit:
    """A unit's frames, each with its pivot at the centre."""

    def __init__(self, folder: Path, player: Color, baked: bool) -> None:
        self.json = json.loads((folder / "unit.json").read_text())
        self.baked = baked
        self.tilt = self.json["eye"]["tilt"] if baked else self.json["tilt"]
        self.headings = self.json["eye" if baked else "art"]["headings"]
        # The bake's output folder lies beside the art.
        self.sheets = folder / "eye" if baked else folder.parents[1] / folder.name
        self.tinted = tinted(self.sheets, player)

    def frame(self, pose: int, heading: float, layer: str = "") -> Image.Image:
        """Of a layer, or else in the player's colour."""
        sheet = Image.open(self.sheets / f"{layer}.png") if layer else self.tinted
        width = sheet.width // len(self.headings)
        height = sheet.height // len(self.json["poses"])
        column = np.abs(np.subtract(self.headings, heading)).argmin()
        x, y = column * width, pose * height
        return sheet.crop((x, y, x + width, y + height))

    def turret_offset(self, pose: int, heading: float) -> Point:
        table = self.json["turret"]["eye_offsets" if self.baked else "art_offsets"]
        x, y = table[pose][self.json["eye"]["headings"].index(heading)]
        return x, y


def add_small_copy(art: Path, unit: str, cell: Point, keys: str = "") -> None:
    """Adds a unit's first pose to the roster, at half size and with colour alone."""
    folder = art / f"small_{unit}"
    folder.mkdir()
    sheet = tinted(art / unit, RED).reduce(2)
    sheet.crop((0, 0, sheet.width, cell[1])).save(folder / "color.png")
    with open(art / "roster.toml", "a") as roster:
        roster.write(f'[[unit]]\nname = "{folder.name}"\n')
        roster.write(
            f'color = "{folder.name}/color.png"\nframe = {list(cell)}\n{keys}\n'
        )


def backdrop(stops: dict[int, Color]) -> Image.Image:
    """A vertical gradient through a colour at each of some rows."""
    rows = np.arange(PANEL[1] * ZOOM) / ZOOM
    channels = [np.interp(rows, list(stops), levels) for levels in zip(*stops.values())]
    column = np.stack(channels, axis=-1)[:, None].round().astype(np.uint8)
    return Image.fromarray(column.repeat(PANEL[0] * ZOOM, axis=1)).convert("RGBA")


def draw_shadow(panel: Image.Image, at: Point, radius: float, tilt: float) -> None:
    x, y, wide = at[0] * ZOOM, at[1] * ZOOM, radius * ZOOM
    high = wide * math.sin(math.radians(tilt))
    mask = Image.new("L", panel.size)
    ImageDraw.Draw(mask).ellipse((x - wide, y - high, x + wide, y + high), fill=90)
    panel.paste((14, 16, 22, 255), mask=mask.filter(ImageFilter.GaussianBlur(5)))


def draw_frame(panel: Image.Image, frame: Image.Image, at: Point) -> None:
    frame = frame.resize((frame.width * ZOOM, frame.height * ZOOM), Image.LANCZOS)
    corner = at[0] * ZOOM - frame.width // 2, at[1] * ZOOM - frame.height // 2
    panel.alpha_composite(frame, corner)


def draw_cast(panel: Image.Image, out: Path, ground_row: int, baked: bool) -> None:
    for actor in CAST:
        unit = Unit(out / actor.unit, actor.player, baked)
        frame = unit.frame(actor.pose, actor.heading)
        height = actor.altitude - unit.json["ground"]
        x, y = actor.x, ground_row - round(height * math.cos(math.radians(unit.tilt)))
        left, _, right, _ = frame.getchannel("A").getbbox() or (0, 0, 0, 0)
        draw_shadow(panel, (x, ground_row), (right - left) * 0.42, unit.tilt)
        draw_frame(panel, frame, (x, y))
        if "turret" in unit.json:
            turret = Unit(out / unit.json["turret"]["unit"], actor.player, baked)
            dx, dy = unit.turret_offset(actor.pose, actor.heading)
            draw_frame(panel, turret.frame(0, actor.turret_heading), (x + dx, y + dy))


def before_and_after(out: Path) -> Image.Image:
    before = backdrop({0: (84, 92, 78), PANEL[1]: (100, 106, 86)})
    draw_cast(before, out, 146, baked=False)
    sky = {0: (58, 92, 140), HORIZON - 1: (196, 206, 210)}
    after = backdrop({**sky, HORIZON: (132, 138, 118), PANEL[1]: (92, 98, 80)})
    draw_cast(after, out, 180, baked=True)

    page = Image.new("RGB", (before.width, 2 * before.height))
    captions = (
        ("Sprites with a depth layer", "Sprites with colour alone"),
        ("Rebuilt, and drawn from eye level", "Rebuilt from colour alone"),
    )
    for row, (panel, (left, right)) in enumerate(zip((before, after), captions)):
        pen = ImageDraw.Draw(panel)
        pen.line((DIVIDER * ZOOM, 0, DIVIDER * ZOOM, panel.height), "white", 2)
        pen.text((20, 14), left, "white", FONT)
        pen.text((DIVIDER * ZOOM + 20, 14), right, "white", FONT)
        page.paste(panel, (0, row * panel.height))
    return page


def stretched(depth: Image.Image) -> Image.Image:
    """Depth as greys, over just the range that it has."""
    levels = np.asarray(depth, float)
    drawn = levels[levels > 0]
    greys = np.interp(levels, (drawn.min(), drawn.max()), (40, 255))
    return Image.fromarray(greys.astype(np.uint8))


def layers(out: Path) -> Image.Image:
    """One frame of the walker: the layers that go in, and those that come out."""
    actor, width, height = CAST[1], 264, 300
    art, eye = (Unit(out / actor.unit, BLUE, baked) for baked in (False, True))
    cells = [(art, "Art", name) for name in ("color", "depth")]
    cells += [(eye, "Eye", name) for name in ("color", "depth", "normal", "team")]
    page = Image.new("RGBA", (width * len(cells), height), (52, 58, 68))
    for column, (unit, side, name) in enumerate(cells):
        frame = unit.frame(0, actor.heading, name)
        frame = (stretched(frame) if name == "depth" else frame).convert("RGBA")
        frame.putalpha(unit.frame(0, actor.heading, "color").getchannel("A"))
        frame = frame.crop(frame.getchannel("A").getbbox())
        x = column * width + width // 2
        draw_frame(page, frame, (x // ZOOM, (height + 36) // 2 // ZOOM))
        ImageDraw.Draw(page).text((x, 10), f"{side}: {name}", "white", FONT, "ma")
    return page.convert("RGB")


def building(out: Path) -> Image.Image:
    """The depot's one picture, and four of its sides."""
    art, eye = (Unit(out / "depot", BLUE, baked) for baked in (False, True))
    cells = [(art, 0), *((eye, heading) for heading in (0, 45, 135, 180))]
    width, height = 264, 260
    page = Image.new("RGBA", (width * len(cells), height), (52, 58, 68))
    for column, (unit, heading) in enumerate(cells):
        frame = unit.frame(0, heading)
        frame = frame.crop(frame.getchannel("A").getbbox())
        x = column * width + width // 2
        draw_frame(page, frame, (x // ZOOM, (height + 36) // 2 // ZOOM))
        caption = f"Eye: {heading}°" if unit.baked else "Art"
        ImageDraw.Draw(page).text((x, 10), caption, "white", FONT, "ma")
    return page.convert("RGB")


def parse_arguments(usage: str) -> tuple[Path, Path]:
    """The client, and the folder to write to."""
    parser = argparse.ArgumentParser(description=usage.splitlines()[0])
    parser.add_argument("eyebake", type=Path, help="the client")
    parser.add_argument("pictures", type=Path, help="the folder to write to")
    args = parser.parse_args()
    return args.eyebake.resolve(), args.pictures


@contextmanager
def copy_of_examples() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        yield Path(shutil.copytree(EXAMPLES, f"{scratch}/art"))


def main() -> None:
    eyebake, pictures = parse_arguments(__doc__)
    with copy_of_examples() as art:
        add_small_copy(art, "walker", (58, 68))
        add_small_copy(art, "flyer", (72, 70), 'mirror = true\nkind = "flyer"')
        bake = ["bake", "roster.toml", "-o", "out", "--outputs", "eye,report"]
        subprocess.run([eyebake, *bake, "--data", "data"], cwd=art, check=True)
        for name, draw in (
            ("before-after", before_and_after),
            ("layers", layers),
            ("building", building),
        ):
            draw(art / "out").save(pictures / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
