"""Kills, pauses and restarts the farm's processes, and fills its disks.

CHAOS_ROUNDS sets the number of seeded rounds.
"""

import itertools
import os
import random
import shutil
import signal
import time
import unittest

from art import write_roster
from harness import PATIENCE, FarmTest, Workspace, digests, disk_fault, until

LEASE_SECONDS = 2


class Round:
    """One farm, and the things that can befall it."""

    def __init__(self, farm, seed):
        self.farm, self.random = farm, random.Random(seed)
        self.start_server()
        self.workers = []

    def start_server(self):
        self.farm.start_server("--lease-seconds", LEASE_SECONDS)

    def start_worker(self):
        return self.farm.start_worker("--jobs", 1)

    def end(self, process):
        process.send_signal(
            self.random.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM])
        )
        process.wait()

    def pause(self, process):
        process.send_signal(signal.SIGSTOP)
        time.sleep(self.random.choice([0.1, 0.1, LEASE_SECONDS + 1.2]))
        process.send_signal(signal.SIGCONT)

    def strike(self):
        worker = self.random.randrange(len(self.workers))
        match self.random.randrange(6):
            case 0 | 1:
                self.end(self.farm.server)
                self.start_server()
            case 2 | 3:
                self.end(self.workers[worker])
                self.workers[worker] = self.start_worker()
            case 4:
                self.pause(self.workers[worker])
            case 5:
                self.pause(self.farm.server)


class ChaosTest(FarmTest):
    def test_every_job_is_done_once_with_a_quiet_runs_bytes(self):
        earlier = write_roster(
            self.art, ant={"poses": 14, "radius": 8}, bee={"radius": 8}
        )
        self.farm.eyebake(
            "bake", earlier, "-o", self.out, "--outputs", "eye,glb,vox,atlas"
        )
        roster = write_roster(
            self.art, ant={"poses": 12}, bee={"poses": 12, "radius": 14}
        )
        expected = self.farm.quiet_bake(roster)
        for seed in range(int(os.environ.get("CHAOS_ROUNDS", 4))):
            farm = Workspace()
            try:
                shutil.copytree(self.out, farm.dir / "out")
                with self.subTest(seed=seed):
                    self.play(Round(farm, seed), roster, expected)
            finally:
                farm.close()

    def play(self, chaos, roster, expected):
        farm = chaos.farm
        batch = farm.submit(roster)
        command = "eyebake", "fetch", batch, "-o", "out", "--wait"
        # It is killed at a seeded write, unless it has ended by then.
        kill = disk_fault(farm.dir / "out", chaos.random.randrange(1, 240), kill=1)
        fetch = farm.start(*command, env=kill)
        # A client that has never reached its farm gives up at once.
        until(lambda: farm.metric("eyebake_rpc_requests_total", "GetBatch"))
        chaos.workers += [chaos.start_worker(), chaos.start_worker()]
        # Each blow falls at a seeded point of the batch, however fast it runs.
        for done in sorted(chaos.random.sample(range(1, 101), 4)):
            query = "SELECT count(*) FROM jobs WHERE state = 'done'"
            until(lambda: farm.sql(query)[0][0] >= done, pause=0.005)
            chaos.strike()
        self.assertIn(fetch.wait(PATIENCE), (0, -signal.SIGKILL), farm.log.read_text())
        if fetch.returncode != 0:
            farm.run(*command)
        self.assertEqual(digests(farm.dir / "out"), expected)
        self.assertEqual(
            farm.sql("SELECT state, count(*), sum(tries) FROM jobs GROUP BY state"),
            [("done", 104, 0)],
        )
        self.assertEqual(
            farm.sql("SELECT state, n FROM node_counts WHERE n"), [("done", 104)]
        )
        self.assertEqual(farm.sql("SELECT * FROM leases"), [])


class FullDiskTest(FarmTest):
    """tests/server/ does the same to the server, in process."""

    def faults(self, folder):
        """An environment for each write, sync and rename in `folder`."""
        mark = self.farm.dir / "fired"
        for call in itertools.count(1):
            yield call, disk_fault(folder, call, mark=mark)
            if not mark.exists():
                self.assertGreater(call, 4)
                return
            mark.unlink()

    def test_a_client_leaves_only_whole_files(self):
        roster = write_roster(self.art, ant={})
        expected = self.farm.quiet_bake(roster)
        self.farm.start_server()
        self.farm.start_worker()
        for call, fault in self.faults(self.out):
            out = self.out / str(call)
            bake = ("bake", roster, "-o", out / "files", "--data", out / "cache")
            result = self.farm.eyebake(*bake, env=fault, code=None)
            if result.returncode != 0:
                self.assertIn("No space left", result.stderr)
            self.assertLessEqual(digests(out / "files").items(), expected.items())
            self.farm.eyebake(*bake)
            self.assertEqual(digests(out / "files"), expected)

    def test_a_worker_publishes_nothing_that_was_cut_short(self):
        roster = write_roster(self.art, ant={})
        expected = self.farm.quiet_bake(roster, "--outputs", "vdb")
        scratch = self.farm.dir / "scratch"
        scratch.mkdir()
        self.farm.start_server()
        for call, fault in self.faults(scratch):
            self.farm.sql("UPDATE jobs SET key = id")
            worker = self.farm.start_worker(
                "--jobs", 1, env={**fault, "TMPDIR": str(scratch)}
            )
            out = self.out / str(call)
            result = self.farm.eyebake(
                "bake", roster, "-o", out, "--outputs", "vdb", code=None
            )
            if result.returncode != 0:
                self.assertIn("is $TMPDIR full", result.stderr)
            worker.terminate()
            self.assertEqual(worker.wait(), 0)
            worker = self.farm.start_worker("--jobs", 1)
            self.farm.eyebake("bake", roster, "-o", out, "--outputs", "vdb")
            worker.terminate()
            self.assertEqual(digests(out), expected)


if __name__ == "__main__":
    unittest.main()
