"""A server, workers and clients as separate processes."""

import os
import signal
import socket
import unittest

from art import write_roster
from harness import EXAMPLES, SANITIZED, FarmTest, descendants, digests, named, until

SLOW = {"radius": 100, "directions": 16}


class SharedFarmTest(FarmTest):
    def setUp(self):
        super().setUp()
        self.farm.start_server("--lease-seconds", 3)

    def next_job(self, worker):
        return until(
            lambda: named(descendants(worker.pid), "eyebake-job"), pause=0.001
        )[0]

    def test_two_workers_give_the_embedded_bakes_bytes(self):
        for name in ("one", "two"):
            self.farm.start_worker("--name", name, "--jobs", 1)
        until(lambda: len(self.farm.json("workers")["workers"]) == 2)
        arguments = (EXAMPLES / "roster.toml", "--only", "tank", "--only", "creature")
        batch = self.farm.submit(*arguments)
        self.farm.eyebake("fetch", batch, "-o", self.out, "--wait")
        self.assertEqual(digests(self.out), self.farm.quiet_bake(*arguments))
        self.assertEqual(
            {job["worker"] for job in self.farm.jobs(batch)}, {"one", "two"}
        )

    def test_a_teammate_fetches_the_latest_of_a_name(self):
        self.farm.start_worker()
        self.farm.submit(write_roster(self.art, ant={}), "--name", "nightly")
        self.farm.submit(write_roster(self.art, bee={}), "--name", "nightly")
        fetched = self.farm.json("fetch", "nightly", "-o", self.out, "--wait")
        self.assertEqual(fetched["units"], ["bee"])
        self.assertRegex(self.farm.eyebake("jobs", "nightly").stdout, "pose 0 .* MiB")
        self.assertIn("no batch", self.farm.eyebake("status", "weekly", code=2).stderr)

    def test_a_film_that_fails_leaves_no_batch_to_fill_the_store(self):
        self.farm.start_worker()
        ffmpeg = self.farm.dir / "ffmpeg"
        ffmpeg.write_text("#!/bin/sh\nexit 1\n")
        ffmpeg.chmod(0o755)
        log = self.farm.dir / "log.csv"
        log.write_text("time,id,type,x,y\n0,1,ant,0,0\n20,1,ant,900,0\n")
        film = log, "--roster", write_roster(self.art, ant={}), "--size", "64x64"
        path = {"PATH": str(self.farm.dir)}
        said = self.farm.eyebake("reel", *film, "-o", self.out, env=path, code=1)
        self.assertIn("ffmpeg failed", said.stderr)
        self.assertEqual(self.farm.sql("SELECT sum(holds_blobs) FROM batches"), [(0,)])

    def test_cancel_then_retry(self):
        batch = self.farm.submit(write_roster(self.art, ant={}))
        self.assertIn("no worker", self.farm.eyebake("status", batch).stdout)
        self.assertIn(
            "--wait", self.farm.eyebake("fetch", batch, "-o", self.out, code=2).stderr
        )
        self.assertEqual(self.farm.json("cancel", batch)["jobs"]["cancelled"], 7)
        self.farm.eyebake("watch", batch, code=1)
        self.farm.start_worker()
        self.farm.eyebake("retry", batch)
        self.assertEqual(self.farm.json("watch", batch)["jobs"]["done"], 7)

    def test_fetch_refuses_a_path_that_leaves_its_folder(self):
        self.farm.start_worker()
        batch = self.farm.submit(write_roster(self.art, ant={}))
        self.farm.sql(
            "UPDATE node_specs SET prefix = '../' || prefix WHERE kind = 'export'"
        )
        fetch = self.farm.eyebake("fetch", batch, "-o", self.out, "--wait", code=3)
        self.assertIn("../ant/pose_000", fetch.stderr)
        self.assertEqual(digests(self.out), {})
        self.assertFalse((self.farm.dir / "ant").exists())

    def test_listings_come_in_pages(self):
        roster = write_roster(self.art, ant={})
        ids = [int(self.farm.submit(roster)) for _ in range(3)]
        first = self.farm.json("status", "--limit", 2)
        second = self.farm.json("status", "--limit", 2, "--before", first["next"])
        self.assertEqual(
            [b["id"] for b in first["batches"] + second["batches"]], ids[::-1]
        )
        self.assertEqual((second["next"], first["jobs"]["queued"]), (0, 21))

    def test_a_job_that_fits_nowhere_says_so_and_runs_on_a_larger_worker(self):
        self.farm.start_worker("--memory", "20M")
        batch = self.farm.submit(write_roster(self.art, ant={}))
        until(lambda: "needs" in self.farm.eyebake("status", batch).stdout)
        self.assertRegex(
            self.farm.json("status", batch)["notices"][0],
            r"needs [\d.]+ MiB, .* has 20.0 MiB",
        )
        self.assertEqual(self.farm.metric("eyebake_jobs_unplaceable"), 1)
        self.farm.start_worker()
        self.farm.eyebake("watch", batch)

    @unittest.skipIf(SANITIZED, "a sanitizer cannot run under a memory limit")
    def test_a_job_that_overruns_is_retried_with_more(self):
        batch = self.farm.submit(write_roster(self.art, ant={**SLOW, "radius": 200}))
        self.farm.sql("UPDATE node_specs SET estimate = 1")
        self.farm.start_worker("--jobs", 1)
        self.farm.eyebake("watch", batch)
        self.assertGreater(
            self.farm.metric("eyebake_job_retries_total", "out_of_memory"), 0
        )

    def test_a_job_that_hangs_is_stopped_and_retried(self):
        self.farm.server.terminate()
        self.farm.server.wait()
        self.farm.start_server("--job-seconds", 20 if SANITIZED else 3)
        worker = self.farm.start_worker("--jobs", 1)
        batch = self.farm.submit(
            write_roster(self.art, ant={**SLOW, "poses": 2}), "--outputs", "eye"
        )
        os.kill(self.next_job(worker), signal.SIGSTOP)
        self.farm.eyebake("watch", batch)
        self.assertGreater(
            self.farm.metric("eyebake_job_retries_total", "out_of_time"), 0
        )

    def test_a_job_that_keeps_crashing_fails_alone_and_the_counters_agree(self):
        worker = self.farm.start_worker("--jobs", 1)
        batch = self.farm.submit(write_roster(self.art, ant={**SLOW, "poses": 2}))
        first_pose = "SELECT 1 FROM leases WHERE idx = 1"
        killed = set()
        while not self.farm.sql("SELECT 1 FROM nodes WHERE state = 'failed'"):
            child = self.next_job(worker)
            if child not in killed and self.farm.sql(first_pose):
                killed.add(child)
                # The first time, its fork server goes too.
                for pid in descendants(worker.pid) if len(killed) == 1 else [child]:
                    os.kill(pid, signal.SIGKILL)
        result = self.farm.json("fetch", batch, "-o", self.out, "--wait", code=1)
        self.assertRegex(result["failures"][0]["error"], "crashed.*tried 4 times")
        self.assertEqual(
            [path.name for path in self.out.glob("ant/*.vdb")], ["pose_001.vdb"]
        )

        self.farm.eyebake("retry", batch)
        self.farm.eyebake("fetch", batch, "-o", self.out, "--wait")
        self.assertTrue((self.out / "ant/pose_000.vdb").exists())
        [(done, attempts)] = self.farm.sql(
            "SELECT sum(state = 'done'), sum(attempts) FROM jobs"
        )
        finished = self.farm.metric("eyebake_jobs_finished_total")
        self.assertEqual(self.farm.metric("eyebake_jobs", '"done"'), done)
        self.assertEqual(
            self.farm.metric("eyebake_jobs_finished_total", '"done"'), done
        )
        self.assertEqual(
            finished + self.farm.metric("eyebake_job_retries_total"), attempts
        )

    def test_sigterm_hands_jobs_back_at_no_cost(self):
        worker = self.farm.start_worker()
        batch = self.farm.submit(write_roster(self.art, ant={**SLOW, "poses": 4}))
        os.kill(self.next_job(worker), signal.SIGSTOP)
        worker.terminate()
        self.assertEqual(worker.wait(), 0)
        self.assertEqual(self.farm.json("status", batch)["jobs"]["running"], 0)
        self.assertEqual(self.farm.sql("SELECT sum(tries) FROM jobs"), [(0,)])

    def test_workers_leave_when_drained_or_idle(self):
        drained = self.farm.start_worker("--name", "desk")
        idle = self.farm.start_worker("--name", "node", "--idle-exit", 1)
        until(lambda: "desk" in self.farm.eyebake("workers").stdout)
        self.farm.eyebake("drain", "desk")
        self.assertEqual((drained.wait(), idle.wait()), (0, 0))
        self.assertEqual(self.farm.json("workers")["workers"], [])

    def test_a_backup_of_a_busy_farm_restores_without_its_leases(self):
        roster = write_roster(self.art, ant={**SLOW, "poses": 3})
        worker = self.farm.start_worker()
        batch = self.farm.submit(roster, "--outputs", "eye")
        os.kill(self.next_job(worker), signal.SIGSTOP)
        self.farm.admin("backup", "copy")
        self.assertIn("another", self.farm.admin("restore", "copy", code=2).stderr)
        self.farm.server.kill()
        self.farm.server.wait()
        (self.farm.data / "jobs.sqlite").unlink()
        refusal = self.farm.admin("restore", "copy", code=2).stderr
        self.assertIn("jobs.sqlite-wal", refusal)
        self.farm.data = self.farm.dir / "restored"
        backup = digests(self.farm.dir / "copy")
        self.farm.admin("restore", "copy")
        self.assertEqual(digests(self.farm.dir / "copy"), backup)
        self.assertEqual(self.farm.sql("SELECT * FROM leases"), [])
        self.farm.start_server()
        self.farm.eyebake("fetch", batch, "-o", self.out, "--wait")
        self.assertEqual(
            digests(self.out), self.farm.quiet_bake(roster, "--outputs", "eye")
        )

    def test_a_second_server_is_refused_on_the_same_data_or_port(self):
        free = ("--listen", "127.0.0.1:0", "--http", "off")
        self.assertIn("another eyebake-server", self.farm.admin(*free, code=2).stderr)
        self.farm.data = self.farm.dir / "other"
        for taken in (
            ("--listen", self.farm.address, "--http", "off"),
            (
                "--listen",
                "127.0.0.1:0",
                "--http",
                self.farm.page.removeprefix("http://"),
            ),
        ):
            self.assertIn("cannot listen", self.farm.admin(*taken, code=1).stderr)

    def test_a_farm_that_is_not_there_is_exit_status_3(self):
        with socket.socket() as ours:
            ours.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{ours.getsockname()[1]}"
            self.assertIn(
                address, self.farm.eyebake("status", "--server", address, code=3).stderr
            )


class TokenTest(FarmTest):
    ROUTES = (
        "/metrics",
        "/api/overview",
        "/api/batches",
        "/api/batches/1",
        "/api/batches/1/units/ant",
        "/api/batches/1/files/ant/unit.json",
    )

    def token(self, name, role):
        return {
            "EYEBAKE_TOKEN": self.farm.admin(
                "token", "add", name, "--role", role
            ).stdout
        }

    def test_off_loopback_the_server_demands_tls(self):
        errors = self.farm.admin(
            "--listen", "0.0.0.0:0", "--http", "off", code=2
        ).stderr
        self.assertIn("--insecure", errors)

    def test_a_wrong_folder_or_file_is_pointed_out(self):
        for command in (["list"], ["revoke", "ana"]):
            errors = self.farm.admin("token", *command, code=2).stderr
            self.assertIn("no job table", errors)
        self.assertFalse(self.farm.data.exists())
        self.assertIn("certificate", self.farm.admin("token", "add", "ana").stderr)
        self.farm.start_server()
        for flag in ("--token-file", "--ca"):
            self.assertIn(flag, self.farm.eyebake("status", flag, ".", code=2).stderr)

    def test_roles_revoking_and_purging(self):
        farm = self.farm
        farm.env["EYEBAKE_CA"] = farm.admin("cert").stdout.strip()
        self.assertEqual((farm.data / "tls/key.pem").stat().st_mode & 0o077, 0)
        farm.start_server()
        ana, ben = self.token("ana", "person"), self.token("ben", "person")
        desk, spare = self.token("desk", "worker"), self.token("spare", "worker")
        roster = write_roster(self.art, ant={})

        farm.eyebake("submit", roster, code=3)
        farm.eyebake("submit", roster, env=desk, code=3)
        farm.run("eyebake-worker", env=ana, code=3)
        batch = farm.submit(roster, "--owner", "ben", env=ana)
        self.assertIn("ana's", farm.eyebake("cancel", batch, env=ben, code=3).stderr)
        worker = farm.start_worker(env=desk)
        farm.eyebake("fetch", batch, "-o", self.out, "--wait", env=ben)

        farm.admin("token", "revoke", "ben")
        self.assertIn(
            "purged 7", farm.admin("token", "revoke", "desk", "--purge").stdout
        )
        self.assertEqual(worker.wait(), 3)
        self.assertEqual(farm.json("status", batch, env=ana)["jobs"]["done"], 0)
        farm.start_worker(env=spare)
        farm.eyebake("watch", batch, env=ana)

        def bearer(who):
            return {"Authorization": "Bearer " + who["EYEBAKE_TOKEN"].strip()}

        for route in self.ROUTES:
            headers = ({}, bearer(ben), bearer(spare), bearer(ana))
            self.assertEqual(
                [farm.get(route, h)[0] for h in headers], [401, 401, 403, 200]
            )
        stored = b"".join(
            path.read_bytes() for path in [farm.log, *farm.data.glob("jobs.*")]
        )
        for who in (ana, ben, desk, spare):
            self.assertNotIn(who["EYEBAKE_TOKEN"].strip().encode(), stored)


if __name__ == "__main__":
    unittest.main()
