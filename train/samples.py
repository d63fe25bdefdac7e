"""Chooses the models to learn from and to test on, and has them drawn."""

import csv
import json
import os
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

# Packs share bodies and parts, so every other author's models are held out.
TRAINING_AUTHORS = ("Quaternius", "Kenney")
# How often each class is drawn. "own" is a vehicle of our own making.
SHARES = {
    "humanoid": 35,
    "creature": 20,
    "vehicle": 15,
    "own": 7,
    "aircraft": 11,
    "ship": 4,
    "turret": 4,
    "building": 4,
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


def order(task: str, out: Path, model: Model, seed: int) -> str:
    paths = " ".join(json.dumps(str(p), ensure_ascii=False) for p in (out, model.path))
    return f"{task} {paths} {model.kind} {model.sideways:d} {seed}\n"


def run(program: Path, orders: list[str]) -> str:
    return subprocess.check_output([program], input="".join(orders), text=True)


def draw_samples(
    program: Path, models: list[Model], count: int, folder: Path
) -> list[Path]:
    """Those that are in the folder already are kept."""
    classes = {kind: [m for m in models if m.kind == kind] for kind in SHARES}
    classes["own"] = [Model("-", "vehicle")]
    shares = [SHARES[kind] if classes[kind] else 0 for kind in SHARES]
    paths = [folder / f"{seed}.bin" for seed in range(count)]
    orders = []
    for seed, path in enumerate(paths):
        chance = random.Random(seed)
        model = chance.choice(classes[chance.choices(list(SHARES), shares)[0]])
        if not path.exists():
            orders.append(order("sample", path, model, seed))
    cores = len(os.sched_getaffinity(0))
    with ThreadPoolExecutor(cores) as pool:
        list(pool.map(lambda i: run(program, orders[i::cores]), range(cores)))
    return [path for path in paths if path.stat().st_size > 0]


def draw_test_set(program: Path, models: list[Model], folder: Path) -> None:
    """A roster and true pictures, laid out as the samples' classic/ is."""
    roster, truth = [], {}
    (folder / "truth").mkdir(parents=True, exist_ok=True)
    for seed, model in enumerate(m for m in models if m.kind != "building"):
        name = Path(model.path).stem
        facts = run(program, [order("sheets", folder / name, model, seed)])
        side, tilt, directions, first, floats = map(int, facts.split())
        (folder / f"{name}.truth.png").rename(folder / "truth" / f"{name}.png")
        roster += [
            "[[unit]]",
            f'name = "{name}"',
            f'color = "{name}.png"',
            f'kind = "{"flyer" if floats else "ground"}"',
            f"frame = [{side}, {side}]",
            f"directions = {directions}",
            f"first = {first}",
            f"mirror = {json.dumps(directions % 2 == 1)}",
            "eye_directions = 12\n",
        ]
        frame = {"frame": [4 * side] * 2, "zoom": 4, "directions": 12}
        truth[name] = {"group": "held out", "tilt": tilt, **frame}
    (folder / "roster.toml").write_text("\n".join(roster))
    (folder / "truth/truth.json").write_text(json.dumps(truth))
