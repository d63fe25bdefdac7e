"""Writes and reads StarCraft's files, sharing no code with the product."""

import ctypes
import ctypes.util
import io
import struct
from dataclasses import dataclass

import numpy as np
from PIL import Image

HD_LAYERS = "diffuse bright teamcolor emissive normal specular ao_depth".split()
SD_LAYERS = ["diffuse", "teamcolor"]
DXT1_LAYERS = frozenset({"teamcolor", "emissive", "specular"})
STB = ctypes.CDLL(ctypes.util.find_library("stb"))


@dataclass
class Frame:
    # RGBA arrays of one size, by layer, with the channels as the file has them.
    layers: dict
    # Of the top left corner on the canvas.
    offset: tuple = (0, 0)
    # The same in the file's textures, once it is read.
    corner: tuple = (0, 0)


@dataclass
class Sprite:
    canvas: tuple
    frames: list
    dxt1_layers: frozenset = DXT1_LAYERS


def punched_block(texels):
    """DXT1 with one-bit alpha: two equal colours, and index 3 where it is clear."""
    solid = texels[:, 3] >= 128
    r, g, b, _ = texels[solid].mean(axis=0).astype(int) if solid.any() else [0] * 4
    color = r >> 3 << 11 | g >> 2 << 5 | b >> 3
    indices = sum(3 << 2 * i for i in range(16) if not solid[i])
    return struct.pack("<2HI", color, color, indices)


def dds(pixels, dxt5=True):
    """`pixels` has sides that 4 divides."""
    height, width = pixels.shape[:2]
    blocks = pixels.reshape(height // 4, 4, width // 4, 4, 4).swapaxes(1, 2)
    blocks = np.ascontiguousarray(blocks).reshape(-1, 64).view("V64")
    distinct, places = np.unique(blocks, return_inverse=True)
    packed = np.zeros(len(distinct), "V16" if dxt5 else "V8")
    out = ctypes.create_string_buffer(packed.itemsize)
    for i, block in enumerate(distinct):
        STB.stb_compress_dxt_block(out, block.tobytes(), int(dxt5), 2)
        packed[i] = out.raw
        if not dxt5 and min(block.tobytes()[3::4]) < 128:
            packed[i] = punched_block(np.frombuffer(block, np.uint8).reshape(16, 4))
    data = packed[places].tobytes()
    four_cc = b"DXT5" if dxt5 else b"DXT1"
    fields = (124, 0x81007, height, width, len(data), 32, 4, four_cc, 0x1000)
    return b"DDS " + struct.pack("<5I52x2I4s20xI16x", *fields) + data


def texture(name, pixels, scale, dxt5):
    if name == "teamcolor" and scale == 1:
        return b"BMP " + np.uint8((pixels[..., 0] >= 128) * 255).tobytes()
    if name != "diffuse" and not dxt5:
        pixels = pixels | np.uint8([0, 0, 0, 255])
    return dds(pixels, dxt5)


def anim_entry(sprite, names, scale, start):
    """Frames are stacked 16 to a column, each on a block's corner."""
    sizes = [frame.layers["diffuse"].shape[1::-1] for frame in sprite.frames]
    step_x, step_y = (np.max(sizes, axis=0) + 3) // 4 * 4
    corners = [(i // 16 * step_x, i % 16 * step_y) for i in range(len(sizes))]
    width, height = np.max(corners, axis=0) + (step_x, step_y)
    at = start + 12 + 12 * len(names)
    records = data = b""
    for name in names:
        if name not in sprite.frames[0].layers:
            records += bytes(12)
            continue
        sheet = np.zeros((height, width, 4), np.uint8)
        for frame, (x, y), (w, h) in zip(sprite.frames, corners, sizes):
            sheet[y : y + h, x : x + w] = frame.layers[name]
        packed = texture(name, sheet, scale, name not in sprite.dxt1_layers)
        records += struct.pack("<2I2H", at + len(data), len(packed), width, height)
        data += packed
    unit = 2 if scale == 2 else 1
    table = b"".join(
        struct.pack("<2H2h2HI", *np.r_[corner, frame.offset, size] * unit, scale > 1)
        for frame, corner, size in zip(sprite.frames, corners, sizes)
    )
    canvas = np.multiply(sprite.canvas, unit * (scale > 1))
    head = struct.pack("<4HI", len(sizes), 0xFFFF, *canvas, at + len(data))
    return head + records + data + table


def anim_header(scale, names, entries):
    kind = 1 if scale == 1 else 2
    head = b"ANIM" + struct.pack("<2B3H", scale, kind, 0, len(names), entries)
    return head + b"".join(n.encode().ljust(32, b"\0") for n in names).ljust(320, b"\0")


def anim(sprite, scale=4):
    head = anim_header(scale, HD_LAYERS, 1)
    return head + anim_entry(sprite, HD_LAYERS, scale, len(head))


def sd_anim(entries):
    """By image id: a sprite, or the id of the image to use instead."""
    slots, body = [0xFFFFFFFF] * 999, b""
    for image, entry in sorted(entries.items()):
        slots[image] = 0x10E8 + len(body)
        if isinstance(entry, int):
            body += struct.pack("<2H8x", 0, entry)
        else:
            body += anim_entry(entry, SD_LAYERS, 1, slots[image])
    return anim_header(1, SD_LAYERS, 999) + struct.pack("<999I", *slots) + body


def read_anim(data, image=0):
    scale, _, _, layer_count = struct.unpack_from("<2B2H", data, 4)
    at = struct.unpack_from("<I", data, 0x14C + 4 * image)[0] if scale == 1 else 0x14C
    count, _, *canvas, table = struct.unpack_from("<4HI", data, at)
    sheets, dxt1 = {}, set()
    for i in range(layer_count):
        name = data[12 + 32 * i :][:32].rstrip(b"\0").decode()
        start, size, width, height = struct.unpack_from("<2I2H", data, at + 12 + 12 * i)
        packed = data[start : start + size]
        if packed.startswith(b"BMP "):
            picture = Image.frombytes("L", (width, height), packed[4:])
        elif start:
            picture = Image.open(io.BytesIO(packed))
            assert picture.size == (width, height)
            dxt1 |= {name} if packed[84:88] == b"DXT1" else set()
        else:
            continue
        sheets[name] = np.asarray(picture.convert("RGBA"))
    unit = 2 if scale == 2 else 1
    frames = []
    for record in struct.iter_unpack("<2H2h2HI", data[table : table + 16 * count]):
        x, y, left, top, w, h = (value // unit for value in record[:6])
        layers = {name: sheet[y : y + h, x : x + w] for name, sheet in sheets.items()}
        frames.append(Frame(layers, (left, top), (x, y)))
    return Sprite((canvas[0] // unit, canvas[1] // unit), frames, frozenset(dxt1))


def grp_row(row):
    out, x = b"", 0
    while x < len(row):
        run = 1
        while run < 63 and x + run < len(row) and row[x + run] == row[x]:
            run += 1
        if row[x] == 0:
            out += bytes([0x80 + run])
        elif run >= 4:
            out += bytes([0x40 + run, row[x]])
        else:
            out += bytes([run, *row[x : x + run]])
        x += run
    return out


def grp(cells, compressed=True):
    """`cells` are arrays of palette indices, each the size of the canvas."""
    table = body = b""
    for cell in cells:
        left, top, right, bottom = Image.fromarray(cell).getbbox()
        cut = cell[top:bottom, left:right]
        at = 6 + 8 * len(cells) + len(body)
        table += struct.pack("<4BI", left, top, right - left, bottom - top, at)
        rows = [grp_row(row.tolist()) if compressed else row.tobytes() for row in cut]
        if compressed:
            starts = 2 * len(rows) + np.cumsum([0, *map(len, rows[:-1])])
            body += starts.astype("<u2").tobytes()
        body += b"".join(rows)
    return struct.pack("<3H", len(cells), *cells[0].shape[::-1]) + table + body


def lo(points):
    """One point a frame."""
    count = len(points)
    starts = [8 + 4 * count + 2 * i for i in range(count)]
    return struct.pack(f"<{count + 2}I", count, 1, *starts) + np.int8(points).tobytes()


def read_lo(data):
    (count,) = struct.unpack_from("<I", data)
    starts = struct.unpack_from(f"<{count}I", data, 8)
    return [struct.unpack_from("<2b", data, start) for start in starts]


def lit(images, count=999):
    """By image id: each frame's light, as x, y, colour, intensity and radius."""
    table, body = b"", b""
    for image in range(count):
        lights = images.get(image, [])
        table += struct.pack("<I", 12 + 4 * count + len(body))
        body += struct.pack("<I", len(lights))
        body += b"".join(struct.pack("<2i3I", *light) for light in lights)
    return struct.pack("<I8x", count) + table + body


def read_lit(data, image):
    (start,) = struct.unpack_from("<I", data, 12 + 4 * image)
    (count,) = struct.unpack_from("<I", data, start)
    return list(struct.iter_unpack("<2i3I", data[start + 4 :][: 20 * count]))


def tbl(strings):
    texts = [string.encode() + b"\0" for string in strings]
    starts = 2 + 2 * len(texts) + np.cumsum([0, *map(len, texts[:-1])])
    return struct.pack(f"<{len(texts) + 1}H", len(texts), *starts) + b"".join(texts)


def rel(relations, count=999):
    """By image id: a type and another image."""
    return b"".join(
        struct.pack("<Ii", *relations.get(i, (1, -1))) for i in range(count)
    )


# Entries, bytes, and per column its number, offset, type and usual value.
TABLES = {
    "units": (
        228,
        19876,
        {
            "flingy": (0, 0, "B", 0),
            "turret": (1, 228, "H", 228),
            "movement": (10, 4296, "B", 0x41),
            "flags": (22, 7032, "I", 0),
        },
    ),
    "flingy": (209, 3135, {"sprite": (0, 0, "H", 0)}),
    "sprites": (517, 3229, {"image": (0, 0, "H", 0)}),
    "images": (
        999,
        37962,
        {
            "grp": (0, 0, "I", 0),
            "turns": (1, 3996, "B", 0),
            "draw": (5, 7992, "B", 0),
            "script": (7, 9990, "I", 0),
            "lo": (11, 25974, "I", 0),
        },
    ),
}


def dat(table, rows, extended=0):
    """`rows` are dicts by id. `extended` entries make it a `Dat+` of u32s."""
    count, size, columns = TABLES[table]
    count = extended or count
    out = bytearray(size)
    head = b"Dat+" + struct.pack("<2H2I", 1, 10, count, len(columns))
    body = b""
    for name, (number, offset, kind, usual) in columns.items():
        values = [rows.get(i, {}).get(name, usual) for i in range(count)]
        if extended:
            at = 16 + 12 * len(columns) + len(body)
            head += struct.pack("<2H2I", number, 2, at, 4 * count)
            body += struct.pack(f"<{count}I", *values)
        else:
            struct.pack_into(f"<{count}{kind}", out, offset, *values)
    return head + body if extended else bytes(out)


OPCODES = {
    "playfram": (0x00, "H"),
    "wait": (0x05, "B"),
    "goto": (0x07, "H"),
    "imgol": (0x08, "Hbb"),
    "imgul": (0x09, "Hbb"),
    "imgolorig": (0x0A, "H"),
    "switchul": (0x0B, "H"),
    "imgoluselo": (0x0D, "Hbb"),
    "end": (0x16, ""),
    "playsndrand": (0x19, "BHH"),
    "randcondjmp": (0x1E, "BH"),
    "move": (0x29, "B"),
    "setfldirect": (0x34, "B"),
    "call": (0x35, "H"),
    "return": (0x36, ""),
}
ANIMATIONS = {"Init": 0, "Death": 1, "GndAttkInit": 2, "Walking": 11, "Built": 16}


def iscript(scripts):
    """By id: statements parted by `;`. "Name:" is a label or an animation."""

    def assemble(source, start, labels):
        code = b""
        for name, *arguments in (line.split() for line in source.split(";")):
            if name.endswith(":"):
                labels[name[:-1]] = start + len(code)
                continue
            opcode, kinds = OPCODES[name]
            values = [int(a) if a.isdigit() else labels.get(a, 0) for a in arguments]
            code += struct.pack("<B" + kinds, opcode, *values)
        return code

    body, table = bytes(6), b""
    for number, source in scripts.items():
        labels = {}
        assemble(source, len(body), labels)
        body += assemble(source, len(body), labels)
        entries = [0] * 18
        for name, slot in ANIMATIONS.items():
            entries[slot] = labels.get(name, 0)
        table += struct.pack("<2H", number, len(body))
        body += b"SCPE" + struct.pack("<I18H", 16, *entries)
    return struct.pack("<H", len(body)) + body[2:] + table + b"\xff\xff\0\0"
