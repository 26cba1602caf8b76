#include "imaging/codec.h"

#include <algorithm>
#include <utility>

extern "C" {
#include <libavutil/opt.h>
}

namespace troop {
namespace {

LibavPtr<AVCodecContext> NewEncoderContext(const char* name) {
  return NewCodecContext(avcodec_find_encoder_by_name(name), name);
}

LibavPtr<AVCodecContext> NewH264Context(AVColorRange range) {
  auto context = NewEncoderContext("libx264");
  CheckLibav(
      av_set_options_string(context->priv_data, "preset=ultrafast,tune=zerolatency", "=", ","),
      "set up x264");
  // A screen's sRGB, through the BT.601 matrix of both libyuv and JPEG.
  context->color_primaries = AVCOL_PRI_BT709;
  context->color_trc = AVCOL_TRC_IEC61966_2_1;
  context->colorspace = AVCOL_SPC_SMPTE170M;
  context->color_range = range;
  return context;
}

}  // namespace

Encoder Encoder::ForRing(Size size) {
  // Key frames only. On screens they cost about as much time as predicted frames, and they let all
  // rings share a thread's encoder, where one each would take 3 MB and fall out of the cache.
  return {NewH264Context(AVCOL_RANGE_JPEG), size, AV_PIX_FMT_YUV420P, "qp=28,g=1"};
}

Encoder Encoder::ForMp4(Size size) {
  return {NewH264Context(AVCOL_RANGE_MPEG), size, AV_PIX_FMT_YUV420P,
          "qp=20,g=15,flags=+global_header"};
}

Encoder Encoder::ForPng(Size size) {
  return {NewEncoderContext("png"), size, AV_PIX_FMT_RGB24, "compression_level=1,pred=none"};
}

Encoder::Encoder(LibavPtr<AVCodecContext> context, Size size, AVPixelFormat format,
                 const char* options)
    : context_(std::move(context)) {
  context_->width = size.width;
  context_->height = size.height;
  context_->pix_fmt = format;
  context_->time_base = {1, 30};  // nominal: an MP4's packets are timed as they are written
  CheckLibav(av_set_options_string(context_.get(), options, "=", ","), "set up an encoder");
  CheckLibav(avcodec_open2(context_.get(), nullptr, nullptr), "open an encoder");
}

AVPacket& Encoder::Encode(AVFrame& picture) {
  picture.pts = pictures_++;
  CheckLibav(avcodec_send_frame(context_.get(), &picture), "encode a picture");
  CheckLibav(avcodec_receive_packet(context_.get(), packet_.get()), "encode a picture");
  return *packet_;
}

Decoder::Decoder() : context_(NewCodecContext(avcodec_find_decoder(AV_CODEC_ID_H264), "H.264")) {
  context_->flags |= AV_CODEC_FLAG_LOW_DELAY;
  CheckLibav(avcodec_open2(context_.get(), nullptr, nullptr), "open the decoder");
}

const AVFrame& Decoder::Decode(const Packet& packet) {
  // The decoder reads past the end, into padding that only libav's own packets have.
  const auto padded = NewPacket();
  CheckLibav(av_new_packet(padded.get(), packet.bytes->size()), "allocate a packet");
  std::ranges::copy(*packet.bytes, padded->data);
  CheckLibav(avcodec_send_packet(context_.get(), padded.get()), "decode the clip");
  CheckLibav(avcodec_receive_frame(context_.get(), picture_.get()), "decode the clip");
  return *picture_;
}

}  // namespace troop
