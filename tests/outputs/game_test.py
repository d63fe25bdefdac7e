"""Plays the example units from the baked files alone."""

import json
import math
import unittest

import numpy as np
from game import Unit
from PIL import Image

SCREEN = (640, 240)
GROUND_ROW = 170


def drive(hull, turret):
    """Each step of a turn across the screen, with the turret swinging back."""
    poses = hull.json["animations"]["drive"]["poses"]
    for step in range(32):
        pose, heading = poses[step % len(poses)], step * 11.25
        x = 160 + 10 * step
        y = GROUND_ROW + round(hull.json["ground"] * math.cos(hull.tilt))
        dx, dy = hull.json["turret"]["eye_offsets"][pose][hull.column(heading)]
        below, above = Image.new("RGBA", SCREEN), Image.new("RGBA", SCREEN)
        hull.draw(pose, heading, (x, y), below)
        turret.draw(0, -2 * heading, (x + dx, y + dy), above)
        solid = [np.asarray(layer)[..., 3] >= 128 for layer in (below, above)]
        yield pose, heading, x + dx, *solid


class TankTest(unittest.TestCase):
    def setUp(self):
        self.hull = Unit("tank")
        self.steps = list(drive(self.hull, Unit(self.hull.json["turret"]["unit"])))

    def test_the_turret_neither_floats_nor_sinks(self):
        for _, heading, axis, hull, turret in self.steps:
            with self.subTest(heading=heading):
                for x in range(axis - 10, axis + 11):
                    base = np.flatnonzero(turret[:, x])[-1]
                    roof = np.flatnonzero(hull[:, x])[0]
                    # From above, the roof shows a few rows behind the turret.
                    self.assertTrue(-1 <= base - roof <= 9, f"{base} on {roof}")

    def test_the_tracks_stand_on_the_ground(self):
        for pose, heading, _, hull, _ in self.steps:
            with self.subTest(heading=heading):
                # The near track is drawn lower than the ground under the axis.
                lowest = np.flatnonzero(hull.any(axis=1))[-1]
                self.assertTrue(0 <= lowest - GROUND_ROW <= 8, lowest)
                above = self.hull.heights(pose, heading) - self.hull.json["ground"]
                self.assertGreater(np.nanmin(above), -1.5)
                touching = (above < 3).any(axis=0).sum()
                self.assertGreater(touching, 0.35 * hull.any(axis=0).sum())

    def test_it_is_where_it_was_modelled(self):
        mount = self.hull.json["turret"]["point"]
        self.assertLess(math.dist(mount, (0, -8, 16)), 1)
        self.assertAlmostEqual(self.hull.json["ground"], -18, delta=1.5)


class WalkerTest(unittest.TestCase):
    def test_a_foot_is_always_on_the_ground(self):
        walker = Unit("walker")
        for pose in walker.json["animations"]["walk"]["poses"]:
            lowest = np.nanmin(walker.heights(pose, 90))
            self.assertAlmostEqual(lowest, walker.json["ground"], delta=2.5)

    def test_the_atlas_holds_the_sheets_frames(self):
        walker = Unit("walker")
        (path,) = (walker.folder / page for page in walker.json["atlas"])
        page = json.loads(path.read_text())
        picture = np.asarray(Image.open(path.parent / page["meta"]["image"]))
        names = page["animations"]["walker/walk/08"]
        self.assertEqual(len(names), 6)
        for pose, name in enumerate(names):
            cuts = []
            for source, key in (
                (picture, "frame"),
                (walker.frame(pose, 90), "spriteSourceSize"),
            ):
                x, y, w, h = (page["frames"][name][key][k] for k in "xywh")
                cuts.append(source[y : y + h, x : x + w])
            np.testing.assert_array_equal(*cuts)


if __name__ == "__main__":
    unittest.main()
