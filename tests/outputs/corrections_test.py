"""An artist corrects the examples, with Pillow and with Blender."""

import json
import shutil
import struct
import unittest
from pathlib import Path

import numpy as np
from art import write_roster
from blender import run_blender
from game import OUT, Unit, iou
from harness import FarmTest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
INK = (255, 0, 255, 255)


def centred(frame, size=(400, 400)):
    screen = Image.new("RGBA", size)
    corner = [(side - own) // 2 for side, own in zip(size, frame.shape[1::-1])]
    screen.paste(Image.fromarray(frame), tuple(corner))
    return np.asarray(screen)


def edited_glb(path, edit):
    data = path.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    document = json.loads(data[20 : 20 + length])
    edit(document)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + data[20 + length :]
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


class CorrectionTest(FarmTest):
    def bake(self, roster, *arguments, **options):
        return self.farm.eyebake("bake", roster, "-o", self.out, *arguments, **options)

    def ant(self, keys="", poses=2):
        return write_roster(
            self.farm.dir, ant={"poses": poses, "radius": 16, "keys": keys}
        )

    def refusal(self, keys):
        return self.farm.eyebake("check", self.ant(keys), code=2).stderr


class SculptTest(CorrectionTest):
    def test_a_pose_comes_back_from_blender_as_it_went(self):
        art = Path(shutil.copytree(ROOT / "docs/examples", self.farm.dir / "art"))
        names = ("walker", "flyer", "depot")
        jobs = {
            n: {"file": OUT / n / "pose_000.glb", "export": art / f"{n}.glb"}
            for n in names
        }
        run_blender(self.farm.dir, jobs)
        text = (art / "roster.toml").read_text()
        for name in names:
            poses = "poses = [0]\n" if name == "walker" else ""
            text = text.replace(
                f'name = "{name}"\n', f'name = "{name}"\nmodel = "{name}.glb"\n{poses}'
            )
        (art / "roster.toml").write_text(text)
        self.bake(
            art / "roster.toml",
            *(f"--only={name}" for name in names),
            "--outputs",
            "eye,glb",
        )
        for name in names:
            first, second = Unit(name), Unit(name, self.out)
            self.assertEqual(second.json["poses"][0]["method"], "model")
            pairs = [
                [centred(unit.frame(0, heading)) for unit in (first, second)]
                for heading in first.eye["headings"]
            ]
            overlap = np.mean([iou(*pair) for pair in pairs])
            # The lamp now follows the camera round the building, as in no art of it.
            alike = pairs[:1] if name == "depot" else pairs
            a, b = np.array(alike, float).swapaxes(0, 1)
            inside = np.minimum(a[..., 3], b[..., 3]) == 255
            error = np.abs(a - b)[inside][:, :3].mean()
            masks = [
                unit.sheets["team"][: unit.eye["frame"][1]].sum()
                for unit in (first, second)
            ]
            print(
                f"{name}: IoU {overlap:.3f}, colours off by {error:.1f}, mask {masks[1] / masks[0]:.2f}"
            )
            self.assertGreaterEqual(overlap, 0.97)
            self.assertLess(error, 20)
            self.assertAlmostEqual(masks[1] / masks[0], 1, delta=0.2)

    def test_an_override_replaces_one_pose_and_an_edit_of_it_is_baked(self):
        self.bake(self.ant())
        before = Unit("ant", self.out)
        source = shutil.copy(self.out / "ant/pose_001.glb", self.farm.dir / "first.glb")
        roster = self.ant('[[unit.override]]\nposes = [1]\nmodel = "tall.glb"')
        for height in (2, 1.5):
            stretch = lambda document: document["nodes"][0].update(scale=[1, height, 1])
            (self.farm.dir / "tall.glb").write_bytes(edited_glb(source, stretch))
            self.bake(roster)
            after = Unit("ant", self.out)
            ground = before.json["ground"]
            tops = [np.nanmax(unit.heights(1, 90)) - ground for unit in (before, after)]
            self.assertAlmostEqual(tops[1], height * tops[0], delta=1.5)
            self.assertEqual(after.json["ground"], ground)
            np.testing.assert_array_equal(
                *(centred(u.frame(0, 90)) for u in (before, after))
            )

    def test_a_whole_unit_as_model_gives_its_pose_at_rest(self):
        self.bake(self.ant())
        before = centred(Unit("ant", self.out).frame(0, 45))
        shutil.copy(self.out / "ant/unit.glb", self.farm.dir / "all.glb")
        said = self.bake(self.ant('model = "all.glb"')).stderr
        self.assertIn("stands in for 2 poses", said)
        self.assertGreater(
            iou(before, centred(Unit("ant", self.out).frame(1, 45))), 0.96
        )

    def test_a_translucent_picture_comes_back_from_its_own_mesh(self):
        picture = np.zeros((48, 48, 4), "u1")
        y, x = np.mgrid[:48, :48]
        picture[((x - 24) / 20) ** 2 + ((y - 24) / 11) ** 2 < 1] = (90, 160, 220, 110)
        Image.fromarray(picture).save(self.farm.dir / "ghost.png")
        roster = self.farm.dir / "ghost.toml"
        text = '[[unit]]\nname = "ghost"\ncolor = "ghost.png"\nframe = [48, 48]\n'
        text += "directions = 1\ntilt = 40\neye_directions = 4\n"
        bakes = []
        for more in ("", 'model = "ghost.glb"'):
            roster.write_text(text + more)
            said = self.bake(roster).stderr
            shutil.copy(self.out / "ghost/pose_000.glb", self.farm.dir / "ghost.glb")
            bakes.append(centred(Unit("ghost", self.out).frame(0, 90))[..., 3])
        self.assertNotIn("covers other pixels", said)
        self.assertAlmostEqual(bakes[1].max(), bakes[0].max(), delta=8)
        first, second = (alpha > 50 for alpha in bakes)
        self.assertGreater((first & second).sum() / (first | second).sum(), 0.93)

    def test_a_mesh_in_place_of_several_reliefs_turns(self):
        self.bake(self.ant('method = "relief"', poses=1))
        shutil.copy(self.out / "ant/pose_000.glb", self.farm.dir / "own.glb")
        self.bake(self.ant('method = "relief"\nmodel = "own.glb"', poses=1))
        front, side = (centred(Unit("ant", self.out).frame(0, h)) for h in (180, 90))
        self.assertLess(iou(front, side), 0.9)

    def test_a_faulty_file_is_refused_with_its_cause(self):
        source = OUT / "flyer/pose_000.glb"
        (self.farm.dir / "secret.bin").write_bytes(bytes(64))
        faults = {
            "is no .glb": b'{"asset": {}}',
            "cut short": source.read_bytes()[:-9],
            "without compression": lambda d: d.update(
                extensionsRequired=["KHR_draco_mesh_compression"]
            ),
            "check its scale": lambda d: d["nodes"][0].update(scale=[100, 100, 100]),
            "no faces": lambda d: d["nodes"][0].pop("mesh"),
            "form no tree": lambda d: d["nodes"][0].update(children=[0]),
            "outside its view": lambda d: d["accessors"][0].update(count=10**6),
            "outside its buffer": lambda d: d["bufferViews"][0].update(
                byteOffset=10**9
            ),
            "needs another file": lambda d: d["buffers"].append(
                {"uri": "secret.bin", "byteLength": 64}
            ),
            "a buffer is empty": lambda d: d["buffers"][0].update(byteLength=0),
            "pack it in": lambda d: d["images"].__setitem__(0, {"uri": "ant.png"}),
        }
        for cause, fault in faults.items():
            data = fault if isinstance(fault, bytes) else edited_glb(source, fault)
            (self.farm.dir / "bad.glb").write_bytes(data)
            self.assertRegex(self.refusal('model = "bad.glb"'), f"bad.glb.*{cause}")


class RetouchTest(CorrectionTest):
    def test_a_painted_cell_comes_back_and_outlasts_a_larger_canvas(self):
        self.bake(self.ant("eye_scale = 2"))
        first = Unit("ant", self.out)
        (width, height), cell = first.eye["frame"], first.frame(1, 90).copy()
        cell[height // 2 - 4 : height // 2 + 4, width // 2 - 4 : width // 2 + 4] = INK
        cell[:, : width // 4] = 0
        sheet = np.zeros_like(first.sheets["color"])
        sheet[height:, 2 * width : 3 * width] = cell
        Image.fromarray(sheet).save(self.farm.dir / "paint.png")
        shutil.copy(OUT / "flyer/pose_000.glb", self.farm.dir / "large.glb")
        for more in ("", '[[unit.override]]\nposes = [0]\nmodel = "large.glb"'):
            self.bake(self.ant(f'eye_scale = 2\nretouch = "paint.png"\n{more}'))
            unit = Unit("ant", self.out)
            again, painted = centred(unit.frame(1, 90)), centred(cell)
            np.testing.assert_array_equal(again[..., 3], painted[..., 3])
            np.testing.assert_array_equal(
                again[again[..., 3] > 0], painted[again[..., 3] > 0]
            )
            beside = unit.frame(1, 135).astype(int)
            self.assertGreater((np.abs(beside - INK).max(axis=2) < 40).sum(), 16)
            opposite = [centred(u.frame(1, 270))[..., 3].sum() for u in (first, unit)]
            self.assertLess(opposite[1], 0.92 * opposite[0])
        self.assertGreater(unit.eye["frame"][0], width)

    def test_a_sheet_of_another_layout_is_refused_with_the_cause(self):
        stripe = np.zeros((40, 160, 4), "u1")
        stripe[5:15] = INK
        faults = {
            "8 columns .* and 2 rows": np.zeros((40, 100, 4), "u1"),
            "with its transparency": np.full((40, 160, 3), 255, "u1"),
            "runs over the edge": stripe,
        }
        for cause, pixels in faults.items():
            Image.fromarray(pixels).save(self.farm.dir / "bad.png")
            self.assertRegex(self.refusal('retouch = "bad.png"'), f"bad.png.*{cause}")

    def test_an_edit_in_out_points_to_the_manual_and_force_spares_a_correction(self):
        self.bake(self.ant())
        sheet = self.out / "ant/eye/color.png"
        Image.open(sheet).save(sheet, optimize=True)
        edited = sheet.read_bytes()
        said = self.bake(self.ant("eye_tilt = 6"), code=1).stderr
        self.assertRegex(said, "`retouch`: see docs/corrections.md")
        said = self.bake(self.ant(f'retouch = "{sheet}"'), "--force", code=1).stderr
        self.assertIn("is an input", said)
        self.assertEqual(sheet.read_bytes(), edited)


if __name__ == "__main__":
    unittest.main()
