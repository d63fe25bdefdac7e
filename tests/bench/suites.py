"""The suites of `./dev bench`. Each one's docstring is its heading."""

import re
import shutil
import tempfile
import time
import tomllib
from contextlib import closing
from pathlib import Path

import measure
import numpy as np
from art import write_roster
from harness import BIN, Workspace, descendants, named, proc, until
from measure import MIB, ROSTER, SAMPLES, bake, benchmark, cold_bake, seconds, show
from PIL import Image


def engine_round():
    carve, shape, pose = (
        benchmark("engine_bench", name) for name in ("Carve", "Shape", "Pose")
    )
    figures = {
        "carve": seconds(carve),
        "shape": seconds(shape),
        "pose": seconds(pose),
        "peak": pose["peak_bytes"] / MIB,
    }
    if SAMPLES:
        figures["old_pose"] = measure.stated_seconds(measure.baseline("tank"))
        figures["old_carve"] = measure.baseline_carve_seconds("tank")
        figures["peer"] = measure.stated_seconds(
            measure.tool("peer_open3d.py", ROSTER.parent, "tank")
        )
    return figures


def engine():
    """The tank's pose, in process"""
    got = measure.medians(engine_round)
    show("carve", got["carve"], "CPU s", got.get("old_carve"), "the baseline")
    show("carve", got["carve"], "CPU s", got.get("peer"), "Open3D")
    show("finished shape", got["shape"], "CPU s", got.get("peer"), "Open3D")
    show("pose to frames", got["pose"], "CPU s", got.get("old_pose"), "the baseline")
    two = benchmark("engine_bench", "PoseTwoThreads")
    show("two threads", two["two_threads"], "s", two["one_thread"], "one")
    show("  a pose on each thread", two["two_poses"] / 2, "s", two["one_thread"], "one")
    half = benchmark("engine_bench", "PoseHalfVoxel")
    prior = benchmark("engine_bench", "Prior")
    show(
        "the prior's multiply-adds",
        prior["prior"] / 1e9,
        "G/s",
        prior["loop"] / 1e9,
        "a plain loop",
    )
    show("peak", got["peak"], "MiB", half["peak_bytes"] / MIB, "voxel = 0.5")


def edit_last_pose(roster, name=None):
    """Darkens the last pose of a unit, by default the roster's first."""
    units = tomllib.loads(roster.read_text())["unit"]
    unit = next(unit for unit in units if name in (None, unit["name"]))
    sheet = roster.parent / unit["color"]
    pixels = np.array(Image.open(sheet).convert("RGBA"))
    pixels[-unit["frame"][1] :, :, 0] //= 2
    Image.fromarray(pixels).save(draft := sheet.with_name("draft.png"))
    draft.replace(sheet)


def stages():
    with closing(Workspace()) as farm:
        farm.start_server()
        farm.start_worker("--jobs", 1, preexec_fn=lambda: measure.confine(1))
        farm.eyebake("bake", ROSTER, "-o", "out")
        pattern = r'^eyebake_stage_seconds_total\{stage="(\w+)"\} (\S+)'
        totals = re.findall(pattern, farm.get("/metrics")[1].decode(), re.MULTILINE)
        for stage, total in sorted(totals, key=lambda entry: -float(entry[1])):
            show(f"  stage: {stage}", float(total), "s")
        jobs = [j for j in farm.jobs(1) if j["label"].startswith("tank pose 0 ")]
        peak = max(job["peak_bytes"] for job in jobs)
        show("peak of the tank's largest pose job", peak / MIB, "MiB")


def roster_round():
    figures = {"baseline": measure.baseline().cpu} if SAMPLES else {}
    figures["eye"] = cold_bake(ROSTER, "--outputs", "eye").cpu
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(ROSTER.parent, Path(folder, "art")) / ROSTER.name
        cold = bake(copy, folder)
        figures.update(default=cold.cpu, cold=cold.wall, again=bake(copy, folder).wall)
        edit_last_pose(copy)
        figures["edited"] = bake(copy, folder).wall
    figures["one_core"] = cold_bake(ROSTER, cores=1).wall
    return figures


def roster():
    """A whole roster: all processes, calibration and files"""
    got = measure.medians(roster_round)
    old = got.get("baseline")
    show("cold, --outputs eye", got["eye"], "CPU s", old, "the baseline")
    show("cold, default outputs", got["default"], "CPU s", old, "the baseline")
    show("again, unchanged", got["again"], "s", got["cold"], "cold")
    show("again, one pose edited", got["edited"], "s", got["cold"], "cold")
    show("two cores", got["cold"], "s", got["one_core"], "one")
    stages()


def starcraft_roster(folder):
    """The fourteen units of the method's write-up, from the classic art."""
    ids = (0, 2, 5, 7, 32, 34, 37, 38, 41, 42, 64, 65, 66, 103)
    text = f'[defaults]\nstarcraft = "{SAMPLES}/samples/starcraft/game"\n'
    text += "".join(f'[[unit]]\nname = "unit{i}"\nunit_id = {i}\n' for i in ids)
    Path(folder, "starcraft.toml").write_text(text)
    return Path(folder, "starcraft.toml")


def starcraft():
    """Fourteen units of StarCraft, which make many small jobs"""
    if not SAMPLES:
        return
    with tempfile.TemporaryDirectory() as folder:
        cost = cold_bake(starcraft_roster(folder))
    show("the kernel's part", cost.system, "CPU s", cost.cpu, "the whole")


def watch():
    """From saving one frame to its new sheet, under --watch"""
    with closing(Workspace()) as farm:
        roster = shutil.copytree(ROSTER.parent, farm.dir / "art") / ROSTER.name
        client = farm.start("eyebake", "bake", roster, "-o", "out", "--watch", "--json")
        client.stdout.readline()

        def one_round():
            sheet = farm.dir / "out/tank/eye/color.png"
            before = sheet.stat().st_mtime_ns
            edit_last_pose(roster, "tank")
            start = time.perf_counter()
            until(lambda: sheet.stat().st_mtime_ns != before, pause=0.002)
            figures = {"sheet": time.perf_counter() - start}
            client.stdout.readline()
            figures["all"] = time.perf_counter() - start
            pose = benchmark("engine_bench", "PoseOnTwoCores")
            return {**figures, "pose": seconds(pose, "real_time")}

        got = measure.medians(one_round)
    show("the tank's sheet", got["sheet"], "s", got["pose"], "its pose in process")
    show("all of its outputs", got["all"], "s", got["pose"], "its pose in process")


def status_mib(pid, key):
    found = re.search(rf"{key}:\s*(\d+)", proc(pid, "status"))
    return int(found[1]) / 1024 if found else 0


def long_bake(poses):
    """The time, and the client's peak, for units of 24 poses."""
    with closing(Workspace()) as farm:
        units = {f"unit{i}": {"poses": 24} for i in range(poses // 24)}
        roster = write_roster(farm.dir / "art", **units)
        start, peak = time.perf_counter(), 0
        client = farm.start("eyebake", "bake", roster, "-o", "out")
        while client.poll() is None:
            peak = max(peak, status_mib(client.pid, "VmHWM"))
            time.sleep(0.02)
        assert client.returncode == 0, farm.log.read_text()
        return time.perf_counter() - start, peak


def scale():
    """A long roster"""
    (short, short_peak), (long, long_peak) = long_bake(240), long_bake(2400)
    show("240 poses", short, "s", long, "2,400")
    show("the client's peak", short_peak, "MiB", long_peak, "2,400")
    usual = {"poses": 4, "radius": 38, "directions": 16}
    rosters = {
        "usual": [usual] * 2,
        "poses": [{**usual, "poses": 40}] * 2,
        "units": [usual] * 20,
        "pixels": [{**usual, "radius": 120}] * 2,
    }
    cpu = {}
    for name, units in rosters.items():
        with tempfile.TemporaryDirectory() as folder:
            roster = write_roster(
                Path(folder), **{f"unit{i}": unit for i, unit in enumerate(units)}
            )
            cpu[name] = measure.medians(lambda: {"cpu": cold_bake(roster).cpu}, 3)[
                "cpu"
            ]
    for name in "poses", "units", "pixels":
        show("8 poses", cpu["usual"], "CPU s", cpu[name], f"ten times the {name}")
    with tempfile.TemporaryDirectory() as folder:
        unit = {"poses": 12, "radius": 40, "directions": 16}
        roster = write_roster(Path(folder), **{f"unit{i}": unit for i in range(16)})
        walls = measure.medians(
            lambda: {cores: cold_bake(roster, cores=cores).wall for cores in (1, 2)}
        )
    show("192 larger poses on two cores", walls[2], "s", walls[1], "one")


def memory():
    """Small and huge poses on a new farm, whose worker has 1 GiB"""
    with closing(Workspace()) as farm:
        huge = {"radius": 200, "directions": 16}
        ellipsoids = write_roster(
            farm.dir / "art",
            tiny={"poses": 8},
            small={"poses": 8, "radius": 40, "directions": 32},
            huge={**huge, "poses": 3},
            fine={**huge, "poses": 3, "keys": "voxel = 0.5"},
        )
        farm.start_server()
        batches = [farm.submit(ellipsoids), farm.submit(ROSTER, "--owner", "other")]
        worker = farm.start_worker("--memory", "1G", "--jobs", 4)
        most = 0
        while farm.sql("SELECT 1 FROM batches WHERE finished_ms IS NULL"):
            below = descendants(worker.pid)
            children = named(below, "eyebake-job") + named(below, "eyebake-idle")
            most = max(most, sum(status_mib(pid, "VmRSS") for pid in children))
            time.sleep(0.01)
        jobs = [job for batch in batches for job in farm.jobs(batch)]
        errors = [abs(job["predicted_bytes"] / job["peak_bytes"] - 1) for job in jobs]
        show("jobs", len(jobs))
        show(
            "the largest job's peak",
            max(job["peak_bytes"] for job in jobs) / MIB,
            "MiB",
        )
        show("the most that jobs held together", most, "MiB")
        show(
            "reserved at the end",
            farm.json("workers")["workers"][0]["reserved_bytes"],
            "bytes",
        )
        show("retries", farm.metric("eyebake_job_retries_total"))
        show(
            "predicted within 25% of the peak",
            100 * np.mean(np.less_equal(errors, 0.25)),
            "%",
        )


def enlarged(folder, name, cell, directions):
    """The first unit that has depth, with cells of this size, as a roster's part."""
    unit = next(u for u in tomllib.loads(ROSTER.read_text())["unit"] if "depth" in u)
    (width, height), step = unit["frame"], (unit["directions"] - 1) // max(
        directions - 1, 1
    )
    text = (
        f'[[unit]]\nname = "{name}"\nframe = {list(cell)}\ndirections = {directions}\n'
    )
    for layer in ("color", "depth", "normal")[: 3 if "normal" in unit else 2]:
        source = Image.open(ROSTER.parent / unit[layer])
        sheet = Image.new(source.mode, (cell[0] * directions, cell[1]))
        for i in range(directions):
            frame = source.crop((i * step * width, 0, (i * step + 1) * width, height))
            sheet.paste(frame.resize(cell, Image.NEAREST), (i * cell[0], 0))
        sheet.save(Path(folder, f"{name}_{layer}.png"))
        text += f'{layer} = "{name}_{layer}.png"\n'
    return text + ("mirror = true\n" if directions > 1 and unit.get("mirror") else "")


def estimates():
    """Predicted memory, on a new farm and art that the estimates were not fitted to"""
    with closing(Workspace()) as farm:
        large = farm.dir / "large.toml"
        large.write_text(
            enlarged(farm.dir, "large", (928, 1088), 9)
            + enlarged(farm.dir, "vast", (1740, 2040), 1)
        )
        rosters = {"frames of up to 1,740 x 2,040": large}
        if SAMPLES:
            hard = shutil.copytree(SAMPLES / "samples/hard", farm.dir / "hard")
            rosters["other games' sprites"] = hard / "roster.toml"
            farm.eyebake("init", hard, "-o", hard / "roster.toml")
        farm.start_server()
        farm.start_worker()
        for what, roster in rosters.items():
            farm.eyebake("watch", batch := farm.submit(roster))
            jobs = [job for job in farm.jobs(batch) if job["peak_bytes"] > 0]
            ratios = np.array(
                [job["predicted_bytes"] / job["peak_bytes"] for job in jobs]
            )
            show(what, len(jobs), "jobs")
            show(
                "  predicted within 25% of the peak",
                100 * np.mean(abs(ratios - 1) <= 0.25),
                "%",
            )
            show(
                "  the most that a peak passed its prediction",
                1 / ratios.min(),
                "times",
            )
        show("retries", farm.metric("eyebake_job_retries_total"))


def farm():
    """The server, under 200 simulated workers"""
    small = benchmark("farm_bench", "Work/TenThousand")
    large = benchmark("farm_bench", "Work/HundredThousand")
    paced = benchmark("farm_bench", "Work/FiveHundredASecond")
    idle = benchmark("farm_bench", "IdleStart")
    cost = "server_cpu_ms_per_job"
    show("100,000 jobs claimed and finished", large["jobs_per_second"], "per s")
    show("the server's peak", large["server_mib"], "MiB")
    show("its CPU per job of 10,000", small[cost], "ms", large[cost], "of 100,000")
    show("claim p99 at 500 a second", paced["claim_p99_ms"], "ms")
    show("from submit to lease when idle, median", idle["median_ms"], "ms")
    show("from submit to lease when idle, worst of 50", idle["worst_ms"], "ms")


def film():
    """Directing and rendering, on one core"""
    print(measure.run(BIN.parent / "test-bin/film_bench", cores=1).output)
