"""Godot 3 imports several units into one folder, and plays them."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from game import OUT, Unit

UNITS = ("walker", "tank", "flyer", "depot")
PRESET = """[preset.0]
name="all"
platform="Linux/X11"
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
"""


def godot(project, *arguments):
    homes = {
        f"XDG_{kind}_HOME": str(project / ".home")
        for kind in ("CONFIG", "DATA", "CACHE")
    }
    done = subprocess.run(
        ["godot3-server", "--path", project, *arguments],
        env={**os.environ, **homes, "UNITS": ",".join(UNITS)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=True,
    )
    return done.stdout


class GodotTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with tempfile.TemporaryDirectory() as folder:
            project = Path(folder)
            (project / "project.godot").write_text("config_version=4\n")
            (project / "export_presets.cfg").write_text(PRESET)
            for name in UNITS:
                shutil.copy(OUT / name / "unit.glb", project / f"{name}.glb")
            # An export is the one command that waits for the import.
            cls.log = godot(project, "--export-pack", "all", "all.pck")
            cls.log += godot(
                project, "-s", Path(__file__).resolve().with_name("in_godot.gd")
            )
            cls.found = json.loads((project / "found.json").read_text())

    def test_the_import_has_no_error(self):
        self.assertEqual(
            re.findall(
                r".*(?:gltf|glb|SCRIPT ERROR).*\n.*At: .*|.*\n.*At: .*(?:gltf|import).*",
                self.log,
            ),
            [],
        )

    def test_a_unit_stands_on_the_ground_at_its_height(self):
        for name in ("walker", "depot"):
            heights = np.array(self.found[name]["points"])[:, 1]
            self.assertAlmostEqual(heights.min(), 0, delta=0.1)
            self.assertAlmostEqual(heights.max(), Unit(name).height(), delta=0.15)

    def test_the_barrel_points_to_plus_z(self):
        points = np.array(self.found["tank"]["points"])
        mount = Unit("tank").in_model(np.array(Unit("tank").json["turret"]["point"]))
        turret = points[points[:, 1] > mount[1] + 0.3, 2] - mount[2]
        self.assertGreater(turret.max(), -1.5 * turret.min())

    def test_an_animation_is_one_clip_that_loops_and_shows_one_pose_at_a_time(self):
        ((name, clip),) = self.found["walker"]["clips"].items()
        self.assertEqual(name, "walk-loop")
        self.assertTrue(clip["loop"])
        self.assertAlmostEqual(clip["seconds"], 0.6, places=3)
        poses = [int(6 * (step + 0.5) / 97) for step in range(97)]
        self.assertEqual(clip["steps"], [[f"pose_{pose:03}"] for pose in poses])

    def test_each_unit_keeps_its_own_material(self):
        materials = [each for name in UNITS for each in self.found[name]["materials"]]
        self.assertEqual(len(set(materials)), len(UNITS) + 1)

    def test_a_hull_and_its_turret_have_convex_shapes(self):
        self.assertEqual(
            [len(self.found[name]["hulls"]) for name in UNITS], [1, 2, 1, 1]
        )


if __name__ == "__main__":
    unittest.main()
