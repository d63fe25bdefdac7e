"""Starts and stops the real programs, on loopback and in scratch folders."""

import hashlib
import json
import os
import resource
import sqlite3
import ssl
import subprocess
import tempfile
import time
import unittest
import urllib.error
import urllib.request
from contextlib import closing
from pathlib import Path

BIN = Path(os.environ["EYEBAKE_BIN"])
EXAMPLES = Path(__file__).resolve().parents[2] / "docs/examples"
SANITIZED = os.environ.get("EYEBAKE_SANITIZE") == "ON"
PATIENCE = 600


def digests(folder: Path):
    """Of the files in a folder, but for OUT's own records."""
    return {
        str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in folder.rglob("*")
        if path.is_file() and ".eyebake" not in path.relative_to(folder).parts
    }


def until(probe, pause=0.02):
    """What `probe` returns, once that is true."""
    deadline = time.monotonic() + PATIENCE / 4
    while not (found := probe()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(pause)
    return found


def proc(pid, name):
    try:
        return Path(f"/proc/{pid}/{name}").read_text()
    except OSError:
        return ""


def descendants(pid):
    try:
        threads = os.listdir(f"/proc/{pid}/task")
    except OSError:
        return []
    children = [
        int(c) for t in threads for c in proc(pid, f"task/{t}/children").split()
    ]
    return children + [below for child in children for below in descendants(child)]


def named(pids, name):
    return [pid for pid in pids if proc(pid, "comm").strip() == name]


def is_alive(pid):
    return proc(pid, "stat").rpartition(")")[2].split()[:1] not in ([], ["Z"])


class Workspace:
    """A scratch folder, and the processes that were started in it."""

    def __init__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="eyebake-test-")
        self.dir = Path(self._folder.name)
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("EYEBAKE_")}
        self.env["XDG_CACHE_HOME"] = str(self.dir / "cache")
        self.data = self.dir / "farm"
        self.log = self.dir / "log"
        self.server = self.address = self.page = None
        self._processes = []

    def close(self):
        for process in self._processes:
            process.kill()
            process.communicate()
        self._folder.cleanup()

    def start(self, program, *arguments, env=None, **options):
        with self.log.open("a") as log:
            process = subprocess.Popen(
                [BIN / program, *map(str, arguments)],
                cwd=self.dir,
                env={**self.env, **(env or {})},
                text=True,
                **{"stdout": subprocess.PIPE, "stderr": log, **options},
            )
        self._processes.append(process)
        return process

    def run(self, program, *arguments, code=0, env=None):
        process = self.start(program, *arguments, env=env, stderr=subprocess.PIPE)
        out, err = process.communicate(timeout=PATIENCE)
        assert code in (None, process.returncode), f"exit {process.returncode}: {err}"
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def eyebake(self, *arguments, **options):
        return self.run("eyebake", *arguments, **options)

    def json(self, *arguments, **options):
        return json.loads(self.eyebake(*arguments, "--json", **options).stdout)

    def admin(self, *arguments, **options):
        return self.run("eyebake-server", *arguments, "--data", self.data, **options)

    def start_server(self, *arguments):
        """After a restart it listens where it did. Later commands use it."""
        listen = ["--listen", self.address or "127.0.0.1:0", "--http", "127.0.0.1:0"]
        self.server = self.start(
            "eyebake-server", "--data", self.data, *listen, *arguments
        )
        line = self.server.stdout.readline()
        assert line, self.log.read_text()
        ready = json.loads(line)
        self.address, self.page = ready["listen"], ready["http"]
        self.env["EYEBAKE_SERVER"] = self.address

    def start_worker(self, *arguments, **options):
        return self.start("eyebake-worker", *arguments, **options)

    def submit(self, roster, *arguments, **options):
        return self.json("submit", roster, *arguments, **options)["batch"]

    def jobs(self, batch):
        return self.json("jobs", batch, "--limit", 1000)["jobs"]

    def sql(self, query):
        with closing(sqlite3.connect(self.data / "jobs.sqlite", timeout=60)) as table:
            with table:
                return table.execute(query).fetchall()

    def get(self, path, headers=None):
        """The status and body of a route of the farm's page."""
        certificate = self.data / "tls/cert.pem"
        tls = ssl.create_default_context(
            cafile=certificate if certificate.exists() else None
        )
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=tls)
        )
        request = urllib.request.Request(self.page + path, headers=headers or {})
        try:
            with opener.open(request, timeout=PATIENCE) as response:
                return response.status, response.read()
        except urllib.error.HTTPError as error:
            return error.code, error.read()

    def metric(self, name, *labels):
        """The sum of the series that have all these labels."""
        lines = self.get("/metrics")[1].decode().splitlines()
        return sum(
            float(line.rpartition(" ")[2])
            for line in lines
            if line.replace("{", " ").split()[0] == name
            and all(label in line for label in labels)
        )

    def quiet_bake(self, roster, *arguments):
        """What an undisturbed embedded bake writes."""
        out = Path(tempfile.mkdtemp(dir=self.dir))
        self.eyebake(
            "bake",
            roster,
            "-o",
            out,
            "--data",
            f"{out}-data",
            "--server",
            "",
            *arguments,
        )
        return digests(out)


def disk_fault(folder, call, **more):
    """An environment in which a write, sync or rename in `folder` goes wrong."""
    return {
        "LD_PRELOAD": os.environ["DISK_FAULT_LIBRARY"],
        "ASAN_OPTIONS": "verify_asan_link_order=0",
        "DISK_FAULT_FOLDER": str(folder),
        "DISK_FAULT_AT": str(call),
        **{f"DISK_FAULT_{key.upper()}": str(value) for key, value in more.items()},
    }


def limit_files(size):
    """For `preexec_fn`: a disk on which no file can pass this size."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


class FarmTest(unittest.TestCase):
    def setUp(self):
        self.farm = Workspace()
        self.addCleanup(self.farm.close)
        self.art = self.farm.dir / "art"
        self.out = self.farm.dir / "out"
