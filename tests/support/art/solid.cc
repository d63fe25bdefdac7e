#include "tests/support/art/solid.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace eyebake::art {
namespace {

constexpr float kFar = std::numeric_limits<float>::max();
constexpr glm::vec3 kFlipX(-1, 1, 1);

}  // namespace

Solid Solid::Box(glm::vec3 size) {
  Solid box;
  box.extent_ = size / 2.0F;
  for (const glm::vec3 axis : {kX, kY, kZ}) {
    box = box.Cut(axis, box.extent_).Cut(-axis, -box.extent_);
  }
  return box;
}

Solid Solid::Ellipsoid(glm::vec3 radii) {
  Solid ellipsoid;
  ellipsoid.extent_ = radii;
  ellipsoid.inverse_radii_ = 1.0F / radii;
  return ellipsoid;
}

Solid Solid::Cylinder(float radius, float length) {
  Solid cylinder = Ellipsoid({radius, radius, length / 2});
  cylinder.inverse_radii_.z = 0;
  return cylinder.Cut(kZ, cylinder.extent_).Cut(-kZ, -cylinder.extent_);
}

Solid Solid::Prism(const std::vector<glm::vec2>& outline, float width) {
  Solid prism = Solid().CutBothSides(kX, {width / 2, 0, 0});
  for (size_t i = 0; i < outline.size(); ++i) {
    const glm::vec3 corner(width / 2, outline[i]);
    const glm::vec2 edge = outline[(i + 1) % outline.size()] - outline[i];
    prism = prism.Cut({0, edge.y, -edge.x}, corner);
    prism.extent_ = glm::max(prism.extent_, glm::abs(corner));
  }
  return prism;
}

Solid Solid::Rod(glm::vec3 from, glm::vec3 to, float radius) {
  return Cylinder(radius, glm::distance(from, to)).Between(from, to);
}

Solid Solid::Cut(glm::vec3 outward, glm::vec3 point) const {
  Solid cut = *this;
  outward = glm::normalize(outward);
  cut.planes_.push_back({outward, glm::dot(outward, point)});
  return cut;
}

Solid Solid::CutBothSides(glm::vec3 outward, glm::vec3 point) const {
  return Cut(outward, point).Cut(outward * kFlipX, point * kFlipX);
}

Solid Solid::Chamfered(float width) const {
  Solid chamfered = *this;
  for (size_t i = 0; i < planes_.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const glm::vec3 sum = planes_[i].outward + planes_[j].outward;
      const float length = glm::length(sum);
      // Faces that nearly oppose or continue each other have no edge to cut.
      if (length < 0.7F || length > 1.9F) continue;
      chamfered.planes_.push_back(
          {sum / length,
           (planes_[i].offset + planes_[j].offset - width) / length});
    }
  }
  return chamfered;
}

Solid Solid::Painted(Pattern pattern) const {
  Solid painted = *this;
  painted.pattern_ = std::move(pattern);
  return painted;
}

Solid Solid::Painted(const Material& material) const {
  return Painted([material](glm::vec3, glm::vec3) { return material; });
}

Solid Solid::Transformed(const glm::mat3& transform) const {
  Solid moved = *this;
  moved.axes_ = transform * axes_;
  moved.origin_ = transform * origin_;
  return moved;
}

Solid Solid::Turned(glm::vec3 axis, Degrees angle) const {
  const auto sine = static_cast<float>(Sin(angle));
  const auto cosine = static_cast<float>(Cos(angle));
  const auto turned = [&](glm::vec3 v) {
    return v * cosine + glm::cross(axis, v) * sine +
           axis * glm::dot(axis, v) * (1 - cosine);
  };
  return Transformed({turned(kX), turned(kY), turned(kZ)});
}

Solid Solid::At(glm::vec3 offset) const {
  Solid moved = *this;
  moved.origin_ += offset;
  return moved;
}

Solid Solid::Between(glm::vec3 from, glm::vec3 to) const {
  const glm::vec3 z = glm::normalize(to - from);
  const glm::vec3 y =
      glm::normalize(glm::cross(z, std::abs(z.x) < 0.99F ? kX : kZ));
  return Transformed({glm::cross(y, z), y, z}).At((from + to) / 2.0F);
}

Solid Solid::Flipped() const { return Transformed({-kX, kY, kZ}); }

std::optional<Solid::Hit> Solid::Intersect(glm::vec3 start,
                                           glm::vec3 direction) const {
  start = OwnPoint(start);
  direction = direction * axes_;
  Hit entry{.distance = -kFar};
  float exit = kFar;
  if (inverse_radii_.x > 0) {
    const glm::vec3 p = start * inverse_radii_;
    const glm::vec3 d = direction * inverse_radii_;
    const float speed = glm::dot(d, d);
    const bool along_axis = speed < 1e-12F;
    const float middle = along_axis ? 0 : -glm::dot(p, d) / speed;
    const float room = 1 - glm::dot(p + d * middle, p + d * middle);
    if (room < 0) return std::nullopt;
    if (!along_axis) {
      const float half = std::sqrt(room / speed);
      entry = {middle - half, (p + d * (middle - half)) * inverse_radii_};
      exit = middle + half;
    }
  }
  for (const Plane& plane : planes_) {
    const float height = glm::dot(plane.outward, start) - plane.offset;
    const float climb = glm::dot(plane.outward, direction);
    if (climb > 0) {
      exit = std::min(exit, -height / climb);
    } else if (climb < 0) {
      if (-height / climb > entry.distance) {
        entry = {-height / climb, plane.outward};
      }
    } else if (height > 0) {
      return std::nullopt;
    }
    if (entry.distance > exit) return std::nullopt;
  }
  return Hit{entry.distance, glm::normalize(axes_ * entry.normal)};
}

float Solid::Distance(glm::vec3 point) const {
  point = OwnPoint(point);
  float distance = -kFar;
  if (inverse_radii_.x > 0) {
    const float level = glm::length(point * inverse_radii_);
    const float slope = glm::length(point * inverse_radii_ * inverse_radii_);
    distance = slope > 0 ? (level - 1) * level / slope : -extent_.x;
  }
  for (const Plane& plane : planes_) {
    distance =
        std::max(distance, glm::dot(plane.outward, point) - plane.offset);
  }
  return distance;
}

Material Solid::MaterialAt(glm::vec3 point, glm::vec3 normal) const {
  return pattern_ ? pattern_(OwnPoint(point), normal * axes_) : Material();
}

float Solid::Reach(glm::vec3 direction) const {
  return glm::dot(origin_, direction) +
         glm::dot(extent_, glm::abs(direction * axes_));
}

void AddPair(const Solid& solid, Figure& figure) {
  figure.push_back(solid);
  figure.push_back(solid.Flipped());
}

Figure Moved(Figure figure, glm::vec3 offset) {
  for (Solid& solid : figure) solid = solid.At(offset);
  return figure;
}

}  // namespace eyebake::art
