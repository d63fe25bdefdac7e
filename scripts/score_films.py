#!/usr/bin/python3
"""Scores both directors' cameras, and prints tables in Markdown.

SAMPLES holds tools/score_camera.py and the logs in samples/battles/. The exit
status is 1 if the planned director misses a bar.
"""

import argparse
import importlib.util
import itertools
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from film_screen import Land, Screen, hilly_land

Score = dict[str, float]
Scorer = Callable[[Path, Path], Score]

BUILD = Path(__file__).resolve().parent.parent / "build"
GENERATED_UNITS = 400
GENERATED_SECONDS = 45


@dataclass(frozen=True)
class Bar:
    """A limit that every single film must keep."""

    title: str
    key: str
    worst: Callable[[Sequence[float]], float]
    holds: Callable[[float], bool]
    style: str


BARS = [
    Bar("Median pitch, under 30°", "pitch", max, lambda v: v < 30, "{:.1f}°"),
    Bar(
        "Time of one kind of shot, under half", "kind", max, lambda v: v < 0.5, "{:.0%}"
    ),
    Bar("Fast frames, under 1%", "fast", max, lambda v: v < 0.01, "{:.2%}"),
    Bar(
        "Frames without a subject, under 1%",
        "no_subject",
        max,
        lambda v: v < 0.01,
        "{:.2%}",
    ),
    Bar("Subject seen, 95%", "subject_seen", min, lambda v: v >= 0.95, "{:.1%}"),
    Bar(
        "Frames inside a unit or the ground, none",
        "inside",
        max,
        lambda v: v == 0,
        "{:.0f}",
    ),
    Bar("Shortest shot, 1.5 s", "shortest", min, lambda v: v >= 1.5, "{:.2f} s"),
    Bar("Longest shot, 8 s", "longest", max, lambda v: v <= 8, "{:.2f} s"),
    Bar(
        "Median size of the subject, 15%",
        "subject_size",
        min,
        lambda v: v >= 0.15,
        "{:.0%}",
    ),
]


def load_scorer(samples: Path) -> Scorer:
    path = samples / "tools" / "score_camera.py"
    spec = importlib.util.spec_from_file_location("score_camera", path)
    if spec is None or spec.loader is None or not path.is_file():
        sys.exit(f"{path}: no such file")
    module = importlib.util.module_from_spec(spec)
    sys.dont_write_bytecode = True
    spec.loader.exec_module(module)
    scorer: Scorer = module.score
    return scorer


def commonest_kind(camera: Path) -> float:
    """The share of the film's time that its commonest kind of shot takes."""
    milliseconds: Counter[str] = Counter()
    for shot in json.loads(camera.read_text())["shots"]:
        milliseconds[shot["kind"]] += round(1000 * (shot["end"] - shot["start"]))
    return max(milliseconds.values()) / milliseconds.total()


def direct(eyebake: Path, battle: Path, folder: Path, *options: object) -> Path:
    """Gives the camera's file, which the next call replaces."""
    command = [
        eyebake,
        "reel",
        battle,
        "-o",
        folder / "film",
        "--camera-only",
        *options,
    ]
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return folder / "film" / "camera.json"


def film(
    eyebake: Path, scorer: Scorer, battle: Path, director: str, seed: int
) -> Score:
    with tempfile.TemporaryDirectory() as out:
        camera = direct(
            eyebake, battle, Path(out), "--director", director, "--seed", seed
        )
        return scorer(battle, camera) | {"kind": commonest_kind(camera)}


def print_table(rows: Sequence[Sequence[str]]) -> None:
    for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]:
        print("|", " | ".join(row), "|")
    print()


def report_hills(
    eyebake: Path, games: Sequence[Path], seeds: int, folder: Path
) -> bool:
    """Says whether the planned director met every bar."""
    rows = [
        [
            "On hills, with buildings",
            "Deaths seen, 90%",
            "Subject seen, 98% (worst film)",
            "Frames inside anything, none",
        ]
    ]
    met = True
    for director in ("planned", "classic"):
        seen = deaths = inside = 0
        subject = 1.0
        for seed, game in itertools.product(range(1, seeds + 1), games):
            land = hilly_land(game, seed)
            options = "--scene", land.write_scene(folder), "--director", director
            screen = Screen(
                game, direct(eyebake, game, folder, *options, "--seed", seed), land
            )
            shown, died = screen.deaths()
            seen, deaths = seen + shown, deaths + died
            inside += screen.frames_inside()
            subject = min(subject, screen.subject_seen())
        rows.append([director, f"{seen / deaths:.1%}", f"{subject:.1%}", str(inside)])
        met &= inside == 0
        met &= director == "classic" or (seen >= 0.9 * deaths and subject >= 0.98)
    print_table(rows)
    return met


def report_trailers(
    eyebake: Path, games: Sequence[Path], seeds: int, folder: Path
) -> None:
    """A trailer shows no death twice, so a short game limits what it can gain."""

    def rate(game: Path, *options: object) -> tuple[float, float]:
        """Deaths seen a second, and the most that there could be."""
        rates = []
        for seed in range(1, seeds + 1):
            camera = direct(eyebake, game, folder, *options, "--seed", seed)
            screen = Screen(game, camera, Land())
            rates.append([count / screen.seconds() for count in screen.deaths()])
        return fmean(seen for seen, _ in rates), rates[0][1]

    rows = [
        [
            "Deaths a second",
            "Whole film",
            "30 s trailer, times that",
            "If it showed every death",
            "15 s trailer, times that",
        ]
    ]
    for game in games:
        whole, _ = rate(game)
        long, most = rate(game, "--length", 30)
        short, _ = rate(game, "--length", 15)
        rows.append(
            [
                game.stem,
                f"{whole:.2f}",
                *(f"{r / whole:.2f}" for r in (long, most, short)),
            ]
        )
    print_table(rows)


def generate(generator: Path, seed: int, folder: Path) -> Path:
    battle = folder / f"generated_{seed}.csv"
    command = [str(generator), str(GENERATED_UNITS), str(GENERATED_SECONDS), str(seed)]
    battle.write_bytes(subprocess.run(command, check=True, capture_output=True).stdout)
    return battle


def deaths_seen(scores: Sequence[Score]) -> float:
    return sum(s["deaths_seen"] for s in scores) / sum(s["deaths"] for s in scores)


def report(columns: dict[tuple[str, str], list[Score]]) -> bool:
    """Prints the table, and says whether the planned director met every bar."""
    seen = {column: deaths_seen(scores) for column, scores in columns.items()}
    met = seen["games", "planned"] >= 0.8
    met &= seen["generated", "planned"] >= 0.55
    rows = [
        ["Measure and bar (worst film)", *(", ".join(column) for column in columns)],
        ["Deaths seen in all: 80% in the games, 55% in the generated"]
        + [f"{share:.1%}" for share in seen.values()],
    ]
    for bar in BARS:
        worst = {
            c: bar.worst([s[bar.key] for s in scores]) for c, scores in columns.items()
        }
        met &= all(
            bar.holds(v) for (_, director), v in worst.items() if director == "planned"
        )
        rows.append([bar.title, *map(bar.style.format, worst.values())])
    print_table(rows)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, metavar="SAMPLES")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--eyebake", type=Path, default=BUILD / "bin" / "eyebake")
    parser.add_argument(
        "--generator", type=Path, default=BUILD / "test-bin" / "generate-battle"
    )
    args = parser.parse_args()

    scorer = load_scorer(args.samples)
    games = sorted((args.samples / "samples" / "battles").glob("*.csv"))
    columns: dict[tuple[str, str], list[Score]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(1, args.seeds + 1):
            sets = {
                "games": games,
                "generated": [generate(args.generator, seed, Path(folder))],
            }
            for name, battles in sets.items():
                for director in ("planned", "classic"):
                    scores = columns.setdefault((name, director), [])
                    scores += [
                        film(args.eyebake, scorer, b, director, seed) for b in battles
                    ]
        met = report(columns)
        met &= report_hills(args.eyebake, games, args.seeds, Path(folder))
        report_trailers(args.eyebake, games, args.seeds, Path(folder))
    print("The planned director", "meets every bar." if met else "MISSES a bar.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
