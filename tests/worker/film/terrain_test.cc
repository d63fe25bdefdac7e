#include "worker/film/terrain.h"

#include <gtest/gtest.h>

#include <cmath>

#include "worker/film/ground_runs.h"

namespace eyebake {
namespace {

constexpr int kWidth = 320;
constexpr int kHeight = 180;

float Hills(glm::vec2 at) {
  at = glm::clamp(at, -1995.0f, 1995.0f);
  return 120 * std::sin(at.x / 230) * std::cos(at.y / 310);
}

HeightField HillField() {
  Image<float> heights(400, 400);
  for (int y = 0; y < 400; ++y) {
    for (int x = 0; x < 400; ++x)
      heights(x, y) = Hills({10 * x - 1995, 1995 - 10 * y});
  }
  return {heights, {{-2000, -2000}, {2000, 2000}}};
}

// The depth of the first hit, by small steps; infinite if there is none near.
float March(const Lens& lens, float x, float y) {
  for (float depth = 1; depth < 6000; depth *= 1.004f) {
    const glm::vec3 at = lens.eye() + depth * lens.Ray(x, y);
    if (at.z < Hills(at)) return depth;
  }
  return HUGE_VALF;
}

const FilmCamera kCameras[] = {{{0, -900, 40}, {100, 0, 30}, 45},
                               {{-1500, 700, 500}, {0, 0, 0}, 15},
                               {{300, 200, 900}, {300, 201, 0}, 70},
                               {{2400, 0, 150}, {0, 0, 60}, 60}};

TEST(Terrain, IsWithinTwoPixelsOfWhatRaysHit) {
  const HeightField field = HillField();
  Image<float> nearness(kWidth, kHeight);
  for (const FilmCamera& camera : kCameras) {
    const Lens lens(camera, kWidth, kHeight);
    Terrain(field).Draw(lens, 50000, nearness);
    int wrong = 0;
    int hits = 0;
    for (int y = 0; y < kHeight; y += 3) {
      for (int x = 0; x < kWidth; x += 9) {
        const glm::vec2 pixel = glm::vec2(x, y) + 0.5f;
        const float above = March(lens, pixel.x, pixel.y - 2);
        const float below = March(lens, pixel.x, pixel.y + 2);
        const float depth = 1 / nearness(x, y);
        hits += std::isfinite(above);
        wrong += depth < 0.98f * std::min({above, below, 6000.0f}) ||
                 depth > 1.02f * std::max(above, below);
      }
    }
    EXPECT_GT(hits, 500);
    EXPECT_LE(wrong, hits / 200) << camera.position.x;
  }
}

TEST(GroundRuns, PutEachPixelOfGroundWhereItIsSeen) {
  const HeightField field = HillField();
  Image<float> nearness(kWidth, kHeight);
  std::vector<GroundRun> runs;
  for (const FilmCamera& camera : kCameras) {
    const Lens lens(camera, kWidth, kHeight);
    Terrain(field).Draw(lens, 50000, nearness);
    for (int y = 0; y < kHeight; ++y) {
      FindRuns(lens, nearness, y, runs);
      int64_t covered = 0;
      for (const auto& [columns, plane, last_depth] : runs) {
        covered += columns.size();
        for (int x = columns.begin; x < columns.end && plane.depth < 3000;
             ++x) {
          const glm::vec2 point =
              plane.start + plane.step * double(x - columns.begin);
          ASSERT_LT(
              glm::distance(glm::vec2(lens.Project({point, Hills(point)})),
                            glm::vec2(x, y) + 0.5f),
              3);
        }
      }
      ASSERT_EQ(covered, kWidth - std::ranges::count(nearness.row(y), 0));
    }
  }
}

}  // namespace
}  // namespace eyebake
