// GraphicsMagick reads no animated WebP, so libwebp reads them all.

#include <webp/decode.h>
#include <webp/demux.h>

#include <cstring>
#include <memory>

#include "client/import/codecs/codec.h"
#include "common/status.h"

namespace eyebake {
namespace {

WebPData DataOf(std::string_view bytes) {
  return {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
}

absl::Status Damaged() {
  return InvalidArgument("the WebP is damaged or cut short; save it again");
}

absl::StatusOr<ImageHeader> WebpHeader(std::string_view bytes) {
  constexpr int kLossyFormat = 1;
  const WebPData data = DataOf(bytes);
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> file(
      WebPDemux(&data), WebPDemuxDelete);
  if (!file) return Damaged();
  const auto feature = [&](WebPFormatFeature name) {
    return static_cast<int>(WebPDemuxGetI(file.get(), name));
  };
  ImageHeader header{
      .size = {feature(WEBP_FF_CANVAS_WIDTH), feature(WEBP_FF_CANVAS_HEIGHT)},
      .loops = feature(WEBP_FF_LOOP_COUNT) != 1};
  RETURN_IF_ERROR(CheckClaim(header.size.x, header.size.y,
                             feature(WEBP_FF_FRAME_COUNT), std::ssize(bytes)));
  WebPIterator frame;
  for (int more = WebPDemuxGetFrame(file.get(), 1, &frame); more != 0;
       more = WebPDemuxNextFrame(&frame)) {
    WebPBitstreamFeatures stream{};
    WebPGetFeatures(frame.fragment.bytes, frame.fragment.size, &stream);
    header.lossy |= stream.format == kLossyFormat;
    header.frame_ms.push_back(ShownMs(frame.duration));
  }
  if (header.frame_ms.empty()) return Damaged();
  WebPChunkIterator exif;
  if (WebPDemuxGetChunk(file.get(), "EXIF", 1, &exif) != 0) {
    header.orientation = ExifOrientation(
        {reinterpret_cast<const char*>(exif.chunk.bytes), exif.chunk.size});
  }
  return header;
}

absl::StatusOr<std::vector<Bitmap>> DecodeWebpBitmaps(std::string_view bytes,
                                                      Samples /*samples*/) {
  const WebPData data = DataOf(bytes);
  // The default is RGBA with straight alpha.
  const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)>
      decoder(WebPAnimDecoderNew(&data, nullptr), WebPAnimDecoderDelete);
  WebPAnimInfo info;
  if (WebPAnimDecoderGetInfo(decoder.get(), &info) == 0) return Damaged();
  std::vector<Bitmap> frames(info.frame_count);
  for (Bitmap& frame : frames) {
    uint8_t* canvas = nullptr;
    int end_ms = 0;
    if (WebPAnimDecoderGetNext(decoder.get(), &canvas, &end_ms) == 0) {
      return Damaged();
    }
    frame.colors = Image<Rgba>(static_cast<int>(info.canvas_width),
                               static_cast<int>(info.canvas_height));
    std::memcpy(&frame.colors(0, 0).r, canvas,
                frame.colors.pixels().size_bytes());
  }
  return frames;
}

}  // namespace

const Codec kWebpCodec = {WebpHeader, DecodeWebpBitmaps};

}  // namespace eyebake
