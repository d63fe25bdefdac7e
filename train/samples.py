"""Chooses the models to learn from and to test on, and has them drawn."""

import csv
import json
import os
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

# Packs share bodies and parts, so every other author's models are held out.
TRAINING_AUTHORS = ("Quaternius", "Kenney")
# How often each prior sees each class. The "own" ones are of our own making.
SHARES = {
    "turntable": {
        "humanoid": 35,
        "creature": 20,
        "vehicle": 15,
        "own vehicle": 7,
        "aircraft": 11,
        "ship": 4,
        "turret": 4,
        "building": 4,
    },
    "one_view": {
        "building": 33,
        "own building": 50,
        "turret": 3,
        "vehicle": 4,
        "humanoid": 6,
        "creature": 4,
    },
}
# One voxel of a sample. All but its place is in fiftieths.
RECORD = np.dtype(
    [("voxel", "i1", 3), ("features", "i1", 32), ("distance", "i1"), ("cover", "i1", 4)]
)


@dataclass(frozen=True)
class Model:
    path: str
    kind: str
    sideways: bool = False


def list_models(folder: Path, held_out: bool) -> list[Model]:
    with open(folder / "index.csv", encoding="utf-8") as index:
        return [
            Model(str(folder / row["file"]), row["class"], "X" in row["facing"])
            for row in csv.DictReader(index)
            if (row["author"] in TRAINING_AUTHORS) != held_out
        ]


@dataclass(frozen=True)
class Drawer:
    """Has draw_samples draw for one prior."""

    program: Path
    prior: str

    def order(self, task: str, out: Path, model: Model, seed: int) -> str:
        paths = (json.dumps(str(p), ensure_ascii=False) for p in (out, model.path))
        about = f"{model.kind} {model.sideways:d} {seed}"
        return f"{self.prior} {task} {' '.join(paths)} {about}\n"

    def run(self, orders: list[str]) -> str:
        return subprocess.check_output([self.program], input="".join(orders), text=True)

    def draw_samples(
        self, models: list[Model], seeds: range, folder: Path
    ) -> list[Path]:
        """Those that are in the folder already are kept."""
        shares = SHARES[self.prior]
        classes = {kind: [m for m in models if m.kind == kind] for kind in shares}
        for kind in ("vehicle", "building"):
            classes[f"own {kind}"] = [Model("-", kind)]
        weights = [share if classes[kind] else 0 for kind, share in shares.items()]
        paths = [folder / f"{seed}.bin" for seed in seeds]
        orders = []
        for seed, path in zip(seeds, paths):
            chance = random.Random(seed)
            model = chance.choice(classes[chance.choices(list(shares), weights)[0]])
            if not path.exists():
                orders.append(self.order("sample", path, model, seed))
        cores = len(os.sched_getaffinity(0))
        with ThreadPoolExecutor(cores) as pool:
            list(pool.map(lambda i: self.run(orders[i::cores]), range(cores)))
        return [path for path in paths if path.stat().st_size > 0]

    def draw_test_set(self, models: list[Model], folder: Path) -> None:
        """A roster and true pictures, laid out as the samples' classic/ is."""
        roster, truth, turns = [], {}, self.prior == "turntable"
        (folder / "truth").mkdir(parents=True, exist_ok=True)
        for seed, model in enumerate(
            m for m in models if (m.kind != "building") == turns
        ):
            name = Path(model.path).stem
            facts = self.run([self.order("sheets", folder / name, model, seed)])
            side, tilt, directions, first, floats = map(int, facts.split())
            (folder / f"{name}.truth.png").rename(folder / "truth" / f"{name}.png")
            keys: dict[str, Any] = {
                "name": name,
                "color": f"{name}.png",
                "frame": [side, side],
                "directions": directions,
                "eye_directions": 12,
            }
            if turns:
                kind = "flyer" if floats else "ground"
                keys.update(kind=kind, first=first, mirror=directions % 2 == 1)
            else:
                keys.update(kind="building", tilt=tilt)
            roster += ["[[unit]]", *(f"{k} = {json.dumps(v)}" for k, v in keys.items())]
            frame = {"frame": [2 * side] * 2, "zoom": 2, "directions": 12}
            group = "held out" if turns else "building"
            truth[name] = {"group": group, "tilt": tilt, **frame}
        (folder / "roster.toml").write_text("\n".join(roster))
        (folder / "truth/truth.json").write_text(json.dumps(truth))
