"""Runs inside Blender: does the jobs in FOLDER/jobs.json, and writes what it found."""

import json
import math
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy
from mathutils import Euler, Vector

# Blender 3.4's glTF importer uses an alias that NumPy 1.24 removed.
numpy.bool = bool  # type: ignore[attr-defined]


def bounds(item: Any) -> list[list[float]]:
    bpy.context.view_layer.update()
    corners = numpy.array([item.matrix_world @ Vector(c) for c in item.bound_box])
    return [corners.min(axis=0).tolist(), corners.max(axis=0).tolist()]


def shown_points() -> Any:
    """The vertices of all that the scene draws now."""
    graph = bpy.context.evaluated_depsgraph_get()
    found = []
    for item in bpy.context.scene.objects:
        if item.type != "MESH" or item.name.startswith("UCX_"):
            continue
        mesh = item.evaluated_get(graph).data
        points = numpy.array([item.matrix_world @ v.co for v in mesh.vertices])
        if numpy.ptp(points, axis=0).max() > 1e-4:
            found.append(points)
    return found


def clips() -> list[str]:
    """Blender keeps a clip of several objects as NLA tracks of one name."""
    animated = [*bpy.data.objects, *bpy.data.shape_keys]
    data = [item.animation_data for item in animated if item.animation_data]
    return sorted({track.name for each in data for track in each.nla_tracks})


def render(job: dict[str, Any], path: Path) -> None:
    """Draws the scene as an eye frame, in even light, with the pivot at the centre."""
    scene = bpy.context.scene
    bpy.ops.object.camera_add()
    camera = scene.camera = bpy.context.object
    # The unit faces -y and turns clockwise, so the camera goes the other way.
    turn = Euler(map(math.radians, (90 - job["tilt"], 0, 180 + job["heading"])))
    camera.rotation_euler = turn
    camera.location = turn.to_matrix() @ Vector((0, 0, 25))
    camera.location.z += job["pivot_height"]
    scene.world = bpy.data.worlds.new("white")
    scene.world.color = (1, 1, 1)
    camera.data.type = "ORTHO"
    camera.data.ortho_scale = max(job["size"]) / job["pixels_per_metre"]
    scene.render.resolution_x, scene.render.resolution_y = job["size"]
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 16
    scene.cycles.use_denoising = False
    scene.cycles.pixel_filter_type = "BOX"
    scene.render.film_transparent = True
    scene.render.dither_intensity = 0
    scene.view_settings.view_transform = "Standard"
    scene.frame_set(round(job["seconds"] * scene.render.fps))
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)


def run(job: dict[str, Any], picture: Path) -> dict[str, Any]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if job["file"].endswith(".vdb"):
        bpy.ops.object.volume_import(filepath=job["file"])
        (volume,) = bpy.context.scene.objects
        volume.data.grids.load()
        grids = [grid.name for grid in volume.data.grids if grid.load()]
        return {"grids": grids, "bounds": bounds(volume)}
    bpy.ops.import_scene.gltf(filepath=job["file"])
    if "export" in job:
        bpy.ops.export_scene.gltf(filepath=job["export"])
        return {}
    render(job, picture)
    meshes = shown_points()
    points = numpy.vstack(meshes)
    corners = [points.min(axis=0).tolist(), points.max(axis=0).tolist()]
    return {"bounds": corners, "meshes": len(meshes), "clips": clips()}


def main(folder: Path) -> None:
    jobs = json.loads((folder / "jobs.json").read_text())
    found = {name: run(job, folder / f"{name}.png") for name, job in jobs.items()}
    (folder / "found.json").write_text(json.dumps(found))


main(Path(sys.argv[-1]))
