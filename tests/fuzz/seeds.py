#!/usr/bin/python3 -B
"""seeds.py FOLDER: writes small valid files, a folder for each parser."""

import io
import json
import re
import struct
import sys
from pathlib import Path

import numpy as np
from PIL import Image, PngImagePlugin

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/support"))
import starcraft_files as sc

PIXELS = np.random.default_rng(1).integers(0, 256, (8, 8, 4), np.uint8)

# Its art is a sheet of 24 x 16.
ROSTER = r"""
[defaults]
eye_tilt = 7.5
[[unit]]
name = "tänk"
color = "art\tank.png"
depth = 'depth.png'
frame = [8, 8]
directions = 3
mirror = True
first = "S"
turn = "counterclockwise"
color_key = "#ff00ff"
key_from_edges = true
team_colors = [[9, 9, 9]]
alpha_cut = 40
invert_depth = true
turret = "gun"
poses = ["1-0"]
animations = { walk = [0, 1], die = { poses = "0-1", ms = [40, 80], loop = false } }
[[unit.override]]
poses = [1]
method = "relief"
skip_directions = [2]
headings = [0, 100, 180]
[[unit]]
name = "gun"
color = "gun.png"
extras = { glow = "glow.png" }
frame = 6
margin = [1, 1]
spacing = [2, 2]
layout = "wrap_poses"
pose_count = 2
pivot = [3, 4.5]
eye_directions = "art"
[[unit]]
name = "man"
color = "man.png"
headings = [0, 90, 180]
[[unit.sheet]]
animation = "walk"
frame = 8
[[unit.sheet]]
directions = 1
frame = [12, 16]
pivot = [6, 14]
"""
GDX = """
sheet.png
size: 24,16
pma: true
walk_0/0
  rotate: true
  xy: 1, 1
  size: 6, 4
  orig: 8, 8
  offset: 1, 2
  index: -1
walk_1
bounds:8,0,6,4
offsets:1,2,8,8
rotate:180
index:3
"""
XML = """<?xml version="1.0"?>
<TextureAtlas imagePath="sheet.png"><!-- two frames -->
<SubTexture name="walk_0/0" x="1" y="1" width="6" height="4" rotated="true"
 frameX="-1" frameY="-2" frameWidth="8" frameHeight="8" pivotX="4" pivotY="6.5"/>
<SubTexture name="walk_1/0" x="8" y="0" width="6" height="4"/>
</TextureAtlas>"""
ATLAS = """Frames of a unit
pose;Direction;x;y;width;height;pivot_x;pivot_y;animation;ms
0;0;0;0;8;8;4,5;4;"walk; ""fast"" ";40

0;1;8;0;8;8;4;-1;walk;
1;0;16;8;0;0;4;4;die;100
"""
SCRIPT = """Init:; imgul 3 0 0; playfram 0; idle:; wait 9; randcondjmp 25 look; goto idle;
look:; call step; goto idle; step:; playfram 17; return; Death:; playsndrand 2 1 2;
setfldirect 0; playfram 34; wait 2; playfram 35; end; Walking:; move 4; call step;
wait 1; playfram 0; goto Walking"""


def saved(kind, mode, **options):
    out = io.BytesIO()
    picture = Image.fromarray(PIXELS)
    picture = picture.quantize(4) if mode == "P" else picture.convert(mode)
    picture.save(out, kind, **options)
    return out.getvalue()


def animated(kind, **options):
    flipped = Image.fromarray(PIXELS[::-1])
    return saved(kind, "RGBA", save_all=True, append_images=[flipped], **options)


def atlases():
    frames = {
        f"walk_{i % 2}/{i // 2}": {
            "frame": {"x": 5 * i, "y": 1, "w": 6, "h": 4},
            "rotated": i == 1,
            "spriteSourceSize": {"x": 1, "y": 2},
            "sourceSize": {"w": 8, "h": 8},
            "pivot": {"x": 0.5, "y": 0.75},
            "duration": 50,
        }
        for i in range(4)
    }
    tag = {"name": "a_0", "from": 0, "to": 3, "direction": "pingpong", "repeat": "2"}
    meta = {"image": "sheet.png", "scale": "0.5", "frameTags": [tag]}
    listed = [{"filename": name, **frame} for name, frame in frames.items()]
    listed[0] |= {"verticesUV": [[0, 1], [6, 1], [0, 5]], "triangles": [[0, 1, 2]]}
    cels = {
        f"a ({layer}) {number}.aseprite": frames["walk_0/0"]
        for layer in ("low", "top")
        for number in (8, 9, 11)
    }
    key = {"frame": 9, "bounds": dict(x=1, y=1, w=4, h=4), "pivot": dict(x=2, y=3)}
    top = {"name": "top", "blendMode": "screen", "cels": [{"frame": 9, "zIndex": -1}]}
    aseprite = {
        "image": "sheet.png",
        "layers": [{"name": "low"}, top],
        "frameTags": [tag | {"from": 8, "to": 11}],
        "slices": [{"name": "pivot", "keys": [key]}],
    }
    return [
        json.dumps({"frames": cels, "meta": aseprite}),
        json.dumps({"frames": frames, "meta": meta, "animations": {"a": list(frames)}}),
        json.dumps({"textures": [{"image": "sheet.png", "frames": listed}]}),
    ]


def png_with_chunks():
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"grAb", bytes([0, 0, 0, 4, 255, 255, 255, 254]))
    chunks.add_text("FrameSize", "4,8", zip=True)
    chunks.add_itxt("FrameSize", "4,8", lang="en")
    return saved("PNG", "RGBA", pnginfo=chunks)


def animosity():
    depth = {"id": 6, "sub_id": 1, "filename_prefix": "1_hd_depth"}
    grid = {"layer": 0, "first_frame": 0, "frame_count": 2, "path": r"C:\a\b.png"}
    index = {
        "frame_count": 2,
        "offset_x": -1,
        "offset_y": 0,
        "layers": [[0, "1_hd_diffuse"], {**depth, "encoding": "SingleChannel"}],
        "multi_frame_images": [{**grid, "frame_width": 8, "frame_height": 8}],
    }
    return [json.dumps(index)]


def anims():
    frame = sc.Frame({name: PIXELS[:4, :6] for name in sc.HD_LAYERS}, (-1, 2))
    sprite = sc.Sprite((8, 8), [frame, frame])
    return [sc.anim(sprite), sc.anim(sprite, 2), sc.sd_anim({0: sprite, 1: 0})]


def battle_logs():
    text = (ROOT / "docs/examples/battle.csv").read_text()
    header, *rows = (line.split(",") for line in text.splitlines()[:16])
    lines = [json.dumps(dict(zip(header, row))) for row in rows[::5]]
    return ["\n".join(map(",".join, [header, *rows])), "\n".join(lines)]


def palettes():
    jasc = "JASC-PAL\r\n0100\r\n256\r\n" + "1 2 30\r\n" * 256
    return [bytes(768), bytes(1024), b"RIFF" + bytes(1044), jasc]


def glb():
    """A textured strip of two triangles, whose morph target is sparse."""
    points = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]], "<f4").tobytes()
    png = saved("PNG", "RGB")
    buffer = points + struct.pack("<4H", 0, 1, 2, 3) + png + bytes(-len(png) % 4)
    vectors = {"componentType": 5126, "count": 4, "type": "VEC3"}
    indices = {"bufferView": 1, "componentType": 5123}
    sparse = {"count": 1, "indices": indices, "values": {"bufferView": 0}}
    primitive = {
        "attributes": {"POSITION": 0, "NORMAL": 0, "TEXCOORD_0": 0},
        "indices": 1,
        "mode": 5,
        "material": 0,
        "targets": [{"POSITION": 2}],
    }
    ranges = ((0, 48), (48, 8), (56, len(png)))
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"children": [1], "scale": [1, -2, 1]}, {"mesh": 0}],
        "meshes": [{"primitives": [primitive], "weights": [0.5]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"bufferView": 2, "mimeType": "image/png"}],
        "accessors": [
            {**vectors, "bufferView": 0},
            {**indices, "count": 4, "type": "SCALAR"},
            {**vectors, "sparse": sparse},
        ],
        "bufferViews": [
            {"buffer": 0, "byteOffset": a, "byteLength": n} for a, n in ranges
        ],
        "buffers": [{"byteLength": len(buffer)}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(buffer), b"BIN") + buffer
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def seeds():
    indices = PIXELS[..., 0] // 128 * 9
    return {
        "roster": [ROSTER, ROSTER.replace("\n", "\r\n").encode("utf-8-sig")],
        "atlas_csv": [ATLAS],
        "atlas_json": atlases(),
        "atlas_gdx": [GDX],
        "atlas_xml": [XML],
        "doom_name": ["A2c8", "^0"],
        "name_pattern": ["{animation}_{direction}/{pose:03}.png\nwalk_7/012.png"],
        "turret_offsets": ["\ufeffX,Y\r\n0,-3.5\r\n1e1,+2\r\n", "1\t2\n3\t4\n"],
        "battle_log": battle_logs(),
        "scene_file": [
            re.sub(
                "(color|heights|height_range) = .*",
                "",
                (ROOT / "docs/examples/scene.toml").read_text(),
            )
        ],
        "shot_file": [(ROOT / "docs/examples/shots.toml").read_text()],
        "image": [
            *(saved(kind, "RGB") for kind in ("BMP", "TGA", "JPEG")),
            saved("TGA", "RGBA", compression="tga_rle"),
            saved("JPEG", "L", progressive=True),
            saved("BMP", "L"),
            saved("PCX", "P"),
            *(saved(kind, "RGB") for kind in ("TIFF", "WEBP")),
            animated("WEBP"),
        ],
        "png": [saved("PNG", mode) for mode in ("RGBA", "LA", "P", "1")]
        + [saved("PNG", "L", transparency=3), animated("PNG"), png_with_chunks()],
        "gif": [saved("GIF", "P"), animated("GIF", loop=0, duration=40, disposal=2)],
        "glb": [glb()],
        "dds": [sc.dds(PIXELS), sc.dds(PIXELS, dxt5=False), saved("DDS", "RGBA")],
        "anim": anims(),
        "animosity": animosity(),
        "grp": [sc.grp([indices, indices.T], packed) for packed in (True, False)],
        "palette": palettes(),
        "lo": [sc.lo([(i, -i) for i in range(17)])],
        "lit": [sc.lit({1: [(3, -4, 0xFFFFFF, 9, 40)] * 2}, count=3)],
        "iscript": [sc.iscript({0: "Init:; end", 1: SCRIPT})],
        **{f"{t}_dat": [sc.dat(t, {}), sc.dat(t, {}, extended=3)] for t in sc.TABLES},
        "images_rel": [sc.rel({1: (0x200, 0), 2: (8, 1)}, count=4)],
        "images_tbl": [sc.tbl([r"terran\tank.grp", r"terran\tank.lol", "zerg" * 9])],
    }


def main(folder):
    for parser, files in seeds().items():
        (folder / parser).mkdir(parents=True, exist_ok=True)
        for i, data in enumerate(files):
            encoded = data.encode() if isinstance(data, str) else data
            (folder / parser / str(i)).write_bytes(encoded)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
