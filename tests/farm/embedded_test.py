"""`eyebake bake` with no server."""

import json
import os
import pty
import signal
import subprocess
import unittest

from art import recolor, write_roster
from harness import EXAMPLES, FarmTest, descendants, digests, is_alive, named, until
from PIL import Image


class BakeTest(FarmTest):
    def bake(self, roster, *arguments, **options):
        return self.farm.json("bake", roster, "-o", self.out, *arguments, **options)

    def test_writes_the_default_outputs(self):
        result = self.bake(write_roster(self.art, ant={"poses": 2}))
        self.assertEqual(result["jobs"]["done"], 11)
        self.assertLessEqual(
            {
                "index.html",
                "ant/unit.json",
                "ant/eye/color.png",
                "ant/pose_001.vdb",
                "ant/pose_001.glb",
            },
            digests(self.out).keys(),
        )
        unit = json.loads((self.out / "ant/unit.json").read_text())
        self.assertAlmostEqual(unit["tilt"], 40, delta=2)
        width, height = unit["eye"]["frame"]
        with Image.open(self.out / "ant/eye/color.png") as sheet:
            self.assertEqual(sheet.size, (8 * width, 2 * height))

    def test_the_same_bake_again_runs_nothing_and_touches_nothing(self):
        roster = write_roster(self.art, ant={"poses": 2}, bee={})
        self.bake(roster)
        times = {path: path.stat().st_mtime_ns for path in self.out.rglob("*.*")}
        jobs = self.bake(roster)["jobs"]
        self.assertEqual((jobs["done"], jobs["cached"]), (20, 20))
        self.assertEqual(times, {path: path.stat().st_mtime_ns for path in times})

    def test_an_edit_reruns_its_pose_and_the_assembly(self):
        roster = write_roster(self.art, ant={"poses": 6}, bee={})
        self.bake(roster)
        before = digests(self.out)
        recolor(self.art / "ant.png", pose=5)
        jobs = self.bake(roster)["jobs"]
        self.assertEqual(jobs["done"] - jobs["cached"], 5)
        after = digests(self.out)
        changed = {
            path for path in after if "pose_" in path and after[path] != before[path]
        }
        self.assertEqual(changed, {"ant/pose_005.vdb", "ant/pose_005.glb"})
        self.assertEqual(after, self.farm.quiet_bake(roster))

    def test_an_edit_of_a_pose_that_calibrates_reruns_no_other_pose(self):
        roster = write_roster(self.art, ant={"poses": 6})
        self.bake(roster)
        recolor(self.art / "ant.png", pose=0)
        jobs = self.bake(roster)["jobs"]
        self.assertEqual(jobs["cached"], 20)

    def test_another_eye_tilt_or_output_reconstructs_nothing(self):
        def jobs_run(keys, outputs):
            roster = write_roster(self.art, ant={"poses": 2, "keys": keys})
            bake = self.bake(roster, "--outputs", outputs, "--data", self.farm.data)
            return bake["jobs"]["done"] - bake["jobs"]["cached"]

        query = "SELECT id, attempts FROM jobs WHERE kind = 'reconstruct' ORDER BY id"
        self.assertEqual(jobs_run("", "eye,glb"), 9)
        first = self.farm.sql(query)
        self.assertEqual(len(first), 2)
        # Each pose's frames and the assembly, and then each pose's export.
        self.assertEqual(jobs_run("eye_tilt = 20", "eye,glb"), 3)
        self.assertEqual(jobs_run("eye_tilt = 20", "eye,glb,vox"), 2)
        self.assertEqual(self.farm.sql(query), first)
        self.assertTrue((self.out / "ant/pose_001.vox").exists())

    def test_eye_scale_enlarges_the_frames_and_is_in_unit_json(self):
        def scale_and_area(keys):
            self.bake(write_roster(self.art, ant={"keys": keys}), "--outputs", "eye")
            unit = json.loads((self.out / "ant/unit.json").read_text())
            with Image.open(self.out / "ant/eye/color.png") as sheet:
                return unit["eye"]["scale"], sum(sheet.getchannel("A").tobytes())

        plain, large = scale_and_area(""), scale_and_area("eye_scale = 3")
        self.assertEqual((plain[0], large[0]), (1, 3))
        self.assertAlmostEqual(large[1] / plain[1], 9, delta=0.5)

    def test_a_narrower_bake_leaves_earlier_results_alone(self):
        roster = write_roster(self.art, ant={}, bee={})
        self.bake(roster)
        (self.out / "ant/pose_007.glb").write_text("the artist's own")
        before = digests(self.out)
        self.bake(roster, "--only", "ant", "--outputs", "vox")
        self.bake(roster, "--only", "bee", "--outputs", "report")
        after = digests(self.out)
        self.assertEqual(after.keys() - before.keys(), {"ant/pose_000.vox"})
        del before["index.html"]
        self.assertEqual({path: after[path] for path in before}, before)
        self.assertIn("pose_000.vox", (self.out / "index.html").read_text())

    def test_a_roster_of_many_parts_arrives_whole(self):
        names = [f"unit{i:02}" for i in range(12)]
        small = {"poses": 12, "radius": 5, "directions": 4, "keys": "tilt = 40"}
        roster = write_roster(self.art, **{name: small for name in names})
        result = self.bake(roster, "--outputs", "glb,vox,report")
        self.assertEqual(result["units"], names)
        files = digests(self.out)
        self.assertEqual(result["files"], len(files) - len(["index.html"]))
        report = (self.out / "index.html").read_text()
        for name in names:
            self.assertIn((self.out / name / "unit.json").read_text(), report)
            for model in (
                f"pose_{i:03}.{e}" for i in range(12) for e in ("glb", "vox")
            ):
                self.assertIn(f"{name}/{model}", files)

    def test_a_dropped_poses_files_are_removed(self):
        self.bake(write_roster(self.art, ant={"poses": 3}))
        self.bake(write_roster(self.art, ant={"poses": 3, "keys": "poses = [0, 1]"}))
        self.assertEqual(
            sorted(path.stem for path in self.out.glob("ant/*.vdb")),
            ["pose_000", "pose_001"],
        )

    def test_unit_json_describes_the_sheets_and_the_atlas_that_are_there(self):
        def eye(directions, outputs):
            keys = f"eye_directions = {directions}"
            self.bake(write_roster(self.art, ant={"keys": keys}), "--outputs", outputs)
            found = json.loads((self.out / "ant/unit.json").read_text())["eye"]
            return found["directions"], found["layers"]

        self.assertEqual(eye(4, "atlas"), (4, []))
        self.assertEqual(eye(8, "atlas"), (8, []))
        self.assertEqual(eye(8, "report"), (8, ["color"]))
        self.assertIn("depth", eye(8, "eye")[1])
        self.assertEqual(eye(4, "report"), (4, ["color"]))

    def test_a_unit_too_large_for_the_machine_leaves_the_others_baked(self):
        large = {"radius": 200, "keys": "voxel = 0.25"}
        roster = write_roster(self.art, ant={}, whale=large)
        env = {"SLURM_MEM_PER_NODE": "200"}
        bake = self.farm.eyebake("bake", roster, "-o", self.out, env=env, code=1)
        self.assertRegex(bake.stderr, "whale .* needs .* has 104 MiB")
        self.assertTrue((self.out / "ant/unit.json").exists())

    def test_an_out_that_cannot_be_written_is_bad_input(self):
        roster = write_roster(self.art, ant={})
        self.farm.eyebake("bake", roster, "-o", "", code=2)
        (self.out / "ant/pose_000.vdb").mkdir(parents=True)
        errors = self.farm.eyebake("bake", roster, "-o", self.out, code=2).stderr
        self.assertIn("pose_000.vdb", errors)

    def test_a_mistyped_command_gets_a_suggestion(self):
        self.assertRegex(self.farm.eyebake("fetsh", code=2).stderr, "fetsh.*fetch")
        self.assertIn("Usage", self.farm.eyebake(code=2).stderr)

    def test_a_turret_bakes_the_same_without_its_hull(self):
        roster = EXAMPLES / "roster.toml"
        alone = self.farm.quiet_bake(
            roster, "--only", "tank_turret", "--outputs", "eye"
        )
        both = self.farm.quiet_bake(roster, "--only", "tank", "--outputs", "eye")
        self.assertEqual(
            alone, {k: v for k, v in both.items() if k.startswith("tank_turret/")}
        )

    def test_every_vector_unit_and_core_count_gives_the_same_bytes(self):
        arguments = (
            EXAMPLES / "roster.toml",
            "--only",
            "flyer",
            "--outputs",
            "eye,vdb,glb,vox,atlas",
        )
        expected = self.farm.quiet_bake(*arguments)
        cores = os.sched_getaffinity(0)
        self.addCleanup(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, {min(cores)})
        self.farm.env["GLIBC_TUNABLES"] = "glibc.cpu.hwcaps=-AVX2,-FMA"
        self.assertEqual(self.farm.quiet_bake(*arguments), expected)

    def test_a_bad_roster_lists_every_fault_and_starts_nothing(self):
        roster = write_roster(self.art, ant={"keys": "mirorr = true"}, bee={})
        (self.art / "bee.png").unlink()
        errors = self.farm.eyebake("bake", roster, "-o", self.out, code=2).stderr
        self.assertIn("mirror", errors)
        self.assertIn("bee.png", errors)
        self.assertFalse(self.out.exists())
        self.assertFalse((self.farm.dir / "cache/eyebake/jobs.sqlite").exists())

    def test_names_that_a_file_system_may_take_for_one_are_refused(self):
        for other in ("\u00c9", "e\u0301"):
            roster = write_roster(self.art, **{"\u00e9": {}, other: {}})
            self.assertIn(
                "rename one", self.farm.eyebake("check", roster, code=2).stderr
            )

    def test_a_missing_files_path_cannot_steer_the_terminal(self):
        roster = write_roster(self.art, ant={"keys": r'team = "\u001b[2J.png"'})
        for command in (
            ["check", roster],
            ["check", "\x1b[2J"],
            ["init", "\x1b[2J"],
            ["pin", roster, "\x1b[2J"],
            ["rank", "\x1b[2J", "--at", 0],
        ):
            said = self.farm.eyebake(*command, code=2).stderr
            self.assertIn("[2J", said)
            self.assertNotIn("\x1b", said)

    def test_a_data_folder_may_have_any_name(self):
        data = self.farm.dir / ("-d\u00e9j\u00e0 #vu? " * 12)
        self.bake(write_roster(self.art, ant={}), "--data", data)
        self.assertTrue((data / "jobs.sqlite").exists())

    def test_damaged_results_and_art_are_made_again(self):
        roster = write_roster(self.art, ant={"poses": 2})
        self.bake(roster)
        expected = digests(self.out)
        for blob in (self.farm.dir / "cache/eyebake/blobs").glob("?" * 64):
            damaged = bytearray(blob.read_bytes() or b"x")
            damaged[len(damaged) // 2] ^= 1
            blob.write_bytes(damaged)
        self.out = self.farm.dir / "again"
        self.bake(roster)
        self.assertEqual(digests(self.out), expected)

    def test_a_cache_that_a_power_cut_left_unwritten_is_made_again(self):
        roster = write_roster(self.art, ant={"poses": 30}, bee={"poses": 2, "seed": 1})
        self.bake(roster)
        expected = digests(self.out)
        blobs = sorted((self.farm.dir / "cache/eyebake/blobs").glob("?" * 64))
        for blob in blobs[0::3]:
            blob.unlink()
        for blob in blobs[1::3]:
            blob.write_bytes(b"")
        self.out = self.farm.dir / "again"
        self.bake(roster)
        self.assertEqual(digests(self.out), expected)

    def test_a_terminal_gets_a_bar_with_the_time_left(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        roster = write_roster(self.art, ant={"poses": 20})
        env = {"TERM": "xterm", "NO_COLOR": "1"}
        self.farm.start(
            "eyebake", "bake", roster, "-o", self.out, stderr=theirs, env=env
        )
        os.close(theirs)
        shown = b""
        while b" left" not in shown:
            shown += os.read(ours, 4096)
        self.assertRegex(shown, rb"\[#*\.+\] \d+ of 83 jobs")
        self.assertNotIn(b"\033[32m", shown)


class LifetimeTest(FarmTest):
    def start_long_bake(self, *arguments, **options):
        self.roster = write_roster(self.art, ant={"poses": 30, "radius": 40})
        bake = self.farm.start(
            "eyebake", "bake", self.roster, "-o", self.out, *arguments, **options
        )
        until(lambda: named(descendants(bake.pid), "eyebake-job"), pause=0.002)
        return bake

    def test_no_process_is_left_however_it_ends(self):
        for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL, None):
            bake = self.start_long_bake()
            family = descendants(bake.pid)
            if ending:
                bake.send_signal(ending)
            self.assertEqual(bake.wait(), -ending if ending else 0)
            until(lambda: not any(map(is_alive, family)))

    def test_it_exits_once_it_has_its_result(self):
        # The sheets are large enough to fill the socket between the processes.
        roster = write_roster(self.art, ant={"poses": 4, "radius": 40})
        for out in ("one", "two", "three"):
            bake = self.farm.start("eyebake", "bake", roster, "-o", out)
            bake.stdout.readline()
            self.assertEqual(bake.wait(timeout=5), 0)

    def test_a_second_bake_waits_its_turn(self):
        first = self.start_long_bake()
        first.send_signal(signal.SIGSTOP)
        second = self.farm.start(
            "eyebake", "bake", self.roster, "-o", "second", stderr=subprocess.PIPE
        )
        self.assertIn("waiting", second.stderr.readline())
        first.send_signal(signal.SIGCONT)
        self.assertEqual((first.wait(), second.wait()), (0, 0))

    def test_watching_rebakes_a_save_and_outlives_a_bad_one(self):
        roster = write_roster(self.art, ant={"poses": 2})
        watch = self.farm.start(
            "eyebake", "bake", roster, "-o", self.out, "--watch", "--json"
        )
        self.assertEqual(json.loads(watch.stdout.readline())["state"], "done")
        sheet = self.art / "ant.png"
        whole = sheet.read_bytes()
        sheet.write_bytes(whole[:100])
        until(lambda: "cut short" in self.farm.log.read_text())
        (self.art / "draft.png").write_bytes(whole)
        recolor(self.art / "draft.png", pose=1)
        (self.art / "draft.png").replace(sheet)
        self.assertEqual(json.loads(watch.stdout.readline())["state"], "done")
        self.assertEqual(digests(self.out), self.farm.quiet_bake(roster))

    def test_watching_brings_the_sheet_first_and_keeps_the_models_meanwhile(self):
        roster = write_roster(self.art, ant={"poses": 2}, bee={})
        watch = self.farm.start(
            "eyebake", "bake", roster, "-o", self.out, "--watch", "--json"
        )
        watch.stdout.readline()
        sheet, model = self.out / "ant/eye/color.png", self.out / "ant/pose_001.glb"
        before = model.stat().st_ino
        recolor(self.art / "ant.png", pose=1)
        # A model that is gone for a moment makes stat() raise.
        until(lambda: model.stat().st_ino != before, pause=0.001)
        self.assertEqual(json.loads(watch.stdout.readline())["notes"], [])
        self.assertLess(sheet.stat().st_mtime_ns, model.stat().st_mtime_ns)
        self.assertEqual(digests(self.out), self.farm.quiet_bake(roster))


if __name__ == "__main__":
    unittest.main()
