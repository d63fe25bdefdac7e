"""The .vdb, .vox and .glb of a pose agree in size, origin and facing."""

import json
import re
import struct
import unittest

import numpy as np
import pyopenvdb
from game import Unit

# The walker is in mid stride, so no flip or turn maps it onto itself, and the
# grey tank has 2 px voxels.
UNITS = ("walker", "grey")


def read_vdb(unit):
    grids, _ = pyopenvdb.readAll(str(unit.folder / "pose_000.vdb"))
    return {grid.name: grid for grid in grids}


def inside_voxels(surface):
    low, high = map(np.array, surface.evalActiveVoxelBoundingBox())
    distances = np.zeros(high - low + 1, np.float32)
    surface.copyToArray(distances, ijk=tuple(low.tolist()))
    return np.argwhere(distances < 0) + low


def read_vox_tile(unit):
    """The voxels of a scene of one model, and their colours."""
    data = (unit.folder / "pose_000.vox").read_bytes()
    size = np.frombuffer(data, "<i4", 3, data.index(b"SIZE") + 12)
    start = data.index(b"XYZI") + 12
    (count,) = struct.unpack_from("<i", data, start)
    cells = np.frombuffer(data, "u1", 4 * count, start + 4).reshape(-1, 4)
    centre = re.search(rb"_t.{4}(\S+) (\S+) (-?\d+)", data[start + 4 * count :], re.S)
    palette = np.frombuffer(data[-1024:], "u1").reshape(-1, 4)
    voxels = cells[:, :3] - size // 2 + [int(n) for n in centre.groups()]
    return voxels, palette[cells[:, 3] - 1]


def read_glb_points(unit):
    """As Blender places them."""
    data = (unit.folder / "pose_000.glb").read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    gltf = json.loads(data[20 : 20 + length])
    index = gltf["meshes"][0]["primitives"][0]["attributes"]["POSITION"]
    accessor = gltf["accessors"][index]
    offset = gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
    points = np.frombuffer(data, "<f4", 3 * accessor["count"], 28 + length + offset)
    return points.reshape(-1, 3)[:, [0, 2, 1]] * [1, -1, 1]


class ModelsTest(unittest.TestCase):
    def test_the_vdb_is_a_level_set_with_density_and_colour(self):
        grids = read_vdb(Unit("grey"))
        self.assertEqual(grids["surface"].gridClass, "level set")
        self.assertEqual(grids["density"].gridClass, "fog volume")
        centre = grids["surface"].transform.indexToWorld((0, 0, 0))
        ground = Unit("grey").json["ground"]
        np.testing.assert_allclose(centre, np.array([-1, -1, 1 - ground]) / 20, 1e-5)
        self.assertLess(grids["surface"].getAccessor().getValue((0, 0, 0)), 0)
        self.assertEqual(grids["density"].getAccessor().getValue((0, 0, 0)), 1)
        self.assertGreater(grids["color"].activeVoxelCount(), 1000)

    def test_the_vox_holds_the_vdbs_inside_voxels(self):
        for unit in map(Unit, UNITS):
            voxels, _ = read_vox_tile(unit)
            expected = inside_voxels(read_vdb(unit)["surface"])
            np.testing.assert_array_equal(np.unique(voxels, axis=0), expected)

    def test_mid_grey_stays_mid_grey_in_the_vox(self):
        _, colors = read_vox_tile(Unit("grey"))
        np.testing.assert_allclose(colors[:, :3], 128, atol=1)

    def test_the_glbs_points_lie_on_the_vdbs_surface(self):
        for unit in map(Unit, UNITS):
            surface = read_vdb(unit)["surface"]
            distance = surface.getAccessor().getValue
            for point in read_glb_points(unit)[::7].tolist():
                # Each is between two voxels, one inside and one outside.
                index = np.array(surface.transform.worldToIndex(point))
                ends = np.floor(index + 1e-3), np.ceil(index - 1e-3)
                values = [distance(tuple(end.astype(int).tolist())) for end in ends]
                self.assertTrue(min(values) < 0 <= max(values), point)


if __name__ == "__main__":
    unittest.main()
