#include "worker/reconstruct/parts.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "common/status.h"
#include "worker/reconstruct/parts/billboard.h"
#include "worker/reconstruct/parts/join.h"
#include "worker/reconstruct/parts/occlusion.h"
#include "worker/reconstruct/parts/take_off_effects.h"
#include "worker/reconstruct/wreck.h"
#include "worker/views/agreement.h"

namespace eyebake {
namespace {

// The picture as each of so many like sides would show it.
std::vector<Frame> Sides(const Frame& picture, int count) {
  std::vector<Frame> frames(count, picture);
  for (int i = 0; i < count; ++i)
    frames[i].heading = Wrapped(Degrees(180 + 360.0 * i / count));
  return frames;
}

// Bases and rotors are built round their axis. A picture that stands for more
// sides than there are carves corners or legs away, and so disagrees with its
// own hull. 1 if no number fits.
int CountSides(const Frame& picture, const Calibration& calibration) {
  constexpr float kLeastAgreement = 0.8F;
  // Fewer sides always agree a little better, and carve less.
  constexpr float kLeastGain = 0.03F;
  int best = 1;
  float to_beat = kLeastAgreement;
  for (const int count : {8, 6, 5, 4, 3}) {
    std::vector<View> views;
    for (const Frame& side : Sides(picture, count))
      views.push_back(PlaceOutline(side, calibration));
    const float agreement = MeasureAgreement(views).iou;
    if (agreement < to_beat) continue;
    best = count;
    to_beat = agreement + kLeastGain;
  }
  return best;
}

absl::StatusOr<Reconstruction> MakeStillPart(const Frame& picture,
                                             std::optional<uint8_t> faint,
                                             ShapeRequest request,
                                             BodyMaker make_body) {
  // They are of the turning part's directions.
  request.calibration.corrections.clear();
  request.settings.mirror = false;
  // Its own middle tells its axis better than the turning part does.
  constexpr float kAxisNoise = 2;
  const Rect bounds = CoveredBounds(picture.color);
  const float radius = static_cast<float>(bounds.width) / 2;
  const glm::vec2 foot = glm::vec2(bounds.x, bounds.y + bounds.height) +
                         glm::vec2(radius, 0) - picture.pivot;
  Calibration& camera = request.calibration;
  if (std::abs(foot.x - camera.axis_offset) <= kAxisNoise)
    camera.axis_offset = foot.x;
  // It reaches as far forward as to the side, which gives the ground. A leg
  // that points at the camera would otherwise leave a spike under the axis.
  if (!request.seat) {
    request.seat = static_cast<float>((radius * Sin(camera.tilt) - foot.y) /
                                      Cos(camera.tilt)) -
                   1;
  }
  const int sides = CountSides(picture, camera);
  CleanArt art{.frames = Sides(picture, sides),
               .distinct = std::vector<int>(sides),
               .faint = faint};
  std::iota(art.distinct.begin(), art.distinct.end(), 0);
  request.settings.method = sides > 1 ? Method::kCarve : Method::kRelief;
  return make_body(std::move(art), request);
}

void AppendDrawn(PoseModels from, std::vector<Model>& models) {
  std::move(from.models.begin() + from.first_drawn, from.models.end(),
            std::back_inserter(models));
}

void AddStillPart(Reconstruction still, Degrees tilt, Reconstruction& result) {
  for (Model& model : still.pose.models) {
    model.heading.reset();
    model.still = true;
  }
  Model& head = result.pose.models[0];
  head.volume = Bridged(head.volume, still.pose.models[0].volume);
  PoseModels pose{{Merged(head, still.pose.models[0], tilt)},
                  /*first_drawn=*/1,
                  result.pose.mirrored};
  AppendDrawn(std::move(result.pose), pose.models);
  AppendDrawn(std::move(still.pose), pose.models);
  result.pose = std::move(pose);
  PoseFacts& facts = result.facts;
  facts.ground = std::min(*facts.ground, *still.facts.ground);
  facts.notes.emplace_back(
      "part of it stays still while the rest turns, so they are rebuilt as two "
      "parts; `method` overrules that");
}

// Puts back what a rotor's blades hide of the body.
void SeeThrough(const StillPart& rotor, const Calibration& calibration,
                CleanArt& art) {
  std::vector<Mask> blades;
  for (size_t i = 0; i < art.frames.size(); ++i) {
    const Frame& whole = rotor.whole[i];
    const glm::ivec2 corner = glm::round(art.frames[i].pivot - whole.pivot);
    const Image<Rgba> body = art.frames[i].color.Crop(
        {corner.x, corner.y, whole.color.width(), whole.color.height()});
    blades.push_back(MaskWhere(body, [&](int x, int y) {
      return whole.color(x, y).a > body(x, y).a;
    }));
  }
  art.frames = rotor.whole;
  RemoveOccluders(blades, art.distinct, calibration, art.frames);
}

absl::StatusOr<Reconstruction> MakeParts(CleanArt art,
                                         const ShapeRequest& request,
                                         BodyMaker make_body) {
  const std::optional<StillPart> still = std::exchange(art.still, {});
  const std::optional<uint8_t> faint = art.faint;
  if (still && still->overhead) SeeThrough(*still, request.calibration, art);
  const Effects effects = TakeOffEffects(request.calibration, art);
  Reconstruction result;
  if (effects.cloud) {
    result = MakeWreck(std::move(art), request, make_body);
  } else {
    ShapeRequest turning = request;
    if (still) turning.seat.reset();
    ASSIGN_OR_RETURN(result, make_body(std::move(art), turning));
  }
  if (still) {
    ASSIGN_OR_RETURN(Reconstruction base,
                     MakeStillPart(still->picture, faint, request, make_body));
    if (result.facts.ground && base.facts.ground)
      AddStillPart(std::move(base), request.calibration.tilt, result);
  }
  if (effects.frames.empty()) return result;
  std::ranges::move(
      MakeBillboards(effects.frames, request.calibration, result.facts.ground),
      std::back_inserter(result.pose.models));
  // A wreck's is too rough a guess to count toward the unit's.
  if (effects.cloud) result.facts.ground.reset();
  result.facts.notes.emplace_back(
      "fire or smoke is kept in the eye frames as a billboard, and out of the "
      "model; `method` overrules that");
  return result;
}

}  // namespace

absl::StatusOr<Reconstruction> ReconstructParts(CleanArt art,
                                                const ShapeRequest& request,
                                                BodyMaker make_body) {
  const std::optional<Rgba> outline = art.outline;
  // A burning building is still a building.
  const bool whole =
      request.settings.method || request.settings.kind == UnitKind::kBuilding;
  if (whole && art.still) art.frames = std::exchange(art.still, {})->whole;
  ASSIGN_OR_RETURN(Reconstruction result,
                   whole ? make_body(std::move(art), request)
                         : MakeParts(std::move(art), request, make_body));
  result.pose.outline = outline;
  if (outline) {
    result.facts.notes.emplace_back(
        "a line is drawn round the art; it is kept out of the model, and drawn "
        "again round the eye frames");
  }
  return result;
}

}  // namespace eyebake
