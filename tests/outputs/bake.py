"""bake.py EYEBAKE OUT: bakes the examples, and their tank again in unlit grey."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

EXAMPLES = Path(__file__).resolve().parents[2] / "docs/examples"
GREY_UNIT = """
[[unit]]
name = "grey"
color = "tank/grey.png"
depth = "tank/depth.png"
frame = [152, 120]
directions = 17
mirror = true
voxel = 2
material = "unlit"
pixels_per_metre = 20
"""


def main(eyebake: str, out: str) -> None:
    shutil.rmtree(out, ignore_errors=True)
    os.environ.pop("EYEBAKE_SERVER", None)
    with tempfile.TemporaryDirectory() as scratch:
        art = Path(shutil.copytree(EXAMPLES, f"{scratch}/art"))
        tank = Image.open(art / "tank/color.png")
        grey = Image.new("RGB", tank.size, (128, 128, 128))
        grey.putalpha(tank.getchannel("A"))
        grey.save(art / "tank/grey.png")
        roster = art / "roster.toml"
        roster.write_text(roster.read_text() + GREY_UNIT)
        outputs = "eye,vdb,glb,vox,atlas,report"
        command = [eyebake, "bake", str(roster), "-o", out, "--outputs", outputs]
        subprocess.run([*command, "--data", f"{scratch}/data"], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
