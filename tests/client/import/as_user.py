"""What the suites here share: a scratch folder, and the commands run in it."""

import json
import os
import unittest
from pathlib import Path

import numpy as np
from harness import FarmTest
from PIL import Image

SAMPLES = Path(os.environ.get("EYEBAKE_SAMPLES", "/nonexistent"))
needs_samples = unittest.skipUnless((SAMPLES / "corpus").is_dir(), "no samples")


def cells(path, cell):
    """A sheet's RGBA cells, in reading order."""
    sheet = np.array(Image.open(path).convert("RGBA"))
    width, height = cell
    return [
        sheet[y : y + height, x : x + width]
        for y in range(0, sheet.shape[0], height)
        for x in range(0, sheet.shape[1], width)
    ]


def roster_text(units):
    return "".join(
        "[[unit]]\n" + "".join(f"{k} = {toml(v)}\n" for k, v in unit.items())
        for unit in units
    )


def toml(value):
    return json.dumps(value, default=str, ensure_ascii=False)


class UserTest(FarmTest):
    def write(self, name, data):
        path = self.farm.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(data, np.ndarray):
            Image.fromarray(data).save(path)
        else:
            path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    def roster(self, *units):
        return self.write("roster.toml", roster_text(units))

    def check(self, roster, *arguments):
        units = self.farm.json("check", roster, *arguments)["units"]
        return {unit["name"]: unit for unit in units}

    def picture(self, **keys):
        """The frames of a unit as `check` understood them."""
        self.check(self.roster({"name": "a", **keys}), "--picture", "frames.png")
        return np.asarray(Image.open(self.farm.dir / "frames.png"), int)

    def bake(self, roster, outputs="eye"):
        """Each unit's unit.json, and what was said on stderr."""
        said = self.farm.eyebake("bake", roster, "-o", self.out, "--outputs", outputs)
        files = self.out.glob("*/unit.json")
        return {f.parent.name: json.loads(f.read_text()) for f in files}, said.stderr

    def eye(self, name, layer="color"):
        eye = json.loads((self.out / name / "unit.json").read_text())["eye"]
        return cells(self.out / name / f"eye/{layer}.png", eye["frame"])
