"""A small game in StarCraft's formats, made of the example art."""

import functools
import json

import numpy as np
import starcraft_files as sc
from as_user import UserTest, cells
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

    def written(self, path, image=0):
        return sc.read_anim((self.out / "game" / path).read_bytes(), image)

    def assert_holds_the_eye_frames(self, sprite, name, rows=(0,), columns=17):
        """`rows` are the frames at which the unit's poses start."""
        cut = "diffuse" in sprite.dxt1_layers
        frames = self.eye(name)
        for pose, first in enumerate(rows):
            row = frames[pose * len(frames) // self.pose_count(name) :]
            for number, eye in enumerate(row[:columns], first):
                found = on_canvas(sprite, number, canvas=eye.shape[1::-1])
                weight = eye[..., 3:] >= 128 if cut else eye[..., 3:] / 255
                self.assertLess(np.abs(found[..., 3:] / 255 - weight).mean(), 0.005)
                error = np.abs(found.astype(int) - eye) * weight
                self.assertLessEqual(error[..., :3].mean(), 10 * weight.mean())

    def pose_count(self, name):
        return len(json.loads((self.out / name / "unit.json").read_text())["poses"])
