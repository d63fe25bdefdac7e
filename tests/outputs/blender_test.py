"""Headless Blender opens the models, and draws them as the eye frames show them."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
from blender import run_blender
from game import OUT, Unit, iou
from PIL import Image

SIZE = (200, 160)
CENTRE = (100, 80)
# The unit, its file, the heading, and the seconds into its animation.
SHOTS = {
    "walker": ("walker", "pose_000.glb", 135, 0),
    "flyer": ("flyer", "pose_000.glb", 45, 0),
    "hull": ("tank", "pose_000.glb", 135, 0),
    "grey": ("grey", "pose_000.glb", 90, 0),
    "walking": ("walker", "unit.glb", 90, 0.25),
    "tank": ("tank", "unit.glb", 112.5, 0),
}


def all_jobs():
    jobs = {"vdb": {"file": str(OUT / "tank/pose_000.vdb")}}
    for name, (unit, file, heading, seconds) in SHOTS.items():
        jobs[name] = {
            "file": str(OUT / unit / file),
            "size": SIZE,
            "tilt": 5,
            "heading": heading,
            "seconds": seconds,
            "pixels_per_metre": Unit(unit).json["pixels_per_metre"],
            "pivot_height": Unit(unit).in_model(np.zeros(3))[1],
        }
    return jobs


def eye_frame(name, pose, heading):
    screen = Image.new("RGBA", SIZE)
    Unit(name).draw(pose, heading, CENTRE, screen)
    return screen


def hues(pixels):
    """Without brightness: a frame has its heading's light, and a model one for all."""
    colors = pixels[:, :3] + 16.0
    return (colors / colors.sum(axis=1, keepdims=True)).ravel()


class BlenderTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with tempfile.TemporaryDirectory() as folder:
            cls.found = run_blender(Path(folder), all_jobs())
            cls.pictures = {
                name: np.asarray(Image.open(f"{folder}/{name}.png")) for name in SHOTS
            }

    def assert_matches(self, name, frame):
        rendered, frame = self.pictures[name], np.asarray(frame)
        inside = np.minimum(rendered[..., 3], frame[..., 3]) == 255
        overlap = iou(rendered, frame)
        likeness = np.corrcoef(hues(rendered[inside]), hues(frame[inside]))[0, 1]
        print(f"{name}: IoU {overlap:.3f}, hues correlate at {likeness:.3f}")
        self.assertGreaterEqual(overlap, 0.95)
        self.assertGreater(likeness, 0.8)

    def test_a_pose_matches_its_eye_frame(self):
        for name in ("walker", "flyer", "hull"):
            with self.subTest(name):
                unit, _, heading, _ = SHOTS[name]
                self.assert_matches(name, eye_frame(unit, 0, heading))

    def test_a_unit_plays_its_animation(self):
        walk = Unit("walker").json["animations"]["walk"]
        _, _, heading, seconds = SHOTS["walking"]
        step = np.searchsorted(np.cumsum(walk["ms"]), 1000 * seconds)
        self.assertGreater(step, 0)
        self.assert_matches(
            "walking", eye_frame("walker", walk["poses"][step], heading)
        )

    def test_a_unit_stands_on_the_ground_in_one_pose_with_one_clip(self):
        found = self.found["walking"]
        (_, _, feet), (_, _, top) = found["bounds"]
        self.assertAlmostEqual(feet, 0, delta=0.1)
        self.assertAlmostEqual(top, Unit("walker").height(), delta=0.2)
        self.assertEqual(found["meshes"], 1)
        self.assertEqual(found["clips"], ["walk-loop"])

    def test_the_turret_is_on_its_mount(self):
        hull, heading = Unit("tank"), SHOTS["tank"][2]
        dx, dy = hull.json["turret"]["eye_offsets"][0][hull.column(heading)]
        screen = eye_frame("tank", 0, heading)
        Unit("tank_turret").draw(0, heading, (CENTRE[0] + dx, CENTRE[1] + dy), screen)
        self.assert_matches("tank", screen)

    def test_mid_grey_stays_mid_grey(self):
        for picture in (self.pictures["grey"], Unit("grey").sheets["color"]):
            colors = picture[picture[..., 3] > 64][:, :3]
            self.assertGreater(len(colors), 1000)
            np.testing.assert_allclose(colors, 128, atol=1)

    def test_the_volume_loads_where_the_mesh_is(self):
        vdb, glb = self.found["vdb"], self.found["hull"]
        self.assertCountEqual(vdb["grids"], ["surface", "density", "color"])
        # Blender bounds a volume by its blocks of 8 voxels, band included.
        np.testing.assert_allclose(vdb["bounds"], glb["bounds"], atol=11 / 16)


if __name__ == "__main__":
    unittest.main()
