"""Reading StarCraft's files."""

import json
import tomllib
import unittest

import numpy as np
import starcraft_files as sc
from small_game import (
    LURKER,
    LURKER_SCRIPT,
    TANK,
    VESSEL,
    VESSEL_SCRIPT,
    GameTest,
    indices_of,
    on_canvas,
    tank,
)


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

    def test_an_export_keeps_its_canvas_beside_a_grp_of_another(self):
        frames = [on_canvas(tank(), i) for i in range(17)]
        for i, frame in enumerate(frames):
            self.write(f"250_hd_diffuse_{i:03}.png", frame)
        layers = [{"id": 0, "filename_prefix": "250_hd_diffuse", "encoding": "Raw"}]
        index = {"frame_count": 17, "offset_x": 0, "offset_y": 0, "layers": layers}
        self.write("t.json", json.dumps(index))
        self.write("game/unit/terran/tank.grp", sc.grp([np.ones((32, 32), "u1")] * 17))
        found = self.check(self.unit(TANK, sprite="t.json"))["a"]
        self.assertEqual(found["pivot"], [76, 60])

    def test_an_empty_path_drops_a_layer_of_the_unit_and_its_turret(self):
        self.assertIn("depth", self.check(self.unit(TANK))["a"]["layers"])
        for unit in self.check(self.unit(TANK, depth="")).values():
            self.assertNotIn("depth", unit["layers"])
            self.assertIn("team", unit["layers"])
            self.assertEqual(unit["warnings"], [])

    def test_a_turret_does_not_take_the_defaults_correction(self):
        roster = self.unit(TANK, model="")
        roster.write_text('[defaults]\nmodel = "hull.glb"\n' + roster.read_text())
        self.assertIn("a_turret", self.check(roster))

    def test_init_gives_the_players_names_and_leaves_out_unused_ids(self):
        ids = {146: 921, 70: 256, 91: 256, 92: 250}
        self.write_tables("game", {i: {"image": image} for i, image in ids.items()})
        names = [r"terran\tank.grp"] * 5 + [r"zerg\lurker.grp", "", r"p\scout.grp"]
        self.write("game/arr/images.tbl", sc.tbl(names))
        for image in 256, 920:
            self.write_frames(image, range(17))
        units = tomllib.loads(self.farm.eyebake("init", "game").stdout)["unit"]
        self.assertEqual(
            {unit["name"]: unit["unit_id"] for unit in units},
            {"scout": 70, "tank": 92, "sunken_colony": 146},
        )


class ScriptTest(GameTest):
    def play(self, script, frames=68):
        self.write_frames(920, range(frames))
        self.write("game/scripts/iscript.bin", sc.iscript({1: script}))
        return self.check(self.unit(LURKER))["a"]

    def test_an_attack_ends_where_the_script_waits_for_the_next_order(self):
        script = """GndAttkInit:; playfram 0; wait 1; playfram 17; wait 2;
            idle:; wait 125; goto idle"""
        self.assertEqual(
            self.play(script)["animations"]["GndAttkInit"],
            {"poses": [0, 1], "ms": [42, 84], "loop": False},
        )

    def test_a_lead_in_plays_once_and_then_the_loop(self):
        script = """Walking:; playfram 0; wait 1; playfram 17; wait 2; again:;
            playfram 34; wait 3; playfram 51; wait 4; goto again"""
        once = {"poses": [0, 1], "ms": [42, 84], "loop": False, "next": "Walking"}
        loop = {"poses": [2, 3], "ms": [126, 168], "loop": True}
        found = self.play(script)["animations"]
        self.assertEqual(found, {"WalkingLeadIn": once, "Walking": loop})

    def test_a_death_that_faces_north_may_be_stored_in_sets(self):
        script = """Init:; playfram 0; end; Death:; setfldirect 0; playfram 17;
            wait 1; playfram 34; wait 1; playfram 51; wait 1; end"""
        found = self.play(script)
        self.assertEqual(found["poses"], 4)
        self.assertEqual(found["animations"]["Death"]["poses"], [1, 2, 3])

    def test_parts_are_attached_by_every_opcode_and_when_built(self):
        for image in 260, 261:
            self.write_frames(image, range(17))
        for code in "imgolorig 261", "switchul 261", "imgoluselo 261 0 0":
            script = f"Init:; playfram 0; end; Built:; {code}; end"
            self.write("game/scripts/iscript.bin", sc.iscript({2: script}))
            self.assertEqual(list(self.check(self.unit(VESSEL))), ["a", "a_part"])

    def test_the_ground_is_that_of_the_frames_that_are_shown(self):
        frame = tank().frames[8]
        lifted = sc.Frame(frame.layers, np.add(frame.offset, (0, -40)))
        grounds = []
        for frames in [frame], [frame, lifted, lifted]:
            sprite = sc.Sprite(tank().canvas, frames)
            self.write("game/anim/main_260.anim", sc.anim(sprite))
            script = sc.iscript({2: "Init:; playfram 0; end"})
            self.write("game/scripts/iscript.bin", script)
            units, _ = self.bake(self.unit(VESSEL, kind="ground", tilt=40))
            self.assertEqual(len(units["a"]["poses"]), len(frames))
            grounds.append(units["a"]["ground"])
        self.assertAlmostEqual(*grounds, delta=1)


if __name__ == "__main__":
    unittest.main()
