"""A building, from its one picture to a pinned roster."""

import tomllib
import unittest

import numpy as np
from as_user import UserTest, cells
from harness import EXAMPLES

CELL = [128, 168]
[DEPOT] = cells(EXAMPLES / "depot/color.png", CELL)


class BuildingTest(UserTest):
    def test_frames_share_a_solid_and_pinning_its_guess_changes_nothing(self):
        lit, ruin = DEPOT.copy(), DEPOT.copy()
        lit[70:76, 60:66, :3] = 255
        ruin[:70] = 0
        sheet = self.write("a.png", np.vstack([DEPOT, lit, ruin]))
        unit = {"name": "a", "color": sheet, "frame": CELL, "directions": 1}
        roster = self.roster({**unit, "kind": "building", "first": 180})
        baked = self.bake(roster)[0]["a"]
        self.assertEqual(baked["calibration"]["source"], "lines")
        self.assertEqual(baked["eye"]["headings"][:2], [0, 45])
        self.assertEqual({pose["method"] for pose in baked["poses"]}, {"building"})
        frames = np.array(self.eye("a"))
        np.testing.assert_array_equal(frames[:8, ..., 3], frames[8:16, ..., 3])
        self.assertLess(frames[16:, ..., 3].sum(), 0.8 * frames[:8, ..., 3].sum())

        self.farm.eyebake("pin", roster, self.out)
        [pinned] = tomllib.loads(roster.read_text())["unit"]
        self.assertEqual(pinned | baked["building"], pinned)
        self.bake(roster)
        np.testing.assert_array_equal(self.eye("a"), frames)

    def test_every_sheet_shows_the_one_side_whatever_its_first(self):
        self.write("a.png", DEPOT)
        unit = '[[unit]]\nname = "a"\nkind = "building"\ncolor = "a.png"\n'
        sheets = "[[unit.sheet]]\nfirst = 0\n[[unit.sheet]]\nfirst = 135\n"
        self.bake(self.write("roster.toml", unit + sheets))
        frames = self.eye("a")
        np.testing.assert_array_equal(frames[:8], frames[8:])


if __name__ == "__main__":
    unittest.main()
