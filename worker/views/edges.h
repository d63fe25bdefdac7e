// The edges within a picture, and which way they run.

#ifndef EYEBAKE_WORKER_VIEWS_EDGES_H_
#define EYEBAKE_WORKER_VIEWS_EDGES_H_

#include "common/geometry.h"
#include "common/image.h"

namespace eyebake {

struct Edge {
  // How much of it runs along a unit vector: all within a few degrees, and none
  // past 25.
  float Along(glm::vec2 direction) const {
    const float cosine = glm::dot(tangent, direction);
    return weight * glm::max(1 - 5.6F * (1 - cosine * cosine), 0.0F);
  }

  // A unit vector, with y down.
  glm::vec2 tangent{1, 0};
  // From 0 to 1. Strong edges count alike, and speckle not at all.
  float weight = 0;
};

// By the structure tensor (Di Zenzo, 1986) of colour and alpha. The image has a
// clear pixel all round if its outline is to count.
Image<Edge> FindEdges(const Image<Rgba>& color);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_VIEWS_EDGES_H_
