"""Runs our programs and the references, and prints what they cost."""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path

from harness import BIN, EXAMPLES

SAMPLES = (
    Path(os.environ["EYEBAKE_SAMPLES"]) if "EYEBAKE_SAMPLES" in os.environ else None
)
ROSTER = SAMPLES / "corpus/roster.toml" if SAMPLES else EXAMPLES / "roster.toml"
MIB = 1 << 20
ROUNDS = 5


@dataclass
class Cost:
    wall: float
    # Of the process and all that it waited for.
    cpu: float
    output: str
    # The part of `cpu` that is the kernel's.
    system: float


def confine(cores):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])


def run(*command, cores=2):
    env = {k: v for k, v in os.environ.items() if k != "EYEBAKE_SERVER"}
    start, before = time.perf_counter(), os.times()
    result = subprocess.run(
        command,
        capture_output=True,
        text=True,
        preexec_fn=lambda: confine(cores),
        env=env,
    )
    wall, after = time.perf_counter() - start, os.times()
    assert result.returncode == 0, result.stderr
    user = after.children_user - before.children_user
    system = after.children_system - before.children_system
    return Cost(wall, user + system, result.stdout, system)


def bake(roster, folder, *flags, **options):
    """An embedded bake whose state and output lie in `folder`."""
    places = ("-o", Path(folder, "out"), "--data", Path(folder, "data"))
    return run(BIN / "eyebake", "bake", roster, *places, *flags, **options)


def cold_bake(roster, *flags, **options):
    with tempfile.TemporaryDirectory() as folder:
        return bake(roster, folder, *flags, **options)


def benchmark(program, name):
    """Google Benchmark's result for one benchmark, run in a process of its own."""
    flags = (f"--benchmark_filter=^{name}(/|$)", "--benchmark_format=json")
    output = run(BIN.parent / "test-bin" / program, *flags).output
    return json.loads(output)["benchmarks"][0]


def seconds(result, clock="cpu_time"):
    return (
        result[clock] / {"ns": 1e9, "us": 1e6, "ms": 1e3, "s": 1}[result["time_unit"]]
    )


def tool(name, *arguments):
    return run(sys.executable, "-B", SAMPLES / "tools" / name, *arguments)


def stated_seconds(cost):
    return float(re.search(r"([\d.]+) CPU s", cost.output)[1])


def baseline(*units):
    with tempfile.TemporaryDirectory() as out:
        return tool("baseline.py", SAMPLES / "corpus", out, *units)


def baseline_carve_seconds(name):
    sys.path.append(str(SAMPLES / "tools"))
    import baseline as method

    corpus = SAMPLES / "corpus"
    truth = json.loads((corpus / "truth/truth.json").read_text())[name]
    units = tomllib.loads(ROSTER.read_text())["unit"]
    [unit] = [unit for unit in units if unit["name"] == name]
    views = method.load_poses(corpus, unit, truth)[0]
    start = time.process_time()
    method.carve(method.distinct(views), *method.tight_box(views, truth["tilt"]), 1)
    return time.process_time() - start


def medians(one_round, count=ROUNDS):
    """The median of each figure that `one_round` returns by name.

    A shared machine's speed changes by half within seconds, so work and
    reference take turns."""
    rounds = [one_round() for _ in range(count)]
    return {name: statistics.median(r[name] for r in rounds) for name in rounds[0]}


def show(what, value, unit="", reference=None, against=""):
    line = f"  {what:44}{value:10.4g} {unit:6}"
    if reference is not None:
        line += f"{against:>24}{reference:9.4g}   ratio {reference / value:.3g}"
    print(line.rstrip(), flush=True)
