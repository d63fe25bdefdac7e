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

    def test_a_few_arrows_do_not_keep_rough_turntables_from_turning(self):
        # Each frame is drawn at a size of its own, so no camera fits well.
        rough = [
            np.roll(frame[np.arange(H) * (9 - i % 3) // 10], -8, 0)
            for i, frame in enumerate(RING)
        ]
        for name in "jeep", "truck", "van", "bus", "lorry":
            self.write(f"game/tiles/{name}.png", np.hstack(rough))
        self.write("game/tiles/jeep_smoke.png", np.hstack(rough))
        self.write("game/tiles/jeep_big.png", RING[3].repeat(3, 0).repeat(3, 1))
        for side in "left", "right":
            self.write(f"game/tiles/arrow_{side}.png", RING[2])
        self.write("game/maps/isle.png", RING[0])
        self.assertEqual(
            sorted(self.init("game")), ["arrow", "bus", "jeep", "lorry", "truck", "van"]
        )
        self.assertEqual(self.checked["jeep"]["directions"], 8)

    def test_a_packed_sheet_with_no_index_is_no_building(self):
        packed = np.zeros((419, 613, 4), np.uint8)
        for i in range(12):
            x, y = i % 4 * 137 + i * 7 % 40, i // 4 * 95 + i * 23 % 90
            np.maximum(
                packed[y : y + H, x : x + W],
                RING[i % 8],
                out=packed[y : y + H, x : x + W],
            )
        self.write("game/foes.png", packed)
        self.write("game/jeep.png", np.hstack(RING))
        self.assertEqual(len(self.init("game")), 1)
        self.assertRegex(self.said, "no even grid.*foes.png")

    def test_a_units_sheets_turn_alike(self):
        for i, frame in enumerate(RING):
            degrees = -45 * i % 360
            self.write(f"jeep/idle/{degrees}/0.png", frame)
            self.write(f"jeep/die/{degrees}/0.png", RING[1])
        (unit,) = self.init("jeep").values()
        turning = [(sheet["first"], sheet["turn"]) for sheet in unit["sheet"]]
        self.assertEqual(turning, [(0, "counterclockwise")] * 2)

    def test_a_shadow_or_translucence_does_not_hide_the_first_heading(self):
        from_east = np.hstack(RING[2::-1] + RING[:2:-1])
        shadow = (
            np.roll(from_east, (-7, -14), (0, 1))
            // np.uint8(3)
            * np.uint8([0, 0, 0, 1])
        )
        self.write(
            "game/shaded.png", np.where(from_east[..., 3:] > 85, from_east, shadow)
        )
        self.write("game/ghost.png", from_east // np.uint8([1, 1, 1, 3]))
        found = [(u["first"], u["turn"]) for u in self.init("game").values()]
        self.assertEqual(found, [(90, "counterclockwise")] * 2)

    def test_layers_in_folders_of_their_own(self):
        for i, frame in enumerate(RING):
            self.write(f"jeep/color/{i:04}.png", frame)
            self.write(f"jeep/depth/{i:04}.png", frame[..., 3].copy())
        (unit,) = self.init("jeep").values()
        self.assertEqual(unit["depth"], "../jeep/depth/{direction}.png")

    def test_the_frames_of_animated_files_are_directions_or_poses(self):
        def write(name, frames):
            first, *rest = map(Image.fromarray, frames)
            out = io.BytesIO()
            first.save(out, "PNG", save_all=True, append_images=rest)
            self.write(name, out.getvalue())

        write("game/jeep/jeep.png", RING)
        for name, frame in zip(COMPASS, RING):
            write(f"game/man/walk_{name}.png", [np.roll(frame, i, 0) for i in range(3)])
        self.init("game")
        self.assertEqual(self.checked["jeep"]["directions"], 8)
        self.assertEqual(self.checked["man"]["animations"]["walk"]["poses"], [0, 1, 2])

    def test_boxes_give_the_cell_the_margin_and_the_spacing(self):
        ripped = Image.new("RGB", (8 * (W + 2) + 40, 2 * (H + 2) + 30), "teal")
        for i, frame in enumerate(RING * 2):
            box = Image.new("RGBA", (W, H), "magenta")
            box.alpha_composite(Image.fromarray(frame))
            ripped.paste(box, (3 + i % 8 * (W + 2), 5 + i // 8 * (H + 2)))
        ripped.paste("white", (3, 2 * H + 14, 200, 2 * H + 24))
        unit = self.init(self.write("jeep.png", np.asarray(ripped)))["jeep"]
        found = [unit[key] for key in ("frame", "margin", "spacing", "directions")]
        self.assertEqual(found, [[W, H], [3, 5], [2, 2], 8])
        self.assertEqual(self.checked["jeep"]["poses"], 2)

    def test_a_row_of_squares_with_a_small_part_that_circles(self):
        row = np.zeros((64, 8 * 64, 4), np.uint8)
        for i, angle in enumerate(np.arange(8) * np.pi / 4):
            x, y = int(64 * i + 29 + 24 * np.sin(angle)), int(29 - 12 * np.cos(angle))
            row[y : y + 6, x : x + 6] = 255
        self.assertEqual(
            self.init(self.write("gun.png", row))["gun"]["frame"], [64, 64]
        )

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
