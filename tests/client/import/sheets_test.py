"""Other games' art through `init`, `check`, `bake` and `pin`."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
import unittest

import numpy as np
from as_user import SAMPLES, UserTest, cells, needs_samples
from harness import EXAMPLES, digests
from PIL import Image, ImageDraw

TANK = cells(EXAMPLES / "tank/color.png", (152, 120))
# Eight directions, clockwise from north.
RING = TANK[::4] + [frame[:, ::-1] for frame in TANK[12:0:-4]]
RING_16 = TANK[:16:2] + [frame[:, ::-1] for frame in TANK[:0:-2]]
WILD = SAMPLES / "samples/wild"


def on_key(frame, key):
    return np.where(frame[..., 3:] > 127, frame[..., :3], np.uint8(key))


class InitTest(UserTest):
    def init(self, *art):
        """The units that it proposes, once `check` has accepted them."""
        text = self.farm.eyebake("init", *art).stdout
        self.check(self.write("roster.toml", text))
        roster = tomllib.loads(text)
        return [roster.get("defaults", {}) | unit for unit in roster["unit"]]

    def assert_has(self, unit, **keys):
        self.assertEqual({key: unit.get(key) for key in keys}, keys)

    def assert_like(self, roster):
        stated = tomllib.loads(roster.read_text())["unit"]
        found = self.init(*(roster.parent / unit["name"] for unit in stated))
        for unit, wanted in zip(found, stated, strict=True):
            with self.subTest(wanted["name"]):
                keys = "name", "frame", "directions", "mirror"
                self.assert_has(unit, **{key: wanted.get(key) for key in keys})
                self.assertNotEqual(unit.get("turn"), "counterclockwise")
                for layer in "depth", "normal", "team":
                    self.assertEqual(layer in unit, layer in wanted)

    def test_the_examples(self):
        self.assert_like(EXAMPLES / "roster.toml")

    @needs_samples
    def test_the_corpus(self):
        self.assert_like(SAMPLES / "corpus/roster.toml")

    @needs_samples
    def test_other_games_sheets(self):
        sheets = "boswars-tank", "boswars-apc", "naev-admonisher/admonisher.png"
        tank, apc, ship = self.init(*(WILD / sheet for sheet in sheets))
        self.assert_has(tank, frame=[96, 96], directions=8, turn="clockwise")
        self.assert_has(apc, frame=[96, 96], directions=5, mirror=True)
        self.assert_has(ship, frame=[68, 68], directions=64, turn="counterclockwise")
        self.assertIn("shadow", tank)

    def test_rows_that_turn_the_other_way_on_a_key_colour(self):
        column = np.vstack([on_key(f, (255, 0, 255)) for f in RING[::-1]])
        (unit,) = self.init(self.write("mon été.bmp", np.hstack([column] * 2)))
        self.assert_has(
            unit,
            name="mon été",
            layout="rows",
            directions=8,
            turn="counterclockwise",
            color_key="#ff00ff",
        )

    def test_a_file_per_direction(self):
        for i, frame in enumerate(RING):
            self.write(f"tank/{45 * i}/0.png", frame)
        (unit,) = self.init("tank")
        self.assert_has(unit, color="tank/{direction}/0.png", turn="clockwise")
        self.assertEqual(unit["direction_names"][:3], ["0", "45", "90"])

    def test_four_rows_in_the_order_of_their_names(self):
        north, east, south, west = RING[::2]
        for frames, headings in (
            ((south, west, east, north), ["S", "W", "E", "N"]),
            ((north, south, west, east), ["N", "S", "W", "E"]),
            ((north, east, south, west), None),
        ):
            steps = [[np.roll(f, i, axis=0) for i in range(3)] for f in frames]
            sheet = self.write("a.png", np.vstack([np.hstack(row) for row in steps]))
            (unit,) = self.init(sheet)
            self.assert_has(unit, layout="rows", directions=4, headings=headings)

    def test_files_named_for_the_screen_with_the_layer_in_mid_name(self):
        for name, frame in zip(("up", "right", "down", "left"), RING[::2]):
            self.write(f"art/tank_color_{name}.png", frame)
            self.write(f"art/tank_depth_{name}.png", frame[..., 3])
        (unit,) = self.init("art")
        self.assert_has(
            unit,
            color="art/tank_color_{direction}.png",
            depth="art/tank_depth_{direction}.png",
            direction_names=["up", "right", "down", "left"],
            headings=["N", "E", "S", "W"],
        )

    def test_numbered_files_that_do_not_turn_are_poses(self):
        for i, frame in enumerate(cells(EXAMPLES / "creature/color.png", (148, 160))):
            self.write(f"art/die_{i}.png", frame)
        (unit,) = self.init("art")
        self.assert_has(unit, color="art/die_{pose}.png", directions=1)

    def test_a_series_that_lacks_a_file_is_one_unit_and_check_names_it(self):
        for i, frame in enumerate(RING):
            for pose in range(2):
                self.write(f"art/{i}/{pose}.png", frame)
        (self.farm.dir / "art/5/1.png").unlink()
        said = self.farm.eyebake("init", "art")
        self.assertEqual(said.stdout.count("[[unit]]"), 1)
        self.assertIn("lacks 1", said.stderr)
        roster = self.write("roster.toml", said.stdout)
        self.assertIn("5/1.png", self.farm.eyebake("check", roster, code=2).stderr)

    def test_directions_that_wrap_with_spare_cells_or_several_poses(self):
        ring_32 = TANK + [frame[:, ::-1] for frame in TANK[15:0:-1]]
        for frames, across, directions in (
            (RING_16 + [0 * TANK[0]] * 4, 5, 16),
            (RING_16 * 3, 8, 16),
            (ring_32 * 2, 16, 32),
        ):
            rows = [frames[i : i + across] for i in range(0, len(frames), across)]
            sheet = self.write("a.png", np.vstack([np.hstack(row) for row in rows]))
            (unit,) = self.init(sheet)
            self.assert_has(unit, layout="wrap", directions=directions, mirror=None)

    def test_an_atlas_with_its_layers_beside_an_earlier_bake(self):
        for name in "a.png", "a_depth.png", "out/a/eye/color.png":
            self.write(f"art/{name}", np.hstack(RING_16))
        self.write("art/out/a/unit.json", "{}")
        frames = [{"frame": dict(x=152 * i, y=0, w=152, h=120)} for i in range(16)]
        self.write("art/a.json", json.dumps({"frames": frames}))
        (unit,) = self.init("art")
        self.assert_has(unit, directions=16, depth="art/a_depth.png")

    def test_an_atlas_of_poses_is_not_taken_for_more_directions(self):
        for frames, directions in (
            ([frame for frame in TANK for _ in range(2)], 17),
            (cells(EXAMPLES / "creature/color.png", (148, 160)), 1),
        ):
            h, w, _ = frames[0].shape
            self.write("a.png", np.hstack(frames))
            boxes = [
                {"frame": dict(x=w * i, y=0, w=w, h=h)} for i in range(len(frames))
            ]
            (unit,) = self.init(self.write("a.json", json.dumps({"frames": boxes})))
            self.assert_has(unit, directions=directions)

    def test_no_art_is_an_error(self):
        self.write("notes/readme.txt", "")
        self.assertIn("no art", self.farm.eyebake("init", "notes", code=2).stderr)


class FormatsTest(UserTest):
    def test_each_gives_the_pixels_that_pillow_reads(self):
        picture = Image.fromarray(np.hstack(RING[:2]))
        keyed = Image.fromarray(on_key(np.asarray(picture), (255, 0, 255)))
        files = {
            **{f"{mode}.png": (picture.convert(mode), {}) for mode in ("LA", "P")},
            "keyed.png": (keyed, {"transparency": (255, 0, 255)}),
            "grey.png": (keyed.convert("L"), {}),
            "rgb.bmp": (keyed, {}),
            "indexed.bmp": (keyed.quantize(), {}),
            "plain.tga": (picture, {}),
            "packed.tga": (picture, {"compression": "tga_rle", "orientation": 1}),
            "plain.dds": (picture, {}),
            "lossy.jpg": (keyed, {"quality": 100, "subsampling": 0}),
        }
        for name, (image, options) in files.items():
            with self.subTest(name):
                image.save(self.farm.dir / name, **options)
                seen = Image.open(self.farm.dir / name).convert("RGBA")
                self.write("seen.png", np.asarray(seen))
                keys = {"frame": [152, 120], "color_key": "#ff00ff", "key_tolerance": 9}
                found, wanted = (
                    self.picture(color=f, **keys) for f in (name, "seen.png")
                )
                np.testing.assert_allclose(found, wanted, atol=3 * ("jpg" in name))

    def test_team_colour_by_palette_range(self):
        picture = Image.fromarray(np.uint8([[0, 1, 2, 0]]), "P")
        for name, second in ("a.png", [200, 0, 0]), ("b.png", [200] * 3):
            picture.putpalette([0, 0, 0, 0, 90, 0, *second])
            picture.save(self.farm.dir / name, transparency=0)
        plain = self.picture(color="b.png")
        found = self.picture(color="a.png", team_indices=[2, 5])
        np.testing.assert_array_equal(found, plain)
        self.assertIn("team", self.check("roster.toml")["a"]["layers"])


class BakeTest(UserTest):
    def test_a_trimmed_atlas_bakes_to_the_pixels_of_its_grid(self):
        frames = {}
        atlas = {
            layer: Image.new("RGBA", (152 * 17, 152)) for layer in ("color", "depth")
        }
        for i, color in enumerate(TANK):
            x, y, right, bottom = box = Image.fromarray(color[..., 3]).getbbox()
            frames[f"tank {i}"] = {
                "frame": {"x": 152 * i, "y": 0, "w": right - x, "h": bottom - y},
                "rotated": i % 2 == 1,
                "spriteSourceSize": {"x": x, "y": y},
                "sourceSize": {"w": 152, "h": 120},
            }
            for layer, page in atlas.items():
                cell = cells(EXAMPLES / f"tank/{layer}.png", (152, 120))[i]
                part = Image.fromarray(cell).crop(box)
                page.paste(part.rotate(-90 * (i % 2), expand=True), (152 * i, 0))
        packed = {k: self.write(f"{k}.png", np.asarray(v)) for k, v in atlas.items()}
        packed["atlas"] = self.write("atlas.json", json.dumps({"frames": frames}))
        grid = {layer: EXAMPLES / f"tank/{layer}.png" for layer in atlas}
        both = {"directions": 17, "mirror": True, "voxel": 2}
        self.bake(
            self.roster(
                {"name": "atlas", **packed, **both},
                {"name": "grid", **grid, **both, "frame": [152, 120]},
            )
        )
        self.assertEqual(
            digests(self.out / "atlas/eye"), digests(self.out / "grid/eye")
        )

    def test_pin_keeps_the_roster_and_the_bake(self):
        depth = np.asarray(Image.open(EXAMPLES / "tank/depth.png").convert("L"))
        self.write("depth.png", np.where(depth, 255 - depth, depth))
        shutil.copy(EXAMPLES / "tank/color.png", self.farm.dir)
        lines = [
            "\ufeff# Its depth runs the other way.",
            "[[unit]]",
            "name = 'a'  # ours",
            "color = 'color.png'\r\ndepth = 'depth.png'\r\nframe = [152,\r\n  120]",
            "mirror = true\r\nvoxel = 2",
            "[[unit.override]]\r\nposes = 0\r\nunderside = 'cut'",
        ]
        roster = self.write("roster.toml", "\r\n".join(lines))
        baked = self.bake(roster)[0]["a"]
        self.assertLess(baked["calibration"]["depth_code"]["per_pixel"], 0)
        before = digests(self.out / "a/eye")
        self.farm.eyebake("pin", roster, self.out)
        text = roster.read_bytes().decode()
        added = r"(tilt|axis_offset|depth_zero|depth_per_pixel) = \S+\r\n"
        self.assertEqual(re.subn(added, "", text), ("\r\n".join(lines), 4))
        self.assertEqual(self.bake(roster)[0]["a"]["tilt"], baked["tilt"])
        self.assertEqual(digests(self.out / "a/eye"), before)
        self.assertIn("nothing", self.farm.eyebake("pin", roster, self.out).stdout)

    def test_uneven_headings_are_used_and_pinned(self):
        drawn = (2, 4, 6, 10, 12, 14)
        sheet = self.write("a.png", np.hstack([RING_16[i] for i in drawn]))
        roster = self.roster(
            {"name": "a", "color": sheet, "frame": [152, 120], "voxel": 2, "first": 30}
        )
        baked = self.bake(roster)[0]["a"]
        self.assertEqual(baked["warnings"], [])
        self.assertIn("unevenly spaced", str(baked["notes"]))
        headings = baked["calibration"]["headings"]
        np.testing.assert_allclose(headings, np.multiply(drawn, 22.5), atol=1.5)
        self.farm.eyebake("pin", roster, self.out)
        listed = ", ".join(f"{heading:g}" for heading in headings)
        self.assertIn(f"headings = [{listed}]", roster.read_text())
        pinned = self.bake(roster)[0]["a"]
        self.assertIsNone(pinned["calibration"]["headings"])
        self.assertEqual(pinned["tilt"], baked["tilt"])
        self.assertNotIn("unevenly spaced", str(pinned["notes"]))

    def test_the_coarsest_voxel_that_a_roster_allows(self):
        unit = {"name": "a", "color": self.write("a.png", np.hstack(RING))}
        self.bake(self.roster(unit | {"frame": [152, 120], "voxel": 16}))
        self.assertTrue(all(frame[..., 3].any() for frame in self.eye("a")))

    def test_a_description_that_does_not_fit_gets_its_warning(self):
        flash = Image.fromarray(RING[2].copy())
        ImageDraw.Draw(flash).ellipse((118, 25, 150, 65), "yellow")
        cases = {
            "sound": (RING, None),
            "backwards": (RING[:1] + RING[:0:-1], "other way round"),
            "swapped": (RING[:1] + [RING[2], RING[1]] + RING[3:], "left out"),
            "flash": (RING[:2] + [np.asarray(flash)] + RING[3:], "2 .*left out"),
        }
        units = [
            {"name": name, "color": self.write(f"{name}.png", np.hstack(frames))}
            | {"frame": [152, 120], "voxel": 2}
            for name, (frames, _) in cases.items()
        ]
        baked, _ = self.bake(self.roster(*units))
        for name, (_, warning) in cases.items():
            with self.subTest(name):
                self.assertRegex("\n".join(baked[name]["warnings"]), warning or "^$")

    @needs_samples
    def test_the_wild_roster(self):
        text = (EXAMPLES / "wild/roster.toml").read_text()
        units = []
        for entry in text.split("[[unit]]")[1:]:
            folder = WILD / re.search('name = "(.*)"', entry)[1]
            kept = r"(images/enemies/|\w*idle/.direction./)?[^/\"]+"
            units.append(re.sub(f'"/usr/[^"]*?/({kept})"', rf'"{folder}/\1"', entry))
        for name, index in (
            ("antlion", "flare-antlion/animations/enemies/antlion.txt"),
            ("249", "freedroid-249/atlas.txt"),
        ):
            script = [sys.executable, EXAMPLES / "wild/index_to_csv.py", WILD / index]
            self.write(f"{name}.csv", subprocess.check_output(script))
        roster = "[[unit]]".join(["[defaults]\nposes = [0]\n", *units])
        baked, _ = self.bake(self.write("roster.toml", roster))
        self.assertEqual(len(baked), 8)
        tilts = {"naev": 45, "flare": 30, "freedroid": 30, "horizons": 30}
        for name, unit in baked.items():
            game, warnings = name.split("-")[0], "\n".join(unit["warnings"])
            with self.subTest(name):
                self.assertLessEqual(
                    abs(tilts.get(game, unit["tilt"]) - unit["tilt"]), 2
                )
                self.assertEqual("no camera fits" in warnings, game == "btanks")
                shadowed = game in ("btanks", "flare", "widelands")
                self.assertEqual("a shadow is drawn" in str(unit["notes"]), shadowed)


if __name__ == "__main__":
    unittest.main()
