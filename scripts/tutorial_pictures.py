#!/usr/bin/python3
"""Draws the pictures of docs/tutorial.md that no other page has.

scripts/tutorial_pictures.py build/bin/eyebake docs/pictures
"""

import subprocess
from pathlib import Path

from PIL import Image, ImageDraw
from pictures import EXAMPLES, FONT, copy_of_examples, parse_arguments

CELL = (116, 136)
DIRECTIONS = 16
BACKDROP = (52, 58, 68)
MARK = (255, 200, 60)
IN_BLENDER = """
import bpy, numpy, os
numpy.bool = bool
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath="out/tank/unit.glb")
bpy.data.objects["turret"].rotation_mode = "XYZ"
bpy.data.objects["turret"].rotation_euler.z = 0.35
bpy.ops.mesh.primitive_plane_add(size=2000)
bpy.context.object.active_material = bpy.data.materials.new("ground")
bpy.context.object.active_material.diffuse_color = (0.2, 0.2, 0.19, 1)
bpy.ops.object.light_add(type="SUN", rotation=(0.9, 0, -0.9))
bpy.context.object.data.energy = 3
bpy.ops.object.camera_add(location=(-16, -17, 3.5), rotation=(1.51, 0, -0.755))
scene = bpy.context.scene
scene.camera = bpy.context.object
scene.world = bpy.data.worlds.new("sky")
scene.world.color = (0.3, 0.38, 0.5)
scene.view_settings.view_transform = "Standard"
scene.render.engine = "CYCLES"
scene.cycles.samples = 32
scene.cycles.use_denoising = False
scene.render.resolution_x, scene.render.resolution_y = 1000, 420
scene.render.filepath = os.path.abspath("blender.png")
bpy.ops.render.render(write_still=True)
"""


def terms() -> Image.Image:
    """A corner of the walker's sheet, with its parts named."""
    (width, height), columns, rows, left, top = CELL, 9, 2, 150, 70
    sheet = Image.open(EXAMPLES / "walker/color.png")
    page = Image.new("RGBA", (left + columns * width + 20, top + rows * height + 50))
    page.paste(BACKDROP + (255,), (0, 0, *page.size))
    page.alpha_composite(sheet, (left, top), (0, 0, columns * width, rows * height))
    pen = ImageDraw.Draw(page)
    pen.text((16, 8), "Direction", "white", FONT)
    pen.text((16, 36), "Heading", "white", FONT)
    for column in range(columns):
        x = left + column * width + width // 2
        pen.text((x, 8), str(column), "white", FONT, "ma")
        pen.text((x, 36), f"{column * 360 / DIRECTIONS:g}°", "white", FONT, "ma")
    for row in range(rows):
        y = top + row * height + height // 2
        pen.text((16, y), f"Pose {row}", "white", FONT, "lm")

    bottom = top + rows * height
    x, y = left + 2 * width, bottom - height
    pen.rectangle((x, y, x + width, bottom), outline=MARK, width=2)
    pen.text((x + width // 2, bottom + 12), "A frame in its cell", MARK, FONT, "ma")
    x, y = left + 6 * width + width // 2, bottom - height // 2
    pen.line((x, y, x, bottom + 8), MARK, 2)
    pen.ellipse((x - 5, y - 5, x + 5, y + 5), MARK, "black")
    pen.text((x, bottom + 12), "A frame's pivot", MARK, FONT, "ma")
    return page.convert("RGB")


def main() -> None:
    eyebake, pictures = parse_arguments(__doc__)
    terms().save(pictures / "terms.png", optimize=True)
    with copy_of_examples() as art:

        def run(*command: str | Path) -> None:
            subprocess.run(command, cwd=art, check=True)

        only = ["roster.toml", "--only"]
        run(eyebake, "check", *only, "walker", "--picture", "check.png")
        corner = Image.open(art / "check.png").crop((0, 0, 1065, 332))
        corner.convert("RGB").save(pictures / "check.png", optimize=True)

        run(eyebake, "bake", *only, "tank", "-o", "out", "--data", "data")
        run("blender", "-b", "--python-exit-code", "1", "--python-expr", IN_BLENDER)
        render = Image.open(art / "blender.png").convert("RGB")
        render.save(pictures / "blender.jpg", quality=90)


if __name__ == "__main__":
    main()
