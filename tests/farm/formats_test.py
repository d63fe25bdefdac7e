"""What each released version stored still opens whole.

A folder of formats/ holds a farm as that version left it: its job table as a
dump, its blobs, and the digests of the files of its batch "finished". Its batch
"queued" has had no worker.
"""

import json
import shutil
import sqlite3
import unittest
from contextlib import closing
from pathlib import Path

from harness import Workspace, digests

VERSIONS = sorted((Path(__file__).parent / "formats").iterdir())


class FormatsTest(unittest.TestCase):
    def test_old_results_are_fetched_and_old_jobs_are_finished(self):
        for version in VERSIONS:
            with self.subTest(version.name), closing(Workspace()) as farm:
                shutil.copytree(version / "blobs", farm.data / "blobs")
                with closing(sqlite3.connect(farm.data / "jobs.sqlite")) as table:
                    table.executescript((version / "jobs.sql").read_text())
                farm.start_server()
                farm.eyebake("fetch", "finished", "-o", "old")
                self.assertEqual(
                    digests(farm.dir / "old"),
                    json.loads((version / "finished.json").read_text()),
                )
                farm.start_worker()
                farm.eyebake("fetch", "queued", "-o", "new", "--wait")
                self.assertIn("bee/eye/color.png", digests(farm.dir / "new"))

    def test_the_current_version_has_a_fixture(self):
        with closing(Workspace()) as farm:
            farm.start_server()
            [(version,)] = farm.sql("PRAGMA user_version")
        self.assertIn(f"v{version}", [folder.name for folder in VERSIONS])


if __name__ == "__main__":
    unittest.main()
