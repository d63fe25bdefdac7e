"""StarCraft's files in and out, from a small game made of the example art."""

import functools
import json
import shutil
import subprocess
import sys
import tomllib
import unittest

import numpy as np
import starcraft_files as sc
from as_user import SAMPLES, UserTest, cells, needs_samples
from harness import EXAMPLES
from PIL import Image

TANK, TURRET, SIEGED, SIEGED_TURRET, LURKER, VESSEL, SKIMMER = 5, 6, 30, 31, 103, 9, 2
UNITS = {
    TANK: {"image": 250, "turret": TURRET},
    TURRET: {"image": 251, "flags": 0x10},
    SIEGED: {"image": 253, "turret": SIEGED_TURRET},
    SIEGED_TURRET: {"image": 254, "flags": 0x10},
    LURKER: {"image": 921},
    VESSEL: {"image": 260, "flags": 0x4},
    SKIMMER: {"image": 256, "movement": 0xC1},
}
NAMES = [
    r"terran\Tank.grp",
    r"terran\tankt.grp",
    r"terran\TANKT.grp",
    r"terran\stank.grp",
    r"terran\Tank.lol",
    r"zerg\lurker.grp",
    r"terran\vessel.grp",
    r"terran\skimmer.grp",
]
IMAGES = {
    250: {"grp": 1, "turns": 1, "lo": 5},
    251: {"grp": 2, "turns": 1},
    253: {"grp": 4},
    254: {"grp": 3, "turns": 1},
    256: {"grp": 8, "turns": 1},
    260: {"grp": 7, "script": 2},
    261: {"turns": 1},
    262: {"draw": 10},
    921: {"grp": 6, "turns": 1, "script": 1},
}
# Two sets, three frames of death, and a set that starts on no multiple of 17.
LURKER_SCRIPT = """Init:; playfram 17; idle:; wait 9; goto idle;
Death:; playsndrand 2 1 2; setfldirect 0; playfram 34; wait 2; playfram 35; wait 2;
playfram 36; wait 4; end; Walking:; move 4; playfram 0; wait 1; call step;
goto Walking; step:; playfram 37; wait 3; return"""
VESSEL_SCRIPT = "Init:; imgul 262 0 0; imgol 261 0 0; playfram 0; end"


@functools.cache
def sprite_of(folder, cell, step=1):
    """A unit's sheets as a sprite, from every `step`-th pixel."""
    sheets = {
        path.stem: cells(path, cell)
        for path in folder.iterdir()
        if path.suffix == ".png"
    }
    frames = []
    for i, color in enumerate(sheets["color"]):
        zero, full = np.zeros_like(color[..., 0]), np.full_like(color[..., 0], 255)
        depth = sheets["depth"][i][..., 0]
        layers = {
            "diffuse": color,
            # Not 0: outside the outline, retail files hold filler.
            "ao_depth": np.dstack([zero, full, zero, np.where(depth, depth, 52)]),
        }
        if "normal" in sheets:
            x, y = sheets["normal"][i][..., 0], sheets["normal"][i][..., 1]
            layers["normal"] = np.dstack([x, zero, zero, y])
        if "team" in sheets:
            layers["teamcolor"] = layers["emissive"] = sheets["team"][i]
        box = Image.fromarray(color[::step, ::step, 3]).getbbox()
        left, top = (side // 4 * 4 for side in box[:2])
        cut = {
            name: layer[::step, ::step][top : box[3], left : box[2]]
            for name, layer in layers.items()
        }
        frames.append(sc.Frame(cut, (left, top)))
    return sc.Sprite((cell[0] // step, cell[1] // step), frames)


def tank(step=1):
    return sprite_of(EXAMPLES / "tank", (152, 120), step)


def turret(step=1):
    return sprite_of(EXAMPLES / "tank_turret", (160, 128), step)


def offsets(folder):
    table = np.loadtxt(folder / "tank/turret_offsets.csv", delimiter=",", skiprows=1)
    return np.round(table / 4)


def on_canvas(sprite, number, layer="diffuse", canvas=None):
    """A frame about the middle of a canvas."""
    canvas, frame = canvas or sprite.canvas, sprite.frames[number]
    corner = np.add(frame.offset, np.floor_divide(canvas, 2))
    corner -= np.floor_divide(sprite.canvas, 2)
    picture = Image.new("RGBA", tuple(canvas))
    picture.paste(Image.fromarray(frame.layers[layer]), tuple(corner))
    return np.asarray(picture)


def indices_of(sprite):
    """Grey levels from index 16 up, and index 8 for the team's colour."""
    return [
        np.uint8(
            np.where(on_canvas(sprite, i, "teamcolor")[..., 0] > 127, 8, 16 + g // 2)
            * (alpha > 127)
        )
        for i in range(len(sprite.frames))
        for _, g, _, alpha in [np.moveaxis(on_canvas(sprite, i), 2, 0)]
    ]


class GameTest(UserTest):
    def setUp(self):
        super().setUp()
        self.write_tables("game")
        self.write("game/arr/images.tbl", sc.tbl(NAMES))
        self.write("game/images.rel", sc.rel({921: (0x200, 920)}))
        self.write("game/Unit/Terran/tank.LOL", sc.lo(offsets(EXAMPLES)))
        self.write("game/anim/main_250.anim", sc.anim(tank()))
        self.write("game/anim/MAIN_251.anim", sc.anim(turret()))

    def write_tables(self, folder, units=UNITS, extended=0):
        rows = {
            "units": {i: {"flingy": i, **unit} for i, unit in units.items()},
            "flingy": {i: {"sprite": i + 1} for i in units},
            "sprites": {i + 1: unit for i, unit in units.items()},
            "images": IMAGES,
        }
        for table, entries in rows.items():
            self.write(f"{folder}/arr/{table}.dat", sc.dat(table, entries, extended))

    def write_frames(self, image, numbers):
        sprite = sc.Sprite(tank().canvas, [tank().frames[n % 17] for n in numbers])
        self.write(f"game/anim/main_{image}.anim", sc.anim(sprite))

    def unit(self, unit_id, **keys):
        unit = {"name": "a", "starcraft": "game", "unit_id": unit_id}
        return self.roster({**unit, **keys})


class ReadingTest(GameTest):
    def test_init_lists_every_unit_whose_art_is_there(self):
        for image in 253, 256, 260, 261, 262, 920:
            self.write_frames(image, range(17))
        scripts = {1: LURKER_SCRIPT, 2: VESSEL_SCRIPT}
        self.write("game/scripts/iscript.bin", sc.iscript(scripts))
        roster = self.write("roster.toml", self.farm.eyebake("init", "game").stdout)
        found = {
            name: (unit["kind"], unit["directions"], unit["turret"])
            for name, unit in self.check(roster).items()
        }
        wanted = {
            "skimmer": ("hover", 17, None),
            "tank": ("ground", 17, "tank_turret"),
            "tank_turret": ("turret", 17, None),
            "vessel": ("flyer", 1, None),
            "vessel_part": ("flyer", 17, None),
            "stank": ("ground", 1, "stank_turret"),
            "stank_turret": ("turret", 17, None),
            "lurker": ("ground", 17, None),
        }
        self.assertEqual(found, wanted)

    def test_the_script_names_sets_and_single_frames(self):
        self.write_frames(920, range(54))
        plain = self.check(self.unit(LURKER))["a"]
        self.assertEqual((plain["poses"], plain["animations"]), (3 + 3, {}))
        self.write("game/scripts/iscript.bin", sc.iscript({1: LURKER_SCRIPT}))
        found = self.check(self.unit(LURKER))["a"]["animations"]
        wanted = {
            "Init": {"poses": [1], "ms": [378], "loop": False},
            "Death": {"poses": [2, 3, 4], "ms": [84, 84, 168], "loop": False},
            "Walking": {"poses": [0, 5], "ms": [42, 126], "loop": True},
        }
        self.assertEqual(found, wanted)

    def test_every_variant_gives_the_pixels_that_pillow_decodes(self):
        self.write("game/unit/terran/tank.grp", sc.grp(indices_of(tank(4))))
        for variant, step, path, data in (
            ("hd", 1, "anim/main_250.anim", sc.anim(tank())),
            ("hd2", 2, "HD2/anim/main_250.anim", sc.anim(tank(2), scale=2)),
            ("sd", 4, "SD/mainSD.anim", sc.sd_anim({0: tank(4), 250: 0})),
        ):
            self.write(f"game/{path}", data)
            sprite = sc.Sprite(tank(step).canvas, sc.read_anim(data).frames)
            self.write(
                "sheet.png", np.hstack([on_canvas(sprite, i) for i in range(17)])
            )
            np.testing.assert_array_equal(
                self.picture(starcraft="game", image_id=250, variant=variant),
                self.picture(color="sheet.png", frame=sprite.canvas, mirror=True),
                variant,
            )

    def test_a_grp_takes_any_form_of_palette(self):
        indices = indices_of(tank(4))
        colors = np.random.default_rng(1).integers(0, 256, (256, 4), np.uint8)
        lines = "".join(f"{r} {g} {b}\r\n" for r, g, b, _ in colors)
        palettes = {
            "raw.pal": colors[:, :3].tobytes(),
            "tileset.wpe": colors.tobytes(),
            "riff.pal": b"RIFF" + bytes(20) + colors.tobytes(),
            "jasc.pal": "JASC-PAL\r\n0100\r\n256\r\n" + lines,
        }
        colors[:, 3], colors[0], colors[8] = 255, 0, 255
        self.write("sheet.png", colors[np.hstack(indices)])
        wanted = self.picture(color="sheet.png", frame=tank(4).canvas, mirror=True)
        for i, (name, data) in enumerate(palettes.items()):
            self.write("game/unit/terran/tank.grp", sc.grp(indices, i % 2 == 0))
            keys = {"variant": "grp", "palette": self.write(name, data)}
            found = self.picture(starcraft="game", image_id=250, **keys)
            np.testing.assert_array_equal(found, wanted, name)

    def test_animosity_exports_in_files_and_in_one_image(self):
        frames = [on_canvas(tank(), i) for i in range(17)]
        self.write("sheet.png", np.hstack(frames))
        wanted = self.picture(color="sheet.png", frame=tank().canvas, mirror=True)
        grid = {"first_frame": 0, "frame_count": 17, "frame_width": 152}
        layers = [
            {"id": 0, "filename_prefix": "t_hd_diffuse", "encoding": "Raw"},
            {"id": 6, "sub_id": 1, "filename_prefix": "t_hd_depth", "name": "ao_depth"},
        ]
        layers[1]["encoding"] = "SingleChannel"
        for i, frame in enumerate(frames):
            self.write(f"t_hd_diffuse_{i:03}.png", frame)
            self.write(f"t_hd_depth_{i:03}.png", np.full_like(frame[..., 0], 90))
        rows = frames[:16], frames[16:] + [frames[0] * 0] * 15
        self.write("all.png", np.vstack([np.hstack(row) for row in rows]))
        whole = [{**grid, "frame_height": 120, "layer": 0, "path": r"C:\mod\all.png"}]
        for images in [], whole:
            index = {"frame_count": 17, "offset_x": 0, "offset_y": 0, "layers": layers}
            self.write("t.json", json.dumps({**index, "multi_frame_images": images}))
            np.testing.assert_array_equal(self.picture(sprite="t.json"), wanted)
            self.assertIn("depth", self.check("roster.toml")["a"]["layers"])

    def test_a_mod_lies_over_the_game(self):
        self.write_tables("mod", {300: {"image": 250, "flags": 4}}, extended=999)
        self.write(
            "mod/anim/main_250.anim", sc.anim(sc.Sprite((8, 8), tank().frames * 2))
        )
        found = self.check(self.unit(300, mod="mod"))["a"]
        self.assertEqual((found["kind"], found["poses"]), ("flyer", 2))

    def test_a_skin_is_taken_where_it_has_the_image(self):
        twice = sc.Sprite(tank().canvas, tank().frames * 2)
        self.write("game/anim/Carbot/main_250.anim", sc.anim(twice))
        found = self.check(self.unit(TANK, skin="carbot"))
        self.assertEqual((found["a"]["poses"], found["a_turret"]["poses"]), (2, 1))
        said = self.farm.eyebake("check", self.unit(TANK, skin="Carbto"), code=2)
        self.assertIn('"Carbto" is no folder', said.stderr)

    def test_what_is_missing_or_cut_is_named(self):
        def fault(unit_id):
            return self.farm.eyebake("check", self.unit(unit_id), code=2).stderr

        self.assertRegex(fault(LURKER), "roster.toml:4: .* extract anim/main_920.anim")
        self.assertIn("units.dat ends at id 227", fault(228))
        self.write("game/anim/main_250.anim", sc.anim(tank())[:-9])
        self.assertRegex(fault(TANK), "main_250.anim: .* cut off")


class WritingTest(GameTest):
    def written(self, path, image=0):
        return sc.read_anim((self.out / "game" / path).read_bytes(), image)

    def assert_holds_the_eye_frames(self, sprite, name):
        for number, eye in enumerate(self.eye(name)[:17]):
            found = on_canvas(sprite, number, canvas=eye.shape[1::-1])
            weight = eye[..., 3:] / 255
            self.assertLess(np.abs(found[..., 3:] / 255 - weight).mean(), 0.005)
            error = np.abs(found.astype(int) - eye) * weight
            self.assertLess(error[..., :3].mean() / weight.mean(), 10)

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
