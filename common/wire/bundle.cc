#include "common/wire/bundle.h"

#include <zstd.h>

#include <cmath>
#include <memory>
#include <new>

#include "common/status.h"
#include "proto/bake.pb.h"

namespace eyebake {
namespace {

constexpr int kCompressionLevel = 1;
constexpr int kMaxExtras = 16;
constexpr float kMaxPivotDistance = 1 << 16;

// Setting a context up costs more than coding a small frame with it.
ZSTD_CCtx* Compressor() {
  thread_local const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(
      ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (context == nullptr) throw std::bad_alloc();
  return context.get();
}

ZSTD_DCtx* Decompressor() {
  thread_local const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(
      ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (context == nullptr) throw std::bad_alloc();
  return context.get();
}

template <typename Pixel>
v1::Image PackImage(const Image<Pixel>& image) {
  v1::Image packed;
  if (image.empty()) return packed;
  packed.set_width(image.width());
  packed.set_height(image.height());
  const std::span<const Pixel> pixels = image.pixels();
  const size_t bound = ZSTD_compressBound(pixels.size_bytes());
  const auto buffer = std::make_unique_for_overwrite<char[]>(bound);
  const size_t size =
      ZSTD_compressCCtx(Compressor(), buffer.get(), bound, pixels.data(),
                        pixels.size_bytes(), kCompressionLevel);
  // With room for the worst case, only its own allocation can fail.
  if (ZSTD_isError(size)) throw std::bad_alloc();
  packed.set_zstd_pixels(buffer.get(), size);
  return packed;
}

template <typename Pixel>
absl::Status UnpackImage(const v1::Image& packed, int max_side,
                         Image<Pixel>& image) {
  if (packed.width() == 0 && packed.height() == 0) return absl::OkStatus();
  if (std::min(packed.width(), packed.height()) <= 0 ||
      std::max(packed.width(), packed.height()) > max_side) {
    return InvalidArgument("an image is {} x {}, and the limit is {} a side",
                           packed.width(), packed.height(), max_side);
  }
  const std::string& data = packed.zstd_pixels();
  const size_t bytes = sizeof(Pixel) * packed.width() * packed.height();
  if (ZSTD_getFrameContentSize(data.data(), data.size()) == bytes) {
    image = Image<Pixel>(packed.width(), packed.height());
    if (ZSTD_decompressDCtx(Decompressor(), image.pixels().data(), bytes,
                            data.data(), data.size()) == bytes) {
      return absl::OkStatus();
    }
  }
  return InvalidArgument("an image's pixels are damaged");
}

v1::Frame PackFrame(const Frame& frame) {
  v1::Frame packed;
  packed.set_heading(frame.heading.value());
  packed.set_pivot_x(frame.pivot.x);
  packed.set_pivot_y(frame.pivot.y);
  packed.set_source_frame(frame.source_frame);
  *packed.mutable_color() = PackImage(frame.color);
  *packed.mutable_depth() = PackImage(frame.depth);
  *packed.mutable_normal() = PackImage(frame.normal);
  *packed.mutable_team() = PackImage(frame.team);
  *packed.mutable_shadow() = PackImage(frame.shadow);
  for (const NamedLayer& extra : frame.extras) {
    v1::Frame::Extra& layer = *packed.add_extras();
    layer.set_name(extra.name);
    *layer.mutable_pixels() = PackImage(extra.pixels);
  }
  return packed;
}

// A layer's name becomes a file name.
bool IsLayerName(std::string_view name) {
  return !name.empty() && name.size() <= 32 &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") ==
             std::string_view::npos;
}

absl::StatusOr<Frame> UnpackFrame(const v1::Frame& packed, int max_side,
                                  const LayerFilter& wanted) {
  Frame frame{.heading = Degrees(packed.heading()),
              .pivot = {packed.pivot_x(), packed.pivot_y()},
              .source_frame = packed.source_frame()};
  const bool placed = std::abs(packed.heading()) <= 720 &&
                      std::abs(frame.pivot.x) <= kMaxPivotDistance &&
                      std::abs(frame.pivot.y) <= kMaxPivotDistance;
  if (!placed) return InvalidArgument("its heading or pivot is out of range");
  if (packed.extras_size() > kMaxExtras) {
    return InvalidArgument("it has over {} extra layers", kMaxExtras);
  }
  const auto unpack = [&](std::string_view name, const v1::Image& image,
                          auto& layer) {
    if (wanted && !wanted(name)) return absl::OkStatus();
    RETURN_IF_ERROR(UnpackImage(image, max_side, layer));
    const bool alike =
        layer.empty() || (image.width() == packed.color().width() &&
                          image.height() == packed.color().height());
    return alike ? absl::OkStatus()
                 : InvalidArgument("its layers differ in size");
  };
  RETURN_IF_ERROR(unpack("color", packed.color(), frame.color));
  RETURN_IF_ERROR(unpack("depth", packed.depth(), frame.depth));
  RETURN_IF_ERROR(unpack("normal", packed.normal(), frame.normal));
  RETURN_IF_ERROR(unpack("team", packed.team(), frame.team));
  RETURN_IF_ERROR(unpack("shadow", packed.shadow(), frame.shadow));
  for (const v1::Frame::Extra& extra : packed.extras()) {
    if (!IsLayerName(extra.name())) {
      return InvalidArgument("a layer's name is not a plain word");
    }
    NamedLayer& layer = frame.extras.emplace_back(extra.name());
    RETURN_IF_ERROR(unpack(extra.name(), extra.pixels(), layer.pixels));
  }
  return frame;
}

}  // namespace

std::string EncodeBundle(std::span<const Frame> frames) {
  v1::Bundle bundle;
  for (const Frame& frame : frames) *bundle.add_frames() = PackFrame(frame);
  return bundle.SerializeAsString();
}

absl::StatusOr<std::vector<Frame>> DecodeBundle(std::string_view bytes,
                                                int max_side,
                                                const LayerFilter& wanted) {
  v1::Bundle bundle;
  if (!bundle.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return InvalidArgument("the bundle is damaged");
  }
  if (bundle.frames_size() > kMaxDirections) {
    return InvalidArgument("the bundle has {} frames, and the limit is {}",
                           bundle.frames_size(), kMaxDirections);
  }
  std::vector<Frame> frames;
  for (const v1::Frame& packed : bundle.frames()) {
    absl::StatusOr<Frame> frame = UnpackFrame(packed, max_side, wanted);
    RETURN_IF_ERROR(Annotate(
        frame.status(), fmt::format("frame {} of the bundle", frames.size())));
    frames.push_back(*std::move(frame));
  }
  return frames;
}

}  // namespace eyebake
