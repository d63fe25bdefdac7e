"""What a bake, a fetch or a film does to an OUT that is in use."""

import fcntl
import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

import numpy as np
from art import recolor, write_roster, write_unit
from harness import FarmTest, digests, disk_fault, limit_files
from PIL import Image

FORMAT_1 = Path(__file__).parent / "formats/v1"


class OutTest(FarmTest):
    def bake(self, roster, *arguments, **options):
        return self.farm.eyebake("bake", roster, "-o", self.out, *arguments, **options)

    def unit(self, name="ant"):
        return json.loads((self.out / name / "unit.json").read_text())

    def reported(self):
        page = (self.out / "index.html").read_text()
        found = re.findall(r'json" class="unit">(.*?)</script>', page, re.DOTALL)
        return {unit["name"]: unit for unit in map(json.loads, found)}

    def files(self, folder):
        return digests(self.out / folder)


class OwnershipTest(OutTest):
    def test_a_painted_sheet_holds_its_unit_back_until_forced(self):
        roster = write_roster(self.art, ant={}, bee={})
        self.bake(roster)
        recolor(self.out / "ant/eye/color.png")
        painted = self.files("ant")
        for name in ("ant", "bee"):
            recolor(self.art / f"{name}.png")
        expected = self.farm.quiet_bake(roster)
        said = self.bake(roster, code=1).stderr
        self.assertRegex(said, "ant/eye/color.png was edited.*--force")
        self.assertEqual(self.files("ant"), painted)
        self.assertEqual(self.files("bee")["unit.glb"], expected["bee/unit.glb"])
        self.bake(roster, "--force")
        self.assertEqual(digests(self.out), expected)

    def test_a_projects_own_page_is_left_alone(self):
        roster = write_roster(self.art, ant={})
        self.out.mkdir()
        (self.out / "index.html").write_text("our game")
        self.bake(roster, "--outputs", "eye")
        self.assertIn("index.html was not written", self.bake(roster, code=1).stderr)
        self.assertEqual((self.out / "index.html").read_text(), "our game")
        self.assertIn("unit.glb", self.files("ant"))

    def test_an_input_is_never_replaced(self):
        text = write_unit(self.out / "ant/eye", "color").replace('"color"', '"ant"')
        roster = self.out / "ant/eye/roster.toml"
        roster.write_text(text)
        (self.farm.dir / "link").symlink_to(self.out)
        before = digests(self.out / "ant")
        self.assertIn("is an input", self.bake(roster, "--force", code=1).stderr)
        self.farm.start_server()
        self.farm.start_worker()
        fetch = "fetch", self.farm.submit(roster), "-o", "link", "--wait", "--force"
        self.assertIn("is an input", self.farm.eyebake(*fetch, code=1).stderr)
        self.assertEqual(digests(self.out / "ant"), before)

    def test_an_edited_file_of_a_dropped_pose_stays(self):
        self.bake(write_roster(self.art, ant={"poses": 2}))
        (self.out / "ant/pose_001.glb").write_text("sculpted")
        roster = write_roster(self.art, ant={})
        self.assertIn("pose_001.glb", self.bake(roster, code=1).stderr)
        self.assertEqual(len(self.unit()["poses"]), 1)
        self.assertNotIn("pose_001.vdb", self.files("ant"))
        self.bake(roster)
        self.assertEqual((self.out / "ant/pose_001.glb").read_text(), "sculpted")

    def test_a_damaged_record_loses_nothing_and_a_newer_one_is_refused(self):
        roster = write_roster(self.art, ant={})
        self.bake(roster)
        before = digests(self.out)
        record = self.out / ".eyebake/parts/ant.json"
        recolor(self.art / "ant.png")
        record.write_text("<<<<<<< HEAD")
        self.bake(roster, code=1)
        self.assertEqual(self.files("ant")["unit.glb"], before["ant/unit.glb"])
        record.write_text('{"format": 99}')
        self.assertIn("upgrade", self.bake(roster, "--force", code=2).stderr)

    def test_a_film_leaves_what_is_not_its_own(self):
        log = self.out / "camera.json"
        self.out.mkdir()
        log.write_text("time,id,type,x,y\n0,1,ant,0,0\n1,1,ant,90,0\n")
        reel = "reel", "-o", self.out, "--camera-only"
        said = self.farm.eyebake(*reel, log, "--force", code=1).stderr
        self.assertIn("is an input", said)
        log = shutil.copy(log, self.farm.dir / "log.csv")
        self.assertIn("--force", self.farm.eyebake(*reel, log, code=1).stderr)
        self.assertEqual(list(digests(self.out)), ["camera.json"])
        self.farm.eyebake(*reel, log, "--force")
        self.farm.eyebake(*reel, log, "--fps", 10)
        self.assertIn("storyboard.html", digests(self.out))


class FormatOneTest(OutTest):
    def setUp(self):
        super().setUp()
        self.old = json.loads((FORMAT_1 / "finished.json").read_text())
        for name, digest in self.old.items():
            (self.out / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(FORMAT_1 / "blobs" / digest, self.out / name)
        self.roster = write_roster(self.art, ant={"radius": 14})

    def test_it_takes_a_new_bake(self):
        self.bake(self.roster)
        self.assertEqual(digests(self.out), self.farm.quiet_bake(self.roster))

    def test_a_narrow_bake_keeps_its_models_but_does_not_vouch_for_them(self):
        self.bake(self.roster, "--outputs", "eye")
        self.assertEqual(self.files("ant")["unit.glb"], self.old["ant/unit.glb"])
        self.assertNotIn("model", self.unit())
        self.bake(self.roster)

    def test_a_sheet_that_was_painted_later_is_left_alone(self):
        sheet = self.out / "ant/eye/color.png"
        tomorrow = sheet.stat().st_mtime + 86400
        os.utime(sheet, (tomorrow, tomorrow))
        self.assertIn("was edited", self.bake(self.roster, code=1).stderr)
        self.assertEqual(digests(self.out), self.old)


class StalenessTest(OutTest):
    def test_a_narrow_bake_of_new_art_leaves_nothing_of_the_old(self):
        for outputs in ("atlas", "eye"):
            self.bake(write_roster(self.art, ant={}))
            keys = {"poses": 2, "keys": "eye_directions = 4"}
            roster = write_roster(self.art, ant=keys)
            self.assertRegex(
                self.bake(roster, "--outputs", outputs).stderr, "glb.*removed"
            )
            found = digests(self.out)
            del found["index.html"]
            self.assertEqual(found, self.farm.quiet_bake(roster, "--outputs", outputs))
            shown = {"ant": self.unit()} if outputs == "eye" else {}
            self.assertEqual(self.reported(), shown)

    def test_narrow_bakes_of_the_same_art_add_up_in_any_order(self):
        roster = write_roster(self.art, ant={})
        outputs = ["atlas", "eye", "glb", "report"]
        self.bake(roster, "--outputs", ",".join(outputs))
        expected = self.unit(), self.files("ant").keys()
        for order in list(itertools.permutations(outputs))[::5]:
            shutil.rmtree(self.out)
            for output in order:
                self.bake(roster, "--outputs", output)
            self.assertEqual((self.unit(), self.files("ant").keys()), expected, order)

    def test_a_deleted_output_is_no_longer_listed(self):
        roster = write_roster(self.art, ant={})
        self.bake(roster)
        (self.out / "ant/unit.glb").unlink()
        self.bake(roster, "--outputs", "eye")
        self.assertNotIn("model", self.unit())
        self.assertIn("art", self.unit())

    def test_a_dropped_layer_takes_its_sheet_and_its_atlas_page(self):
        outputs = "--outputs", "eye,atlas"
        self.bake(
            write_roster(self.art, ant={"keys": 'team = "ant_depth.png"'}), *outputs
        )
        self.assertIn("atlas/team_0.png", self.files("ant"))
        roster = write_roster(self.art, ant={})
        self.bake(roster, *outputs)
        self.assertEqual(digests(self.out), self.farm.quiet_bake(roster, *outputs))

    def test_a_whole_roster_retires_its_own_lost_units_and_no_others(self):
        self.bake(write_roster(self.farm.dir / "theirs", cat={}))
        self.bake(write_roster(self.art, Tank={}, ant={}, bee={}))
        roster = write_roster(self.art, tank={}, ant={})
        self.assertNotIn("no longer", self.bake(roster, "--only", "ant").stderr)
        said = self.bake(roster).stderr
        self.assertEqual(
            re.findall(r"(\w+): the roster no longer", said), ["Tank", "bee"]
        )
        self.assertEqual(list(self.reported()), ["ant", "cat", "tank"])
        self.assertIn("unit.glb", self.files("bee"))
        self.bake(write_roster(self.art, ant={}, bee={}))
        self.assertEqual(list(self.reported()), ["ant", "bee", "cat"])

    def test_a_sheet_past_the_limit_is_refused_before_any_job(self):
        self.art.mkdir()
        frame = np.zeros((690, 8, 4), "u1")
        frame[:, 2:6] = 255
        Image.fromarray(np.tile(frame, (10, 40, 1))).save(self.art / "mast.png")
        roster = self.art / "roster.toml"
        roster.write_text(
            '[[unit]]\nname = "mast"\ncolor = "mast.png"\nframe = [8, 690]\ndirections = 4\nlayout = "wrap"\n'
        )
        self.assertRegex(self.bake(roster, code=2).stderr, "mast: 100 poses .* atlas")
        self.assertFalse((self.farm.dir / "cache/eyebake/jobs.sqlite").exists())


class SharedOutTest(OutTest):
    """Two bakes of one roster, both done, and the first of them in OUT."""

    def setUp(self):
        super().setUp()
        self.farm.start_server()
        self.worker = self.farm.start_worker()
        self.batches, self.bakes = [], []
        for poses in (2, 1):
            self.roster = write_roster(
                self.art, ant={"poses": poses, "radius": 8 + poses}
            )
            self.batches.append(self.farm.submit(self.roster))
            self.bakes.append(self.farm.quiet_bake(self.roster))
        self.fetch(0)

    def fetch(self, index, **options):
        return self.farm.eyebake(
            "fetch", self.batches[index], "-o", self.out, "--wait", **options
        )

    def test_two_fetches_at_once_leave_one_bake_or_the_other(self):
        for _ in range(20):
            both = [
                self.farm.start("eyebake", "fetch", batch, "-o", self.out, "--wait")
                for batch in self.batches
            ]
            self.assertEqual([fetch.wait() for fetch in both], [0, 0])
            self.assertIn(digests(self.out), self.bakes)

    def test_a_fetch_waits_for_the_lock(self):
        with (self.out / ".eyebake/lock").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            fetch = self.farm.start(
                "eyebake",
                "fetch",
                self.batches[1],
                "-o",
                self.out,
                "--wait",
                stderr=subprocess.PIPE,
            )
            self.assertIn("waiting", fetch.stderr.readline())
            self.assertEqual(digests(self.out), self.bakes[0])
        self.assertEqual(fetch.wait(), 0)

    def test_a_fetch_that_is_killed_at_any_write_describes_no_mixture(self):
        def units(files):
            return {k: v for k, v in files.items() if k.startswith("ant/")}

        for call in itertools.count(1):
            ended = self.fetch(1, env=disk_fault(self.out, call, kill=1), code=None)
            if ended.returncode != -signal.SIGKILL:
                break
            if (self.out / "ant/unit.json").exists():
                self.assertIn(units(digests(self.out)), map(units, self.bakes))
            for index in (call % 2, 0):
                self.fetch(index)
                self.assertEqual(digests(self.out), self.bakes[index])
        self.assertGreater(call, 20)
        self.assertEqual(list(self.out.glob(".eyebake/drafts/*")), [])

    def test_a_full_disk_on_the_farm_never_replaces_a_good_result(self):
        self.fetch(1)
        self.worker.terminate()
        self.worker.wait()
        # Forgets the poses and the assembly, but not the calibration.
        self.farm.sql("UPDATE jobs SET key = id WHERE kind != 'calibrate'")
        self.farm.start_worker(preexec_fn=limit_files(16 << 10))
        self.assertIn("earlier bake is kept", self.bake(self.roster, code=1).stderr)
        found, good = digests(self.out), self.bakes[1]
        del found["index.html"], good["index.html"]
        self.assertEqual(found, good)
        self.assertIn('"stale":true', (self.out / "index.html").read_text())


if __name__ == "__main__":
    unittest.main()
