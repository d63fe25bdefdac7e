// A coarse grid along a building's own axes, and values on it.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_GRID_H_
#define EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_GRID_H_

#include <functional>
#include <vector>

#include "worker/model/calibration.h"
#include "worker/model/view.h"

namespace eyebake {

// Grid space has x and y along the walls, z up, and its origin in the
// middle of the footprint. Its unit is a cell, whose centre lies at +0.5.
class SiteGrid {
 public:
  // It holds all that the picture may show, in a fixed number of cells. The
  // view is orthographic and has a solid pixel.
  SiteGrid(const View& view, const Site& site, float ground = 0);

  glm::vec3 UnitFromGrid(glm::vec3 point) const {
    return origin_ + UnitDirection(point) * cell_;
  }
  glm::vec3 GridFromUnit(glm::vec3 point) const {
    return GridDirection(point - origin_) / cell_;
  }
  glm::vec3 UnitDirection(glm::vec3 v) const {
    return {x_.x * v.x - x_.y * v.y, x_.y * v.x + x_.x * v.y, v.z};
  }
  glm::vec3 GridDirection(glm::vec3 v) const {
    return {x_.x * v.x + x_.y * v.y, x_.x * v.y - x_.y * v.x, v.z};
  }

  // In pixels.
  float cell() const { return cell_; }
  // In cells: x and y lie within the first, and z from 0 to the second.
  int radius() const { return radius_; }
  int height() const { return height_; }

 private:
  glm::vec3 origin_;
  // The x axis, in unit space.
  glm::vec2 x_;
  float cell_;
  int radius_;
  int height_;
};

// A value for each cell. Past its sides, the outermost cells go on.
class Field {
 public:
  Field(const SiteGrid& grid, float fill);

  float& operator[](glm::ivec3 cell) { return values_[Index(Clamped(cell))]; }
  float operator[](glm::ivec3 cell) const {
    return values_[Index(Clamped(cell))];
  }
  // Interpolated, at a point of grid space.
  float Sample(glm::vec3 point) const;

  // By y, then x, then z.
  void ForEachCell(auto visit) const {
    for (int y = -radius_; y < radius_; ++y) {
      for (int x = -radius_; x < radius_; ++x) {
        for (int z = 0; z < height_; ++z) visit(glm::ivec3(x, y, z));
      }
    }
  }

 private:
  // From the grid's corner.
  glm::ivec3 Clamped(glm::ivec3 cell) const {
    return glm::clamp(cell + glm::ivec3(radius_, radius_, 0), glm::ivec3(0),
                      glm::ivec3(2 * radius_, 2 * radius_, height_) - 1);
  }
  int Index(glm::ivec3 at) const {
    return (at.y * 2 * radius_ + at.x) * height_ + at.z;
  }

  int radius_;
  int height_;
  std::vector<float> values_;
};

// A solid, as the signed distance in cells at a point of grid space.
using Distance = std::function<float(glm::vec3)>;

// At each cell's centre.
Field Sampled(const SiteGrid& grid, const Distance& solid);

inline glm::vec3 CentreOf(glm::ivec3 cell) { return glm::vec3(cell) + 0.5F; }

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_GRID_H_
