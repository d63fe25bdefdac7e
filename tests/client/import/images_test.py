"""Image formats and backgrounds, each against the same art in a clean PNG."""

import io
import itertools
import os
import struct
import subprocess
import unittest

import numpy as np
from as_user import UserTest, cells
from harness import BIN, EXAMPLES
from PIL import Image, ImageDraw, ImageOps

CELL = [152, 120]
TANK = cells(EXAMPLES / "tank/color.png", CELL)
SOFT = TANK[::4] + [frame[:, ::-1] for frame in TANK[12:0:-4]]
MAGENTA, SKY, TEAL, BLACK = (255, 0, 255), (128, 200, 255), (0, 96, 96), (0, 0, 0)


def hardened(frame):
    """With a hard edge, and few enough colours for any palette."""
    color = frame[..., :3] // 48 * 48 + np.uint8([20, 30, 10])
    solid = frame[..., 3:] > 127
    return np.uint8(np.dstack([color, np.full(solid.shape, 255)]) * solid)


HARD = [hardened(frame) for frame in SOFT]
PAIR = np.hstack(HARD[:2])


def flat(art, key):
    alpha = art[..., 3:] / 255
    return np.uint8(np.round(art[..., :3] * alpha + np.array(key) * (1 - alpha)))


def indexed(colors):
    palette, indices = np.unique(colors.reshape(-1, 3), axis=0, return_inverse=True)
    image = Image.fromarray(np.uint8(indices).reshape(colors.shape[:2]), "P")
    image.putpalette(palette.tobytes())
    return image


def rle_bmp(image):
    data = b""
    for row in np.asarray(image)[::-1]:
        for index, run in itertools.groupby(row):
            count = len(list(run))
            for start in range(0, count, 255):
                data += bytes([min(count - start, 255), index])
        data += b"\0\0"
    data += b"\0\1"
    colors = np.zeros((256, 4), np.uint8)
    listed = np.reshape(image.getpalette(), (-1, 3))
    colors[: len(listed), :3] = listed[:, ::-1]
    info = struct.pack("<IiiHHIIiiII", 40, *image.size, 1, 8, 1, len(data), 0, 0, 0, 0)
    head = struct.pack("<2sIII", b"BM", 1078 + len(data), 0, 1078)
    return head + info + colors.tobytes() + data


def saved(image, kind, **options):
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


class ArtTest(UserTest):
    def frames(self, art, **keys):
        """`check`'s picture of an array or of a file's bytes, named .png."""
        keys = {"frame": CELL, **keys}
        return self.picture(color=self.write("a.png", art), **keys)

    def assert_reads_as(self, art, clean, **keys):
        np.testing.assert_array_equal(self.frames(art, **keys), self.frames(clean))

    def refusal(self, art, **keys):
        unit = {"name": "a", "color": self.write("a.png", art), **keys}
        return self.farm.eyebake("check", self.roster(unit), code=2).stderr


class FormatsTest(ArtTest):
    def test_each_is_told_by_its_contents(self):
        clear, keyed = Image.fromarray(PAIR), indexed(flat(PAIR, MAGENTA))
        key = keyed.getpixel((0, 0))
        for name, data in {
            "GIF": saved(keyed, "GIF", transparency=key, optimize=False),
            "PCX": saved(keyed, "PCX"),
            "true-colour PCX": saved(keyed.convert("RGB"), "PCX"),
            "WebP": saved(clear, "WEBP", lossless=True),
            "TIFF": saved(clear, "TIFF", compression="tiff_lzw"),
            "indexed TIFF": saved(keyed, "TIFF"),
            "indexed TGA": saved(keyed, "TGA"),
            "RLE BMP": rle_bmp(keyed),
            "BMP with alpha": saved(clear, "BMP"),
        }.items():
            with self.subTest(name):
                self.assert_reads_as(data, PAIR, color_key="#ff00ff")

    def test_a_palette_gives_each_index_its_alpha(self):
        image = Image.fromarray(np.hstack(SOFT[:2])).quantize(13)
        data = saved(image, "PNG", bits=4)
        self.assert_reads_as(
            data, np.asarray(Image.open(io.BytesIO(data)).convert("RGBA"))
        )

    def test_a_fourth_byte_of_zero_is_not_alpha(self):
        padded = Image.fromarray(flat(PAIR, MAGENTA))
        padded.putalpha(0)
        tga = bytearray(saved(padded, "TGA"))
        tga[17] &= 0xF0
        for data in saved(padded, "BMP"), tga:
            self.assert_reads_as(data, PAIR)

    def test_orientation(self):
        exif = Image.Exif()
        for value in range(2, 9):
            exif[274] = value
            stored = Image.fromarray(HARD[1])
            data = saved(stored, "PNG", exif=exif)
            seen = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(data))))
            whole = {"frame": seen.shape[1::-1]}
            files = [data, saved(stored, "TIFF", tiffinfo={274: value})]
            files.append(saved(stored, "WEBP", lossless=True, exif=exif))
            wanted = self.frames(seen, **whole)
            for file in files:
                with self.subTest(value=value, kind=file[:4]):
                    np.testing.assert_array_equal(self.frames(file, **whole), wanted)
        exif[274] = 6
        self.frames(saved(stored.convert("RGB"), "JPEG", exif=exif), frame=CELL[::-1])
        tga = bytearray(saved(stored, "TGA"))
        tga[17] |= 0x10
        self.assert_reads_as(tga, HARD[1][:, ::-1])

    def test_a_file_that_is_cut_short_is_refused(self):
        image = Image.fromarray(flat(PAIR, MAGENTA))
        for kind in "BMP", "GIF", "JPEG", "PCX", "TGA", "TIFF", "WEBP":
            with self.subTest(kind):
                data = saved(image, kind)
                self.assertIn("cut short", self.refusal(data[: len(data) * 3 // 4]))


def false_headers(side):
    """Files of a few pixels, each of which claims to be a square of that side."""

    def patched(data, at, layout, *values):
        data = bytearray(data)
        struct.pack_into(layout, data, at, *values)
        return data

    small = Image.fromarray(flat(HARD[0][50:58, 60:68], MAGENTA))
    for kind, at, layout in [
        ("PNG", 16, ">II"),
        ("BMP", 18, "<ii"),
        ("TGA", 12, "<HH"),
        ("GIF", 6, "<HH"),
        ("WEBP", 26, "<HH"),
        ("DDS", 12, "<II"),
    ]:
        yield kind, patched(saved(small, kind), at, layout, side, side)
    yield "PCX", patched(
        patched(saved(small, "PCX"), 8, "<HH", side, side), 66, "<H", side + 2
    )
    tiff = saved(small, "TIFF", compression="tiff_lzw")
    for tag in 256, 257, 278:
        at = tiff.index(struct.pack("<HHI", tag, 3, 1)) + 8
        tiff = patched(tiff, at, "<H", side)
    yield "TIFF", tiff
    for marker, progressive in (b"\xff\xc0", False), (b"\xff\xc2", True):
        jpeg = saved(small, "JPEG", progressive=progressive)
        yield f"JPEG {marker}", patched(jpeg, jpeg.index(marker) + 5, ">HH", side, side)


class FalseHeaderTest(ArtTest):
    def peak_kib(self, data, code):
        roster = self.roster({"name": "a", "color": self.write("a.png", data)})
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([BIN / "eyebake", "check", roster], **quiet) as process:
            _, status, usage = os.wait4(process.pid, 0)
        self.assertEqual(os.waitstatus_to_exitcode(status), code)
        return usage.ru_maxrss

    def test_a_huge_picture_is_refused_before_memory_is_taken(self):
        usual = self.peak_kib(saved(Image.fromarray(HARD[0]), "TIFF"), code=0)
        for side in 16000, 60000:
            for kind, data in false_headers(side):
                with self.subTest(kind=kind, side=side):
                    self.assertLess(self.peak_kib(data, code=2), usual + (32 << 10))


def animated(frames, kind, **options):
    images = [Image.fromarray(frame) for frame in frames]
    if kind == "GIF":
        images = [indexed(flat(frame, MAGENTA)) for frame in frames]
    options |= {"save_all": True, "append_images": images[1:], "lossless": True}
    return saved(images[0], kind, **options)


class AnimatedTest(ArtTest):
    def test_frames_are_poses_or_a_turntables_directions(self):
        rows = [np.roll(PAIR, 3 * i, axis=0) for i in range(3)]
        for kind in "PNG", "GIF", "WEBP":
            with self.subTest(kind):
                self.assert_reads_as(animated(rows, kind), np.vstack(rows))
                turntable = animated(HARD[:4], kind)
                self.assert_reads_as(turntable, np.hstack(HARD[:4]), directions=4)

    def test_a_gifs_frames_are_cleared_or_restored_as_it_says(self):
        def patch(x, index, disposal):
            control = struct.pack("<2sBBHBB", b"!\xf9", 4, disposal << 2 | 1, 9, 3, 0)
            place = struct.pack("<cHHHHB", b",", x, 0, 1, 1, 0)
            return control + place + bytes([2, 2, 4 | index << 3 | 64, 1, 0])

        colors = np.uint8([[200, 0, 0], [0, 200, 0], [0, 0, 200], [9, 9, 9]])
        screen = struct.pack("<6sHHBBB", b"GIF89a", 3, 1, 0x81, 0, 0) + colors.tobytes()
        keep, clear, restore = 1, 2, 3
        steps = (0, 0, keep), (0, 1, restore), (1, 2, clear), (0, 3, keep)
        gif = screen + b"".join(patch(*step) for step in steps) + b";"
        shown = np.uint8([[0, 3, 3], [1, 3, 3], [0, 2, 3], [0, 3, 3]])
        wanted = np.dstack([colors[shown], np.uint8(shown != 3) * 255])
        keys = {"frame": [3, 1], "directions": 1}
        np.testing.assert_array_equal(
            self.frames(gif, **keys), self.frames(wanted, **keys)
        )

    def test_the_timing_is_kept(self):
        steps = [np.roll(HARD[0][::4, ::4], i, axis=0) for i in range(3)]
        units = []
        for kind in "PNG", "GIF", "WEBP":
            data = animated(steps, kind, duration=[120, 50, 300], loop=0)
            self.write(f"{kind}/walk_0.img", data)
            units.append(
                {"name": kind, "color": f"{kind}/walk_{{direction}}.img"}
                | {"directions": 1, "tilt": 30, "method": "relief"}
            )
        roster = self.roster(*units)
        self.write(roster, roster.read_text() + "animations = { end = [2, 1] }")
        baked, _ = self.bake(roster)
        for unit in baked.values():
            walk = unit["animations"]["walk"]
            self.assertEqual((walk["ms"], walk["loop"]), ([120, 50, 300], True))
        self.assertEqual(baked["WEBP"]["animations"]["end"]["ms"], [300, 50])

    def test_layers_must_be_animated_alike(self):
        said = self.refusal(animated(HARD, "PNG"), team=self.write("t.png", HARD[0]))
        self.assertIn("animated alike", said)


class BackgroundTest(ArtTest):
    def boxes(self, keys, gap_color, gap):
        sheet = np.full((120 + 2 * gap, 2 * (152 + gap) + gap, 4), gap_color, np.uint8)
        for i, key in enumerate(keys):
            box = sheet[gap:-gap, gap + i * (152 + gap) :][:, :152]
            box[..., :3], box[..., 3] = flat(HARD[i], key), 255
        return sheet

    def test_each_cell_has_its_own_key(self):
        for keys, gap_color, gap in (
            ((MAGENTA, MAGENTA), (*BLACK, 255), 1),
            ((SKY, MAGENTA), (*TEAL, 255), 4),
            ((SKY, SKY), (*BLACK, 0), 2),
        ):
            sheet = self.boxes(keys, gap_color, gap)
            self.assert_reads_as(sheet, PAIR, margin=gap, spacing=gap)

    def test_grid_lines_inside_the_cells(self):
        sheet = flat(PAIR, MAGENTA)
        sheet[:2], sheet[:, ::152], sheet[-1] = BLACK, BLACK, BLACK
        self.assert_reads_as(sheet, PAIR)
        self.assert_reads_as(sheet, PAIR, color_key="#ff00ff")

    def test_several_keys(self):
        y, x = np.indices(PAIR.shape[:2])[..., None]
        self.assert_reads_as(flat(PAIR, np.where(x // 8 + y // 8 & 1, 255, 204)), PAIR)
        banded = flat(PAIR, np.where(y < 50, TEAL, SKY))
        self.assert_reads_as(banded, PAIR, color_key=["#006060", SKY])
        self.assertIn("item 2", self.refusal(banded, color_key=["#006060", "sky"]))

    def test_black_eyes_stay_unless_the_roster_clears_them(self):
        eyes, holes = HARD[0].copy(), HARD[0].copy()
        eyes[58:62, 70:74], holes[58:62, 70:74] = (*BLACK, 255), 0
        self.assert_reads_as(flat(eyes, BLACK), eyes)
        self.assert_reads_as(flat(eyes, BLACK), eyes, color_key="#000000")
        self.assert_reads_as(flat(eyes, BLACK), holes, key_from_edges=False)
        self.assert_reads_as(flat(holes, MAGENTA), holes)

    def test_a_palette_tells_paint_from_holes(self):
        art = HARD[0].copy()
        art[58:62, 70:74], art[58:62, 80:84] = (*MAGENTA, 255), 0
        image = indexed(flat(art, MAGENTA))
        palette = (image.getpalette() + [0] * 768)[:765] + list(MAGENTA)
        image.paste(255, (70, 58, 74, 62))
        image.putpalette(palette)
        for kind in "PNG", "BMP", "PCX":
            self.assert_reads_as(saved(image, kind), art)

    def test_a_spare_edge_and_credits_are_left_out(self):
        credits = Image.new("RGB", (304, 142), "white")
        credits.paste(Image.fromarray(flat(PAIR, MAGENTA)))
        ImageDraw.Draw(credits).text((4, 124), "Ripped by nobody", fill="black")
        self.assert_reads_as(np.asarray(credits), PAIR)
        for width, height in (512, 512), (4 * 152, 120), (344, 121):
            padded = np.pad(PAIR, ((0, height - 120), (0, width - 304), (0, 0)))
            self.assert_reads_as(padded, PAIR, directions=2)

    def test_art_that_only_touches_the_edge_of_its_cell_is_not_cut(self):
        upper = HARD[2][:66]
        unit = {"name": "a", "color": self.write("a.png", np.vstack([upper] * 2))}
        unit |= {"frame": [CELL[0], 66], "directions": 1}
        self.assertEqual(self.check(self.roster(unit))["a"]["warnings"], [])
        unit |= {"color": self.write("a.png", HARD[2]), "frame": [CELL[0], 60]}
        self.assertIn("probably wrong", str(self.check(self.roster(unit))))

    def test_a_wrong_cell_is_no_spare_edge(self):
        for frame in [150, 120], [100, 120], [152, 70]:
            self.assertIn("do not divide", self.refusal(np.hstack(HARD), frame=frame))


class BakeTest(ArtTest):
    def eyes(self, **arts):
        """Each one's eye frames, about their pivots on one canvas."""
        keys = {"frame": [76, 60], "mirror": True, "tilt": 40, "voxel": 2}
        units = [
            {"name": name, "color": self.write(f"{name}.png", art), **keys}
            for name, art in arts.items()
        ]
        baked, _ = self.bake(self.roster(*units))
        found = {}
        for name in arts:
            x, y = (round(at) for at in baked[name]["eye"]["pivot"])
            box = x - 64, y - 64, x + 64, y + 64
            frames = [Image.fromarray(frame).crop(box) for frame in self.eye(name)]
            found[name] = np.hstack(frames).astype(int)
        return found

    def setUp(self):
        super().setUp()
        self.small = np.array(Image.fromarray(np.hstack(SOFT[:5])).reduce(2))

    def assert_same_shape(self, a, b):
        self.assertGreater((a & b).sum() / (a | b).sum(), 0.95)

    def test_no_key_reaches_the_unit_from_a_blended_or_blurred_edge(self):
        matte = flat(self.small, MAGENTA)
        jpeg = saved(Image.fromarray(matte), "JPEG", quality=80)
        eyes = self.eyes(clean=self.small, matte=matte, jpeg=jpeg)
        for name in "matte", "jpeg":
            with self.subTest(name):
                solid = eyes[name][..., 3] > 127
                r, g, b, _ = eyes[name][solid].T
                self.assertLess(np.mean(np.minimum(r, b) - g > 40), 0.01)
                self.assert_same_shape(solid, eyes["clean"][..., 3] > 127)

    def test_a_translucent_unit_keeps_its_shape_and_its_alpha(self):
        ghosts = {"faint": (1, 110), "half": (1, 150), "dark": (0.1, 110)}
        arts = {
            name: np.uint8(self.small * [light, light, light, alpha / 255])
            for name, (light, alpha) in ghosts.items()
        }
        eyes = self.eyes(clean=self.small, **arts)
        for name, (_, alpha) in ghosts.items():
            with self.subTest(name):
                found = eyes[name][..., 3]
                self.assertAlmostEqual(np.median(found[found > 0]), alpha, delta=2)
                self.assert_same_shape(found > alpha / 2, eyes["clean"][..., 3] > 127)


if __name__ == "__main__":
    unittest.main()
