// Makes a grid a level set as OpenVDB's tools need it. For this folder alone,
// since it includes OpenVDB.

#ifndef EYEBAKE_WORKER_EXPORT_VDB_LEVEL_SET_H_
#define EYEBAKE_WORKER_EXPORT_VDB_LEVEL_SET_H_

#include <openvdb/openvdb.h>

#include <vector>

namespace eyebake {

// Three voxels, rounded up to what a half float holds.
float LevelSetBackground(float voxel);

// The active voxels of `grid` are the `crossings`, which have a neighbour
// across the surface. Widens them to a band that passes checkLevelSet.
void CompleteLevelSet(std::vector<openvdb::Coord> crossings,
                      openvdb::FloatGrid& grid);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_VDB_LEVEL_SET_H_
