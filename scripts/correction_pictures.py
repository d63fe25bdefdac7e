#!/usr/bin/python3
"""Corrects the example walker as docs/corrections.md says, and draws the results.

scripts/correction_pictures.py build/bin/eyebake docs/pictures
"""

import json
import subprocess
from pathlib import Path

from PIL import Image, ImageDraw
from pictures import (
    BLUE,
    EXAMPLES,
    FONT,
    ZOOM,
    Unit,
    draw_frame,
    copy_of_examples,
    parse_arguments,
)

HEADINGS = (180, 146.25, 112.5, 225)
IN_BLENDER = """
import bpy, numpy
numpy.bool = bool
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath="out/walker/pose_000.glb")
def paint(*color):
    material = bpy.data.materials.new("paint")
    material.diffuse_color = (*color, 1)
    bpy.context.object.data.materials.append(material)
bpy.ops.mesh.primitive_cylinder_add(radius=0.07, depth=3, location=(0, 0.6, 6.6))
paint(0.5, 0.5, 0.5)
bpy.ops.mesh.primitive_plane_add(location=(-0.55, 1.15, 7.55), rotation=(1.57, 0, -0.785))
bpy.context.object.scale = (0.75, 0.45, 1)
paint(0.9, 0.5, 0.02)
bpy.ops.export_scene.gltf(filepath="walker_pose_0.glb")
"""


def bake(eyebake: Path, art: Path, keys: str) -> Unit:
    """The walker, with `keys` at the end of its table."""
    head, walker, *rest = (EXAMPLES / "roster.toml").read_text().split("[[unit]]")
    (art / "roster.toml").write_text("[[unit]]".join([head, walker + keys, *rest]))
    command = ["bake", "roster.toml", "-o", "out", "--only", "walker", "--data", "data"]
    subprocess.run([eyebake, *command, "--outputs", "eye,glb"], cwd=art, check=True)
    return Unit(art / "out/walker", BLUE, baked=True)


def retouch(art: Path) -> None:
    """From the front, it loses its aerial and gains a grin."""
    eye = json.loads((art / "out/walker/unit.json").read_text())["eye"]
    sheet = Image.open(art / "out/walker/eye/color.png")
    (width, height), (x, y) = eye["frame"], eye["pivot"]
    left = eye["headings"].index(HEADINGS[0]) * width
    cell = sheet.crop((left, 0, left + width, height))
    pen = ImageDraw.Draw(cell)
    pen.rectangle((x - 4, 0, x + 3, y - 40), (0, 0, 0, 0))
    pen.rectangle((x - 9, y - 9, x + 8, y - 4), (170, 20, 25, 255))
    for tooth in range(x - 9, x + 8, 3):
        pen.rectangle((tooth, y - 9, tooth + 1, y - 7), "white")
    cleared = Image.new("RGBA", sheet.size)
    cleared.paste(cell, (left, 0))
    cleared.save(art / "walker_retouch.png")


def comparison(before: Unit, after: Unit) -> Image.Image:
    cells = [(before, HEADINGS[0]), *((after, heading) for heading in HEADINGS)]
    width, height = 230, 330
    page = Image.new("RGBA", (width * len(cells), height), (52, 58, 68))
    for column, (unit, heading) in enumerate(cells):
        x = column * width + width // 2
        draw_frame(page, unit.frame(0, heading), (x // ZOOM, (height - 128) // ZOOM))
        caption = "Before" if unit is before else f"After: {heading:.0f}°"
        ImageDraw.Draw(page).text((x, 10), caption, "white", FONT, "ma")
    return page.convert("RGB")


def main() -> None:
    eyebake, pictures = parse_arguments(__doc__)
    with copy_of_examples() as art:
        before = bake(eyebake, art, "")
        retouch(art)
        blender = ["blender", "-b", "--python-exit-code", "1", "--python-expr"]
        subprocess.run([*blender, IN_BLENDER], cwd=art, check=True)
        corrections = {
            "retouch": 'retouch = "walker_retouch.png"\n',
            "sculpt": '[[unit.override]]\nposes = [0]\nmodel = "walker_pose_0.glb"\n',
        }
        for name, keys in corrections.items():
            picture = comparison(before, bake(eyebake, art, keys))
            picture.save(pictures / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
