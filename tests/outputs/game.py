"""Reads a baked unit as a game would: from the manual and OUT alone."""

import json
import math
import os
from pathlib import Path

import numpy as np
from PIL import Image

OUT = Path(os.environ["EYEBAKE_OUT"])


class Unit:
    def __init__(self, name: str, out: Path = OUT) -> None:
        self.folder = out / name
        self.json = json.loads((self.folder / "unit.json").read_text())
        self.eye = self.json["eye"]
        self.tilt = math.radians(self.eye["tilt"])
        self.sheets = {
            layer: np.asarray(Image.open(self.folder / f"eye/{layer}.png"))
            for layer in self.eye["layers"]
        }

    def column(self, heading: float) -> int:
        directions: int = self.eye["directions"]
        return round(heading / 360 * directions) % directions

    def frame(self, pose: int, heading: float, layer: str = "color") -> np.ndarray:
        width, height = self.eye["frame"]
        x, y = self.column(heading) * width, pose * height
        return self.sheets[layer][y : y + height, x : x + width]

    def heights(self, pose: int, heading: float) -> np.ndarray:
        """The z of each mostly opaque pixel, in unit space; NaN elsewhere."""
        code = self.eye["depth"]
        levels = self.frame(pose, heading, "depth").astype(float)
        w = (code["zero"] - levels) / code["per_pixel"]
        rows = np.arange(len(w))[:, None] + 0.5 - self.eye["pivot"][1]
        z = -rows * math.cos(self.tilt) - w * math.sin(self.tilt)
        return np.where(self.frame(pose, heading)[..., 3] >= 128, z, np.nan)

    def in_model(self, point: np.ndarray) -> np.ndarray:
        """Where a .glb has points of unit space."""
        has_feet = self.json["kind"] not in ("flyer", "turret")
        origin = [0, self.json["ground"] if has_feet else 0, 0]
        metre: float = self.json["pixels_per_metre"]
        return (point[..., [0, 2, 1]] * [-1, 1, 1] - origin) / metre

    def height(self) -> float:
        """Of its first pose in the models, as an eye frame shows it."""
        return float(self.in_model(np.array([0, 0, np.nanmax(self.heights(0, 90))]))[1])

    def draw(
        self, pose: int, heading: float, at: tuple[int, int], screen: Image.Image
    ) -> None:
        """Draws a frame with its pivot at `at`."""
        corner = at[0] - self.eye["pivot"][0], at[1] - self.eye["pivot"][1]
        screen.alpha_composite(Image.fromarray(self.frame(pose, heading)), corner)


def iou(a: np.ndarray, b: np.ndarray) -> float:
    """The overlap of two RGBA pictures' coverage."""
    both, either = np.minimum(a[..., 3], b[..., 3]), np.maximum(a[..., 3], b[..., 3])
    return float(both.sum() / either.sum())
