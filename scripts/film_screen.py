"""What a film shows of a battle among hills and buildings.

A unit is a ball of radius `size` that rests on the ground, `z` above it. It is
seen when its centre is in frame, it spans 6% of the picture's height, and no
ball, hill or building is on the line to that centre.
"""

import csv
import json
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import numpy.typing as npt
from PIL import Image

Array = npt.NDArray[np.float64]

LEGIBLE = 0.06
LAST_SECONDS = 0.5
BUILDING_SIZE = 110
HEIGHT_RANGE = 400


def read_tracks(battle: Path) -> dict[str, Array]:
    """Each unit's rows of time, x, y, z and size."""
    tracks: dict[str, list[list[float]]] = {}
    with battle.open() as file:
        for row in csv.DictReader(file):
            numbers = [float(row[key]) for key in ("time", "x", "y", "z", "size")]
            tracks.setdefault(row["id"], []).append(numbers)
    return {name: np.array(rows) for name, rows in tracks.items()}


@dataclass
class Land:
    """Heights over a square, and cubes that stand on them. It starts level."""

    corner: Array = field(default_factory=lambda: np.zeros(2))
    side: float = 1
    heights: Array = field(default_factory=lambda: np.zeros((2, 2)))
    buildings: Array = field(default_factory=lambda: np.zeros((0, 2)))

    def height(self, points: Array) -> Array:
        cells = len(self.heights)
        place = (points[..., :2] - self.corner) / self.side * cells - 0.5
        place = place.clip(0, cells - 1 - 1e-9)
        x, y = np.moveaxis(place.astype(int), -1, 0)
        across, up = np.moveaxis(place % 1, -1, 0)
        grid = self.heights[::-1]
        south = grid[y, x] * (1 - across) + grid[y, x + 1] * across
        north = grid[y + 1, x] * (1 - across) + grid[y + 1, x + 1] * across
        return np.asarray(south * (1 - up) + north * up)

    def is_solid(self, points: Array) -> bool:
        tops = self.height(self.buildings) + 2 * BUILDING_SIZE
        beside = np.abs(points[:, None, :2] - self.buildings).max(2, initial=0)
        indoors = (beside < BUILDING_SIZE) & (points[:, None, 2] < tops)
        return bool(indoors.any() or (points[:, 2] < self.height(points)).any())

    def write_scene(self, folder: Path) -> Path:
        levels = (self.heights / HEIGHT_RANGE * 65535).round().astype(np.uint16)
        Image.fromarray(levels).save(folder / "heights.png")
        area = [*self.corner.tolist(), *(self.corner + self.side).tolist()]
        scene = folder / "scene.toml"
        scene.write_text(
            f'[ground]\nheights = "heights.png"\nheight_range = [0, {HEIGHT_RANGE}]\n'
            f'area = {area}\n[[scenery]]\nunit = "house"\nsize = {BUILDING_SIZE}\n'
            f"at = {self.buildings.tolist()}\n"
        )
        return scene


def hilly_land(battle: Path, seed: int) -> Land:
    """Hills some 700 pixels apart, and 40 buildings where no unit walks."""
    random = np.random.default_rng(seed)
    places = np.unique(np.concatenate([*read_tracks(battle).values()])[:, 1:3], axis=0)
    low, high = places.min(0), places.max(0)
    side = float((high - low).max()) + 4000
    coarse = random.uniform(0, 1, (round(side / 700),) * 2).astype(np.float32)
    smooth = Image.fromarray(coarse).resize((512, 512), Image.Resampling.BICUBIC)
    sites = random.uniform(low - 500, high + 500, (400, 2)).round()
    free = np.abs(sites[:, None] - places).max(2).min(1) > 2 * BUILDING_SIZE
    heights = np.asarray(smooth, np.float64).clip(0, 1) * float(HEIGHT_RANGE)
    return Land(low - 2000, side, heights, sites[free][:40])


class Screen:
    def __init__(self, battle: Path, camera: Path, land: Land) -> None:
        self.land = land
        self.film = json.loads(camera.read_text())
        frames = self.film["frames"]
        self.times = np.array([frame["time"] for frame in frames])
        self.eyes = np.array([frame["position"] for frame in frames], float)
        tracks = read_tracks(battle)
        self.names = list(tracks)
        born, self.gone = np.array([rows[[0, -1], 0] for rows in tracks.values()]).T
        self.alive = (self.times[:, None] >= born) & (self.times[:, None] <= self.gone)
        balls = np.array(
            [
                [np.interp(self.times, rows[:, 0], rows[:, k]) for k in range(1, 5)]
                for rows in tracks.values()
            ]
        ).transpose(2, 0, 1)
        self.centers, self.radii = balls[..., :3], balls[..., 3]
        self.centers[..., 2] += self.radii + land.height(self.centers)

    def sees(self, frame: int, unit: int) -> bool:
        camera, eye = self.film["frames"][frame], self.eyes[frame]
        forward = np.array(camera["target"]) - eye
        forward /= np.linalg.norm(forward)
        right = np.array([forward[1], -forward[0], 0]) / np.hypot(*forward[:2])
        offsets, radii = self.centers[frame] - eye, self.radii[frame]
        to = offsets[unit]
        half = to @ forward * np.tan(np.radians(camera["fov"]) / 2)
        if (
            abs(to @ right) >= half * self.film["aspect"]
            or abs(to @ np.cross(right, forward)) >= half
            or radii[unit] < LEGIBLE * half
        ):
            return False
        share = offsets @ to / (to @ to)
        hides = self.alive[frame] & (share > 0) & (share < 1)
        hides &= np.linalg.norm(offsets - share[:, None] * to, axis=1) < radii
        hides[unit] = False
        line = eye + np.linspace(0, 1, 200)[:, None] * to
        return not hides.any() and not self.land.is_solid(line)

    def deaths(self) -> tuple[int, int]:
        """How many were seen for half of their last half second, and of how many."""
        dying = np.flatnonzero(self.gone < self.gone.max())
        seen = 0
        for unit in dying:
            last = self.alive[:, unit] & (self.times > self.gone[unit] - LAST_SECONDS)
            frames = sum(self.sees(frame, unit) for frame in np.flatnonzero(last))
            seen += frames >= LAST_SECONDS * self.film["fps"] / 2
        return seen, len(dying)

    def subject_seen(self) -> float:
        looks = []
        for shot in self.film["shots"]:
            unit = self.names.index(shot["subject"])
            first, end = (
                round(shot[key] * self.film["fps"])
                for key in ("film_start", "film_end")
            )
            looks += [
                self.sees(frame, unit)
                for frame in range(first, end)
                if self.alive[frame, unit]
            ]
        return float(np.mean(looks))

    def frames_inside(self) -> int:
        """Those whose camera is under the ground, or in a building or a unit."""
        distances = np.linalg.norm(self.centers - self.eyes[:, None], axis=2)
        in_unit = (self.alive & (distances < self.radii)).any(1)
        solid = [self.land.is_solid(eye[None]) for eye in self.eyes]
        return int((in_unit | solid).sum())

    def seconds(self) -> float:
        return float(len(self.times) / self.film["fps"])
