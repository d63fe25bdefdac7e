"""Runs jobs in headless Blender; in_blender.py says what they may hold."""

import json
import subprocess
from pathlib import Path


def run_blender(folder, jobs):
    (folder / "jobs.json").write_text(json.dumps(jobs, default=str))
    script = Path(__file__).with_name("in_blender.py")
    options = ["-b", "--factory-startup", "--python-exit-code", "1"]
    subprocess.run(["blender", *options, "-P", script, "--", folder], check=True)
    return json.loads((folder / "found.json").read_text())
