"""Art as packers, Aseprite and Doom's tools save it, against its plain grid."""

import io
import json
import struct
import tomllib
import unittest

import numpy as np
from as_user import UserTest, cells, toml
from harness import EXAMPLES
from PIL import Image, ImageChops, PngImagePlugin

W, H = 152, 120
HALF = cells(EXAMPLES / "tank/color.png", (W, H))[::4]
# Eight directions, clockwise from north.
RING = HALF + [frame[:, ::-1] for frame in HALF[3:0:-1]]
STEP = 160


def box(frame):
    x, y, right, bottom = Image.fromarray(frame[..., 3]).getbbox()
    return x, y, right - x, bottom - y


def cropped(frame):
    x, y, w, h = box(frame)
    return frame[y : y + h, x : x + w]


def page(parts):
    """The parts in a row, STEP apart."""
    sheet = np.zeros((STEP, STEP * len(parts), 4), np.uint8)
    for i, part in enumerate(parts):
        sheet[: part.shape[0], STEP * i :][:, : part.shape[1]] = part
    return sheet


def trimmed(frames, names):
    """JSON for the page of the frames, cropped."""
    return [
        {
            "filename": name,
            "frame": dict(x=STEP * i, y=0, w=w, h=h),
            "spriteSourceSize": dict(x=x, y=y, w=w, h=h),
            "sourceSize": dict(w=W, h=H),
        }
        for i, (name, (x, y, w, h)) in enumerate(zip(names, map(box, frames)))
    ]


def with_origin(frame, x=W // 2, y=H // 2):
    """A PNG of the frame, cropped, with a grAb chunk."""
    left, top, _, _ = box(frame)
    chunks, out = PngImagePlugin.PngInfo(), io.BytesIO()
    chunks.add(b"grAb", struct.pack(">ii", x - left, y - top))
    Image.fromarray(cropped(frame)).save(out, "PNG", pnginfo=chunks)
    return out.getvalue()


class GridTest(UserTest):
    def assert_shows(self, frames, atol=0, grid=None, **keys):
        """The unit of `keys` has these frames, eight to a pose."""
        rows = [np.hstack(frames[i : i + 8]) for i in range(0, len(frames), 8)]
        sheet = self.write("grid.png", np.vstack(rows))
        wanted = self.picture(color=sheet, frame=[W, H], **(grid or {}))
        np.testing.assert_allclose(self.picture(**keys), wanted, atol=atol)

    def unit(self, **keys):
        return self.check(self.roster({"name": "a", **keys}))["a"]

    def refusal(self, **keys):
        roster = self.roster({"name": "a", **keys})
        return self.farm.eyebake("check", roster, code=2).stderr

    def atlas(self, frames, names, edit=None, name="a", **meta):
        self.write(f"{name}.png", page([cropped(frame) for frame in frames]))
        items = trimmed(frames, names)
        for item in items if edit else []:
            edit(item)
        index = self.write(f"{name}.json", json.dumps({"frames": items, "meta": meta}))
        return {"atlas": index, "directions": 8}


class TexturePackerTest(GridTest):
    NAMES = [f"t_{i}.png" for i in range(8)]

    def crop(self, keep_position, pivots):
        def edit(item):
            place = item["spriteSourceSize"]
            item["sourceSize"] = dict(w=place["w"], h=place["h"])
            if pivots:
                x, y = W / 2 - place["x"], H / 2 - place["y"]
                item["pivot"] = dict(x=x / place["w"], y=y / place["h"])
            if not keep_position:
                place.update(x=0, y=0)

        return self.atlas(RING, self.NAMES, edit)

    def test_cropped_frames_stand_on_their_pivots(self):
        for keep_position in True, False:
            self.assert_shows(RING, **self.crop(keep_position, pivots=True))

    def test_kept_positions_serve_without_pivots(self):
        pivot = {"pivot": [70, 66]}
        self.assert_shows(RING, grid=pivot, **pivot, **self.crop(True, pivots=False))

    def test_lost_positions_get_a_warning(self):
        unit = self.unit(**self.crop(False, pivots=False))
        self.assertIn("no pivots", str(unit["warnings"]))

    def test_a_polygon_keeps_a_neighbour_out_of_the_rectangle(self):
        sheet = page(RING)
        items = []
        for i in range(8):
            x = STEP * i
            sheet[:3, x : x + 3] = 255
            corners = [[x + 8, 0], [x + W, 0], [x + W, H], [x, H], [x, 8]]
            items.append(
                {
                    "frame": dict(x=x, y=0, w=W, h=H),
                    "verticesUV": corners,
                    "triangles": [[0, 1, 2], [0, 2, 3], [0, 3, 4]],
                }
            )
        self.write("a.png", sheet)
        index = self.write("a.json", json.dumps({"frames": items}))
        self.assert_shows(RING, atlas=index, directions=8)
        items[0]["triangles"][0][0] = 5
        self.write("a.json", json.dumps({"frames": items}))
        self.assertIn("verticesUV", self.refusal(atlas=index, directions=8))

    def test_a_multipack_is_one_atlas_in_the_order_of_its_names(self):
        for linked in True, False:
            for n in 0, 1:
                others = [f"p-{1 - n}.json"] if linked else []
                frames, names = RING[n::2], self.NAMES[n::2]
                self.atlas(frames, names, name=f"p-{n}", related_multi_packs=others)
            index = "p-1.json" if linked else "p-{sheet}.json"
            self.assert_shows(RING, atlas=index, directions=8)
        pages = [
            {"image": f"p-{n}.png", "frames": trimmed(RING[n::2], self.NAMES[n::2])}
            for n in (0, 1)
        ]
        index = self.write("all.json", json.dumps({"textures": pages}))
        self.assert_shows(RING, atlas=index, directions=8)

    def test_packs_that_each_count_from_zero_follow_one_another(self):
        frames = RING + RING[:4]
        for n, part in enumerate((frames[:7], frames[7:])):
            names = [f"{'ab'[n]} {i}.aseprite" for i in range(len(part))]
            self.atlas(part, names, name=f"p-{n}", app="https://www.aseprite.org/")
        self.assertEqual(self.unit(atlas="p-{sheet}.json", directions=4)["poses"], 3)

    def test_animations_that_are_spread_over_pages_are_gathered(self):
        frames = RING + [np.roll(frame, 2, axis=0) for frame in RING]
        names = [f"{pose}/{i}.png" for pose in ("idle", "walk") for i in range(8)]
        pages = []
        for n in 0, 1:
            self.write(f"{n}.png", page([cropped(frame) for frame in frames[n::2]]))
            listed = trimmed(frames[n::2], names[n::2])
            pages.append({"image": f"{n}.png", "frames": listed})
        index = self.write("a.json", json.dumps({"textures": pages}))
        self.assert_shows(frames, atlas=index, directions=8)

    def test_a_lacking_pack_is_named(self):
        keys = self.atlas(RING, self.NAMES, related_multi_packs=["b.json"])
        self.assertIn("b.json: no such file", self.refusal(**keys))


class AsepriteTest(GridTest):
    @staticmethod
    def names(numbers, middle=""):
        return [f"tank{middle} {i}.aseprite" for i in numbers]

    @staticmethod
    def tag(name, first, last, **more):
        return {"name": name, "from": first, "to": last, **more}

    def played(self, keys):
        animations = self.unit(**keys)["animations"]
        return {name: (a["poses"], a["loop"]) for name, a in animations.items()}

    def test_tags_that_were_not_exported_are_passed_over(self):
        tags = [self.tag("idle", 0, 7), self.tag("drive", 8, 15)]
        for names in self.names(range(8, 16)), self.names(range(8), " #drive"):
            keys = self.atlas(RING, names, frameTags=tags)
            self.assert_shows(RING, **keys)
            self.assertEqual(self.played(keys), {"drive": ([0], True)})

    def test_tags_repeat(self):
        tags = [
            self.tag("twice", 0, 1, repeat="2"),
            self.tag("bounce", 0, 2, direction="pingpong"),
            self.tag("thrice", 0, 2, direction="pingpong", repeat="3"),
            self.tag("once", 0, 2, direction="pingpong_reverse", repeat="1"),
        ]
        keys = self.atlas(RING[:3], self.names(range(3)), frameTags=tags)
        wanted = {
            "twice": ([0, 1, 0, 1], False),
            "bounce": ([0, 1, 2, 1], True),
            "thrice": ([0, 1, 2, 1, 0, 1, 2], False),
            "once": ([2, 1, 0], False),
        }
        self.assertEqual(self.played(keys | {"directions": 1}), wanted)

    def test_empty_frames_that_were_left_out_keep_their_places(self):
        for empty in {3}, {0, 9}, {5, 15}:
            kept = [i for i in range(16) if i not in empty]
            keys = self.atlas([RING[i % 8] for i in kept], self.names(kept))
            self.assert_shows([RING[i % 8] * (i in kept) for i in range(16)], **keys)

    def test_a_slice_gives_the_pivot(self):
        key = {"frame": 0, "bounds": dict(x=60, y=70, w=20, h=20)}
        slices = [
            {"name": "hitbox", "keys": [key]},
            {"name": "feet", "keys": [key | {"pivot": dict(x=10, y=5)}]},
        ]
        keys = self.atlas(RING, self.names(range(8)), slices=slices)
        self.assert_shows(RING, grid={"pivot": [70, 75]}, **keys)

    def test_slices_of_one_picture_are_frames_by_name(self):
        slices = [
            {"name": f"t{i}", "keys": [{"bounds": dict(x=W * i, y=0, w=W, h=H)}]}
            for i in range(8)
        ]
        self.write("a.png", np.hstack(RING))
        whole = [{"frame": dict(x=0, y=0, w=8 * W, h=H)}]
        text = json.dumps({"frames": whole, "meta": {"slices": slices}})
        index = self.write("a.json", text)
        self.assert_shows(RING, atlas=index, frame_names="t{direction}")

    def test_inner_padding_is_not_part_of_the_frame(self):
        def pad(item):
            item["frame"]["w"] += 6
            item["frame"]["h"] += 6

        keys = self.atlas(RING, self.names(range(8)), pad)
        padding = (3, 3), (3, 3), (0, 0)
        self.write("a.png", page([np.pad(cropped(f), padding) for f in RING]))
        self.assert_shows(RING, **keys)

    def test_split_layers_are_stacked(self):
        below = (np.arange(H) >= 55)[:, None, None]
        layers = [f * below for f in RING] + [f * ~below for f in RING]
        listed = {"layers": [{"name": "hull"}, {"name": "gun"}]}
        usual = self.names(range(8), " (hull)") + self.names(range(8), " (gun)")
        custom = [f"{layer}_{i}" for layer in ("hull", "gun") for i in range(8)]
        for names, meta in (custom, listed), (usual, listed), (usual, {}):
            keys = self.atlas(layers, names, **meta)
            self.assert_shows(RING, **keys)
        one = "tank (gun) {direction}.aseprite"
        self.assert_shows(layers[8:], frame_names=one, **keys)

    def test_layers_blend_as_pillow_blends_them(self):
        solid = [np.where(f[..., 3:] == 255, f, 0) for f in RING]
        tint = [np.where(f[..., 3:], np.uint8([200, 90, 140, 255]), f) for f in solid]
        names = self.names(range(8), " (a)") + self.names(range(8), " (b)")
        for mode in "multiply", "screen", "difference", "hue":
            layers = [{"name": "a"}, {"name": "b", "blendMode": mode}]
            keys = self.atlas(solid + tint, names, layers=layers)
            if mode == "hue":
                self.assertIn("export the layers merged", self.refusal(**keys))
                continue
            blend = getattr(ImageChops, mode)
            wanted = [
                np.dstack([blend(*(Image.fromarray(f[..., :3]) for f in pair)), a])
                for pair in zip(solid, tint)
                for a in [pair[0][..., 3]]
            ]
            self.assert_shows(wanted, atol=1, **keys)


class OtherIndexesTest(GridTest):
    def test_libgdx_old_and_new_with_turned_regions_on_two_pages(self):
        for new in False, True:
            text = ""
            for n in 0, 1:
                numbers = list(range(8))[n::2][::-1]
                parts = [np.rot90(cropped(RING[i]), i % 3 == 0) for i in numbers]
                self.write(f"{n}.png", page(parts))
                text += f"\n{n}.png\nsize: 640,160\nfilter: Nearest,Nearest\n"
                for slot, i in enumerate(numbers):
                    x, y, w, h = box(RING[i])
                    at, up, turned = STEP * slot, H - y - h, toml(i % 3 == 0)
                    text += f"tank\n  index: {i}\n  rotate: {turned}\n" + (
                        f"bounds:{at},0,{w},{h}\noffsets:{x},{up},{W},{H}\n"
                        if new
                        else f"  xy: {at}, 0\n  size: {w}, {h}\n"
                        f"  orig: {W}, {H}\n  offset: {x}, {up}\n"
                    )
            self.assert_shows(RING, atlas=self.write("a.atlas", text), directions=8)
        self.write("a.atlas", "0.png\ntank\nbounds: 0, 0, 9\n")
        self.assertIn("a.atlas:2: the region", self.refusal(atlas="a.atlas"))

    def test_libgdx_premultiplied(self):
        frame = np.zeros((H, W, 4), np.uint8)
        frame[40:80, 40:80] = 200, 100, 50, 204
        self.write("a.png", np.uint8(frame * [0.8, 0.8, 0.8, 1]))
        text = "a.png\npma: true\n" + f"t\nbounds: 0,0,{W},{H}\n" * 8
        index = self.write("a.atlas", text)
        self.assert_shows([frame] * 8, atol=1, atlas=index, directions=8)

    def test_starling_with_turned_regions_and_a_pivot_on_the_first(self):
        parts = [np.rot90(cropped(f), -(i % 2)) for i, f in enumerate(RING)]
        self.write("b.png", page(parts))
        text = '<?xml version="1.0"?>\n<TextureAtlas imagePath="b.png">\n'
        for i, (part, (x, y, _, _)) in enumerate(zip(parts, map(box, RING))):
            text += (
                f'<SubTexture name="t{i:04}" x="{STEP * i}" y="0" '
                f'width="{part.shape[1]}" height="{part.shape[0]}" '
                f'rotated="{toml(i % 2 == 1)}" frameX="{-x}" frameY="{-y}" '
                f'frameWidth="{W}" frameHeight="{H}" '
            ) + ('pivotX="70" pivotY="75"/>\n' if i == 0 else "/>\n")
        index = self.write("a.xml", text + "</TextureAtlas>")
        self.assert_shows(RING, grid={"pivot": [70, 75]}, atlas=index, directions=8)
        said = self.farm.eyebake("init", ".").stdout
        self.assertIn("a.xml", [u.get("atlas") for u in tomllib.loads(said)["unit"]])
        self.write("a.xml", text)
        self.assertIn("not whole XML", self.refusal(atlas=index))


class DoomTest(GridTest):
    # Rotation 1 faces the viewer.
    TURNED = RING[4:] + RING[:4]
    KEYS = {"color": "art/tank{sheet}.png", "layout": "doom"}

    def write_half(self, letter, flipped):
        for n, frame in enumerate(self.TURNED[:5], 1):
            twin = f"{flipped}{10 - n}" if 1 < n < 5 else ""
            self.write(f"art/TANK{letter}{n}{twin}.png", with_origin(frame))

    def test_grab_gives_each_file_its_pivot(self):
        for i, frame in enumerate(RING):
            self.write(f"tanka{i + 1}.png", with_origin(frame, 70, 75))
        keys = {"color": "tanka{direction}.png", "directions": 8}
        self.assert_shows(RING, grid={"pivot": [70, 75]}, **keys)

    def test_a_name_may_give_a_flipped_rotation_to_another_frame(self):
        self.write_half("A", "B")
        self.write_half("B", "A")
        self.assert_shows(self.TURNED * 2, grid={"first": "S"}, **self.KEYS)
        (self.farm.dir / "art/TANKB5.png").unlink()
        self.assertIn("B5", self.refusal(**self.KEYS))

    def test_init_joins_the_rotations(self):
        self.write_half("A", "A")
        self.write("art/TANKB0.png", with_origin(RING[4]))
        text = self.farm.eyebake("init", "art").stdout
        (unit,) = self.check(self.write("roster.toml", text)).values()
        self.assertEqual((unit["poses"], unit["frames"], unit["mirror"]), (2, 6, True))
        (keys,) = tomllib.loads(text)["unit"]
        self.assertEqual((keys["directions"], keys["first"]), (5, "S"))


class LooseFilesTest(GridTest):
    def test_a_file_that_any_direction_lacks_is_named(self):
        for base in 0, 1:
            paths = [f"{base}/{d + base}/{p}.png" for d in range(3) for p in (1, 2, 3)]
            for path in paths:
                self.write(path, RING[0])
            for path in paths:
                (self.farm.dir / path).unlink()
                color = f"{base}/{{direction}}/{{pose}}.png"
                self.assertIn(path, self.refusal(color=color, directions=3))
                self.write(path, RING[0])


class SeveralSheetsTest(GridTest):
    def roster_of(self, text):
        self.write("walk.png", np.hstack(RING))
        self.write("run.png", np.vstack([f[4:, 6:] for f in RING]))
        self.write("idle.png", np.hstack(RING[2:4]))
        head = "[[unit]]\nname = 'a'\ncolor = '{animation}.png'\nframe = [152, 120]\n"
        return self.write("roster.toml", head + text)

    def test_each_has_its_own_cell_pivot_and_layout(self):
        roster = self.roster_of(
            "[[unit.sheet]]\nanimation = 'walk'\n"
            "[[unit.sheet]]\nanimation = 'run'\nframe = [146, 116]\n"
            "pivot = [70, 56]\nlayout = 'rows'"
        )
        self.check(roster, "--picture", "both.png")
        found = np.asarray(Image.open(self.farm.dir / "both.png"), int)
        grid = self.write("grid.png", np.vstack([np.hstack(RING)] * 2))
        np.testing.assert_array_equal(found, self.picture(color=grid, frame=[W, H]))

    def test_each_has_its_own_directions_and_animation(self):
        roster = self.roster_of(
            "headings = [0, 45, 90, 135, 180, 225, 270, 315]\n"
            "animations = { idle = { ms = 70 } }\n"
            "[[unit.sheet]]\nanimation = 'idle'\ndirections = 1\nfirst = 'E'\n"
            "[[unit.sheet]]\nanimation = 'walk'\n"
            "[[unit.sheet]]\ncolor = 'idle.png'\nheadings = ['E', 'SE']"
        )
        unit = self.check(roster)["a"]
        counts = unit["poses"], unit["frames"], unit["eye_directions"]
        self.assertEqual(counts, (4, 12, 8))
        self.assertEqual(unit["animations"]["idle"]["ms"], [70, 70])
        self.assertEqual(unit["animations"]["walk"]["poses"], [2])

    def test_faults_fall_on_the_sheets_lines(self):
        roster = self.roster_of(
            "[[unit.sheet]]\nanimation = 'walk'\ntilt = 30\n"
            "[[unit.sheet]]\nanimation = 'run'\nframe = [100, 100]"
        )
        said = self.farm.eyebake("check", roster, code=2).stderr
        self.assertIn("roster.toml:7: `tilt` is for the whole unit", said)
        self.assertRegex(said, "roster.toml:10: .*run.png")


if __name__ == "__main__":
    unittest.main()
