"""`init` on a game's folder, with all that lies there beside the units."""

import io
import tomllib
import unittest

import numpy as np
from as_user import UserTest, cells
from harness import EXAMPLES
from PIL import Image, PngImagePlugin

W, H = 152, 120
HALF = cells(EXAMPLES / "tank/color.png", (W, H))[::4]
RING = HALF + [frame[:, ::-1] for frame in HALF[3:0:-1]]
COMPASS = "n", "ne", "e", "se", "s", "sw", "w", "nw"


def sheet(frames, across):
    frames = frames + [0 * frames[0]] * (-len(frames) % across)
    rows = [frames[i : i + across] for i in range(0, len(frames), across)]
    return np.vstack([np.hstack(row) for row in rows])


def blinking(count):
    """Frames of something that stands still, with a lamp that moves."""
    frames = [RING[1].copy() for _ in range(count)]
    for i, frame in enumerate(frames):
        frame[50:54, 60 + 2 * i : 64 + 2 * i] = 255
    return frames


class WholeGameTest(UserTest):
    def init(self, *art):
        """The entries by name, with their defaults, once `check` accepts them."""
        self.said = self.farm.eyebake("init", *art, "-o", "rosters/game.toml").stderr
        self.checked = self.check("rosters/game.toml")
        self.toml = tomllib.loads((self.farm.dir / "rosters/game.toml").read_text())
        defaults = self.toml.get("defaults", {})
        return {unit["name"]: defaults | unit for unit in self.toml["unit"]}

    def test_units_are_named_for_their_folders_and_the_rest_is_left_out(self):
        shadow = np.hstack(RING) * np.uint8([0, 0, 0, 1])
        for name in "jeep", "truck":
            self.write(f"game/units/{name}/unit_{name}.png", np.hstack(RING))
            self.write(f"game/units/{name}/unit_{name}_s.png", shadow)
            self.write(f"game/units/{name}/ico_{name}.png", RING[3][::3, ::3])
        self.write("game/units/depot/main.png", sheet(blinking(10), 5))
        self.write("game/ui/arrow.png", RING[0])
        self.write("game/ground/grass.png", np.uint8(np.arange(243).reshape(9, 9, 3)))
        self.write("game/ground/stone.png", RING[2])
        units = self.init("game")
        self.assertEqual(sorted(units), ["depot", "jeep", "truck"])
        self.assertEqual(units["jeep"]["shadow"], "../game/units/jeep/unit_jeep_s.png")
        self.assertEqual(self.checked["jeep"]["directions"], 8)
        depot = self.checked["depot"]
        found = depot["kind"], depot["directions"], depot["poses"]
        self.assertEqual(found, ("building", 1, 10))
        self.assertEqual(self.toml["defaults"]["frame"], [W, H])
        self.assertEqual(self.said.count("front from back"), 1)
        self.assertIn("ico_jeep.png", self.said)

    def test_animations_of_the_largest_zoom_level_make_one_unit(self):
        for zoom, step in (1, 2), (2, 1):
            for name, frame in zip(COMPASS, RING):
                walk, haul = frame[::step, ::step], frame[6::step, 10::step]
                self.write(f"man/walk_{name}_{zoom}.png", sheet([walk] * 3, 2))
                self.write(f"man/walk_{name}_{zoom}_pc.png", sheet([walk] * 3, 2))
                self.write(f"man/haul_{name}_{zoom}.png", sheet([haul] * 2, 2))
            self.write(f"man/idle_{zoom}.png", RING[3][2::step, 4::step])
        (unit,) = self.init("man").values()
        self.assertEqual((unit["name"], unit["art_scale"]), ("man", 2))
        sheets = {table["animation"]: table for table in unit["sheet"]}
        self.assertEqual(sheets["haul"]["frame"], [W - 10, H - 6])
        self.assertIn("team", sheets["walk"])
        self.assertEqual(sheets["idle"]["first"], 135)
        for name, cut in ("haul", [10, 6]), ("idle", [4, 2]):
            moved = np.subtract(sheets["walk"]["pivot"], sheets[name]["pivot"])
            self.assertEqual(list(moved), cut)
        self.assertEqual(self.checked["man"]["poses"], 6)

    def test_folders_named_in_degrees_are_directions_however_alike(self):
        for hut in "hut0", "hut1":
            for degrees in 45, 135, 225, 315:
                for pose, frame in enumerate(blinking(5)):
                    self.write(f"game/{hut}/idle/{degrees}/{pose}.png", frame)
        self.init("game")
        found = {n: (u["directions"], u["poses"]) for n, u in self.checked.items()}
        self.assertEqual(found, {"hut0": (4, 5), "hut1": (4, 5)})

    def test_a_stated_cell_and_a_turret_in_the_hulls_sheet(self):
        margin = (H // 4, H // 4), (W // 4, W // 4), (0, 0)
        turrets = [np.pad(frame[::2, ::2], margin) for frame in RING]
        # So much room that half a cell would do as well.
        wide = [np.pad(f, ((0, H), (0, 0), (0, 0))) for f in RING + turrets]
        text, out = PngImagePlugin.PngInfo(), io.BytesIO()
        text.add_text("FrameSize", f"{W},{2 * H}")
        Image.fromarray(sheet(wide, 8)).save(out, "PNG", pnginfo=text)
        units = self.init(self.write("mbt.png", out.getvalue()))
        self.assertEqual(units["mbt"]["frame"], [W, 2 * H])
        self.assertEqual(self.checked["mbt"]["turret"], "mbt_turret")
        self.assertEqual([unit["poses"] for unit in units.values()], [[0], [1]])

    def test_the_roster_replaces_a_file_only_by_force_and_never_art(self):
        art, roster = self.write("a.png", np.hstack(RING)), self.write("r.toml", "x")
        said = self.farm.eyebake("init", art, "-o", roster, code=2).stderr
        self.assertIn("--force", said)
        self.assertEqual(roster.read_text(), "x")
        self.farm.eyebake("init", art, "-o", art, "--force", code=2)
        self.farm.eyebake("init", art, "-o", roster, "--force")
        self.assertIn('color = "a.png"', roster.read_text())
        self.check(roster)


if __name__ == "__main__":
    unittest.main()
