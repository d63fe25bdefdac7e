#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "worker/cameras/depth_fit.h"
#include "worker/cameras/one_view.h"
#include "worker/model/pixels.h"
#include "worker/views/consistency.h"
#include "worker/views/outliers.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

constexpr float kLevelsPer8Bit = 257;

// The art's own code, and how far a stated one may stray from it.
struct Measured {
  Calibration camera;
  // A factor on the scale.
  float scale_slack = 1;
  // One view does not tell its zero, but only suggests one.
  bool knows_zero = false;
  bool scale_is_guess = false;
};

// The scale's step is relative to its size.
DepthCode Rounded(DepthCode code) {
  constexpr double kZeroStep = 0.25;
  constexpr double kScaleStep = 1.0 / 512;
  int exponent = 0;
  const double fraction = std::frexp(code.per_pixel, &exponent);
  return {static_cast<float>(RoundedTo(code.zero, kZeroStep)),
          static_cast<float>(
              std::ldexp(RoundedTo(fraction, kScaleStep), exponent))};
}

std::optional<Measured> MeasureOneView(std::span<const Frame> frames,
                                       Calibration camera, UnitKind kind) {
  const std::optional<float> from_normals = DepthScaleFromNormals(frames);
  const std::optional<float> scale =
      from_normals ? from_normals : DepthScaleFromSize(frames[0]);
  if (!scale) return std::nullopt;
  camera.depth_code = {.per_pixel = *scale};
  for (const Frame& frame : frames) {
    const std::optional<float> zero = DepthZero(frame, camera, kind);
    if (!zero) continue;
    camera.depth_code->zero = *zero;
    return Measured{.camera = camera,
                    .scale_slack = from_normals ? 1.5F : 8,
                    .scale_is_guess = !from_normals};
  }
  return std::nullopt;
}

std::optional<Measured> Measure(const DepthSample& sample, UnitKind kind,
                                FreeValues free, const Calibration& camera) {
  if (!sample.turns) return MeasureOneView(sample.frames, camera, kind);
  const std::optional<Calibration> fit = FitDepth(sample.frames, camera, free);
  if (!fit) return std::nullopt;
  // Any level plane agrees with itself from every side, but not with outlines.
  std::vector<View> views;
  for (const Frame& frame : sample.frames)
    views.push_back(PlaceView(frame, *fit));
  const float contradicted = JudgeDepth(views).contradicted;
  const auto defies_normals = [](const View& view) {
    return !view.depth.empty() && HasSoundNormals(view.frame) &&
           !SlopesAsNormals(view.depth, view.frame.normal);
  };
  if (contradicted > kMeaningless ||
      (contradicted > kMostContradicted && defies_normals(views.front())))
    return std::nullopt;
  return Measured{.camera = *fit, .scale_slack = 1.15F, .knows_zero = true};
}

bool Agrees(DepthCode stated, const Measured& measured) {
  // In pixels.
  constexpr float kZeroSlack = 3;
  const DepthCode own = *measured.camera.depth_code;
  const float ratio = stated.per_pixel / own.per_pixel;
  return ratio <= measured.scale_slack && ratio * measured.scale_slack >= 1 &&
         (!measured.knows_zero ||
          std::abs((stated.zero - own.zero) / own.per_pixel) <= kZeroSlack);
}

void CheckStatedCode(DepthCode stated, const Measured& measured,
                     CalibrationResult& result) {
  const DepthCode narrowed{stated.zero / kLevelsPer8Bit,
                           stated.per_pixel / kLevelsPer8Bit};
  if (Agrees(stated, measured)) {
    result.values.depth_gamma = measured.camera.depth_gamma;
  } else if (Agrees(narrowed, measured)) {
    result.values.depth_code = narrowed;
    result.values.depth_gamma = measured.camera.depth_gamma;
    result.report.warnings.push_back(fmt::format(
        "`depth_zero` and `depth_per_pixel` count 8-bit levels even for a "
        "16-bit file, so they are read as `depth_zero = {:.5g}` and "
        "`depth_per_pixel = {:.4g}`; write those",
        narrowed.zero, narrowed.per_pixel));
  } else {
    const DepthCode own = Rounded(*measured.camera.depth_code);
    result.report.warnings.push_back(fmt::format(
        "`depth_zero` is {:g} and `depth_per_pixel` is {:g}, but the art fits "
        "`depth_zero = {:.5g}` and `depth_per_pixel = {:.4g}`; remove both to "
        "use those",
        stated.zero, stated.per_pixel, own.zero, own.per_pixel));
  }
}

}  // namespace

void ReadDepthCode(const DepthSample& sample, const CameraHints& hints,
                   FreeValues free, CalibrationResult& result) {
  const std::optional<Measured> measured =
      Measure(sample, hints.kind, free, result.values);
  CalibrationReport& report = result.report;
  if (hints.depth_code) {
    if (measured) CheckStatedCode(*hints.depth_code, *measured, result);
  } else if (!measured) {
    report.notes.emplace_back(
        "the depth layer does not match the shape and is ignored");
  } else {
    result.values = measured->camera;
    result.values.depth_code = Rounded(*measured->camera.depth_code);
    if (measured->scale_is_guess) {
      report.warnings.emplace_back(
          "with no turntable and no normals, the depth layer's scale is a "
          "guess; add `normal`, or set `depth_per_pixel` and `depth_zero`");
    }
  }
  if (result.values.depth_gamma != 1) {
    report.notes.push_back(fmt::format(
        "the depth layer is bent by a gamma of {:.2g}, which is undone",
        result.values.depth_gamma));
  }
}

}  // namespace eyebake
