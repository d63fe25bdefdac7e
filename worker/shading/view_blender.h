// Colours a model's surface by blending the textures that show each point
// (Buehler and others' unstructured lumigraph, 2001).

#ifndef EYEBAKE_WORKER_SHADING_VIEW_BLENDER_H_
#define EYEBAKE_WORKER_SHADING_VIEW_BLENDER_H_

#include <optional>
#include <span>
#include <vector>

#include "worker/model/model.h"
#include "worker/shading/pull_push.h"
#include "worker/shading/view_sampler.h"

namespace eyebake {

// A model's first extra layer of this name is the light that it gives off.
inline constexpr char kGlowLayer[] = "emissive";

// Const methods are thread-safe.
class ViewBlender {
 public:
  // One of the frames that a picture may take colour from.
  struct Source {
    int sampler = 0;
    // The most that it may give of what earlier sources have left.
    float limit = 1;
    // It stands for the unit's other side.
    bool mirrored = false;
  };

  // The model must not be empty, and need not outlive this.
  // It will be drawn `scale` times as large as its art.
  explicit ViewBlender(const Model& model, float scale = 1);

  const Layers& layers() const { return layers_; }

  // The frames for a picture from `heading`, best first. After any that are
  // painted, that is the nearest heading, since the light is baked into the
  // art.
  std::vector<Source> SourcesFor(Degrees heading) const;

  struct Shading {
    // No frame drew it, even by the relaxed test.
    bool unseen = false;
    // A frame has this very point, however aslant.
    bool drawn = false;
    // From the art's normal layer, as far as that shows the point.
    glm::vec3 normal{0};
  };

  // Fills `texel` for a point of the surface.
  Shading Shade(glm::vec3 point, glm::vec3 normal,
                std::span<const Source> sources, Texel texel) const;

  // The colour for no viewpoint in particular.
  Paint PaintAt(glm::vec3 point, glm::vec3 normal) const;
  // The same for textures that have no light in them. What is left of it
  // differs from frame to frame, so several may be `averaged`. That blurs,
  // unless the shape is exact.
  Paint AlbedoAt(bool averaged, glm::vec3 point, glm::vec3 normal) const;

 private:
  // What the textures that show a point give it.
  struct Samples {
    // The share of the point's colour that they leave open.
    float missing = 1;
    // The share that the art itself gives.
    float drawn = 0;
    bool painted = false;
    glm::vec3 normal{0};
    // The frame that passes the relaxed test best, if any does.
    const ViewSampler* nearly = nullptr;
    ViewSampler::Spot nearly_spot;
  };

  // Sets `texel` to their values, times the share that is not missing.
  Samples Gather(glm::vec3 point, glm::vec3 normal,
                 std::span<const Source> sources, Texel texel) const;

  Samples Average(glm::vec3 point, glm::vec3 normal, Texel texel) const;
  // Adds the share that is missing, darker by `shade`.
  void Fill(const Samples& samples, glm::vec3 point, float shade,
            Texel texel) const;

  std::vector<Source> ArtSourcesFor(Degrees heading) const;
  std::span<const Source> SourcesFacing(glm::vec3 normal) const;
  float MeasureShade(const Volume& volume) const;

  // How far apart two depths may be, in pixels.
  struct Tolerances {
    explicit Tolerances(float size);
    // A frame shows a point that is this little behind its surface, and less
    // and less of one that is further.
    float seen;
    float hidden;
    // For want of such a frame, one serves whose surface is at most this far
    // ahead.
    float relaxed;
  };

  Tolerances tolerances_;
  Layers layers_;
  std::vector<ViewSampler> samplers_;
  Mirror mirror_;
  std::vector<int> lacking_twins_;
  PullPush fill_;
  // For headings in even steps round the circle.
  std::vector<std::vector<Source>> sources_;
  // How much darker unseen surface is when it faces straight down.
  float shade_ = 0;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_SHADING_VIEW_BLENDER_H_
