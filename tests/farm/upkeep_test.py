"""A farm over the years: restores, full disks, renewals and upgrades."""

import fcntl
import os
import resource
import shutil
import sqlite3
import ssl
import subprocess
import unittest
from contextlib import closing
from pathlib import Path

from art import write_roster
from harness import FarmTest, descendants, digests, limit_files, named, until


def fill_disk(pid, size=1):
    """From now on, the process can write no file past this size."""
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


class UpkeepTest(FarmTest):
    def stop_server(self):
        self.farm.server.terminate()
        self.farm.server.wait()

    def use_tls(self, *hosts):
        certificate = self.farm.admin("cert", *hosts).stdout.strip()
        self.farm.env["EYEBAKE_CA"] = shutil.copy(certificate, self.farm.dir)
        self.add_token()

    def add_token(self):
        self.farm.env["EYEBAKE_TOKEN"] = self.farm.admin("token", "add", "ana").stdout


class RestoreTest(UpkeepTest):
    def restore(self, folder, *flags):
        self.stop_server()
        self.farm.data = self.farm.dir / folder
        said = self.farm.admin("restore", "copy", *flags).stdout
        self.farm.start_server()
        return said

    def test_no_id_ever_means_two_batches(self):
        roster = write_roster(self.art, ant={})
        self.farm.start_server()
        self.farm.admin("backup", "copy")
        ids = [self.farm.submit(roster)]
        for folder in ("second", "third"):
            self.restore(folder)
            ids.append(self.farm.submit(roster))
            for lost in ids[:-1]:
                self.farm.eyebake("fetch", lost, "-o", self.out, code=2)
        self.assertEqual(len(set(ids)), 3)
        newest = self.farm.submit(roster)
        page = self.farm.json("status", "--before", newest)["batches"]
        self.assertEqual([str(batch["id"]) for batch in page], ids[-1:])
        self.assertNotIn(
            newest.encode(), self.farm.get(f"/api/batches?before={newest}")[1]
        )

    def test_old_tokens_work_only_if_asked_for(self):
        self.use_tls()
        self.farm.start_server()
        self.farm.admin("backup", "copy")
        self.assertRegex(self.restore("kept", "--keep-tokens"), "(?s)revoke.*--purge")
        self.farm.eyebake("status")
        self.assertRegex(self.restore("plain"), "(?s)token add.*--purge")
        self.assertIn("revoked", self.farm.eyebake("status", code=3).stderr)
        self.add_token()
        self.farm.eyebake("status")


class FullDiskTest(UpkeepTest):
    def test_a_worker_without_room_passes_its_jobs_to_a_healthy_one(self):
        roster = write_roster(self.art, ant={"poses": 12, "radius": 20})
        self.farm.start_server()
        self.farm.start_worker("--jobs", 1)
        for room in (64 << 10, 10):
            self.farm.start_worker(
                preexec_fn=limit_files(room), stderr=subprocess.DEVNULL
            )
        until(lambda: len(self.farm.json("workers")["workers"]) == 3)
        self.farm.eyebake("bake", roster, "-o", self.out)
        self.assertEqual(digests(self.out), self.farm.quiet_bake(roster))
        self.assertEqual(self.farm.metric("eyebake_job_retries_total", "crashed"), 0)

    def test_a_bake_whose_cache_fills_fails_and_says_why(self):
        roster = write_roster(self.art, ant={"poses": 30, "radius": 40})
        bake = self.farm.start(
            "eyebake", "bake", roster, "-o", self.out, stderr=subprocess.PIPE
        )
        until(lambda: named(descendants(bake.pid), "eyebake-job"), pause=0.002)
        fill_disk(named(descendants(bake.pid), "eyebake-server")[0])
        said = bake.communicate(timeout=120)[1]
        self.assertEqual(bake.returncode, 3)
        self.assertIn("cannot write the cache", said)
        self.assertLess(len(said.splitlines()), 8)
        self.farm.eyebake("bake", roster, "-o", self.out, "--outputs", "eye")

    def test_status_gives_the_reason_and_the_batch_goes_on_once_there_is_room(self):
        self.farm.start_server("--lease-seconds", 2)
        batch = self.farm.submit(write_roster(self.art, ant={}))
        fill_disk(self.farm.server.pid)
        self.farm.start_worker()
        until(lambda: "check the space" in self.farm.eyebake("status", batch).stdout)
        fill_disk(self.farm.server.pid, resource.RLIM_INFINITY)
        self.farm.eyebake("watch", batch)


class SharingTest(UpkeepTest):
    def test_a_bake_in_a_stopped_farms_folder_leaves_its_batches_alone(self):
        self.farm.start_server()
        batch = self.farm.submit(
            write_roster(self.farm.dir / "theirs", bee={"seed": 5, "radius": 7})
        )
        self.stop_server()
        ours = write_roster(self.art, ant={})
        self.farm.eyebake(
            "bake", ours, "-o", "ours", "--data", self.farm.data, "--server", ""
        )
        self.farm.start_server()
        self.assertEqual(self.farm.json("status", batch)["jobs"]["queued"], 7)
        self.farm.start_worker()
        self.farm.eyebake("watch", batch)

    def test_an_interrupted_bake_is_not_taken_up_by_the_next(self):
        roster = write_roster(self.art, ant={"poses": 30, "radius": 40})
        bake = self.farm.start(
            "eyebake", "bake", roster, "-o", self.out, "--data", self.farm.data
        )
        until(lambda: named(descendants(bake.pid), "eyebake-job"), pause=0.002)
        bake.terminate()
        bake.wait()
        self.farm.eyebake(
            "bake",
            write_roster(self.art, bee={}),
            "-o",
            self.out,
            "--data",
            self.farm.data,
        )
        self.assertEqual(self.farm.sql("SELECT sum(holds_blobs) FROM batches"), [(0,)])

    def test_the_server_and_its_commands_take_turns_at_writing(self):
        roster = write_roster(self.art, ant={})
        self.farm.start_server()
        with (self.farm.data / "jobs.sqlite-writer").open() as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            writers = [
                self.farm.start(
                    "eyebake-server", "token", "add", "ana", "--data", self.farm.data
                ),
                self.farm.start("eyebake", "submit", roster),
            ]
            for pid in (writers[0].pid, self.farm.server.pid):
                until(
                    lambda: f"-> FLOCK  ADVISORY  WRITE {pid} "
                    in Path("/proc/locks").read_text()
                )
            self.assertEqual(
                self.farm.sql("SELECT name FROM tokens UNION SELECT id FROM batches"),
                [],
            )
        self.assertEqual([writer.wait() for writer in writers], [0, 0])

    def test_no_command_migrates_the_table_under_an_older_server(self):
        self.farm.data.mkdir()
        with closing(sqlite3.connect(self.farm.data / "jobs.sqlite")) as table:
            table.executescript(
                (Path(__file__).parent / "formats/v1/jobs.sql").read_text()
            )
        server = os.open(self.farm.data, os.O_RDONLY)
        fcntl.flock(server, fcntl.LOCK_EX)
        self.assertIn("older", self.farm.admin("token", "add", "ana", code=2).stderr)
        self.assertEqual(self.farm.sql("PRAGMA user_version"), [(1,)])
        os.close(server)
        self.farm.admin("token", "add", "ana")


class CertificateTest(UpkeepTest):
    def openssl(self, *arguments):
        tls = self.farm.data / "tls"
        command = ["openssl", *map(str, arguments)]
        return subprocess.run(
            command, cwd=tls, check=True, text=True, capture_output=True
        ).stdout

    def test_it_is_short_enough_for_apple_and_renewal_keeps_its_names(self):
        self.use_tls("bake.lan", "192.0.2.7", "2001:db8::7")
        show = "x509", "-in", "cert.pem", "-noout"
        start, end = (
            ssl.cert_time_to_seconds(line.partition("=")[2])
            for line in self.openssl(*show, "-dates").splitlines()
        )
        self.assertLess(end - start, 825 * 86400)
        names = self.openssl(*show, "-ext", "subjectAltName")
        self.farm.start_server()
        new = Path(self.farm.admin("cert", "--renew").stdout.strip())
        self.assertEqual(self.openssl(*show, "-ext", "subjectAltName"), names)
        with open(self.farm.env["EYEBAKE_CA"], "a") as both:
            both.write(new.read_text())
        self.farm.eyebake("status")
        self.stop_server()
        self.farm.start_server()
        self.farm.eyebake("status")

    def test_its_end_is_announced_to_the_admin_and_to_those_who_submit(self):
        self.use_tls()
        self.openssl(
            "x509",
            "-in",
            "cert.pem",
            "-key",
            "key.pem",
            "-days",
            30,
            "-out",
            "cert.pem",
        )
        self.farm.env["EYEBAKE_CA"] = str(self.farm.data / "tls/cert.pem")
        self.farm.start_server()
        said = self.farm.eyebake("submit", write_roster(self.art, ant={})).stderr
        self.assertRegex(said, "ends in 29 days.*--renew")
        until(lambda: "ends in 29 days" in self.farm.log.read_text())


if __name__ == "__main__":
    unittest.main()
