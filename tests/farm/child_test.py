"""The processes in which a worker runs its jobs."""

import os
import signal
import time
import unittest

from art import write_roster
from harness import SANITIZED, FarmTest, descendants, digests, named, proc, until


class ChildTest(FarmTest):
    def setUp(self):
        super().setUp()
        self.farm.start_server()
        self.roster = write_roster(
            self.art,
            bee={"radius": 30, "directions": 16, "poses": 2},
            ant={"poses": 20},
        )

    def start_worker(self, cores):
        usable = sorted(os.sched_getaffinity(0))[:cores]
        return self.farm.start_worker(
            "--jobs", 1, preexec_fn=lambda: os.sched_setaffinity(0, usable)
        )

    def has_ended(self):
        return not self.farm.sql("SELECT 1 FROM batches WHERE finished_ms IS NULL")

    def test_small_jobs_share_a_child_which_leaves_when_they_are_done(self):
        batch = self.farm.submit(self.roster)
        worker = self.start_worker(cores=1)
        children = set()

        def note_children():
            children.update(named(descendants(worker.pid), "eyebake-job"))
            return self.has_ended()

        until(note_children, pause=0.003)
        if not SANITIZED:
            self.assertIn(len(children), range(1, len(self.farm.jobs(batch)) // 4))
        until(lambda: len(descendants(worker.pid)) == 1)
        self.farm.eyebake("fetch", batch, "-o", self.out)
        self.assertEqual(digests(self.out), self.farm.quiet_bake(self.roster))

    @unittest.skipIf(SANITIZED, "a sanitizer's children are too large to stay")
    def test_a_child_that_dies_between_jobs_costs_no_try(self):
        batch = self.farm.submit(self.roster)
        worker = self.start_worker(cores=1)
        [forker] = until(lambda: named(descendants(worker.pid), "eyebake-forker"))

        def kill_an_idle_child():
            # A fork server that is stopped hands out no job, and reaps nothing.
            os.kill(forker, signal.SIGSTOP)
            time.sleep(0.3)
            idle = [
                child
                for child in named(descendants(forker), "eyebake-idle")
                if proc(child, "stat").split()[2] == "S"
            ]
            for child in idle:
                os.kill(child, signal.SIGKILL)
            os.kill(forker, signal.SIGCONT)
            return idle

        until(kill_an_idle_child)
        self.farm.eyebake("watch", batch)
        self.assertEqual(self.farm.metric("eyebake_job_retries_total"), 0)

    @unittest.skipIf(SANITIZED, "a sanitizer has its own allocator")
    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "it needs two cores")
    def test_a_shared_child_reports_the_peaks_that_the_kernel_does(self):
        def peaks(cores):
            batch = self.farm.submit(self.roster)
            worker = self.start_worker(cores)
            self.farm.eyebake("watch", batch)
            jobs = self.farm.jobs(batch)
            for process in worker, self.farm.server:
                process.terminate()
                process.wait()
            return {job["label"]: job["peak_bytes"] for job in jobs}

        shared = peaks(cores=1)
        self.farm.data = self.farm.dir / "other"
        self.farm.start_server()
        # A job with two threads has a child of its own.
        for label, peak in peaks(cores=2).items():
            self.assertAlmostEqual(shared[label] / peak, 1, delta=0.5, msg=label)


if __name__ == "__main__":
    unittest.main()
