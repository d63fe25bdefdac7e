"""StarCraft's own files, which are not in this repository."""

import io
import json
import shutil
import struct
import subprocess
import sys
import tomllib
import unittest

import numpy as np
import starcraft_files as sc
from as_user import SAMPLES, UserTest, needs_samples
from PIL import Image, ImageDraw
from small_game import GameTest, offsets, sprite_of, tank

GAME = SAMPLES / "samples/starcraft/game"
needs_game = unittest.skipUnless(GAME.is_dir(), "no StarCraft files")


def largest_piece(frame):
    """Its share of the frame's solid pixels."""
    solid = Image.fromarray(np.uint8(frame[..., 3] >= 64)).copy()
    total, largest = np.count_nonzero(solid), 0
    while len(left := np.argwhere(np.asarray(solid))):
        ImageDraw.floodfill(solid, tuple(left[0][::-1]), 0)
        largest = max(largest, len(left) - np.count_nonzero(solid))
    return largest / total


@needs_game
class RealGameTest(GameTest):
    def real(self, unit_id, **keys):
        return self.unit(unit_id, starcraft=GAME, **keys)

    def test_the_ghost_is_whole_with_or_without_its_tilt(self):
        for keys in {}, {"tilt": 42}:
            ghost = self.bake(self.real(1, poses=[0, 1, 2], **keys))[0]["a"]
            self.assertAlmostEqual(ghost["tilt"], 42, delta=2)
            self.assertAlmostEqual(ghost["ground"], -28, delta=3)
            self.assertEqual(ghost["warnings"], [])
            self.assertGreater(min(pose["fit"] for pose in ghost["poses"]), 0.9)
            self.assertGreater(min(map(largest_piece, self.eye("a"))), 0.99)

    def test_no_scrap_floats_beside_the_carrier_or_the_temple(self):
        for unit_id in 72, 174:
            self.bake(self.real(unit_id, poses=[0]))
            self.assertGreater(min(map(largest_piece, self.eye("a"))), 0.999)

    def test_deaths_that_are_stored_in_sets(self):
        for unit_id, poses in (41, 23), (46, 17), (103, 35):
            self.assertEqual(self.check(self.real(unit_id))["a"]["poses"], poses)

    def test_no_attack_waits_for_the_next_order(self):
        for unit_id in 7, 37:
            attack = self.check(self.real(unit_id))["a"]["animations"]["GndAttkInit"]
            self.assertLess(max(attack["ms"]), 500)

    def test_the_missile_turret_has_its_head(self):
        # The samples lack the head's own art.
        base = (GAME / "unit/terran/missile.grp").read_bytes()
        self.write("mod/unit/terran/missilet.grp", base)
        self.assertEqual(list(self.check(self.real(124, mod="mod"))), ["a", "a_part"])

    def test_init_names_units_as_players_do(self):
        units = tomllib.loads(self.farm.eyebake("init", GAME).stdout)["unit"]
        ids = {unit["name"]: unit["unit_id"] for unit in units}
        self.assertEqual(ids["lurker"], 103)
        self.assertEqual([name for name in ids if "scout_" in name], [])

    def test_every_anim_is_written_and_read_again_in_either_compression(self):
        for path in sorted((GAME / "HD2/anim").glob("*.anim")):
            image, original = int(path.stem[5:]), sc.read_anim(path.read_bytes())
            for dxt1 in False, True:
                with self.subTest(image=image, dxt1=dxt1):
                    self.round_trip(image, with_diffuse(path.read_bytes(), dxt1))
                    sprite = self.written(f"HD2/anim/{path.name}")
                    self.assertEqual(len(sprite.frames), len(original.frames))
                    self.assertEqual("diffuse" in sprite.dxt1_layers, dxt1)

    def round_trip(self, image, data):
        name = f"HD2/anim/main_{image}.anim"
        self.write(f"mod/{name}", data)
        unit = {"name": "a", "starcraft": GAME, "image_id": image, "poses": [0]}
        baked = self.bake(self.roster({**unit, "mod": "mod"}), "eye,anim")[0]["a"]
        sprite = self.written(name)
        columns = 17 if baked["mirror"] else 1
        self.assert_holds_the_eye_frames(sprite, "a", columns=columns)
        again = self.check(
            self.roster({**unit, "mod": self.out / "game", "variant": "hd2"})
        )["a"]
        self.assertEqual(again["pivot"], [side // 2 for side in sprite.canvas])


def with_diffuse(data, dxt1):
    """A one-image .anim with its first layer in DXT1 or DXT5, at the file's end."""
    record = 0x14C + 12
    start, size = struct.unpack_from("<2I", data, record)
    if (data[start + 84 : start + 88] == b"DXT1") == dxt1:
        return data
    pixels = np.asarray(Image.open(io.BytesIO(data[start : start + size])))
    packed = sc.dds(pixels, dxt5=not dxt1)
    place = struct.pack("<2I", len(data), len(packed))
    return data[:record] + place + data[record + 8 :] + packed


@needs_samples
class RealTablesTest(UserTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES / "samples/formats/arr", self.farm.dir / "game/arr")

    def scores(self, names):
        truth = SAMPLES / "corpus/truth"
        known = json.loads((truth / "truth.json").read_text())
        self.write("truth/truth.json", json.dumps({n: known[n] for n in names}))
        for name in names:
            shutil.copyfile(truth / f"{name}.png", self.farm.dir / f"truth/{name}.png")
        tool = [sys.executable, SAMPLES / "tools/score.py", self.farm.dir, self.out]
        return json.loads(subprocess.check_output([*tool, "--json"]))["units"]

    def test_the_lurker_reads_main_920_with_or_without_images_rel(self):
        self.write("game/anim/main_920.anim", sc.anim(tank(4)))
        roster = self.roster({"name": "a", "starcraft": "game", "unit_id": 103})
        self.assertEqual(self.check(roster)["a"]["frames"], 17)
        (self.farm.dir / "game/arr/images.rel").unlink()
        self.assertEqual(self.check(roster)["a"]["frames"], 17)

    def test_corpus_units_score_as_they_do_from_png(self):
        corpus = SAMPLES / "corpus"
        images = {"guard": 239, "tank": 250, "tank_turret": 251}
        for unit in tomllib.loads((corpus / "roster.toml").read_text())["unit"]:
            if unit["name"] in images:
                sprite = sprite_of(corpus / unit["name"], tuple(unit["frame"]))
                self.write(
                    f"game/anim/main_{images[unit['name']]}.anim", sc.anim(sprite)
                )
        self.write("game/unit/terran/tank.lol", sc.lo(offsets(corpus)))
        units = [("guard", 0), ("tank", 5)]
        self.bake(
            self.roster(
                *({"name": n, "starcraft": "game", "unit_id": i} for n, i in units)
            )
        )
        packed = self.scores(images)
        only = ["--only", "guard", "--only", "tank", "--outputs", "eye"]
        self.farm.eyebake("bake", corpus / "roster.toml", "-o", self.out, *only)
        plain = self.scores(images)
        for name in images:
            found, wanted = (s[name]["groups"]["depth"] for s in (packed, plain))
            print(name, packed[name], plain[name], sep="\n")
            self.assertAlmostEqual(found["iou"], wanted["iou"], delta=0.003)
            self.assertAlmostEqual(found["psnr"], wanted["psnr"], delta=0.2)
            self.assertLessEqual(packed[name]["tilt"], 0.5)


if __name__ == "__main__":
    unittest.main()
