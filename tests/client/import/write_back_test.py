"""Writing StarCraft's files back."""

import dataclasses
import itertools
import unittest

import numpy as np
import starcraft_files as sc
from harness import digests
from PIL import Image
from small_game import SIEGED, TANK, GameTest, indices_of, on_canvas, tank, turret


class WritingTest(GameTest):
    def test_a_tank_and_its_turret_drop_in_and_read_back(self):
        self.write_frames(250, range(19))
        tall = sc.Sprite((160, 20), turret().frames)
        tall.frames = [
            sc.Frame(f.layers, np.add(f.offset, (0, -54))) for f in tall.frames
        ]
        self.write("game/anim/MAIN_251.anim", sc.anim(tall))
        before = sc.read_anim((self.farm.dir / "game/anim/main_250.anim").read_bytes())
        units, said = self.bake(self.unit(TANK, poses=[0]), "eye,anim")
        self.assertAlmostEqual(units["a"]["tilt"], 40, delta=1)
        self.assertIn("frames 17-18 of image 250 were not baked", said)

        hull, top = (self.written(f"anim/main_{image}.anim") for image in (250, 251))
        self.assert_holds_the_eye_frames(hull, "a")
        self.assert_holds_the_eye_frames(top, "a_turret")
        self.assertGreater(top.canvas[1], 20)
        for frame in top.frames:
            far = np.add(frame.offset, frame.layers["diffuse"].shape[1::-1])
            self.assertTrue(min(frame.offset) >= 0 and (far <= top.canvas).all())
        for layer in before.frames[0].layers:
            kept = on_canvas(hull, 18, layer, before.canvas)
            np.testing.assert_array_equal(kept, on_canvas(before, 18, layer))

        solid = self.eye("a")[8][..., 3] == 255
        for layer, channel, sheet, wanted in (
            ("teamcolor", 0, "team", 0),
            ("emissive", 0, "emissive", 0),
            ("normal", 0, "normal", 0),
            ("normal", 3, "normal", 1),
        ):
            found = on_canvas(hull, 8, layer, solid.shape[::-1])[..., channel]
            error = found.astype(int) - self.eye("a", sheet)[8][..., wanted]
            self.assertLess(np.abs(error[solid]).mean(), 8, layer)

        points = sc.read_lo((self.out / "game/unit/terran/tank.lol").read_bytes())
        wanted = np.divide(units["a"]["turret"]["eye_offsets"][0][:17], 4)
        np.testing.assert_allclose(points, wanted, atol=0.7)

        roster = self.unit(TANK, mod=self.out / "game", method="relief", poses=[0])
        self.assertEqual(self.check(roster)["a_turret"]["frames"], 17)

    def test_a_base_that_does_not_turn_takes_its_turrets_tilt(self):
        self.write_frames(253, [12])
        both = [{"name": n, "starcraft": "game"} for n in ("a", "b")]
        both[0]["unit_id"], both[1]["unit_id"] = SIEGED, TANK
        roster = self.roster(*both)
        units, _ = self.bake(roster, "eye,anim")
        self.assertEqual(units["a"]["calibration"]["source"], "turret")
        self.assertEqual(units["a"]["tilt"], units["a_turret"]["tilt"])
        self.assertEqual(units["a"]["turret"]["point"][:2], [0, 0])
        names = sorted(path.name for path in (self.out / "game/anim").iterdir())
        self.assertEqual(names, [f"main_{image}.anim" for image in (250, 251, 253)])

        self.farm.eyebake("pin", roster, self.out)
        pinned = self.check(roster)
        self.assertEqual(pinned.keys(), units.keys())
        self.assertEqual(pinned["b_turret"]["tilt"], units["b_turret"]["tilt"])

    def test_hd2_and_sd_keep_their_form(self):
        self.write("game/HD2/anim/main_250.anim", sc.anim(tank(2), scale=2))
        sd = sc.sd_anim({3: tank(4), 250: tank(2), 251: turret(2), 254: 251})
        self.write("game/SD/mainSD.anim", sd)
        for name, sprite in ("tank", tank(2)), ("tankt", turret(2)):
            self.write(f"game/unit/terran/{name}.grp", sc.grp(indices_of(sprite)))
        hd2 = {"name": "hd2", "starcraft": "game", "image_id": 250, "variant": "hd2"}
        both = {"name": "sd", "starcraft": "game", "unit_id": TANK, "variant": "sd"}
        self.bake(self.roster(hd2, both), "eye,anim")
        self.assert_holds_the_eye_frames(self.written("HD2/anim/main_250.anim"), "hd2")
        for image, name, old in (250, "sd", tank(2)), (251, "sd_turret", turret(2)):
            sprite = self.written("SD/mainSD.anim", image)
            self.assertEqual(sprite.canvas, (0, 0))
            self.assert_holds_the_eye_frames(sc.Sprite(old.canvas, sprite.frames), name)
        np.testing.assert_array_equal(
            self.written("SD/mainSD.anim", 3).frames[5].layers["diffuse"],
            sc.read_anim(sd, 3).frames[5].layers["diffuse"],
        )

    def test_bakes_of_one_unit_each_add_up_in_the_files_that_hold_many(self):
        self.write("game/SD/mainSD.anim", sc.sd_anim({250: tank(4), 251: turret(4)}))
        for name, sprite in ("tank", tank(4)), ("tankt", turret(4)):
            self.write(f"game/unit/terran/{name}.grp", sc.grp(indices_of(sprite)))
        lights = [(30, 20, 0xFF, 9, 50)] * 17
        self.write("game/anim/main.lit", sc.lit({250: lights, 251: lights}))
        a, b = (
            {"name": name, "starcraft": "game", "image_id": image}
            for name, image in (("a", 250), ("b", 251))
        )

        def bake(roster, *flags):
            self.farm.eyebake(
                "bake", roster, "-o", self.out, "--outputs", "anim", *flags
            )
            return {f"game/{k}": v for k, v in digests(self.out / "game").items()}

        roster = self.roster(a, b)
        both = self.farm.quiet_bake(roster, "--outputs", "anim")
        first = bake(roster, "--only", "a")
        self.assertNotEqual(first["game/SD/mainSD.anim"], both["game/SD/mainSD.anim"])
        self.assertLessEqual(bake(roster, "--only", "b").items(), both.items())
        self.assertLessEqual(bake(roster, "--only", "a").items(), both.items())
        self.assertLessEqual(first.items(), bake(self.roster(a)).items())

    def test_a_dxt1_diffuse_keeps_its_one_bit_alpha(self):
        sprite = dataclasses.replace(tank(), dxt1_layers={"diffuse", *sc.DXT1_LAYERS})
        self.write("game/anim/main_250.anim", sc.anim(sprite))
        self.bake(self.unit(TANK, turret=""), "eye,anim")
        written = self.written("anim/main_250.anim")
        self.assertIn("diffuse", written.dxt1_layers)
        self.assert_holds_the_eye_frames(written, "a")

    def test_every_variant_holds_the_same_pictures_at_the_same_places(self):
        self.write("game/HD2/anim/main_250.anim", sc.anim(tank(2), scale=2))
        self.write("game/SD/mainSD.anim", sc.sd_anim({250: tank(4)}))
        self.write("game/unit/terran/tank.grp", sc.grp(indices_of(tank(4))))
        self.bake(self.unit(TANK, turret=""), "anim")
        hd, hd2 = (self.written(f"{f}anim/main_250.anim") for f in ("", "HD2/"))
        sd = sc.Sprite(tank(4).canvas, self.written("SD/mainSD.anim", 250).frames)
        self.assertEqual(hd.canvas, (2 * hd2.canvas[0], 2 * hd2.canvas[1]))
        for number, (step, small) in itertools.product(range(17), [(2, hd2), (4, sd)]):
            side = 240 // step
            wanted = on_canvas(hd, number, canvas=(240, 240))[..., 3]
            wanted = wanted.reshape(side, step, side, step).mean(axis=(1, 3))
            found = on_canvas(small, number, canvas=(side, side))[..., 3]
            self.assertLess(np.abs(found - wanted).sum() / wanted.sum(), 0.03)

    def test_lights_stay_where_they_were_on_the_unit(self):
        lights = {250: [(30, 20, 0xFF, 9, 50)] * 17, 7: [(1, 2, 3, 4, 5)]}
        self.write("game/anim/main.lit", sc.lit(lights))
        self.bake(self.unit(TANK, turret=""), "anim")
        data = (self.out / "game/anim/main.lit").read_bytes()
        self.assertEqual(sc.read_lit(data, 7), lights[7])

        def from_the_unit(sprite, lights):
            middle = np.floor_divide(sprite.canvas, 2)
            pairs = zip(sprite.frames, lights, strict=True)
            return [(*(f.offset - middle + at[:2]), *at[2:]) for f, at in pairs]

        self.assertEqual(
            from_the_unit(self.written("anim/main_250.anim"), sc.read_lit(data, 250)),
            from_the_unit(tank(), lights[250]),
        )

    def test_frames_have_a_gutter_and_depth_keeps_its_code(self):
        units, _ = self.bake(self.unit(TANK, turret=""), "eye,anim")
        sprite = self.written("anim/main_250.anim")
        for a, b in itertools.combinations(sprite.frames, 2):
            apart = [
                np.subtract(p.corner, q.corner) - q.layers["diffuse"].shape[1::-1]
                for p, q in ((a, b), (b, a))
            ]
            self.assertGreaterEqual(np.max(apart), 2)

        art, eye = units["a"]["calibration"]["depth_code"], units["a"]["eye"]
        width = eye["frame"][0]
        sheet = np.asarray(Image.open(self.out / "a/eye/depth.png"), float)
        nearer = (sheet[:, 8 * width : 9 * width] - eye["depth"]["zero"]) / 16
        found = on_canvas(sprite, 8, "ao_depth", eye["frame"])[..., 3]
        error = found - (art["zero"] + art["per_pixel"] * nearer)
        self.assertLess(np.abs(error[self.eye("a")[8][..., 3] == 255]).mean(), 1.5)


if __name__ == "__main__":
    unittest.main()
