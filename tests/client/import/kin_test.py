"""What a unit takes from its hull, its turret and the roster's other units."""

import unittest

import numpy as np
from as_user import SAMPLES, UserTest, cells, needs_samples
from harness import EXAMPLES

SET = {"directions": 17, "mirror": True}
TANK = {"name": "tank", "color": EXAMPLES / "tank/color.png", "frame": [152, 120]}
TURRET = {
    "name": "gun",
    "color": EXAMPLES / "tank_turret/color.png",
    "frame": [160, 128],
}
HUT = {"name": "hut", "color": "hut.png"}


class KinTest(UserTest):
    def setUp(self):
        super().setUp()
        self.write("hut.png", cells(TANK["color"], TANK["frame"])[5])

    def test_a_turret_is_seen_as_its_hull_is_unless_it_says_otherwise(self):
        hull = {**TANK, **SET, "turret": "gun", "eye_tilt": 12, "eye_directions": 4}
        for keys, wanted in ({}, (12, 4)), ({"eye_directions": 6}, (12, 6)):
            units, _ = self.bake(self.roster(hull, {**TURRET, **SET, **keys}))
            eye = units["gun"]["eye"]
            self.assertEqual((eye["tilt"], eye["directions"]), wanted)

    def test_one_view_takes_the_other_units_tilt_even_when_baked_alone(self):
        roster = self.roster(HUT, {**TANK, **SET, "tilt": 41})
        self.farm.eyebake("bake", roster, "-o", self.out, "--only", "hut")
        alone = (self.out / "hut/unit.json").read_text()
        self.assertFalse((self.out / "tank").exists())
        hut = self.bake(roster, "eye,vdb,glb,report")[0]["hut"]
        self.assertEqual(hut["tilt"], 41)
        self.assertEqual(hut["calibration"]["source"], "other_units")
        self.assertNotIn("tilt", " ".join(hut["warnings"]))
        self.assertEqual((self.out / "hut/unit.json").read_text(), alone)

    def test_repainting_the_unit_that_tells_the_tilt_rebakes_no_other(self):
        sheet = np.hstack(cells(TANK["color"], TANK["frame"]))
        roster = self.roster(HUT, {**TANK, **SET, "color": "tank.png"})
        for pixels in sheet, sheet[..., [2, 1, 0, 3]]:
            self.write("tank.png", pixels)
            self.farm.eyebake("bake", roster, "-o", self.out, "--only", "tank")
            result = self.farm.json("bake", roster, "-o", self.out, "--only", "hut")
        self.assertEqual(result["jobs"]["cached"], result["jobs"]["done"])

    @needs_samples
    def test_a_small_turret_is_not_cut_away_by_its_seat(self):
        roster = SAMPLES / "samples/hard/openhv-mbt/roster.toml"
        units, _ = self.bake(roster, "eye,glb")
        self.assertGreater(units["mbt_turret"]["poses"][0]["fit"], 0.6)
        self.assertTrue(all(frame[..., 3].any() for frame in self.eye("mbt_turret")))


if __name__ == "__main__":
    unittest.main()
